//! `budget` in build.rhai.

use asset_tests::samples::noisy_png;
use asset_tests::{Project, assert_says};

use super::add_sign;

fn project(rules: &str) -> Project {
    let project = Project::with(&[
        ("build.rhai", rules),
        ("a.txt", "12345"),
        ("b.txt", "12345"),
        ("c.txt", "123"),
    ]);
    project.write("ui/logo.png", noisy_png(4, 32));
    add_sign(&project);
    project
}

#[test]
fn what_just_meets_its_budget_passes() {
    project(
        r#"budget("*.txt", #{ bytes: 5, total_bytes: 8 });
           budget("**", #{ texture_size: 32, triangles: 2, bytes: "1 MB" });"#,
    )
    .cook();
}

#[test]
fn each_offender_is_named_with_the_budgets_line() {
    let error = project(
        r#"budget("*.txt", #{ bytes: 4 });
           budget("**", #{ texture_size: 15 });
           budget("props", #{ triangles: 1 });"#,
    )
    .error();
    assert_says(
        &error,
        &["`a.txt` has 5 bytes, over the budget of 4 bytes", "`b.txt`", "build.rhai:1"],
    );
    assert_says(
        &error,
        &["`ui/logo.png` has 4x32 texels", "has 16x8 texels", "`max_size`", "build.rhai:2"],
    );
    assert_says(&error, &["`props/sign.gltf` has 2 triangles", "build.rhai:3"]);
    assert!(!error.contains("c.txt"), "{error}");
}

#[test]
fn a_total_names_the_largest() {
    let error = project(r#"budget("*.txt", #{ total_bytes: 7 });"#).error();
    assert_says(&error, &["build.rhai:1", "8 bytes in all", "`a.txt` (5 B), `c.txt` (3 B)"]);
}

#[test]
fn a_budget_holds_the_product_and_not_the_source() {
    for format in ["lossless", "png"] {
        let rules = |size| {
            format!(
                r#"settings("ui", #{{ max_size: 8, format: "{format}" }}); budget("ui", #{{ texture_size: {size} }});"#
            )
        };
        let project = project(&rules(8));
        project.cook();
        // Now every step is cached.
        project.write("build.rhai", rules(7));
        assert_says(&project.error(), &["1x8 texels"]);
    }
}

#[test]
fn a_wrong_budget_is_an_error_at_its_line() {
    let error = project(
        r#"budget("**", #{ triangle: 1 });
           budget("**", #{ bytes: "lots" });
           budget("**", #{ triangles: -1 });"#,
    )
    .error();
    assert_says(
        &error,
        &["build.rhai:1", "`triangles`?", "build.rhai:2", "500 MB", "build.rhai:3", "whole number"],
    );
}
