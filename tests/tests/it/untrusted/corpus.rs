//! Damaged copies of real files.

use std::fs;

use asset_tests::{Project, corpus, damaged, effort, files};

#[test]
fn damaged_real_files_are_refused_or_give_sound_products() {
    let Some(corpus) = corpus("") else { return };
    let mut small = files(&corpus);
    small.retain(|file| (1..32_000).contains(&file.metadata().unwrap().len()));
    let mut random = fastrand::Rng::with_seed(1);
    random.shuffle(&mut small);

    for extension in ["fbx", "glb", "gltf", "obj", "stl", "png", "ogg", "wav"] {
        let originals = small.iter().filter(|it| it.extension().is_some_and(|it| it == extension));
        let mut refused = 0;
        for original in originals.take(3 * effort() as usize) {
            println!("damaging {}", original.display());
            let rules = r#"shun("*.bin"); settings("**", #{ format: "lossless", max_size: 8 });"#;
            let project = Project::with(&[("build.rhai", rules)]);
            for companion in ["bin", "mtl"].map(|it| original.with_extension(it)) {
                companion.exists().then(|| project.copy(companion, ""));
            }
            let file = fs::read(original).unwrap();
            for seed in 0..20 {
                project.write(&format!("{seed}.{extension}"), damaged(&file, seed));
            }
            refused += project.assert_no_panic();
        }
        assert_ne!(refused, 0, "{extension}");
    }
}
