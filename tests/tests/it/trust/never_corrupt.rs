//! Whatever befalls a build or its cache, the next build is right.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, thread};

use asset_runtime::Text;
use asset_tests::edits::Edit;
use asset_tests::samples::noise;
use asset_tests::{Project, assert_says, damaged, files, skip, tool, tree, write};
use fastrand::Rng;

use super::Caller::{self, BuildScript, CommandLine, ThisProcess};
use super::{SETTLED, UNDER_TEST, project, seeds};

/// `inner`, as the last arguments of `outer`.
fn wrapped(mut outer: Command, inner: &Command) -> Command {
    outer.current_dir(inner.get_current_dir().unwrap()).env_clear();
    outer.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer.env("PATH", env::var_os("PATH").unwrap());
    outer.arg(inner.get_program()).args(inner.get_args());
    outer
}

/// Writes what it sees of every thread to the file `trace`.
fn strace(options: &[&str]) -> Option<Command> {
    let mut command = Command::new(tool("strace")?);
    command.args(["--follow-forks", "--quiet=all", "--output=trace"]).args(options);
    Some(command)
}

/// Runs `script` with mounts of its own, which bind root as they do any other user.
fn with_own_mounts(script: &str) -> Option<Command> {
    let unshare = tool("unshare")?;
    let command = |script| {
        let mut command = Command::new(&unshare);
        command.args(["--map-root-user", "--mount", "sh", "-ec", script, "sh"]);
        command
    };
    if !command("true").status().unwrap().success() {
        skip("this system gives no mount namespaces");
        return None;
    }
    Some(command(script))
}

/// Each seed is one build that was really killed, as it was about to change the disk.
fn kill_builds(caller: Caller, count: u64) {
    let (_folder, mut edits) = project(seeds(count).start);
    for seed in seeds(count) {
        let mut random = Rng::with_seed(seed);
        loop {
            (0..3).for_each(|_| edits.apply_any());
            for folder in ["cache", "out"].into_iter().filter(|_| random.usize(..3) == 0) {
                let _ = fs::remove_dir_all(edits.path(folder));
            }
            let calls = ["write", "write", "/^rename", "/^rename", "/^(unlink|rmdir)", "/^mkdir"];
            let (call, scale) = (random.choice(calls).unwrap(), random.u32(1..6));
            let moment = format!("{call}:signal=KILL:when={}", random.u32(1..=1 << scale));
            let options = [&*format!("--trace={call}"), &format!("--inject={moment}")];
            let Some(strace) = strace(&options) else { return };
            let output = wrapped(strace, &caller.command(&edits, "cache", "out")).output().unwrap();
            edits.story += &format!("\nbuild with {moment}");
            if output.status.signal() == Some(9) {
                break;
            }
            caller.outcome(&output, &edits, "out");
        }
        // What the killed build began may no longer be wanted.
        (0..random.usize(..3)).for_each(|_| edits.apply_any());
        assert_eq!(caller.build(&edits, "cache", "out"), caller.clean(&edits), "{}", edits.story);
        edits.story = format!("seed {}", seed + 1);
    }
}

#[test]
fn an_export_may_be_killed_at_any_moment() {
    kill_builds(CommandLine, 10);
}

#[test]
fn a_build_script_may_be_killed_at_any_moment() {
    kill_builds(BuildScript, 4);
}

#[test]
fn a_full_disk_gives_the_right_export_or_says_that_it_is_full() {
    fill_the_disk(CommandLine);
}

#[test]
fn a_full_disk_gives_the_right_out_dir_or_says_that_it_is_full() {
    fill_the_disk(BuildScript);
}

fn fill_the_disk(caller: Caller) {
    let (_folder, edits) = project(0);
    let expected = caller.clean(&edits);
    fs::create_dir(edits.path("disk")).unwrap();
    let mut failures = 0;
    for pages in (1..).step_by(11) {
        let script = format!(
            r#"rm -rf first out; mount -t tmpfs -o nr_blocks={pages} tmpfs disk
            if "$@" >first.txt && ! grep -q cargo::error first.txt; then cp -r disk/out first; fi
            mount -o remount,size=64m disk; "$@"; cp -r disk/out out"#
        );
        let Some(shell) = with_own_mounts(&script) else { return };
        let build = caller.command(&edits, "disk/cache", "disk/out");
        let output = wrapped(shell, &build).output().unwrap();
        assert_eq!(caller.outcome(&output, &edits, "out"), expected, "{pages} pages");
        if edits.path("first").exists() {
            assert_eq!(tree(&edits.path("first")), expected.out, "{pages} pages");
            break;
        }
        let report = fs::read_to_string(edits.path("first.txt")).unwrap();
        assert_says(&report, &["No space left", "check the free space"]);
        failures += 1;
    }
    assert!(failures > 2);
}

