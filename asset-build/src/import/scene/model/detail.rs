//! How much of a mesh's detail to keep.

use asset_kernels::mesh::Detail;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::SceneSettings;

/// Each level costs a pass over the whole mesh. Sixteen halvings leave one triangle in 65,536.
const MAX_LODS: usize = 16;

pub(crate) fn check(Detail { simplify, lods, .. }: &Detail) -> Result<()> {
    let is_share = |&share: &f32| share > 0.0 && share <= 1.0;
    if !is_share(simplify) {
        return Err(Diagnostic::new(format!("`simplify` cannot be {simplify}"))
            .hint("give the share of the triangles to keep: above 0, and at most 1"));
    }
    if lods.len() > MAX_LODS {
        return Err(Diagnostic::new(format!("`lods` lists {} levels", lods.len()))
            .hint(format!("list at most {MAX_LODS}")));
    }
    if !lods.iter().all(is_share) || !lods.is_sorted_by(|finer, coarser| finer > coarser) {
        return Err(Diagnostic::new(format!("`lods` cannot be {lods:?}")).hint(
            "list falling shares of the triangles, above 0 and at most 1, such as [0.5, 0.1]",
        ));
    }
    Ok(())
}

impl From<&SceneSettings> for Detail {
    fn from(settings: &SceneSettings) -> Self {
        let SceneSettings { simplify, ref lods, lock_border, .. } = *settings;
        Self { simplify, lods: lods.clone(), lock_border }
    }
}
