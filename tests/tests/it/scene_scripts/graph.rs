//! Reading and editing the scene.

use asset_runtime::{AlphaMode, Animation, LightKind, Model, Projection};
use asset_tests::{assert_says, validate_glbs};
use serde_json::{Value, json};

use super::{answer, assert_near, kit, origin, updated};

/// `Arm` stands a quarter turn about Y from the scene, at twice the size.
fn rig() -> Value {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    json!({
        "nodes": [
            { "name": "Arm", "children": [1, 2], "translation": [1, 2, 3], "scale": [2, 2, 2],
              "rotation": [0, half, 0, half], "extras": { "tags": ["a"], "mass": 0.1 } },
            { "name": "Hand", "mesh": kit::CUBE, "translation": [1, 0, 0] },
            { "name": "Eye", "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } },
            { "name": "Sign", "mesh": kit::TRIANGLE },
        ],
        "animations": [kit::slide("Slide", 3), kit::slide("Blink", 2)],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.8, "znear": 0.1 } }],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 40 }] } },
    })
}

#[test]
fn the_whole_graph_can_be_read() {
    let cases = [
        ("scene.path", json!("a.gltf")),
        ("scene.nodes.map(|node| node.name)", json!(["Arm", "Hand", "Eye", "Sign"])),
        ("scene.roots.map(|node| `${node}`)", json!(["Arm", "Sign"])),
        (r#"scene.find("*a*").map(|node| node.name)"#, json!(["Hand"])),
        ("[arm.children.len(), arm.descendants.len(), arm.parent]", json!([2, 2, null])),
        (r#"[hand.parent == arm, hand != arm, hand in arm.find("H*")]"#, json!([true, true, true])),
        (
            "[arm.props, arm.props.mass, arm.props.other]",
            json!([{ "mass": 0.1, "tags": ["a"] }, 0.1, null]),
        ),
        (
            r#"["mass" in arm.props, arm.props.keys(), arm.props.len()]"#,
            json!([true, ["mass", "tags"], 2]),
        ),
        ("hand.transform.translation", json!([1.0, 0.0, 0.0])),
        ("hand.world.translation.map(|it| it.round())", json!([1.0, 2.0, 1.0])),
        ("arm.relative_to(hand).translation.map(|it| it.round().to_int())", json!([-1, 0, 0])),
        ("hand.bounds.size.map(|it| it.round())", json!([2.0, 2.0, 2.0])),
        ("[scene.bounds.min[2].round().to_int(), arm.bounds]", json!([0, null])),
        ("[hand.mesh.vertex_count, hand.mesh.triangle_count]", json!([8, 12])),
        ("hand.mesh.bounds.max", json!([0.5, 0.5, 0.5])),
        ("scene.meshes.map(|mesh| mesh.materials.map(|it| it.name))", json!([[], ["Paint"]])),
        ("scene.meshes[1].primitives[0].positions()[1]", json!([1.0, 0.0, 0.0])),
        ("scene.meshes[1].primitives[0].indices()", json!([0, 1, 2])),
        ("[scene.lights[0].kind, scene.lights[0].intensity]", json!(["point", 40.0])),
        ("[scene.cameras[0].kind, scene.cameras[0].projection.y_fov]", json!(["perspective", 0.8])),
        (
            "scene.clips.map(|it| `${it.name} ${it.duration} ${it.nodes[0]}`)",
            json!(["Slide 2.0 Sign", "Blink 2.0 Eye"]),
        ),
        ("scene.nodes.map(|node| node.animated)", json!([false, false, true, true])),
    ];
    let expressions: Vec<&str> = cases.iter().map(|(expression, _)| *expression).collect();
    let body = format!(
        r#"let arm = scene.node("Arm"); let hand = arm.children[0]; [{}]"#,
        expressions.join(",\n")
    );
    let answers = answer(rig(), &body);
    for (index, (expression, expected)) in cases.iter().enumerate() {
        assert_eq!(answers[index], *expected, "{expression}");
    }
}

#[test]
fn no_write_is_lost_on_any_way_to_a_node() {
    let writes = [
        "scene.nodes[0].props.mass = 7;",
        "for node in scene.roots { node.props.mass = 7; }",
        "let props = scene.nodes[0].props; props.mass = 7;",
        r#"let props = scene.nodes[0].props; props["mass"] = 3; props.mass += 4;"#,
        r#"scene.node("Hand").parent.props.set("mass", 7);"#,
        "scene.nodes.for_each(|| this.props.mass = 7);",
        "let weigh = |node| node.props.mass = 7; weigh.call(scene.nodes[0]);",
        "const ARM = scene.nodes[0]; ARM.props.mass = 7;",
        "scene.nodes[0].props = #{ mass: 7 };",
        "scene.nodes[1].props.mass = 7; scene.nodes[0].props = scene.nodes[1].props;",
    ];
    for write in writes {
        let model: Model = updated(rig(), write).cook().get("a.gltf");
        assert_eq!(model.node("Arm").unwrap().props().get("mass"), Some(7), "{write}");
    }
    let nested = r#"let props = scene.nodes[0].props; props.tags.push("b"); props.remove("mass"); scene.nodes[0].props"#;
    assert_eq!(answer(rig(), nested), json!({ "tags": ["a", "b"] }));
}

#[test]
fn a_property_may_be_called_tag() {
    let scene = json!({ "nodes": [{ "extras": { "tag": "enemy" } }, {}] });
    let body = "let nodes = scene.nodes; let before = nodes.map(|node| node.props.tag);
        let last = nodes[1]; last.props.tag = 7; [before, last.props]";
    assert_eq!(answer(scene, body), json!([["enemy", null], { "tag": 7 }]));
}

#[test]
fn a_closure_can_use_the_handle_that_it_is_called_through() {
    let body = r#"
        let arm = scene.node("Arm");
        [scene.roots.map(|node| scene.path + node.name), arm.children.map(|it| it.parent == arm)]"#;
    assert_eq!(answer(rig(), body), json!([["a.gltfArm", "a.gltfSign"], [true, true]]));

    let assigned = "let last = scene.nodes[0]; scene.nodes.for_each(|| last = this); last.name";
    assert_eq!(answer(rig(), assigned), "Sign");
}

#[test]
fn nodes_are_renamed_moved_added_and_removed() {
    let project = updated(
        rig(),
        r#"
        let hand = scene.node("Hand");
        hand.name = "Claw";
        hand.parent = scene.add_node("Dock");
        hand.parent.transform.translation[1] += 10;
        let sign = scene.node("Sign");
        sign.world.translation = [5, 0, 0];
        scene.node("Arm").remove();"#,
    );
    let cooked = project.cook();
    let model: Model = cooked.get("a.gltf");
    assert_eq!(model.nodes().map(|node| node.name()).collect::<Vec<_>>(), ["Sign", "Dock", "Claw"]);
    assert_near(origin(model.node("Claw").unwrap().world()), [1.0, 12.0, 1.0]);
    assert_near(origin(model.node("Sign").unwrap().world()), [5.0, 0.0, 0.0]);
    // `Blink` moved only a node that is gone.
    assert_eq!(cooked.paths(), ["a.gltf", "a.gltf#clip/Slide"]);
    validate_glbs(&project.export());
}

#[test]
fn materials_lights_and_cameras_can_be_changed() {
    let project = updated(
        rig(),
        r#"
        let paint = scene.materials[0];
        paint.base_color = [1, 0, 0, 0.5];
        paint.alpha = 0.25;
        let shiny = paint.copy();
        shiny.roughness = 0.125;
        let hand = scene.node("Hand");
        hand.mesh.primitives[0].material = shiny;
        let eye = scene.node("Eye");
        eye.light.intensity *= 2;
        eye.light.cone = [0.25, 0.5];
        eye.camera.projection.far = 100;"#,
    );
    let model: Model = project.cook().get("a.gltf");
    let material = |node| {
        model.node(node).unwrap().mesh().unwrap().primitives().next().unwrap().material().unwrap()
    };
    assert_eq!(material("Sign").base_color(), [1.0, 0.0, 0.0, 0.5]);
    assert_eq!(material("Sign").alpha_mode(), AlphaMode::Mask { cutoff: 0.25 });
    assert_eq!((material("Sign").roughness(), material("Hand").roughness()), (1.0, 0.125));
    let eye = model.node("Eye").unwrap();
    assert_eq!(eye.light().unwrap().intensity(), 80.0);
    assert_eq!(
        eye.light().unwrap().kind(),
        LightKind::Spot { inner_angle: 0.25, outer_angle: 0.5 }
    );
    assert!(matches!(
        eye.camera().unwrap().projection(),
        Projection::Perspective { far: Some(100.0), .. }
    ));
    validate_glbs(&project.export());
}

#[test]
fn a_copy_of_a_mesh_takes_a_material_of_its_own() {
    let scene = json!({ "nodes": [{ "mesh": kit::CUBE }, { "mesh": kit::CUBE }] });
    let body = r#"
        let nodes = scene.nodes;
        let alike = [nodes[0].mesh.key == nodes[1].mesh.key];
        nodes[1].mesh = nodes[1].mesh.copy();
        nodes[1].mesh.primitives[0].material = scene.add_material("Red");
        alike.push(nodes[0].mesh.key == nodes[1].mesh.key);
        [alike, nodes.map(|node| node.mesh.materials.len())]"#;
    assert_eq!(answer(scene, body), json!([[true, false], [0, 1]]));
}

#[test]
fn a_copy_of_a_mesh_is_deformed_like_the_original() {
    let scene = json!({
        "nodes": [
            { "name": "Cape", "mesh": kit::SKINNED, "skin": 0 },
            { "name": "Face", "mesh": kit::MORPHING, "weights": [0.5] },
            { "name": "Bone" },
        ],
        "skins": [{ "joints": [2] }],
        "animations": [{
            "samplers": [{ "input": 0, "output": 0 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "weights" } }],
        }],
    });
    let copied =
        updated(scene.clone(), "for it in scene.nodes { it.mesh = it.mesh?.copy(); }").cook();
    let model: Model = copied.get("a.gltf");
    assert!(model.node("Cape").unwrap().skin().is_some());
    assert_eq!(model.node("Face").unwrap().morph_weights(), [0.5]);
    assert_eq!(copied.bytes("a.gltf"), updated(scene, "").cook().bytes("a.gltf"));
}

#[test]
fn exit_ends_a_hook() {
    let project = updated(rig(), r#"manifest.data("a", 1); exit(); manifest.data("b", 2);"#);
    let paths = project.cook().paths();
    assert!(paths.contains(&"a.gltf#a") && !paths.contains(&"a.gltf#b"), "{paths:?}");
}

#[cfg(feature = "texture")]
#[test]
fn a_material_takes_a_texture_from_a_script() {
    let project = updated(rig(), r#"scene.materials[0].normal_texture = "bumps.png";"#);
    image::RgbImage::from_pixel(4, 4, [128, 128, 255].into())
        .save(project.root().join("bumps.png"))
        .unwrap();
    let model: Model = project.cook().get("a.gltf");
    let texture = model.materials().next().unwrap().normal_texture().unwrap().texture;
    assert_says(texture.as_str(), &["bumps.png?", "role=normal"]);

    project.remove("bumps.png");
    assert_says(&project.error(), &["script.rhai:2", "`normal_texture`", "bumps.png"]);
}

#[test]
fn a_texture_is_refused_for_a_mesh_without_uvs() {
    let body = r#"let cube = scene.meshes[0];
        cube.primitives[0].material = scene.materials[0];
        scene.materials[0].base_color_texture = "wood.png";"#;
    let project = updated(rig(), body);
    project.write("wood.png", "");
    assert_says(
        &project.error(),
        &["script.rhai:4", "the mesh `Cube` lacks the UVs that `Paint` needs"],
    );
}

#[test]
fn clips_ship_by_default_and_under_a_label() {
    let body = r#"manifest.clip("blink", "Blink"); scene.clips[1].remove(); scene.clips[0].name = "Go/Left";"#;
    let cooked = updated(rig(), body).cook();
    assert_eq!(cooked.paths(), ["a.gltf", "a.gltf#blink", "a.gltf#clip/Go_Left"]);
    let model: Model = cooked.get("a.gltf");
    assert_eq!(model.clips().len(), 1);
    assert_eq!(cooked.get::<Animation>("a.gltf#blink").duration(), 2.0);

    let twins = json!({ "nodes": [{}], "animations": [kit::slide("Go", 0), kit::slide("Go", 0)] });
    assert_eq!(updated(twins, "").cook().paths().len(), 3);
}

#[test]
fn a_script_may_nest_nodes_as_deep_as_a_file() {
    let chain = |depth: usize| {
        let link = "let node = scene.add_node(`n${index}`); node.parent = last; last = node;";
        let body = format!("let last = scene.nodes[0]; for index in 2..={depth} {{ {link} }}");
        updated(super::cube(), &body)
    };
    chain(4096).cook();
    asset_tests::assert_says(&chain(4097).error(), &["script.rhai", "`n4097`", "4096 nodes deep"]);
}
