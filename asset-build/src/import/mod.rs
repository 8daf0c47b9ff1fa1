//! Pure functions from bytes and settings to products, one folder for each kind.
//!
//! Nothing here knows Cargo, the cache, Rhai or the file system. An importer that needs more files
//! asks [`Inputs`], which records the request.

#[cfg(feature = "texture")]
pub(crate) mod atlas;
#[cfg(feature = "data")]
pub(crate) mod data;
#[cfg(feature = "font")]
pub(crate) mod font;
pub(crate) mod gpu_struct;
#[cfg(feature = "scene")]
pub(crate) mod scene;
pub(crate) mod schema;
#[cfg(feature = "shader")]
pub(crate) mod shader;
pub(crate) mod slot;
#[cfg(feature = "sound")]
pub(crate) mod sound;
#[cfg(feature = "texture")]
pub(crate) mod texture;

use std::borrow::Cow;
use std::sync::Arc;

use asset_runtime::{AssetPath, Kind};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;
use gpu_struct::GpuStruct;
use slot::Slot;

/// The bytes of one input file.
pub(crate) type Content = Arc<Vec<u8>>;

/// An importer's only way to other files.
pub(crate) trait Inputs: Sync {
    /// The file that `from` means by the relative path `reference`, or `None` if it is absent.
    ///
    /// Either slash separates, and nothing is percent-decoded. A file whose name differs only in
    /// case is found, with a warning. A path that is absolute or leaves the roots is an error.
    fn locate(&self, from: &SourcePath, reference: &str) -> Result<Option<SourcePath>>;

    /// The file called `name`, in any case, that lies nearest to `from` within the roots.
    fn search(&self, from: &SourcePath, name: &str) -> Option<SourcePath>;

    /// Reads a file, which makes it an ingredient: it no longer ships by itself.
    fn consume(&self, path: &SourcePath) -> Result<Content>;

    /// Reports a problem that does not stop the import.
    fn warn(&self, warning: Diagnostic);
}

/// All that one source gave.
#[derive(Debug, Default)]
pub(crate) struct Imported {
    pub products: Vec<Product>,
    /// Image files found inside the source. Each is cooked like a file on disk, once for each way
    /// that a [`Reference::Texture`] uses it.
    pub images: Vec<EmbeddedImage>,
}

impl From<Product> for Imported {
    fn from(product: Product) -> Self {
        Self { products: vec![product], images: Vec::new() }
    }
}

/// The cooked form of one asset.
#[derive(Debug)]
pub(crate) struct Product {
    /// `None` for the product that goes under the source's own path.
    pub label: Option<String>,
    pub kind: Kind,
    pub bytes: Vec<u8>,
    /// Facts for the view that cannot go into bytes that must stay a plain file.
    pub header: Vec<u8>,
    /// The extension of the bytes' format, such as `ktx2`, for an exported file. `None` keeps the
    /// source's.
    pub extension: Option<&'static str>,
    /// The assets that the bytes refer to, by their index in this list.
    pub references: Vec<Reference>,
    /// Rust types to declare beside the product's constant.
    pub structs: Vec<GpuStruct>,
}

impl Product {
    pub fn new(kind: Kind, bytes: Vec<u8>) -> Self {
        Self {
            label: None,
            kind,
            bytes,
            header: Vec::new(),
            extension: None,
            references: Vec::new(),
            structs: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct EmbeddedImage {
    /// Unique among the source's images and products.
    pub label: String,
    pub bytes: Content,
}

/// An asset that a product needs. The build resolves it to a handle, and keeps that asset alive.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Reference {
    /// Another product of the same source, by its label.
    Sibling(Option<String>),
    /// An image, as a material's slot uses it.
    Texture { image: Image, slot: Slot },
    /// An asset that the user named. It must be one that the build ships.
    Named { path: AssetPath, kind: Option<Kind>, mention: Option<Mention> },
}

/// Where a script or a sidecar named an asset, which is looked up only after the import.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mention {
    pub file: Option<SourcePath>,
    pub line: Option<usize>,
    /// What holds the handle.
    pub holder: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Image {
    /// A file, which this makes an ingredient.
    File(SourcePath),
    /// One of [`Imported::images`], by its label.
    Embedded(String),
}

/// Decodes a text file: UTF-8, or UTF-16 after a byte order mark. The mark is dropped.
pub(crate) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let error = Diagnostic::new("this is not UTF-8 text").at_offset(&text, offset);
        return Err(error.hint("save the file as UTF-8, or ship it with `kind = \"bytes\"`"));
    }
    Ok(text)
}

/// Like [`text`], with `\n` at the end of each line however it was saved.
pub(crate) fn text_with_lf(bytes: &[u8]) -> Result<String> {
    let text = text(bytes)?;
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    })
}

/// The error for `work` that this build of the crate cannot do.
#[allow(dead_code, reason = "a build may lack no feature")]
fn missing_feature(work: &str, feature: &str) -> Diagnostic {
    Diagnostic::new(format!("{work} needs the `{feature}` feature of asset-build")).hint(format!(
        "add `features = [\"{feature}\"]` to asset-build under [build-dependencies] in Cargo.toml"
    ))
}
