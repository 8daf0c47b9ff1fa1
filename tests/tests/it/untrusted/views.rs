//! Products that are damaged on their way to a view. Those in pack files are in `games`.

use std::collections::BTreeSet;
use std::io::Read;
use std::num::NonZeroUsize;
use std::{env, panic, thread};

use asset_runtime::Kind;
use asset_runtime::wire::{Described, Name, Reply};
use asset_tests::samples::{as_png, noisy_png};
use asset_tests::{Cooked, Project, assert_says, assert_view_holds, damaged, effort, fixture};

use super::{TWO_GB, capped};

const RULES: &str = r#"
    atlas("icons.atlas", "icons");
    settings("a.png", #{ mips: true });
    variant("a.png", #{ format: "bc1" });
    variant("a.png", #{ format: "png", mips: false });
    scene_script("rover.glb", "robot");
    scene_script("arch.glb", "std/props");
    for name in ["a.json", "a.toml", "a.ron"] { generate(name, || #{ a: [1, "é"], b: #{ c: 0.5 } }); }
    generate("a.csv", || [#{ a: 1, b: "é, \"c\"" }]);
    generate("a.txt", || "één");"#;

/// Small products of every kind whose view reads them.
fn products() -> Cooked {
    let project = Project::with(&[("build.rhai", RULES)]);
    for file in [
        "formats/arm.glb",
        "formats/studio.glb",
        "stories/props/arch.glb",
        "stories/robots/rover.glb",
        "stories/scripts/robot.rhai",
        "shaders/particles.wgsl",
        "manual/assets/sounds/jump.ogg",
    ] {
        project.copy(fixture(file), "");
    }
    project.write("a.png", noisy_png(8, 8));
    project.write("deep.png", as_png(image::ImageBuffer::from_pixel(2, 2, image::Luma([999_u16]))));
    project.write("icons/a.png", noisy_png(2, 2));
    let cooked = project.cook_with(|build| build.threads(NonZeroUsize::MIN));
    let kinds = BTreeSet::from_iter(cooked.assets().iter().map(|asset| asset.kind));
    let unread = Kind::ALL.iter().filter(|kind| !kinds.contains(kind));
    assert_eq!(Vec::from_iter(unread), [&Kind::Font, &Kind::Bytes]);
    cooked
}

#[test]
fn a_live_reply_arrives_as_it_was_sent_or_is_an_error() {
    let receive = |mut stream: &[u8]| {
        let Reply::Product { header, size, .. } = Reply::read(&mut stream, |_| {})? else {
            panic!("another reply was sent")
        };
        let mut bytes = vec![0; size];
        stream.read_exact(&mut bytes)?;
        Reply::finish(&mut stream, &bytes).map(|()| (header, bytes))
    };
    let mut seeds = 0..;
    for asset in products().assets() {
        let name = Name { text: asset.path.to_string(), kind: asset.kind };
        let (sent, mut stream) = ((asset.header.clone(), asset.bytes.clone()), Vec::new());
        let reply = Reply::Product {
            asset: Described { name, settings: asset.settings.clone() },
            revision: [0; 32],
            header: sent.0.clone(),
            links: Vec::new(),
            size: sent.1.len(),
        };
        reply.write(&sent.1, &mut stream).unwrap();
        assert_eq!(receive(&stream).unwrap(), sent);
        for seed in seeds.by_ref().take(100 * effort() as usize) {
            let received = receive(&damaged(&stream, seed));
            assert!(received.ok().is_none_or(|it| it == sent), "{}, seed {seed}", asset.path);
        }
    }
    println!("{} replies", seeds.start);
}

/// A copy in which one word is a small index or a vast size. No view reads the JSON of a GLB.
fn with_wrong_number(product: &[u8], seed: u64) -> Vec<u8> {
    let (mut copy, mut random) = (product.to_vec(), fastrand::Rng::with_seed(seed));
    let is_glb = product.starts_with(b"glTF");
    let tables = if is_glb { asset_runtime::layout::model::block(product) } else { product };
    let words = copy[product.len() - tables.len()..].as_chunks_mut().0;
    let number = [random.u32(..4), 1 << random.u32(..32), u32::MAX][random.usize(..3)];
    if let Some(word) = random.choice(words) {
        *word = number.to_le_bytes();
    }
    copy
}

/// Somebody can forge a checksum. The test runs itself again, so that the caps end only that run.
#[test]
fn past_all_checksums_a_view_may_panic_but_never_hangs_or_takes_all_memory() {
    const CAPPED: &str = "ASSET_TESTS_CAPPED";
    if env::var_os(CAPPED).is_none() {
        let mut again = capped(env::current_exe().unwrap(), TWO_GB);
        again.args([thread::current().name().unwrap(), "--exact", "--nocapture"]).env(CAPPED, "1");
        let output = again.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{output:?}");
        assert_says(&said, &["1 passed"]);
        return println!("{said}");
    }

    let cooked = products();
    cooked.assert_views_hold();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let (mut seeds, mut panics) = (0_u64.., 0);
    for (index, asset) in cooked.assets().iter().enumerate() {
        println!("forging {} from seed {}", asset.path, seeds.start);
        for seed in seeds.by_ref().take(300 * effort() as usize) {
            let mut product = [asset.header.clone(), asset.bytes.clone()];
            let part = &mut product[usize::from(asset.header.is_empty() || seed % 4 == 0)];
            *part = if seed % 3 == 0 { damaged(part, seed) } else { with_wrong_number(part, seed) };
            let handle = cooked.with_product(index, &product[0], &product[1]);
            panics += u64::from(panic::catch_unwind(|| assert_view_holds(handle)).is_err());
        }
    }
    panic::set_hook(usual_hook);
    println!("{panics} of {} products were noticed", seeds.start);
    assert!((1..seeds.start).contains(&panics));
}
