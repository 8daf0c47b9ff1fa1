//! Blender's FBX against its glTF of the same scene.

use asset_runtime::{LightKind, Model, Node, Projection};
use asset_tests::{Cooked, Project, fixture, validate_glbs};
use glam::{Mat4, Vec3};

use super::shape::Shape;
use super::{LOSSLESS, assert_near, texel};

const STUDIOS: [&str; 3] = ["studio.fbx", "studio_metres.fbx", "studio_applied.fbx"];

fn project() -> Project {
    let project = Project::with(&[("build.rhai", LOSSLESS)]);
    project.copy(fixture("formats"), "");
    project
}

fn cook() -> Cooked {
    let cooked = project().cook();
    assert_eq!(cooked.warnings(), "");
    cooked
}

/// The node's place, and where its top and its front face.
fn aim(node: Node) -> Vec<f32> {
    let world = Mat4::from_cols_array_2d(&node.world());
    let [top, front] = [Vec3::Y, Vec3::NEG_Z].map(|it| world.transform_vector3(it).normalize());
    [world.w_axis.truncate(), top, front].iter().flat_map(Vec3::to_array).collect()
}

#[test]
fn products_are_valid() {
    validate_glbs(&project().export());
}

#[test]
fn a_one_metre_cube_is_one_metre_wide_with_a_scale_of_one() {
    let cooked = cook();
    for name in STUDIOS {
        let model: Model = cooked.get(name);
        let cube = model.node("Cube").unwrap();
        assert_near(cube.mesh().unwrap().bounds().size(), [1.0; 3]);
        assert_near(cube.local().scale, [1.0; 3]);
        assert_near(cube.local().rotation.map(f32::abs), [0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn nodes_have_the_transforms_and_properties_of_gltf() {
    let cooked = cook();
    let gltf: Model = cooked.get("studio.glb");
    for name in STUDIOS {
        let model: Model = cooked.get(name);
        for name in ["Cube", "Socket", "Mirrored"] {
            let [node, expected] = [&model, &gltf].map(|it| it.node(name).unwrap());
            assert_near(node.world().as_flattened(), expected.world().as_flattened());
            let [props, expected] =
                [node, expected].map(|it| it.props().parse::<serde_json::Value>().ok());
            assert_eq!(props, expected);
        }
        let [shape, expected] = [&model, &gltf].map(Shape::of);
        assert!(shape.shading_error(&expected) < 1e-4);
        assert_near([shape.volume()], [expected.volume()]);
    }
}

#[test]
fn lights_and_cameras_are_those_of_gltf() {
    let cooked = cook();
    let gltf: Model = cooked.get("studio.glb");
    for name in STUDIOS {
        let model: Model = cooked.get(name);
        for name in ["Sun", "Point", "Spot", "Lens", "Plan"] {
            let node = model.node(name).unwrap();
            // This exporter may hang them on a child, to turn them.
            let expected = gltf.node(name).unwrap();
            let expected = expected.children().next().unwrap_or(expected);
            assert_near(aim(node), aim(expected));
            if let Some(expected) = expected.light() {
                let [light, expected] = [node.light().unwrap(), expected].map(|light| {
                    let cone = match light.kind() {
                        LightKind::Spot { inner_angle, outer_angle } => [inner_angle, outer_angle],
                        LightKind::Point => [0.0; 2],
                        LightKind::Directional => [-1.0; 2],
                    };
                    [&light.color()[..], &cone, &[light.intensity()]].concat()
                });
                assert_near(light, expected);
            }
        }

        // A 35 mm lens on a 36 mm sensor, and a view 6 m wide, both for a picture of 16 by 9.
        let projection = |name| model.node(name).unwrap().camera().unwrap().projection();
        let Projection::Perspective { y_fov, aspect_ratio, near, far } = projection("Lens") else {
            panic!()
        };
        let expected = [2.0 * (18.0_f32 / 35.0 * 9.0 / 16.0).atan(), 16.0 / 9.0, 0.25, 80.0];
        assert_near([y_fov, aspect_ratio.unwrap(), near, far.unwrap()], expected);
        let Projection::Orthographic { half_width, half_height, .. } = projection("Plan") else {
            panic!()
        };
        assert_near([half_width, half_height], [3.0, 3.0 * 9.0 / 16.0]);
    }
}

#[test]
fn skins_and_morph_targets_move_as_in_gltf() {
    let cooked = cook();
    let models = ["arm.fbx", "arm.glb"].map(|name| cooked.get::<Model>(name));
    for name in ["Rig", "Bone", "Hand"] {
        let [world, expected] = models.each_ref().map(|it| it.node(name).unwrap().world());
        assert_near(world.as_flattened(), expected.as_flattened());
    }
    for time in [0.0, 0.25, 0.5, 1.0] {
        let [shape, expected] = models.each_ref().map(|it| Shape::at(it, None, time));
        assert!(shape.vertex_error(&expected) < 1e-3, "at {time}");
    }
    assert!(Shape::at(&models[0], None, 1.0).vertex_error(&Shape::of(&models[0])) > 0.1);

    // Lifting one edge of a square by its width tilts it by 45 degrees.
    let flap = models[0].node("Flap").unwrap().mesh().unwrap();
    assert_eq!(flap.morph_targets().map(|it| it.name).collect::<Vec<_>>(), ["Lift"]);
    let deltas = flap.primitives().next().unwrap().morph_deltas().next().unwrap();
    let tilted = Vec3::Y + Vec3::from(deltas.normals.unwrap()[0]);
    assert_near(tilted.to_array(), Vec3::new(0.0, 1.0, -1.0).normalize().to_array());
}

#[test]
fn a_material_and_its_embedded_maps_are_those_of_gltf() {
    let cooked = cook();
    let models = ["panel.fbx", "panel.glb"].map(|name| cooked.get::<Model>(name));
    let [found, expected] = models.each_ref().map(|model| {
        let (_, primitive) = model.primitives().next().unwrap();
        let material = primitive.material().unwrap();
        let placement = material.base_color_texture().unwrap().transform;
        let corner =
            primitive.positions().iter().position(|it| it[0] > 0.0 && it[2] > 0.0).unwrap();
        [
            &material.base_color()[..],
            &material.emissive(),
            &[material.metallic(), material.roughness()],
            placement.matrix().as_flattened(),
            &primitive.uvs(0).unwrap()[corner],
            &primitive.tangents().unwrap()[corner],
            // The glTF holds them in 16 bits, after 8 of sRGB.
            &primitive.colors(0).unwrap()[corner].map(|it| (it * 100.0).round()),
        ]
        .concat()
    });
    assert_near(found, expected);

    let material = models[0].materials().next().unwrap();
    assert_eq!(texel(material.base_color_texture()), [200, 100, 50, 255]);
    assert_eq!(texel(material.metallic_roughness_texture())[1..3], [64, 192]);
    assert_eq!(texel(material.normal_texture())[..2], [128, 128]);
}

#[test]
fn damaged_binary_files_never_panic() {
    for name in ["studio.fbx", "arm.fbx", "panel.fbx"] {
        let file = std::fs::read(fixture("formats").join(name)).unwrap();
        Project::new().assert_survives_damage("fbx", &file, 200);
    }
}
