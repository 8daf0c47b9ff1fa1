//! Welding, ordering, normals and tangents.

use std::collections::HashMap;

use asset_runtime::{AttributeFormat, Indices, Model, Primitive, Semantic, Topology};
use asset_tests::{cache_misses, validate_glbs};
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::source::{Gltf, Shape, assert_near, corners, first};

fn normal_mapped(shape: &Shape) -> Gltf {
    Gltf::of(shape).with_material(json!({ "normalTexture": { "index": 0 } }))
}

/// The same for any order of the triangles, and any first corner of each.
fn sorted(triangles: impl Iterator<Item = [Vec3; 3]>) -> Vec<[[u32; 3]; 3]> {
    let bits = triangles.map(|triangle| triangle.map(|it| it.to_array().map(f32::to_bits)));
    let mut sorted: Vec<_> =
        bits.map(|[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b])).collect();
    sorted.sort_unstable();
    sorted
}

#[test]
fn a_soup_is_welded_and_ordered_and_keeps_its_triangles() {
    check_soup(40);
}

#[test]
fn so_is_a_soup_of_several_patches() {
    check_soup(260);
}

fn check_soup(side: u32) {
    let shape = Shape::hills(side);
    let model = Gltf::of(&shape.soup()).cook("");
    let primitive = first(&model);
    assert_eq!(primitive.vertex_count(), shape.positions.len());

    let source = shape.indices.as_chunks().0.iter();
    let source = source.map(|it| it.map(|index: u32| shape.positions[index as usize].into()));
    assert_eq!(sorted(corners(primitive)), sorted(source));
    for (&[x, y, _], &uv) in primitive.positions().iter().zip(primitive.uvs(0).unwrap()) {
        assert_eq!(uv, [x, 1.0 - y]);
    }

    // A grid has half a vertex for each triangle, and row by row it misses twice that.
    assert!(cache_misses(primitive.indices().iter()) < shape.indices.len() / 3 * 7 / 10);
    let mut fetched = 0;
    for index in primitive.indices().iter() {
        assert!(index <= fetched, "vertices are stored in the order of their first use");
        fetched = fetched.max(index + 1);
    }
}

#[test]
fn vertices_that_differ_only_in_a_late_morph_target_stay_apart() {
    let mut gltf = Gltf::of(&Shape::quad().soup());
    let (still, apart) = ([[0.0; 3]; 6], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0].map(|z| [0.0, 0.0, z]));
    let targets = (0..40).map(|target| if target == 39 { apart } else { still });
    let targets: Value = targets.map(|it| json!({ "POSITION": gltf.floats(&it) })).collect();
    gltf.first_primitive()["targets"] = targets;

    let model = gltf.cook("");
    assert_eq!(first(&model).vertex_count(), 6);
    let moved = first(&model).morph_deltas().last().unwrap().positions;
    let mut lifts: Vec<_> =
        first(&model).triangles().map(|it| it.map(|i| moved[i as usize][2])).collect();
    lifts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(lifts, [[0.0; 3], [1.0; 3]]);
}

#[test]
fn indices_are_16_bit_while_none_would_restart_the_primitive() {
    for (count, is_narrow) in [(65_535, true), (65_536, false)] {
        let positions = (0..count).map(|it| [it as f32, 0.0, 0.0]).collect();
        let mut gltf =
            Gltf::of(&Shape { positions, indices: (0..count).collect(), ..Shape::default() });
        gltf.first_primitive()["mode"] = 0.into();
        let model = gltf.cook("");
        let primitive = first(&model);
        assert_eq!((primitive.topology(), primitive.normals()), (Topology::Points, None));
        assert_eq!(matches!(primitive.indices(), Indices::U16(_)), is_narrow);
        assert!(primitive.indices().iter().eq(0..count));
    }
}

#[test]
fn triangles_that_name_a_vertex_twice_and_unused_vertices_are_dropped() {
    let mut shape = Shape::quad().without_normals();
    shape.positions.push([9.0; 3]);
    shape.uvs.push([0.0; 2]);
    shape.indices.extend([0, 4, 4]);
    let model = Gltf::of(&shape).cook("");
    assert_eq!((first(&model).triangles().len(), first(&model).vertex_count()), (2, 4));
    assert_eq!(model.bounds().max, [1.0, 1.0, 0.0]);
}

