//! JSON, TOML, RON and CSV files, and the files that ship as text or bytes.

use std::collections::BTreeMap;

use asset_runtime::{Bytes, Data, DataFormat, Handle, Text};
use asset_tests::{Project, assert_says, corpus};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    name: String,
    cost: u32,
    weight: f32,
    element: Element,
    story: Option<Handle<Text>>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Element {
    Fire,
    Ice,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Shop {
    items: Vec<Item>,
}

const JSON: &str = r#"{"items": [
  {"name": "Épée, long", "cost": 12, "weight": 1.5, "element": "Fire", "story": "sword.txt"},
  {"name": "007", "cost": 7, "weight": 2, "element": "Ice"}
]}
"#;
const TOML: &str = r#"[[items]]
name = "Épée, long"
cost = 12
weight = 1.5
element = "Fire"
story = "sword.txt"

[[items]]
name = "007"
cost = 7
weight = 2
element = "Ice"
"#;
const RON: &str = r#"Shop(items: [
  // A comment.
  (name: "Épée, long", cost: 12, weight: 1.5, element: Fire, story: Some("sword.txt")),
  (name: "007", cost: 7, weight: 2.0, element: Ice, story: None),
])
"#;
const CSV: &str = r#"name,cost,weight,element,story
"Épée, long",12,1.5,Fire,sword.txt
007,7,2,Ice,
"#;
const SHOPS: [(&str, &str); 4] =
    [("shop.json", JSON), ("shop.toml", TOML), ("shop.ron", RON), ("shop.csv", CSV)];

fn shop(path: &str, content: impl AsRef<[u8]>) -> Project {
    let project = Project::with(&[("sword.txt", "Forged in a hurry.")]);
    project.write(path, content);
    project
}

fn typed(build: asset_build::Build) -> asset_build::Build {
    build.data::<Shop>("shop.*").data::<Vec<Item>>("shop.csv")
}

#[track_caller]
fn assert_holds_the_items(path: &str, content: impl AsRef<[u8]>) {
    let cooked = shop(path, content).cook_with(typed);
    let data: Data = cooked.get(path);
    let items = match data.format() {
        DataFormat::Csv => data.read::<Vec<Item>>().unwrap(),
        _ => data.read::<Shop>().unwrap().items,
    };
    let story = Some(cooked.handle("sword.txt"));
    let expected = [
        Item { name: "Épée, long".into(), cost: 12, weight: 1.5, element: Element::Fire, story },
        Item { name: "007".into(), cost: 7, weight: 2.0, element: Element::Ice, story: None },
    ];
    assert_eq!(items, expected, "{path}");
    assert_eq!(&*items[0].story.unwrap().get(), "Forged in a hurry.");
}

/// Replaces `old` in each shop, and expects an error at the line that held it.
#[track_caller]
fn assert_each_refuses(old: &str, new: &str, parts: &[&str]) {
    for (path, text) in SHOPS {
        let line = 1 + text.lines().position(|line| line.contains(old)).unwrap();
        let error = shop(path, text.replacen(old, new, 1)).error_with(typed);
        assert!(error.starts_with(&format!("{path}:{line}: ")), "line {line}: {error}");
        assert_says(&error, parts);
    }
}

#[test]
fn each_format_reads_back_typed() {
    SHOPS.iter().for_each(|(path, text)| assert_holds_the_items(path, text));
}

#[test]
fn files_may_be_saved_in_any_way() {
    for (path, text) in SHOPS {
        let marked = format!("\u{feff}{text}");
        assert_holds_the_items(path, marked.replace('\n', "\r\n"));
        assert_holds_the_items(path, text.replace('\n', "\r"));
        assert_holds_the_items(path, text.trim_end());
        assert_holds_the_items(
            path,
            Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes)),
        );
    }
}

#[test]
fn json_may_hold_comments_and_last_commas_but_ships_without() {
    let text = "// One.\n{ \"a\": [1, /* é\n */ 2,], \"b\": \"//,]\", }";
    let cooked = Project::with(&[("a.json", text)]).cook();
    let strict: Value = serde_json::from_slice(cooked.bytes("a.json")).unwrap();
    assert_eq!(strict, json!({ "a": [1, 2], "b": "//,]" }));
}

