//! Files that scripts and Rust make.

mod programs;
mod rust;

use asset_runtime::{Bytes, Text};
use asset_tests::{Cooked, Project, assert_says, target};

fn script(script: &str) -> Project {
    Project::with(&[("build.rhai", script)])
}

#[track_caller]
fn text(cooked: &Cooked, path: &str) -> &'static str {
    str::from_utf8(cooked.bytes(path)).unwrap()
}

/// How many generators written in Rhai ran. `build.rhai` itself runs in every build.
fn generators_run(cooked: &Cooked) -> usize {
    cooked.report.scripts["build.rhai"].0 - 1
}

#[test]
fn credits_are_made_from_shunned_notes() {
    let project = script(
        r#"shun("notes/**");
        generate("credits.txt", || read_text("notes/team.txt") + read_text("notes/music.txt"));"#,
    );
    project.write("notes/team.txt", "\u{FEFF}Zoë\r\n");
    project.write("notes/music.txt", "Bach\n");
    let cooked = project.cook();
    assert_eq!(cooked.paths(), ["credits.txt"]);
    assert_eq!(&*cooked.get::<Text>("credits.txt"), "Zoë\nBach\n");
    assert_eq!(cooked.warnings(), "");
}

#[test]
fn bytes_pass_through_untouched() {
    let project =
        script(r#"generate("b.bin", || { let b = read_bytes("a.bin"); b.reverse(); b });"#);
    project.write("a.bin", [0xEF, 0xBB, 0xBF, b'\r', b'\n', 0]);
    assert_eq!(*project.cook().get::<Bytes>("b.bin"), [0, b'\n', b'\r', 0xBF, 0xBB, 0xEF]);
}

#[cfg(feature = "data")]
#[test]
fn data_is_read_and_written_by_extension() {
    let project = script(
        r#"generate("a.toml", || #{ lives: read_data("in.json").lives + 1, names: ["x", "y"] });
        generate("b.ron", || read_data("a.toml"));
        generate("c.json", || read_data("b.ron"));"#,
    );
    project.write("in.json", r#"{ "lives": 2 }"#);
    let data = project.cook().get::<asset_runtime::Data>("c.json");
    let value: serde_json::Value = data.read().unwrap();
    assert_eq!(value, serde_json::json!({ "lives": 3, "names": ["x", "y"] }));
}

#[test]
fn each_source_gives_a_file_and_stops_shipping() {
    let project = script(
        r#"keep("in/b c.TXT");
        generate_each("in/**", "out/{folder}/{stem}-{extension}.txt", |source| {
            `${source.folder()} ${source.file_name()} ${read_text(source)}`
        });"#,
    );
    for name in ["in/a.txt", "in/b c.TXT", "in/deep/é.md", "in/.DS_Store", "in/a.txt~"] {
        project.write(name, "!");
    }
    let cooked = project.cook();
    let expected = ["in/b c.TXT", "out/in/a-txt.txt", "out/in/b c-txt.txt", "out/in/deep/é-md.txt"];
    let mut sources: Vec<_> = cooked.assets().iter().map(|asset| asset.path.source()).collect();
    sources.sort();
    assert_eq!(sources, expected);
    assert_eq!(&*cooked.get::<Text>("out/in/deep/é-md.txt"), "in/deep é.md !");
}

#[test]
fn one_generator_fills_a_folder() {
    let project = script(
        r#"generate_folder("lines", || {
            let files = #{};
            for (line, index) in read_text("poem.txt").split("\n") { files[`${index}/l.txt`] = line; }
            files
        });"#,
    );
    project.write("poem.txt", "one\ntwo\nthree");
    assert_eq!(text(&project.cook(), "lines/2/l.txt"), "three");
    project.write("poem.txt", "one");
    assert_eq!(project.cook().paths(), ["lines/0/l.txt", "poem.txt"]);
}

