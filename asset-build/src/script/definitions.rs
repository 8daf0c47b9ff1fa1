//! Rhai definition files, written from the functions that scripts really get.
//!
//! Rhai's own writer needs its `metadata` feature, and even then knows no type of a function that
//! was put into a module.

use std::any::{TypeId, type_name};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use asset_runtime::AssetPath;
use rhai::{Array, Blob, Engine, FLOAT, FnPtr, FuncMetadata, INT, ImmutableString, Map, Module};

use super::host::{COMMON, VARIABLES};
use super::image::Picture;
use super::values::TargetValue;
use crate::diagnostic::Diagnostic;

const HEADER: &str = "// Written by `cargo assets definitions`.\n\nmodule static;\n\n";

/// One of our types. Rhai records a parameter's by its id, and what scripts call it by its name.
pub(super) struct Type(TypeId, &'static str);

impl Type {
    pub fn of<T: 'static>() -> Self {
        Self(TypeId::of::<T>(), type_name::<T>())
    }
}

/// The name and the text of each file.
pub(crate) fn files() -> Vec<(&'static str, String)> {
    let [standard, common] = &*COMMON;
    let common = engine_with(common);
    let variables = VARIABLES.map(|(name, value)| {
        format!("const {name}: {};\n", common.map_type_name(value().type_name()))
    });
    let mut build = Engine::new_raw();
    super::build_file::register(&mut build, |_, _| ());
    vec![
        ("standard.d.rhai", definitions(&engine_with(standard))),
        ("common.d.rhai", [definitions(&common), variables.concat()].concat()),
        ("build.d.rhai", definitions(&build)),
        #[cfg(feature = "scene")]
        ("scene.d.rhai", definitions(&engine_with(&super::scene::api::MODULE))),
    ]
}

fn engine_with(module: &Arc<Module>) -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(module.clone());
    engine
}

fn definitions(engine: &Engine) -> String {
    let types = type_names(engine);
    let lines = engine.collect_fn_metadata(None, |it| signature(it.metadata, &types), true);
    [HEADER.into()].into_iter().chain(BTreeSet::from_iter(lines)).collect()
}

/// Gives nothing for operators and indexers, which have no name to complete.
fn signature(function: &FuncMetadata, types: &HashMap<TypeId, &str>) -> Option<String> {
    let name = match function.name.split_once('$') {
        Some((accessor @ ("get" | "set"), property)) => format!("{accessor} {property}"),
        None if function.name.starts_with(char::is_alphabetic) => function.name.to_string(),
        _ => return None,
    };
    let parameters =
        function.param_types.iter().map(|id| format!("_: {}", types.get(id).unwrap_or(&"?")));
    Some(format!("fn {name}({}) -> ?;\n", parameters.collect::<Vec<_>>().join(", ")))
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
