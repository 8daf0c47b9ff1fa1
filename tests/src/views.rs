//! Reads every product as a game would, and checks what the views promise.

use std::iter::successors;

use asset_runtime::{
    Animation, AnyHandle, Asset, Atlas, Clip, Collider, Data, Kind, Material, Mesh, MeshRef, Model,
    Node, Prefab, Primitive, Shader, Shape, Sound, Sprite, Text, Texture,
};
use serde_json::Value;

use crate::Cooked;

impl Cooked {
    /// Goes through all that the view of each asset offers.
    pub fn assert_views_hold(&self) {
        for (index, asset) in self.assets().iter().enumerate() {
            // The test runner shows this only after a failure.
            println!("reading {}", asset.path);
            assert_view_holds(self.with_product(index, &asset.header, &asset.bytes));
        }
    }
}

/// Goes through all that the view of one asset offers.
pub fn assert_view_holds(handle: AnyHandle) {
    fn get<T: Asset>(handle: AnyHandle) -> T {
        handle.typed().unwrap().get()
    }
    match handle.kind() {
        Kind::Model => model(&get(handle)),
        Kind::Mesh => {
            let own: Mesh = get(handle);
            mesh(own.vertex_bytes(), own.as_ref());
            own.materials().for_each(material);
        }
        Kind::Animation => clip(get::<Animation>(handle).clip()),
        Kind::Collider => collider(&get(handle)),
        Kind::Prefab => prefab(&get(handle)),
        Kind::Texture => texture(&get(handle)),
        Kind::Atlas => {
            let atlas: Atlas = get(handle);
            let pages = Vec::from_iter(atlas.pages());
            assert!(atlas.sprites().all(|it| it.get().page() == pages[it.get().page_index()]));
        }
        Kind::Sprite => {
            let corners = get::<Sprite>(handle).uv();
            assert!(corners.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)));
        }
        Kind::Shader => shader(&get(handle)),
        Kind::Sound => {
            let sound: Sound = get(handle);
            assert!(sound.channels() > 0 && sound.duration().as_secs_f64().is_finite());
        }
        Kind::Data => {
            let data: Data = get(handle);
            // Not every file reads as JSON's values.
            let _ = data.read::<Value>();
            assert!(!data.text().contains('\r'));
        }
        Kind::Text => assert_eq!(get::<Text>(handle).len(), handle.try_bytes().unwrap().len()),
        _ => {}
    }
}

fn prefab(prefab: &Prefab) {
    for entity in prefab.entities() {
        assert_eq!(entity.world()[3][3], 1.0);
        assert_eq!(prefab.entity(entity.name()).unwrap().name(), entity.name());
        assert!(entity.components().all(|it| it.read::<Value>().is_ok()));
        assert!(entity.mesh().is_none_or(|it| it.get().lods().len() > 0));
        assert!(entity.collider().is_none_or(|it| it.get().parts().len() > 0));
    }
}

fn collider(collider: &Collider) {
    for part in collider.parts() {
        if let Shape::ConvexHull { points, triangles } | Shape::Mesh { points, triangles } =
            part.shape
        {
            assert!(triangles.as_flattened().iter().all(|&it| (it as usize) < points.len()));
        }
    }
}

/// Goes down and up again, as a game does, with nothing of its own to stop a cycle.
fn count_nodes<'a>(roots: impl Iterator<Item = Node<'a>>) -> usize {
    let (mut pending, mut count) = (Vec::from_iter(roots), 0);
    while let Some(node) = pending.pop() {
        assert!(successors(Some(node), |it| it.parent()).last().unwrap().parent().is_none());
        pending.extend(node.children());
        count += 1;
    }
    count
}

fn model(model: &Model) {
    assert_eq!(count_nodes(model.roots()), model.nodes().len());
    let mut pose = model.pose();
    for each in model.clips() {
        clip(each);
        [0.0, 0.4, 2.0].into_iter().for_each(|at| each.sample(at * each.duration(), &mut pose));
    }
    for node in model.nodes() {
        assert_eq!(model.node(node.name()).unwrap().name(), node.name());
        assert!(node.children().all(|child| child.parent().unwrap().index() == node.index()));
        assert!(node.props().parse::<Value>().is_ok());
        assert!(node.light().is_none_or(|light| light.intensity() >= 0.0));
        if let Some(skin) = node.skin() {
            let joints = skin.joint_matrices(pose.world_matrices()).count();
            for primitive in node.mesh().unwrap().primitives() {
                let used = primitive.joints().unwrap().as_flattened();
                assert!(used.iter().all(|&joint| usize::from(joint) < joints));
            }
        }
    }
    model.meshes().for_each(|each| mesh(model.vertex_bytes(), each));
    model.materials().for_each(material);
}

fn mesh(vertex_bytes: &[u8], mesh: MeshRef) {
    for primitive in mesh.lods().flat_map(|lod| lod.primitives()) {
        let count = primitive.vertex_count();
        assert!(!primitive.indices().is_empty());
        assert!(primitive.indices().iter().all(|index| (index as usize) < count));
        assert_eq!(primitive.morph_deltas().len(), mesh.morph_targets().len());
        assert!(primitive.morph_deltas().all(|deltas| deltas.positions.len() == count));
        for attribute in primitive.attributes() {
            let range = attribute.range.start as usize..attribute.range.end as usize;
            assert_eq!(range.len(), count * attribute.format.stride() as usize);
            assert!(vertex_bytes[range] == *attribute.bytes);
        }
        numbers(primitive);
    }
}

fn numbers(primitive: Primitive) {
    let is_one = |number: f32| (number - 1.0).abs() < 2e-3;
    let is_unit = |vector: &[f32]| is_one(vector[..3].iter().map(|it| it * it).sum());
    let uvs = primitive.uvs(0).unwrap_or_default().as_flattened();
    assert!(primitive.positions().as_flattened().iter().chain(uvs).all(|it| it.is_finite()));
    assert!(primitive.normals().unwrap_or_default().iter().all(|it| is_unit(it)));
    assert!(primitive.tangents().unwrap_or_default().iter().all(|it| is_unit(it)));
    assert!(primitive.weights().unwrap_or_default().iter().all(|it| is_one(it.iter().sum())));
}

fn material(material: Material) {
    let mut shares =
        material.base_color().into_iter().chain([material.metallic(), material.roughness()]);
    assert!(shares.all(|share| (0.0..=1.0).contains(&share)));
    assert!(material.textures().all(|slot| slot.texture.get().width() > 0));
}

fn clip(clip: Clip) {
    for channel in clip.channels() {
        assert!(channel.times().is_sorted_by(|a, b| a < b));
        assert!(channel.times().iter().all(|time| (0.0..=clip.duration()).contains(time)));
    }
}

fn texture(texture: &Texture) {
    assert!(texture.width() > 0 && texture.height() > 0);
    let levels = Vec::from_iter(texture.levels());
    for level in levels.into_iter().filter(|_| !texture.is_png()) {
        let pixels = level.pixels();
        let pictures = (texture.layers() * texture.faces()) as usize;
        let each = level.bytes_per_row() as usize * level.rows() as usize;
        assert_eq!(pixels.len(), each * pictures);
    }
}

fn shader(shader: &Shader) {
    assert_ne!(shader.entry_points().len(), 0);
    for entry in shader.entry_points() {
        assert!(shader.wgsl().contains(entry.name()));
        assert!(entry.vertex_inputs().all(|input| (1..=4).contains(&input.components)));
    }
    assert!(shader.bindings().is_sorted_by_key(|binding| (binding.group, binding.binding)));
}
