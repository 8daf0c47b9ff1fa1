//! FBX, binary and ASCII. The ufbx library parses it, and resolves pivots and inherit modes.

mod clips;
mod cycles;
mod load;
mod materials;
mod meshes;
mod morphs;
mod optics;
mod props;
mod skins;
mod space;
mod values;

use super::super::Up;
use super::limits::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::scene::graph::{Id, Node, Scene};
use crate::source_path::SourcePath;
use materials::Materials;
use meshes::Meshes;

/// `up` overrides the axes that the file states.
pub(super) fn read(
    path: &SourcePath,
    bytes: &[u8],
    up: Option<Up>,
    inputs: &dyn Inputs,
) -> Result<Scene> {
    let budget = Budget::for_input(bytes.len());
    let file = load::load(bytes, &budget, inputs)?;
    let mut scene = Scene { props: props::of(&file.settings.props), ..Scene::default() };
    let mut meshes = Meshes::new(Materials::new(path, inputs), &budget);

    let sources = || file.nodes.iter().skip(1);
    for source in sources() {
        let node = Node {
            name: name_of(source),
            parent: source.parent.as_deref().and_then(id_of),
            transform: values::transform(source.local_transform),
            props: props::of_node(source),
            ..Node::default()
        };
        scene.add_node(node);
    }
    for (id, source) in Id::all(&scene.nodes).zip(sources()) {
        let within = |error: Diagnostic| error.context(format!("node `{}`", name_of(source)));
        meshes.attach(&mut scene, id, source).map_err(within)?;
        optics::attach(&mut scene, id, source);
    }
    scene.lights.extend(file.lights.iter().map(|light| optics::light(&file, light)));
    scene.cameras.extend(file.cameras.iter().map(|camera| optics::camera(&file, camera)));
    scene.clips = clips::all(&file, &scene, &budget)?;

    let is_bone = |id: Id<Node>| file.nodes.get(id.index() + 1).is_some_and(|it| it.bone.is_some());
    space::convert(&file, up, &mut scene, is_bone);
    Ok(scene)
}

/// In ufbx's list, parents come before children. The first is a root of its own making.
fn id_of(node: &ufbx::Node) -> Option<Id<Node>> {
    (node.element.typed_id as usize).checked_sub(1).map(Id::new)
}

fn name_of(node: &ufbx::Node) -> String {
    match &node.parent {
        // Clips find their nodes by name.
        Some(parent) if node.is_scale_helper => format!("scale of {}", parent.element.name),
        _ => node.element.name.to_string(),
    }
}

/// Whether Blender wrote the file, in which case some numbers are in Blender's own units.
fn is_from_blender(file: &ufbx::Scene) -> bool {
    use ufbx::Exporter::{BlenderAscii, BlenderBinary};
    matches!(file.metadata.exporter, BlenderBinary | BlenderAscii)
}

/// Maya and 3ds Max name only the node.
fn name_of_attached(attached: &ufbx::Element) -> String {
    let node = attached.instances.first().filter(|_| attached.name.is_empty());
    node.map_or_else(|| attached.name.to_string(), |node| name_of(node))
}
