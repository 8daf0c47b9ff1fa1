//! The hierarchy, and the skins that bind meshes to it.

use asset_runtime::layout::Span;
use asset_runtime::layout::model::{self as layout, Optional};
use asset_runtime::{Matrix, Transform};
use glam::Mat4;
use serde_json::json;

use super::json::{Object, push};
use super::optics::LIGHTS;
use super::{Output, props};
use crate::import::scene::graph::{Id, Joint, Node, Scene};
use crate::import::scene::model::contents::{Contents, skin_of};

pub(super) struct Hierarchy {
    pub nodes: Span<layout::Node>,
    pub by_name: Span<u32>,
    pub roots: Span<u32>,
    pub morph_weights: Span<f32>,
}

/// `worlds` goes by [`Id::index`].
pub(super) fn hierarchy(out: &mut Output, contents: &Contents, worlds: &[Mat4]) -> Hierarchy {
    let Contents { scene, nodes, .. } = contents;
    let mut weights = Vec::new();
    let records = nodes.iter().map(|&id| {
        write(out, contents, &scene[id], worlds[id.index()].to_cols_array_2d(), &mut weights)
    });
    let records: Vec<_> = records.collect();

    let mut by_name: Vec<u32> = (0..nodes.len() as u32).collect();
    by_name.sort_by_key(|&number| &scene[nodes[number as usize]].name);

    let roots = numbers(contents, &scene.roots);
    let mut tops = roots.clone();
    // glTF wants a skin's joints under one root. The tables keep the hierarchy as it is.
    if has_split_skeleton(contents) {
        tops = vec![push(&mut out.json.nodes, Object::default().with("children", tops)) as u32];
    }
    out.json.scenes.push(Object::named(&scene.name, &scene.props).with("nodes", tops));

    Hierarchy {
        nodes: out.tables.push(&records),
        by_name: out.tables.push(&by_name),
        roots: out.tables.push(&roots),
        morph_weights: out.tables.push(&weights),
    }
}

/// Appends the node's morph weights to `weights`.
fn write(
    out: &mut Output,
    contents: &Contents,
    node: &Node,
    world: Matrix,
    weights: &mut Vec<f32>,
) -> layout::Node {
    let children = numbers(contents, &node.children);
    let local = Transform::from(node.transform);
    let mesh = node.mesh.map(|mesh| contents.meshes.number(mesh));
    let skin = skin_of(node).map(|skin| contents.skins.number(skin));
    let light = node.light.map(|light| contents.lights.number(light));
    let camera = node.camera.map(|camera| contents.cameras.number(camera));
    let start = weights.len();
    weights.extend(morph_weights(contents.scene, node));

    let identity = Transform::IDENTITY;
    let object = Object::named(&node.name, &node.props)
        .with("children", &children[..])
        .unless("translation", local.translation, identity.translation)
        .unless("rotation", local.rotation, identity.rotation)
        .unless("scale", local.scale, identity.scale)
        .with("mesh", mesh)
        .with("skin", skin)
        .with("camera", camera)
        .with("weights", (!node.morph_weights.is_empty()).then(|| &weights[start..]))
        .with("extensions", light.map(|light| json!({ LIGHTS: { "light": light } })));
    out.json.nodes.push(object);

    layout::Node {
        name: out.tables.text(&node.name),
        props: props(&mut out.tables, &node.props),
        parent: Optional::new(node.parent.map(|parent| contents.nodes.number(parent))),
        children: out.tables.push(&children),
        local,
        world,
        mesh: Optional::new(mesh),
        skin: Optional::new(skin),
        light: Optional::new(light),
        camera: Optional::new(camera),
        morph_weights: [start as u32, weights.len() as u32],
    }
}

fn morph_weights(scene: &Scene, node: &Node) -> impl Iterator<Item = f32> {
    let targets = node.mesh.into_iter().flat_map(|mesh| &scene[mesh].morph_targets).enumerate();
    targets.map(|(index, target)| node.morph_weights.get(index).copied().unwrap_or(target.weight))
}

fn numbers(contents: &Contents, nodes: &[Id<Node>]) -> Vec<u32> {
    nodes.iter().map(|&node| contents.nodes.number(node)).collect()
}

fn has_split_skeleton(contents: &Contents) -> bool {
    // Nodes are numbered depth first, so those below one root are a run that it starts.
    let roots = numbers(contents, &contents.scene.roots);
    let root = |joint: &Joint| roots.partition_point(|&it| it <= contents.nodes.number(joint.node));
    let mut skeletons = contents.skins.iter().map(|&skin| &contents.scene[skin].joints);
    skeletons.any(|joints| joints.iter().any(|joint| root(joint) != root(&joints[0])))
}

pub(super) fn skins(out: &mut Output, contents: &Contents) -> Span<layout::Skin> {
    let records = contents.skins.iter().map(|&skin| {
        let skin = &contents.scene[skin];
        let joints: Vec<_> = skin.joints.iter().map(|it| contents.nodes.number(it.node)).collect();
        let matrices: Vec<_> = skin.joints.iter().map(|it| affine(it.inverse_bind)).collect();
        let inverse_binds = out.tables.push(&matrices);

        let view = out.json.view(inverse_binds, None);
        let accessor = out.json.accessor::<f32>(view, inverse_binds.cast(), 16);
        let object = Object::default().with("name", &*skin.name).with("joints", &joints[..]);
        out.json.skins.push(object.with("inverseBindMatrices", accessor));

        let name = out.tables.text(&skin.name);
        layout::Skin { name, joints: out.tables.push(&joints), inverse_binds }
    });
    let records: Vec<_> = records.collect();
    out.tables.push(&records)
}

/// Inverting a matrix leaves rounding errors in its last row, which glTF wants exact.
fn affine(matrix: Mat4) -> Matrix {
    let mut columns = matrix.to_cols_array_2d();
    for (column, last) in columns.iter_mut().zip([0.0, 0.0, 0.0, 1.0]) {
        column[3] = last;
    }
    columns
}
