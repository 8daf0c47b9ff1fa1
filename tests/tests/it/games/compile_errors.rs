//! Mistakes that must stop the compiler, at the user's token.

use asset_tests::samples::{gltf, png};
use asset_tests::{Game, assert_says};

fn game(name: &str) -> Game {
    let game = Game::new(name);
    game.asset("ui/logo.png", png(4, 4, [0; 3]));
    game.asset("ship.gltf", gltf("hull.png", 10497));
    game.asset("hull.png", png(4, 4, [0; 3]));
    game.asset("notes/plan.txt", "plan");
    game.asset("build.rhai", r#"shun("notes");"#);
    for name in ["type", "self", "1", "a-b", "a_b", "fn/mod", "Größe"] {
        game.asset(&format!("names/{name}.png"), png(1, 1, [0; 3]));
    }
    game
}

#[test]
fn each_mistake_is_an_error_where_it_is_made() {
    let game = game("mistakes");
    let cases = [
        (
            r#"asset!("ui/lgoo.png");"#,
            8,
            "there is no asset `ui/lgoo.png`; did you mean `ui/logo.png`?",
        ),
        (
            r#"asset!("ui/logo.png?max_size=64");"#,
            8,
            r#"add this to build.rhai: variant("ui/logo.png", #{ max_size: 64 });"#,
        ),
        (
            r#"asset!("notes/plan.txt");"#,
            8,
            "`notes/plan.txt` does not ship, because build.rhai shuns it",
        ),
        (r#"asset!("hull.png");"#, 8, r#"to ship it, add this to build.rhai: keep("hull.png");"#),
        (r#"asset!("../x");"#, 8, "it leaves the root"),
        ("asset!(logo);", 8, "give one path in quotes"),
        ("assets::ui::LGOO_PNG;", 13, "cannot find value `LGOO_PNG`"),
        (
            r#"let _: Handle<Model> = asset!("ui/logo.png");"#,
            24,
            "expected `Handle<Model>`, found `Handle<Texture>`",
        ),
        (
            "let _: Handle<Model> = assets::ui::LOGO_PNG;",
            24,
            "expected `Handle<Model>`, found `Handle<Texture>`",
        ),
        (
            "let _ = assets::HULL_PNG;",
            9,
            "`hull.png` does not ship, because it is consumed by `ship.gltf`",
        ),
        ("let _ = assets::names::A_B_PNG;", 9, "it could mean `names/a-b.png` or `names/a_b.png`"),
        (r#"assets::cook::<Texture>("ui/logo.png");"#, 9, "cannot find function `cook`"),
    ];
    for (code, column, message) in cases {
        game.main(code);
        let errors = game.error("check --message-format short");
        let place = format!("src/main.rs:4:{column}: error");
        let line = errors.lines().find(|line| line.starts_with(&place));
        assert_says(line.unwrap_or_else(|| panic!("no `{place}` in:\n{errors}")), &[message]);
    }
}

#[test]
fn awkward_names_are_legal_constants_and_no_new_file_changes_their_meaning() {
    let game = game("awkward-names");
    let names = |clashing: &str| {
        game.main(&format!(
            r#"use assets::names::*;
            for it in [TYPE_PNG, SELF_PNG, _1_PNG, r#fn::MOD_PNG, GRÖSSE_PNG, {clashing}] {{
                print!("{{it}} ");
            }}"#
        ));
        game.run("").replace("names/", "").replace(".png", "")
    };
    std::fs::remove_file(game.path("assets/names/a_b.png")).unwrap();
    assert_eq!(names("A_B_PNG"), "type self 1 fn/mod Größe a-b");

    game.asset("names/a_b.png", png(1, 1, [0; 3]));
    game.asset("names/type.txt", "");
    assert_says(&game.error("build"), &["`names/a-b.png` or `names/a_b.png`"]);
    let both = r#"asset!("names/a-b.png"), asset!("names/a_b.png")"#;
    assert_eq!(names(both), "type self 1 fn/mod Größe a-b a_b");
}

#[test]
fn a_package_with_no_build_script_is_told_so() {
    let game = Game::new("no-build-script");
    std::fs::remove_file(game.path("build.rs")).unwrap();
    assert_says(&game.error("check"), &["call `asset_build::run()` from its build.rs"]);
}
