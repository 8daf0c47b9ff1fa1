//! Declares a type of handle to Rhai.

use std::marker::PhantomData;
use std::sync::{Arc, MutexGuard};

use rhai::{Dynamic, FuncRegistration, Module, NativeCallContext};

use super::convert::{from_script, to_script};
use super::props::{self, Owner};
use super::{Handle, Key, handle};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::Scene;
use crate::import::scene::parts::value::Value;
use crate::script::scene::session::Session;
use crate::script::{Origin, ScriptResult};

type Call<'a> = NativeCallContext<'a>;

// Trait objects keep Rhai's generic glue to one copy for each class, rather than for each member.
type Get<I> = Arc<dyn Fn(&mut Session, I) -> Value + Send + Sync>;
type Set<I> = Box<dyn Fn(&mut Session, I, Value) -> Result<()> + Send + Sync>;

/// Takes nothing for each argument that was left out.
pub(super) type Method<I> = fn(&mut Session, I, [Value; 3]) -> Result<Value>;

#[must_use = "call `finish`"]
pub(super) struct Class<'a, I> {
    module: &'a mut Module,
    name: &'static str,
    properties: Vec<&'static str>,
    id: PhantomData<I>,
}

/// Rhai writes a value back along `a.b.c` after an impure call on it. A handle itself never changes.
pub(super) fn pure(function: FuncRegistration) -> FuncRegistration {
    function.with_purity(true)
}

impl<'a, I: Key> Class<'a, I> {
    pub fn new(module: &'a mut Module, name: &'static str) -> Self {
        module.set_custom_type::<Handle<I>>(name);
        for (operator, equal) in [("==", true), ("!=", false)] {
            pure(FuncRegistration::new(operator))
                .set_into_module(module, move |a: &mut Handle<I>, b: Handle<I>| {
                    (a.id == b.id) == equal
                });
        }
        Self { module, name, properties: Vec::new(), id: PhantomData }
    }

    /// Says what printing a handle shows.
    pub fn shown_as(
        self,
        text: impl Fn(&mut Session, I) -> String + Send + Sync + 'static,
    ) -> Self {
        let text: Get<I> = Arc::new(move |session, id| Value::Text(text(session, id)));
        self.reader(FuncRegistration::new("to_string"), text.clone())
            .reader(FuncRegistration::new("to_debug"), text)
    }

    /// A property that can only be read.
    pub fn get(mut self, name: &'static str, get: fn(&mut Session, I) -> Value) -> Self {
        self.properties.push(name);
        self.reader(FuncRegistration::new_getter(name), Arc::new(get))
    }

    /// A property that can be read and written.
    pub fn field(
        self,
        name: &'static str,
        get: impl Fn(&mut Session, I) -> Value + Send + Sync + 'static,
        set: impl Fn(&mut Session, I, Value) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.accessors(name, Arc::new(get), Box::new(set))
    }

    /// A property that is one field of the scene.
    pub fn plain<T: Clone + Into<Value> + 'static>(
        self,
        name: &'static str,
        place: fn(&mut Scene, I) -> &mut T,
        read: fn(&Value) -> Result<T>,
    ) -> Self {
        self.field(
            name,
            move |session, id| place(&mut session.stage.scene, id).clone().into(),
            move |session, id, value| {
                *place(&mut session.edit()?.scene, id) = read(&value)?;
                Ok(())
            },
        )
    }

    /// The properties `name` and `props`.
    pub fn named(mut self, name: fn(&mut Scene, I) -> &mut String, owner: fn(I) -> Owner) -> Self {
        self.properties.push("props");
        FuncRegistration::new_getter("props")
            .set_into_module(self.module, move |it: &mut Handle<I>| {
                handle(&it.session, owner(it.id))
            });
        let get: Get<I> = Arc::new(move |session, id| props::get_all(session, owner(id)));
        self.writer(
            "props",
            get,
            Box::new(move |session, id, it| props::set_all(session, owner(id), it)),
        )
        .plain("name", name, |value| value.text().map(str::to_owned))
        .shown_as(move |session, id| name(&mut session.stage.scene, id).clone())
    }

    /// A method that takes any of these numbers of arguments.
    pub fn method(self, name: &'static str, counts: &[usize], method: Method<I>) -> Self {
        type It<'a, I> = &'a mut Handle<I>;
        for count in counts {
            let (function, module) = (pure(FuncRegistration::new(name)), &mut *self.module);
            match count {
                0 => function.set_into_module(module, move |call: Call, it: It<I>| {
                    invoke(method, &call, it, &[])
                }),
                1 => function.set_into_module(module, move |call: Call, it: It<I>, a| {
                    invoke(method, &call, it, &[a])
                }),
                2 => function.set_into_module(module, move |call: Call, it: It<I>, a, b| {
                    invoke(method, &call, it, &[a, b])
                }),
                _ => function.set_into_module(module, move |call: Call, it: It<I>, a, b, c| {
                    invoke(method, &call, it, &[a, b, c])
                }),
            };
        }
        self
    }

    /// Rhai asks the indexer for a property that it does not know, which lets us suggest one.
    pub fn finish(self) {
        let Self { module, name, properties, .. } = self;
        let unknown = move |_: &mut Handle<I>, key: &str| -> ScriptResult<()> {
            let error = Diagnostic::new(format!("`{name}` has no property `{key}`"));
            Err(error.suggest(key, properties.iter().copied()).into())
        };
        FuncRegistration::new_index_getter().set_into_module(module, unknown);
    }

    fn accessors(mut self, name: &'static str, get: Get<I>, set: Set<I>) -> Self {
        self.properties.push(name);
        self.reader(FuncRegistration::new_getter(name), get.clone()).writer(name, get, set)
    }

    fn reader(self, function: FuncRegistration, get: Get<I>) -> Self {
        pure(function).set_into_module(self.module, move |it: &mut Handle<I>| {
            let value = get(&mut it.session.lock(), it.id);
            to_script(value, &it.session)
        });
        self
    }

    fn writer(self, name: &'static str, get: Get<I>, set: Set<I>) -> Self {
        let write = move |call: Call, it: &mut Handle<I>, value: Dynamic| -> ScriptResult<()> {
            let written = from_script(&value).and_then(|value| {
                let session = &mut *enter(&call, it);
                // Rhai also writes back what a script only looked at.
                if value == get(session, it.id) { Ok(()) } else { set(session, it.id, value) }
            });
            Ok(written.map_err(|error| error.context(format_args!("`{name}`")))?)
        };
        pure(FuncRegistration::new_setter(name)).set_into_module(self.module, write);
        self
    }
}

fn invoke<I: Key>(
    method: Method<I>,
    call: &Call,
    it: &Handle<I>,
    given: &[Dynamic],
) -> ScriptResult<Dynamic> {
    let mut arguments = <[Value; 3]>::default();
    for (argument, given) in arguments.iter_mut().zip(given) {
        *argument = from_script(given)?;
    }
    Ok(to_script(method(&mut enter(call, it), it.id, arguments)?, &it.session))
}

/// Locks the session on behalf of the line that makes a call.
fn enter<'a, I>(call: &Call, it: &'a Handle<I>) -> MutexGuard<'a, Session> {
    let mut session = it.session.lock();
    if session.caller.file.as_ref().map(|file| file.as_str()) == call.call_source() {
        session.caller.line = call.call_position().line();
    } else {
        session.caller = Origin::of(call);
    }
    session
}
