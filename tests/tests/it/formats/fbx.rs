//! FBX as Maya and 3ds Max write it, in small ASCII files.

use asset_runtime::{AlphaMode, Model};
use asset_tests::samples::swatch;
use asset_tests::{Project, assert_says, files, validate_glbs};
use glam::Vec3;
use serde_json::{Value, json};

use super::shape::Shape;
use super::{LOSSLESS, assert_near, model, project, texel};

/// An ASCII file in the making, in centimetres with Y up unless `settings` say otherwise.
#[derive(Default)]
struct Fbx {
    settings: String,
    objects: String,
    connections: String,
    last_id: usize,
}

const ROOT: usize = 0;
const TICKS_PER_SECOND: u64 = 46_186_158_000;
const SLIDE: [&str; 2] = ["Lcl Translation", "X"];

/// Takes properties as `name type values`.
fn properties(list: &[&str]) -> String {
    let line = |property: &&str| {
        let [name, kind, values] = property.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let (name, flags) = name.strip_prefix('+').map_or((name, "A"), |name| (name, "A+U"));
        let [name, kind] = [name, kind].map(|it| it.replace("Lcl", "Lcl "));
        format!("P: \"{name}\", \"{kind}\", \"\", \"{flags}\", {values}\n")
    };
    format!("Properties70: {{\n{}}}\n", list.iter().map(line).collect::<String>())
}

fn array(name: &str, values: &str) -> String {
    format!("{name}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

impl Fbx {
    fn add(&mut self, parent: usize, [kind, name, class]: [&str; 3], body: &str) -> usize {
        self.last_id += 1;
        self.objects +=
            &format!("{kind}: {}, \"{kind}::{name}\", \"{class}\" {{\n{body}}}\n", self.last_id);
        self.connect(self.last_id, parent);
        self.last_id
    }

    fn connect(&mut self, child: usize, parent: usize) {
        self.connections += &format!("C: \"OO\", {child}, {parent}\n");
    }

    fn node(&mut self, parent: usize, name: &str, list: &[&str]) -> usize {
        self.add(parent, ["Model", name, "Mesh"], &properties(list))
    }

    /// From 0 to 100 along each axis.
    fn cube(&mut self, node: usize) -> usize {
        let vertices = "0,0,100,100,0,100,0,100,100,100,100,100,0,100,0,100,100,0,0,0,0,100,0,0";
        let faces = "0,1,3,-3,2,3,5,-5,4,5,7,-7,6,7,1,-1,1,7,5,-4,6,0,2,-5";
        let body = [array("Vertices", vertices), array("PolygonVertexIndex", faces)].concat();
        self.add(node, ["Geometry", "", "Mesh"], &body)
    }

    fn material(&mut self, node: usize, name: &str, list: &[&str]) -> usize {
        self.add(
            node,
            ["Material", name, ""],
            &format!("ShadingModel: \"phong\"\n{}", properties(list)),
        )
    }

    fn texture(&mut self, material: usize, slot: &str, path: &str) {
        let body = format!("FileName: \"{path}\"\nRelativeFilename: \"{path}\"\n");
        let texture = self.add(material, ["Texture", path, ""], &body);
        self.connections += &format!("C: \"OP\", {texture}, {material}, \"{slot}\"\n");
    }

    /// A take of one layer, which this gives.
    fn take(&mut self, seconds: u64) -> usize {
        let stop = format!("LocalStop KTime {}", seconds * TICKS_PER_SECOND);
        let body = properties(&["LocalStart KTime 0", &stop]);
        let take = self.add(ROOT, ["AnimationStack", "Take", ""], &body);
        self.add(take, ["AnimationLayer", "", ""], "")
    }

    /// Moves `part` of a `property` from 0 to 100 in the first second. `after` is the letter for
    /// what the curve does then.
    fn ramp(&mut self, layer: usize, target: usize, [property, part]: [&str; 2], after: char) {
        let value = properties(&[&format!("d|{part} Number 0")]);
        let value = self.add(layer, ["AnimationCurveNode", "", ""], &value);
        let times = format!("0,{TICKS_PER_SECOND}");
        let arrays = [
            ("KeyTime", &*times),
            ("KeyValueFloat", "0,100"),
            ("KeyAttrFlags", "4"),
            ("KeyAttrDataFloat", "0,0,0,0"),
            ("KeyAttrRefCount", "2"),
        ];
        let keys = arrays.map(|(name, values)| array(name, values)).concat();
        let body = format!("{keys}Post-Extrapolation: {{\nType: {after}\nRepetition: -1\n}}\n");
        let curve = self.add(ROOT, ["AnimationCurve", "", ""], &body);
        self.connections += &format!("C: \"OP\", {value}, {target}, \"{property}\"\n");
        self.connections += &format!("C: \"OP\", {curve}, {value}, \"d|{part}\"\n");
    }

    /// Gives `mesh` so many blend channels of one shape each, and returns the last.
    fn sliders(&mut self, mesh: usize, count: usize) -> usize {
        let deformer = self.add(mesh, ["Deformer", "", "BlendShape"], "");
        let offsets = [array("Indexes", "0"), array("Vertices", "1,0,0")].concat();
        (0..count).fold(ROOT, |_, index| {
            let name = format!("s{index}");
            let slider = self.add(deformer, ["Deformer", &name, "BlendShapeChannel"], "");
            self.add(slider, ["Geometry", &name, "Shape"], &offsets);
            slider
        })
    }

    fn text(&self) -> String {
        let Self { settings, objects, connections, .. } = self;
        format!(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7500\n}}\n\
             GlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}}}\n\
             Connections: {{\n{connections}}}\n"
        )
    }

    #[track_caller]
    fn model(&self) -> Model {
        model("a.fbx", self.text())
    }
}

