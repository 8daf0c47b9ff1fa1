//! The functions with which scripts read files and take paths apart.

use std::sync::Arc;

use rhai::{Array, Blob, Dynamic, FuncRegistration, Module, NativeCallContext};

use super::errors::{Origin, ScriptResult};
use super::host::step_of;
use crate::diagnostic::Diagnostic;
use crate::import::Inputs;
use crate::source_path::SourcePath;

pub(super) fn register(module: &mut Module) {
    module.set_native_fn(
        "read_text",
        |call: NativeCallContext, path: &str| -> ScriptResult<String> {
            Ok(step_of(&call).read_text(&SourcePath::parse(path)?)?)
        },
    );
    module.set_native_fn(
        "read_bytes",
        |call: NativeCallContext, path: &str| -> ScriptResult<Blob> {
            Ok(Arc::unwrap_or_clone(step_of(&call).read(&SourcePath::parse(path)?)?))
        },
    );
    #[cfg(feature = "data")]
    module.set_native_fn(
        "read_data",
        |call: NativeCallContext, path: &str| -> ScriptResult<Dynamic> {
            let path = SourcePath::parse(path)?;
            let value = crate::import::data::parse(&path, &step_of(&call).read(&path)?);
            Ok(super::json::from_json(&value.map_err(|error| error.in_file(&path))?))
        },
    );
    module.set_native_fn("exists", |call: NativeCallContext, path: &str| -> ScriptResult<bool> {
        Ok(step_of(&call).exists(&SourcePath::parse(path)?)?)
    });
    module.set_native_fn("list", |call: NativeCallContext, pattern: &str| -> ScriptResult<Array> {
        Ok(step_of(&call).list(pattern)?.iter().map(|path| path.as_str().into()).collect())
    });
    module.set_native_fn("warn", |call: NativeCallContext, message: Dynamic| {
        step_of(&call).warn(Origin::of(&call).blame(Diagnostic::new(message)));
        Ok(())
    });

    type Part = fn(SourcePath) -> String;
    let parts: [(&str, Part); 4] = [
        ("folder", |path| path.folder().to_string()),
        ("file_name", |path| path.file_name().into()),
        ("stem", |path| path.stem().into()),
        ("extension", |path| path.extension().into()),
    ];
    for (name, part) in parts {
        FuncRegistration::new(name).set_into_module(module, move |path: &str| {
            part(SourcePath::composed(&path.replace('\\', "/")))
        });
    }
}
