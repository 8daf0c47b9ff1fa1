//! Lets a closure use the handle that it is called through, as in `scene.nodes.map(|_| scene.path)`.
//!
//! Rhai locks a captured variable for the whole of a chain that starts with it, and refuses such a
//! line as a data race. A copy of a handle is as good as the variable, unless that is assigned to.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use rhai::{AST, ASTNode, Dynamic, EvalContext, Expr, ImmutableString, Stmt};

use super::api::is_handle;
use crate::script::Host;
use crate::script::host::builtin;
use crate::script::modules::Modules;
use crate::source_path::SourcePath;

pub(super) fn copy_captured_handles(host: &mut Host) {
    let captures = Captures { modules: host.modules.clone(), assigned: Mutex::default() };
    #[allow(deprecated, reason = "Rhai marks volatile calls so")]
    host.engine.on_var(move |name, index, context| {
        Ok(builtin(name, index, &context).or_else(|| captures.copy(name, &context)))
    });
}

struct Captures {
    modules: Modules,
    /// The variables that each script assigns to.
    assigned: Mutex<HashMap<String, HashSet<ImmutableString>>>,
}

impl Captures {
    fn copy(&self, name: &str, context: &EvalContext) -> Option<Dynamic> {
        let value = context.scope().get(name).filter(|it| it.is_shared() && is_handle(it))?;
        let script = context.source()?;
        let mut assigned = self.assigned.lock().unwrap();
        if !assigned.contains_key(script) {
            let ast = self.modules.compile(context.engine(), &SourcePath::composed(script)).ok()?;
            assigned.insert(script.into(), assigned_variables(&ast));
        }
        (!assigned[script].contains(name)).then(|| value.flatten_clone())
    }
}

fn assigned_variables(ast: &AST) -> HashSet<ImmutableString> {
    let mut names = HashSet::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Stmt(Stmt::Assignment(assignment))) = path.last()
            && let Expr::Variable(variable, ..) = &assignment.1.lhs
        {
            names.insert(variable.1.clone());
        }
        true
    });
    names
}
