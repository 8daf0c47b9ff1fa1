//! Keeps alpha-tested leaves and fences from thinning out as they shrink.
//!
//! This follows Ignacio Castaño's "Computing Alpha Mipmaps": scale each level's alpha until the
//! same share of texels passes the test as in the source.

use super::{Raster, Sample};

/// The share of a picture's texels whose alpha reaches a cutoff.
#[derive(Debug, Clone, Copy)]
pub(super) struct Coverage {
    cutoff: f32,
    share: f64,
}

/// How far from the cutoff the nearest texels are put, so that compression does not move them back.
const MARGIN: f32 = 12.0 / 255.0;

const LEAST_ALPHA: f32 = 1.0 / 255.0;

impl Coverage {
    pub fn of<S: Sample>(raster: &Raster<S>, cutoff: f32) -> Self {
        Self { cutoff, share: passing(raster, cutoff) as f64 / raster.texels.len() as f64 }
    }

    /// A copy of `raster` with this coverage, or `None` if it has it already.
    pub fn restore<S: Sample>(self, raster: &Raster<S>) -> Option<Raster<S>> {
        let count = raster.texels.len();
        let wanted = (self.share * count as f64).round() as usize;
        if wanted == passing(raster, self.cutoff) {
            return None;
        }

        let mut ranks: Vec<u64> = (0..).zip(&raster.texels).map(rank).collect();
        let (_, &mut boundary, _) =
            ranks.select_nth_unstable_by_key((count - wanted).min(count - 1), |&rank| rank);
        let boundary_alpha = f32::from_bits((boundary >> 32) as u32);
        let scale = if wanted == 0 { 1.0 } else { self.cutoff / boundary_alpha.max(LEAST_ALPHA) };

        let mut restored = raster.clone();
        for (index, texel) in (0..).zip(&mut restored.texels) {
            let alpha = texel[3].to_unit() * scale;
            let alpha = if wanted > 0 && rank((index, texel)) >= boundary {
                alpha.max(self.cutoff + MARGIN)
            } else {
                alpha.min(self.cutoff - MARGIN)
            };
            texel[3] = S::from_unit(alpha.clamp(0.0, 1.0));
        }
        Some(restored)
    }
}

fn passing<S: Sample>(raster: &Raster<S>, cutoff: f32) -> usize {
    raster.texels.iter().filter(|texel| texel[3].to_unit() >= cutoff).count()
}

/// Orders texels by alpha. A regular pattern averages to one alpha everywhere, which no scale can
/// split, so ties go by a golden-ratio sequence that spreads the winners evenly.
fn rank<S: Sample>((index, texel): (u32, &[S; 4])) -> u64 {
    const GOLDEN: u32 = 0x9E37_79B9;
    let alpha = texel[3].to_unit().max(f32::MIN_POSITIVE);
    u64::from(alpha.to_bits()) << 32 | u64::from(index.wrapping_mul(GOLDEN))
}