#[test]
fn attributes_are_borrowed_in_place_and_aligned() {
    let mut gltf = Gltf::of(&Shape::quad());
    gltf.attribute(
        "COLOR_0",
        &[[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]],
    );
    gltf.attribute("_WIND", &[[0.0], [1.0], [2.0], [3.0]]);
    let project = gltf.project("");
    project.write("0.bin", [7]);
    let model: Model = project.cook().get("a.gltf");
    let primitive = first(&model);

    let layout: Vec<_> = primitive.attributes().map(|it| (it.semantic, it.format)).collect();
    let expected = [
        (Semantic::Position, AttributeFormat::Float32x3),
        (Semantic::Normal, AttributeFormat::Float32x3),
        (Semantic::Uv(0), AttributeFormat::Float32x2),
        (Semantic::Color(0), AttributeFormat::Float32x4),
        (Semantic::Custom("_WIND"), AttributeFormat::Float32),
    ];
    assert_eq!(layout, expected);
    for attribute in primitive.attributes() {
        assert!(model.bytes().as_ptr_range().contains(&attribute.bytes.as_ptr()));
        assert_eq!(attribute.bytes.as_ptr().addr() % 16, 0);
        let range = attribute.range.start as usize..attribute.range.end as usize;
        assert!(std::ptr::eq(&model.vertex_bytes()[range], attribute.bytes));
    }
    let range = primitive.index_range().start as usize..primitive.index_range().end as usize;
    assert!(std::ptr::eq(&model.index_bytes()[range], primitive.indices().bytes()));
    for (vertex, &[x, y, _]) in primitive.positions().iter().enumerate() {
        assert_eq!(primitive.colors(0).unwrap()[vertex], [x, y, 0.0, 1.0]);
        assert_eq!(primitive.custom("_WIND").unwrap()[vertex], x + 2.0 * y);
    }
}

#[test]
fn missing_normals_are_flat_and_a_flat_face_shares_its_vertices() {
    let model = Gltf::of(&Shape::hills(6).without_normals()).cook("");
    let normals = first(&model).normals().unwrap();
    for (triangle, [a, b, c]) in first(&model).triangles().zip(corners(first(&model))) {
        for index in triangle {
            assert_near(normals[index as usize], (b - a).cross(c - a).normalize().into());
        }
    }
    let slope = Shape::surface(7, |x, y| 0.3 * x + 0.7 * y).without_normals();
    assert_eq!(first(&Gltf::of(&slope.soup()).cook("")).vertex_count(), 64);
}

#[test]
fn flat_normals_follow_a_morph_target() {
    let mut gltf = Gltf::of(&Shape::quad().without_normals());
    let tilt = gltf.floats(&[0.0, 0.0, 1.0, 1.0].map(|z| [0.0, 0.0, z]));
    gltf.first_primitive()["targets"] = json!([{ "POSITION": tilt }]);
    let model = gltf.cook("");
    let change = first(&model).morph_deltas().next().unwrap().normals.unwrap()[0];
    assert_near(
        (Vec3::Z + Vec3::from(change)).into(),
        Vec3::new(0.0, -1.0, 1.0).normalize().into(),
    );
}

#[test]
fn a_normal_mapped_quad_gets_tangents_with_or_without_normals() {
    for shape in [Shape::quad(), Shape::quad().without_normals()] {
        let model = normal_mapped(&shape).cook("");
        assert_eq!(first(&model).normals().unwrap(), [[0.0, 0.0, 1.0]; 4]);
        // The bitangent points up the image.
        assert_eq!(first(&model).tangents().unwrap(), [[1.0, 0.0, 0.0, 1.0]; 4]);
    }
}

#[test]
fn tangents_are_made_only_where_needed_and_a_source_keeps_its_own() {
    let color = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    assert_eq!(first(&Gltf::of(&Shape::quad()).with_material(color).cook("")).tangents(), None);

    let mut gltf = normal_mapped(&Shape::quad());
    gltf.attribute("TANGENT", &[[0.0, 1.0, 0.0, -1.0]; 4]);
    assert_eq!(first(&gltf.cook("")).tangents().unwrap(), [[0.0, 1.0, 0.0, -1.0]; 4]);
}

