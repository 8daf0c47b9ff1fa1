//! `cargo assets build` on trees of 1,000 to 100,000 files, beside `find`.

use std::cell::Cell;
use std::process::Command;
use std::time::Duration;

use asset_tests::{target_dir, write};

use crate::chart::{self, Line};
use crate::inputs::{tree, tree_file};
use crate::measure::{Bytes, Cost, cost, emptied, export, in_turns};
use crate::report::{Figure, Target, compare};

const SIZES: [u64; 3] = [1000, 10_000, 100_000];

/// For this long after a save, a build reads a file whatever its size and time say.
const DISTRUST: Duration = Duration::from_millis(2100);

struct Costs {
    cold: Cost,
    /// Of writing as many files as a build from an empty cache.
    copy: Cost,
    unchanged: Cost,
    find: Cost,
}

pub fn from_small_to_large() {
    let costs = SIZES.map(measure);

    let [.., before, last] = &costs;
    let growth = Target::Within(10.0);
    for (what, before, last) in [
        ("empty cache", before.cold, last.cold),
        ("floor: cp -r", before.copy, last.copy),
        ("unchanged", before.unchanged, last.unchanged),
    ] {
        compare(&format!("100000 files, {what}"), last, "10000 files", before, growth);
        compare("  memory", last.peak, "10000 files", before.peak, growth);
    }

    let lines = |value: fn(Cost) -> f64| {
        let line = |name, cost: fn(&Costs) -> Cost| Line {
            name,
            points: SIZES.iter().zip(&costs).map(|(&x, it)| [x as f64, value(cost(it))]).collect(),
        };
        [
            line("empty cache", |it| it.cold),
            line("nothing changed", |it| it.unchanged),
            line("find", |it| it.find),
        ]
    };
    let megabytes = |cost: Cost| cost.peak.value() / Bytes(1 << 20).value();
    let panels = [("Seconds", lines(Cost::value)), ("Megabytes at the peak", lines(megabytes))];
    let file = target_dir().join("growth.svg");
    write(&file, chart::svg("files", &panels));
    println!("The chart is {}", file.display());
}

fn measure(files: u64) -> Costs {
    let project = tree(files);
    std::thread::sleep(DISTRUST);
    let build = || cost(&export(&project));
    let cold = build();
    let written = ["cache", "out"].map(|folder| project.beside(folder));
    let copy =
        cost(Command::new("cp").arg("-r").args(written).arg(emptied(project.beside("copy"))));
    compare(
        &format!("{files} files, empty cache"),
        cold,
        "cp -r of what it wrote",
        copy,
        Target::None,
    );
    // The first of these learns the stamps of what was written.
    std::thread::sleep(DISTRUST);
    build();

    let find = || cost(Command::new("find").arg(project.root()).args(["-printf", "%s %T@ %p\n"]));
    let [unchanged, find] = in_turns(5, [&build, &find]);

    let seed = Cell::new(files);
    let [changed] = in_turns(
        3,
        [&|| {
            let (path, sprite) = tree_file(0, seed.replace(seed.get() + 1));
            project.write(&path, sprite);
            build()
        }],
    );
    // The target grants the file's own cook, which is at most a whole build of that file alone.
    let cook = cost(&export(&tree(1))).value() / unchanged.value();

    compare(&format!("{files} files, unchanged"), unchanged, "find", find, Target::Within(2.0));
    compare("  one changed", changed, "unchanged", unchanged, Target::Within(1.25 + cook));
    Costs { cold, copy, unchanged, find }
}