#[test]
fn a_read_only_cache_costs_one_warning_even_if_it_is_damaged() {
    let (_folder, mut edits) = project(0);
    CommandLine.build(&edits, "cache", "out");
    for blob in files(&edits.path("cache/blobs")).iter().step_by(2) {
        fs::write(blob, vec![b'?'; blob.metadata().unwrap().len() as usize]).unwrap();
    }
    edits.apply(Edit::WriteScript);

    let Some(shell) = with_own_mounts(r#"mount -o bind,ro cache cache; exec "$@""#) else { return };
    let output = wrapped(shell, &CommandLine.command(&edits, "cache", "new")).output().unwrap();
    let mut outcome = CommandLine.outcome(&output, &edits, "new");
    let warning = outcome.warnings.iter().position(|it| it.contains("Read-only file system"));
    outcome.warnings.remove(warning.unwrap_or_else(|| panic!("{outcome:?}")));
    assert_eq!(outcome, CommandLine.clean(&edits));
}

#[test]
fn any_files_of_the_cache_may_be_damaged_at_once() {
    let (_folder, edits) = project(0);
    let expected = ThisProcess.build(&edits, "cache", "out");
    for seed in seeds(10) {
        let mut random = Rng::with_seed(seed);
        for file in files(&edits.path("cache")) {
            let mut bytes = fs::read(&file).unwrap();
            let place = random.usize(..bytes.len().max(1));
            match random.usize(..6) {
                0 => fs::remove_file(file).unwrap(),
                1 => fs::write(file, &bytes[..place]).unwrap(),
                2 if !bytes.is_empty() => {
                    bytes[place] ^= 1 << random.u8(..8);
                    fs::write(file, bytes).unwrap();
                }
                _ => {}
            }
        }
        fs::remove_dir_all(edits.path("out")).unwrap();
        assert_eq!(ThisProcess.build(&edits, "cache", "out"), expected, "seed {seed}");
    }
}

/// Records also come from the shared cache. One that lies may spoil a product, but no more.
#[test]
fn a_record_with_a_forged_checksum_causes_no_panic() {
    let (folder, edits) = project(0);
    ThisProcess.build(&edits, "cache", "out");
    let records = files(&edits.path("cache/steps"));
    let records: Vec<_> = records.iter().map(|file| (file, fs::read(file).unwrap())).collect();
    let forge = |body: &[u8]| [blake3::hash(body).as_bytes(), body].concat();
    assert!(records.iter().all(|(_, bytes)| forge(&bytes[blake3::OUT_LEN..]) == *bytes));

    for seed in seeds(20) {
        let _ = fs::remove_dir_all(edits.path("cache/stamps"));
        let mut random = Rng::with_seed(seed);
        for (file, bytes) in &records {
            let forged = forge(&damaged(&bytes[blake3::OUT_LEN..], random.u64(..)));
            fs::write(file, if random.usize(..3) == 0 { &forged } else { bytes }).unwrap();
        }
        ThisProcess.build(&edits, "cache", "out");
    }
    let beside = fs::read_dir(&folder).unwrap().count();
    assert_eq!(beside, ["art", "assets", "cache", "out", "spare"].len());
}

#[test]
fn a_damaged_list_of_an_export_gives_the_right_export_or_an_error() {
    let (_folder, edits) = project(0);
    let expected = ThisProcess.build(&edits, "cache", "out");
    let list = fs::read(edits.path("out/assets.json")).unwrap();
    for seed in seeds(20) {
        write(&edits.path("out/assets.json"), damaged(&list, seed));
        let outcome = ThisProcess.build(&edits, "cache", "out");
        assert!(outcome == expected || !outcome.errors.is_empty(), "seed {seed}");
    }
}

#[test]
fn eight_builds_and_gc_share_one_cache() {
    for seed in seeds(1) {
        let (_folder, edits) = project(seed);
        let expected = CommandLine.clean(&edits);
        // Each folder is the aim of two of them.
        let outs = ["1", "1", "2", "2", "3", "3", "4", "4"];
        let start = |out| CommandLine.command(&edits, "cache", out).stdout(Stdio::piped()).spawn();
        let builds = outs.map(|out| start(out).unwrap());
        let builds = thread::spawn(|| builds.map(|build| build.wait_with_output().unwrap()));
        while !builds.is_finished() {
            let mut gc = Command::new(UNDER_TEST);
            gc.args(["gc", "--max-size", "0", "--cache"]).arg(edits.path("cache"));
            assert!(gc.output().unwrap().status.success());
        }
        for (output, out) in builds.join().unwrap().iter().zip(outs) {
            assert_eq!(CommandLine.outcome(output, &edits, out), expected);
        }
        assert_eq!(CommandLine.build(&edits, "cache", "next"), expected);
    }
}

#[test]
fn sources_may_be_edited_while_a_build_reads_them() {
    for seed in seeds(3) {
        let (_folder, mut edits) = project(seed);
        let mut build = CommandLine.command(&edits, "cache", "out");
        let mut build = build.stdout(Stdio::null()).spawn().unwrap();
        let status = loop {
            match build.try_wait().unwrap() {
                Some(status) => break status,
                None => edits.apply_any(),
            }
            thread::sleep(SETTLED / 200);
        };
        assert!(matches!(status.code(), Some(0 | 1)), "{status}");
        assert_eq!(CommandLine.build(&edits, "cache", "out"), CommandLine.clean(&edits));
    }
}

/// Renaming a folder leaves the stamps of its files as they were.
#[test]
fn a_folder_that_is_swapped_during_a_build_leaves_no_wrong_hash_behind() {
    fn swap(root: &Path) {
        for (from, to) in [("a", "c"), ("b", "a"), ("c", "b")] {
            fs::rename(root.join(from), root.join(to)).unwrap();
        }
    }
    let project = Project::with(&[("a/x.txt", "a"), ("b/x.txt", "b")]);
    thread::sleep(SETTLED);
    let (root, once) = (project.root(), std::sync::Once::new());
    project.cook_with(|build| {
        build.generate("swap.txt", move |_| {
            once.call_once(|| swap(&root));
            Ok("")
        })
    });
    swap(&project.root());
    assert_eq!(project.cook().get::<Text>("a/x.txt").as_str(), "a");
}

#[test]
fn place_and_threads_do_not_shape_an_export() {
    let export = |jobs| {
        let (_folder, edits) = project(0);
        // Large enough to be encoded and compressed in parts.
        for (name, side, settings) in [("flat", 1100, ""), ("gpu", 90, "format='gpu'\nmips=true")] {
            let pixels = noise(1, 999).into_iter().cycle().take(side * side * 3).collect();
            let image = image::RgbImage::from_raw(side as u32, side as u32, pixels).unwrap();
            image.save(edits.path(&format!("art/{name}.png"))).unwrap();
            write(&edits.path(&format!("art/{name}.png.asset.toml")), settings);
        }
        let mut build = CommandLine.command(&edits, "cache", "out");
        CommandLine.outcome(&build.args(["--jobs", jobs]).output().unwrap(), &edits, "out")
    };
    let one = export("1");
    assert!(one.errors.is_empty(), "{one:?}");
    assert_eq!(one, export("7"));
}

#[test]
fn place_times_and_order_do_not_shape_what_a_game_links() {
    let ((_first, original), (_second, copy)) = (project(0), project(0));
    for (age, file) in (0..).zip(files(&copy.path("assets")).iter().rev()) {
        let bytes = fs::read(file).unwrap();
        fs::remove_file(file).unwrap();
        write(file, bytes);
        fs::File::open(file).unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(age)).unwrap();
    }
    let [original, copy] = [original, copy].map(|edits| BuildScript.clean(&edits));
    assert!(original.out.keys().any(|file| file.extension().is_some_and(|it| it == "a")));
    assert_eq!(original, copy);
}

