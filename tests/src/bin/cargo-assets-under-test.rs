//! `cargo assets`, built with the features of the tests. It also stands in for a build script.

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::var_os("ASSET_TESTS_BUILD_SCRIPT").is_none() {
        return asset_build::cli::main();
    }
    asset_build::Build::new().mount("art", "art").run();
    ExitCode::SUCCESS
}
