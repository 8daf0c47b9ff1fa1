//! The records that the game links to: one for each asset, folder and pack file, and the catalog.

use std::borrow::Cow;
use std::sync::Arc;

use asset_runtime::internal::{Entry, Listed};
use serde::Serialize;

use super::names::Names;
use super::pack_file::Packed;
use crate::cache::Blob;
use crate::cook::Listing;
use crate::digest::Digest;

/// The content of an [`Entry`].
#[derive(Serialize)]
pub(super) struct Record<'a> {
    pub symbol: Arc<str>,
    pub text: &'a str,
    pub settings: &'a str,
    pub header: Cow<'a, [u8]>,
    pub blob: Option<Blob>,
    /// Indices of other records.
    pub links: Vec<usize>,
    pub kind: usize,
}

impl<'a> Record<'a> {
    /// A record of nothing but its `text`. No two of one `role` have the same.
    fn bare(prefix: &str, role: &str, text: &'a str) -> Self {
        Self {
            symbol: format!("{prefix}_{:.20}", Digest::of(&(role, text))).into(),
            text,
            settings: "",
            header: Cow::default(),
            blob: None,
            links: Vec::new(),
            kind: Entry::FOLDER,
        }
    }
}

/// Where the products' bytes come from.
#[derive(Clone, Copy)]
pub(crate) enum Bytes<'a> {
    Embedded,
    /// From a cooking process, which these bytes tell how to start.
    Live(&'a [u8]),
    /// The game is only being documented.
    Nowhere,
}

/// The records of the assets come first and keep their indices, then those of the folders, the
/// catalog and the pack files.
pub(super) struct Records<'a> {
    pub all: Vec<Record<'a>>,
    /// Starts every symbol and file name, so that two packages can link into one binary.
    pub prefix: String,
    first_folder: usize,
    catalog: usize,
}

impl<'a> Records<'a> {
    pub fn of(listing: &'a Listing, names: &'a Names, package: Digest, bytes: Bytes<'a>) -> Self {
        let prefix = format!("assets_{package:.12}");
        let first_folder = listing.assets.len();
        let catalog = first_folder + names.folders.len();
        let record = |role, text, links| Record { links, ..Record::bare(&prefix, role, text) };

        let assets = listing.assets.iter().map(|asset| {
            let named = Record {
                settings: asset.settings(),
                kind: asset.kind as usize,
                ..record("asset", asset.text(), Vec::new())
            };
            match (bytes, &asset.product) {
                (Bytes::Embedded, Some(product)) => Record {
                    header: Cow::Borrowed(&product.header),
                    blob: Some(product.blob),
                    links: asset.links.clone(),
                    ..named
                },
                (Bytes::Live(_), _) => Record { links: vec![catalog], ..named },
                _ => named,
            }
        });
        let folders = names.folders.iter().map(|folder| {
            let below = folder.folders.iter().map(|index| first_folder + index);
            record("folder", &folder.path, folder.assets.iter().copied().chain(below).collect())
        });
        let header = match bytes {
            Bytes::Live(launch) => launch,
            _ => &[],
        };
        let last =
            Record { header: header.into(), ..record("catalog", "", (0..first_folder).collect()) };
        let all = assets.chain(folders).chain([last]).collect();
        Self { all, prefix, first_folder, catalog }
    }

    /// Leaves each packed asset with the id of its product in place of the bytes. Assets and
    /// folders get their pack files as their last links.
    pub fn move_into(&mut self, packed: &'a Packed) {
        let first_pack = self.all.len();
        let (assets, folders) = self.all[..self.catalog].split_at_mut(self.first_folder);
        for (asset, pack) in assets.iter_mut().zip(&packed.files.of_asset) {
            if let (Some(pack), Some(blob)) = (pack, asset.blob) {
                asset.header = [&blob.digest.id(), &*asset.header].concat().into();
                asset.blob = None;
                asset.links.push(first_pack + pack);
            }
        }
        for folder in folders {
            folder.links.extend(packed.files.for_folder(folder.text).map(|pack| first_pack + pack));
        }
        for (file, parts) in packed.files.all.iter().zip(&packed.parts) {
            self.all.push(Record {
                settings: packed.build_folder,
                header: [&file.contents].into_iter().chain(parts).flat_map(|it| it.id).collect(),
                kind: Entry::PACK_FILE,
                ..Record::bare(&self.prefix, "pack file", &file.name)
            });
        }
    }

    pub fn folder(&self, index: usize) -> &Record<'a> {
        &self.all[self.first_folder + index]
    }

    pub fn catalog(&self) -> &Record<'a> {
        &self.all[self.catalog]
    }

    /// Each distinct product, sorted.
    pub fn blobs(&self) -> Vec<Blob> {
        let mut blobs: Vec<Blob> = self.all.iter().filter_map(|record| record.blob).collect();
        blobs.sort_unstable();
        blobs.dedup();
        blobs
    }

    pub fn blob_symbol(&self, blob: Blob) -> String {
        format!("{}_{:.32}", self.prefix, blob.digest)
    }
}
