//! Groups and scripts in a sidecar, and standalone files that pick one part of a scene.

use asset_runtime::{Animation, Collider, Mesh, Prefab};
use asset_tests::{Project, assert_says, validate_glbs};
use serde_json::json;

use super::{assert_bounds, assert_near, data, kit, origin, shapes, triangles};

fn ship(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    let scene = json!({
        "nodes": [
            { "name": "Ship", "children": [1, 2], "translation": [5, 0, 0] },
            { "name": "Hull", "mesh": kit::TERRAIN },
            { "name": "Mast", "mesh": kit::CUBE, "translation": [0, 3, 0] },
        ],
        "animations": [kit::slide("Sail", 0)],
    });
    kit::save(&project, "fleet/ship.gltf", scene);
    project
}

const SIDECAR: &str = "fleet/ship.gltf.asset.toml";

/// The manual shows this.
pub(crate) const GROUPS: &str = r#"
[groups.hull]
kind = "mesh"
nodes = ["Hull"]
lods = [0.5]

[groups.solid]
kind = "collider"
nodes = ["Hull", "Mast"]
shape = "box"
each = true

[groups.sail]
kind = "clip"
clip = "Sail"

[groups.stats]
kind = "data"
value = { crew = 12, speed = 10.5 }

[groups.boat]
kind = "prefab"

[[groups.boat.entities]]
node = "Ship"
mesh = "hull"
collider = "solid"

[[groups.boat.entities]]
name = "Bell"
parent = "Ship"
transform = { translation = [0, 1, 0] }
components.Chime = { song = { asset = "../song.txt" } }
"#;

#[test]
fn a_sidecar_states_groups_in_place_of_the_model() {
    for text in [
        GROUPS.into(),
        format!("\u{feff}{}", GROUPS.replace('\n', "\r\n")),
        GROUPS.replace("10.5", "1_0.5"),
    ] {
        let cooked = ship(&[(SIDECAR, &text), ("song.txt", "ding")]).cook();
        let path = |label| format!("fleet/ship.gltf#{label}");
        assert_eq!(cooked.paths()[..5], ["boat", "hull", "sail", "solid", "stats"].map(path));
        assert_eq!(triangles(&cooked.get(&path("hull"))), [512, 256]);
        assert_eq!(shapes(&cooked.get(&path("solid"))), ["box", "box"]);
        assert_eq!(cooked.get::<Animation>(&path("sail")).duration(), 2.0);
        assert_eq!(data(&cooked, &path("stats")), json!({ "crew": 12, "speed": 10.5 }));

        let boat: Prefab = cooked.get(&path("boat"));
        let bell = boat.entity("Bell").unwrap();
        assert_eq!(
            bell.parent().unwrap().collider(),
            Some(cooked.handle::<Collider>(&path("solid")))
        );
        assert_near(origin(bell.world()), [5.0, 1.0, 0.0]);
        assert_eq!(bell.component("Chime").unwrap(), Some(json!({ "song": "song.txt" })));
    }
}

