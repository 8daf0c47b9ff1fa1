//! Packs images into pages.

mod cell;
mod pack;

use std::collections::HashMap;
use std::num::NonZeroU32;

use asset_kernels::image::{Depth, Image};
use asset_runtime::layout::atlas::{AtlasRecord, SpriteRecord};
use asset_runtime::{Kind, Rect};
use rayon::prelude::*;

use self::cell::Grid;
use super::slot::{Filter, Role, Wrap};
use super::texture::{
    self, Encoding, Format, GpuFamily, Levels, MAX_SIDE, Quality, TextureSettings,
};
use super::{Content, Imported, Product, Reference};
use crate::diagnostic::{Diagnostic, Result};
use crate::settings::settings;
use crate::source_path::SourcePath;
use crate::target::System;

settings! {
    pub(crate) struct AtlasSettings {
        /// The most pixels on a side of a page. Every WebGL 2 device takes the default.
        page_size: NonZeroU32 = NonZeroU32::new(2048).expect("this is not zero"),
        /// The pixels around each sprite that repeat its edge.
        padding: u32 = 1,
        /// Cuts off each sprite's transparent borders.
        trim: bool = false,
        /// Whether smaller levels are made.
        mips: bool = false,
        /// How many levels `mips` gives. Each further one doubles the room between sprites.
        mip_levels: NonZeroU32 = NonZeroU32::new(3).expect("this is not zero"),
        /// How texels are stored. `gpu` is the usual compressed format of the target.
        format: Format = Format::Lossless,
        /// The GPUs that `format = "gpu"` is for, if not those of the target.
        gpu: Option<GpuFamily> = None,
        /// What the texels mean, which decides how they are filtered and compressed.
        role: Role = Role::Color,
        /// How long the encoder may search.
        quality: Quality = Quality::Default,
        /// Multiplies colour by alpha, in linear light.
        premultiply: bool = false,
        /// Whether neighbouring texels are blended. `nearest` suits pixel art.
        filter: Filter = Filter::Linear,
        /// What a sampler finds past the edges: one way for both axes, or one for each.
        wrap: Wrap = Wrap::Clamp,
    }
}

impl AtlasSettings {
    fn page_encoding(&self, system: System) -> Result<Encoding> {
        let Self { format, gpu, role, quality, premultiply, mips, page_size, mip_levels, .. } =
            *self;
        if page_size.get() > MAX_SIDE {
            let error =
                Diagnostic::new(format!("a `page_size` of {page_size} is too large for GPUs"));
            return Err(error.hint(format!("give {MAX_SIDE} or less")));
        }
        let page =
            TextureSettings { format, gpu, role, quality, premultiply, mips, ..Default::default() };
        let encoding = page.encoding(system)?;
        let levels = Levels(encoding.levels.count([page_size.get(); 2]).min(mip_levels.get()));
        Ok(Encoding { levels, ..encoding })
    }
}

/// One member, decoded and trimmed.
struct Member {
    image: Image,
    offset: [u32; 2],
    source_size: [u32; 2],
}

