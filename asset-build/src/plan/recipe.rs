//! Which importer a source takes, and that importer's typed settings.

use asset_runtime::Kind;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
#[cfg(feature = "scene")]
use crate::import::scene::SceneSettings;
#[cfg(feature = "shader")]
use crate::import::shader::ShaderSettings;
#[cfg(feature = "texture")]
use crate::import::{atlas::AtlasSettings, texture::TextureSettings};
use crate::settings::{Pairs, Settings, Value, choices, unknown_key};
use crate::source_path::SourcePath;

/// The key that chooses the importer.
pub(crate) const KIND: &str = "kind";

choices! {
    pub(crate) enum Importer {
        Texture = "texture",
        Atlas = "atlas",
        Scene = "model",
        Shader = "shader",
        Data = "data",
        Sound = "sound",
        Font = "font",
        Text = "text",
        Bytes = "bytes",
    }
}

impl Importer {
    pub const WITH_SETTINGS: [Self; 4] = [Self::Texture, Self::Atlas, Self::Scene, Self::Shader];

    pub fn by_extension(path: &SourcePath) -> Self {
        match &*path.extension() {
            "png" | "jpg" | "jpeg" | "webp" | "tga" | "bmp" | "gif" | "hdr" | "exr" | "ktx2"
            | "dds" => Self::Texture,
            "gltf" | "glb" | "fbx" | "obj" | "stl" => Self::Scene,
            "wgsl" | "wesl" | "glsl" | "vert" | "frag" | "comp" => Self::Shader,
            "json" | "toml" | "ron" | "csv" => Self::Data,
            "wav" | "ogg" | "oga" | "flac" | "mp3" => Self::Sound,
            "ttf" | "otf" | "ttc" => Self::Font,
            "txt" | "md" => Self::Text,
            _ => Self::Bytes,
        }
    }

    /// Whether it has to run before its assets, and the files that it consumes, are known.
    pub fn is_outlined(self) -> bool {
        matches!(self, Self::Scene | Self::Shader)
    }

    /// The kind of the product with no label.
    pub fn kind(self) -> Kind {
        match self {
            Self::Texture => Kind::Texture,
            Self::Atlas => Kind::Atlas,
            Self::Scene => Kind::Model,
            Self::Shader => Kind::Shader,
            Self::Data => Kind::Data,
            Self::Sound => Kind::Sound,
            Self::Font => Kind::Font,
            Self::Text => Kind::Text,
            Self::Bytes => Kind::Bytes,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) enum Recipe {
    #[cfg(feature = "texture")]
    Texture(TextureSettings),
    #[cfg(feature = "texture")]
    Atlas(AtlasSettings),
    #[cfg(feature = "scene")]
    Scene(SceneSettings),
    #[cfg(feature = "shader")]
    Shader(ShaderSettings),
    #[cfg(feature = "data")]
    Data,
    #[cfg(feature = "sound")]
    Sound,
    #[cfg(feature = "font")]
    Font,
    Text,
    Bytes,
}

/// Gives the settings of a recipe, by shared or unique reference, or else returns `$otherwise`.
macro_rules! settings_of {
    ($recipe:expr, $settings:ident => $then:expr, $otherwise:expr) => {
        match $recipe {
            #[cfg(feature = "texture")]
            Recipe::Texture($settings) => $then,
            #[cfg(feature = "texture")]
            Recipe::Atlas($settings) => $then,
            #[cfg(feature = "scene")]
            Recipe::Scene($settings) => $then,
            #[cfg(feature = "shader")]
            Recipe::Shader($settings) => $then,
            _ => $otherwise,
        }
    };
}

impl Recipe {
    /// The defaults of an importer.
    pub fn new(importer: Importer) -> Result<Self> {
        Ok(match importer {
            #[cfg(feature = "texture")]
            Importer::Texture => Self::Texture(TextureSettings::default()),
            #[cfg(feature = "texture")]
            Importer::Atlas => Self::Atlas(AtlasSettings::default()),
            #[cfg(feature = "scene")]
            Importer::Scene => Self::Scene(SceneSettings::default()),
            #[cfg(feature = "shader")]
            Importer::Shader => Self::Shader(ShaderSettings::default()),
            #[cfg(feature = "data")]
            Importer::Data => Self::Data,
            #[cfg(feature = "sound")]
            Importer::Sound => Self::Sound,
            #[cfg(feature = "font")]
            Importer::Font => Self::Font,
            Importer::Text => Self::Text,
            Importer::Bytes => Self::Bytes,
            #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
            _ => return Err(turned_off(importer)),
        })
    }

    /// The defaults of each importer that has settings.
    pub fn all() -> impl Iterator<Item = Self> {
        Importer::WITH_SETTINGS.into_iter().filter_map(|importer| Self::new(importer).ok())
    }

    pub fn keys(&self) -> &'static [&'static str] {
        settings_of!(self, settings => settings.keys(), &[])
    }

    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        settings_of!(self, settings => settings.set(key, text), Err(unknown_key(key, &[KIND])))
    }

    #[cfg(feature = "cli")]
    pub fn describe(&self) -> Vec<crate::settings::Description> {
        settings_of!(self, settings => settings.describe(), Vec::new())
    }

    pub fn pairs(&self) -> Pairs {
        settings_of!(self, settings => settings.pairs(), Pairs::new())
    }
}

fn turned_off(importer: Importer) -> Diagnostic {
    let feature = match importer {
        Importer::Atlas => "`texture`".into(),
        Importer::Scene => "`gltf`, `fbx`, `obj` or `stl`".into(),
        _ => format!("`{}`", importer.spell()),
    };
    Diagnostic::new(format!("importing this needs the {feature} feature of asset-build"))
        .hint("turn that on in Cargo.toml, or ship the file untouched with `kind = \"bytes\"`")
}
