//! Finds the calls on which naga's SPIR-V writer panics: those that pass a pointer into a variable.

use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Handle, Statement};

use super::source::{Program, functions};
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn check(Program { source, module, info, .. }: &Program) -> Result<()> {
    let check_function = |function: &Function, info: &FunctionInfo| {
        let points_within = |argument: Handle<Expression>| {
            let is_part = matches!(
                function.expressions[argument],
                Expression::Access { .. } | Expression::AccessIndex { .. }
            );
            is_part && info[argument].ty.inner_with(&module.types).pointer_space().is_some()
        };
        let mut blocks: Vec<&Block> = vec![&function.body];
        while let Some(block) = blocks.pop() {
            for (statement, &span) in block.span_iter() {
                match statement {
                    Statement::Call { arguments, .. }
                        if arguments.iter().copied().any(points_within) =>
                    {
                        let cause =
                            "for SPIR-V, a pointer or an `out` argument must be a whole variable";
                        let remedy =
                            "pass a variable of its own, and copy that to the member or element";
                        return Err(source.place(span, Diagnostic::new(cause).hint(remedy)));
                    }
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                    Statement::Switch { cases, .. } => {
                        blocks.extend(cases.iter().map(|case| &case.body))
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    };
    functions(module, info).try_for_each(|(function, info)| check_function(function, info))
}
