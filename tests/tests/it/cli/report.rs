//! `report`, as a browser shows it.

use asset_tests::samples::noisy_png;
use asset_tests::{Project, assert_says, tool};

use super::{Run, add_sign, on_root};

#[test]
fn the_page_shows_costs_and_searches_and_treats_names_as_text() {
    let rules = r#"scene_script("props", "std/split"); shun("nothing"); print("</script><b id=injected>");"#;
    let project = Project::with(&[("build.rhai", rules), ("a.txt", "same"), ("b.txt", "same")]);
    project.write("logo.png", noisy_png(64, 32));
    add_sign(&project);
    // The times come from this earlier build.
    on_root(&project, &["check"]).text(0);
    assert_eq!(on_root(&project, &["report"]).json(0)["ran"], 0);

    let Some(chromium) = tool("chromium") else { return };
    let shown = |search: &str| {
        let page = asset_tests::browse(&chromium, &project.beside("asset-report.html"), search);
        page.split_once("<script").unwrap().0.to_owned()
    };
    let part = |page: &str, id: &str| {
        let start = page.split_once(&format!("id=\"{id}\"")).unwrap().1;
        start.split_once("</section>").unwrap().0.to_owned()
    };

    let page = shown("");
    assert_says(
        &part(&page, "faults"),
        &["matches nothing", "&lt;/script&gt;&lt;b id=injected&gt;"],
    );
    assert_says(&part(&page, "treemap"), &["title=\"props/\n", "title=\"logo.png\n"]);
    assert_says(&part(&page, "timeline"), &["title=\"props/sign.gltf\n", "std/split.rhai"]);
    assert_says(&part(&page, "scripts"), &["std/split.rhai", " ms"]);
    assert_says(&part(&page, "duplicates"), &["<div>a.txt</div><div>b.txt</div>"]);
    // 64 x 32 texels of four bytes are 8 KiB.
    assert_says(
        &part(&page, "assets"),
        &["LOGO_PNG", "64 × 32 Rgba8UnormSrgb", ">8.0 KiB<", "2 triangles"],
    );
    assert_eq!(part(&page, "assets").matches("src=\"data:image/png;base64,iVBOR").count(), 5);

    let found = part(&shown("LOGO"), "assets");
    assert!(found.contains("logo.png") && !found.contains("sign.gltf"), "{found}");
}
