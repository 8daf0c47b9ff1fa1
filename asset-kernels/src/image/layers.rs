//! Joins a material's separate maps into the textures of glTF's model.

use super::{Depth, Fault, Image, Kernel, Raster, check_size};
use crate::Role;

const WHITE: [u8; 4] = [u8::MAX; 4];

/// Two maps at the size of the larger, with eight bits. One that is absent is white.
pub struct Layers {
    size: [u32; 2],
    rasters: [Option<Raster<u8>>; 2],
}

impl Layers {
    /// Fails if the width of one and the height of the other make too large a picture.
    pub fn new(images: [Option<Image>; 2], roles: [Role; 2]) -> Result<Self, Fault> {
        let sizes = images.iter().flatten().map(Image::size);
        let size = sizes.fold([1, 1], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        check_size(size, Depth::Eight)?;
        let fit = |image: Option<Image>, role| {
            let raster = image?.into_raster(role);
            let fits = raster.size() == size;
            Some(if fits { raster } else { raster.resized(size, Kernel::Cubic, role) })
        };
        let [first, second] = images;
        Ok(Self { size, rasters: [fit(first, roles[0]), fit(second, roles[1])] })
    }

    /// Joins a colour map and an opacity map. If the second has an alpha channel it means that
    /// channel, whichever way its greys run.
    pub fn color_with_alpha(&self, inverted: bool) -> Image {
        let has_alpha = self.rasters[1].as_ref().is_some_and(|mask| !mask.is_opaque());
        self.join(|[r, g, b, _], [grey, _, _, alpha]| {
            [r, g, b, if has_alpha { alpha } else { flip(grey, inverted) }]
        })
    }

    /// Joins a roughness or gloss map and a metallic map. Green and blue serve both grey maps, and
    /// one map that is already packed as in glTF.
    pub fn metallic_roughness(&self, is_gloss: bool) -> Image {
        self.join(|rough, metal| [u8::MAX, flip(rough[1], is_gloss), metal[2], u8::MAX])
    }

    fn join(&self, texel: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Sync) -> Image {
        let joined = Raster::from_rows(self.size, |y, row| {
            let rows = self.rasters.each_ref().map(|it| it.as_ref().map(|it| it.row(y)));
            for (x, out) in row.iter_mut().enumerate() {
                let [first, second] = rows.map(|row| row.map_or(WHITE, |row| row[x]));
                *out = texel(first, second);
            }
        });
        joined.into()
    }
}

impl Image {
    /// Whether at least half of the texels are blue, as normals that face outwards are.
    pub fn is_mostly_blue(&self) -> bool {
        const MARGIN: u8 = 32;
        let texels = &self.as_raster::<u8>(Role::Data).texels;
        let blue = texels.iter().filter(|[r, g, b, _]| b.saturating_sub(*r.min(g)) > MARGIN);
        blue.count() * 2 >= texels.len()
    }
}

fn flip(value: u8, inverted: bool) -> u8 {
    if inverted { u8::MAX - value } else { value }
}
