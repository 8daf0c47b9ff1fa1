//! Seeded properties of paths and handles.

use std::collections::BTreeMap;

use asset_runtime::{AssetPath, Text, Texture};
use asset_tests::Project;
use asset_tests::samples::png;
use fastrand::Rng;

/// Text that is already composed, so that it must come back exactly.
fn awkward(random: &mut Rng) -> String {
    let pieces = [
        "a", "Z", "?", "#", "&", "=", "%", "%41", " ", "é", "木", "🎮", "\\", "\n", "\"", "+", ",",
        "x.y",
    ];
    (0..random.usize(1..5)).map(|_| random.choice(pieces).unwrap()).collect()
}

#[test]
fn parsing_inverts_printing() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..5000 * asset_tests::effort() {
        let source = (0..random.usize(1..4)).map(|_| awkward(random)).collect::<Vec<_>>().join("/");
        let settings: BTreeMap<_, _> =
            (0..random.usize(..3)).map(|_| (awkward(random), awkward(random))).collect();
        let label = random.bool().then(|| awkward(random));

        let path = AssetPath::new(&source, &settings, label.as_deref());
        let parsed: AssetPath = path.to_string().parse().unwrap();
        assert_eq!(parsed, path);
        assert_eq!((&*parsed.source(), parsed.label().as_deref()), (&*source, label.as_deref()));
        assert!(parsed.settings().map(|(key, value)| (key.into(), value.into())).eq(settings));
    }
}

#[test]
fn any_text_is_refused_or_reaches_its_canonical_form_in_one_step() {
    let random = &mut Rng::with_seed(2);
    let pieces = [
        "a", "/", "\\", ".", "..", "?", "#", "&", "=", "%", "%2F", "%2E", "%FF", "%C3", "e",
        "\u{301}", "%CC%81",
    ];
    for _ in 0..50_000 * asset_tests::effort() {
        let text: String = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
        if let Ok(path) = text.parse::<AssetPath>() {
            assert_eq!(path.as_str().parse(), Ok(path), "{text:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn every_file_name_has_a_handle_whose_text_finds_it() {
    let (project, random) = (Project::new(), &mut Rng::with_seed(3));
    let names: Vec<String> = (0..200).map(|_| awkward(random) + ".txt").collect();
    names.iter().for_each(|name| project.write(name, name));
    let cooked = project.cook();
    for name in &names {
        let handle = cooked.handle::<Text>(AssetPath::plain(name).as_str());
        assert_eq!((handle.get().as_str(), &*handle.path().source()), (&**name, &**name));
    }
}

type Layer = BTreeMap<&'static str, &'static str>;

/// Each key, and its values. The first is the default.
const KEYS: [(&str, &[&str]); 4] = [
    ("mips", &["false", "true"]),
    ("max_size", &["none", "2", "4"]),
    ("filter", &["linear", "nearest"]),
    ("alpha_cutoff", &["none", "0.5", "0.50"]),
];

fn layer(random: &mut Rng) -> Layer {
    let pick =
        |(key, values): (_, &[_])| random.bool().then(|| (key, *random.choice(values).unwrap()));
    KEYS.into_iter().filter_map(pick).collect()
}

fn spell(layer: &Layer, pair: impl Fn(&str, &str) -> String, between: &str) -> String {
    layer.iter().rev().map(|(key, value)| pair(key, value)).collect::<Vec<_>>().join(between)
}

#[test]
fn handles_are_equal_exactly_when_source_and_resolved_settings_are() {
    let random = &mut Rng::with_seed(4);
    let map = |layer: &Layer| spell(layer, |key, value| format!("{key}: {value:?}"), ", ");
    for _ in 0..20 {
        let (project, folder) = (Project::new(), layer(random));
        let (mut rules, mut spellings) =
            (format!("settings(\"*\", #{{ {} }});", map(&folder)), vec![]);
        for source in ["a.png", "b.png"] {
            let sidecar = layer(random);
            project.write(source, png(4, 4, [0; 3]));
            let lines = spell(&sidecar, |key, value| format!("{key} = {value:?}"), "\n");
            project.write(&format!("{source}.asset.toml"), lines);
            for variant in (0..12).map(|_| layer(random)) {
                rules += &format!("variant({source:?}, #{{ {} }});", map(&variant));
                let resolved = KEYS.map(|(key, values)| {
                    let set = [&variant, &sidecar, &folder].into_iter().find_map(|it| it.get(key));
                    set.unwrap_or(&values[0]).trim_end_matches('0')
                });
                let query = spell(&variant, |key, value| format!("{key}={value}"), "&");
                spellings.push((format!("{source}?{query}"), (source, resolved)));
            }
        }
        project.write("build.rhai", rules);

        let cooked = project.cook();
        for (text, identity) in &spellings {
            let handle = cooked.handle::<Texture>(text);
            assert_eq!(cooked.handle(handle.as_str()), handle);
            for (other, theirs) in &spellings {
                assert_eq!(
                    handle == cooked.handle(other),
                    identity == theirs,
                    "{text} and {other}"
                );
            }
        }
    }
}

#[test]
fn a_define_is_text_even_where_it_looks_like_a_number() {
    let cooked = Project::with(&[
        (
            "a.frag",
            "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }",
        ),
        ("build.rhai", r#"variant("a.frag", #{ defines: #{ N: 1 } });"#),
    ])
    .cook();
    let finds = |path| cooked.find::<asset_runtime::Shader>(path).is_ok();
    assert_eq!(["a.frag?defines.N=1", "a.frag?defines.N=1.0"].map(finds), [true, false]);
}
