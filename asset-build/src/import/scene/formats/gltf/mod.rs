//! glTF 2.0, as JSON or as GLB: <https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html>.
//!
//! A fault with one sensible reading, such as a normal of zero length, is mended. Any other is an
//! error that names its place in the JSON, such as `meshes[2]: primitives[0]`.

mod accessors;
mod buffers;
mod clips;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod elements;
mod geometry;
mod hierarchy;
mod instances;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod optics;
mod schema;
mod textures;
mod unshare;
mod uri;

use super::limits::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::scene::graph::Scene;
use crate::source_path::SourcePath;
use accessors::Accessors;
use schema::{Document, Whole};
use textures::Textures;

const DRACO: &str = "KHR_draco_mesh_compression";
/// The prefix of the extensions that pass through to the product as they are.
const MATERIAL_EXTENSIONS: &str = "KHR_materials_";
const OTHER_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Reads the file's default scene. Its content tells JSON from GLB.
pub(crate) fn read(path: &SourcePath, bytes: &[u8], inputs: &dyn Inputs) -> Result<Scene> {
    let (mut document, binary) = container::open(bytes)?;
    document.extensions_required.iter().try_for_each(|name| require(name))?;
    unshare::nodes(&mut document, &Budget::for_input(bytes.len()))
        .map_err(|error| error.context("copying the nodes that have several parents"))?;
    let source = Source { path, document: &document, inputs };

    let buffers = buffers::load(source, binary)?;
    let budget = Budget::for_input(bytes.len() + buffers::size(&buffers));
    let accessors = Accessors::new(&document, &buffers, &budget)?;

    let materials = materials::read(&document, &Textures::new(source, &accessors)?)?;
    let mut scene = Scene { materials, ..Scene::default() };
    let meshes = meshes::read(source, &accessors, &mut scene)?;
    scene.lights = optics::lights(&document);
    let cameras = optics::cameras(source, &mut scene);
    let nodes = nodes::read(source, &accessors, &meshes, &cameras, &mut scene)?;
    scene.clips = clips::read(source, &accessors, &nodes, &scene)?;
    Ok(scene)
}

/// The file being read.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a SourcePath,
    document: &'a Document,
    inputs: &'a dyn Inputs,
}

impl Source<'_> {
    fn warn(self, warning: Diagnostic) {
        self.inputs.warn(warning.in_file(self.path));
    }
}

/// Fails unless we can read an extension that the file cannot do without.
fn require(extension: &str) -> Result<()> {
    match extension {
        DRACO if cfg!(feature = "draco") => Ok(()),
        DRACO => Err(crate::import::missing_feature("Draco compression", "draco")),
        _ if OTHER_EXTENSIONS.contains(&extension) => Ok(()),
        _ if extension.starts_with(MATERIAL_EXTENSIONS) => Ok(()),
        _ => Err(Diagnostic::new(format!("this file requires the extension `{extension}`")).hint(
            "that extension is not supported: export the file without it, \
             or ship it untouched with `kind = \"bytes\"`",
        )),
    }
}

/// Converts each item of the list called `name`. An error says which item it was.
fn each<'a, T, U>(
    name: &str,
    list: &'a [T],
    mut convert: impl FnMut(&'a T) -> Result<U>,
) -> Result<Vec<U>> {
    let mut converted = Vec::with_capacity(list.len());
    for (index, item) in list.iter().enumerate() {
        converted.push(convert(item).map_err(at(name, index))?);
    }
    Ok(converted)
}

/// Puts an error at an item of the list called `name`.
fn at(name: &str, index: usize) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| error.context(format_args!("{name}[{index}]"))
}

/// Follows an index into the list called `name`.
fn get<'a, T>(name: &str, list: &'a [T], Whole(index): Whole) -> Result<&'a T> {
    list.get(index).ok_or_else(|| {
        invalid(format!("there is no {name}[{index}], as that list has {} items", list.len()))
    })
}

/// An error for a file that breaks the specification.
fn invalid(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(cause).hint("the file is damaged or is not valid glTF: export it again")
}
