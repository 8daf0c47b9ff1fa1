//! Real files, against what their art tools exported in other formats.

use std::path::Path;

use asset_runtime::Model;
use asset_tests::{Project, corpus, files};

use super::shape::Shape;

/// Geometry is what is compared, so textures may be tiny.
fn mounted(name: &str) -> Option<Project> {
    let project = Project::mounting("art", corpus(name)?);
    project.write("build.rhai", r#"settings("**", #{ max_size: 4, format: "lossless" });"#);
    Some(project)
}

fn names_in(folder: &Path, extension: &str) -> Vec<String> {
    let files =
        files(folder).into_iter().filter(|it| it.extension().is_some_and(|it| it == extension));
    files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn the_dungeon_agrees_across_formats() {
    let Some(project) = mounted("kaykit-dungeon") else { return };
    let cooked = project.cook();
    assert_eq!(cooked.warnings(), "");
    let names = names_in(&corpus("kaykit-dungeon/fbx").unwrap(), "fbx");
    assert_eq!(names.len(), 85);

    let mut different = Vec::new();
    for name in names {
        let glb = cooked.find::<Model>(&format!("art/gltf/{name}.gltf.glb"));
        let glb = glb.unwrap_or_else(|_| cooked.handle(&format!("art/gltf/{name}.glb")));
        let expected = Shape::of(&glb.get());
        for format in ["fbx", "obj"] {
            let model: Model = cooked.get(&format!("art/{format}/{name}.{format}"));
            assert!(
                model.materials().any(|it| it.base_color_texture().is_some()),
                "{name}.{format}"
            );
            let shape = Shape::of(&model);
            let errors =
                [shape.bounds_error(&expected), (shape.area() / expected.area() - 1.0).abs()];
            if errors.iter().any(|&error| error > 0.001) {
                println!("{name}.{format} is off by {errors:?}");
                different.push(format!("{name}.{format}"));
            }
        }
    }
    // These hold only part of the model.
    assert_eq!(different, ["chest.obj", "chest_gold.obj"]);
}

/// An FBX scene, and how to pose it like the OBJ files that were exported with it.
struct Scene {
    /// How the names of the FBX files start.
    fbx: &'static str,
    /// How the names of the OBJ files start. Any number after that is a frame.
    obj: &'static str,
    /// The metres in one of the OBJ's units.
    unit: f32,
    up: &'static str,
    clip: Option<&'static str>,
    /// The number that the OBJ files give to the clip's first frame.
    first_frame: f32,
    frame_rate: f32,
}

const fn blender(name: &'static str) -> Scene {
    Scene {
        fbx: name,
        obj: name,
        unit: 1.0,
        up: "y",
        clip: None,
        first_frame: 0.0,
        frame_rate: 24.0,
    }
}

const fn maya(name: &'static str) -> Scene {
    Scene { unit: 0.01, ..blender(name) }
}

const fn max(name: &'static str) -> Scene {
    Scene { unit: 0.0254, up: "z", frame_rate: 30.0, ..blender(name) }
}

const fn sausage(obj: &'static str, clip: &'static str) -> Scene {
    Scene { obj, clip: Some(clip), ..blender("blender_279_sausage") }
}

const fn game(obj: &'static str, clip: &'static str, first_frame: f32) -> Scene {
    Scene { obj, clip: Some(clip), first_frame, ..maya("maya_game_sausage") }
}

const SCENES: &[Scene] = &[
    blender("blender440_shape_weight_anim"),
    blender("blender_279_default"),
    Scene { unit: 0.01, ..blender("blender_279_nested_meshes") },
    sausage("blender_279_sausage_base", "Base"),
    sausage("blender_279_sausage_spin", "Spin"),
    sausage("blender_279_sausage_wiggle", "Wiggle"),
    blender("blender_282_suzanne_and_transform"),
    blender("blender_293_half_skinned"),
    blender("blender_331_static_blend_shape"),
    blender("blender_340_mirrored_normals"),
    Scene { up: "z", ..blender("blender_340_y_up") },
    blender("blender_340_z_up"),
    max("max2009_cube_anim"),
    max("max_geometry_transform"),
    max("max_geometry_transform_instances"),
    Scene { unit: 0.01, ..max("max_transformed_skin") },
    maya("maya_axes"),
    maya("maya_axes_anim"),
    Scene { first_frame: 1.0, ..maya("maya_blend_inbetween") },
    maya("maya_child_pivots"),
    maya("maya_cube"),
    maya("maya_cube_big_endian"),
    game("maya_game_sausage_deform", "deform", 0.0),
    game("maya_game_sausage_spin", "spin", 0.0),
    game("maya_game_sausage_wiggle", "wiggle", 1.0),
    maya("maya_kenney_character"),
    maya("maya_mixed_inherit_mode"),
    maya("maya_parented_cubes"),
    Scene { first_frame: 1.0, ..maya("maya_pivot_offset") },
    maya("maya_pivots"),
    maya("maya_post_rotate_order"),
    maya("maya_rotation_order"),
    maya("maya_skinned_pivot"),
    maya("maya_transformed_skin"),
];

const EXCEPTIONS: [&str; 6] = [
    // The OBJ lacks the scene's cone.
    "blender_340_z_up",
    // A vertex cache bends one mesh. We warn, and its file is not in the corpus.
    "maya_axes_anim_5",
    "maya_axes_anim_8",
    // The mesh's node moved after it was bound, which Maya applies on top of the joints. In glTF
    // and in games, the joints alone place a skin.
    "maya_transformed_skin_0",
    "maya_transformed_skin_4",
    "maya_transformed_skin_8",
];

/// What follows `start` and an underscore, if that is nothing or begins with a digit.
fn numbered<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(start)?;
    let number = rest.strip_prefix('_').filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    if rest.is_empty() { Some(rest) } else { number }
}

#[test]
fn fbx_scenes_match_their_obj_references() {
    let Some(folder) = corpus("fbx-ufbx") else { return };
    let (sources, references) = (names_in(&folder, "fbx"), names_in(&folder, "obj"));
    let scene_of = |obj: &str| SCENES.iter().find(|it| numbered(obj, it.obj).is_some()).unwrap();
    let settings = references.iter().map(|obj| {
        let Scene { unit, up, .. } = scene_of(obj);
        format!("settings(\"art/{obj}.obj\", #{{ scale: {unit:?}, up: {up:?} }});\n")
    });
    let project = Project::mounting("art", &folder);
    project.write("build.rhai", settings.collect::<String>() + super::LOSSLESS);
    let cooked = project.cook();

    let mut different = Vec::new();
    for obj in &references {
        let scene = scene_of(obj);
        let expected = Shape::of(&cooked.get(&format!("art/{obj}.obj")));
        let frame: Option<f32> = numbered(obj, scene.obj).unwrap().parse().ok();
        let mut compared = 0;
        for fbx in sources.iter().filter(|fbx| numbered(fbx, scene.fbx).is_some()) {
            let model: Model = cooked.get(&format!("art/{fbx}.fbx"));
            if scene.clip.is_some_and(|clip| model.clip(clip).is_none())
                || model.meshes().len() == 0
            {
                continue;
            }
            let shape = match frame {
                Some(frame) => {
                    Shape::at(&model, scene.clip, (frame - scene.first_frame) / scene.frame_rate)
                }
                None => Shape::of(&model),
            };
            compared += 1;
            // Art tools work out the normals of a deformed mesh anew, and games do not.
            let is_deformed =
                model.skins().len() > 0 || model.meshes().any(|it| it.morph_targets().len() > 0);
            let error = if is_deformed {
                shape.vertex_error(&expected)
            } else {
                shape.shading_error(&expected)
            };
            if error > 0.001 {
                println!("{fbx} is off by {error} from {obj}");
                different.push(obj);
            }
        }
        assert_ne!(compared, 0, "nothing was compared with {obj}");
    }
    assert_eq!(different, EXCEPTIONS);
}

#[test]
fn every_choice_of_axes_gives_one_scene() {
    let Some(project) = mounted("fbx-ufbx/blender_axes") else { return };
    let cooked = project.cook();
    let models: Vec<Model> = cooked.paths().into_iter().map(|path| cooked.get(path)).collect();
    assert_eq!(models.len(), 6);
    for model in &models {
        assert!(Shape::of(model).vertex_error(&Shape::of(&models[0])) < 1e-5);
        for (node, first) in model.nodes().zip(models[0].nodes()) {
            super::assert_near(node.world().as_flattened(), first.world().as_flattened());
        }
    }
}