/// A file of one cube, and its node.
fn cube(list: &[&str]) -> (Fbx, usize) {
    let mut fbx = Fbx::default();
    let node = fbx.node(ROOT, "Cube", list);
    fbx.cube(node);
    (fbx, node)
}

#[test]
fn a_one_metre_cube_is_one_metre_wide_with_a_scale_of_one() {
    let model = cube(&["LclTranslation LclTranslation 0,250,0"]).0.model();
    let cube = model.node("Cube").unwrap();
    assert_near(cube.mesh().unwrap().bounds().size(), [1.0; 3]);
    assert_near(
        [cube.local().translation, cube.local().scale].concat(),
        [0.0, 2.5, 0.0, 1.0, 1.0, 1.0],
    );
    assert_near([Shape::of(&model).volume()], [1.0]);
}

#[test]
fn stated_units_and_axes_apply_unless_settings_replace_them() {
    let (mut fbx, _) = cube(&["LclTranslation LclTranslation 0,0,1000"]);
    let z_up = |front: &str| {
        properties(&[
            "UpAxis int 2",
            "UpAxisSign int 1",
            "CoordAxis int 0",
            "CoordAxisSign int 1",
            "FrontAxis int 1",
            front,
            "UnitScaleFactor double 0.1",
        ])
    };
    fbx.settings = z_up("FrontAxisSign int -1");
    let bounds = |model: Model| [model.bounds().min, model.bounds().max].concat();
    assert_near(bounds(fbx.model()), [0.0, 1.0, -0.1, 0.1, 1.1, 0.0]);

    let project = project("a.fbx", fbx.text());
    project.write("a.fbx.asset.toml", "up = 'y'\nscale = 10");
    assert_near(bounds(project.cook().get("a.fbx")), [0.0, 0.0, 10.0, 1.0, 1.0, 11.0]);

    fbx.settings = z_up("FrontAxisSign int 1");
    let left_handed = fbx.model();
    assert_near([Shape::of(&left_handed).volume() * 1000.0], [1.0]);
    assert_near(bounds(left_handed), [0.0, 1.0, 0.0, 0.1, 1.1, 0.1]);
}

