//! The shapes of colliders.

use std::f32::consts::FRAC_1_SQRT_2;

use asset_runtime::{Collider, Shape};
use asset_tests::{Cooked, Project, assert_says, corpus};
use serde_json::{Value, json};

use super::{assert_near, cube, kit, shapes, updated};

#[track_caller]
fn collider(scene: Value, options: &str) -> Collider {
    let body = format!(r#"manifest.collider("c", scene.nodes, #{{ space: "scene", {options} }});"#);
    updated(scene, &body).cook().get("a.gltf#c")
}

/// A block of 1 by 1 by 4 metres.
fn beam(rotation: [f32; 4]) -> Value {
    json!({ "nodes": [
        { "mesh": kit::CUBE, "translation": [1, 2, 3], "scale": [1, 1, 4], "rotation": rotation },
    ] })
}

fn minus(a: [f32; 3], b: [f32; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(a[axis]) - f64::from(b[axis]))
}

/// How far a point lies above a triangle's plane, and the triangle's area.
fn height(points: &[[f32; 3]], triangle: [u32; 3], point: [f32; 3]) -> (f64, f64) {
    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
    let (u, v) = (minus(b, a), minus(c, a));
    let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
    let dot = |other: [f64; 3]| (0..3).map(|axis| normal[axis] * other[axis]).sum::<f64>();
    (dot(minus(point, a)) / dot(normal).sqrt(), dot(normal).sqrt() / 2.0)
}

fn polygons(collider: &Collider) -> impl Iterator<Item = (&[[f32; 3]], &[[u32; 3]])> {
    collider.parts().map(|part| match part.shape {
        Shape::ConvexHull { points, triangles } | Shape::Mesh { points, triangles } => {
            (points, triangles)
        }
        other => panic!("{other:?} has no triangles"),
    })
}

/// Negative if the triangles face inwards.
fn volume(collider: &Collider) -> f64 {
    let cones = polygons(collider).flat_map(|(points, triangles)| {
        triangles.iter().map(|&triangle| height(points, triangle, [0.0; 3]))
    });
    cones.map(|(height, area)| -height * area / 3.0).sum()
}

/// How far a point lies outside the nearest hull.
fn distance(collider: &Collider, point: [f32; 3]) -> f64 {
    let outside = polygons(collider).map(|(points, triangles)| {
        triangles.iter().map(|&triangle| height(points, triangle, point).0).fold(0.0, f64::max)
    });
    outside.fold(f64::MAX, f64::min)
}

#[track_caller]
fn assert_encloses(cooked: &Cooked, hull: &str, exact: &str) {
    let [outer, inner] = [hull, exact].map(|path| cooked.get::<Collider>(path));
    let points = polygons(&inner).flat_map(|(points, _)| points);
    let worst = points.map(|&point| distance(&outer, point)).fold(0.0, f64::max);
    assert!(worst < 0.01, "{hull}: a vertex lies {worst} m outside");
    assert!(volume(&outer) > 0.0, "{hull}: a triangle faces inwards, or has no area");
}

#[test]
fn a_box_turns_with_its_node() {
    let turn = [0.0, 0.6, 0.0, 0.8];
    let collider = collider(beam(turn), r#"shape: "box""#);
    let part = collider.parts().next().unwrap();
    let Shape::Box { half_extents } = part.shape else { panic!("{part:?}") };
    assert_near(half_extents, [0.5, 0.5, 2.0]);
    assert_near(part.translation, [1.0, 2.0, 3.0]);
    assert_near(part.rotation, turn);
}

#[test]
fn a_sphere_and_a_capsule_just_hold_the_corners() {
    let straight = [0.0, 0.0, 0.0, 1.0];
    let ball = collider(beam(straight), r#"shape: "sphere""#);
    let Shape::Sphere { radius } = ball.parts().next().unwrap().shape else { panic!() };
    assert_near([radius], [4.5f32.sqrt()]);

    let capsule = collider(beam(straight), r#"shape: "capsule""#);
    let part = capsule.parts().next().unwrap();
    let Shape::Capsule { half_height, radius } = part.shape else { panic!("{part:?}") };
    assert_near([radius], [FRAC_1_SQRT_2]);
    assert!((half_height - 2.0).abs() < 1e-3, "{half_height}");
    assert_near(part.rotation, [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]);
}

#[test]
fn hulls_and_meshes_are_closed_and_face_outwards_even_in_a_mirror() {
    let mirrored = json!({ "nodes": [{ "mesh": kit::CUBE, "scale": [-2, 1, 1] }] });
    for shape in ["convex_hull", "mesh"] {
        let collider = collider(mirrored.clone(), &format!(r#"shape: "{shape}""#));
        let (points, triangles) = polygons(&collider).next().unwrap();
        assert_eq!((points.len(), triangles.len()), (8, 12));
        assert_near([volume(&collider) as f32], [2.0]);
    }
}

#[test]
fn a_flat_hull_is_given_a_volume() {
    let flat = json!({ "nodes": [{ "mesh": kit::TRIANGLE }] });
    for shape in ["convex_hull", "convex_decomposition"] {
        let volume =
            volume(&collider(flat.clone(), &format!(r#"shape: "{shape}", resolution: 16"#)));
        assert!(volume > 1e-4 && volume < 1e-2, "{shape}: {volume}");
    }
}

#[test]
fn a_hull_keeps_to_its_number_of_vertices() {
    let hills = json!({ "nodes": [{ "mesh": kit::TERRAIN }] });
    let collider = collider(hills, r#"shape: "convex_hull", max_vertices: 12"#);
    assert!((8..=12).contains(&polygons(&collider).next().unwrap().0.len()));
}

#[test]
fn a_hull_holds_boxes_on_a_lattice_however_many_of_their_corners_are_coplanar() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut nodes = Vec::new();
    for pile in 0..200 {
        let (far, flat) = ([0.0, 300.0][pile % 2], [1.0, 1.0, 0.01, 0.0][pile / 2 % 4]);
        for _ in 0..random.usize(1..12) {
            let [x, y, z] = [(); 3].map(|()| f32::from(random.u8(0..5)) * 0.7);
            nodes.push(json!({
                "name": pile.to_string(), "mesh": kit::CUBE,
                "translation": [x + far, y * flat, z], "scale": [0.7, 0.7 * flat, 1.4],
            }));
        }
    }
    let body = r#"for pile in 0..200 {
        manifest.collider(`hull${pile}`, `${pile}`, #{ shape: "convex_hull", space: "scene" });
        manifest.collider(`exact${pile}`, `${pile}`, #{ space: "scene" });
    }"#;
    let cooked = updated(json!({ "nodes": nodes }), body).cook();
    for pile in 0..200 {
        let [hull, exact] = ["hull", "exact"].map(|it| format!("a.gltf#{it}{pile}"));
        assert_encloses(&cooked, &hull, &exact);
    }
}

#[test]
fn a_decomposition_leaves_a_doorway_open() {
    let arch = json!({ "nodes": [
        { "mesh": kit::CUBE, "translation": [-2, 0, 0], "scale": [1, 4, 1] },
        { "mesh": kit::CUBE, "translation": [2, 0, 0], "scale": [1, 4, 1] },
        { "mesh": kit::CUBE, "translation": [0, 2.5, 0], "scale": [5, 1, 1] },
    ] });
    let hull = collider(arch.clone(), r#"shape: "convex_hull""#);
    assert_eq!(distance(&hull, [0.0; 3]), 0.0);

    let parts =
        collider(arch.clone(), r#"shape: "convex_decomposition", max_hulls: 8, resolution: 20"#);
    assert!(parts.parts().len() <= 8);
    assert!(distance(&parts, [0.0; 3]) > 1.0);
    for solid in [[-2.0, -1.0, 0.0], [2.0, -1.0, 0.0], [0.3, 2.5, 0.0]] {
        assert!(distance(&parts, solid) < 0.05, "{solid:?}");
    }
    assert_eq!(shapes(&collider(arch, r#"shape: "box", each: true"#)), ["box"; 3]);
}

#[test]
fn one_collider_holds_several_shapes() {
    let body = r#"manifest.collider("c", "Cube").add("Cube", #{ shape: "sphere" });"#;
    assert_eq!(shapes(&updated(cube(), body).cook().get("a.gltf#c")), ["mesh", "sphere"]);
}

#[test]
fn a_mesh_without_area_is_left_out_with_a_warning() {
    let line = json!({ "nodes": [{ "name": "Line", "mesh": kit::CUBE, "scale": [1, 0, 0] }] });
    let cooked = updated(line, r#"manifest.collider("c", "Line", #{ space: "scene" });"#).cook();
    assert_says(&cooked.warnings(), &["script.rhai:2", "`a.gltf#c`", "`Line` gives no shape"]);
}

#[test]
fn the_hull_of_each_real_prop_holds_all_of_its_vertices() {
    let Some(folder) = corpus("kaykit-dungeon") else { return };
    let project = Project::mounting("kit", folder);
    project.write(
        "build.rhai",
        r#"shun("kit/{gltf,obj,texture}/**"); scene_script("kit/fbx", "hull");"#,
    );
    project.write(
        "hull.rhai",
        r#"fn update_manifest(scene, manifest) {
            manifest.collider("hull", scene.nodes, #{ shape: "convex_hull", max_vertices: 1024 });
            manifest.collider("exact", scene.nodes);
            manifest.skip_default();
        }"#,
    );
    let cooked = project.cook();
    let scenes: Vec<_> =
        cooked.paths().into_iter().filter_map(|it| it.strip_suffix("#hull")).collect();
    assert_eq!(scenes.len(), 85);
    for scene in scenes {
        assert_encloses(&cooked, &format!("{scene}#hull"), &format!("{scene}#exact"));
    }
}
