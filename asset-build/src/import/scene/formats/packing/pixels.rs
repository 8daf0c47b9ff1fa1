//! The work on pixels. Each joined image is a PNG file, as large as the larger of its layers.

use super::Files;
use crate::diagnostic::Result;
use crate::import::slot::Role;
use crate::import::texture::Quality;
use crate::import::texture::image::{Image, Kernel, Raster, check_size};

const WHITE: [u8; 4] = [u8::MAX; 4];

/// An opacity map that has an alpha channel means that channel, whichever way its greys run.
pub(super) fn color_with_alpha(files: Files) -> Result<Vec<u8>> {
    let ([color, mask], [_, inverted]) = decode(files, [Role::Color, Role::Data])?;
    let has_alpha = mask.as_ref().is_some_and(|mask| !mask.is_opaque());
    join([color, mask], |[r, g, b, _], [grey, _, _, alpha]| {
        [r, g, b, if has_alpha { alpha } else { flip(grey, inverted) }]
    })
}

/// Green and blue serve both grey maps, and one map that is already packed as in glTF.
pub(super) fn metallic_roughness(files: Files) -> Result<Vec<u8>> {
    let (layers, [is_gloss, _]) = decode(files, [Role::Data; 2])?;
    join(layers, |rough, metal| [u8::MAX, flip(rough[1], is_gloss), metal[2], u8::MAX])
}

/// Normals that face outwards are mostly blue.
pub(super) fn is_grey(file: &[u8]) -> Result<bool> {
    const MARGIN: u8 = 32;
    let texels = Image::decode(file, true)?.into_raster::<u8>(Role::Data).texels;
    let blue = texels.iter().filter(|[r, g, b, _]| b.saturating_sub(*r.min(g)) > MARGIN);
    Ok(blue.count() * 2 < texels.len())
}

type Layers = [Option<Raster<u8>>; 2];

/// Both layers at one size, and whether each is inverted.
fn decode(files: Files, roles: [Role; 2]) -> Result<(Layers, [bool; 2])> {
    let (mut layers, mut inverted) = (Layers::default(), [false; 2]);
    for (index, file) in files.into_iter().enumerate() {
        if let Some((bytes, is_inverted)) = file {
            layers[index] = Some(Image::decode(&bytes, true)?.into_raster(roles[index]));
            inverted[index] = is_inverted;
        }
    }
    let sizes = layers.iter().flatten().map(Raster::size);
    let size = sizes.fold([1, 1], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
    check_size::<u8>(size)?;
    for (layer, role) in layers.iter_mut().zip(roles) {
        if let Some(layer) = layer.as_mut().filter(|layer| layer.size() != size) {
            *layer = layer.resized(size, Kernel::for_resizing(false), role);
        }
    }
    Ok((layers, inverted))
}

/// A layer that is absent is white.
fn join(layers: Layers, texel: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Sync) -> Result<Vec<u8>> {
    let size = layers.iter().flatten().next().map_or([1, 1], Raster::size);
    let joined = Raster::from_rows(size, |y, row| {
        let rows = layers.each_ref().map(|layer| layer.as_ref().map(|layer| layer.row(y)));
        for (x, out) in row.iter_mut().enumerate() {
            let [first, second] = rows.map(|row| row.map_or(WHITE, |row| row[x]));
            *out = texel(first, second);
        }
    });
    Image::from(joined).encode_png(Role::Data, Quality::Fast)
}

fn flip(value: u8, inverted: bool) -> u8 {
    if inverted { u8::MAX - value } else { value }
}
