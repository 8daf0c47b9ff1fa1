//! The five-minute start, from an empty folder.

use std::fs;

use asset_tests::{Probe, assert_says, fixture, workspace};

use super::{Example, Reader};

pub(super) fn follow(reader: &Reader, example: &Example) {
    match (&*example.language, example.file()) {
        ("sh", _) => reader.follow_commands(example),
        ("text", _) => {
            assert_eq!(reader.run("cargo run").trim_end(), example.code);
            try_the_table(reader, &example.code);
        }
        (_, file) => reader.game.write(&file.expect("nothing checks this"), &example.code),
    }
}

fn try_the_table(reader: &Reader, output: &str) {
    let (game, page) =
        (&reader.game, fs::read_to_string(workspace().join("docs/start.md")).unwrap());
    let quoted = |start| page.split('`').find(|it| it.starts_with(start)).expect(start);
    let greeting = game.read("assets/greeting.toml");

    fs::rename(game.path("assets/greeting.toml"), game.path("assets/other.toml")).unwrap();
    assert_says(&game.error("build"), &["GREETING_TOML", "src/main.rs"]);
    game.asset("greeting.toml", greeting.replace("Hello\"", "Hello"));
    assert_says(&game.error("build"), &["greeting.toml:2: "]);
    game.asset("greeting.toml", &greeting);

    // Each question only waits for the game's next line.
    let mut live = Probe::launch(game, &game.build(&quoted("cargo run --")["cargo run".len()..]));
    assert_eq!([live.ask(""), live.ask("")].join("\n"), output);
    game.asset("greeting.toml", greeting.replace("Hello", "Welcome"));
    live.until("", "Welcome");
    drop(live);

    game.copy(fixture("formats/arm.glb"), "assets");
    assert_says(&reader.run(quoted("cargo assets list")), &["ARM_GLB", "model", "KiB"]);
    assert_says(&reader.run(quoted("cargo assets explain")), &["mips = true", "build.rhai:3"]);
    reader.run(quoted("cargo build --release"));
    fs::remove_dir_all(game.path("assets")).unwrap();
    assert_says(&reader.run("target/release/game"), &["Welcome"]);
}
