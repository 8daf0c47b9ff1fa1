//! The two ends of a live build, each with this test at the other.

use std::io::{BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{fs, io, thread};

use asset_runtime::Kind;
use asset_runtime::wire::{Described, Launch, Name, Reply, Request};
use asset_tests::edits::Edits;
use asset_tests::samples::gltf;
use asset_tests::servers::Server;
use asset_tests::{Game, Probe, assert_says, damaged, eventually, write};
use serde_json::Value;

use super::{UNDER_TEST, build_script, project, seeds};

/// A cooking process, started as a game starts it.
struct Cooker {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Cooker {
    fn start(edits: &Edits, variables: &[(&str, String)]) -> Self {
        let mut script = build_script(edits, "cache", "out");
        assert!(script.env("DEP_ASSET_RUNTIME_LIVE", "true").output().unwrap().status.success());
        let launch = fs::read(edits.path("out/game/out/asset-cooker/launch.json")).unwrap();
        let launch: Launch = serde_json::from_slice(&launch).unwrap();

        let mut command = Command::new(launch.program);
        command.current_dir(launch.folder).env_clear().env("ASSET_TESTS_BUILD_SCRIPT", "1");
        command.envs(launch.variables.into_iter().filter_map(|(name, it)| Some((name, it?))));
        command.envs(variables.iter().cloned()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child =
            command.stderr(fs::File::create(edits.path("said")).unwrap()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ask(&mut self, request: &Request) -> (Reply, Vec<u8>) {
        request.write(self.child.stdin.as_mut().unwrap()).unwrap();
        self.reply()
    }

    /// The next that is more than news of a change.
    fn reply(&mut self) -> (Reply, Vec<u8>) {
        loop {
            let reply = Reply::read(&mut self.replies, |_| {}).expect("the cooker should run on");
            let mut bytes = vec![0; if let Reply::Product { size, .. } = reply { size } else { 0 }];
            self.replies.read_exact(&mut bytes).unwrap();
            Reply::finish(&mut self.replies, &bytes).unwrap();
            if !matches!(reply, Reply::Changed(_)) {
                return (reply, bytes);
            }
        }
    }

    /// Sends its last `input`, and waits for it to end without a fault.
    fn end(mut self, input: &[u8]) {
        let _ = self.child.stdin.take().unwrap().write_all(input);
        io::copy(&mut self.replies, &mut io::sink()).unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

fn load(text: &str, kind: Kind) -> Request {
    Request::Load { name: Name { text: text.into(), kind }, has: None, urgent: true }
}

#[test]
fn the_cooker_answers_any_request_and_ends_quietly_on_one_that_is_malformed() {
    const PATHS: [(&str, Kind); 6] = [
        ("a/hull.png?max_size=2&mips=true&format=png", Kind::Texture),
        ("a/ship.gltf#facts", Kind::Data),
        ("b/ship.gltf?scale=2", Kind::Model),
        ("icons.atlas#icons/one.png", Kind::Sprite),
        ("fx/main.wgsl?defines.N=1", Kind::Shader),
        ("art/../../spare/notes/x.txt", Kind::Text),
    ];
    let (_folder, edits) = project(0);
    let (mut cooker, mut loaded) = (Cooker::start(&edits, &[]), Vec::new());
    for call in seeds(300) {
        let mut random = fastrand::Rng::with_seed(call);
        let (path, kind) = random.choice(PATHS).unwrap();
        let text = String::from_utf8_lossy(&damaged(path.as_bytes(), call)).into_owned();
        let kind = if random.bool() { kind } else { *random.choice(Kind::ALL).unwrap() };
        // A game asks for each product once.
        let request = if random.bool() && !loaded.contains(&text) {
            loaded.push(text.clone());
            load(&text, kind)
        } else if random.bool() {
            Request::Find { call, text, kind }
        } else {
            Request::Cook { call, text, kind }
        };
        println!("{request:?}");
        let reply = cooker.ask(&request).0;
        let is_answer = match (&request, &reply) {
            (Request::Load { name, .. }, Reply::Product { asset, .. }) => *name == asset.name,
            (Request::Load { name, .. }, Reply::Failed { name: failed, .. }) => name == failed,
            (_, reply) => matches!(reply, Reply::Found { call: found, .. } if *found == call),
        };
        assert!(is_answer, "{request:?}: {reply:?}");
    }
    cooker.end(b"{\"Load\":{\"name\":\xff");
}

#[test]
fn an_image_that_leaves_its_scene_is_no_error() {
    let pixel = "data:image/png;base64,\
        iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";
    let (_folder, edits) = project(0);
    write(&edits.path("art/sign.gltf"), gltf(pixel, 10497));
    let mut cooker = Cooker::start(&edits, &[]);
    let (Reply::Product { links, .. }, _) = cooker.ask(&load("art/sign.gltf", Kind::Model)) else {
        panic!("the scene should cook")
    };
    cooker.ask(&load(&links[0].name.text, Kind::Texture));

    write(&edits.path("draft"), gltf("../assets/a/hull.png", 10497));
    fs::rename(edits.path("draft"), edits.path("art/sign.gltf")).unwrap();
    while !matches!(cooker.reply().0, Reply::Failed { name, .. } if name == links[0].name) {}
    cooker.ask(&load("list.txt", Kind::Text));
    cooker.end(b"");
    assert_eq!(fs::read_to_string(edits.path("said")).unwrap(), "");
}

#[test]
fn a_script_that_catches_the_loss_of_the_cache_is_run_again() {
    let (_folder, edits) = project(0);
    let rules = r#"generate("word.txt", || "found"); scene_script("a/ship.gltf", "catcher");"#;
    let script = r#"fn export_products(scene, manifest, out) {
        let word = "lost";
        try { word = read_text("word.txt"); } catch {}
        out.text("word", word);
    }"#;
    write(&edits.path("assets/build.rhai"), rules);
    write(&edits.path("assets/catcher.rhai"), script);
    let mut cooker = Cooker::start(&edits, &[]);
    cooker.ask(&load("word.txt", Kind::Text));
    fs::rename(edits.path("cache"), edits.path("former")).unwrap();
    assert_eq!(cooker.ask(&load("a/ship.gltf#word", Kind::Text)).1, b"found");
    cooker.end(b"");
}

/// The deletion most often falls between a plan's listing and its reading, but need not.
#[test]
fn a_folder_that_is_deleted_costs_one_error_for_each_asset_in_use() {
    let (_folder, edits) = project(0);
    write(&edits.path("assets/build.rhai"), "for i in 0..300000 {}");
    write(&edits.path("art/level/held.txt"), "");
    let mut cooker = Cooker::start(&edits, &[]);
    cooker.ask(&load("art/level/held.txt", Kind::Text));

    write(&edits.path("draft"), "@compute @workgroup_size(1) fn main() {}");
    fs::rename(edits.path("draft"), edits.path("art/level/new.wgsl")).unwrap();
    thread::sleep(Duration::from_millis(100));
    fs::rename(edits.path("art/level"), edits.path("trash")).unwrap();
    let (Reply::Failed { message, .. }, _) = cooker.reply() else { panic!("it is gone") };
    assert_says(&message, &["there is no file `art/level/held.txt`"]);
    cooker.end(b"");
    let said = fs::read_to_string(edits.path("said")).unwrap();
    assert!(!said.contains("new.wgsl") && !said.contains("keeps changing"), "{said}");
}

#[test]
fn a_deleted_file_is_said_to_be_so_while_there_can_be_no_new_plan() {
    let (_folder, edits) = project(0);
    write(&edits.path("art/level/late.bin"), "");
    let mut cooker = Cooker::start(&edits, &[]);
    cooker.ask(&load("list.txt", Kind::Text));
    write(&edits.path("draft"), "throw 1;");
    fs::rename(edits.path("draft"), edits.path("assets/build.rhai")).unwrap();
    let said = || fs::read_to_string(edits.path("said")).unwrap();
    eventually(|| Some(said()).filter(|it| !it.contains("build.rhai:1: ")));

    fs::rename(edits.path("art/level"), edits.path("trash")).unwrap();
    let late = load("art/level/late.bin", Kind::Bytes);
    let (Reply::Failed { message, .. }, _) = cooker.ask(&late) else { panic!("it is gone") };
    assert_says(&message, &["art/level/late.bin: ", "deleted or moved"]);
    cooker.end(b"");
}

#[test]
fn the_cooker_fills_the_shared_cache_before_it_ends() {
    let Some(server) = Server::webdav() else { return };
    let writing = [&server.variables[..], &[("ASSET_BUILD_REMOTE_WRITE", "1".into())]].concat();
    let (_folder, edits) = project(0);
    let mut cooker = Cooker::start(&edits, &writing);
    let texture = cooker.ask(&load("small", Kind::Texture)).1;
    assert!(texture.starts_with(b"\xABKTX"));
    cooker.end(b"");

    write(&edits.path("other/hull.png"), fs::read(edits.path("assets/a/hull.png")).unwrap());
    let settings = fs::read_to_string(edits.path("assets/small.asset.toml")).unwrap();
    fs::write(edits.path("other/hull.png.asset.toml"), settings.lines().last().unwrap()).unwrap();
    let mut check = Command::new(UNDER_TEST);
    check.current_dir(edits.path("")).env_clear().envs(server.variables.clone());
    let report = check.args(["check", "--json", "--root", "other", "--cache", "empty"]).output();
    let report: Value = serde_json::from_slice(&report.unwrap().stdout).unwrap();
    assert_eq!([&report["ran"], &report["cached"]], [0, 1], "{report}");
}

#[test]
fn a_game_survives_whatever_its_cooker_says() {
    let game = Game::new("babbling-cooker");
    game.asset("a.txt", "one");
    drop(Probe::start(&game, "--features dev"));
    let program = game.build("--features dev");

    let folders = fs::read_dir(game.target_dir().join("debug/build")).unwrap().flatten();
    let folders = folders.filter(|it| it.file_name().to_string_lossy().starts_with("babbling-"));
    for file in folders.map(|it| it.path().join("out/asset-cooker/launch.json")) {
        let (program, folder) = (game.path("../cooker"), game.path(".."));
        let launch = Launch { program, folder, variables: Default::default() };
        let _ = fs::write(file, serde_json::to_vec(&launch).unwrap());
    }
    // Written by another process: a file that this one has had open may be busy when it is run.
    let install = r"printf '#!/bin/sh\nexec cat replies\n' > ../cooker; chmod +x ../cooker";
    assert!(game.command("sh").args(["-c", install]).status().unwrap().success());

    let answer_to = |replies: &[u8]| {
        game.write("../replies", replies);
        let mut probe = Probe::launch(&game, &program);
        let answer = probe.ask("first");
        probe.ask("changes");
        assert!(!probe.printed().contains("panicked"), "{}", probe.printed());
        answer
    };
    let replies = |size| {
        let name = Name { text: "a.txt".into(), kind: Kind::Text };
        let (asset, mut bytes) = (Described { name, settings: String::new() }, Vec::new());
        Reply::Changed(vec![asset.clone()]).write(&[], &mut bytes).unwrap();
        let (header, links) = (Vec::new(), vec![asset.clone()]);
        let product = Reply::Product { asset, revision: [0; 32], header, links, size };
        product.write(b"two", &mut bytes).unwrap();
        bytes
    };
    let right = answer_to(&replies(3));
    assert!(right.starts_with("3 "));
    for size in [2, 4, 1 << 50, usize::MAX] {
        assert!(answer_to(&replies(size)).starts_with("error: the cooking process ended"));
    }
    for seed in seeds(20) {
        let answer = answer_to(&damaged(&replies(3), seed));
        assert!(answer == right || answer.starts_with("error: "), "seed {seed}: {answer}");
    }
}