#[test]
fn a_sidecars_script_starts_from_its_groups() {
    let script =
        r#"fn update_manifest(scene, manifest) { manifest.data("seen", manifest.groups.len()); }"#;
    let spellings = [
        r#""../count.rhai""#,
        r#""/count""#,
        r"'..\count.rhai'",
        r#"[{ path = "/count", time_limit = 60 }]"#,
    ];
    for spelling in spellings {
        let sidecar = format!("script = {spelling}\n{GROUPS}");
        let cooked = ship(&[(SIDECAR, &sidecar), ("count.rhai", script), ("song.txt", "")]).cook();
        assert_eq!(data(&cooked, "fleet/ship.gltf#seen"), json!(5), "{spelling}");
    }
    let cooked = ship(&[(SIDECAR, r#"script = "std/split""#)]).cook();
    assert_eq!(
        cooked.paths(),
        ["", "#Hull", "#Mast", "#clip/Sail"].map(|it| format!("fleet/ship.gltf{it}"))
    );
}

#[test]
fn a_handle_in_a_sidecar_has_the_escapes_of_an_asset_path() {
    let sidecar =
        "[groups.a]\nkind = 'data'\nvalue = [{ asset = 'take %231.txt' }, { asset = '5%.txt' }]";
    let cooked =
        ship(&[(SIDECAR, sidecar), ("fleet/take #1.txt", ""), ("fleet/5%.txt", "")]).cook();
    assert_eq!(
        data(&cooked, "fleet/ship.gltf#a"),
        json!(["fleet/take %231.txt", "fleet/5%25.txt"])
    );
}

#[test]
fn a_mistake_in_a_sidecar_has_its_line() {
    let cases = [
        ("[groups.a]\nkind = 'mesh'\nnodes = 'Hul'", 1, "did you mean `Hull`"),
        ("[groups.a]\nkind = 'mesh'\nnodes = 'Hull'\nlod = [0.5]", 4, "did you mean `lods`"),
        ("[groups.a]\nkind = 'mash'", 2, "did you mean `mesh`"),
        ("\n[groups.a]\nnodes = 'Hull'", 2, "`kind` is missing"),
        ("[groups.a]\nkind = 'data'\nvalue = nan", 3, "finite"),
        ("[groups.a]\nkind = 'data'\nvalue = 1\nentities = []", 4, "unknown option `entities`"),
        (
            "[groups.a]\nkind = 'prefab'\n[[groups.a.entities]]\nname = 'e'\nmesh = 'b'",
            5,
            "no earlier group",
        ),
        (
            "[groups.a]\nkind = 'prefab'\n[[groups.a.entities]]\nname = 'e'\nparent = 'f'",
            5,
            "no earlier entity",
        ),
        ("[[groups]]\nkind = 'mesh'", 1, "[groups.LABEL]"),
        ("\nscript = 3", 2, "expected text"),
        ("\nscript = 'absent.rhai'", 2, "fleet/absent.rhai"),
    ];
    for (text, line, cause) in cases {
        assert_says(&ship(&[(SIDECAR, text)]).error(), &[&format!("{SIDECAR}:{line}: "), cause]);
    }
}

#[test]
fn a_standalone_file_picks_a_node_and_a_second_one_simplifies_it() {
    let project = ship(&[
        ("parts/hull.asset.toml", r#"source = "../fleet/ship.gltf#Hull""#),
        ("parts/far.asset.toml", "source = \"hull.asset.toml\"\nsimplify = 0.25"),
        ("parts/whole.asset.toml", r#"source = "/fleet/ship.gltf#Ship""#),
        ("parts/sail.asset.toml", r#"source = "/fleet/ship.gltf#clip/Sail""#),
    ]);
    let cooked = project.cook();
    assert_eq!(cooked.paths()[2..], ["parts/far", "parts/hull", "parts/sail", "parts/whole"]);
    assert_eq!(triangles(&cooked.get("parts/hull")), [512]);
    assert!(matches!(triangles(&cooked.get("parts/far"))[..], [120..=128]));
    let mut whole = cooked.get::<Mesh>("parts/whole").bounds();
    whole.min[1] = whole.min[1].round();
    assert_bounds(whole, [-0.5, 0.0, -0.5], [1.0, 3.5, 1.0]);
    assert_eq!(cooked.get::<Animation>("parts/sail").duration(), 2.0);
    validate_glbs(&project.export());
}

#[test]
fn a_picked_group_brings_only_what_it_refers_to() {
    let cooked = ship(&[
        (SIDECAR, GROUPS),
        ("song.txt", ""),
        ("tug.asset.toml", r#"source = "fleet/ship.gltf#boat""#),
        ("wreck.asset.toml", "source = \"fleet/ship.gltf#hull\"\nsimplify = 0.5"),
    ])
    .cook();
    assert_eq!(cooked.paths()[6..], ["tug", "tug#hull", "tug#solid", "wreck"]);
    let tug: Prefab = cooked.get("tug");
    assert_eq!(tug.entity("Ship").unwrap().mesh(), Some(cooked.handle("tug#hull")));
    assert!(matches!(triangles(&cooked.get("wreck"))[..], [250..=256, 120..=128]));
}

#[test]
fn picking_what_the_scene_lacks_suggests_the_nearest() {
    let error = ship(&[("hull.asset.toml", r#"source = "fleet/ship.gltf#Hul""#)]).error();
    assert_says(&error, &["no group or node called `Hul`", "did you mean `Hull`"]);
}
