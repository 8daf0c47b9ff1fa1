//! Carries diagnostics through Rhai, and turns Rhai's errors into them.

use asset_runtime::internal::nearest;
use rhai::{Dynamic, EvalAltResult, NativeCallContext, ParseErrorType, Position};

use crate::diagnostic::Diagnostic;
use crate::source_path::SourcePath;

/// What a function that scripts call returns. `?` works on a [`Diagnostic`].
pub(crate) type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

impl From<Diagnostic> for Box<EvalAltResult> {
    fn from(error: Diagnostic) -> Self {
        Box::new(EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE))
    }
}

/// Where a user wrote something, for errors that show only later.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    pub file: Option<SourcePath>,
    pub line: Option<usize>,
}

/// `file:line`.
impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.file.as_ref().map_or("build.rs", SourcePath::as_str))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

impl Origin {
    /// The place of the call that is under way.
    pub fn of(call: &NativeCallContext) -> Self {
        Self {
            file: call.call_source().map(SourcePath::composed),
            line: call.call_position().line(),
        }
    }

    pub fn is_sidecar(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.sidecar_subject().is_some())
    }

    /// Puts an error at this place, unless it has a file of its own.
    pub fn blame(&self, mut error: Diagnostic) -> Diagnostic {
        let Some(file) = self.file.as_ref().filter(|_| error.file().is_none()) else {
            return error;
        };
        if let Some(line) = self.line {
            error = error.at_line(line);
        }
        error.in_file(file)
    }
}

/// Places an error that arose while `script` ran at the innermost line that is known.
pub(super) fn diagnose(
    mut error: EvalAltResult,
    script: &SourcePath,
    engine: &rhai::Engine,
) -> Diagnostic {
    let mut origin = Origin { file: Some(script.clone()), line: None };
    loop {
        origin.line = error.take_position().line().or(origin.line);
        match error {
            EvalAltResult::ErrorInFunctionCall(_, file, inner, _) => {
                if !file.is_empty() && !inner.position().is_none() {
                    origin.file = Some(SourcePath::composed(&file));
                }
                error = *inner;
            }
            EvalAltResult::ErrorInModule(_, inner, _) => error = *inner,
            _ => return origin.blame(cause(error, engine)),
        }
    }
}

fn cause(error: EvalAltResult, engine: &rhai::Engine) -> Diagnostic {
    match error {
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => {
            value.try_cast_result().unwrap_or_else(Diagnostic::new)
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let name = call.split(' ').next().unwrap_or_default();
            let known = engine.collect_fn_metadata(None, |it| Some(it.metadata.name.clone()), true);
            let call = call.replace("&str | ImmutableString | String", "string");
            let error = Diagnostic::new(format!("there is no function `{call}`"));
            match nearest(name, known.iter().map(|name| name.as_str())) {
                Some(other) if other != name => error.hint(format!("did you mean `{other}`?")),
                _ => error.hint("check its spelling, and the number and types of its arguments"),
            }
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => Diagnostic::new(format!(
            "there is no variable `{name}`"
        ))
        .hint("check its spelling; a function reaches a top-level constant as `global::NAME`"),
        EvalAltResult::ErrorParsing(cause @ ParseErrorType::AssignmentToInvalidLHS(_), _) => {
            Diagnostic::new(cause).hint("to change what a call returns, put it in a variable first")
        }
        EvalAltResult::ErrorParsing(cause, _) => Diagnostic::new(cause)
            .hint("check this line and the one before it; the syntax is that of https://rhai.rs"),
        EvalAltResult::ErrorDataRace(..) => {
            Diagnostic::new("a closure uses the variable that it is called through")
                .hint("put what comes before the call into a variable of its own")
        }
        error @ EvalAltResult::ErrorDotExpr(..) => Diagnostic::new(error)
            .hint("check its spelling; the reference marks with `=` what can be assigned"),
        EvalAltResult::ErrorStackOverflow(_) => nests_too_deeply(),
        error => Diagnostic::new(error),
    }
}

pub(super) fn nests_too_deeply() -> Diagnostic {
    Diagnostic::new("function calls nest too deeply")
        .hint("look for a function that calls itself without end")
}
