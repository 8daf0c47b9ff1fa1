//! Writes a product as a GLB, as the glTF 2.0 specification defines it.
//!
//! Everything is stated twice: in the tables that start the binary chunk, which the game borrows,
//! and in the JSON, for other tools. Vertices, indices and keys are stored once, and both point to
//! them. Each file here writes both forms of one part, side by side.

mod clip;
mod container;
mod json;
mod material;
mod mesh;
mod node;
mod optics;
mod stand_in;

use asset_kernels::mesh::CookedMesh;
use asset_runtime::layout::model::Header;
use asset_runtime::layout::{Str, Writer};
use bytemuck::Pod;
use serde_json::json;

pub(super) use clip::lone_clip;

use super::bounds;
use super::contents::Contents;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::Props;
use json::Document;

/// The two forms of a product, as they are written.
#[derive(Default)]
struct Output {
    tables: Writer<Header>,
    json: Document,
}

/// `meshes` are those of `contents`, cooked.
pub(super) fn write(contents: &Contents, meshes: Vec<CookedMesh>) -> Result<Vec<u8>> {
    let (scene, mut out) = (contents.scene, Output::default());
    let worlds = scene.worlds();
    let hierarchy = node::hierarchy(&mut out, contents, &worlds);
    let materials = material::all(&mut out, contents);
    let skins = node::skins(&mut out, contents);
    let lights = optics::lights(&mut out, contents);
    let cameras = optics::cameras(&mut out, contents);
    let clips = clip::all(&mut out, contents);
    let bounds = bounds::of_scene(contents, &meshes, &worlds);
    let geometry = mesh::all(&mut out, contents, meshes);
    let header = Header {
        name: out.tables.text(&scene.name),
        props: props(&mut out.tables, &scene.props),
        bounds,
        vertex_bytes: geometry.vertex_bytes,
        index_bytes: geometry.index_bytes,
        nodes: hierarchy.nodes,
        nodes_by_name: hierarchy.by_name,
        roots: hierarchy.roots,
        morph_weights: hierarchy.morph_weights,
        meshes: geometry.meshes,
        materials,
        skins,
        clips,
        lights,
        cameras,
    };

    let Output { tables, mut json } = out;
    let block = tables.finish(&header).ok_or_else(too_large)?;
    json.asset = json!({ "version": "2.0", "generator": env!("CARGO_PKG_NAME") });
    json.buffers.push(json!({ "byteLength": block.len() }));
    container::join(serde_json::to_vec(&json)?, block).ok_or_else(too_large)
}

fn props<H: Pod>(tables: &mut Writer<H>, props: &Props) -> Str {
    if props.is_empty() {
        return Str::default();
    }
    tables.text(&serde_json::to_string(props).expect("JSON values always serialise"))
}

fn too_large() -> Diagnostic {
    Diagnostic::new("the product would pass 4 GiB")
        .hint("split the scene into several files, or lower its `simplify` setting")
}