#[test]
fn a_geometric_translation_moves_only_the_parents_vertices() {
    let (mut fbx, parent) = cube(&["GeometricTranslation Vector3D 500,0,0"]);
    let child = fbx.node(parent, "Child", &[]);
    fbx.cube(child);
    let model = fbx.model();
    assert_eq!(model.nodes().len(), 2);
    for (name, x) in [("Cube", 5.0), ("Child", 0.0)] {
        let node = model.node(name).unwrap();
        assert_near(node.world()[3], [0.0, 0.0, 0.0, 1.0]);
        assert_near(node.mesh().unwrap().bounds().min, [x, 0.0, 0.0]);
    }
}

#[test]
fn a_geometric_mirror_keeps_faces_outwards() {
    let shape = Shape::of(&cube(&["GeometricScaling Vector3D -2,1,1"]).0.model());
    assert_near([shape.volume(), shape.bounds()[0].x], [2.0, -2.0]);
    assert!(shape.faces().zip(&shape.normals).all(|(face, normals)| face.dot(normals[0]) > 0.0));
}

#[test]
fn a_nodes_origin_is_its_pivot() {
    let list = [
        "RotationPivot Vector3D 100,0,0",
        "ScalingPivot Vector3D 100,0,0",
        "LclRotation LclRotation 0,0,180",
    ];
    let model = cube(&list).0.model();
    assert_near(model.node("Cube").unwrap().local().translation, [1.0, 0.0, 0.0]);
    assert_near(Shape::of(&model).bounds()[0].to_array(), [1.0, -1.0, 0.0]);
}

#[test]
fn instances_share_a_mesh_unless_they_differ() {
    let mut fbx = Fbx::default();
    let first = fbx.node(ROOT, "First", &[]);
    let (mesh, red) = (fbx.cube(first), fbx.material(first, "Red", &[]));
    let moved = ["GeometricTranslation Vector3D 1,0,0"];
    for (name, list) in [("Same", &["LclScaling LclScaling 2,2,2"]), ("Moved", &moved)] {
        let node = fbx.node(ROOT, name, list);
        fbx.connect(mesh, node);
        fbx.connect(red, node);
    }
    let blue = fbx.node(ROOT, "Blue", &[]);
    fbx.connect(mesh, blue);
    fbx.material(blue, "Blue", &[]);

    let model = fbx.model();
    let worn = model.primitives().map(|(node, primitive)| {
        (node.mesh().unwrap().index(), primitive.material().unwrap().name())
    });
    assert_eq!(worn.collect::<Vec<_>>(), [(0, "Red"), (0, "Red"), (1, "Red"), (2, "Blue")]);
}

#[test]
fn user_defined_properties_are_props() {
    let (fbx, _) = cube(&[
        "+solid Bool 1",
        "+hits Integer 4,1,10",
        "+mass Number 0.4,0,1",
        "+drift Vector 1,2,3",
        "+team KString \"red\"",
        "+size Enum 1, \"small~large\"",
        "+currentUVSet KString \"map1\"",
        "+UDP3DSMAX KString \"motor = left&cr;&lf;torque=2.5&cr;&lf;static&cr;&lf;\"",
        "Visibility Visibility 0",
    ]);
    let expected = json!({
        "solid": true, "hits": 4, "mass": 0.4, "drift": [1.0, 2.0, 3.0], "team": "red",
        "size": "large", "motor": "left", "torque": 2.5, "static": true, "visible": false,
    });
    assert_eq!(fbx.model().node("Cube").unwrap().props().parse::<Value>().unwrap(), expected);
}

#[test]
fn the_children_of_a_lod_group_know_their_levels() {
    let mut fbx = Fbx::default();
    let group = fbx.node(ROOT, "Tree", &[]);
    fbx.add(group, ["NodeAttribute", "", "LodGroup"], "");
    for name in ["Near", "Far"] {
        let node = fbx.node(group, name, &[]);
        fbx.cube(node);
    }
    let model = fbx.model();
    let levels: Vec<_> =
        model.nodes().map(|it| (it.name(), it.props().get::<u32>("lod"))).collect();
    assert_eq!(levels, [("Tree", None), ("Near", Some(0)), ("Far", Some(1))]);
}

