//! Atlases, read back sprite by sprite.

use asset_runtime::{Atlas, Filter, Handle, Rect, Sprite, Texture, Wrap};
use asset_tests::pictures::{assert_near, gradient, level, paint, png};
use asset_tests::{Project, assert_says, corpus};
use image::{GrayImage, Luma, RgbaImage, imageops};

/// Packs every PNG file among `members` into `all.atlas`.
fn project(members: &[(&str, Vec<u8>)], settings: &str) -> Project {
    let project = Project::new();
    members.iter().for_each(|(path, bytes)| project.write(path, bytes));
    let script =
        format!(r#"atlas("all.atlas", "**/*.png"); settings("all.atlas", #{{ {settings} }});"#);
    project.write("build.rhai", script);
    project
}

fn cut(page: &RgbaImage, Rect { x, y, width, height }: Rect) -> RgbaImage {
    imageops::crop_imm(page, x, y, width, height).to_image()
}

fn pixels(sprite: &Sprite) -> RgbaImage {
    cut(&level(sprite.page().get().bytes(), 0), sprite.rect())
}

fn solid(size: [u32; 2], color: [u8; 4]) -> Vec<u8> {
    png(paint(size, |_, _| color))
}

#[test]
fn real_sprites_read_back_exactly_from_full_pages() {
    let Some(folder) = corpus("sprites-kenney") else { return };
    for page_size in [1024, 2048] {
        let project = Project::mounting("art", &folder);
        let script = format!(
            r#"atlas("all.atlas", "art/**/*.png"); settings("all.atlas", #{{ page_size: {page_size} }});"#
        );
        project.write("build.rhai", script);
        let atlas: Atlas = project.cook().get("all.atlas");
        assert_eq!(atlas.sprites().len(), 403);

        let pages: Vec<RgbaImage> =
            atlas.pages().map(|page| level(page.get().bytes(), 0)).collect();
        let mut rects = vec![std::collections::HashSet::new(); pages.len()];
        for handle in atlas.sprites() {
            let sprite = handle.get();
            let path = folder.join(handle.to_string().strip_prefix("art/").unwrap());
            let source = image::open(path).unwrap().into_rgba8();
            assert!(cut(&pages[sprite.page_index()], sprite.rect()) == source, "{handle}");
            rects[sprite.page_index()].insert(sprite.rect());
        }

        assert!(pages.len() > 1);
        for rects in &rects[..pages.len() - 1] {
            let used: u32 = rects.iter().map(|rect| rect.width * rect.height).sum();
            let occupancy = f64::from(used) / f64::from(page_size * page_size);
            println!("a page of {page_size} is {:.1}% sprites", occupancy * 100.0);
            assert!(occupancy >= 0.9);
        }
    }
}

#[test]
fn grey_palette_and_rgba_members_keep_their_pixels() {
    let grey = GrayImage::from_fn(3, 2, |x, y| Luma([(x * 80 + y) as u8]));
    let rgba = paint([2, 5], |x, y| [9, 200, x as u8, y as u8 * 60]);
    let colors = [[255, 0, 0, 255], [0, 0, 255, 100]];
    let mut encoder = lodepng::Encoder::new();
    encoder.set_auto_convert(false);
    encoder.set_palette(&colors.map(lodepng::RGBA::from)).unwrap();
    let palette = encoder.encode(&[0_u8, 1, 1, 0], 4, 1).unwrap();

    let members = [
        ("grey.png", png(grey.clone())),
        ("palette.png", palette),
        ("rgba.png", png(rgba.clone())),
    ];
    let cooked = project(&members, "").cook();
    assert_eq!(pixels(&cooked.get("grey.png")), image::DynamicImage::from(grey).into_rgba8());
    assert_eq!(
        pixels(&cooked.get("palette.png")),
        paint([4, 1], |x, _| colors[usize::from(x % 3 != 0)])
    );
    assert_eq!(pixels(&cooked.get("rgba.png")), rgba);
}

#[test]
fn neighbours_never_bleed_at_any_level() {
    let colors = [("red.png", [255, 0, 0, 255], [13, 7]), ("blue.png", [0, 0, 255, 255], [10, 21])];
    let members = colors.map(|(name, color, size)| (name, solid(size, color)));
    for (settings, levels) in [
        ("", 1),
        ("mips: true", 3),
        ("mips: true, mip_levels: 5", 5),
        ("mips: true, padding: 0", 3),
        (r#"mips: true, format: "gpu""#, 3),
    ] {
        let cooked = project(&members, settings).cook();
        for (name, color, _) in colors {
            let sprite: Sprite = cooked.get(name);
            let page: Texture = sprite.page().get();
            assert_eq!(page.level_count(), levels, "{settings}");
            for picture in (0..levels).map(|index| level(page.bytes(), index)) {
                // The texels that bilinear filtering reads for any point of the sprite.
                let [first, last] = sprite.uv();
                let reach = |axis: usize, side: u32| {
                    let texel = |uv: f32| uv * side as f32 - 0.5;
                    (texel(first[axis]) + 0.001) as u32..=(texel(last[axis]) - 0.001).ceil() as u32
                };
                for y in reach(1, picture.height()) {
                    reach(0, picture.width()).for_each(|x| assert_near(picture[(x, y)], color, 1));
                }
            }
        }
    }
}

#[test]
fn frames_come_in_natural_order_and_folders_keep_names_apart() {
    let names = ["idle/1.png", "run/1.png", "run/2.png", "run/10.png"];
    let members: Vec<_> =
        (1..).zip(names).map(|(width, name)| (name, png(gradient([width, 2])))).collect();
    let cooked = project(&members, "").cook();
    let atlas: Atlas = cooked.get("all.atlas");
    let widths = |sprite: Handle<Sprite>| sprite.get().rect().width;
    assert_eq!(atlas.sprites().map(widths).collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert_eq!(atlas.frames("run/").map(widths).collect::<Vec<_>>(), [2, 3, 4]);
    assert_eq!(atlas.sprite("run/1.png"), Some(cooked.handle("run/1.png")));
    assert_eq!(atlas.sprite("run/3.png"), None);
}

#[test]
fn a_variant_and_a_derived_atlas_have_sprites_of_their_own() {
    let rules = r#"atlas("all.atlas", "run/*");
        variant("all.atlas", #{ padding: 0 });
        derive("wide", "all.atlas", #{ padding: 2 });"#;
    let project = Project::with(&[("build.rhai", rules)]);
    project.write("run/1.png", png(gradient([5, 5])));
    let cooked = project.cook();
    for (path, padding) in [("all.atlas?padding=0", 0), ("all.atlas", 1), ("wide", 2)] {
        let atlas: Atlas = cooked.get(path);
        let sprite = atlas.sprite("run/1.png").unwrap();
        assert_eq!(sprite.get().rect().x, padding, "{path}");
        assert_eq!(atlas.frames("run/").collect::<Vec<_>>(), [sprite], "{path}");
    }
}

#[test]
fn trimming_records_what_it_took() {
    let is_inside = |x, y| (3..7).contains(&x) && (1..3).contains(&y);
    let framed =
        paint([10, 8], |x, y| if is_inside(x, y) { [x as u8, y as u8, 0, 1] } else { [0; 4] });
    let members = [("a.png", png(framed.clone())), ("empty.png", solid([6, 6], [0; 4]))];
    let cooked = project(&members, "trim: true").cook();
    let sprite: Sprite = cooked.get("a.png");
    assert_eq!((sprite.offset(), sprite.source_size()), ([3, 1], [10, 8]));
    assert_eq!(pixels(&sprite), cut(&framed, Rect { x: 3, y: 1, width: 4, height: 2 }));
    assert_eq!(pixels(&cooked.get("empty.png")), RgbaImage::new(1, 1));
}

#[test]
fn equal_pictures_share_a_place() {
    let members = ["a.png", "b.png"].map(|name| (name, png(gradient([5, 5]))));
    let cooked = project(&members, r#"filter: "nearest""#).cook();
    let [a, b] = ["a.png", "b.png"].map(|name| cooked.get::<Sprite>(name));
    assert_eq!(a.rect(), b.rect());
    let page = a.page().get();
    assert_eq!((page.width(), page.height()), (7, 7));
    assert_eq!((page.sampler().filter, page.sampler().wrap_u), (Filter::Nearest, Wrap::Clamp));
}

#[test]
fn random_sizes_never_overlap() {
    let mut random = fastrand::Rng::with_seed(7);
    let pictures: Vec<(String, RgbaImage)> = (0..150)
        .map(|index| {
            let size = [random.u32(1..=64), random.u32(1..=20)];
            (format!("{index}.png"), paint(size, |x, y| [index, x as u8, y as u8, 255]))
        })
        .collect();
    let members: Vec<_> =
        pictures.iter().map(|(name, picture)| (&name[..], png(picture.clone()))).collect();
    let cooked = project(&members, "page_size: 64, padding: 0").cook();
    for (name, picture) in pictures {
        assert!(pixels(&cooked.get(&name)) == picture, "{name}");
    }
}

#[test]
fn an_atlas_of_nothing_is_empty_and_says_so() {
    let cooked = project(&[], "").cook();
    assert_eq!(cooked.get::<Atlas>("all.atlas").pages().len(), 0);
    assert_says(&cooked.warnings(), &["matches nothing"]);
}

#[test]
fn a_member_that_cannot_be_packed_is_named() {
    let error = project(&[("big.png", solid([64, 8], [0; 4]))], "page_size: 64").error();
    assert!(error.contains("big.png") && error.contains("`page_size` to 66"), "{error}");
    let error = project(&[("bad.png", b"?".to_vec())], "").error();
    assert!(error.contains("bad.png: this is not a PNG"), "{error}");
}