/// Gives the atlas with no label, its pages, and a sprite labelled with each member's path.
/// `members` are in natural order.
pub(crate) fn import(
    members: &[(SourcePath, Content)],
    settings: &AtlasSettings,
    system: System,
) -> Result<Imported> {
    let encoding = settings.page_encoding(system)?;
    let grid =
        Grid::new(encoding.levels.0, encoding.storage.block_side(encoding.role), settings.padding);
    let read = |(path, bytes): &(SourcePath, Content)| {
        Member::read(bytes, settings, grid).map_err(|error| error.in_file(path))
    };
    // Collected in two steps, so that the error is that of the first member and not of the fastest.
    let decoded: Vec<Result<Member>> = members.par_iter().map(read).collect();
    let decoded: Vec<Member> = decoded.into_iter().collect::<Result<_>>()?;

    let side = settings.page_size.get() / grid.step;
    let (pages, records) = assemble(decoded, grid, side, &encoding)?;

    let page_label = |index: u32| Some(format!("page{index}"));
    let record = AtlasRecord { pages: pages.len() as u32 };
    let pages = (0..).zip(pages).map(|(index, page)| Product { label: page_label(index), ..page });
    let sprites = members.iter().zip(records).map(|((path, _), record)| Product {
        label: Some(path.to_string()),
        references: vec![Reference::Sibling(page_label(record.page))],
        extension: Some("sprite"),
        ..Product::new(Kind::Sprite, bytemuck::bytes_of(&record).to_vec())
    });
    let mut products: Vec<Product> = pages.chain(sprites).collect();
    let atlas = Product {
        references: products.iter().map(|part| Reference::Sibling(part.label.clone())).collect(),
        ..Product::new(Kind::Atlas, bytemuck::bytes_of(&record).to_vec())
    };
    products.insert(0, atlas);
    Ok(Imported { products, images: Vec::new() })
}

impl Member {
    fn read(bytes: &[u8], settings: &AtlasSettings, grid: Grid) -> Result<Self> {
        let mut image = Image::decode(bytes, true).map_err(texture::explain)?;
        let (source_size, mut offset) = (image.size(), [0, 0]);
        if settings.trim {
            let part = image.visible_part();
            image = image.crop(part);
            offset = [part.x, part.y];
        }
        let [width, height] = image.size();
        let needed = grid.cell_size([width.max(height); 2])[0].saturating_mul(grid.step);
        if needed > settings.page_size.get() {
            let cause = format!(
                "with its padding, this {width}x{height} sprite does not fit an atlas page of {}",
                settings.page_size
            );
            let remedy =
                format!("set the atlas's `page_size` to {needed} or more, or leave the image out");
            return Err(Diagnostic::new(cause).hint(remedy));
        }
        Ok(Self { image, offset, source_size })
    }
}

/// Cooks pages of at most `side` steps, and tells where each member went.
fn assemble(
    members: Vec<Member>,
    grid: Grid,
    side: u32,
    encoding: &Encoding,
) -> Result<(Vec<Product>, Vec<SpriteRecord>)> {
    let depth = members.iter().map(|member| member.image.depth()).max().unwrap_or(Depth::Eight);
    // Equal pictures share a cell.
    let mut pictures: Vec<Image> = Vec::new();
    let mut known = HashMap::new();
    let mut uses = Vec::new();
    for Member { image, offset, source_size } in members {
        let picture = image.into_depth(depth, encoding.role);
        let index =
            *known.entry((picture.size(), blake3::hash(picture.bytes()))).or_insert_with(|| {
                pictures.push(picture);
                pictures.len() - 1
            });
        uses.push((index, offset, source_size));
    }

    let sizes: Vec<[u32; 2]> =
        pictures.iter().map(|picture| grid.cell_size(picture.size())).collect();
    let pages = pack::pack(&sizes, side);
    let page_size = |page: &pack::Page| page.size.map(|steps| steps * grid.step);
    let mut places = vec![(0, Rect { x: 0, y: 0, width: 0, height: 0 }); pictures.len()];
    for (number, page) in pages.iter().enumerate() {
        page.cells.iter().for_each(|&(index, cell)| places[index] = (number, cell));
    }
    let records = uses.into_iter().map(|(index, offset, source_size)| {
        let (page, cell) = places[index];
        SpriteRecord {
            page: page as u32,
            page_size: page_size(&pages[page]),
            position: grid.position(cell),
            size: pictures[index].size(),
            offset,
            source_size,
        }
    });

    let cooked = pages.par_iter().map(|page| {
        let mut image = Image::new(page_size(page), depth);
        for &(index, cell) in &page.cells {
            image.fill_cell(grid.area(cell), grid.border, &pictures[index], encoding.role);
        }
        texture::cook(image, encoding)
    });
    Ok((cooked.collect::<Result<_>>()?, records.collect()))
}