#[test]
fn an_image_beside_the_file_is_found_and_its_authors_path_does_not_ship() {
    let (mut fbx, node) = cube(&[]);
    let material = fbx.material(node, "Paint", &["DiffuseColor Color 0,0,0"]);
    fbx.texture(material, "DiffuseColor", r"C:\Users\x\a.png");
    fbx.texture(material, "NormalMap", r"C:\Users\x\lost.png");
    let project = project("a.fbx", fbx.text());
    project.write("build.rhai", LOSSLESS);
    project.write("a.png", swatch([9, 8, 7, 255]));

    let cooked = project.cook();
    let model: Model = cooked.get("a.fbx");
    let material = model.materials().next().unwrap();
    assert_eq!(texel(material.base_color_texture()), [9, 8, 7, 255]);
    assert_near(material.base_color(), [1.0; 4]);
    assert!(material.normal_texture().is_none());
    assert_says(&cooked.warnings(), &["a.fbx", r"C:\Users\x\lost.png", "the name `lost.png`"]);

    let out = project.export();
    validate_glbs(&out);
    for file in files(&out) {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("Users"),
            "{file:?}"
        );
    }
}

#[test]
fn a_textures_placement_moves_the_uvs() {
    // Where a UV lands in the image. Both count from the bottom left, as FBX does.
    let placed = |list: &[&str], [u, v]: [f32; 2]| {
        let (mut fbx, node) = cube(&[]);
        let material = fbx.material(node, "Paint", &[]);
        fbx.texture(material, "DiffuseColor", "a.png");
        let placement = format!("{}RelativeFilename", properties(list));
        let project = project("a.fbx", fbx.text().replace("RelativeFilename", &placement));
        project.write("a.png", swatch([0; 4]));
        let model: Model = project.cook().get("a.fbx");
        let slot = model.materials().next().unwrap().base_color_texture().unwrap();
        let [across, down, origin] = slot.transform.matrix();
        let [x, y] = [0, 1].map(|i| across[i] * u + down[i] * (1.0 - v) + origin[i]);
        [x, 1.0 - y]
    };
    let tiled = ["Scaling Vector 2,3,1", "Translation Vector 0.25,0.5,0"];
    assert_near(placed(&tiled, [0.0, 0.0]), [0.25, 0.5]);
    assert_near(placed(&tiled, [1.0, 1.0]), [2.25, 3.5]);
    // Maya turns about the centre, and writes the translation that holds it still.
    let turned = ["Rotation Vector 0,0,90", "Translation Vector 1,0,0"];
    assert_near(placed(&turned, [0.5, 0.5]), [0.5, 0.5]);
    assert_near(placed(&turned, [1.0, 0.5]), [0.5, 1.0]);
}

#[test]
fn a_curve_holds_repeats_or_runs_on_after_its_last_key() {
    for (after, expected) in [('C', 1.0), ('R', 0.25), ('M', 0.75), ('A', 1.25)] {
        let mut fbx = Fbx::default();
        let node = fbx.node(ROOT, "Cube", &[]);
        let mesh = fbx.cube(node);
        let (slider, layer) = (fbx.sliders(mesh, 1), fbx.take(3));
        fbx.ramp(layer, node, SLIDE, after);
        fbx.ramp(layer, slider, ["DeformPercent"; 2], after);
        let model = fbx.model();
        let (clip, mut pose) = (model.clip("Take").unwrap(), model.pose());
        clip.sample(1.25, &mut pose);
        assert_near([clip.duration(), pose.locals()[0].translation[0]], [3.0, expected]);
        assert_near(pose.morph_weights(model.node("Cube").unwrap()), [expected]);
    }
}

#[test]
fn takes_that_multiply_or_cycle_for_years_are_refused() {
    let crowd = |takes| {
        let mut fbx = Fbx::default();
        let nodes: Vec<_> = (0..300).map(|_| fbx.node(ROOT, "Cube", &[])).collect();
        let mesh = fbx.cube(nodes[0]);
        nodes[1..].iter().for_each(|&node| fbx.connect(mesh, node));
        fbx.sliders(mesh, 300);
        for _ in 0..takes {
            let layer = fbx.take(1);
            fbx.ramp(layer, nodes[0], SLIDE, 'C');
        }
        fbx
    };
    assert_eq!(crowd(2).model().clips().len(), 2);

    let (mut endless, node) = cube(&[]);
    let layer = endless.take(100_000_000);
    endless.ramp(layer, node, SLIDE, 'R');
    for fbx in [crowd(150), endless] {
        let error = project("a.fbx", fbx.text()).error();
        assert_says(&error, &["a.fbx: take `Take", "expands past the limit"]);
    }
}

