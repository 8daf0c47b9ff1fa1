//! Vertices and indices, in each of their encodings.

use asset_runtime::{Model, Topology};
use asset_tests::assert_says;
use bytemuck::cast_slice;
use glam::Vec3;
use serde_json::{Value, json};

use super::{area, quad, triangles};
use crate::models::source::{Gltf, Shape, assert_near, first};

/// Makes `accessor`, over `bytes`, an attribute of the first primitive.
fn set(gltf: &mut Gltf, name: &str, bytes: &[u8], mut accessor: Value) {
    accessor["bufferView"] = gltf.view(bytes).into();
    gltf.first_primitive()["attributes"][name] = gltf.push("accessors", accessor).into();
}

/// Where cooking put the vertex at `position`.
fn vertex_at(model: &Model, position: [f32; 3]) -> usize {
    first(model).positions().iter().position(|&it| it == position).unwrap()
}

#[test]
fn every_mode_becomes_a_list() {
    // A vertex's X is its number. The lists follow section 3.7.2.1 of the specification.
    let positions = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]).to_vec();
    let shape = Shape { positions, indices: vec![0, 1, 2, 3, 4], ..Shape::default() };
    let modes: [(_, &[&[u32]]); _] = [
        (Topology::Points, &[&[0], &[1], &[2], &[3], &[4]]),
        (Topology::Lines, &[&[0, 1], &[2, 3]]),
        (Topology::Lines, &[&[0, 1], &[0, 4], &[1, 2], &[2, 3], &[3, 4]]),
        (Topology::Lines, &[&[0, 1], &[1, 2], &[2, 3], &[3, 4]]),
        (Topology::Triangles, &[&[0, 1, 2]]),
        (Topology::Triangles, &[&[0, 1, 2], &[1, 3, 2], &[2, 3, 4]]),
        (Topology::Triangles, &[&[0, 1, 2], &[0, 2, 3], &[0, 3, 4]]),
    ];
    for (mode, (topology, expected)) in modes.into_iter().enumerate() {
        for indexed in [true, false] {
            let mut gltf = Gltf::of(&shape);
            gltf.first_primitive()["mode"] = mode.into();
            if !indexed {
                gltf.first_primitive().as_object_mut().unwrap().remove("indices");
            }
            let model = gltf.cook("");
            let primitive = first(&model);
            let number = |index| primitive.positions()[index as usize][0] as u32;
            let mut numbers: Vec<u32> = primitive.indices().iter().map(number).collect();
            let mut lists: Vec<_> = numbers.chunks_mut(expected[0].len()).collect();
            for list in &mut lists {
                list.rotate_left((0..list.len()).min_by_key(|&corner| list[corner]).unwrap());
            }
            lists.sort();
            assert_eq!(primitive.topology(), topology, "mode {mode}");
            assert_eq!(lists, expected, "mode {mode}");
        }
    }
}

#[test]
fn a_sparse_accessor_overrides_its_view_or_zeros() {
    let mut gltf = quad();
    let positions = gltf.first_primitive()["attributes"]["POSITION"].as_u64().unwrap() as usize;
    gltf.json["accessors"][positions]["sparse"] = json!({
        "count": 2,
        "indices": { "bufferView": gltf.view(&[9, 1, 3]), "byteOffset": 1, "componentType": 5121 },
        "values": { "bufferView": gltf.view(cast_slice(&[[3f32, 0.0, 0.0], [3.0, 1.0, 0.0]])) },
    });
    assert_eq!(area(&gltf.cook("")), 3.0);

    gltf.json["accessors"][positions].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(area(&gltf.cook("")), 1.5);

    gltf.json["accessors"][positions]["sparse"]["indices"]["byteOffset"] = 0.into();
    assert_says(
        &gltf.project("").error(),
        &["accessors[1]: sparse", "index 9 is past its 4 elements"],
    );
}

