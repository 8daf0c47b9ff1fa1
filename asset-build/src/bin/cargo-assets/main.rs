//! `cargo assets`: the pipeline on the command line.

fn main() -> std::process::ExitCode {
    asset_build::cli::main()
}
