//! Writes the Rust source that `include_assets!` puts into the game.
//!
//! Text from users goes in only as `{:?}` string literals, or as identifiers from [`super::names`].

use std::fmt::{self, Write};

use asset_runtime::Kind;

use super::names::{Claim, Module};
use super::records::Records;
use super::structs;
use crate::cook::{Asset, Listing};

pub(super) struct Source<'a> {
    pub listing: &'a Listing,
    pub records: &'a Records<'a>,
    pub live: bool,
}

impl Source<'_> {
    pub fn write(&self, root: &Module, out: &mut String) -> fmt::Result {
        let catalog = &self.records.catalog().symbol;
        let open = format!("::asset_runtime::internal::Catalog::new(&{catalog})");
        write!(
            out,
            "unsafe extern \"C\" {{ safe static {catalog}: ::asset_runtime::internal::Symbol<::asset_runtime::internal::Catalog>; }}
#[doc = \"Selects an asset by any spelling of its path. A binary that calls this holds every asset.\"]
pub fn find<T: ::asset_runtime::Asset>(path: impl ::core::convert::AsRef<str>)
    -> ::core::result::Result<::asset_runtime::Handle<T>, ::asset_runtime::FindError> {{ {open}.find(path.as_ref()) }}
#[doc = \"The assets that were reloaded since this call last looked. A sealed build has none.\"]
#[track_caller] #[inline]
pub fn changes() -> ::asset_runtime::Changes {{ ::asset_runtime::internal::changes(|| {open}) }}
"
        )?;
        if self.live {
            write!(
                out,
                "#[doc = \"Cooks any source with any settings. Only a live build has this.\"]
pub fn cook<T: ::asset_runtime::Asset>(path: impl ::core::convert::AsRef<str>)
    -> ::core::result::Result<::asset_runtime::live::Variant<T>, ::asset_runtime::LoadError> {{ {open}.cook(path.as_ref()) }}
#[doc = \"Like `cook`, with typed settings on top of those in the path.\"]
pub fn cook_with<T: ::asset_runtime::Asset>(path: impl ::core::convert::AsRef<str>, settings: &dyn ::asset_runtime::live::Settings)
    -> ::core::result::Result<::asset_runtime::live::Variant<T>, ::asset_runtime::LoadError> {{ {open}.cook_with(path.as_ref(), settings) }}
"
            )?;
        }
        shorthand(out)?;
        self.module(root, 0, out)
    }

    fn module(&self, module: &Module, depth: usize, out: &mut String) -> fmt::Result {
        writeln!(out, "use self::{}__Short::*;", "super::".repeat(depth))?;
        let mut statics = String::new();
        let mut declare = |symbol: &str, kind: &dyn fmt::Debug| {
            writeln!(statics, "safe static {symbol}: __{kind:?}Symbol;")
        };

        for (name, claims) in &module.constants {
            match claims[..] {
                [Claim::Asset(index)] => {
                    let (asset, symbol) =
                        (&self.listing.assets[index], &self.records.all[index].symbol);
                    declare(symbol, &asset.kind)?;
                    writeln!(
                        out,
                        "#[doc = {:?}] pub const {name}: __{:?}Handle = __handle(&{symbol});",
                        self.describe(index, asset),
                        asset.kind,
                    )?;
                }
                [Claim::Withheld(path, reason)] => {
                    refuse(name, &reason.message(path), &reason.remedy(path), out)?
                }
                _ => {
                    let paths = claims.iter().map(|claim| match claim {
                        Claim::Asset(index) => self.listing.assets[*index].path.as_str(),
                        Claim::Withheld(path, _) => path.as_str(),
                    });
                    refuse(
                        name,
                        &clash(name, paths),
                        "rename one, or name each with `asset!`",
                        out,
                    )?;
                }
            }
        }

        match module.folders[..] {
            [] => {}
            [index] => {
                let symbol = &self.records.folder(index).symbol;
                declare(symbol, &format_args!("Folder"))?;
                writeln!(
                    out,
                    "#[doc = \"The assets of this module. A binary that uses this holds all of them.\"] #[inline]
pub const fn folder() -> ::asset_runtime::Folder {{ ::asset_runtime::Folder::new(&{symbol}) }}"
                )?;
            }
            _ => {
                let paths = module.folders.iter().map(|&index| self.records.folder(index).text);
                refuse("folder", &clash("folder", paths), "rename one", out)?;
            }
        }
        writeln!(out, "unsafe extern \"C\" {{\n{statics}}}")?;

        // The structs of two shaders that clash could have one name, and neither has a constant.
        if let [index] = module.shaders[..]
            && let Some(product) = &self.listing.assets[index].product
        {
            structs::declare(&product.structs, out)?;
        }
        for (name, inner) in &module.modules {
            writeln!(out, "pub mod {name} {{")?;
            self.module(inner, depth + 1, out)?;
            writeln!(out, "}}")?;
        }
        Ok(())
    }

    /// A doc comment: path, size and settings.
    fn describe(&self, index: usize, asset: &Asset) -> String {
        let mut text = asset.path.to_string();
        if let Some(blob) = self.records.all[index].blob {
            text += &format!(", {} bytes", blob.size);
        }
        for (key, value) in &asset.job.settings.changed {
            text += &format!(", {key} = {value}");
        }
        markdown(&text)
    }
}

/// Declares a name of one word for each path that the constants need. After every edit rustc goes
/// over each word of each constant again, so this saves a quarter of its time.
///
/// No asset can take one of these names: they mix cases, and shaders may not start one with `__`.
fn shorthand(out: &mut String) -> fmt::Result {
    writeln!(
        out,
        "mod __Short {{ use ::asset_runtime::{{*, internal::Symbol}};
pub const fn __handle<T>(symbol: &'static Symbol<T>) -> Handle<T> {{ Handle::new(symbol) }}
pub type __FolderSymbol = Symbol<Folder>;"
    )?;
    for kind in Kind::ALL {
        writeln!(out, "pub type __{kind:?}Handle = Handle<{kind:?}>;")?;
        writeln!(out, "pub type __{kind:?}Symbol = Symbol<{kind:?}>;")?;
    }
    writeln!(out, "}}")
}

fn clash<'a>(name: &str, paths: impl Iterator<Item = &'a str>) -> String {
    format!("`{name}` is ambiguous: it could mean `{}`", paths.collect::<Vec<_>>().join("` or `"))
}

/// Declares a name that is an error only where it is used. The bound never holds, and `for<'a>`
/// puts off finding that out.
fn refuse(name: &str, message: &str, remedy: &str, out: &mut String) -> fmt::Result {
    let [message, remedy] =
        [message, remedy].map(|text| text.replace('{', "{{").replace('}', "}}"));
    writeln!(
        out,
        "#[doc(hidden)] #[diagnostic::on_unimplemented(message = {message:?}, label = \"not available\", note = {remedy:?})]
pub trait __{name} {{}} #[doc(hidden)] pub fn {name}() where for<'a> (): __{name} {{}}"
    )
}

/// Text that stays text: it can start no code block, link or tag.
fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.trim_start().chars() {
        match c {
            '/' | ',' | '.' | '=' => escaped.push(c),
            _ if c.is_ascii_punctuation() => escaped.extend(['\\', c]),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
