//! How a material uses a texture. Scenes state this, and textures take it as settings.

pub(crate) use asset_kernels::Role;
use serde::{Deserialize, Serialize};

use crate::settings::{Pairs, Value, choices, words};

words!(Role { Color = "color", ColorData = "color_data", Normal = "normal", Data = "data", });

choices! {
    /// How texels are blended when they are sampled.
    pub(crate) enum Filter {
        Linear = "linear",
        /// Not at all, as for pixel art.
        Nearest = "nearest",
    }
}

choices! {
    /// What lies beyond the edges: one word for both axes, or the word for U and then for V.
    pub(crate) enum Wrap {
        Repeat = "repeat",
        Clamp = "clamp",
        Mirror = "mirror",
        RepeatClamp = "repeat_clamp",
        RepeatMirror = "repeat_mirror",
        ClampRepeat = "clamp_repeat",
        ClampMirror = "clamp_mirror",
        MirrorRepeat = "mirror_repeat",
        MirrorClamp = "mirror_clamp",
    }
}

/// The texture settings that a material's slot decides. `None` leaves a key to the earlier layers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub role: Role,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    /// The bits of the `f32` threshold of an alpha-tested material's base colour.
    pub alpha_cutoff: Option<u32>,
}

impl Slot {
    pub fn pairs(&self) -> Pairs {
        let pairs = [
            ("role", Some(self.role.spell())),
            ("filter", self.filter.as_ref().map(Value::spell)),
            ("wrap", self.wrap.as_ref().map(Value::spell)),
            ("alpha_cutoff", self.alpha_cutoff.map(|bits| f32::from_bits(bits).spell())),
        ];
        pairs.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
    }
}

/// Something about an image that makes a slot ask more of it.
#[derive(Clone, Copy, Serialize)]
pub(crate) enum Quirk {
    /// It asks to be turned before it is shown.
    Rotated,
    /// Its alpha is not 1 throughout.
    Translucent,
}
