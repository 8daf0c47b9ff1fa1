//! After random edits, an incremental build equals a clean one. `ASSET_TESTS_SEQUENCES` runs more.

use std::fs;

use asset_build::{Build, Target};
use asset_tests::edits::Edits;
use asset_tests::{Project, target};

#[test]
fn an_incremental_build_equals_a_clean_one() {
    let sequences =
        std::env::var("ASSET_TESTS_SEQUENCES").map_or(12, |count| count.parse().unwrap());
    for seed in 0..sequences {
        let project = Project::new();
        let mut edits = Edits::new(project.root(), seed);
        for step in 0..10 {
            let edit = edits.apply();
            let target: Target =
                target(["x86_64-unknown-linux-gnu", "wasm32-unknown-unknown"][step / 3 % 2]);
            let cook = |build: Build| {
                let (assets, report) = build.target(target.clone()).cook();
                let assets = assets.into_iter().flatten();
                let assets: Vec<_> = assets
                    .map(|it| (it.path, it.settings, it.links, it.header, it.bytes))
                    .collect();
                (assets, report.errors, report.warnings)
            };
            let clean = project.beside("clean");
            let _ = fs::remove_dir_all(&clean);
            let expected = cook(project.build().cache(clean));
            assert!(cook(project.build()) == expected, "seed {seed}, edit {step}: {edit}");
        }
    }
}
