//! Each limit in `docs/limits.md`, with 2 GB of memory.

use std::fs::File;
use std::process::Command;

use asset_tests::samples::{gltf, png};
use asset_tests::{Project, assert_says};
use serde_json::{Value, json};

use super::{TWO_GB, capped};

/// `cargo assets check`, with so much memory.
fn checking(project: &Project, kilobytes: &str) -> Command {
    let mut command = capped(env!("CARGO_BIN_EXE_cargo-assets-under-test"), kilobytes);
    command.args(["check", "--root", "assets", "--cache", "cache", "--jobs", "2"]);
    command.current_dir(project.beside(""));
    command
}

/// Runs that, which must exit with `code`, and returns what it printed.
#[track_caller]
fn check(project: &Project, kilobytes: &str, code: i32) -> String {
    let output = checking(project, kilobytes).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{text:.2000}");
    text
}

#[track_caller]
fn assert_refused(project: &Project, words: &[&str]) {
    let text = check(project, TWO_GB, 1);
    assert_says(&text, words);
    assert_says(&text, &["help: "]);
    assert!(!text.contains("processing stopped"), "{text}");
}

#[track_caller]
fn assert_works(project: &Project) {
    check(project, TWO_GB, 0);
}

fn one(name: &str, content: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write(name, content);
    project
}

fn rules(code: &str) -> Project {
    one("build.rhai", code)
}

/// The sample triangle without its material, after `edit`.
fn triangle(edit: impl FnOnce(&mut Value)) -> Project {
    let mut scene: Value = serde_json::from_str(&gltf("", 10497)).unwrap();
    for key in ["materials", "textures", "images"] {
        scene[key] = json!([]);
    }
    scene["meshes"][0]["primitives"] = json!([{ "attributes": { "POSITION": 0 } }]);
    edit(&mut scene);
    one("a.gltf", scene.to_string())
}

#[test]
fn file_size() {
    let sized = |bytes| {
        let project = Project::new();
        File::create(project.root().join("a.bin")).unwrap().set_len(bytes).unwrap();
        project
    };
    assert_refused(&sized((2 << 30) + 1), &["a.bin: ", "limit of 2 GiB"]);
    assert_works(&sized(200_000_000));
}

