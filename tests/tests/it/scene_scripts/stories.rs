//! The three stories of the manual, on scenes that Blender exported as FBX and as GLB.

use asset_runtime::{Collider, Data, Mesh, Model, Prefab, Shape};
use asset_tests::{Project, assert_says, fixture, validate_glbs, workspace};
use serde::Deserialize;
use serde_json::json;

use super::{assert_bounds, assert_near, origin, shapes, triangles};

const FORMATS: [&str; 2] = ["fbx", "glb"];

fn story(folder: &str, rule: &str) -> Project {
    let project = Project::with(&[("build.rhai", rule)]);
    project.copy(fixture("stories").join(folder), folder);
    project.copy(fixture("stories/scripts"), "scripts");
    project
}

#[test]
fn one_line_makes_each_prop_a_prefab_with_a_collider_and_lods() {
    let project = story("props", r#"scene_script("props", "std/props");"#);
    let cooked = project.cook();
    assert_eq!(cooked.warnings(), "");
    for format in FORMATS {
        let prop = |name: &str| {
            let prefab: Prefab = cooked.get(&format!("props/{name}.{format}#prefab"));
            let entity = prefab.entity(name).unwrap();
            (entity.mesh().unwrap().get(), entity.collider().unwrap().get())
        };

        let (mesh, collider) = prop("rock");
        assert_eq!(triangles(&mesh), [320, 160, 80, 32]);
        let errors: Vec<f32> = mesh.lods().map(|lod| lod.error()).collect();
        assert!(errors.is_sorted_by(|a, b| a < b) && errors[3] < 0.2, "{errors:?}");
        let Shape::Mesh { points, triangles: faces } = collider.parts().next().unwrap().shape
        else {
            panic!("a prop without hints collides as it is drawn")
        };
        assert_eq!((points.len(), faces.len()), (162, 320));

        // A cylinder of N sides has 4N - 4 triangles.
        let (mesh, collider) = prop("barrel");
        assert_eq!((triangles(&mesh), shapes(&collider)), (vec![92, 20], vec!["hull"]));
        assert_bounds(mesh.bounds(), [-0.4, 0.0, -0.4], [0.4, 1.2, 0.4]);
        let model: Model = cooked.get(&format!("props/barrel.{format}"));
        assert_eq!(model.nodes().map(|node| node.name()).collect::<Vec<_>>(), ["Barrel_LOD0"]);

        let (mesh, collider) = prop("arch");
        assert_bounds(mesh.bounds(), [-1.25, 0.0, -0.25], [1.25, 3.0, 0.25]);
        let shape = collider.parts().next().unwrap().shape;
        assert!(
            matches!(shape, Shape::Mesh { triangles, .. } if triangles.len() == 36),
            "{shape:?}"
        );
    }
    validate_glbs(&project.export());
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Left,
    Right,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Motor {
    side: Side,
    torque: f32,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Sensor {
    kind: String,
    range: f32,
    rays: u32,
}

const ROBOTS: &str = r#"scene_script("robots", "scripts/robot.rhai");"#;

#[test]
fn a_robot_gets_typed_components_from_its_properties() {
    let cooked = story("robots", ROBOTS)
        .cook_with(|build| build.component::<Motor>("Motor").component::<Sensor>("Sensor"));
    for format in FORMATS {
        let robot: Prefab = cooked.get(&format!("robots/rover.{format}#robot"));
        let motor = |name| robot.entity(name).unwrap().component("Motor").unwrap();
        assert_eq!(motor("WheelLeft"), Some(Motor { side: Side::Left, torque: 2.5 }));
        assert_eq!(motor("WheelRight"), Some(Motor { side: Side::Right, torque: 3.5 }));
        assert_eq!(motor("Body"), None);

        let lidar = robot.entity("Lidar").unwrap();
        let sensor = Sensor { kind: "lidar".into(), range: 12.0, rays: 360 };
        assert_eq!(lidar.component("Sensor").unwrap(), Some(sensor));
        assert_eq!(lidar.parent().unwrap().name(), "Mast");
        assert_near(origin(lidar.world()), [0.0, 0.8, -0.3]);
        let wheel = robot.entity("WheelLeft").unwrap().mesh().unwrap().get();
        assert_near(wheel.bounds().size(), [0.1, 0.4, 0.4]);
    }
}

#[test]
fn a_component_that_misfits_its_type_names_scene_node_and_line() {
    let errors = story("robots", ROBOTS).error_with(|build| build.component::<Motor>("Sensor"));
    for format in FORMATS {
        let start = format!(
            "scripts/robot.rhai:14: for `robots/rover.{format}`: component `Sensor` of `Lidar`"
        );
        assert_says(&errors, &[&start, "missing field `side`", "must read as `Motor`"]);
    }
}

#[test]
fn a_router_hands_a_track_to_the_script_that_places_its_poles() {
    let project = story("tracks", r#"scene_script("tracks", "scripts/router.rhai");"#);
    project.copy(fixture("stories/props/rock.glb"), "tracks");
    let cooked = project.cook();
    for format in FORMATS {
        let path = |label| format!("tracks/oval.{format}{label}");
        let paths = cooked.paths().into_iter().filter(|it| it.starts_with(&path("")));
        assert_eq!(
            paths.collect::<Vec<_>>(),
            ["", "#pole", "#road", "#spawns", "#track"].map(path)
        );

        let pole = cooked.handle::<Mesh>(&path("#pole"));
        assert_eq!(pole.get().lods().len(), 3);
        assert_near([pole.get().bounds().min[0], pole.get().bounds().max[1]], [-0.1, 4.3]);
        assert_eq!(shapes(&cooked.get::<Collider>(&path("#road"))), ["mesh"]);

        let track: Prefab = cooked.get(&path("#track"));
        let expected =
            [([10.0, 0.0, -5.0], 1200), ([-10.0, 0.0, -5.0], 800), ([0.0, 0.0, 15.0], 800)];
        assert_eq!(track.entities().len(), expected.len());
        for (entity, (place, lumens)) in track.entities().zip(expected) {
            assert_eq!(entity.mesh(), Some(pole));
            assert_eq!(entity.component("Lamp").unwrap(), Some(json!({ "lumens": lumens })));
            assert_near(origin(entity.world()), place);
        }
        assert_near(track.entity("LightPole2").unwrap().world()[0], [0.0, 0.0, -1.0, 0.0]);

        let [first, second]: [[f32; 3]; 2] = cooked.get::<Data>(&path("#spawns")).read().unwrap();
        assert_near(first, [1.0, 0.0, -2.0]);
        assert_near(second, [-1.0, 0.0, -4.0]);
    }
    assert!(!cooked.paths().iter().any(|path| path.starts_with("tracks/rock.glb#")));
    let runs = |script: &str| cooked.report.scripts[script].0;
    assert_eq!((runs("scripts/router.rhai"), runs("scripts/track.rhai")), (3, 2));
    validate_glbs(&project.export());
}

#[test]
fn the_manual_shows_the_scripts_that_are_tested() {
    let read = |path| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let manual = read(workspace().join("docs/scene-scripts.md"));
    for script in asset_tests::files(&fixture("stories/scripts")) {
        assert_says(&manual, &[&read(script)]);
    }
}
