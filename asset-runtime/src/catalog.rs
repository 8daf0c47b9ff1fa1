//! Selects an asset by any spelling of its path. `find`, `asset!` and the build all decide here.

use crate::entry::{Link, Symbol};
use crate::nearest::nearest;
use crate::path::{Parts, raw_pairs};
use crate::{AnyHandle, AssetPath, FindError, Kind};

/// Every asset of one package.
#[derive(Clone, Copy)]
pub struct Catalog(pub(crate) Link);

impl Catalog {
    /// Wraps a record that links to every asset, sorted by text.
    pub const fn new(symbol: &'static Symbol<Catalog>) -> Self {
        Self(symbol.link())
    }

    /// The body of a generated `find`.
    #[cfg(not(live))]
    pub fn find<T: crate::Asset>(self, path: &str) -> Result<crate::Handle<T>, FindError> {
        let link = lookup(self.0.entry().links(), path, Some(T::KIND))?;
        Ok(crate::Handle::from_link(*link))
    }
}

/// What [`lookup`] needs to know of an asset.
pub trait Listed {
    /// The canonical path.
    fn text(&self) -> &str;
    /// Every resolved setting as `key=value&…`. One that is at its default is followed by
    /// `key=none`, its other spelling.
    fn settings(&self) -> &str;
    /// What the product is.
    fn kind(&self) -> Kind;
}

impl Listed for Link {
    fn text(&self) -> &str {
        self.entry().text()
    }

    fn settings(&self) -> &str {
        cfg_select! {
            live => { crate::live::Client::of(*self).settings_of(*self) }
            _ => { self.entry().settings() }
        }
    }

    fn kind(&self) -> Kind {
        AnyHandle(*self).kind()
    }
}

/// Finds the asset that `text` names among `assets`, which are sorted by their text.
pub fn lookup<'a, L: Listed>(
    assets: &'a [L],
    text: &str,
    expected: Option<Kind>,
) -> Result<&'a L, FindError> {
    let asset = match assets.binary_search_by(|asset| asset.text().cmp(text)) {
        Ok(index) => &assets[index],
        Err(_) => respell(assets, text.parse().map_err(FindError::Malformed)?)?,
    };
    if let Some(expected) = expected {
        check_kind(asset.text(), asset.kind(), expected)?;
    }
    Ok(asset)
}

/// Fails unless the asset whose canonical path is `text` is of the kind `expected`.
pub fn check_kind(text: &str, found: Kind, expected: Kind) -> Result<(), FindError> {
    if found == expected {
        return Ok(());
    }
    Err(FindError::WrongKind { path: AssetPath::from_canonical(text), expected, found })
}

/// Like [`lookup`], without the cost of explaining a miss.
pub fn select<'a, L: Listed>(assets: &'a [L], path: &AssetPath) -> Option<&'a L> {
    let exact = assets.binary_search_by(|asset| asset.text().cmp(path.as_str()));
    let wanted = Parts::of(path.as_str()).settings;
    let respelled = || variants(assets, path).find(|asset| has_settings(*asset, wanted));
    exact.ok().map(|index| &assets[index]).or_else(respelled)
}

/// The assets with the source and label of `path`.
fn variants<'a, L: Listed>(assets: &'a [L], path: &AssetPath) -> impl Iterator<Item = &'a L> {
    let wanted = Parts::of(path.as_str());
    let first = assets.partition_point(|asset| asset.text() < wanted.source);
    assets[first..].iter().take_while(move |asset| asset.text().starts_with(wanted.source)).filter(
        move |asset| {
            let parts = Parts::of(asset.text());
            (parts.source, parts.label) == (wanted.source, wanted.label)
        },
    )
}

fn respell<L: Listed>(assets: &[L], path: AssetPath) -> Result<&L, FindError> {
    if let Some(asset) = select(assets, &path) {
        return Ok(asset);
    }
    let distance = |asset: &&L| strsim::levenshtein(asset.text(), path.as_str());
    let closest = variants(assets, &path).min_by_key(distance);
    Err(match closest {
        Some(asset) => {
            FindError::Undeclared { nearest: AssetPath::from_canonical(asset.text()), path }
        }
        None => FindError::Missing {
            nearest: nearest(path.as_str(), assets.iter().map(L::text))
                .map(AssetPath::from_canonical),
            path,
        },
    })
}

/// Whether the plain path with `wanted` on top resolves to the settings of `asset`.
fn has_settings(asset: &impl Listed, wanted: &str) -> bool {
    let holds = |(key, value): (&str, &str)| {
        let mut resolved = raw_pairs(asset.settings()).filter(|(name, _)| *name == key).peekable();
        match resolved.peek() {
            // The entries of a table such as `defines` are text, even where they look like numbers.
            Some(_) if key.contains('.') => resolved.any(|(_, spelling)| spelling == value),
            Some(_) => resolved.any(|(_, spelling)| same_value(spelling, value)),
            // A table such as `defines` lists only the keys that are set.
            None => value == "none" && key.contains('.'),
        }
    };
    raw_pairs(wanted).all(holds)
        && raw_pairs(Parts::of(asset.text()).settings)
            .all(|(key, _)| raw_pairs(wanted).any(|(name, _)| name == key))
}

/// Compares lists item by item, and numbers by value.
fn same_value(a: &str, b: &str) -> bool {
    let same =
        |(a, b): (&str, &str)| a == b || a.parse::<f64>().is_ok_and(|a| b.trim().parse() == Ok(a));
    a.split(',').count() == b.split(',').count() && a.split(',').zip(b.split(',')).all(same)
}
