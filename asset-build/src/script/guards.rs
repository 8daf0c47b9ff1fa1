//! Stand-ins for those of Rhai's functions that could take any amount of time or memory in one
//! operation, which no limit can stop halfway.

use rhai::{Array, Blob, Dynamic, FLOAT, FuncRegistration, INT, ImmutableString, Module};

use super::budget::check_memory;
use super::errors::ScriptResult;
use crate::diagnostic::Diagnostic;

pub(super) fn register(module: &mut Module) {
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

fn no_clock() -> ScriptResult<()> {
    Err(Diagnostic::new("scripts have no clock").hint("remove the call").into())
}
