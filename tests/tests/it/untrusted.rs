//! Assets that were downloaded from anywhere, and may be damaged, vast or made to do harm.

mod confinement;
mod corpus;
mod injection;
mod limits;
mod views;

use std::ffi::OsStr;
use std::process::Command;

use asset_tests::effort;

const TWO_GB: &str = "1953125";

/// `program`, with so much memory. The cap on time counts only the processor's, and is for work
/// that would go on for hours.
fn capped(program: impl AsRef<OsStr>, kilobytes: &str) -> Command {
    let script = format!(r#"ulimit -v {kilobytes}; ulimit -t {}; exec "$@""#, 120 * effort());
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh"]).arg(program);
    command
}
