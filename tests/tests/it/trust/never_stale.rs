//! After random edits, an incremental build equals a clean one, whoever calls the engine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::Instant;
use std::{fs, thread};

use asset_build::rhai::Engine;
use asset_build::{CookedAsset, Target};
use asset_tests::edits::{Edit, Edits};
use asset_tests::servers::SECRET;
use asset_tests::{Game, Probe, Project, Watch, files, target, write};
use fastrand::Rng;
use tempfile::TempDir;

use super::{Caller, Outcome, SETTLED, build_script, cargo_assets, project, seeds};

/// At most this many projects take turns.
const PROJECTS: u64 = 60;

/// One project, with the cache and the exports that it keeps throughout.
struct Checkout {
    edits: Edits,
    random: Rng,
    caller: Caller,
    expected: Outcome,
    edited: Instant,
    _folder: TempDir,
}

impl Checkout {
    fn new(seed: u64, caller: Caller) -> Self {
        let ((folder, edits), edited) = (project(seed), Instant::now());
        let expected = caller.clean(&edits);
        assert!(expected.errors.is_empty(), "{expected:?}");
        Self { edits, random: Rng::with_seed(!seed), caller, expected, edited, _folder: folder }
    }

    /// Builds once the stamps are trusted, so that the engine goes by them from then on.
    fn check_settled(&mut self) {
        // Given enough projects, the turns of the others have taken this long.
        thread::sleep(SETTLED.saturating_sub(self.edited.elapsed()));
        self.check();
        if self.random.bool() {
            self.meddle();
            self.check();
        }
    }

    /// Applies one sequence of edits. Half are built at once, the others when they have settled.
    fn edit(&mut self) {
        (0..self.random.usize(1..=4)).for_each(|_| self.edits.apply_any());
        self.edited = Instant::now();
        let at_once = self.random.bool().then(|| self.caller.build(&self.edits, "cache", "out"));
        self.expected = self.caller.clean(&self.edits);
        at_once.inspect(|outcome| self.compare(outcome));
    }

    /// May delete or overwrite a file that an earlier build wrote.
    fn meddle(&mut self) {
        let folder = self.edits.path(["out", "cache"][self.random.usize(..2)]);
        let mut written = if folder.exists() { files(&folder) } else { Vec::new() };
        written.retain(|file| !file.ends_with("assets.json"));
        let Some(file) = self.random.choice(written) else { return };
        let metadata = file.metadata().unwrap();
        match self.random.usize(..3) {
            0 => return,
            1 => fs::remove_file(&file).unwrap(),
            _ => {
                fs::write(&file, vec![b'?'; metadata.len() as usize]).unwrap();
                fs::File::open(&file).unwrap().set_modified(metadata.modified().unwrap()).unwrap();
            }
        }
        self.edits.story += &format!("\nharm {file:?}");
    }

    fn check(&mut self) {
        let out = if self.random.usize(..6) == 0 { "other-out" } else { "out" };
        self.edits.story += &format!("\nbuild into {out}");
        self.compare(&self.caller.build(&self.edits, "cache", out));
    }

    fn compare(&self, outcome: &Outcome) {
        assert_eq!(*outcome, self.expected, "{}", self.edits.story);
    }
}

/// Each project goes through three sequences or more, one on top of the other.
fn run_sequences(seeds: Range<u64>, caller: Caller) {
    let count = seeds.end - seeds.start;
    let seeds = seeds.take(count.div_ceil(3).min(PROJECTS) as usize);
    let mut all: Vec<_> = seeds.map(|seed| Checkout::new(seed, caller)).collect();
    for index in (0..all.len()).cycle().take(count as usize) {
        all[index].check_settled();
        all[index].edit();
    }
    all.iter_mut().for_each(Checkout::check_settled);
}

#[test]
fn through_the_engine() {
    run_sequences(seeds(60), Caller::ThisProcess);
}

#[test]
fn through_the_command_line() {
    let seeds = seeds(18);
    // Others than the engine's.
    run_sequences(seeds.start + (1 << 32)..seeds.end + (1 << 32), Caller::CommandLine);
}

/// A process that runs on keeps its target.
fn edits_of_files(edits: &mut Edits) -> Vec<Edit> {
    edits.kinds().into_iter().filter(|&kind| kind != Edit::ChangeTarget).collect()
}

#[test]
fn through_the_watcher() {
    for seed in seeds(1) {
        let (_folder, mut edits) = project(seed);
        let mut watch = Watch::start(&mut cargo_assets(&edits, "watch", "cache", "out"));
        watch.until("the first build", |_| true);
        for kind in edits_of_files(&mut edits) {
            edits.apply(kind);
            let expected = Caller::CommandLine.clean(&edits);
            watch.until(&edits.story, |it| Outcome::of_json(it, &edits, "out") == expected);
        }
    }
}

