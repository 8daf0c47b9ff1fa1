//! Generators, importers and script functions in a build script.

use asset_build::rhai::{EvalAltResult, NativeCallContext};
use asset_build::{Build, Context, Diagnostic};
use asset_runtime::Text;
use asset_tests::{Project, assert_says, target};

use super::{script, text};

/// Imports `.shout` files as text in capitals.
fn shouting(build: Build) -> Build {
    build.importer("shout", "txt", |context, source| {
        let text = context.read_text(source)?;
        if text.contains("whisper") {
            return Err(Diagnostic::new("too quiet").at_line(1).hint("speak up"));
        }
        Ok(text.to_uppercase())
    })
}

#[test]
fn rust_and_rhai_feed_each_other() {
    let project = script(r#"generate("middle/b.txt", || read_text("first.txt") + "b");"#);
    project.write("seed.in", "a");
    let configure = |build: Build| {
        build
            .generate_folder("last", |context| {
                let copy = |path: String| Ok((path.replace('/', "-"), context.read(&path)?));
                context.list("twice/*")?.into_iter().map(copy).collect()
            })
            .generate_each("middle/*", "twice/{name}", |context, source| {
                Ok(context.read_text(source)?.repeat(2))
            })
            .generate("first.txt", |context| context.read("seed.in"))
    };
    assert_eq!(text(&project.cook_with(configure), "last/twice-b.txt"), "abab");
    assert_eq!(project.cook_with(configure).ran(), 0);
    project.write("seed.in", "zz");
    assert_eq!(text(&project.cook_with(configure), "last/twice-b.txt"), "zzbzzb");
}

#[test]
fn a_generator_that_reads_the_target_follows_it() {
    let project = Project::new();
    for (triple, os) in
        [("x86_64-unknown-linux-gnu", "linux"), ("aarch64-linux-android", "android")]
    {
        let cooked = project.cook_with(|build| {
            build
                .target(target(triple))
                .generate("os.txt", |context| Ok(context.target().os().to_owned()))
        });
        assert_eq!(text(&cooked, "os.txt"), os);
    }
}

#[test]
fn two_generators_may_fill_one_folder() {
    let project = Project::new();
    let configure = |build: Build| {
        ["a.txt", "b.txt"].into_iter().fold(build, |build, name| {
            build.generate_folder("f", move |_| Ok(vec![(name.into(), Vec::new())]))
        })
    };
    project.cook_with(configure);
    project.write("build.rhai", r#"generate("f/c.txt", || "");"#);
    let cooked = project.cook_with(configure);
    assert_eq!((cooked.paths(), cooked.ran()), (vec!["f/a.txt", "f/b.txt", "f/c.txt"], 1));
}

#[test]
fn a_script_function_records_what_it_reads() {
    fn lines(call: NativeCallContext, path: &str) -> Result<i64, Box<EvalAltResult>> {
        Ok(Context::of(&call).read_text(path)?.lines().count() as i64)
    }
    let configure = |build: Build| {
        build.script_api(|engine| {
            engine.register_fn("lines", lines);
        })
    };
    let project = script(r#"generate("n.txt", || `${lines("a.in")}`);"#);
    assert_says(&project.error_with(configure), &["build.rhai:1", "there is no file `a.in`"]);
    for (content, count) in [("a\n", "1"), ("a\nb\n", "2")] {
        project.write("a.in", content);
        assert_eq!(text(&project.cook_with(configure), "n.txt"), count);
    }
    assert_says(&project.error(), &["there is no function `lines"]);
}

#[test]
fn an_imported_file_keeps_its_path_and_settings() {
    let project = Project::with(&[
        ("a.shout", "hey"),
        ("deep/B.SHOUT", "you"),
        ("raw.shout", "there"),
        ("raw.shout.asset.toml", "kind = 'bytes'"),
        ("._a.shout", "whisper"),
        ("old/c.shout", "whisper"),
        ("build.rhai", r#"shun("old"); generate("made.shout", || "now");"#),
    ]);
    let cooked = project.cook_with(shouting);
    assert_eq!(cooked.paths(), ["a.shout", "deep/B.SHOUT", "made.shout", "raw.shout"]);
    let texts = ["a.shout", "deep/B.SHOUT", "made.shout"].map(|path| cooked.get::<Text>(path));
    assert_eq!(texts.each_ref().map(|text| &**text), ["HEY", "YOU", "NOW"]);
    assert!(cooked.find::<asset_runtime::Bytes>("raw.shout").is_ok());
}

#[test]
fn an_importer_forms_no_cycle_with_generators_that_list() {
    let project = script(
        r#"generate_folder("made", || #{ "a.shout": list("in/*").to_string() });
        generate_each("in/*", "copies/{name}", |source| read_text(source));"#,
    );
    project.write("in/x.md", "");
    assert_eq!(text(&project.cook_with(shouting), "made/a.shout"), r#"["IN/X.MD"]"#);
}

#[cfg(feature = "texture")]
#[test]
fn an_imported_image_is_cooked_like_any_other() {
    use asset_runtime::{Atlas, Texture, TextureFormat};
    use asset_tests::pictures::{gradient, png};

    let project = script(r#"settings("*.psd", #{ format: "bc7" }); atlas("all.atlas", "ui/*");"#);
    project.write("a.psd", "8");
    project.write("ui/b.psd", "3");
    let cooked = project.cook_with(|build| {
        build.importer("psd", "png", |context, source| {
            Ok(png(gradient([context.read_text(source)?.parse()?; 2])))
        })
    });
    let texture: Texture = cooked.get("a.psd");
    assert_eq!((texture.width(), texture.format()), (8, TextureFormat::Bc7RgbaUnormSrgb));
    let sprite = cooked.get::<Atlas>("all.atlas").sprite("ui/b.psd.png").unwrap();
    assert_eq!(sprite.get().rect().width, 3);
}

#[test]
fn errors_and_panics_name_the_file() {
    let project = Project::with(&[("a.shout", "whisper")]);
    assert_eq!(project.error_with(shouting), "a.shout:1: too quiet\n  help: speak up");

    let error = Project::new().error_with(|build| {
        build
            .generate("a.txt", |_| Ok("x".parse::<u8>()?.to_string()))
            .generate::<String>("b.txt", |_| panic!("out of ideas"))
            .generate_folder("f", |_| Ok(vec![("../c.txt".into(), Vec::new())]))
    });
    assert_says(&error, &["a.txt: invalid digit", "b.txt: ", "out of ideas", "inside `f`"]);
}
