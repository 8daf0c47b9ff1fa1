//! `docs/reference.md`, against what the program tells editors.

use std::collections::{BTreeMap, BTreeSet};

use asset_tests::{assert_says, target_dir, write};
use serde_json::Value;

use super::definitions::{manual, read};

#[test]
fn the_reference_has_every_setting_and_function() {
    let page = manual("reference.md");
    let introduction = page.split_once("## ").unwrap().0;
    let scripts = [
        ("In `build.rhai`", "build.d.rhai"),
        ("In every script", "common.d.rhai"),
        ("In scene scripts", "scene.d.rhai"),
    ];
    let scripts =
        scripts.map(|(title, file)| format!("\n## {title}\n\n{}", functions(&read(file))));
    let expected = format!("{introduction}## Settings\n\n{}{}", settings(), scripts.concat());

    let file = target_dir().join("reference.md");
    write(&file, &expected);
    assert!(page.replace("\r\n", "\n") == expected, "copy {} to docs/", file.display());
}

/// A table of the settings, each of which the page of its kind must explain.
fn settings() -> String {
    let schema: Value = serde_json::from_str(&read("asset.schema.json")).unwrap();
    let mut rows = BTreeSet::new();
    for (key, setting) in schema["properties"].as_object().unwrap() {
        for paragraph in setting["description"].as_str().unwrap().split("\n\n") {
            let Some((text, default)) = paragraph.rsplit_once(" Default: ") else { continue };
            let kind = text.split_once(": ").unwrap().0;
            let pages = match kind {
                "atlas" => &["atlases.md"][..],
                "model" => &["models.md", "scene-formats.md"],
                "shader" => &["shaders.md"],
                _ => &["textures.md"],
            };
            let page = pages.iter().find(|page| manual(page).contains(&format!("`{key}`")));
            let page = page.unwrap_or_else(|| panic!("{pages:?} should explain `{key}`"));
            let default = default.strip_suffix('.').unwrap().trim_matches('"');
            let values = values(&setting["anyOf"][0]);
            rows.insert(format!("| {kind} | [`{key}`]({page}) | {values} | `{default}` |\n"));
        }
    }
    let table = String::from_iter(rows);
    assert_says(&table, &["| texture | [`mips`](textures.md) | boolean | `false` |"]);
    format!("| Kind | Key | Values | Default |\n| --- | --- | --- | --- |\n{table}")
}

fn values(form: &Value) -> String {
    match (form["enum"].as_array(), form["type"].as_str()) {
        (Some(words), _) => code(words.iter().map(|word| word.as_str().unwrap())),
        (_, Some("object")) => "table".into(),
        (_, Some(name)) => name.into(),
        _ => format!("list of {}s", values(&form["anyOf"][0])),
    }
}

/// A table of the functions and properties of each type. Of overloads, the longest is shown.
fn functions(definitions: &str) -> String {
    let mut types: BTreeMap<&str, BTreeMap<&str, String>> = BTreeMap::new();
    for line in definitions.lines().filter_map(|line| line.strip_prefix("fn ")) {
        let (head, parameters) = line.split_once(')').unwrap().0.split_once('(').unwrap();
        let mut parameters: Vec<_> =
            parameters.split(", ").filter_map(|it| it.split_once(": ")).collect();
        let is_method = parameters.first().is_some_and(|(name, ty)| *name == ty.to_lowercase());
        let owner = if is_method { parameters.remove(0).1 } else { "" };
        let names: Vec<&str> = parameters.iter().map(|(name, _)| *name).collect();
        let (name, text) = match head.split_once(' ') {
            Some(("get", name)) => (name, name.into()),
            Some((_, name)) => (name, format!("{name} =")),
            // These stand in for Rhai's own, to keep within the limits.
            None if ["blob", "pad", "replace", "sleep"].contains(&head) => continue,
            None if head == "to_string" || head == "to_debug" => continue,
            None => (head, format!("{head}({})", names.join(", "))),
        };
        let longest = types.entry(owner).or_default().entry(name).or_default();
        if text.len() > longest.len() {
            *longest = text;
        }
    }
    let row = |(owner, members): (&&str, &BTreeMap<&str, String>)| {
        format!("| {owner} | {} |\n", code(members.values().map(String::as_str)))
    };
    format!("| Of | Names |\n| --- | --- |\n{}", String::from_iter(types.iter().map(row)))
}

fn code<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
