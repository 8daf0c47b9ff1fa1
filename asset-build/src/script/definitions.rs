//! Rhai definition files, written from the functions that scripts really get.
//!
//! Rhai's own writer needs its `metadata` feature, and even then knows no type of a function that
//! was put into a module.

use std::any::{TypeId, type_name};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use asset_runtime::AssetPath;
use rhai::{Array, Blob, Engine, FLOAT, FnPtr, FuncMetadata, INT, ImmutableString, Map, Module};

use super::host::{COMMON, STANDARD, VARIABLES};
use super::image::Picture;
use super::values::TargetValue;
use crate::diagnostic::Diagnostic;

const HEADER: &str = "// Written by `cargo assets definitions`.\n\nmodule static;\n\n";

/// The names of parameters, which Rhai does not keep. Each list follows the name of its function,
/// and leaves out what a method is called on. A function with fewer parameters has the first ones.
const PARAMETERS: &str = "shun(pattern) keep(pattern) settings(pattern,settings) \
    variant(pattern,settings) budget(pattern,limits) derive(name,source,settings) \
    atlas(name,members,settings) scene_script(pattern,script,limits) \
    generate(path,function,limits) generate_each(pattern,template,function,limits) \
    generate_folder(path,function,limits) embed(pattern) pack_file(pattern) \
    read_text(path) read_bytes(path) read_data(path) read_image(path) exists(path) list(pattern) \
    folder(path) file_name(path) stem(path) extension(path) asset(path) warn(message) \
    random(low,high) blob(length,byte) pad(list,length,item) replace(text,old,replacement) \
    sleep(seconds) image(width,height,color) resize(width,height,options) crop(x,y,width,height) \
    compose(top,x,y) channel(name) pixel(x,y) set_pixel(x,y,color) pack_channels(r,g,b,a) \
    find(pattern) node(pattern) matches(pattern) relative_to(node) add_node(name) \
    add_material(name) mesh(label,nodes,options) collider(label,nodes,options) prefab(label) \
    clip(label,clip) data(label,value) text(label,text) bytes(label,bytes) free_label(name) \
    script(path,limits) add(nodes,options) entity(name_or_node,options) component(name,value) \
    Group.set(options) set(key,value) Manifest.get(label) get(key) Manifest.contains(label) \
    contains(key) remove(key)";

/// One of our types. Rhai records a parameter's by its id, and what scripts call it by its name.
pub(super) struct Type(TypeId, &'static str);

impl Type {
    pub fn of<T: 'static>() -> Self {
        Self(TypeId::of::<T>(), type_name::<T>())
    }
}

/// The name and the text of each file.
pub(crate) fn files() -> Vec<(&'static str, String)> {
    let common = engine_with(&COMMON);
    let variables = VARIABLES.map(|(name, value)| {
        format!("const {name}: {};\n", common.map_type_name(value().type_name()))
    });
    let mut build = Engine::new_raw();
    super::build_file::register(&mut build, |_, _| ());
    vec![
        ("standard.d.rhai", definitions(&engine_with(&STANDARD), false)),
        ("common.d.rhai", [definitions(&common, true), variables.concat()].concat()),
        ("build.d.rhai", definitions(&build, true)),
        #[cfg(feature = "scene")]
        ("scene.d.rhai", definitions(&engine_with(&super::scene::api::MODULE), true)),
    ]
}

fn engine_with(module: &Arc<Module>) -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(module.clone());
    engine
}

/// Only our own functions are `named` in [`PARAMETERS`].
fn definitions(engine: &Engine, named: bool) -> String {
    let types = type_names(engine);
    let lines = engine.collect_fn_metadata(None, |it| signature(it.metadata, &types, named), true);
    [HEADER.into()].into_iter().chain(BTreeSet::from_iter(lines)).collect()
}

/// Gives nothing for operators and indexers, which have no name to complete.
fn signature(
    function: &FuncMetadata,
    types: &HashMap<TypeId, &str>,
    named: bool,
) -> Option<String> {
    let name = match function.name.split_once('$') {
        Some((accessor @ ("get" | "set"), property)) => format!("{accessor} {property}"),
        None if function.name.starts_with(char::is_alphabetic) => function.name.to_string(),
        _ => return None,
    };
    let types: Vec<&str> =
        function.param_types.iter().map(|id| *types.get(id).unwrap_or(&"?")).collect();
    let names = if named { parameter_names(&name, &types) } else { Vec::new() };
    let names = names.into_iter().chain(std::iter::repeat("_".into()));
    let parameters: Vec<String> =
        names.zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    Some(format!("fn {name}({}) -> ?;\n", parameters.join(", ")))
}

fn parameter_names(function: &str, types: &[&str]) -> Vec<String> {
    let standard = ["String", "Array", "Blob"];
    let class =
        types.first().filter(|it| it.starts_with(char::is_uppercase) && !standard.contains(it));
    let method = format!("{}.{function}", class.unwrap_or(&""));
    let mut lists = PARAMETERS.split(' ').filter_map(|it| it.strip_suffix(')')?.split_once('('));
    let listed = lists.find(|(name, _)| *name == method || *name == function);
    let setter = function.starts_with("set ").then_some("value");
    let rest = listed.map(|(_, list)| list).or(setter).into_iter().flat_map(|list| list.split(','));
    class.map(|class| class.to_lowercase()).into_iter().chain(rest.map(String::from)).collect()
}

fn type_names(engine: &Engine) -> HashMap<TypeId, &str> {
    let standard = [
        (TypeId::of::<bool>(), "bool"),
        (TypeId::of::<char>(), "char"),
        (TypeId::of::<INT>(), "int"),
        (TypeId::of::<FLOAT>(), "float"),
        (TypeId::of::<ImmutableString>(), "String"),
        (TypeId::of::<Array>(), "Array"),
        (TypeId::of::<Blob>(), "Blob"),
        (TypeId::of::<Map>(), "Map"),
        (TypeId::of::<FnPtr>(), "FnPtr"),
    ];
    let ours = [
        vec![Type::of::<AssetPath>(), Type::of::<Diagnostic>()],
        vec![Type::of::<Picture>(), Type::of::<TargetValue>()],
        #[cfg(feature = "scene")]
        super::scene::api::types(),
    ];
    let ours = ours.into_iter().flatten().map(|Type(id, name)| (id, engine.map_type_name(name)));
    ours.chain(standard).collect()
}
