//! WGSL and GLSL sources, their output languages, and what is reflected of them.

use std::fs;
use std::process::Command;

use asset_runtime::{
    BindingKind, SampleType, ScalarType, Shader, ShaderCode, ShaderLanguage, ShaderStage,
    ViewDimension,
};
use asset_tests::{Project, assert_says, fixture, target, tool};

const SHADERS: [&str; 3] = ["lit.wgsl", "particles.wgsl", "post.frag"];
const LINUX: &str = "x86_64-unknown-linux-gnu";
const WEB: &str = "wasm32-unknown-unknown";

const AWKWARD_UNIFORM: &str = "struct U { turn: mat2x2<f32>, axis: vec3<f32>, speed: f32 }
    @group(0) @binding(0) var<uniform> u: U;
    @compute @workgroup_size(1) fn main() { let speed = u.speed; }";

/// The fixture shaders, under this `build.rhai`.
fn samples(rules: &str) -> Project {
    let project = Project::with(&[("build.rhai", rules)]);
    project.copy(fixture("shaders"), "");
    project
}

fn samples_in(language: &str) -> Project {
    samples(&format!(r#"settings("**", #{{ language: "{language}" }});"#))
}

/// A compute shader whose statements start on its second line.
fn compute(body: &str) -> String {
    format!("@compute @workgroup_size(1) fn main() {{\n{body}\n}}\n")
}

#[track_caller]
fn assert_fails(files: &[(&str, &str)], parts: &[&str]) {
    assert_says(&Project::with(files).error(), parts);
}

#[track_caller]
fn assert_accepts(validator: &mut Command) {
    let output = validator.output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{validator:?}:\n{}", String::from_utf8_lossy(&said));
}

#[test]
fn the_target_chooses_the_language() {
    let project = samples("");
    for (triple, language, extension) in [
        (LINUX, ShaderLanguage::SpirV, "spv"),
        ("aarch64-linux-android", ShaderLanguage::SpirV, "spv"),
        ("x86_64-pc-windows-msvc", ShaderLanguage::Hlsl, "hlsl"),
        ("aarch64-apple-darwin", ShaderLanguage::Msl, "metal"),
        ("aarch64-apple-ios", ShaderLanguage::Msl, "metal"),
        (WEB, ShaderLanguage::Wgsl, "wgsl"),
    ] {
        let cooked = project.cook_with(|build| build.target(target(triple)));
        assert_eq!(cooked.warnings(), "");
        for path in SHADERS {
            let shader: Shader = cooked.get(path);
            assert_eq!(shader.language(), language, "{path} for {triple}");
            assert_says(shader.wgsl(), &["fn ", "@group(0)"]);
        }
        let out = project.export_with(|build| build.target(target(triple)));
        let files = asset_tests::files(&out);
        let shaders = files.iter().filter(|file| file.extension().unwrap() == extension);
        assert_eq!(shaders.count(), SHADERS.len(), "{files:?}");
    }
}

#[test]
fn spirv_val_accepts_the_spirv() {
    let Some(validator) = tool("spirv-val") else { return };
    let project = samples_in("spirv");
    let cooked = project.cook();
    for path in SHADERS {
        let shader: Shader = cooked.get(path);
        let ShaderCode::SpirV(words) = shader.code() else { panic!("{path} is not SPIR-V") };
        let file = project.beside("module.spv");
        fs::write(&file, bytemuck::cast_slice(words)).unwrap();
        assert_accepts(Command::new(&validator).args(["--target-env", "vulkan1.1"]).arg(file));
    }
}

#[test]
fn glslang_accepts_the_glsl_and_the_hlsl() {
    let Some(validator) = tool("glslangValidator") else { return };
    let android = "aarch64-linux-android";
    for (language, triple) in [("glsl", LINUX), ("glsl", android), ("glsl", WEB), ("hlsl", LINUX)] {
        let project = samples_in(language);
        if triple == WEB {
            project.remove("particles.wgsl");
        }
        let cooked = project.cook_with(|build| build.target(target(triple)));
        for path in cooked.paths() {
            for entry in cooked.get::<Shader>(path).entry_points() {
                let file = project.beside(match entry.stage() {
                    ShaderStage::Vertex => "code.vert",
                    ShaderStage::Fragment => "code.frag",
                    _ => "code.comp",
                });
                let mut command = Command::new(&validator);
                match entry.code() {
                    ShaderCode::Glsl(text) => fs::write(&file, text).unwrap(),
                    ShaderCode::Hlsl(text) => {
                        fs::write(&file, text).unwrap();
                        command.args(["-D", "-V", "-e", entry.name_in_code(), "-o"]);
                        command.arg(project.beside("module.spv"));
                    }
                    other => panic!("{path} is {other:?}"),
                }
                assert_accepts(command.arg(file));
            }
        }
    }
}

#[test]
fn a_vertex_shader_can_draw_points() {
    let code = samples_in("glsl").cook().get::<Shader>("lit.wgsl").bytes().to_vec();
    assert_says(str::from_utf8(&code).unwrap(), &["gl_PointSize = 1.0"]);

    // In the SPIR-V specification: `OpDecorate` of four words, `BuiltIn` and `PointSize`.
    let shader: Shader = samples_in("spirv").cook().get("lit.wgsl");
    let ShaderCode::SpirV(words) = shader.code() else { panic!("this is not SPIR-V") };
    assert!(words.windows(4).any(|words| matches!(words, [0x4_0047, _, 11, 1])));
}

#[test]
fn hlsl_takes_the_number_of_workgroups_from_a_buffer() {
    let hlsl = |builtin: &str| {
        let text = format!(
            "struct In {{ @builtin({builtin}) n: vec3u }}\nvar<private> p: vec3u;
            @compute @workgroup_size(1) fn main(in: In) {{ p = in.n; }}"
        );
        let project =
            Project::with(&[("a.wgsl", &text), ("a.wgsl.asset.toml", "language = 'hlsl'")]);
        String::from_utf8(project.cook().bytes("a.wgsl").to_vec()).unwrap()
    };
    assert_says(&hlsl("num_workgroups"), &["register(b0, space253)", "p = uint3(_NagaConstants."]);
    assert!(!hlsl("workgroup_id").contains("space253"));
}

#[test]
fn metal_code_binds_each_resource_at_its_slot() {
    let shader: Shader = samples_in("msl").cook().get("lit.wgsl");
    let ShaderCode::Msl(code) = shader.code() else { panic!("this is not MSL") };
    let slots: Vec<_> = shader.bindings().map(|binding| binding.slot.unwrap()).collect();
    assert_eq!(slots, [0, 1, 0, 0]);
    assert_says(code, &["lighting [[buffer(1)]]", "albedo [[texture(0)]]", "[[sampler(0)]]"]);
    shader.entry_points().for_each(|entry| assert_says(code, &[entry.name_in_code()]));
}

#[test]
fn a_language_that_cannot_hold_the_shader_is_an_error() {
    let error = samples_in("glsl").error_with(|build| build.target(target(WEB)));
    assert_says(&error, &["particles.wgsl", "cannot write the shader as GLSL", "help:"]);

    let doubles = "#version 450\nvoid main() {\n  dvec2 a = dvec2(1);\n}";
    let files = [("a.comp", doubles), ("a.comp.asset.toml", "language = 'msl'")];
    assert_fails(&files, &["a.comp:3: ", "cannot write the shader as MSL", "f64"]);
}

#[test]
fn an_open_override_leaves_only_wgsl() {
    let source = format!("override SCALE: f32;\n{}", compute("let scale = SCALE;"));
    let project = Project::with(&[("a.wgsl", &source)]);
    let cooked = project.cook();
    assert_eq!(cooked.get::<Shader>("a.wgsl").code(), ShaderCode::Wgsl(&source));
    assert_says(&cooked.warnings(), &["a.wgsl", "shipping WGSL only", "SCALE"]);

    project.write("a.wgsl.asset.toml", "language = 'spirv'");
    assert_says(&project.error(), &["a.wgsl", "give each `override` a default"]);
    project.write("a.wgsl.asset.toml", "language = 'spirv'\ndefines.SCALE = 0.5");
    assert_eq!(project.cook().get::<Shader>("a.wgsl").language(), ShaderLanguage::SpirV);
}

#[test]
fn entry_points_are_reflected() {
    let cooked = samples("").cook();
    let lit: Shader = cooked.get("lit.wgsl");
    let entries: Vec<_> = lit.entry_points().map(|entry| (entry.name(), entry.stage())).collect();
    assert_eq!(entries, [("place", ShaderStage::Vertex), ("shade", ShaderStage::Fragment)]);

    let place = lit.entry_point("place").unwrap();
    let inputs = place.vertex_inputs().map(|i| (i.name, i.location, i.scalar, i.components));
    let expected = [("position", 0, ScalarType::F32, 3), ("uv", 2, ScalarType::F32, 2)];
    assert_eq!(inputs.collect::<Vec<_>>(), expected);
    assert_eq!(place.workgroup_size(), None);

    let particles: Shader = cooked.get("particles.wgsl");
    assert_eq!(particles.entry_point("advance").unwrap().workgroup_size(), Some([64, 2, 1]));
}

#[test]
fn bindings_are_reflected() {
    let cooked = samples("").cook();
    let [lit, particles, post] = SHADERS.map(|path| cooked.get::<Shader>(path));
    let bindings = lit.bindings().chain(particles.bindings()).chain(post.bindings());
    let dimension = ViewDimension::D2;
    let texture =
        BindingKind::Texture { dimension, sample_type: SampleType::Float, multisampled: false };
    let sampler = BindingKind::Sampler { comparison: false };
    let trail =
        BindingKind::StorageTexture { dimension, format: "rgba8unorm", read: false, write: true };
    assert_eq!(
        bindings.map(|b| (b.name, b.group, b.binding, b.kind)).collect::<Vec<_>>(),
        [
            ("camera", 0, 0, BindingKind::Uniform { size: 80 }),
            ("lighting", 0, 1, BindingKind::Uniform { size: 80 }),
            ("albedo", 1, 0, texture),
            ("albedo_sampler", 1, 1, sampler),
            ("particles", 0, 0, BindingKind::Storage { min_size: 32, read_only: false }),
            ("trail", 0, 1, trail),
            ("grade", 0, 0, BindingKind::Uniform { size: 16 }),
            ("scene", 0, 1, texture),
            ("scene_sampler", 0, 2, sampler),
        ]
    );
    let camera = lit.binding("camera").unwrap();
    assert!(camera.is_used_by(ShaderStage::Vertex) && !camera.is_used_by(ShaderStage::Fragment));
}

#[test]
fn defines_make_variants() {
    let project = samples(
        r#"variant("lit.wgsl", #{ defines: #{ FOG: true, LIGHTS: 4 } });
           variant("post.frag", #{ defines: #{ GREY: true, EXPOSURE: 2.5 } });
           variant("post.frag", #{ defines: #{ GREY: false } });"#,
    );
    let cooked = project.cook();
    let wgsl = |path| cooked.get::<Shader>(path).wgsl().to_owned();

    let foggy = "lit.wgsl?defines.FOG=true&defines.LIGHTS=4";
    assert!(wgsl(foggy).contains("exp(") && !wgsl("lit.wgsl").contains("exp("));
    let lighting = cooked.get::<Shader>(foggy);
    assert_eq!(lighting.binding("lighting").unwrap().kind, BindingKind::Uniform { size: 144 });

    assert_says(&wgsl("post.frag?defines.EXPOSURE=2.5&defines.GREY=true"), &["0.625", "2.5"]);
    assert!(!wgsl("post.frag").contains("0.625"));
    assert_eq!(wgsl("post.frag?defines.GREY=false"), wgsl("post.frag"));
}

#[test]
fn wrong_defines_are_errors() {
    for (rule, parts) in [
        (r#"variant("lit.wgsl", #{ defines: #{ "A B": 1 } });"#, ["lit.wgsl", "`A B`"]),
        (r#"variant("lit.wgsl", #{ defines: #{ LIGHTS: "1; fn" } });"#, ["lit.wgsl:3", "not WGSL"]),
        (r#"variant("post.frag", #{ defines: #{ GREY: "$" } });"#, ["post.frag", "not GLSL"]),
    ] {
        assert_says(&samples(rule).error(), &parts);
    }
}

#[test]
fn includes_are_ingredients() {
    let project = samples("");
    project.write("lib/unused.wgsl", "fn half(x: f32) -> f32 { return x / 2.0; }");
    project.write("lib/common.inc", "#include \"half.frag\"");
    project.write("lib/half.frag", "const float HALF = 0.5;");
    project.write("a.comp", "#version 450\n#include <lib/common.inc>\nvoid main() {}");
    assert_eq!(project.cook().paths(), ["a.comp", "lit.wgsl", "particles.wgsl", "post.frag"]);

    project.write("build.rhai", r#"keep("lib/common.inc");"#);
    assert!(project.cook().paths().contains(&"lib/common.inc"));
}

#[test]
fn a_broken_file_that_nothing_includes_is_an_error() {
    assert_fails(&[("a.wgsl", "\nfn f( {")], &["a.wgsl:2: "]);
    assert_fails(&[("a.frag", "#version 450\nvoid mian() {}")], &["a.frag", "entry point"]);
}

#[test]
fn editing_an_include_redoes_only_its_users() {
    let project = samples("");
    project.cook();
    assert_eq!(project.cook().ran(), 0);
    for (include, user) in [("lib/camera.wgsl", "lit.wgsl"), ("lib/tone.glsl", "post.frag")] {
        let text = fs::read_to_string(project.root().join(include)).unwrap();
        project.write(include, text.replace("1.0)", "7.25)"));
        let cooked = project.cook();
        assert_says(cooked.get::<Shader>(user).wgsl(), &["7.25"]);
        assert_eq!(cooked.ran(), 2, "the include itself, and {user}");
    }
}

#[test]
fn a_new_include_that_lies_nearer_is_noticed() {
    let project = Project::with(&[
        ("fx/a.comp", "#version 450\n#include \"n.glsl\"\nvoid main() { float n = N; }"),
        ("n.glsl", "#define N 1.5"),
    ]);
    assert_says(project.cook().get::<Shader>("fx/a.comp").wgsl(), &["1.5"]);
    project.write("fx/n.glsl", "#define N 2.5");
    assert_says(project.cook().get::<Shader>("fx/a.comp").wgsl(), &["2.5"]);
}

#[test]
fn imports_may_be_relative_renamed_inline_or_mutual() {
    let main = compute("let sum = one() + other() + package::fx::b::two();");
    let main = format!("import super::a::one;\nimport super::super::c::one as other;\n{main}");
    let project = Project::with(&[
        ("fx/main.wesl", &main),
        ("fx/a.wgsl", "import super::b::two;\nconst A = 1.25;\nfn one() -> f32 { return two(); }"),
        ("fx/b.wesl", "import super::a::A;\nfn two() -> f32 { return A; }"),
        ("c.wgsl", "fn one() -> f32 { return 3.75; }"),
    ]);
    assert_says(project.cook().get::<Shader>("fx/main.wesl").wgsl(), &["1.25", "3.75"]);
}

#[test]
fn linking_gives_the_same_bytes_each_time() {
    let cook = || {
        let project = Project::new();
        let mut calls = String::new();
        for n in 0..8 {
            project.write(&format!("m{n}.wgsl"), format!("const_assert {n} < 9;\nfn f() {{}}"));
            calls += &format!("package::m{n}::f();\n");
        }
        project.write("main.wgsl", compute(&calls));
        project.cook().bytes("main.wgsl")
    };
    assert_eq!(cook(), cook());
}

#[test]
fn an_error_in_an_imported_file_is_at_its_line() {
    let main = format!("import package::lib::f;\n{}", compute("f();"));
    for (library, line) in [
        ("fn f() {\n  let a = 1.0;\n  let b: u32 = a;\n}", 3),
        ("// one\n/* two\n three */ fn f() {\n\n  var a = 1u;\n  a = a + 1.0f;\n}", 6),
        ("fn f() {\n  let a = max(\n    1.0,\n    absent,\n  );\n}", 4),
        ("fn f() {\n  @if(OFF) let a = 1;\n  if true {\n  } else if 2u {\n  }\n}", 4),
        ("fn f() {\n  for (var i = 0; i < 2; i++) {\n    i = 1;\n    i = true;\n  }\n}", 4),
        ("struct S {\n  a: f32,\n  b: float,\n}\nfn f() { var s: S; }", 3),
        ("fn f() {}\n\nconst_assert 1 > 2;", 3),
        ("fn f() {\n  let a = 1;\n  let = 2;\n}", 3),
    ] {
        let error = Project::with(&[("main.wgsl", &main), ("lib.wgsl", library)]).error();
        assert!(error.starts_with(&format!("lib.wgsl:{line}: ")), "{library}\n{error}");
    }
}

#[test]
fn an_error_in_an_included_file_is_at_its_line() {
    let main = "#version 450\n#include \"lib.glsl\"\nvoid main() {\n  f();\n}";
    for (library, line) in [
        ("void f() {\n  float a = 1.0;\n  vec2 b = absent;\n}", 3),
        ("/* one\n two */\n#define A \\\n  1\nvoid f() {\n  vec2 a = vec3(1) + vec2(1);\n}", 6),
        ("\n#error no way\n", 2),
        ("// It’s fine here.\nvoid\u{a0}f() {}", 2),
    ] {
        assert_fails(&[("a.comp", main), ("lib.glsl", library)], &[&format!("lib.glsl:{line}: ")]);
    }
    assert_fails(&[("a.comp", main), ("lib.glsl", "\n\n\n\nvoid g() {}")], &["a.comp:4: "]);
}

#[test]
fn an_error_in_an_entry_points_signature_is_at_its_line() {
    for signature in ["(@builtin(position) at: f32)", "(at: f32)", "() -> f32"] {
        let text = format!("// main\n\n@fragment fn main{signature} {{ discard; }}");
        assert_fails(&[("a.wgsl", &text)], &["a.wgsl:3: "]);
    }
}

#[test]
fn an_absent_import_is_an_error_at_its_line() {
    for body in ["", "f();"] {
        let main = format!("\nimport package::absent::f;\n{}", compute(body));
        assert_fails(&[("a.wgsl", &main)], &["a.wgsl:2: ", "absent", "help:"]);
    }
    assert_fails(&[("a.wgsl", &compute("package::absent::f();"))], &["a.wgsl:2: ", "absent"]);
    let main = format!("\nimport package::b::g;\n{}", compute("g();"));
    assert_fails(&[("a.wgsl", &main), ("b.wgsl", "fn f() {}")], &["a.wgsl:2: ", "`g`"]);

    let main = "#version 450\n\n#include \"absent.glsl\"\nvoid main() {}";
    assert_fails(&[("a.comp", main)], &["a.comp:3: ", "absent.glsl", "help:"]);
    let main = "#version 450\n#include \"../outside.glsl\"\nvoid main() {}";
    assert_fails(&[("a.comp", main)], &["a.comp:2: ", "mount"]);
}

#[test]
fn files_that_include_each_other_need_a_guard() {
    let project = Project::with(&[
        ("main.comp", "#version 450\n#include \"a.glsl\"\nvoid main() {}"),
        ("a.glsl", "\n#include \"b.glsl\""),
        ("b.glsl", "\n\n#include \"a.glsl\""),
    ]);
    assert_says(&project.error(), &["b.glsl:3: ", "a.glsl → b.glsl → a.glsl"]);
    for guarded in
        ["#pragma once\n#include \"b.glsl\"", "#ifndef A\n#define A\n#include \"b.glsl\"\n#endif"]
    {
        project.write("a.glsl", guarded);
        assert_eq!(project.cook().paths(), ["main.comp"]);
    }
}

#[test]
fn an_include_that_is_switched_off_is_not_read() {
    let main = "#version 450\n// #include \"x\"\n#if DEBUG\n#include \"x\"\n#endif\nvoid main() {}";
    let project = Project::with(&[("a.comp", main), ("a.comp.asset.toml", "defines.DEBUG = 0")]);
    assert_eq!(project.cook().paths(), ["a.comp"]);
    project.write("a.comp.asset.toml", "defines.DEBUG = true");
    assert_says(&project.error(), &["a.comp:4: "]);
}

#[test]
fn glsl_tells_its_stage_by_name_or_pragma() {
    let body = "void main() { gl_Position = vec4(0); }";
    let cooked = Project::with(&[
        ("a.VERT", &format!("#version 450\n{body}")),
        ("b.vert.glsl", &format!("#version 450\n{body}")),
        ("c.glsl", &format!("#version 450\n#pragma shader_stage(vertex)\n{body}")),
    ])
    .cook();
    for path in ["a.VERT", "b.vert.glsl", "c.glsl"] {
        let shader: Shader = cooked.get(path);
        assert_eq!(shader.entry_point("main").unwrap().stage(), ShaderStage::Vertex);
    }
}

#[test]
fn opengl_habits_get_a_remedy() {
    assert_fails(&[("a.frag", "#version 330 core\nvoid main() {}")], &["a.frag:1: ", "450"]);
    let combined = "#version 450\nlayout(binding = 0) uniform sampler2D image;\nvoid main() {}";
    assert_fails(&[("a.frag", combined)], &["a.frag:2: ", "texture2D"]);
}

#[test]
fn a_layout_that_differs_in_opengl_is_refused_where_opengl_may_run() {
    let project = Project::with(&[("a.wgsl", AWKWARD_UNIFORM)]);
    let shader: Shader = project.cook_with(|build| build.target(target(LINUX))).get("a.wgsl");
    assert_eq!(shader.binding("u").unwrap().kind, BindingKind::Uniform { size: 32 });

    for triple in [WEB, "aarch64-linux-android"] {
        let error = project.error_with(|build| build.target(target(triple)));
        assert_says(&error, &["a.wgsl:1: ", "`turn`", "8 bytes here but 16 in OpenGL"]);
    }
    project.write("a.wgsl.asset.toml", "language = 'glsl'");
    assert_says(&project.error(), &["a.wgsl:1: ", "`turn`"]);
}

#[test]
fn spirv_has_the_offsets_of_the_wgsl_specification() {
    let Some(disassembler) = tool("spirv-dis") else { return };
    let project =
        Project::with(&[("a.wgsl", AWKWARD_UNIFORM), ("a.wgsl.asset.toml", "language = 'spirv'")]);
    let file = project.beside("module.spv");
    fs::write(&file, project.cook().bytes("a.wgsl")).unwrap();
    let listing = Command::new(disassembler).arg(file).output().unwrap().stdout;
    assert_says(str::from_utf8(&listing).unwrap(), &["Offset 16\n", "Offset 28\n"]);
}

/// Metal pads a plain `float3` to 16 bytes, and HLSL so pads each column of a `float2x2`.
#[test]
fn metal_and_hlsl_declare_the_types_that_have_those_offsets() {
    let project = Project::with(&[("a.wgsl", AWKWARD_UNIFORM)]);
    for (triple, members) in [
        ("aarch64-apple-ios", "metal::float2x2 turn; metal::packed_float3 axis; float speed;"),
        ("x86_64-pc-windows-msvc", "float2 turn_0; float2 turn_1; float3 axis; float speed;"),
    ] {
        let code = project.cook_with(|build| build.target(target(triple))).bytes("a.wgsl");
        let words = Vec::from_iter(str::from_utf8(code).unwrap().split_whitespace());
        assert_says(&words.join(" "), &[&format!("struct U {{ {members} }};")]);
    }
}

#[test]
fn files_may_be_saved_in_any_way() {
    let clean = samples("").cook();
    let saves: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in saves {
        let project = samples("");
        for file in asset_tests::files(&project.root()) {
            let text = fs::read_to_string(&file).unwrap().replace("lib/tone", "lib\\tone");
            fs::write(file, save(&text)).unwrap();
        }
        let cooked = project.cook();
        SHADERS.iter().for_each(|path| assert_eq!(cooked.bytes(path), clean.bytes(path)));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str, inner: &str, close: &str| {
        format!("{}{inner}{}", open.repeat(20_000), close.repeat(20_000))
    };
    let project = Project::new();
    let bodies = [
        format!("x = {};", deep("(", "1", ")")),
        format!("x = {};", deep("- ", "1", "")),
        format!("x = {};", deep("x + ", "1", "")),
        deep("{", "", "}"),
        deep("if (x == 0) {} else ", "{}", ""),
    ];
    for (n, body) in bodies.iter().enumerate() {
        let wgsl = compute(&format!("var x = 0; {body}"));
        project.write(&format!("plain{n}.wgsl"), &wgsl);
        project.write(&format!("linked{n}.wgsl"), wgsl + "@if(OFF) const A = 1;");
        project
            .write(&format!("{n}.comp"), format!("#version 450\nvoid main() {{ int x; {body} }}"));
    }
    let error = project.error();
    assert_eq!(error.matches(":2: the shader has more than").count(), 3 * bodies.len(), "{error}");
}

#[test]
fn runaway_types_conditions_and_macros_are_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let chain: String = (0..50_000).map(|n| format!("#define M{} M{n}\n", n + 1)).collect();
    let glsl = |text: &str| format!("#version 450\n{text}\nvoid main() {{}}");
    let brackets = |open: &str| format!("{}1{}", open.repeat(200_000), ")".repeat(200_000));
    let arrays = format!("{}f32{}", "array<".repeat(50_000), ", 1>".repeat(50_000));
    for (path, text) in [
        ("a.wgsl", compute(&format!("var x: {arrays};"))),
        ("a.wgsl", compute(&format!("@if(true) var x: {arrays};"))),
        ("a.comp", glsl(&format!("#define M0 ;\n{doubling}M40"))),
        ("a.comp", glsl(&format!("#define M0\n{doubling}M40"))),
        ("a.comp", glsl(&format!("#define M0\n{chain}M50000"))),
        ("a.comp", glsl(&format!("#define D(x) x x\n{}1{}", "D(".repeat(40), ")".repeat(40)))),
        ("a.comp", glsl(&format!("#if {}\n#endif", brackets("(")))),
        ("a.comp", glsl(&format!("#define F(x) x\nint x = {};", brackets("F(")))),
    ] {
        assert_fails(&[(path, &text)], &[path, "the shader has more than"]);
    }
}

/// `declare` gives the text of each level from its number and that of the last.
fn levels(count: usize, declare: fn(usize, usize) -> String) -> String {
    (1..=count).map(|level| declare(level, level - 1) + "\n").collect()
}

fn doubling_structs(count: usize) -> String {
    let structs = levels(count, |n, m| format!("struct S{n} {{ a: S{m}, b: S{m} }}"));
    format!("struct S0 {{ a: f32 }}\n{structs}{}", compute(&format!("var x: S{count};")))
}

#[test]
fn declarations_that_double_are_refused_at_their_line() {
    let constants = levels(40, |n, m| format!("const S{n} = array(S{m}, S{m});"));
    let glsl = levels(40, |n, m| format!("struct S{n} {{ TWO(S{m}) }};"));
    let glsl = format!("#define TWO(T) T a; T b;\n{glsl}").replace("S0", "Leaf");
    for (path, text, line) in [
        ("a.wgsl", doubling_structs(27), 19),
        ("a.wgsl", doubling_structs(27) + "@if(OFF) const A = 1;", 19),
        ("a.wgsl", format!("const S0 = 1;\n{constants}{}", compute("let x = S40;")), 19),
        ("a.comp", format!("#version 450\nstruct Leaf {{ int a; }};\n{glsl}void main() {{}}"), 21),
    ] {
        assert_fails(&[(path, &text)], &[&format!("{path}:{line}: "), "262144", "`S18`", "help: "]);
    }
}

#[test]
fn vast_values_outside_buffers_are_refused() {
    let vast = "array<array<f32, 10000>, 10000>";
    let buffer = format!("@group(0) @binding(0) var<storage, read_write> x: array<{vast}, 2>;");
    for text in [
        compute(&format!("var x: {vast};")),
        format!("\nvar<workgroup> x: {vast};{}", compute("")),
        format!("{buffer}{}", compute("x[0] = x[1];")),
    ] {
        assert_fails(&[("a.wgsl", &text)], &["a.wgsl:2: ", "4194304 bytes", "help: "]);
    }
    Project::with(&[("a.wgsl", &[buffer, compute("x[0][1][2] = 3.0;")].concat())]).cook();
}

#[test]
fn doubling_that_costs_nothing_compiles() {
    let sums = levels(40, |n, m| format!("const C{n} = C{m} + C{m};"));
    let calls = levels(40, |n, m| format!("fn f{n}() {{ f{m}(); f{m}(); }}"));
    let text = format!("const C0 = 1.0;\nfn f0() {{}}\n{sums}{calls}{}", compute("f40();"));
    let project = Project::with(&[("a.wgsl", &text), ("b.wgsl", &doubling_structs(12))]);
    assert_eq!(project.cook().paths(), ["a.wgsl", "b.wgsl"]);
}

#[test]
fn nesting_just_within_the_limits_compiles() {
    let body = format!("x = {}x{};\nx = {}x;", "(".repeat(60), ")".repeat(60), "x + ".repeat(150));
    let project = Project::with(&[
        ("a.wgsl", &compute(&format!("@if(true) var x = 0;\n{body}"))),
        ("b.comp", &format!("#version 450\nvoid main() {{ int x; {body} }}")),
    ]);
    assert_eq!(project.cook().paths(), ["a.wgsl", "b.comp"]);
}

#[test]
fn a_pointer_into_a_variable_is_refused_only_for_spirv() {
    let glsl = "#version 450\nvoid f(out int x) {}\nvoid main() { int a[2]; if (true) f(a[0]); }";
    let wgsl = compute("var a = array(1, 2); loop { f(&a[0]); break; }")
        + "fn f(p: ptr<function, i32>) {}";
    for (path, text, place) in [("a.comp", glsl, "a.comp:3: "), ("a.wgsl", &wgsl, "a.wgsl:2: ")] {
        let sidecar = format!("{path}.asset.toml");
        assert_fails(&[(path, text), (&sidecar, "language = 'spirv'")], &[place, "whole variable"]);
        Project::with(&[(path, text), (&sidecar, "language = 'msl'")]).cook();
    }
}

#[test]
fn damaged_shaders_never_panic() {
    for path in SHADERS {
        let file = fs::read(fixture("shaders").join(path)).unwrap();
        samples("").assert_survives_damage(path.split_once('.').unwrap().1, &file, 200);
    }
}

#[test]
fn a_backslash_continues_a_glsl_comment() {
    let source = "#version 450\n// off: \\\n#error reached\nvoid main() {}";
    assert_eq!(Project::with(&[("a.comp", source)]).cook().paths(), ["a.comp"]);
}