fn edited_game(name: &str, seed: u64) -> (Game, Edits) {
    let game = Game::new(name);
    game.write("build.rs", r#"fn main() { asset_build::Build::new().mount("art", "art").run() }"#);
    let manifest = game.read("Cargo.toml").replace("[features]\n", "[features]\nextra = []\n");
    game.write("Cargo.toml", manifest);
    let edits = Edits::new(game.path(""), seed);
    (game, edits)
}

/// Each command for a probe, with its answer after a clean build. `None` if that fails.
fn expected_of_game(edits: &Edits) -> Option<Vec<(String, String)>> {
    let assets = edits.build("clean").cook().0;
    let _ = fs::remove_dir_all(edits.path("clean"));
    let question = |CookedAsset { path, bytes, .. }| {
        let mut hasher = DefaultHasher::new();
        bytes[..].hash(&mut hasher);
        (format!("digest {path}"), format!("{} {:x}", bytes.len(), hasher.finish()))
    };
    Some(assets?.into_iter().map(question).collect())
}

#[test]
fn through_a_live_game() {
    for seed in seeds(1) {
        let (game, mut edits) = edited_game("random-live", seed);
        let mut probe = Probe::start(&game, "--features dev");
        probe.ask("text list.txt");
        for kind in edits_of_files(&mut edits) {
            edits.apply(kind);
            println!("{}", edits.story);
            for (question, answer) in expected_of_game(&edits).into_iter().flatten() {
                probe.until(&question, &answer);
            }
        }
    }
}

#[test]
fn through_cargo() {
    for seed in seeds(1) {
        let (mut game, mut edits) = edited_game("random-sealed", seed);
        drop(Probe::start(&game, ""));
        for kind in Edit::DATED.into_iter().chain(Edit::UNDATED) {
            edits.apply(kind);
            // No other target is installed, and only a release build looks past the times.
            edits.target.triple = Target::default().triple;
            edits.target.release |= Edit::UNDATED.contains(&kind);
            let Target { release, features, platform, .. } = &edits.target;
            game = game.env("ASSET_BUILD_PLATFORM", platform);
            let features = features.iter().map(String::as_str).chain(release.then_some("release"));
            let flags: String = features.map(|name| format!(" --features {name}")).collect();

            let Some(expected) = expected_of_game(&edits) else {
                game.error(&format!("build {flags}"));
                continue;
            };
            let mut probe = Probe::launch(&game, &game.build(&flags));
            for (question, answer) in &expected {
                assert_eq!(probe.ask(question), *answer, "{question}\n{}", edits.story);
            }
            for path in probe.ask("all").split('\t') {
                let is_expected = expected.iter().any(|it| it.0 == format!("digest {path}"));
                assert!(is_expected, "`{path}` is left over\n{}", edits.story);
            }
        }
    }
}

/// Cargo keeps the value of each variable that it watches in its target folder.
#[test]
fn cargo_watches_the_address_of_the_shared_cache_unless_it_holds_a_secret() {
    let (_folder, edits) = project(0);
    let is_watched = |url: &str| {
        let output = build_script(&edits, "cache", "out").env("ASSET_BUILD_REMOTE", url).output();
        let directives = String::from_utf8(output.unwrap().stdout).unwrap();
        directives.lines().any(|line| line == "cargo::rerun-if-env-changed=ASSET_BUILD_REMOTE")
    };
    assert!(is_watched("") && is_watched("none://cache/team"));
    assert!(!is_watched(&format!("none://builder:{SECRET}@cache/team")));
    assert!(!is_watched(&format!("none://cache/team?token={SECRET}")));
}

#[test]
fn a_release_build_is_always_rerun_unless_cargo_downloaded_the_package() {
    let folder = TempDir::new().unwrap();
    let is_always_rerun = |place, release| {
        let mut edits = Edits::new(folder.path().join(place), 0);
        edits.target.release = release;
        fs::write(edits.path("Cargo.toml"), "").unwrap();
        let mut script = build_script(&edits, "cache", "out");
        let output = script.env("CARGO_HOME", folder.path()).output().unwrap();
        let directives = String::from_utf8(output.stdout).unwrap();
        let mut paths =
            directives.lines().flat_map(|it| it.strip_prefix("cargo::rerun-if-changed="));
        paths.any(|path| !fs::exists(path).unwrap())
    };
    assert!(is_always_rerun("release", true));
    assert!(!is_always_rerun("debug", false));
    assert!(!is_always_rerun("registry/src/pack-1.0.0", true));
}

#[test]
fn the_parts_of_a_pack_file_do_not_keep_an_earlier_order() {
    let (_folder, edits) = project(0);
    let build = |out| {
        let mut script = build_script(&edits, "cache", out);
        let output = script.env("DEP_ASSET_RUNTIME_PACKED", "true").output().unwrap();
        let mut outcome = Caller::BuildScript.outcome(&output, &edits, out);
        outcome.out.retain(|path, _| path.extension().is_some_and(|it| it == "pack"));
        assert!(!outcome.out.is_empty(), "{outcome:?}");
        outcome
    };
    write(&edits.path("Cargo.toml"), "");
    write(&edits.path("assets/0.txt"), "first, and then last");
    build("out");
    fs::rename(edits.path("assets/0.txt"), edits.path("assets/z.txt")).unwrap();
    assert_eq!(build("out"), build("clean"));
}

#[test]
fn a_script_function_that_was_chosen_by_the_target_is_not_taken_for_another() {
    let project = Project::with(&[("build.rhai", r#"generate("a.txt", || chosen());"#)]);
    for triple in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"] {
        let register = move |engine: &mut Engine| _ = engine.register_fn("chosen", move || triple);
        let cooked = project.cook_with(|build| build.target(target(triple)).script_api(register));
        assert_eq!(cooked.bytes("a.txt"), triple.as_bytes());
    }
}
