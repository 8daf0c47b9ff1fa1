//! A scene's parts as the constants of a game that Cargo builds.

use asset_tests::{Game, assert_says, fixture};

#[test]
fn the_parts_of_a_scene_are_typed_constants_in_sealed_and_live_builds() {
    let game = Game::new("scene-parts");
    game.copy(fixture("stories/tracks/oval.fbx"), "assets/tracks");
    game.copy(fixture("stories/scripts"), "assets/scripts");
    game.asset("build.rhai", r#"scene_script("tracks/*.fbx", "scripts/track.rhai");"#);
    game.asset("far_pole.asset.toml", "source = 'tracks/oval.fbx#pole'\nsimplify = 0.5");
    game.main(
        r#"use assets::tracks::{OVAL_FBX, oval_fbx::{POLE, ROAD, SPAWNS, TRACK}};
        let _: (Handle<Model>, Handle<Collider>, Handle<Data>) = (OVAL_FBX, ROAD, SPAWNS);
        let poles = TRACK.get().entities().filter(|it| it.mesh() == Some(POLE)).count();
        let size = |mesh: Handle<Mesh>| mesh.get().lods().next().unwrap().triangle_count();
        let is_simpler = size(assets::FAR_POLE) < size(POLE);
        println!("{POLE} {poles} {} {is_simpler}", ROAD.get().parts().len());"#,
    );
    for flags in ["--features dev", ""] {
        assert_eq!(game.run(flags), "tracks/oval.fbx#pole 3 1 true");
    }

    let script = "assets/scripts/track.rhai";
    game.write(script, game.read(script).replace(r#""road""#, r#""tarmac""#));
    assert_says(&game.error("build"), &["src/main.rs:4", "ROAD"]);
}