#[test]
fn a_file_of_version_5_is_whole_without_connections() {
    let text = "; FBX 5.8.0 project file\nFBXHeaderExtension: {\nFBXVersion: 5800\n}\n\
                Model: \"Model::Old\" {\nMaterialAssignation: \"AllSame\"\nMaterials: 0\n\
                Vertices: 0,0,0,100,0,0,0,100,0\nPolygonVertexIndex: 0,1,-3\n}\n";
    assert_near(model("a.fbx", text).bounds().size(), [1.0, 1.0, 0.0]);
}

#[test]
fn an_absent_list_that_nothing_uses_is_no_warning() {
    let smoothing = "LayerElementSmoothing: 0 {\nMappingInformationType: \"ByPolygon\"\n}\n";
    let text = cube(&[]).0.text().replace("Vertices:", &format!("{smoothing}Vertices:"));
    assert_near(model("a.fbx", text).bounds().size(), [1.0; 3]);
}

#[test]
fn transparency_is_its_factor_times_its_colour() {
    for (color, factor, alpha) in
        [("0,0,0", 1.0, 1.0), ("1,1,1", 0.0, 1.0), ("0.5,0.5,0.5", 0.5, 0.75)]
    {
        let (mut fbx, node) = cube(&[]);
        let list = [
            format!("TransparentColor Color {color}"),
            format!("TransparencyFactor Number {factor}"),
        ];
        fbx.material(node, "Glass", &[&list[0], &list[1]]);
        let model = fbx.model();
        let material = model.materials().next().unwrap();
        assert_eq!(material.base_color()[3], alpha);
        assert_eq!(material.alpha_mode() == AlphaMode::Blend, alpha < 1.0);
    }
}

/// A cube whose first vertex has five joints, and whose others have none.
fn skinned() -> Fbx {
    let mut fbx = Fbx::default();
    let node = fbx.node(ROOT, "Cube", &["LclTranslation LclTranslation 0,500,0"]);
    let mesh = fbx.cube(node);
    let skin = fbx.add(mesh, ["Deformer", "", "Skin"], "");
    for (index, weight) in ["0.1", "0.05", "0.2", "0.1", "0.4"].into_iter().enumerate() {
        let identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
        let arrays = [
            ("Indexes", "0"),
            ("Weights", weight),
            ("Transform", identity),
            ("TransformLink", identity),
        ];
        let body: String = arrays.map(|(name, values)| array(name, values)).concat();
        let cluster = fbx.add(skin, ["Deformer", "", "Cluster"], &body);
        let joint = fbx.node(ROOT, &format!("Joint{index}"), &[]);
        fbx.connect(joint, cluster);
    }
    fbx
}

