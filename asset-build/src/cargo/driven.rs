//! The build script's side of `cargo assets`.
//!
//! The command first has Cargo start the script, to learn how that is done. Then it starts the
//! script itself with a request, as often as it likes, while Cargo is free for other work.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use serde::{Deserialize, Serialize};

use super::environment::Environment;
use crate::builder::Build;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::inquiry::{Answer, Request};

/// Holds an [`Order`] as JSON.
pub(crate) const ORDER_VARIABLE: &str = "ASSET_BUILD_ORDER";

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    /// The package that is meant. Cargo shows the order to its dependencies' scripts too.
    pub manifest: PathBuf,
    /// The file for the [`Answer`], or for the [`Invocation`] if there is no request.
    pub reply: PathBuf,
    pub request: Option<Request>,
    /// Those of the [`Invocation`], with a request.
    pub libraries: Option<Digest>,
}

/// How Cargo started the build script.
#[derive(Serialize, Deserialize)]
pub(crate) struct Invocation {
    pub program: PathBuf,
    pub folder: PathBuf,
    pub variables: Vec<(OsString, OsString)>,
    /// Identifies the libraries that it was built with. The lock file may change under `watch`.
    pub libraries: Option<Digest>,
}

/// The order for this package, if `cargo assets` gave one.
pub(super) fn order(environment: &Environment) -> Result<Option<Order>> {
    let Ok(json) = env::var(ORDER_VARIABLE) else { return Ok(None) };
    let order: Order = serde_json::from_str(&json).map_err(|_| other_version())?;
    Ok(Some(order).filter(|order| order.manifest == environment.manifest))
}

pub(crate) fn other_version() -> Diagnostic {
    Diagnostic::new("`cargo assets` and this package's asset-build are of different versions")
        .hint("install `cargo assets` from where Cargo.toml takes asset-build")
}

impl Order {
    /// Ends the process, unless the reply cannot be written.
    pub(super) fn obey(
        self,
        build: Build,
        environment: &Environment,
    ) -> Result<std::convert::Infallible> {
        let Some(request) = self.request else {
            let (program, folder) = (env::current_exe()?, env::current_dir()?);
            let (variables, libraries) = (env::vars_os().collect(), environment.libraries());
            reply(&self.reply, &Invocation { program, folder, variables, libraries })?;
            // Failing keeps Cargo from compiling the game, and from taking this run as up to date.
            process::exit(1);
        };
        #[cfg(unix)]
        crate::abort::answer_in_json(fs::File::create(&self.reply)?, |error| {
            serde_json::json!(Answer::from(error)).to_string()
        });
        let answer = Request { pack_files: environment.pack_files.clone(), ..request }
            .answer(build, environment.surroundings(self.libraries));
        reply(&self.reply, &answer.unwrap_or_else(Answer::from))?;
        process::exit(0);
    }
}

/// Writes in place, so that the file stays as private as the command made it.
fn reply(file: &Path, value: &impl Serialize) -> Result<()> {
    Ok(fs::write(file, serde_json::to_vec(value)?)?)
}
