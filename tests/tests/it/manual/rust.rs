//! The examples in Rust, built with real Cargo. Those for Bevy are tested in its workspace.

use std::fs;

use asset_tests::{Game, fixture, workspace};

use super::{Example, add_assets, examples};

const LIBRARIES: &str = r#"
glam = { version = "0.34", features = ["mint-05"] }
macroquad = { version = "*", default-features = false }
pollster = "*"
serde = { version = "*", features = ["derive"] }
wgpu = { version = "*", default-features = false, features = ["std", "wgsl", "noop"] }

[build-dependencies.serde]
version = "*"
features = ["derive"]
"#;

/// One package serves them all, so that its libraries are resolved once.
#[test]
fn each_program_and_each_piece_of_one_runs() {
    let game = Game::new("manual");
    let runtime = format!("path = {:?}", workspace().join("asset-runtime"));
    let features = format!(r#"{runtime}, features = ["mint", "pack-files", "wgpu"]"#);
    game.write("Cargo.toml", game.read("Cargo.toml").replace(&runtime, &features));
    game.depend(&format!("{LIBRARIES}\n[build-dependencies.asset-runtime]\n{runtime}"));
    add_assets(&game.path(""));
    game.write("../art/hero.txt", "");

    let (all, mut pieces) = (examples(), Vec::new());
    for example in all.iter().filter(|it| it.language == "rust" && it.page != "docs/bevy.md") {
        let on_page = || all.iter().filter(|other| other.page == example.page);
        let is_rules = |it: &&Example| it.file().is_some_and(|file| file == "assets/build.rhai");
        game.asset("build.rhai", on_page().find(is_rules).map_or("", |it| &it.code));
        println!("{}", example.place());

        let code = &example.code;
        if code.contains("asset_build") {
            let is_whole = code.contains("fn main");
            game.write("build.rs", if is_whole { code.clone() } else { in_main(code) });
            game.main("");
            game.cargo("check");
        } else if code.contains("fn main") {
            game.write("build.rs", in_main("asset_build::run();"));
            game.write("src/main.rs", code);
            if code.contains("macroquad") {
                // It would open a window, and never end.
                game.build("");
                continue;
            }
            let output = game.run("");
            let shown = on_page().find(|it| it.language == "text").map(|it| &it.code);
            assert!(shown.is_none_or(|shown| *shown == output), "{output}");
        } else if let Some(file) = example.file() {
            game.write(&file, code);
        } else {
            pieces.push(example);
        }
    }
    assert!(pieces.len() > 15);

    let frame = fs::read_to_string(fixture("manual/frame.rs")).unwrap();
    let (shared, own) = frame.split_once("// Each piece follows these lines.").unwrap();
    let run = |piece: &&Example| {
        let (place, code) = (piece.place(), &piece.code);
        format!(
            "pollster::block_on(async {{ {own}\n{{\n{code}\n}}\nDone::Ok(()) }}).expect({place:?});\n"
        )
    };
    game.write("build.rs", in_main("asset_build::run();"));
    game.asset("build.rhai", fs::read(fixture("manual/build.rhai")).unwrap());
    let body = String::from_iter(pieces.iter().map(run));
    game.write("src/main.rs", [shared, &in_main(&body)].concat());
    game.run("--features dev");
}

fn in_main(body: &str) -> String {
    format!("fn main() {{\n{body}\n}}\n")
}
