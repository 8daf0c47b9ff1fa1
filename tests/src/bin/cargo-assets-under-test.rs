//! `cargo assets`, built with the features of the tests.

fn main() -> std::process::ExitCode {
    asset_build::cli::main()
}