#[test]
fn generators_feed_each_other_in_any_order() {
    let lines = [
        r#"generate("all.txt", || list("loud/*").reduce(|all, path| all + read_text(path), ""));"#,
        r#"generate_each("parts/*.txt", "loud/{name}", |source| read_text(source).to_upper());"#,
        r#"generate_folder("parts", || #{ "10.txt": read_text("seed.txt"), "2.txt": "a" });"#,
        r#"generate("seed.txt", || "b");"#,
    ];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]] {
        let cooked = script(&order.map(|index| lines[index]).join("\n")).cook();
        assert_eq!(text(&cooked, "all.txt"), "AB", "{order:?}");
        assert_eq!(cooked.warnings(), "");
    }
}

#[test]
fn a_script_cannot_see_that_it_ran_too_early() {
    let cooked = script(
        r#"generate("a.txt", || { let got = "early"; try { got = read_text("b.txt"); } catch {} got });
        generate("e.txt", || `${exists("made/x.txt")} ${exists("made/y.txt")}`);
        generate("b.txt", || "late");
        generate_folder("made", || #{ "x.txt": "" });"#,
    )
    .cook();
    assert_eq!([text(&cooked, "a.txt"), text(&cooked, "e.txt")], ["late", "true false"]);
}

#[test]
fn a_listing_leaves_out_the_generators_own_files() {
    let project = script(
        r#"generate("index.txt", || list("*.txt").to_string());
        generate_each("*.md", "{stem}.copy.md", |source| read_text(source));"#,
    );
    project.write("a.txt", "");
    project.write("a.md", "");
    for _ in 0..2 {
        let cooked = project.cook();
        assert_eq!(cooked.paths(), ["a.copy.md", "a.txt", "index.txt"]);
        assert_eq!(text(&cooked, "index.txt"), r#"["a.txt"]"#);
    }
}

#[test]
fn patterns_that_only_might_overlap_are_no_cycle() {
    let project = script(
        r#"for kind in ["a", "b"] {
            generate_each(`${kind}/*`, "{folder}/copies/{name}", |source| read_text(source));
            generate_folder(kind, || #{ "list.txt": list("in/*").to_string() });
        }"#,
    );
    project.write("in/x.txt", "");
    assert_eq!(project.cook().paths(), ["a/copies/list.txt", "b/copies/list.txt", "in/x.txt"]);
}

#[test]
fn a_cycle_is_shown_once() {
    for (lines, cycle) in [
        (r#"generate("a.txt", || read_text("a.txt"));"#, "a.txt -> a.txt"),
        (
            r#"generate("a.txt", || read_text("b.txt"));
            generate("b.txt", || read_text("c.txt"));
            generate("c.txt", || read_text("a.txt"));
            generate("bystander.txt", || read_text("b.txt"));"#,
            "a.txt -> b.txt -> c.txt -> a.txt",
        ),
        (
            r#"generate_each("x/*", "y/{name}", |source| "");
            generate_each("y/*", "x/{name}.more", |source| "");
            generate("x/a", || ""); generate("x/b", || "");"#,
            "x/a -> y/a -> x/a.more",
        ),
        (
            r#"generate_folder("x", || #{ a: list("y").to_string() });
            generate_folder("y", || #{ a: list("x").to_string() });"#,
            "x -> y -> x",
        ),
    ] {
        let error = script(lines).error();
        assert_says(&error, &["build.rhai:1", cycle]);
        assert_eq!(error.lines().count(), 2, "{error}");
    }
}

#[test]
fn captures_are_those_of_the_moment() {
    let project = script(
        r#"let seen = [];
        for size in [16, 32, 64] {
            seen.push(size);
            let label = |unit| `${size}${unit}`;
            generate(`${size}.txt`, || `${label.call("px")} ${seen}`);
        }"#,
    );
    for _ in 0..2 {
        let cooked = project.cook();
        let texts = ["16.txt", "32.txt", "64.txt"].map(|path| text(&cooked, path));
        assert_eq!(texts, ["16px [16]", "32px [16, 32]", "64px [16, 32, 64]"]);
    }
}

#[test]
fn runs_of_one_closure_share_nothing() {
    let project = script(
        r#"let count = 0;
        generate_each("*.in", "{stem}.txt", |source| { count += 1; `${count}` });"#,
    );
    project.write("a.in", "");
    project.write("b.in", "");
    let cooked = project.cook();
    assert_eq!([text(&cooked, "a.txt"), text(&cooked, "b.txt")], ["1", "1"]);
}

/// Each script has another way to a closure that counts its calls.
#[test]
fn no_call_sees_what_another_changed() {
    const COUNTER: &str = "let count = 0; let next = || { count += 1; count };";
    for (lines, next) in [
        (r#"import "counter" as it;"#, "it::next"),
        (r#"import "counter" as it;"#, "it::NESTED.list[0]"),
        (r#"import "counter" as it;"#, "it::get()"),
        (r#"import "relay" as it;"#, "it::get()"),
        (r#"import "private" as it; let get = it::GET;"#, "get.call()"),
        (&format!("{COUNTER} const NEXT = next;"), "global::NEXT"),
        (&format!("{COUNTER} const NEXT = next; fn get() {{ global::NEXT }}"), "get()"),
    ] {
        let project = script(&format!(
            r#"{lines}
            let seen = list("*.txt").len();
            generate("first.txt", || "");
            generate_each("*.in", "{{stem}}.txt", |source| {{
                let next = {next};
                `${{read_text(source)}} ${{next.call()}} ${{next.call()}} ${{seen}}`
            }});"#
        ));
        let exports = "export next; export const NESTED = #{ list: [next] };";
        let counter = format!("{COUNTER} const NEXT = next; fn get() {{ global::NEXT }} {exports}");
        project.write("counter.rhai", counter);
        project.write("relay.rhai", r#"import "counter" as counter; fn get() { counter::get() }"#);
        project.write("maker.rhai", format!("fn make() {{ {COUNTER} next }}"));
        project.write(
            "private.rhai",
            r#"import "maker" as maker; const NEXT = maker::make();
            private fn get() { global::NEXT } export const GET = get;"#,
        );
        project.write("a.in", "a");
        for word in ["old", "young"] {
            project.write("b.in", word);
            let cooked = project.cook();
            let texts = [text(&cooked, "a.txt"), text(&cooked, "b.txt")];
            assert_eq!(texts, ["a 1 2 0", &format!("{word} 1 2 0")], "{lines} {next}");
        }
    }
}

#[test]
fn generators_read_a_large_constant_at_the_same_time() {
    const TABLE: &str = "let ones = []; ones.pad(5000, 1); const TABLE = ones;
        fn sum(n) { let sum = n; for index in 0..400 { sum += global::TABLE[index]; } `${sum}` }";
    for (lines, sum) in [(TABLE, "sum"), (r#"import "table" as table;"#, "table::sum")] {
        let project =
            script(&format!("{lines} for n in 0..6 {{ generate(`${{n}}.txt`, || {sum}(n)); }}"));
        project.write("table.rhai", TABLE);
        let cooked = project.cook_with(|build| build.threads(4.try_into().unwrap()));
        for n in 0..6 {
            assert_eq!(text(&cooked, &format!("{n}.txt")), (400 + n).to_string());
        }
    }
}

#[test]
fn a_lower_limit_counts_though_the_file_was_made() {
    let project = script(
        r#"generate("a.bin", || blob(3000000), #{ memory_limit: parse_int(read_text("limit.in")) });"#,
    );
    project.write("limit.in", "64");
    project.cook();
    project.write("limit.in", "1");
    assert_says(&project.error(), &["memory limit"]);
}

#[test]
fn prints_keep_their_order_and_their_repeats() {
    let project = script(
        r#"for word in ["z", "a", "a"] { print(word) }
        generate_each("*.in", "{stem}.txt", |source| { print(source); print("done"); "" });"#,
    );
    project.write("x.in", "");
    project.write("y.in", "");
    for _ in 0..2 {
        let warnings = project.cook().report.warnings;
        let printed: Vec<_> = warnings.iter().map(|it| it.message()).collect();
        assert_eq!(printed, ["z", "a", "a", "x.in", "done", "y.in", "done"]);
    }
}

#[test]
fn random_numbers_follow_from_the_path_alone() {
    let dice = |names: &str| {
        let body = "`${random(0, 1000000000)} ${random()}`";
        script(&format!("for name in {names} {{ generate(name, || {body}); }}")).cook()
    };
    let (both, one) = (dice(r#"["a.txt", "b.txt"]"#), dice(r#"["b.txt"]"#));
    assert_eq!(text(&both, "b.txt"), text(&one, "b.txt"));
    assert_ne!(text(&both, "a.txt"), text(&both, "b.txt"));
}

#[test]
fn only_what_read_a_file_is_redone() {
    let project = script(
        r#"generate_each("in/*.txt", "out/{name}", |source| read_text(source).to_upper());
        generate("last.txt", || read_text("out/a.txt"));
        generate("count.txt", || `${list("in/*").len()}`);
        generate("maybe.txt", || `${exists("extra.bin")}`);"#,
    );
    let check = |runs: usize, path: &str, expected: &str| {
        let cooked = project.cook();
        assert_eq!((generators_run(&cooked), text(&cooked, path)), (runs, expected));
    };
    project.write("in/a.txt", "a");
    project.write("in/b.txt", "b");
    assert_eq!(text(&project.cook(), "last.txt"), "A");
    assert_eq!(project.cook().ran(), 0);
    project.write("in/b.txt", "bb");
    check(1, "out/b.txt", "BB");
    project.write("in/a.txt", "A");
    check(1, "last.txt", "A");
    project.write("in/a.txt", "z");
    check(2, "last.txt", "Z");
    project.write("in/c.txt", "");
    check(2, "count.txt", "3");
    project.write("extra.bin", "");
    check(1, "maybe.txt", "true");
}

/// Each script reaches the word in `word.in` or `word.rhai` by another way.
#[test]
fn no_way_to_a_value_goes_stale() {
    for lines in [
        r#"let word = read_text("word.in"); generate("a.txt", || word);"#,
        r#"const WORD = read_text("word.in"); generate("a.txt", || WORD);"#,
        r#"const WORD = read_text("word.in"); fn make() { global::WORD } generate("a.txt", make);"#,
        r#"let deep = #{ list: [read_bytes("word.in")] }; generate("a.txt", || deep.list[0]);"#,
        r#"let word = read_text("word.in"); let get = || word; generate("a.txt", || get.call());"#,
        r#"fn same(it) { it } generate("a.txt", Fn("same").curry(read_text("word.in")));"#,
        r#"generate("a.txt", Fn("read_text").curry("word.in"));"#,
        r#"fn old() { "old" } fn young() { "young" } generate("a.txt", Fn(read_text("word.in")));"#,
        r#"let f = if read_text("word.in") == "old" { || "old" } else { || "young" }; generate("a.txt", f);"#,
        r#"import "word" as word; generate("a.txt", || word::WORD);"#,
        r#"import "word" as word; generate("a.txt", || word::get());"#,
        r#"import "word" as word; fn make() { word::get() } generate("a.txt", || make());"#,
        r#"import "word" as word; generate("a.txt", word::CLOSURE);"#,
        r#"import "word" as word; word::declare();"#,
        r#"import "relay" as relay; generate("a.txt", || relay::get());"#,
        r#"import "relay" as relay; generate("a.txt", || relay::READ);"#,
        r#"import read_text("word.in") as it; generate("a.txt", || it::WORD);"#,
        r#"import "old" as a; import "young" as b; import read_text("word.in") as it; generate("a.txt", || it::WORD);"#,
        r#"generate("a.txt", || { import "word" as word; word::WORD });"#,
        r#"import "word" as word; fn pick(it) { word::WORD } let name = "pick"; generate("a.txt", || [0].map(name)[0]);"#,
        r#"import "word" as word; fn get() { "own" } generate("a.txt", word::pointer());"#,
        r#"import "note" as note; let write = note::write; write.call(read_text("word.in")); generate("a.txt", || note::text);"#,
        r#"import "word" as word; generate("a.txt", || "".method());"#,
        r#"import "word" as word; import "lax" as lax; generate("a.txt", || lax::get());"#,
        r#"import "word" as word; import "lax" as lax; fn own() { word::WORD } generate("a.txt", || lax::back());"#,
        r#"fn make() { b::WORD; a::WORD } let f = if read_text("word.in") == "old" { import "old" as a; import "young" as b; make } else { import "old" as b; import "young" as a; make }; generate("a.txt", f);"#,
        r#"import read_text("word.in") as it; let f = || it::WORD; import "old" as it; generate("a.txt", f);"#,
        r#"let it = 0; it.tag = read_text("word.in").len(); generate("a.txt", || if it.tag == 3 { "old" } else { "young" });"#,
        r#"fn make() { b::WORD; a::WORD } if read_text("word.in") == "old" { import "old" as a; import "young" as b; generate("a.txt", make); } else { import "old" as b; import "young" as a; generate("a.txt", make); }"#,
    ] {
        let project = script(lines);
        project.write(
            "relay.rhai",
            r#"import "word" as word; export const READ = read_text("word.in"); fn get() { word::get() }"#,
        );
        project.write("note.rhai", r#"export let text = ""; export let write = |it| text = it;"#);
        project.write("lax.rhai", "fn get() { word::WORD } fn back() { own() }");
        for word in ["old", "young"] {
            project.write(&format!("{word}.rhai"), format!(r#"export const WORD = "{word}";"#));
        }
        for word in ["old", "young"] {
            project.write("word.in", word);
            let module = r#"export const WORD = "?"; export let CLOSURE = || "?";
                fn string.method() { "?" }
                fn get() { "?" } fn pointer() { get } fn declare() { generate("a.txt", || get()); }"#;
            project.write("word.rhai", module.replace('?', word));
            let (assets, report) = project.build().cook();
            assert_eq!(report.errors, [], "{lines}");
            assert_eq!(assets.unwrap()[0].bytes, word.as_bytes(), "{lines}");
        }
    }
}

/// Their places are line 1, column 112 and line 11, column 12.
#[test]
fn closures_that_differ_only_in_signs_are_told_apart() {
    let (indent, lines) = (" ".repeat(100), "\n".repeat(10));
    let project = script(&format!(
        r#"let a = {indent}|| "-";{lines}let b = || "+";
        generate("a.txt", if read_text("sign.in") == "-" {{ a }} else {{ b }});"#
    ));
    for sign in ["-", "+"] {
        project.write("sign.in", sign);
        assert_eq!(text(&project.cook(), "a.txt"), sign);
    }
}

#[test]
fn common_functions_take_what_people_write() {
    for (body, expected) in [
        (r#"exit("early"); "late""#, "early"),
        (r#"`${random(2, 2.5) >= 2} ${random(-0.5, 0) < 0}`"#, "true true"),
        (r#"`${asset("a/b.png") == asset("a\\b.png")} ${asset("a") != asset("b")}`"#, "true true"),
        (r#"`${[asset("a.png")]}`"#, "[a.png]"),
        (r#"let path = "ui\\a.png"; `${path.folder()} ${path.stem()}`"#, "ui a"),
    ] {
        let cooked = script(&format!(r#"generate("a.txt", || {{ {body} }});"#)).cook();
        assert_eq!(text(&cooked, "a.txt"), expected, "{body}");
    }
}

#[test]
fn a_changed_module_redoes_only_its_users() {
    let project = script(
        r#"import "one" as one; import "two" as two;
        fn first() { one::WORD }
        fn second() { two::WORD }
        let copy = one::WORD;
        generate("1.txt", || one::WORD);
        generate("2.txt", || two::WORD);
        generate("3.txt", || first() + copy);
        generate("4.txt", second);"#,
    );
    project.write("one.rhai", r#"export const WORD = "a";"#);
    project.write("two.rhai", r#"export const WORD = "b";"#);
    project.cook();
    project.write("two.rhai", r#"export const WORD = "cc";"#);
    let cooked = project.cook();
    assert_eq!(generators_run(&cooked), 2);
    assert_eq!([text(&cooked, "2.txt"), text(&cooked, "4.txt")], ["cc", "cc"]);
}

#[test]
fn only_the_fields_of_the_target_that_were_read_count() {
    let project = script(r#"generate("os.txt", || target.os); generate("plain.txt", || "");"#);
    let cook = |triple| project.cook_with(|build| build.target(target(triple)));
    assert_eq!(text(&cook("x86_64-unknown-linux-gnu"), "os.txt"), "linux");
    assert_eq!(generators_run(&cook("aarch64-unknown-linux-gnu")), 0);
    let android = cook("aarch64-linux-android");
    assert_eq!((generators_run(&android), text(&android, "os.txt")), (1, "android"));
}

#[test]
fn a_warning_outlives_the_run_that_gave_it() {
    let project = script("generate(\"a.txt\", || {\n warn(\"look out\"); \"\" });");
    for _ in 0..2 {
        assert_eq!(project.cook().warnings(), "build.rhai:2: look out");
    }
    let idle = script(r#"generate_each("nothing/*", "{name}", |source| "");"#);
    assert_says(&idle.cook().warnings(), &["build.rhai:1", "nothing/*"]);
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (line, words) in [
        (r#"generate("a.txt", || read_text("disc.txt"));"#, "did you mean `disk.txt`"),
        (r#"generate("a.txt", || read_text("../secret"));"#, "mount"),
        (r#"generate("a.txt", || { let unused = 1; });"#, "gave nothing"),
        (r#"generate("a.txt", || 7);"#, "a.txt"),
        (r#"generate("a.txt", || { throw "no luck" });"#, "no luck"),
        (r#"generate("a.txt", |source| "");"#, "takes no argument"),
        (r#"generate_each("disk.txt", "a.txt", || "");"#, "takes one argument"),
        (r#"generate("a.txt", "text");"#, "generate"),
        (r#"generate("a.txt", || { loop {} }, #{ time_limit: 0.05 });"#, "time limit"),
        (
            r#"generate("a.txt", || { let s = "x"; loop { s += s } }, #{ memory_limit: 8 });"#,
            "memory limit",
        ),
        (r#"generate("disk.txt", || "");"#, "also lies on disk"),
        (r#"generate("", || "");"#, "no name"),
        (r#"generate("../a.txt", || "");"#, "../a.txt"),
        (r#"for n in 0..2 { generate("a.txt", || `${n}`); }"#, "generated twice"),
        (r#"generate_each("disk.txt", "{stme}.md", |source| "");"#, "did you mean `stem`"),
        (r#"generate_each("disk.txt", "a.md", |source| 1 / 0);"#, "for `disk.txt`"),
        (r#"generate_folder("f", || "text");"#, "gave no map"),
        (r#"generate_folder("f", || #{ "../a.txt": "" });"#, "not a name inside `f`"),
        (r#"generate_folder("f", || #{ "": "" });"#, "not a name inside `f`"),
        (r#"let f; f = || f.call(); generate("a.txt", f);"#, "calls itself"),
    ] {
        let project = script(&format!("\n{line}"));
        project.write("disk.txt", "");
        let error = project.error();

        assert_says(&error, &["build.rhai:2", words]);
    }
}

#[test]
fn independent_failures_all_show_and_their_readers_add_none() {
    let error = script(
        r#"generate("a.txt", || { throw "first" });
        generate("b.txt", || read_text("a.txt"));
        generate_each("b.txt", "c.txt", |source| read_text(source));
        generate_folder("f", || { throw "second" });"#,
    )
    .error();
    assert_eq!(error, "build.rhai:1: first\nbuild.rhai:4: second");
}
