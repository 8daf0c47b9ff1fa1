//! `watch`, `verify` and `gc`, and the cache's own trimming.

use std::fs::{self, File, FileTimes};
use std::time::{Duration, SystemTime};

use asset_tests::{Project, Watch, assert_says, files, write};
use serde_json::Value;

use super::{Run, on_root};

fn cache_size(project: &Project) -> u64 {
    files(&project.beside("cache")).iter().map(|file| file.metadata().unwrap().len()).sum()
}

fn ran(project: &Project) -> Value {
    on_root(project, &["check"]).json(0)["ran"].take()
}

#[test]
fn gc_removes_the_oldest_first_and_nothing_foreign() {
    let project = Project::new();
    project.write("a.bin", [1; 50_000]);
    ran(&project);
    let long_ago = SystemTime::now() - Duration::from_secs(1_000_000);
    for file in files(&project.beside("cache")) {
        let times = FileTimes::new().set_accessed(long_ago).set_modified(long_ago);
        File::options().write(true).open(file).unwrap().set_times(times).unwrap();
    }
    project.write("a.bin", [2; 50_000]);
    ran(&project);

    assert_eq!(on_root(&project, &["gc"]).json(0)["removed_files"], 0);
    assert_says(&on_root(&project, &["gc", "--max-size", "60 kB"]).text(0), &["Removed"]);
    assert!(cache_size(&project) <= 60_000);
    assert_eq!(ran(&project), 0);

    write(&project.beside("cache/steps/notes.txt"), "mine");
    assert_eq!(on_root(&project, &["gc", "--max-size", "0"]).json(0)["kept_bytes"], 0);
    assert!(project.beside("cache/steps/notes.txt").exists());
    assert_eq!(ran(&project), 1);
    assert_says(&on_root(&project, &["gc", "--max-size", "big"]).text(1), &["500 MB"]);
}

#[test]
fn the_cache_keeps_to_its_size_but_spares_what_the_build_uses() {
    let project = Project::new();
    let build = |size| on_root(&project, &["check"]).env("ASSET_BUILD_CACHE_SIZE", size).json(0);
    project.write("old.bin", [0; 20_000]);
    for version in 1..=12 {
        project.write("new.bin", [version; 20_000]);
        assert_eq!(build("100 kB")["ran"], if version == 1 { 2 } else { 1 });
        assert!(cache_size(&project) <= 100_000);
    }
    project.write("new.bin", [13; 20_000]);
    build("1 kB");
    assert_eq!(ran(&project), 0);
    assert_says(&build("much")["warnings"].to_string(), &["ASSET_BUILD_CACHE_SIZE"]);
}

#[test]
fn watch_keeps_a_folder_current_through_errors() {
    let project = Project::with(&[("a.txt", "one")]);
    let mut watch = Watch::start(&mut on_root(&project, &["watch", "--out", "out", "--json"]));
    let holds = |name, text: &str| {
        fs::read(project.beside("out").join(name)).is_ok_and(|it| it == text.as_bytes())
    };

    watch.until("the first build", |_| holds("a.txt", "one"));
    project.write("a.txt", "two");
    watch.until("a save", |_| holds("a.txt", "two"));
    project.write("b.png", "no image");
    watch.until("an error", |report| report["errors"][0]["path"] == "b.png");
    project.remove("b.png");
    project.remove("a.txt");
    project.write("new/c.txt", "three");
    watch.until("a new folder", |_| holds("new/c.txt", "three") && !holds("a.txt", "two"));
}

#[test]
fn verify_cooks_everything_again_and_leaves_the_cache_as_it_was() {
    let project = Project::with(&[("build.rhai", r#"generate("a.txt", || "a");"#)]);
    super::add_sign(&project);
    assert_eq!(ran(&project), 4);
    let before = files(&project.beside("cache/blobs"));
    let report = on_root(&project, &["verify"]).json(0);
    assert_eq!([&report["steps"], &report["ran"]], [4, 4]);
    assert_eq!(files(&project.beside("cache/blobs")), before);
}
