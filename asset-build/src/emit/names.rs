//! Arranges the assets into modules and constants.

use std::collections::{BTreeMap, HashMap};

use asset_runtime::internal::natural_order;
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use crate::cook::Listing;
use crate::plan::Withheld;
use crate::source_path::SourcePath;

/// One Rust module. Folders whose names map to one identifier share it.
#[derive(Default)]
pub(super) struct Module<'a> {
    pub modules: BTreeMap<String, Module<'a>>,
    /// More than one claim is a clash.
    pub constants: BTreeMap<String, Vec<Claim<'a>>>,
    /// The index of each folder that this module stands for.
    pub folders: Vec<usize>,
    /// The assets whose shader structs are declared here.
    pub shaders: Vec<usize>,
}

pub(super) enum Claim<'a> {
    Asset(usize),
    Withheld(&'a SourcePath, &'a Withheld),
}

/// A folder of sources, or a source's labelled products.
#[derive(Default)]
pub(super) struct Folder {
    pub path: String,
    /// Both lists are in natural order.
    pub assets: Vec<usize>,
    pub folders: Vec<usize>,
}

pub(super) struct Names<'a> {
    pub root: Module<'a>,
    /// The root comes first.
    pub folders: Vec<Folder>,
}

impl<'a> Names<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let mut tree = Tree { folders: vec![Folder::default()], by_name: BTreeMap::new() };
        let mut root = Module { folders: vec![0], ..Module::default() };

        let mut named: Vec<_> =
            listing.assets.iter().enumerate().filter(|(_, asset)| asset.is_named()).collect();
        named.sort_by(|(_, a), (_, b)| natural_order(a.path.as_str(), b.path.as_str()));
        for (index, asset) in named {
            let (source, label) = (asset.path.source(), asset.path.label());
            let depth = source.split('/').count();
            let names: Vec<&str> =
                source.split('/').chain(label.iter().flat_map(|label| label.split('/'))).collect();
            let (name, parents) = names.split_last().expect("a path has a name");

            let (mut module, mut folder) = (&mut root, 0);
            for (level, parent) in parents.iter().enumerate() {
                folder = tree.child(folder, parent, if level == depth { '#' } else { '/' });
                module = module.modules.entry(module_name(parent)).or_default();
                if !module.folders.contains(&folder) {
                    module.folders.push(folder);
                }
            }
            tree.folders[folder].assets.push(index);
            module.constants.entry(constant_name(name)).or_default().push(Claim::Asset(index));
            if asset.product.as_ref().is_some_and(|product| !product.structs.is_empty()) {
                module.modules.entry(module_name(name)).or_default().shaders.push(index);
            }
        }

        // What is withheld takes a name only where that is free, so it never breaks a constant.
        for (path, reason) in listing.withheld.iter().filter(|(_, reason)| has_constant(reason)) {
            let parents = path.as_str().split('/').take(path.as_str().matches('/').count());
            let module = parents.fold(&mut root, |module, name| {
                module.modules.entry(module_name(name)).or_default()
            });
            module
                .constants
                .entry(constant_name(path.file_name()))
                .or_insert_with(|| vec![Claim::Withheld(path, reason)]);
        }
        Self { root, folders: tree.folders }
    }
}

/// The path of each asset's constant within the root module, by the asset's index.
pub(crate) fn constants(listing: &Listing) -> HashMap<usize, String> {
    let (names, mut constants) = (Names::of(listing), HashMap::new());
    let mut pending = vec![(String::new(), &names.root)];
    while let Some((prefix, module)) = pending.pop() {
        for (name, claims) in &module.constants {
            if let [Claim::Asset(index)] = claims[..] {
                constants.insert(index, format!("{prefix}{name}"));
            }
        }
        for (raw, inner) in &module.modules {
            let plain = raw.strip_prefix("r#").filter(|it| !is_keyword(it));
            pending.push((format!("{prefix}{}::", plain.unwrap_or(raw)), inner));
        }
    }
    constants
}

/// A shunned folder may hold any number of files, and each name costs the game compile time.
fn has_constant(reason: &Withheld) -> bool {
    !matches!(reason, Withheld::Shunned | Withheld::SourceArt)
}

struct Tree {
    folders: Vec<Folder>,
    by_name: BTreeMap<(usize, String), usize>,
}

impl Tree {
    fn child(&mut self, parent: usize, name: &str, separator: char) -> usize {
        *self.by_name.entry((parent, name.into())).or_insert_with(|| {
            let path = match parent {
                0 => name.into(),
                _ => format!("{}{separator}{name}", self.folders[parent].path),
            };
            let index = self.folders.len();
            self.folders.push(Folder { path, ..Folder::default() });
            self.folders[parent].folders.push(index);
            index
        })
    }
}

fn constant_name(name: &str) -> String {
    identifier(&name.to_uppercase())
}

/// Raw, since any edition may have made the name a keyword.
fn module_name(name: &str) -> String {
    match identifier(&name.to_lowercase()) {
        name if matches!(&*name, "self" | "super" | "crate") => name + "_",
        name => format!("r#{name}"),
    }
}

fn identifier(name: &str) -> String {
    let name: String = name.nfc().map(|c| if is_xid_continue(c) { c } else { '_' }).collect();
    match name.chars().next() {
        Some(first) if is_xid_start(first) || (first == '_' && name.len() > 1) => name,
        Some(_) => format!("_{name}"),
        None => "__".into(),
    }
}

/// Those that `r#` turns into a name.
pub(super) fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
        extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
        ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";
    KEYWORDS.split(' ').any(|word| word == name)
}
