use asset_runtime::Model;
use asset_tests::{Project, assert_says};

use super::shape::Shape;
use super::{assert_near, model, project};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1000.0, 0.0, 0.0], [0.0, 0.0, 2000.0]];

const ASCII: &str = "solid part
facet normal 0 0 0
  outer loop
    vertex 0 0 0
    vertex 1e3 0 0
    vertex 0 0 2000
  endloop
endfacet
endsolid part
";

fn binary(header: &str, count: u32) -> Vec<u8> {
    let numbers = CORNERS.as_flattened().iter().flat_map(|number| number.to_le_bytes());
    let record = [vec![0; 12], numbers.collect(), vec![0; 2]].concat();
    [format!("{header:80}").as_bytes(), &count.to_le_bytes(), &record].concat()
}

#[test]
fn a_binary_file_whose_header_starts_with_solid_is_read_as_binary() {
    let model = model("a.stl", binary("solid part\nfacet normal", 1));
    assert_eq!(model.bytes(), super::model("a.stl", ASCII).bytes());
    assert_near([Shape::of(&model).area()], [1e6]);
}

#[test]
fn scale_and_up_give_metres_with_y_up() {
    let project =
        Project::with(&[("a.STL", ASCII), ("a.STL.asset.toml", "scale = 0.001\nup = 'z'")]);
    let model: Model = project.cook().get("a.STL");
    assert_near(model.bounds().max, [1.0, 2.0, 0.0]);
    assert_near(model.node("a").unwrap().local().scale, [1.0; 3]);
    assert_near(Shape::of(&model).normals[0][0].to_array(), [0.0, 0.0, 1.0]);

    project.write("a.STL.asset.toml", "scale = 0");
    assert_says(&project.error(), &["a.STL", "`scale` must be above zero"]);
}

#[test]
fn each_of_several_solids_is_a_node() {
    let model = model("a.stl", [ASCII, &ASCII.replace("part", r"C:\Users\x\lid")].concat());
    assert_eq!(model.nodes().map(|node| node.name()).collect::<Vec<_>>(), ["part", "lid"]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases: [(Vec<u8>, &[&str]); 6] = [
        (binary("", 2), &["cut short", "1 of 2 triangles"]),
        (ASCII[..90].into(), &["a.stl:6"]),
        (ASCII.replace("1e3", "1,5").into(), &["a.stl:5", "`1,5`"]),
        (ASCII.replace("vertex 0 0 0", "").into(), &["a.stl:7", "2 vertices"]),
        ("<html>".into(), &["a.stl:1", "expected `solid`"]),
        ("solid\nendsolid".into(), &["no triangles"]),
    ];
    for (file, parts) in cases {
        assert_says(&project("a.stl", file).error(), parts);
    }
}

#[test]
fn damaged_files_never_panic() {
    for file in [ASCII.into(), binary("", 1)] {
        Project::new().assert_survives_damage("stl", &file, 200);
    }
}
