//! Real handles to assets that were cooked in this process.

use asset_build::{CookedAsset, Report};
use asset_runtime::internal::{Catalog, Entry, Link, Symbol};
use asset_runtime::{AnyHandle, Asset, Bytes, FindError, Handle};

/// The result of a build, as a game would see it. Its memory is never freed.
pub struct Cooked {
    assets: &'static [CookedAsset],
    entries: &'static [Link],
    catalog: Catalog,
    /// What the build did.
    pub report: Report,
}

impl Cooked {
    pub(crate) fn new(assets: Vec<CookedAsset>, report: Report) -> Self {
        let assets = &*assets.leak();
        let mut made = vec![None; assets.len()];
        let entries =
            Vec::from_iter((0..assets.len()).map(|it| link(assets, &mut made, it))).leak();
        let catalog = Symbol::new(Entry::new("", "", &[], &[], entries, Entry::FOLDER));
        Self { assets, entries, catalog: Catalog::new(Box::leak(Box::new(catalog))), report }
    }

    /// What `assets::find` answers.
    pub fn find<T: Asset>(&self, path: &str) -> Result<Handle<T>, FindError> {
        self.catalog.find(path)
    }

    /// The handle of an asset that must exist.
    #[track_caller]
    pub fn handle<T: Asset>(&self, path: &str) -> Handle<T> {
        match self.find(path) {
            Ok(handle) => handle,
            Err(error) => panic!("{error}\nthe assets are {:#?}", self.paths()),
        }
    }

    /// The view of an asset that must exist.
    #[track_caller]
    pub fn get<T: Asset>(&self, path: &str) -> T {
        self.handle(path).get()
    }

    /// The product at a canonical path.
    #[track_caller]
    pub fn bytes(&self, path: &str) -> &'static [u8] {
        let asset = self.assets.iter().find(|asset| asset.path.as_str() == path);
        &asset.unwrap_or_else(|| panic!("no `{path}` among {:#?}", self.paths())).bytes
    }

    /// A handle like that of the asset at `index`, with any product, past all checks.
    pub fn with_product(&self, index: usize, header: &[u8], bytes: &[u8]) -> AnyHandle {
        let asset = &self.assets[index];
        let links = asset.links.iter().map(|&index| self.entries[index]).collect();
        let symbol = Symbol::<Bytes>::new(entry(asset, [header, bytes], links));
        Handle::new(Box::leak(Box::new(symbol))).any()
    }

    /// Every asset.
    pub fn assets(&self) -> &'static [CookedAsset] {
        self.assets
    }

    /// Every canonical path, sorted.
    pub fn paths(&self) -> Vec<&'static str> {
        self.assets.iter().map(|asset| asset.path.as_str()).collect()
    }

    /// How many steps ran.
    pub fn ran(&self) -> usize {
        self.report.ran
    }

    /// All warnings as they are printed.
    pub fn warnings(&self) -> String {
        crate::lines(&self.report.warnings)
    }
}

/// Dependencies are made first, so assets that refer to each other need a real build.
fn link(assets: &'static [CookedAsset], made: &mut [Option<Link>], index: usize) -> Link {
    if let Some(link) = made[index] {
        return link;
    }
    let asset = &assets[index];
    let links = asset.links.iter().map(|&index| link(assets, made, index)).collect();
    let entry = entry(asset, [&asset.header, &asset.bytes], links);
    *made[index].insert(Link::new(Box::leak(Box::new(entry))))
}

fn entry(asset: &'static CookedAsset, product: [&[u8]; 2], links: Vec<Link>) -> Entry {
    let ([header, bytes], kind) = (product.map(aligned), asset.kind as usize);
    Entry::new(asset.path.as_str(), &asset.settings, header, bytes, links.leak(), kind)
}

fn aligned(bytes: &[u8]) -> &'static [u8] {
    let buffer = vec![0; bytes.len() + Entry::ALIGN].leak();
    let start = buffer.as_ptr().align_offset(Entry::ALIGN);
    let buffer = &mut buffer[start..][..bytes.len()];
    buffer.copy_from_slice(bytes);
    buffer
}