#[test]
fn tables_may_come_from_any_spreadsheet() {
    let with = |delimiter| CSV.replace(", ", "\0").replace(',', delimiter).replace('\0', ", ");
    for text in [
        with(";"),
        with("\t"),
        format!("sep=|\n{}", with("|")),
        with("; ").replace('"', ""),
        CSV.replace("name", "Name").replace("story", "STORY"),
        CSV.replace('\n', ",,\n"),
        CSV.replace('\n', "\n\n,,,,\n"),
        CSV.replace("name,cost,", "name , cost ,").replace(",12,", ", 12 ,"),
        CSV.replace(",12,1.5,", r#","12","1.5","#),
    ] {
        assert_holds_the_items("shop.csv", text);
    }
}

#[test]
fn a_table_with_no_header_reads_as_lists() {
    let cooked =
        Project::with(&[("map.csv", "1,2,3\n4,5,6\n"), ("none.csv", "name,cost\n")]).cook();
    assert_eq!(cooked.get::<Data>("map.csv").read(), Ok([[1_u8, 2, 3], [4, 5, 6]]));
    assert_eq!(cooked.get::<Data>("none.csv").read::<Vec<Item>>(), Ok(Vec::new()));
}

#[test]
fn a_value_of_the_wrong_type_is_an_error_at_its_line() {
    assert_each_refuses("12", "-12", &["help: the value must read as `"]);
    assert_each_refuses("Ice", "Mud", &["Mud"]);
}

#[test]
fn a_missing_or_misspelt_field_is_named() {
    for (path, text) in SHOPS {
        let error = shop(path, text.replace("cost", "cots")).error_with(typed);
        assert_says(&error, &[&format!("{path}:"), "cots", "cost"]);
    }
    let error = shop("shop.toml", TOML.replace("cost = 7\n", "")).error_with(typed);
    assert_says(&error, &["shop.toml:8: ", "missing field `cost`"]);
}

#[test]
fn a_handle_must_name_an_asset_of_its_kind() {
    assert_each_refuses("sword.txt", "swort.txt", &["swort.txt", "sword.txt"]);
    assert_each_refuses("sword.txt", "sword.txt?kind=bytes", &["variant("]);

    let project = shop("shop.json", JSON);
    project.write("sword.txt.asset.toml", "kind = 'bytes'");
    assert_says(&project.error_with(typed), &["shop.json:2: ", "`Bytes`, not `Text`"]);
}

#[test]
fn handles_are_checked_again_when_only_their_asset_changes() {
    let project = shop("shop.json", JSON);
    project.cook_with(typed);
    project.write("build.rhai", r#"shun("sword.txt");"#);
    assert_says(&project.error_with(typed), &["shop.json:2: ", "shuns"]);
}

#[test]
fn only_a_registered_type_can_hold_handles() {
    let data: Data = shop("shop.json", JSON).cook().get("shop.json");
    let error = data.read::<Shop>().unwrap_err().to_string();
    assert_says(&error, &["shop.json:2: ", "sword.txt", "register"]);
    assert_eq!(data.read::<Value>().unwrap()["items"][0]["story"], "sword.txt");
}

#[test]
fn a_syntax_error_is_at_its_line_with_no_type_registered() {
    for (path, text, parts) in [
        ("a.json", "/* one\ntwo */ [1\n2]", ["a.json:3: ", "expected `,`"]),
        ("a.json", "[\n/1]", ["a.json:2: ", "expected value"]),
        ("a.json", "[\n1e999]", ["a.json:2: ", "out of range"]),
        ("a.json", "", ["a.json:1: ", "help:"]),
        ("a.toml", "a = 1\n\na = 2", ["a.toml:3: ", "duplicate"]),
        ("a.toml", "a = 1\nb = nan", ["a.toml:2: ", "finite"]),
        ("a.ron", "(\n  a: 1\n  b: 2)", ["a.ron:3: ", "comma"]),
        ("a.csv", "a,b\n1,2\n1,2,3", ["a.csv:3: ", "this row has 3"]),
        ("a.csv", "a,b\n\"x\ny\",2\n\n1", ["a.csv:5: ", "this row has 1"]),
        ("a.csv", "a,b\n1,\"2\n3,4", ["a.csv:2: ", "never closed"]),
    ] {
        assert_says(&Project::with(&[(path, text)]).error(), &parts);
    }
}

#[test]
fn an_ambiguous_number_is_not_guessed() {
    let text = "name;cost;weight;element\nAxe;1;1,5;Ice\n";
    let error = shop("shop.csv", text).error_with(typed);
    assert_says(&error, &["shop.csv:2: ", "`weight`", "`1,5`"]);

    let table = |text| Project::with(&[("a.csv", text)]);
    assert_says(&table("a;b\n1;0,5\n1.200;2").error(), &["a.csv:3: ", "`1.200`", "thousands"]);
    for plain in ["a;b\n1.200;2", "a;b\n1.200;0,5\n0.125;2", "a,b\n1.200,\"0,5\""] {
        table(plain).cook();
    }
}

#[test]
fn a_title_above_a_table_is_not_taken_for_its_header() {
    let rules = r#"generate("a.json", || read_data("a.csv"));"#;
    let project = Project::with(&[("build.rhai", rules), ("a.csv", "Shop,,\n,,\na,b,c\n1,2,3")]);
    assert_says(&project.error(), &["a.csv:3: ", "unnamed", "no title"]);

    // A column of row numbers often has no name.
    project.write("a.csv", ",a\n0,1");
    assert_eq!(project.cook().get::<Data>("a.json").read(), Ok(json!([{ "": 0, "a": 1 }])));
}

#[test]
fn deep_nesting_is_refused() {
    let lists = ["[", "]"].map(|bracket| bracket.repeat(100_000)).concat();
    for (path, text) in [
        ("a.json", lists.clone()),
        ("a.ron", lists.clone()),
        ("a.ron", "Some(".repeat(100_000)),
        ("a.ron", "A(".repeat(100_000)),
        ("a.toml", format!("a = {lists}")),
        ("a.toml", format!("[{}a]", "a.".repeat(100_000))),
        ("a.toml", format!("{}a = 1", "a.".repeat(100_000))),
    ] {
        assert_says(&Project::with(&[(path, &text)]).error(), &[path, "help:"]);
    }
}

#[test]
fn damaged_data_never_panics() {
    for (path, text) in SHOPS {
        Project::new().assert_survives_damage(&path["shop.".len()..], text.as_bytes(), 200);
    }
}

#[test]
fn scripts_convert_between_the_formats() {
    let expected = json!([{ "name": "a, \"b\"", "cost": 3, "rare": true, "weight": 0.5 }]);
    let project = Project::with(&[
        ("source.json", &expected.to_string()),
        (
            "build.rhai",
            r#"generate("a.csv", || read_data("source.json"));
               generate("b.toml", || #{ items: read_data("a.csv") });
               generate("c.ron", || read_data("b.toml").items);
               generate("d.json", || read_data("c.ron"));"#,
        ),
    ]);
    assert_eq!(project.cook().get::<Data>("d.json").read(), Ok(expected));
}

#[test]
fn the_corpus_reads_back() {
    let Some(folder) = corpus("game-platformer/data") else { return };
    let cooked = Project::mounting("data", folder).cook();
    let dialogue: Value = cooked.get::<Data>("data/npc.json").read().unwrap();
    assert_eq!(dialogue["dialog_3"]["text"], "Enough talking. Let's fight!");
    let rows: Vec<BTreeMap<String, String>> = cooked.get::<Data>("data/text.csv").read().unwrap();
    assert_eq!((&*rows[0][""], &*rows[0]["ja"]), ("KEY_HELLO", "こんにちは!"));
    assert_eq!(rows[2]["en"], "Hello, this is a translation demo project.");
}

#[test]
fn text_is_utf8_and_bytes_are_untouched() {
    let project = Project::with(&[
        ("a.txt", "\u{feff}één\r\n"),
        ("b.bin", "\u{feff}één\r\n"),
        ("c.json", "{ // not JSON"),
        ("c.json.asset.toml", "kind = 'text'"),
    ]);
    let cooked = project.cook();
    assert_eq!(&*cooked.get::<Text>("a.txt"), "één\r\n");
    assert_eq!(&*cooked.get::<Bytes>("b.bin"), "\u{feff}één\r\n".as_bytes());
    assert_eq!(&*cooked.get::<Text>("c.json"), "{ // not JSON");

    project.write("latin.txt", b"one\ncaf\xe9");
    assert_says(&project.error(), &["latin.txt:2: ", "UTF-8"]);
}