#[test]
fn pixels() {
    let claiming =
        |side: &str| one("a.hdr", format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{side}\n"));
    assert_refused(&claiming("-Y 16384 +X 16384"), &["a.hdr: ", "too large"]);
    assert_refused(&claiming("-Y 1 +X 65537"), &["a.hdr: ", "too large"]);
    assert_refused(&claiming("-Y 8192 +X 16384"), &["a.hdr: ", "no memory"]);
    assert_refused(&rules("image(16385, 16384);"), &["build.rhai:1: ", "too large"]);

    let mut ktx2 = one("a.png", png(4, 4, [0; 3])).cook().bytes("a.png").to_vec();
    for (side, layers, cause) in
        [(16384, 2, "no memory"), (16384, 3, "too large"), (1, 2049, "2048 layers")]
    {
        ktx2[20..36].copy_from_slice(&[side, side, 0, layers].map(u32::to_le_bytes).concat());
        assert_refused(&one("a.ktx2", &ktx2), &["a.ktx2: ", cause]);
    }

    // A black TGA of 8192 by 8192.
    let header = b"\0\0\x02\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x20\x28";
    let project = one("a.tga", [&header[..], &vec![0; 4 << 26]].concat());
    project.write("a.tga.asset.toml", "max_size = 64\nfilter = 'nearest'");
    assert_works(&project);
}

#[test]
fn vertices() {
    let zeros = |count: u64| json!({ "componentType": 5126, "count": count, "type": "VEC3" });
    let vast = triangle(|scene| scene["accessors"][0] = zeros(3 << 30));
    assert_refused(&vast, &["a.gltf: ", "expands past the limit"]);

    let corners = " 1".repeat(16_385);
    assert_refused(&one("a.obj", format!("v 0 0 0\nf{corners}")), &["a.obj:2: ", "16384"]);

    let instances = triangle(|scene| {
        scene["accessors"][0] = zeros(30_000);
        scene["nodes"] = vec![json!({ "name": "Copy", "mesh": 0 }); 5000].into();
        scene["scenes"] = json!([]);
    });
    instances.write("a.gltf.asset.toml", "[groups.all]\nkind = 'mesh'\nnodes = 'Copy'");
    assert_refused(&instances, &["a.gltf.asset.toml:1: ", "134217728 vertices"]);

    let points: Vec<[f32; 3]> = (0..1_000_000).map(|index| [index as f32, 0.0, 0.0]).collect();
    let scan = triangle(|scene| {
        scene["accessors"][0]["count"] = points.len().into();
        scene["bufferViews"][0]["byteLength"] = size_of_val(&*points).into();
        scene["buffers"] = vec![json!({ "uri": "a.bin" }); 1000].into();
        scene["meshes"][0]["primitives"][0]["mode"] = 0.into();
    });
    scan.write("a.bin", bytemuck::cast_slice(&points));
    assert_works(&scan);
}

#[test]
fn materials_that_share_maps() {
    // Decoding any of these for each material would pass the cap on processor time.
    let each = |text: &str| (0..10_000).map(|it| text.replace('#', &it.to_string())).collect();
    let faces: String = each("usemtl m#\nf 1 2 3\n");
    let library: String = each("newmtl m#\nbump a.png\nmap_Pr a.png\nmap_Kd a.png\nmap_d b.png\n");
    let project = one("a.obj", format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{faces}"));
    project.write("a.mtl", library);
    project.write("a.png", png(3000, 3000, [128, 128, 255]));
    project.write("b.png", "damaged");
    project.write("build.rhai", "settings(`**`, #{ max_size: 4, filter: `nearest` });");
    assert_says(&check(&project, TWO_GB, 0), &["ships without its opacity map"]);
}

#[test]
fn node_depth() {
    let chain = |depth: usize| {
        let parents = (1..depth).map(|child| json!({ "children": [child] }));
        triangle(|scene| scene["nodes"] = parents.chain([json!({ "mesh": 0 })]).collect())
    };
    assert_refused(&chain(4097), &["a.gltf: ", "more than 4096 deep"]);
    assert_works(&chain(4096));
}

#[test]
fn depth_of_includes_imports_and_derived_assets() {
    let chain = |depth: usize, name: &str, link: &str, last: &str| {
        let project = one(&name.replace('#', &depth.to_string()), last);
        for index in 0..depth {
            let next = link.replace("NEXT", &(index + 1).to_string());
            project.write(&name.replace('#', &index.to_string()), next);
        }
        project
    };
    let includes = |depth: usize| {
        let project = chain(depth - 1, "#.glsl", "#include \"NEXT.glsl\"", "void main() {}");
        project.write("a.comp", "#version 450\n#include \"0.glsl\"");
        project
    };
    assert_refused(&includes(33), &["31.glsl:1: ", "32 levels of includes"]);
    assert_works(&includes(32));

    let imports = |depth: usize| {
        let project = chain(depth - 1, "#.rhai", "import \"NEXT\" as next;", "");
        project.write("build.rhai", "import \"0\" as first;");
        project
    };
    assert_refused(&imports(65), &["63.rhai:1: ", "more than 64 deep"]);
    assert_works(&imports(64));

    let derived = |depth: usize| {
        let project = chain(depth - 1, "#.asset.toml", "source = 'NEXT'", "source = 'a.txt'");
        project.write("a.txt", "");
        project
    };
    assert_refused(&derived(65), &["0.asset.toml:1: ", "more than 64 derived"]);
    assert_works(&derived(64));
}

#[test]
fn generated_files() {
    let folder = |count| {
        rules(&format!(
            "generate_folder(`f`, || {{ let all = #{{}}; for i in 0..{count} {{ all[`${{i}}`] = ``; }} all }}, #{{ time_limit: 1e5 }});"
        ))
    };
    assert_refused(&folder(100_001), &["build.rhai:1: ", "more than 100000 files"]);
    assert_works(&folder(10_000));

    let doubling = "generate(`0/a`, || ``);
        for i in 0..20 { for half in [`a`, `b`] { generate_each(`${i}`, `${i + 1}/${half}{path}`, |it| it); } }";
    assert_refused(&rules(doubling), &["build.rhai:2: ", "more than 100000 files"]);
}

#[test]
fn paths_patterns_and_tables() {
    let repeated = |text: &str, times: usize| format!("{:?}", text.repeat(times));
    let deep = format!("generate({}, || ``);", repeated("a/", 100_000));
    assert_refused(&rules(&deep), &["build.rhai:1: ", "longer than 4096 bytes"]);
    let nested = format!("{} + {}", repeated("{a,", 1000), repeated("}", 1000));
    let nested = format!("generate_each({nested}, `a`, |it| it);");
    assert_refused(&rules(&nested), &["build.rhai:1: ", "is not a pattern"]);

    let wide = format!("a{}{}", ",".repeat(100_000), "\na".repeat(100_000));
    assert_refused(&one("a.csv", wide), &["a.csv:1: ", "16777216 cells"]);
}

#[test]
fn script_time() {
    let limited = "generate(`a`, || { loop { try { loop {} } catch {} } }, #{ time_limit: 0.1 });";
    assert_refused(&rules(limited), &["build.rhai:1: ", "time limit of 0.1 s"]);
    let busy = "generate(`a`, || { for i in 0..1000000 {} `` }, #{ time_limit: 100000 });";
    assert_works(&rules(busy));

    let doubling = rules("generate(`a`, || { import `60` as top; `` }, #{ time_limit: 0.1 });");
    doubling.write("0.rhai", "");
    for below in 0..60 {
        let imports = format!("import `{below}` as a; import `{below}` as b;");
        doubling.write(&format!("{}.rhai", below + 1), imports);
    }
    assert_refused(&doubling, &[".rhai:1: ", "time limit of 0.1 s"]);
}

#[test]
fn shader_functions() {
    let glsl = |text: &str| one("a.comp", format!("#version 450\n{text}"));
    let main = |body: &str| {
        glsl(&format!("int f(out int x) {{ return 0; }} void main() {{ int a[2]; {body}; }}"))
    };
    let too_long = "more than 32768 tokens in one function";
    assert_refused(&main(&"a[0]++;".repeat(10_000)), &["a.comp:2: ", too_long, "split"]);
    let long = format!("@compute @workgroup_size(1) fn main() {{ {} }}", "_ = 1;".repeat(17_000));
    assert_refused(&one("a.wgsl", long), &["a.wgsl:1: ", too_long]);

    // Each level doubles naga's work.
    for (open, close) in [("(a[", "] += 1)"), ("f(a[", "])")] {
        let nested = |depth| main(&format!("{}0{}", open.repeat(depth), close.repeat(depth)));
        assert_refused(&nested(30), &["a.comp:2: ", too_long, "inner indices"]);
        let usual = nested(6);
        usual.write("a.comp.asset.toml", "language = 'wgsl'");
        assert_works(&usual);
    }

    let table = format!("const int TABLE[20000] = {{ {} }};", "1,".repeat(20_000));
    assert_refused(&glsl(&table), &["a.comp:2: ", too_long]);
    let halves = ["f", "main"].map(|name| format!("void {name}() {{ {} }}", "0;".repeat(16_000)));
    assert_works(&glsl(&halves.concat()));
}

#[test]
#[ignore = "waits out the limit"]
fn shader_time() {
    // Each function is within the limits, but together they take an unoptimised naga minutes.
    let body = "y += x;".repeat(8000);
    let functions: String =
        (0..20).map(|it| format!("void f{it}(int x, int y) {{ {body} }}")).collect();
    let shader = one("a.comp", format!("#version 450\n{functions} void main() {{}}"));
    let output = Command::new(env!("CARGO_BIN_EXE_cargo-assets-under-test"))
        .args(["check", "--root", "assets", "--cache", "cache", "--json"])
        .current_dir(shader.beside(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_says(&answer["errors"][0].to_string(), &["a.comp", "time limit of 20 s", "split"]);
}

#[test]
fn script_memory() {
    let text = "let text = `x`; for i in 0..22 { text += text; }";
    let shared = format!("{text} let all = []; all.pad(10000, text);");
    let constants: String = (0..40).map(|i| format!("const A{} = A{i} + A{i};", i + 1)).collect();
    let bodies = [
        "blob(1 << 40)".into(),
        "let all = []; loop { all.push(blob(1 << 20)); }".into(),
        format!("{text} text.replace(`x`, text); text"),
        format!("const A0 = \"x\"; {constants} A40"),
        format!("{shared} all"),
    ];
    for body in bodies {
        let code = format!("generate(`a.json`, || {{ {body} }}, #{{ memory_limit: 64 }});");
        assert_refused(&rules(&code), &["build.rhai:1: ", "memory limit of 64 MB"]);
    }

    let scene = triangle(|_| ());
    scene.write("build.rhai", "scene_script(`a.gltf`, `a`, #{ memory_limit: 64 });");
    scene.write(
        "a.rhai",
        format!("fn update_manifest(scene, manifest) {{ {shared} manifest.data(`a`, all); }}"),
    );
    assert_refused(&scene, &["a.rhai:1: ", "memory limit of 64 MB"]);

    let greedy = "let all = []; loop { all.push(blob(1 << 24)); }";
    assert_refused(&rules(greedy), &["build.rhai:1: ", "memory limit of 1024 MB"]);
    assert_works(&rules("let all = []; for i in 0..50 { all.push(blob(10000000)); }"));
}

#[test]
fn script_nesting() {
    let within = |depth: usize| format!("{}deeper(n - 1){}", "[".repeat(depth), "]".repeat(depth));
    let recursing = |calls, depth| {
        rules(&format!("fn deeper(n) {{ if n > 0 {{ {}; }} }} deeper({calls});", within(depth)))
    };
    assert_refused(&recursing(100_000, 1), &["build.rhai:1: ", "nest too deeply"]);
    assert_refused(&recursing(100_000, 40), &["build.rhai:1: ", "nest too deeply"]);
    assert_refused(&recursing(1, 1000), &["build.rhai:1: ", "complexity"]);
    assert_refused(
        &rules("let code = `eval(code)`; eval(code);"),
        &["build.rhai:1: ", "nest too deeply"],
    );
    assert_works(&recursing(150, 1));
}

#[test]
fn what_no_limit_can_stop_in_time_still_names_its_file() {
    let stopped = ["error: a.json: processing stopped", "help: "];
    let generating = |body: &str| {
        rules(&format!("generate(`a.json`, || {{ {body} }}, #{{ time_limit: 100000 }});"))
    };
    let overflow = "let f = || 0; for i in 0..1000000 { let g = f; f = || g; }";
    let output = checking(&generating(overflow), TWO_GB).arg("--json").output().unwrap();
    assert_says(str::from_utf8(&output.stderr).unwrap(), &["stack overflow"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_says(&format!("error: {}", report["errors"][0]["message"].as_str().unwrap()), &stopped);

    // One call asks for 6 GB, which is refused whether or not the system would give it.
    for kilobytes in [TWO_GB, "unlimited"] {
        let greedy = generating("blob(400000000).to_array()");
        assert_says(&check(&greedy, kilobytes, 1), &stopped);
    }

    let shader =
        one("a.frag", "#version 450\nlayout(location = 0) in float a[100000000];\nvoid main() {}");
    assert_says(&check(&shader, "unlimited", 1), &["error: a.frag: processing stopped"]);
}

#[test]
fn running_out_of_memory_gives_the_same_json_as_any_error() {
    let name = "é \"quoted\"\t{file}.bin";
    let [stopped, ordinary] = ["blob(400000000).to_array()", "throw 1"].map(|body| {
        let project = rules(&format!("generate({name:?}, || {{ {body} }});"));
        let output = checking(&project, TWO_GB).arg("--json").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    });
    let keys = |object: &Value| Vec::from_iter(object.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&stopped), keys(&ordinary));
    assert_eq!(keys(&stopped["errors"][0]), keys(&ordinary["errors"][0]));
    assert_eq!(stopped["errors"][0]["path"], name);
}

#[test]
fn symlinks_to_folders() {
    let doubling = |levels: usize| {
        let project = one(&format!("{levels}/a.txt"), "");
        for (level, name) in (0..levels).flat_map(|level| [(level, "a"), (level, "b")]) {
            let folder = project.root().join(level.to_string());
            std::fs::create_dir_all(&folder).unwrap();
            std::os::unix::fs::symlink(format!("../{}", level + 1), folder.join(name)).unwrap();
        }
        project
    };
    assert_refused(&doubling(30), &["more than 10000 symlinks"]);
    assert_works(&doubling(8));
}
