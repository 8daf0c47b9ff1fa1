//! The values that every script has: `target`, random numbers, assets and errors.

use asset_runtime::AssetPath;
use rhai::{Dynamic, FLOAT, FuncRegistration, INT, Module, NativeCallContext};

use super::errors::ScriptResult;
use super::host::{Tag, step_of};
use crate::diagnostic::Diagnostic;
use crate::engine::query::TargetField;
use crate::target::Target;

/// `target`. It holds nothing, so that each field is read, and recorded, by the step that uses it.
#[derive(Clone)]
pub(super) struct TargetValue;

pub(super) fn register(module: &mut Module) {
    register_target(module);
    register_random(module);

    // `asset("ui/logo.png")` marks a path as a handle, which the build checks and keeps alive.
    module.set_custom_type::<AssetPath>("Asset");
    module.set_native_fn("asset", |text: &str| -> ScriptResult<AssetPath> {
        Ok(text.parse().map_err(Diagnostic::new)?)
    });
    for name in ["to_string", "to_debug"] {
        module.set_native_fn(name, |path: &mut AssetPath| Ok(path.to_string()));
    }
    module.set_native_fn("==", |a: &mut AssetPath, b: AssetPath| Ok(*a == b));
    module.set_native_fn("!=", |a: &mut AssetPath, b: AssetPath| Ok(*a != b));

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
    fn between(call: &NativeCallContext, low: FLOAT, high: FLOAT) -> ScriptResult<FLOAT> {
        Ok(low + (high - low) * Tag::of(call.engine()).random.lock().unwrap().f64())
    }
    module.set_native_fn("random", |call: NativeCallContext| between(&call, 0.0, 1.0));
    module.set_native_fn("random", |call: NativeCallContext, low: FLOAT, high: FLOAT| {
        between(&call, low, high)
    });
    module.set_native_fn("random", |call: NativeCallContext, low: INT, high: FLOAT| {
        between(&call, low as FLOAT, high)
    });
    module.set_native_fn("random", |call: NativeCallContext, low: FLOAT, high: INT| {
        between(&call, low, high as FLOAT)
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

/// A whole number serves wherever a fraction does.
pub(super) fn number(value: &Dynamic) -> Option<FLOAT> {
    value.as_float().or(value.as_int().map(|number| number as FLOAT)).ok()
}
