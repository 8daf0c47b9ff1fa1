//! `simplify`, `lods` and `lock_border`.

use std::collections::{BTreeSet, HashMap};

use asset_runtime::{Lod, Mesh, Model};
use asset_tests::{Project, cache_misses, glb_chunks, validate_glbs};
use glam::Vec3;
use serde_json::json;

use super::source::{Gltf, Shape, corners, first, hills};

fn lods(model: &Model) -> Vec<Lod<'_>> {
    model.meshes().next().unwrap().lods().collect()
}

#[track_caller]
fn assert_about(level: Lod, triangles: usize) {
    let count = level.triangle_count();
    assert!(
        (triangles * 9 / 10..=triangles * 101 / 100).contains(&count),
        "{count}, not {triangles}"
    );
}

type Edge = [[u32; 3]; 2];

/// The edges that only one triangle has.
fn open_edges(level: Lod) -> BTreeSet<Edge> {
    let mut balance: HashMap<Edge, i32> = HashMap::new();
    for triangle in level.primitives().flat_map(corners) {
        let [a, b, c] = triangle.map(|corner| corner.to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry([from.min(to), from.max(to)]).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    balance.into_iter().filter(|&(_, balance)| balance != 0).map(|(edge, _)| edge).collect()
}

/// The open edges of a unit square that do not lie along its rim.
fn cracks(level: Lod) -> usize {
    let on_rim =
        |[x, y, _]: &[u32; 3]| [x, y].iter().any(|&&it| [0.0, 1.0].contains(&f32::from_bits(it)));
    open_edges(level).iter().filter(|edge| !edge.iter().all(on_rim)).count()
}

#[test]
fn levels_have_their_share_of_triangles_and_a_fair_error() {
    let project = Gltf::of(&Shape::hills(50)).project("lods = [0.5, 0.1, 0.02]");
    let model: Model = project.cook().get("a.gltf");
    let levels = lods(&model);
    assert_eq!((levels.len(), levels[0].triangle_count(), levels[0].error()), (4, 5000, 0.0));
    for (&level, triangles) in levels[1..].iter().zip([2500, 500, 100]) {
        assert_about(level, triangles);
        let primitive = level.primitives().next().unwrap();
        assert!(std::ptr::eq(primitive.positions(), first(&model).positions()));

        let middles = corners(primitive).map(|it| it.iter().sum::<Vec3>() / 3.0);
        let strays = middles.map(|it| (it.z - hills(it.x, it.y)).abs()).fold(0.0, f32::max);
        assert!((strays / 3.0..strays * 3.0).contains(&level.error()), "{level:?} strays {strays}");
    }

    let mesh = model.meshes().next().unwrap();
    let chosen = [0.0, levels[2].error(), 10.0].map(|error| mesh.lod_within(error).level());
    assert_eq!(chosen, [0, 2, 3]);

    let (json, _) = glb_chunks(model.bytes());
    let coarsest =
        &json["meshes"][json["meshes"][0]["extras"]["lods"][2]["mesh"].as_u64().unwrap() as usize];
    let indices =
        &json["accessors"][coarsest["primitives"][0]["indices"].as_u64().unwrap() as usize];
    assert_eq!(indices["count"], 3 * levels[3].triangle_count());
    validate_glbs(&project.export());
}

#[test]
fn the_error_is_in_metres() {
    let error = |factor: f32| {
        let mut shape = Shape::hills(20);
        shape.positions.iter_mut().flatten().for_each(|it| *it *= factor);
        lods(&Gltf::of(&shape).cook("lods = [0.2]"))[1].error()
    };
    assert_eq!(error(64.0), 64.0 * error(1.0));
}

#[test]
fn simplify_thins_the_full_detail_and_levels_count_from_there() {
    let model = Gltf::of(&Shape::hills(50)).cook("simplify = 0.2\nlods = [0.5]");
    assert_about(lods(&model)[0], 1000);
    assert_about(lods(&model)[1], 500);
    assert!(first(&model).vertex_count() < 600);
}

#[test]
fn a_flat_shaded_mesh_simplifies_without_cracks() {
    let model = Gltf::of(&Shape::hills(30).without_normals()).cook("lods = [0.2]");
    assert_about(lods(&model)[1], 360);
    assert_eq!(cracks(lods(&model)[1]), 0);
}

#[test]
fn a_texture_seam_holds() {
    let mut shape = Shape::hills(30).soup();
    for (uvs, corners) in shape.uvs.chunks_mut(3).zip(shape.positions.chunks(3)) {
        if corners.iter().all(|corner| corner[0] >= 0.5) {
            uvs.iter_mut().for_each(|uv| uv[0] += 10.0);
        }
    }
    let model = Gltf::of(&shape).cook("lods = [0.1]");
    assert_about(lods(&model)[1], 180);
    let primitive = lods(&model)[1].primitives().next().unwrap();
    for triangle in primitive.triangles() {
        let islands = triangle.map(|index| primitive.uvs(0).unwrap()[index as usize][0] > 5.0);
        assert_eq!(islands, [islands[0]; 3]);
    }
}

#[test]
fn two_terrain_chunks_meet_at_every_level_with_lock_border() {
    let shared_edges = |flat: bool, settings: &str| {
        let chunks = [0.0, 1.0].map(|start| {
            let mut shape = Shape::surface(32, |x, y| hills(x + start, y) * (1.0 + x + start));
            shape.positions.iter_mut().for_each(|it| it[0] += start);
            Gltf::of(&if flat { shape.without_normals() } else { shape }).cook(settings)
        });
        chunks.each_ref().map(|chunk| {
            assert!(lods(chunk)[3].triangle_count() < 200);
            let is_shared = |edge: &Edge| edge.iter().all(|end| end[0] == 1_f32.to_bits());
            let shared = |level| open_edges(level).into_iter().filter(is_shared).collect();
            lods(chunk).into_iter().map(shared).collect::<Vec<Vec<_>>>()
        })
    };
    let settings = "simplify = 0.8\nlods = [0.5, 0.2, 0.02]\n";
    for flat in [false, true] {
        let locked = shared_edges(flat, &format!("{settings}lock_border = true"));
        assert_eq!(locked[0][0].len(), 32);
        assert!(locked.iter().flatten().all(|edges| *edges == locked[0][0]));
        assert!(shared_edges(flat, settings)[0][3].len() < 32);
    }
}

#[test]
fn the_primitives_of_a_mesh_still_meet() {
    let (shape, mut gltf) = (Shape::hills(30), Gltf::new());
    let halves = shape.indices.chunks(shape.indices.len() / 2);
    let halves: Vec<_> =
        halves.map(|it| gltf.primitive(&Shape { indices: it.into(), ..shape.clone() })).collect();
    gltf.json["meshes"] = json!([{ "primitives": halves }]);
    let model = gltf.cook("lods = [0.1]");
    assert_about(lods(&model)[1], 180);
    assert_eq!(cracks(lods(&model)[1]), 0);
}

#[test]
fn no_level_is_empty_and_lines_are_kept() {
    let tetrahedron = Shape {
        positions: vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        indices: vec![0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
        ..Shape::default()
    };
    for shape in [&tetrahedron, &Shape::quad()] {
        let model = Gltf::of(shape).cook("simplify = 0.01\nlods = [0.001]");
        assert!(lods(&model).iter().all(|level| level.triangle_count() > 0));
    }
    let mut lines = Gltf::of(&tetrahedron);
    lines.first_primitive()["mode"] = 1.into();
    let model = lines.cook("lods = [0.1]");
    assert_eq!(lods(&model)[1].primitives().next().unwrap().indices(), first(&model).indices());
}

#[test]
fn a_mesh_of_several_patches_is_whole_at_every_level() {
    let model = Gltf::of(&Shape::hills(280)).cook("lods = [0.9, 0.02]");
    let (levels, triangles) = (lods(&model), 2 * 280 * 280);
    assert_eq!(levels[0].triangle_count(), triangles);
    assert!(cache_misses(first(&model).indices().iter()) < triangles * 64 / 100);
    assert_about(levels[1], triangles * 9 / 10);
    assert_about(levels[2], triangles / 50);
    assert_eq!([cracks(levels[1]), cracks(levels[2])], [0, 0]);
}

#[test]
fn an_artists_level_is_kept_and_its_error_is_measured() {
    let mut gltf = Gltf::new();
    let tent = Shape::surface(8, |x, y| 0.25 - (x - 0.5).abs().max((y - 0.5).abs()) / 2.0);
    let meshes =
        [tent, Shape::quad()].map(|shape| json!({ "primitives": [gltf.primitive(&shape)] }));
    gltf.json["meshes"] = json!(meshes);
    gltf.json["nodes"] = json!([{ "name": "Tent", "mesh": 0 }, { "name": "Tent_LOD1", "mesh": 1 }]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let project = gltf.project("");
    project.write("build.rhai", r#"scene_script("*.gltf", "std/props");"#);

    let mesh: Mesh = project.cook().get("a.gltf#mesh");
    let levels: Vec<_> = mesh.lods().map(|it| (it.triangle_count(), it.error())).collect();
    assert_eq!(levels, [(128, 0.0), (2, 0.25)]);
    validate_glbs(&project.export());
}

#[test]
fn shares_that_make_no_sense_are_errors() {
    let many = format!("lods = {:?}", (1..40).map(|it| 1.0 / it as f32).collect::<Vec<_>>());
    for (settings, cause, remedy) in [
        ("simplify = 0", "`simplify` cannot be 0", "above 0"),
        ("simplify = 50", "`simplify` cannot be 50", "at most 1"),
        ("lods = [0.1, 0.5]", "`lods` cannot be [0.1, 0.5]", "falling"),
        ("lods = [50, 10]", "`lods` cannot be", "[0.5, 0.1]"),
        (&many, "39 levels", "at most 16"),
    ] {
        let project: Project = Gltf::of(&Shape::quad()).project(settings);
        let error = project.error();
        assert!([cause, remedy, "a.gltf"].iter().all(|it| error.contains(it)), "{error}");
    }
}
