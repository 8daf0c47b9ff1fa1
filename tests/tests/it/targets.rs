//! One project and one `build.rhai`, cooked for a desktop, a phone, a browser and a headset.

use std::fs;
use std::process::Command;

use asset_runtime::{
    AstcBlock, AstcChannel, Atlas, BindingKind, Shader, ShaderLanguage, Texture, TextureFormat,
};
use asset_tests::{Project, assert_says, files, fixture, target};
use image::{Rgb, RgbImage};

const SOURCE_SIDE: u32 = 256;
const PICTURES: [&str; 3] = ["terrain/rock.png", "terrain/rock_normal.png", "props/paint.png"];
/// The asset of each picture. The last is a material's.
const TEXTURES: [&str; 3] = [PICTURES[0], PICTURES[1], "props/paint.png?format=gpu&mips=true"];

struct Platform {
    triple: &'static str,
    name: &'static str,
    /// The format and the side of each of [`TEXTURES`].
    textures: [(TextureFormat, u32); 3],
    language: ShaderLanguage,
    views: u32,
}

const fn astc(block: AstcBlock) -> TextureFormat {
    TextureFormat::Astc { block, channel: AstcChannel::Unorm }
}

const LINUX: Platform = Platform {
    triple: "x86_64-unknown-linux-gnu",
    name: "",
    textures: [
        (TextureFormat::Bc7RgbaUnormSrgb, SOURCE_SIDE),
        (TextureFormat::Bc5RgUnorm, SOURCE_SIDE),
        (TextureFormat::Bc7RgbaUnormSrgb, SOURCE_SIDE),
    ],
    language: ShaderLanguage::SpirV,
    views: 1,
};

const ANDROID: Platform = Platform {
    triple: "aarch64-linux-android",
    textures: [
        (astc(AstcBlock::B4x4).with_srgb(true), 128),
        (astc(AstcBlock::B4x4), 128),
        (astc(AstcBlock::B4x4).with_srgb(true), 64),
    ],
    ..LINUX
};

const WEB: Platform = Platform {
    triple: "wasm32-unknown-unknown",
    textures: [
        (TextureFormat::Rgba8UnormSrgb, 128),
        (TextureFormat::Rgba8Unorm, 128),
        (TextureFormat::Rgba8UnormSrgb, 64),
    ],
    language: ShaderLanguage::Wgsl,
    ..LINUX
};

const QUEST: Platform = Platform {
    name: "quest",
    textures: [
        (astc(AstcBlock::B6x6).with_srgb(true), 96),
        (astc(AstcBlock::B6x6), 96),
        ANDROID.textures[2],
    ],
    views: 2,
    ..ANDROID
};

impl Platform {
    fn configure(&self, build: asset_build::Build) -> asset_build::Build {
        let mut target = target(self.triple);
        target.platform = self.name.into();
        build.target(target)
    }
}

/// The pictures are noise, so no encoding makes a full-size one small.
fn project() -> Project {
    let project = Project::new();
    project.copy(fixture("targets"), "");
    fs::create_dir(project.root().join("terrain")).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for path in PICTURES {
        let noise = |_, _| Rgb([random.u8(..), random.u8(..), random.u8(128..)]);
        let picture = RgbImage::from_fn(SOURCE_SIDE, SOURCE_SIDE, noise);
        picture.save(project.root().join(path)).unwrap();
    }
    project
}

#[test]
fn each_platform_gets_its_formats_sizes_and_shader_language() {
    // They share a cache, as the builds of one checkout do.
    let project = project();
    for platform in [LINUX, ANDROID, WEB, QUEST] {
        let name = format!("{} {}", platform.triple, platform.name);
        let cooked = project.cook_with(|build| platform.configure(build));
        assert_eq!(cooked.warnings(), "", "{name}");

        for (path, (format, side)) in TEXTURES.into_iter().zip(platform.textures) {
            let texture: Texture = cooked.get(path);
            let found = (texture.format(), texture.width(), texture.height());
            assert_eq!(found, (format, side, side), "{path} on {name}");
            assert_eq!(texture.level_count(), side.ilog2() + 1, "{path} on {name}");
        }

        let sky: Shader = cooked.get("shaders/sky.wgsl");
        assert_eq!(sky.language(), platform.language, "{name}");
        let views = BindingKind::Uniform { size: 64 * platform.views };
        assert_eq!(sky.binding("views").unwrap().kind, views, "{name}");
    }
}

#[test]
fn a_web_build_can_name_the_gpus_that_it_is_for() {
    let project = project();
    let rules = fs::read_to_string(project.root().join("build.rhai")).unwrap();
    let more = r#"atlas("all.atlas", "icon.png");
        settings("*.atlas", #{ format: "gpu" });
        settings("**", #{ gpu: target.platform, quality: "fast" });"#;
    project.write("build.rhai", rules + more);
    project.write("icon.png", asset_tests::samples::png(8, 8, [0; 3]));
    for (name, like) in [("desktop", LINUX), ("mobile", ANDROID), ("any", WEB)] {
        let cooked = project.cook_with(|build| Platform { name, ..WEB }.configure(build));
        for (path, (format, _)) in TEXTURES.into_iter().zip(like.textures) {
            assert_eq!(cooked.get::<Texture>(path).format(), format, "{path} for {name}");
        }
        let page = cooked.get::<Atlas>("all.atlas").pages().next().unwrap().get();
        assert_eq!(page.format(), like.textures[0].0, "{name}");
    }
}

#[test]
fn no_output_holds_the_full_size_source_of_a_downscaled_texture() {
    let project = project();
    // The desktop's products must not stay behind in the folder either.
    project.export_with(|build| LINUX.configure(build));
    for platform in [ANDROID, WEB, QUEST] {
        let out = project.export_with(|build| platform.configure(build));
        let mut sides = Vec::new();
        let mut other_bytes = 0;
        for file in files(&out) {
            let bytes = fs::read(file).unwrap();
            match bytes.strip_prefix(b"\xabKTX 20\xbb\r\n\x1a\n") {
                Some(header) => sides.push(u32::from_le_bytes(header.as_chunks().0[2])),
                None => other_bytes += bytes.len(),
            }
        }
        let mut expected = platform.textures.map(|(_, side)| side);
        sides.sort();
        expected.sort();
        assert_eq!(sides, expected, "{}", platform.triple);
        // The model, the shader and the list of assets together have no room for a picture.
        assert!(other_bytes < (SOURCE_SIDE * SOURCE_SIDE / 4) as usize, "{other_bytes} bytes");
    }
}

#[test]
fn arch_and_os_are_spelled_as_rustc_spells_them() {
    for triple in [
        "aarch64-apple-ios-sim",
        "aarch64-nintendo-switch-freestanding",
        "armv6k-nintendo-3ds",
        "armv7-linux-androideabi",
        "armv7-sony-vita-newlibeabihf",
        "i686-pc-windows-msvc",
        "mips64el-unknown-linux-gnuabi64",
        "mipsel-sony-psp",
        "sparcv9-sun-solaris",
        "wasm32-wasip2",
    ] {
        let rustc = Command::new("rustc").args(["--print", "cfg", "--target", triple]).output();
        let (cfg, target) = (String::from_utf8(rustc.unwrap().stdout).unwrap(), target(triple));
        let (arch, os) = (target.arch(), target.os());
        assert_says(&cfg, &[&format!("target_arch={arch:?}"), &format!("target_os={os:?}")]);
    }
}
