//! Random edits, each of which must either be refused or leave valid products.

use asset_tests::{Project, validate_glbs};
use serde_json::json;

use super::kit;

const SCENES: usize = 100;

/// `random` is seeded from the scene's path, so each copy of the scene gets other edits.
const SCRIPT: &str = r#"
fn any(items) { items[random(0, items.len())] }

fn update_manifest(scene, manifest) {
    let nodes = scene.nodes;
    let meshes = scene.meshes;
    let prefab = manifest.prefab("prefab");
    for turn in 0..12 {
        let node = any(nodes);
        let label = `${turn}`;
        let options = #{ descendants: any([true, false]), space: any([node, any(nodes), "scene"]) };
        try {
            switch random(0, 14) {
                0 => node.remove(),
                1 => node.parent = any([(), any(nodes)]),
                2 => node.mesh = any([(), any(meshes), any(meshes).copy()]),
                3 => node.transform.scale = any([0, -1, [1, 0, 1], [1, 3, -2], 1e-20, 1e6]),
                4 => node.world = any(nodes).world,
                5 => nodes.push(scene.add_node(label)),
                6 => meshes[random(0, meshes.len())].primitives[0].material = any(scene.materials + [()]),
                7 => any(scene.clips).remove(),
                8 => manifest.clip(label, any(scene.clips)),
                9 => prefab.entity(node),
                10 | 11 => manifest.mesh(label, [node, any(nodes)], options + #{ freeze: any([true, false]), lods: [0.5] }),
                _ => manifest.collider(label, [node, any(nodes)], options + #{
                    shape: any(["box", "sphere", "capsule", "convex_hull", "convex_decomposition", "mesh"]),
                    resolution: 8,
                }),
            }
        } catch {}
    }
}"#;

#[test]
fn random_edits_never_panic_or_give_an_invalid_product() {
    let scene = json!({
        "nodes": [
            { "name": "Root", "children": [1, 2, 3], "rotation": [0, 0.6, 0, 0.8] },
            { "name": "Cube", "mesh": kit::CUBE, "translation": [1, 2, 3] },
            { "name": "Face", "mesh": kit::MORPHING, "weights": [0.5], "children": [4] },
            { "name": "Bone" },
            { "name": "Sign", "mesh": kit::TRIANGLE },
            { "name": "Cape", "mesh": kit::SKINNED, "skin": 0 },
        ],
        "skins": [{ "joints": [3] }],
        "animations": [kit::slide("Walk", 3), kit::slide("Wave", 4)],
    });
    let rule = r#"scene_script("*.gltf", "edit");"#;
    let project = Project::with(&[("build.rhai", rule), ("edit.rhai", SCRIPT)]);
    let paths: Vec<_> = (0..SCENES).map(|index| format!("{index}.gltf")).collect();
    paths.iter().for_each(|path| kit::save(&project, path, scene.clone()));

    // Some edits show as faults only when they are exported.
    let errors = project.build().cook().1.errors;
    assert!(errors.len() < SCENES / 2, "{errors:#?}");
    for error in errors {
        assert!(
            error.remedy().is_some() && !error.message().contains("processing stopped"),
            "{error}"
        );
        let is_at_fault = |path: &&String| {
            error.file() == Some(path) || error.message().contains(&format!("`{path}"))
        };
        project.remove(paths.iter().find(is_at_fault).unwrap());
    }
    validate_glbs(&project.export());
}
