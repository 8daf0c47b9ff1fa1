//! Components and data as JSON, with the assets that they refer to.

use std::collections::HashMap;

use asset_runtime::{AssetPath, Kind};

use super::manifest::{Group, Manifest};
use super::value::{Item, Value};
use crate::diagnostic::Result;
use crate::import::scene::graph::Id;
use crate::import::schema::Schema;
use crate::import::{Product, Reference};

/// An asset that a group refers to.
#[derive(Clone)]
pub(crate) enum Link {
    Group(Id<Group>),
    Asset(AssetPath, Option<Kind>),
}

impl Link {
    /// Reads a group, its label or an asset, which must be of `kind`, or else nothing.
    pub fn read(value: Value, kind: Kind, manifest: &Manifest) -> Result<Option<Self>> {
        let group = match value {
            Value::Unit => return Ok(None),
            Value::Asset(path) => return Ok(Some(Self::Asset(path, Some(kind)))),
            Value::Item(Item::Group(group)) => group,
            Value::Text(label) => manifest.require(&label)?,
            _ => return Err(value.expected(&format!("a {kind} group, its label, or an asset"))),
        };
        manifest.check_kind(group, kind)?;
        Ok(Some(Self::Group(group)))
    }
}

impl From<Link> for Value {
    fn from(link: Link) -> Self {
        match link {
            Link::Group(group) => group.into(),
            Link::Asset(path, _) => Self::Asset(path),
        }
    }
}

/// The references of one product, each listed once.
pub(super) struct References<'a> {
    manifest: &'a Manifest,
    list: Vec<Reference>,
    indices: HashMap<Reference, u32>,
}

impl<'a> References<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        Self { manifest, list: Vec::new(), indices: HashMap::new() }
    }

    pub fn index(&mut self, link: &Link) -> Result<u32> {
        let reference = match link {
            Link::Group(group) => {
                let label = self.manifest.product_label(self.manifest.successor(*group)?);
                Reference::Sibling(label.map(str::to_owned))
            }
            Link::Asset(path, kind) => {
                let mention = self.manifest.mentions.get(&(path.clone(), *kind)).cloned();
                Reference::Named { path: path.clone(), kind: *kind, mention }
            }
        };
        Ok(*self.indices.entry(reference).or_insert_with_key(|reference| {
            self.list.push(reference.clone());
            self.list.len() as u32 - 1
        }))
    }

    /// Writes each handle as text, and lists it.
    pub fn json(&mut self, value: &Value) -> Result<serde_json::Value> {
        value.json(&mut |handle| {
            let (text, link) = match handle {
                Value::Asset(path) => (path.to_string(), Link::Asset(path.clone(), None)),
                Value::Item(Item::Group(group)) => {
                    let label = self.manifest.product_label(*group).unwrap_or_default();
                    (format!("#{label}"), Link::Group(*group))
                }
                _ => return Err(handle.not_data()),
            };
            self.index(&link)?;
            Ok(text)
        })
    }

    pub fn into_list(self) -> Vec<Reference> {
        self.list
    }
}

/// Checks that a value can be exported, and that it fits the registered type, if there is one.
/// Returns its handles, with any plain text that the type reads as one.
pub(crate) fn check(
    value: &Value,
    schema: Option<&Schema>,
    manifest: &Manifest,
) -> Result<Vec<Link>> {
    let mut marked = References::new(manifest);
    let json = marked.json(value)?;
    let typed = schema.map(|schema| schema.check_json(&json.to_string())).transpose()?;
    let references = marked.list.into_iter().chain(typed.unwrap_or_default());
    let links = references.map(|reference| match reference {
        Reference::Sibling(label) => manifest.of_product(label.as_deref()).map(Link::Group),
        Reference::Named { path, kind, .. } if path.source().is_empty() => {
            let group = manifest.of_product(path.label().as_deref())?;
            kind.map_or(Ok(()), |kind| manifest.check_kind(group, kind))?;
            Ok(Link::Group(group))
        }
        Reference::Named { path, kind, .. } => Ok(Link::Asset(path, kind)),
        Reference::Texture { .. } => unreachable!("only a material has slots"),
    });
    links.collect()
}

pub(super) fn product(value: &Value, manifest: &Manifest) -> Result<Product> {
    let mut references = References::new(manifest);
    let product = Product::new(Kind::Data, serde_json::to_vec(&references.json(value)?)?);
    Ok(Product { extension: Some("json"), references: references.into_list(), ..product })
}