#[test]
fn nothing_is_changed_but_the_cache_and_our_own_output() {
    const READS: [&str; 6] = ["stat", "access", "readlink", "execve", "getcwd", "O_RDONLY"];
    for caller in [CommandLine, BuildScript] {
        let (_folder, mut edits) = project(0);
        let foreign = ["out/mine.txt", "out/thing/mine.txt", "cache/blobs/mine.txt", "mine.txt"];
        foreign.iter().for_each(|file| write(&edits.path(file), "mine"));
        let claims = r#"{ "version": 1, "assets": [{ "file": "../mine.txt" }] }"#;
        write(&edits.path("out/assets.json"), claims);

        for kind in [Edit::SwapFileAndFolder, Edit::SwapRoot, Edit::WriteScript] {
            edits.apply(kind);
            let Some(strace) = strace(&["--trace=%file"]) else { return };
            let mut build = wrapped(strace, &caller.command(&edits, "cache", "out"));
            let output = build.env("ASSET_BUILD_CACHE_SIZE", "1").output().unwrap();
            assert_eq!(caller.outcome(&output, &edits, "out").errors, [""; 0]);

            let trace = fs::read_to_string(edits.path("trace")).unwrap();
            let changes = trace.lines().filter(|line| !READS.iter().any(|it| line.contains(it)));
            let paths: Vec<_> = changes.flat_map(|it| it.split('"').skip(1).step_by(2)).collect();
            assert!(!paths.is_empty());
            for path in paths {
                let is_in = |folder| Path::new(path).starts_with(edits.path(folder));
                assert!((is_in("cache") || is_in("out")) && !path.contains("/../"), "{path}");
            }
        }
        assert!(foreign.iter().all(|file| fs::read(edits.path(file)).unwrap() == b"mine"));
    }
}
