//! The parts that a manifest exports from a scene: meshes, colliders, prefabs, clips and data.
//!
//! Scripts and sidecars edit a [`Stage`] and fill a [`Manifest`] with groups. A group only names
//! nodes, so it shows them as the last script left them. [`Export`] then makes the products.

pub(crate) mod collider;
pub(crate) mod data;
mod export;
pub(crate) mod likeness;
pub(crate) mod manifest;
mod merge;
pub(crate) mod mesh;
mod pose;
pub(crate) mod prefab;
pub(crate) mod selection;
pub(crate) mod stage;
pub(crate) mod value;

use asset_runtime::Kind;
use asset_runtime::layout::Writer;
use bytemuck::Pod;
use glam::Vec3;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;

pub(crate) use export::Export;
pub(crate) use manifest::Manifest;
pub(crate) use stage::Stage;

/// The least and the greatest corner of the box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    let bounds = super::model::bounds_of(points);
    (bounds.min.into(), bounds.max.into())
}

/// A product that is one block of tables. Its file's extension is the name of its kind.
fn tables_product<H: Pod>(kind: Kind, tables: Writer<H>, header: &H) -> Result<Product> {
    let bytes = tables.finish(header).ok_or_else(|| {
        Diagnostic::new("the product is larger than 4 GiB").hint("split the group")
    })?;
    Ok(Product { extension: Some(kind.name()), ..Product::new(kind, bytes) })
}