#[test]
fn quantised_and_interleaved_attributes_are_decoded() {
    let mut gltf = quad();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    // A position and a word of padding, and then a pair of UVs.
    let rows: [[i16; 6]; 4] = [
        [-2, 0, 0, 7, -32768, 32767],
        [300, 0, 0, 7, 0, 0],
        [-2, 1, 0, 7, 0, 0],
        [300, 1, 0, 7, 0, 0],
    ];
    let view = gltf.view(cast_slice(&rows));
    gltf.json["bufferViews"][view]["byteStride"] = 12.into();
    for (name, offset, shape, normalized) in
        [("POSITION", 0, "VEC3", false), ("TEXCOORD_0", 8, "VEC2", true)]
    {
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "componentType": 5122, "count": 4,
            "type": shape, "normalized": normalized,
        });
        gltf.first_primitive()["attributes"][name] = gltf.push("accessors", accessor).into();
    }
    let fractions = |component| json!({ "componentType": component, "count": 4, "type": "VEC3", "normalized": true });
    set(&mut gltf, "NORMAL", cast_slice(&[[0i8, -60, 80]; 4]), fractions(5120));
    set(&mut gltf, "COLOR_0", cast_slice(&[[255u8, 51, 0]; 4]), fractions(5121));
    set(&mut gltf, "_WIND", cast_slice(&[[65535u16, 13107, 0]; 4]), fractions(5123));

    let model = gltf.cook("");
    let (primitive, corner) = (first(&model), vertex_at(&model, [-2.0, 0.0, 0.0]));
    assert_eq!(area(&model), 302.0);
    assert_eq!(primitive.uvs(0).unwrap()[corner], [-1.0, 1.0]);
    assert_near(primitive.normals().unwrap()[corner], [0.0, -0.6, 0.8]);
    assert_eq!(primitive.colors(0).unwrap()[corner], [1.0, 0.2, 0.0, 1.0]);
    assert_eq!(primitive.custom("_WIND").unwrap()[..3], [1.0, 0.2, 0.0]);
}

#[test]
fn of_five_joint_weights_the_heaviest_four_are_kept() {
    let mut gltf = quad();
    for (set, joints, weights) in
        [(0, [0, 1, 2, 3], [0.1, 0.2, 0.05, 0.15]), (1, [4, 0, 0, 0], [0.5, 0.0, 0.0, 0.0])]
    {
        gltf.first_primitive()["attributes"][format!("JOINTS_{set}")] =
            gltf.joints(&[joints; 4]).into();
        gltf.attribute(&format!("WEIGHTS_{set}"), &[weights; 4]);
    }
    gltf.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0 }, { "children": [2, 3, 4, 5] }, {}, {}, {}, {}]);
    gltf.json["skins"] = json!([{ "joints": [1, 2, 3, 4, 5] }]);

    let model = gltf.cook("");
    assert_eq!(first(&model).joints().unwrap()[0], [4, 1, 3, 0]);
    assert_near(first(&model).weights().unwrap()[0], [0.5, 0.2, 0.15, 0.1].map(|it| it / 0.95));

    gltf.json["skins"][0]["joints"] = json!([1, 2]);
    assert_says(&gltf.project("").error(), &["nodes[0]", "needs 5 joints", "has 2"]);
}

#[test]
fn a_normal_without_direction_is_mended_and_such_a_position_is_refused() {
    let mut gltf = quad();
    gltf.attribute("NORMAL", &[[0.0; 3], [f32::NAN; 3], [0.0, 0.0, 9.0], [0.0, 0.0, 1.0]]);
    assert_eq!(first(&gltf.cook("")).normals().unwrap(), [[0.0, 0.0, 1.0]; 4]);

    gltf.attribute("POSITION", &[[f32::NAN; 3]; 4]);
    assert_says(&gltf.project("").error(), &["meshes[0]: primitives[0]: POSITION", "NaN"]);
}

#[test]
fn primitives_may_each_draw_a_part_of_shared_vertices() {
    let mut gltf = quad();
    let halves = [[0u8, 1, 3], [0, 3, 2]].map(|indices| {
        let accessor = json!({ "bufferView": gltf.view(&indices), "componentType": 5121, "count": 3, "type": "SCALAR" });
        let mut half = gltf.first_primitive().clone();
        half["indices"] = gltf.push("accessors", accessor).into();
        half
    });
    gltf.json["meshes"][0]["primitives"] = json!(halves);
    let normals: Vec<_> = triangles(&gltf.cook("")).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    assert_eq!(normals, [Vec3::Z; 2]);
}

#[test]
fn a_few_bytes_cannot_ask_for_any_amount_of_memory() {
    let mut gltf = quad();
    let zeros = json!({ "componentType": 5126, "count": 4_000_000_000u64, "type": "VEC3" });
    *gltf.first_primitive() =
        json!({ "attributes": { "POSITION": gltf.push("accessors", zeros) } });
    assert_says(&gltf.project("").error(), &["a.gltf", "past the limit of 512 MiB"]);
}
