//! Reads every product as a game would, and checks what the views promise.

use asset_runtime::{
    Animation, Clip, Data, Kind, Material, MeshRef, Model, Primitive, Shader, Sound, Texture,
};

use crate::Cooked;

impl Cooked {
    /// Goes through all that the view of each imported file offers.
    pub fn assert_views_hold(&self) {
        for asset in self.assets() {
            let path = asset.path.as_str();
            // The test runner shows this only after a failure.
            println!("reading {path}");
            match asset.kind {
                Kind::Model => model(&self.get(path)),
                Kind::Animation => clip(self.get::<Animation>(path).clip()),
                Kind::Texture => texture(&self.get(path)),
                Kind::Shader => shader(&self.get(path)),
                Kind::Sound => {
                    let sound = self.get::<Sound>(path);
                    assert!(sound.channels() > 0 && sound.duration().as_secs_f64().is_finite());
                }
                Kind::Data => assert!(!self.get::<Data>(path).text().contains('\r')),
                _ => {}
            }
        }
    }
}

fn model(model: &Model) {
    let mut pose = model.pose();
    for each in model.clips() {
        clip(each);
        [0.0, 0.4, 2.0].into_iter().for_each(|at| each.sample(at * each.duration(), &mut pose));
    }
    for node in model.nodes() {
        assert_eq!(model.node(node.name()).unwrap().name(), node.name());
        assert!(node.parent().is_none_or(|parent| parent.index() < node.index()));
        assert!(node.children().all(|child| child.parent().unwrap().index() == node.index()));
        assert!(node.props().parse::<serde_json::Value>().is_ok());
        assert!(node.light().is_none_or(|light| light.intensity() >= 0.0));
        if let Some(skin) = node.skin() {
            let joints = skin.joint_matrices(pose.world_matrices()).count();
            for primitive in node.mesh().unwrap().primitives() {
                let used = primitive.joints().unwrap().as_flattened();
                assert!(used.iter().all(|&joint| usize::from(joint) < joints));
            }
        }
    }
    model.meshes().for_each(|each| mesh(model, each));
    model.materials().for_each(material);
}

fn mesh(model: &Model, mesh: MeshRef) {
    for primitive in mesh.lods().flat_map(|lod| lod.primitives()) {
        let count = primitive.vertex_count();
        assert!(!primitive.indices().is_empty());
        assert!(primitive.indices().iter().all(|index| (index as usize) < count));
        assert_eq!(primitive.morph_deltas().len(), mesh.morph_targets().len());
        assert!(primitive.morph_deltas().all(|deltas| deltas.positions.len() == count));
        for attribute in primitive.attributes() {
            let range = attribute.range.start as usize..attribute.range.end as usize;
            assert_eq!(range.len(), count * attribute.format.stride() as usize);
            assert!(model.vertex_bytes()[range] == *attribute.bytes);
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
    for level in texture.levels().filter(|_| !texture.is_png()) {
        let pictures = (texture.layers() * texture.faces()) as usize;
        let each = level.bytes_per_row() as usize * level.rows() as usize;
        assert_eq!(level.pixels().len(), each * pictures);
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