#[test]
fn a_vertex_keeps_its_four_heaviest_joints_or_follows_its_node() {
    let model = skinned().model();
    let (node, primitive) = model.primitives().next().unwrap();
    let vertex = primitive.positions().iter().position(|&it| it == [0.0, 0.0, 1.0]).unwrap();
    let name = |joint| node.skin().unwrap().joints().nth(usize::from(joint)).unwrap().name();
    assert_eq!(
        primitive.joints().unwrap()[vertex].map(name),
        ["Joint4", "Joint2", "Joint0", "Joint3"]
    );
    assert_near(primitive.weights().unwrap()[vertex], [0.5, 0.25, 0.125, 0.125]);
    assert_near(Shape::of(&model).bounds().map(|it: Vec3| it.y), [0.0, 6.0]);
    validate_glbs(&project("a.fbx", skinned().text()).export());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = cube(&["+name KString \"Tür\""]).0.text();
    let saved: [Vec<u8>; 5] = [
        format!("\u{feff}{clean}").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.chars().map(|letter| letter as u8).collect(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
    ];
    let expected = model("a.fbx", &clean);
    for (case, file) in saved.iter().enumerate() {
        assert!(model("a.fbx", file).bytes() == expected.bytes(), "case {case}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let text = skinned().text();
    let binary = std::fs::read(asset_tests::fixture("formats/arm.fbx")).unwrap();
    // The last of a binary file is a footer, which says nothing.
    for whole in [text.trim_end().as_bytes(), &binary[..binary.len() - 200]] {
        let project = Project::new();
        for cut in 1..100 {
            project.write(&format!("{cut}.fbx"), &whole[..whole.len() * cut / 100]);
        }
        let errors = project.error();
        let accepted: Vec<_> = (1..100)
            .filter(|cut| !errors.lines().any(|it| it.starts_with(&format!("{cut}.fbx"))))
            .collect();
        assert_eq!(accepted, [0; 0]);
    }
    assert_says(&project("a.fbx", &text[..900]).error(), &["a.fbx:", "cut short"]);
    assert_says(&project("a.fbx", "<html>").error(), &["not an FBX file"]);
}

#[test]
fn nodes_that_are_nested_too_deep_are_refused() {
    let mut fbx = Fbx::default();
    (0..5000).fold(ROOT, |parent, _| fbx.node(parent, "Link", &[]));
    assert_says(&project("a.fbx", fbx.text()).error(), &["nested more than 4096 deep"]);
}

#[test]
fn damaged_ascii_files_never_panic() {
    Project::new().assert_survives_damage("fbx", skinned().text().as_bytes(), 500);
}

#[test]
fn a_light_keeps_its_place_when_its_pivot_is_elsewhere_and_may_be_off() {
    let mut fbx = Fbx::default();
    let list = ["LclTranslation LclTranslation 100,0,0", "RotationPivot Vector3D 0,300,0"];
    let node = fbx.node(ROOT, "Lamp", &list);
    fbx.add(node, ["NodeAttribute", "", "Light"], &properties(&["CastLight bool 0"]));
    let model = fbx.model();
    // With no rotation, a pivot moves nothing.
    let lamp = model.nodes().find(|node| node.light().is_some()).unwrap();
    assert_near(&lamp.world()[3][..3], [1.0, 0.0, 0.0]);
    assert_eq!(lamp.light().unwrap().intensity(), 0.0);
}

#[test]
fn faces_marked_as_holes_are_left_out() {
    let holes = format!(
        "LayerElementHole: 0 {{\nMappingInformationType: \"ByPolygon\"\n\
         ReferenceInformationType: \"Direct\"\n{}}}\nPolygonVertexIndex:",
        array("Hole", "0,1,0,0,1,0")
    );
    let model = model("a.fbx", cube(&[]).0.text().replace("PolygonVertexIndex:", &holes));
    assert_eq!(model.primitives().next().unwrap().1.indices().len(), 4 * 6);
}

#[test]
fn what_ufbx_mends_by_guessing_is_a_warning() {
    let whole = cube(&[]).0.text();
    let twin =
        whole.replace("Objects: {\n", "Objects: {\nModel: 1, \"Model::Twin\", \"Null\" {\n}\n");
    let uvs = format!(
        "LayerElementUV: 0 {{\nMappingInformationType: \"ByPolygon\"\n\
         ReferenceInformationType: \"IndexToDirect\"\n{}{}}}\nPolygonVertexIndex:",
        array("UV", "0,0"),
        array("UVIndex", "0,0,0,0,0,99")
    );
    for text in [whole.replace("PolygonVertexIndex:", &uvs), twin] {
        assert_says(&project("a.fbx", text).cook().warnings(), &["a.fbx: ", "may be wrong"]);
    }
}

#[test]
fn a_vast_name_is_refused_here_and_in_obj() {
    let name = "n".repeat(4097);
    let fbx = project("a.fbx", cube(&[]).0.text().replace("Cube", &name));
    assert_says(&fbx.error(), &["a.fbx: ", "4096 bytes"]);
    let obj = project("a.obj", format!("v 0 0 0\no {name}\np 1"));
    assert_says(&obj.error(), &["a.obj:2: ", "4096 bytes"]);
}
