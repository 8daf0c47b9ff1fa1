//! Small glTF sources, and ways to look at what they cook to.

use asset_runtime::{Model, Primitive};
use asset_tests::Project;
use asset_tests::samples::swatch;
use glam::Vec3;
use serde_json::{Value, json};

/// A glTF file under construction. At first it shows its first mesh, at one node.
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Shape", "mesh": 0 }],
            "meshes": [], "accessors": [], "bufferViews": [],
        });
        Self { json, buffer: Vec::new() }
    }

    pub fn of(shape: &Shape) -> Self {
        let mut gltf = Self::new();
        let primitive = gltf.primitive(shape);
        gltf.json["meshes"] = json!([{ "primitives": [primitive] }]);
        gltf
    }

    pub fn primitive(&mut self, shape: &Shape) -> Value {
        let indices =
            self.accessor(bytemuck::cast_slice(&shape.indices), 5125, shape.indices.len(), 1);
        let mut attributes = json!({ "POSITION": self.floats(&shape.positions) });
        if !shape.normals.is_empty() {
            attributes["NORMAL"] = self.floats(&shape.normals).into();
        }
        if !shape.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.floats(&shape.uvs).into();
        }
        json!({ "attributes": attributes, "indices": indices })
    }

    pub fn first_primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, rows: &[[f32; N]]) {
        self.first_primitive()["attributes"][name] = self.floats(rows).into();
    }

    /// Gives the first primitive a material, whose texture 0 is the file `map.png`.
    pub fn with_material(mut self, material: Value) -> Self {
        self.json["materials"] = json!([material]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["images"] = json!([{ "uri": "map.png" }]);
        self.first_primitive()["material"] = 0.into();
        self
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let index = self.accessor(bytemuck::cast_slice(rows.as_flattened()), 5126, rows.len(), N);
        let range =
            |pick| Value::from_iter((0..N).map(|i| rows.iter().map(|it| it[i]).reduce(pick)));
        self.json["accessors"][index]["min"] = range(f32::min as fn(_, _) -> _);
        self.json["accessors"][index]["max"] = range(f32::max);
        index
    }

    pub fn joints(&mut self, rows: &[[u16; 4]]) -> usize {
        self.accessor(bytemuck::cast_slice(rows), 5123, rows.len(), 4)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, count: usize, width: usize) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "componentType": component, "count": count, "type": shape });
        self.push("accessors", accessor)
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Writes `STEM.gltf` and its buffer.
    pub fn write(&self, project: &Project, stem: &str) {
        let mut json = self.json.clone();
        json["buffers"] =
            json!([{ "uri": format!("{stem}.bin"), "byteLength": self.buffer.len() }]);
        project.write(&format!("{stem}.gltf"), json.to_string());
        project.write(&format!("{stem}.bin"), &self.buffer);
    }

    /// A project in which this is `a.gltf`, with a sidecar.
    pub fn project(&self, settings: &str) -> Project {
        let project = Project::new();
        self.write(&project, "a");
        project.write("a.gltf.asset.toml", settings);
        project.write("map.png", swatch([200, 100, 50, 255]));
        project
    }

    pub fn cook(&self, settings: &str) -> Model {
        self.project(settings).cook().get("a.gltf")
    }
}

/// An empty attribute is absent.
#[derive(Clone, Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// A unit square that faces +Z, and shows an image upright.
    pub fn quad() -> Self {
        Self::surface(1, |_, _| 0.0)
    }

    /// A unit square of `cells` by `cells`, raised along Z.
    pub fn surface(cells: u32, height: impl Fn(f32, f32) -> f32) -> Self {
        let mut shape = Self::default();
        for (row, column) in (0..=cells).flat_map(|row| (0..=cells).map(move |it| (row, it))) {
            let (x, y) = (column as f32 / cells as f32, row as f32 / cells as f32);
            let slope = |dx, dy| (height(x + dx, y + dy) - height(x - dx, y - dy)) / 2e-3;
            shape.positions.push([x, y, height(x, y)]);
            shape
                .normals
                .push(Vec3::new(-slope(1e-3, 0.0), -slope(0.0, 1e-3), 1.0).normalize().into());
            shape.uvs.push([x, 1.0 - y]);
            if row < cells && column < cells {
                let (here, above) = (row * (cells + 1) + column, (row + 1) * (cells + 1) + column);
                shape.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
        }
        shape
    }

    pub fn hills(cells: u32) -> Self {
        Self::surface(cells, hills)
    }

    pub fn without_normals(self) -> Self {
        Self { normals: Vec::new(), ..self }
    }

    /// Gives each corner a vertex of its own, and shuffles the triangles.
    pub fn soup(&self) -> Self {
        let mut triangles = self.indices.as_chunks::<3>().0.to_vec();
        fastrand::Rng::with_seed(1).shuffle(&mut triangles);
        let corners = || triangles.iter().flatten().map(|&index| index as usize);
        Self {
            positions: corners().map(|index| self.positions[index]).collect(),
            normals: corners().filter_map(|index| self.normals.get(index).copied()).collect(),
            uvs: corners().filter_map(|index| self.uvs.get(index).copied()).collect(),
            indices: (0..self.indices.len() as u32).collect(),
        }
    }
}

pub fn hills(x: f32, y: f32) -> f32 {
    0.08 * (7.0 * x).sin() * (5.0 * y).cos()
}

pub fn first(model: &Model) -> Primitive<'_> {
    model.primitives().next().unwrap().1
}

pub fn corners(primitive: Primitive<'_>) -> impl Iterator<Item = [Vec3; 3]> {
    let positions = primitive.positions();
    primitive.triangles().map(|it| it.map(|index| positions[index as usize].into()))
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N]) {
    let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near, "{actual:?} is not {expected:?}");
}
