//! The values that every script has, and how values cross the script boundary.

use asset_runtime::AssetPath;
use rhai::{
    Array, Blob, Dynamic, FLOAT, FuncRegistration, INT, ImmutableString, Map, Module,
    NativeCallContext,
};
use serde_json::Value;

use super::budget::check_memory;
use super::errors::ScriptResult;
use super::host::{Tag, step_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::query::TargetField;
use crate::target::Target;

/// How deeply a script's values may nest. It is what `serde_json` reads back.
pub(super) const MAX_DEPTH: usize = 120;

/// `target`. It holds nothing, so that each field is read, and recorded, by the step that uses it.
#[derive(Clone)]
pub(super) struct TargetValue;

pub(super) fn register(module: &mut Module) {
    register_target(module);
    register_random(module);
    guard_standard_functions(module);

    // `asset("ui/logo.png")` marks a path as a handle, which the build checks and keeps alive.
    module.set_custom_type::<AssetPath>("Asset");
    module.set_native_fn("asset", |text: &str| -> ScriptResult<AssetPath> {
        Ok(text.parse().map_err(Diagnostic::new)?)
    });
    module.set_native_fn("to_string", |path: &mut AssetPath| Ok(path.to_string()));

    // What a `catch` receives.
    module.set_custom_type::<Diagnostic>("Error");
    module.set_native_fn("to_string", |error: &mut Diagnostic| Ok(error.message().to_owned()));
}

fn register_target(module: &mut Module) {
    type Get = fn(&Target) -> Dynamic;
    let fields: [(&str, TargetField, Get); 8] = [
        ("triple", TargetField::Triple, |target| target.triple.as_str().into()),
        ("os", TargetField::Os, |target| target.os().into()),
        ("arch", TargetField::Arch, |target| target.arch().into()),
        ("mobile", TargetField::Mobile, |target| target.mobile().into()),
        ("web", TargetField::Web, |target| target.web().into()),
        ("release", TargetField::Release, |target| target.release.into()),
        ("features", TargetField::Features, |target| target.features.clone().into()),
        ("platform", TargetField::Platform, |target| target.platform.as_str().into()),
    ];
    module.set_custom_type::<TargetValue>("Target");
    for (name, field, get) in fields {
        FuncRegistration::new_getter(name)
            .set_into_module(module, move |call: NativeCallContext, _: &mut TargetValue| {
                get(step_of(&call).target(field))
            });
    }
}

fn register_random(module: &mut Module) {
    fn fraction(call: &NativeCallContext) -> FLOAT {
        Tag::of(call.engine()).random.lock().unwrap().f64()
    }
    module.set_native_fn("random", |call: NativeCallContext| Ok(fraction(&call)));
    module.set_native_fn("random", |call: NativeCallContext, low: FLOAT, high: FLOAT| {
        Ok(low + (high - low) * fraction(&call))
    });
    module.set_native_fn(
        "random",
        |call: NativeCallContext, low: INT, high: INT| -> ScriptResult<INT> {
            if low >= high {
                return Err(
                    Diagnostic::new(format!("no whole number lies in {low}..{high}")).into()
                );
            }
            Ok(Tag::of(call.engine()).random.lock().unwrap().i64(low..high))
        },
    );
}

/// Replaces the standard functions that could take any amount of time or memory in one operation.
fn guard_standard_functions(module: &mut Module) {
    /// `length` as a size, if the script can afford that many items.
    fn afford(length: INT, item: usize) -> ScriptResult<usize> {
        check_memory((length.max(0) as u64).saturating_mul(item as u64))?;
        Ok(length.max(0) as usize)
    }
    fn pad_text(text: &mut ImmutableString, length: INT, padding: &str) -> ScriptResult<()> {
        let missing = afford(length, size_of::<char>())?.saturating_sub(text.chars().count());
        text.make_mut().extend(padding.chars().cycle().take(missing));
        Ok(())
    }
    fn replace(text: &mut ImmutableString, old: &str, new: &str) -> ScriptResult<()> {
        if !text.is_empty() {
            afford(text.matches(old).count() as INT, new.len())?;
            *text = text.replace(old, new).into();
        }
        Ok(())
    }
    let in_place = |name| FuncRegistration::new(name).with_purity(false);
    let pad = || in_place("pad");

    module.set_native_fn("blob", |length: INT| Ok(vec![0u8; afford(length, 1)?]));
    module.set_native_fn("blob", |length: INT, byte: INT| Ok(vec![byte as u8; afford(length, 1)?]));
    pad().set_into_module(module, |blob: &mut Blob, length: INT, byte: INT| -> ScriptResult<()> {
        blob.resize(afford(length, 1)?.max(blob.len()), byte as u8);
        Ok(())
    });
    pad().set_into_module(
        module,
        |array: &mut Array, length: INT, item: Dynamic| -> ScriptResult<()> {
            for _ in array.len()..afford(length, size_of::<Dynamic>())? {
                check_memory(0)?;
                array.push(item.clone());
            }
            Ok(())
        },
    );
    pad().set_into_module(module, pad_text);
    pad().set_into_module(module, |text: &mut ImmutableString, length: INT, padding: char| {
        pad_text(text, length, &padding.to_string())
    });
    in_place("replace").set_into_module(module, replace);
    in_place("replace")
        .set_into_module(module, |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
    module.set_native_fn("sleep", |_: Dynamic| no_clock());
    module.set_native_fn("sleep", |_: INT| no_clock());
    module.set_native_fn("sleep", |_: FLOAT| no_clock());
}

fn no_clock() -> ScriptResult<()> {
    Err(Diagnostic::new("scripts have no clock").hint("remove the call").into())
}

/// A whole number serves wherever a fraction does.
pub(super) fn number(value: &Dynamic) -> Option<FLOAT> {
    value.as_float().or(value.as_int().map(|number| number as FLOAT)).ok()
}

/// Turns a script's value into plain data. `other` is asked about each value of a custom type, and
/// gives `None` for one that is not data.
pub(crate) fn to_json(
    value: &Dynamic,
    other: &mut dyn FnMut(&Dynamic) -> Option<Value>,
) -> Result<Value> {
    convert(value, other, 0)
}

fn convert(
    value: &Dynamic,
    other: &mut dyn FnMut(&Dynamic) -> Option<Value>,
    depth: usize,
) -> Result<Value> {
    if depth > MAX_DEPTH {
        return Err(Diagnostic::new(format!("the data nests more than {MAX_DEPTH} levels deep"))
            .hint("flatten it"));
    }
    // Any number of items may share one text, and each gets a copy here.
    check_memory(0)?;
    Ok(if value.is_unit() {
        Value::Null
    } else if let Ok(flag) = value.as_bool() {
        flag.into()
    } else if let Ok(number) = value.as_int() {
        number.into()
    } else if let Ok(number) = value.as_float() {
        serde_json::Number::from_f64(number).map(Value::Number).ok_or_else(|| {
            Diagnostic::new(format!("data cannot hold `{number}`"))
                .hint("look for a division by zero")
        })?
    } else if value.is_string() || value.is_char() {
        value.to_string().into()
    } else if let Ok(blob) = value.as_blob_ref() {
        check_memory((blob.len() * size_of::<Value>()) as u64)?;
        blob.as_slice().into()
    } else if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| convert(item, other, depth + 1)).collect::<Result<_>>()?
    } else if let Ok(map) = value.as_map_ref() {
        let entry = |(key, item): (&_, _)| Ok((format!("{key}"), convert(item, other, depth + 1)?));
        Value::Object(map.iter().map(entry).collect::<Result<_>>()?)
    } else {
        other(value).ok_or_else(|| {
            let name = value.type_name().rsplit("::").next().unwrap_or_default();
            Diagnostic::new(format!("a value of type `{name}` is not data"))
                .hint("use numbers, text, true or false, arrays and maps")
        })?
    })
}

pub(crate) fn from_json(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(from_json).collect::<Array>().into(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (key.into(), from_json(item))).collect::<Map>().into()
        }
    }
}
