//! Whatever a game is handed, it gets the right bytes or an error.

use std::fs;

use asset_tests::{Probe, assert_says, damaged, effort};

use super::{HEADER, ROW, export, install, player, replace, set};

const ROUNDS: u64 = 1000;

/// A copy with rows that take each other's place, or numbers at their edges.
fn forged(file: &[u8], rows: usize, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut copy = file.to_vec();
    let (length, table) = (file.len() as u64, file.len() - rows * ROW);
    for _ in 0..random.usize(1..=2) {
        let [row, other] = [(); 2].map(|()| table + ROW * random.usize(..rows));
        let edges = [0, length / ROW as u64, table as u64, length, 1 << 32, u64::MAX / ROW as u64];
        let number = random.choice(edges).unwrap().wrapping_add_signed(random.i64(-2..=2));
        match random.usize(..6) {
            0 => copy.copy_within(other..other + ROW, row),
            1 => copy.copy_within(other + 16..other + ROW, row + 16),
            field => set(&mut copy, [16, 24, row + 16, row + 24][field - 2], number),
        }
    }
    copy
}

#[test]
fn no_damage_gives_a_wrong_product_or_a_crash() {
    let assets = [("a", "left"), ("b", "lift"), ("c", "exactly 16 bytes"), ("d", "x")];
    let game = player("fuzzed", "", &assets);
    export(&game, "--root assets --pack-files fuzzed");
    let good = fs::read(game.path("dist/fuzzed.pack")).unwrap();
    let mut probe = Probe::launch(&game, &install(&game));

    let files = (0..ROUNDS * effort())
        .flat_map(|seed| [damaged(&good, seed), forged(&good, assets.len(), seed)]);
    let (mut refused, mut partly_read, mut forged_and_opened) = (0, 0, 0);
    for (round, file) in files.enumerate() {
        let skew = round % 3;
        replace(&game, "file", [&vec![0; skew], &file[..]].concat());
        let open = match skew {
            0 => "bytes fuzzed.pack file".into(),
            _ => format!("range fuzzed.pack file {skew} {}", file.len()),
        };
        if probe.ask(&open) != "ok" {
            assert_ne!(file, good);
            refused += 1;
            continue;
        }
        let read = assets.iter().filter(|(path, text)| {
            let answer = probe.ask(&format!("get {path}"));
            assert!(answer == *text || answer.contains("is damaged"), "{round}: {answer}");
            answer == *text
        });
        if read.count() == assets.len() {
            continue;
        }
        if file[..HEADER] == good[..HEADER] {
            assert_says(&probe.ask("verify fuzzed.pack"), &["is damaged"]);
            partly_read += 1;
        } else {
            // This may pass: a forged header can leave out rows, and none of the rest is wrong.
            probe.ask("verify fuzzed.pack");
            forged_and_opened += 1;
        }
    }
    assert!(refused > 100 && partly_read > 100, "{refused} {partly_read}");
    assert!(forged_and_opened > 0, "the forged headers never get past their checksum");
}
