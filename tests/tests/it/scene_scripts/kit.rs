//! Ready-made meshes, so that a test's scene only has to list its nodes.

use asset_tests::Project;
use serde_json::{Value, json};

/// One metre wide, around the origin.
pub const CUBE: usize = 0;
/// Equal to [`CUBE`], but stored again.
pub const OTHER_CUBE: usize = 1;
/// From the origin to X and to Y, facing Z, with tangents, UVs and the material `Paint`.
pub const TRIANGLE: usize = 2;
/// A triangle that its morph target `Lift` moves one metre along Z.
pub const MORPHING: usize = 3;
/// A triangle that follows the first joint of its skin.
pub const SKINNED: usize = 4;
/// Hills over the unit square of X and Z, with [`SIDE`] vertices along each edge.
pub const TERRAIN: usize = 5;

pub const SIDE: usize = 17;

/// A clip in which a node moves one metre along X in two seconds.
pub fn slide(name: &str, node: usize) -> Value {
    json!({
        "name": name,
        "samplers": [{ "input": 0, "output": 1 }],
        "channels": [{ "sampler": 0, "target": { "node": node, "path": "translation" } }],
    })
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add<T: bytemuck::Pod>(&mut self, items: &[T], kind: &str, component: u32) -> usize {
        let (bytes, index) = (bytemuck::cast_slice(items), self.views.len());
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.accessors.push(json!({
            "bufferView": index, "count": items.len(), "type": kind, "componentType": component,
        }));
        self.bytes.extend(bytes);
        index
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        let index = self.add(items, ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1], 5126);
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let bound = (0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick));
            self.accessors[index][key] = bound.collect();
        }
        index
    }

    /// Each quad is two triangles.
    fn quads(
        &mut self,
        positions: &[[f32; 3]],
        quads: impl IntoIterator<Item = [usize; 4]>,
    ) -> Value {
        let indices =
            quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d].map(|it| it as u32));
        let indices = self.add(&indices.collect::<Vec<_>>(), "SCALAR", 5125);
        json!([{ "attributes": { "POSITION": self.floats(positions) }, "indices": indices }])
    }

    fn cube(&mut self) -> Value {
        let corners: Vec<_> =
            (0..8).map(|bits| [1, 2, 4].map(|bit| (bits & bit).min(1) as f32 - 0.5)).collect();
        let faces =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        self.quads(&corners, faces)
    }

    fn terrain(&mut self) -> Value {
        let points = (0..SIDE * SIDE).map(|index| {
            let [x, z] = [index % SIDE, index / SIDE].map(|it| it as f32 / (SIDE - 1) as f32);
            [x, 0.05 * (5.0 * x).sin() * (4.0 * z).cos(), z]
        });
        let corners = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE != SIDE - 1);
        let quads = corners.map(|at| [at, at + SIDE, at + SIDE + 1, at + 1]);
        let mut primitives = self.quads(&points.collect::<Vec<_>>(), quads);
        primitives[0]["attributes"]["NORMAL"] = self.floats(&[[0.0, 1.0, 0.0]; SIDE * SIDE]).into();
        primitives
    }
}

/// Saves a glTF that has the keys of `scene`, and the meshes above.
pub fn save(project: &Project, path: &str, mut scene: Value) {
    let mut buffer = Buffer::default();
    buffer.floats(&[[0.0], [2.0]]);
    buffer.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    let corners = buffer.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let along_z = buffer.floats(&[[0.0, 0.0, 1.0]; 3]);
    scene["meshes"] = json!([
        { "name": "Cube", "primitives": buffer.cube() },
        { "name": "OtherCube", "primitives": buffer.cube() },
        { "name": "Triangle", "primitives": [{ "material": 0, "attributes": {
            "POSITION": corners,
            "NORMAL": along_z,
            "TANGENT": buffer.floats(&[[1.0, 0.0, 0.0, 1.0]; 3]),
            "TEXCOORD_0": buffer.floats(&[[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]),
        } }] },
        { "name": "Morphing", "extras": { "targetNames": ["Lift"] }, "primitives": [
            { "attributes": { "POSITION": corners }, "targets": [{ "POSITION": along_z }] },
        ] },
        { "name": "Skinned", "primitives": [{ "attributes": {
            "POSITION": corners,
            "JOINTS_0": buffer.add(&[[0u8; 4]; 3], "VEC4", 5121),
            "WEIGHTS_0": buffer.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]),
        } }] },
        { "name": "Terrain", "primitives": buffer.terrain() },
    ]);

    let nodes = scene["nodes"].as_array().unwrap();
    let children: Vec<_> =
        nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
    let roots: Vec<_> =
        (0..nodes.len()).filter(|&node| !children.contains(&&node.into())).collect();
    scene["scenes"] = json!([{ "nodes": roots }]);
    scene["asset"] = json!({ "version": "2.0" });
    scene["materials"] = json!([{ "name": "Paint" }]);
    let name = path.rsplit('/').next().unwrap();
    scene["buffers"] = json!([{ "uri": format!("{name}.bin"), "byteLength": buffer.bytes.len() }]);
    (scene["bufferViews"], scene["accessors"]) = (buffer.views.into(), buffer.accessors.into());
    project.write(&format!("{path}.bin"), buffer.bytes);
    project.write(path, scene.to_string());
}
