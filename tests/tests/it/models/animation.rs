//! Clips, sampled as a game samples them.

use asset_runtime::{Animation, Model, Pose, Transform};
use asset_tests::{Project, validate_glbs};
use glam::Quat;
use serde_json::json;

use super::scenes::skinned;
use super::source::{Gltf, Shape, assert_near};

/// Adds the clip `Move`, which has one channel with keys at 1 and at 3 seconds.
fn animate<const N: usize>(
    gltf: &mut Gltf,
    node: usize,
    path: &str,
    how: &str,
    values: &[[f32; N]],
) {
    let (input, output) = (gltf.floats(&[[1.0], [3.0]]), gltf.floats(values));
    gltf.json["animations"] = json!([{
        "name": "Move",
        "samplers": [{ "input": input, "output": output, "interpolation": how }],
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
    }]);
}

fn animated<const N: usize>(path: &str, how: &str, values: &[[f32; N]]) -> Model {
    let mut gltf = Gltf::of(&Shape::quad());
    animate(&mut gltf, 0, path, how, values);
    gltf.cook("")
}

fn pose_at(model: &Model, time: f32) -> Pose {
    let mut pose = model.pose();
    model.clip("Move").unwrap().sample(time, &mut pose);
    pose
}

fn local_at(model: &Model, time: f32) -> Transform {
    pose_at(model, time).locals()[0]
}

#[test]
fn steps_hold_and_lines_blend_and_both_rest_beyond_their_ends() {
    let times = [f32::NEG_INFINITY, 0.0, 1.0, 1.5, 2.999, 3.0, 99.0, f32::NAN];
    for (how, expected) in [
        ("STEP", [2.0, 2.0, 2.0, 2.0, 2.0, 6.0, 6.0, 2.0]),
        ("LINEAR", [2.0, 2.0, 2.0, 3.0, 5.998, 6.0, 6.0, 2.0]),
    ] {
        let model = animated("scale", how, &[[2.0; 3], [6.0; 3]]);
        assert_eq!(model.clip("Move").unwrap().duration(), 3.0);
        assert_near(times.map(|time| local_at(&model, time).scale[1]), expected);
    }
}

#[test]
fn a_spline_reproduces_a_cubic() {
    // t³ has the values 1 and 27 at the keys, and the slopes 3 and 27.
    let keys = [-9.0, 1.0, 3.0, 27.0, 27.0, -9.0].map(|x| [x, 0.0, 0.0]);
    let model = animated("translation", "CUBICSPLINE", &keys);
    let times = [0.0, 1.0, 1.3, 2.0, 2.75, 3.0, 4.0];
    let expected = times.map(|time: f32| time.clamp(1.0, 3.0).powi(3));
    assert_near(times.map(|time| local_at(&model, time).translation[0]), expected);
}

#[test]
fn a_rotation_turns_steadily_and_the_shorter_way() {
    let keys = [Quat::IDENTITY, -Quat::from_rotation_y(2.0)].map(|it| it.to_array());
    let model = animated("rotation", "LINEAR", &keys);
    assert_near(local_at(&model, 1.5).rotation, Quat::from_rotation_y(0.5).to_array());

    let model = animated(
        "rotation",
        "CUBICSPLINE",
        &[[0.0; 4], keys[0], [0.0; 4], [0.0; 4], [0.0, 1.0, 0.0, 0.0], [0.0; 4]],
    );
    assert_near(
        local_at(&model, 2.0).rotation,
        Quat::from_rotation_y(90_f32.to_radians()).to_array(),
    );
}

#[test]
fn morph_weights_rest_and_animate() {
    let mut gltf = Gltf::of(&Shape::quad());
    let (positions, normals) =
        (gltf.floats(&[[0.0, 0.0, 2.0]; 4]), gltf.floats(&[[0.5, 0.0, 0.0]; 4]));
    gltf.first_primitive()["targets"] = json!([{ "POSITION": positions }, { "NORMAL": normals }]);
    gltf.json["meshes"][0]["weights"] = json!([0.25, 0.5]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["Smile", "Frown"] });
    gltf.json["nodes"] =
        json!([{ "name": "A", "mesh": 0, "weights": [1, 0] }, { "name": "B", "mesh": 0 }]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    animate(&mut gltf, 1, "weights", "LINEAR", &[[0.0], [1.0], [1.0], [0.5]]);
    let project = gltf.project("lods = [0.5]");
    let model: Model = project.cook().get("a.gltf");

    let [a, b] = ["A", "B"].map(|name| model.node(name).unwrap());
    let mesh = b.mesh().unwrap();
    assert_eq!(mesh.morph_targets().map(|it| it.name).collect::<Vec<_>>(), ["Smile", "Frown"]);
    let deltas = mesh.primitives().next().unwrap().morph_deltas();
    let deltas: Vec<_> = deltas.map(|it| (it.positions[0], it.normals.map(|it| it[0]))).collect();
    assert_eq!(deltas, [([0.0, 0.0, 2.0], None), ([0.0; 3], Some([0.5, 0.0, 0.0]))]);

    assert_eq!([a.morph_weights(), b.morph_weights()], [[1.0, 0.0], [0.25, 0.5]]);
    let pose = pose_at(&model, 2.0);
    assert_eq!([pose.morph_weights(a), pose.morph_weights(b)], [[1.0, 0.0], [0.5, 0.75]]);
    validate_glbs(&project.export());
}

#[test]
fn a_clip_is_an_asset_that_plays_on_another_model_with_the_same_names() {
    let project = Project::new();
    let mut dancer = skinned();
    animate(&mut dancer, 1, "translation", "LINEAR", &[[0.0; 3], [8.0, 0.0, 0.0]]);
    dancer.write(&project, "dancer");
    let mut other = skinned();
    other.json["scenes"][0]["nodes"] = json!([2, 0]);
    other.write(&project, "other");
    Gltf::of(&Shape::quad()).write(&project, "rock");

    let cooked = project.cook();
    let clip: Animation = cooked.get("dancer.gltf#clip/Move");
    for path in ["dancer.gltf", "other.gltf"] {
        let model: Model = cooked.get(path);
        let (mut pose, head) = (model.pose(), model.node("Head").unwrap().index());
        clip.sample(2.0, &mut pose);
        assert_eq!(pose.world_matrices()[head][3], [4.0, 0.0, 0.0, 1.0]);
        pose.blend(&model.pose(), 0.5);
        assert_eq!(pose.locals()[head].translation, [2.0, 1.5, 0.0]);
        pose.reset();
        assert_eq!(pose.locals(), model.pose().locals());
    }
    let mut pose = cooked.get::<Model>("rock.gltf").pose();
    clip.sample(2.0, &mut pose);
    assert_eq!(pose.locals(), [Transform::IDENTITY]);
}