#[test]
fn tangents_follow_the_coordinates_of_the_normal_map() {
    let material = json!({ "normalTexture": { "index": 0, "texCoord": 1 } });
    let mut gltf = Gltf::of(&Shape::quad()).with_material(material);
    gltf.attribute("TEXCOORD_1", &[[1.0, 1.0], [0.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    assert_eq!(first(&gltf.cook("")).tangents().unwrap(), [[-1.0, 0.0, 0.0, -1.0]; 4]);
}

#[test]
fn degenerate_input_gives_unit_normals_and_tangents() {
    let scaled = |factor: f32| {
        let positions = Shape::quad().positions.iter().map(|it| it.map(|x| x * factor)).collect();
        Shape { positions, ..Shape::quad().without_normals() }
    };
    let shapes = [
        Shape { uvs: vec![[0.5; 2]; 4], ..Shape::quad() },
        Shape { uvs: vec![[0.5; 2]; 4], normals: vec![[1.0, 0.0, 0.0]; 4], ..Shape::quad() },
        Shape { uvs: [0.0, 1.0, 2.0, 3.0].map(|u| [u, u]).into(), ..Shape::quad() },
        Shape { uvs: vec![[3e38, -3e38], [-3e38, 3e38], [0.0; 2], [3e38; 2]], ..Shape::quad() },
        Shape { indices: vec![1, 1, 1], ..Shape::quad().without_normals() },
        scaled(0.0),
        scaled(1e-30),
        scaled(1e18),
    ];
    let project = normal_mapped(&Shape::quad()).project("");
    for (number, shape) in shapes.iter().enumerate() {
        normal_mapped(shape).write(&project, &number.to_string());
    }
    let cooked = project.cook();
    for number in 0..shapes.len() {
        let model: Model = cooked.get(&format!("{number}.gltf"));
        let (normals, tangents) =
            (first(&model).normals().unwrap(), first(&model).tangents().unwrap());
        for (&normal, &tangent) in normals.iter().zip(tangents) {
            let (normal, direction) = (Vec3::from(normal), Vec4::from(tangent).truncate());
            let measures =
                [normal.length(), direction.length(), normal.dot(direction), tangent[3].abs()];
            assert_near(measures, [1.0, 1.0, 0.0, 1.0]);
        }
    }
    validate_glbs(&project.export());
}

/// Runs a port of Mikkelsen's own code over a product's triangles.
struct Reference<'a> {
    primitive: Primitive<'a>,
    triangles: Vec<[u32; 3]>,
    tangents: HashMap<(usize, usize), [f32; 4]>,
}

impl bevy_mikktspace::Geometry for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.positions()[self.triangles[face][corner] as usize]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.normals().unwrap()[self.triangles[face][corner] as usize]
    }

    /// As a baker counts them, from the image's bottom.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.primitive.uvs(0).unwrap()[self.triangles[face][corner] as usize];
        [u, 1.0 - v]
    }

    fn set_tangent(
        &mut self,
        it: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        self.tangents.insert((face, corner), it.unwrap().tangent_encoded());
    }
}

#[test]
fn tangents_agree_with_mikktspace_across_a_mirror_seam() {
    let mut shape = Shape::hills(16);
    for [u, v] in &mut shape.uvs {
        (*u, *v) = ((*u - 0.5).abs() * (1.0 + *v), *v + 0.2 * (*u - 0.5).powi(2));
    }
    let model = normal_mapped(&shape).cook("");
    let primitive = first(&model);
    assert_eq!(primitive.vertex_count(), 17 * 17 + 17, "only the seam is split");

    let triangles = primitive.triangles().collect();
    let mut reference = Reference { primitive, triangles, tangents: HashMap::new() };
    bevy_mikktspace::generate_tangents(&mut reference).unwrap();
    assert_eq!(reference.tangents.len(), shape.indices.len());
    for (&(face, corner), &expected) in &reference.tangents {
        let actual = primitive.tangents().unwrap()[reference.triangles[face][corner] as usize];
        assert!(Vec4::from(actual).abs_diff_eq(expected.into(), 1e-3), "{actual:?}, {expected:?}");
    }
}

#[test]
fn an_exporters_rounding_does_not_keep_vertices_apart() {
    let vertices = |shift: f32| {
        let mut shape = Shape::quad().soup();
        shape.uvs[..3].iter_mut().for_each(|uv| uv[0] += shift);
        shape.normals[..3].iter_mut().for_each(|normal| normal[1] = 1e-6);
        first(&Gltf::of(&shape).cook("")).positions().len()
    };
    assert_eq!(vertices(2e-7), 4);
    // A quarter of a texel of the largest texture is a real seam.
    assert_eq!(vertices(0.25 / 16384.0), 6);
}
