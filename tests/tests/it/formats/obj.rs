use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use asset_runtime::{Model, Topology};
use asset_tests::{Project, assert_says};
use glam::Vec3;

use super::shape::Shape;
use super::{assert_near, model, project};

/// Two squares that meet at a right angle along the Z axis.
const FOLD: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 0 1 1\n";
const FACES: &str = "f 1 2 3 4\nf 1 5 6 2\n";

fn fold(statements: &str) -> Model {
    model("a.obj", format!("{FOLD}{statements}"))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!("o Tür\n{FOLD}{FACES}");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 10] = [
        format!("\u{feff}{clean}").into(),
        utf16,
        clean.chars().map(|letter| letter as u8).collect(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', " \t").trim_end().into(),
        clean.replace('\n', " # note\n\n").into(),
        clean.replace("f 1 2", "F 1 \\\n2").into(),
        clean.replace("f 1 5 6 2", "f -6/ -2// -1 -5").into(),
        format!("o Tür\n{FACES}{FOLD}").into(),
    ];
    let expected = model("a.obj", &clean);
    assert_near([Shape::of(&expected).area()], [2.0]);
    for (case, file) in saved.iter().enumerate() {
        assert!(model("a.obj", file).bytes() == expected.bytes(), "case {case}");
    }
}

#[test]
fn objects_and_groups_become_nodes() {
    let face = "f 1 2 3\n";
    let model = fold(&format!(
        "{face}g loose\n{face}o Car\ng body\n{face}g wheel\n{face}g body\nf 1 3 4\no Sign\ng Sign_Mesh\n{face}"
    ));
    let nodes: Vec<_> =
        model.nodes().map(|node| (node.name(), node.parent().map(|it| it.name()))).collect();
    let car = Some("Car");
    assert_eq!(
        nodes,
        [
            ("a", None),
            ("loose", None),
            ("Car", None),
            ("body", car),
            ("wheel", car),
            ("Sign", None)
        ]
    );
    assert_eq!(
        model.node("body").unwrap().mesh().unwrap().lods().next().unwrap().triangle_count(),
        2
    );
}

#[test]
fn smoothing_groups_decide_missing_normals() {
    let at_origin = |statements: &str| {
        let shape = Shape::of(&fold(statements));
        let corners = shape.triangles.iter().flatten().zip(shape.normals.iter().flatten());
        let mut normals: Vec<_> =
            corners.filter(|(it, _)| **it == Vec3::ZERO).map(|(_, it)| it.to_array()).collect();
        normals.sort_by(|a, b| a.partial_cmp(b).unwrap());
        normals.dedup();
        normals.concat()
    };
    let flat = [0.0, 1.0, 0.0, 1.0, 0.0, 0.0];
    assert_near(at_origin(FACES), flat);
    assert_near(at_origin("s 1\nf 1 2 3 4\ns 2\nf 1 5 6 2"), flat);
    assert_near(at_origin(&format!("s 1\n{FACES}")), [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
    assert_near(
        at_origin("vn 0 5 0\nvn nan nan nan\nf 1//1 2//1 3//1 4//1\nf 1//2 5//2 6//2 2//2"),
        flat,
    );
}

#[test]
fn concave_faces_keep_their_area_and_winding() {
    for (points, turn) in [(2, 1.0), (5, 1.0), (5, -1.0), (400, -1.0)] {
        let count = 2 * points;
        let vertex = |index: usize| {
            let (sin, cos) = (turn * TAU * index as f32 / count as f32).sin_cos();
            let radius = [2.0, 1.0][index % 2];
            format!("v {} 0 {}\n", radius * sin, radius * cos)
        };
        let face: String = (1..=count).map(|index| format!(" {index}")).collect();
        let shape = Shape::of(&model(
            "a.obj",
            (0..count).map(vertex).collect::<String>() + "f" + face.as_str(),
        ));
        assert_near([shape.area()], [count as f32 * (TAU / count as f32).sin()]);
        assert!(shape.faces().all(|face| face.y * turn >= 0.0));
    }
    for face in ["1 2 3 4", "2 3 4 1"] {
        let dart = model("a.obj", format!("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf {face}"));
        assert_near([Shape::of(&dart).area()], [4.0]);
    }
}

#[test]
fn lines_points_and_bare_vertices_are_kept() {
    let drawn = |model: Model| {
        model.primitives().map(|(_, it)| (it.topology(), it.indices().len())).collect::<Vec<_>>()
    };
    assert_eq!(drawn(fold("l 1 2 3\np 4 5")), [(Topology::Lines, 4), (Topology::Points, 2)]);
    assert_eq!(drawn(fold("")), [(Topology::Points, 6)]);
}

#[test]
fn uvs_start_at_the_top_and_colours_are_linear() {
    for grey in ["0.5 0.5 0.5", "127.5 127.5 127.5"] {
        let file =
            format!("v 0 0 0 {grey}\nv 1 0 0 {grey}\nv 0 1 0 {grey}\nvt 0.5 0.25\nf 1/1 2/1 3/1");
        let model = model("a.obj", file);
        let (_, primitive) = model.primitives().next().unwrap();
        assert_near(primitive.uvs(0).unwrap()[0], [0.5, 0.75]);
        assert_near(primitive.colors(0).unwrap()[0], [0.21404, 0.21404, 0.21404, 1.0]);
    }
}

#[test]
fn zbrush_gives_colours_in_comments_and_ends_with_a_zero() {
    let paint = "#MRGB 00ff0000ff00ff00\n#MRGB ff000080\n# End of MRGB block\n";
    let model = model("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{paint}f 1 2 3\n\0\n"));
    let (_, primitive) = model.primitives().next().unwrap();
    let colors = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 0.21586, 1.0]];
    assert_near(primitive.colors(0).unwrap().as_flattened(), colors.as_flattened());
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let huge = format!("f{}", " 1 2 3 4".repeat(5000));
    let cases = [
        ("f 1 2 7", "`v` number 7, but there are 6"),
        ("f 1/2 2/1 3/1\nvt 0 0", "`vt` number 2, but there are 1"),
        ("f 0 1 2", "`0` names no vertex"),
        ("f -7 1 2", "`-7` names no vertex"),
        ("f 1///-1 2 3", "`1///-1` names no vertex"),
        ("f 1 2", "2 of its 3 vertices"),
        ("v 1,5 0 0", "`1,5` is not a finite number"),
        ("v 1e99 0 0", "`1e99` is not a finite number"),
        ("v 1 0", "2 of its 3 numbers"),
        (&huge, "20000 corners"),
    ];
    for (statement, cause) in cases {
        assert_says(
            &project("a.obj", format!("{FOLD}{statement}")).error(),
            &["a.obj:7", cause, "help:"],
        );
    }
    assert_says(&project("a.obj", b"\x64\x86\x03\0").error(), &["a.obj", "no geometry"]);
}

#[test]
fn an_unknown_statement_is_a_warning() {
    let warnings = project("a.obj", format!("{FOLD}cstype bezier\n{FACES}")).cook().warnings();
    assert_says(&warnings, &["a.obj:7", "skipped `cstype`"]);
}

#[test]
fn damaged_files_never_panic() {
    let rest = "vt 0 1\nvn 0 1 0\no a\ng b\nusemtl c\ns 1\nf 1/1/1 2/1/1 3/1/1\nf -1 -2 -3 -4 -5\nl 1 2\np 3\n";
    Project::new().assert_survives_damage("obj", format!("{FOLD}{rest}").as_bytes(), 500);
}
