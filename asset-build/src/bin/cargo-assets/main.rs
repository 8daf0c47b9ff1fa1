//! `cargo assets`: the pipeline on the command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use asset_build::{Build, Diagnostic, Report, Target};
use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};

/// Cooks a game's assets.
#[derive(Parser)]
#[command(name = "cargo-assets", bin_name = "cargo assets", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Cook a folder of sources into a folder of products, listed in assets.json.
    Build(BuildArgs),
}

#[derive(Args)]
struct BuildArgs {
    /// The folder of sources.
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// The folder for the products. Only files that an earlier run wrote are removed from it.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Another folder of sources, which appears in the root under NAME.
    #[arg(long, value_name = "NAME=DIR", value_parser = mount)]
    mount: Vec<(String, PathBuf)>,
    /// What to cook for [default: this machine].
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Make `target.release` true.
    #[arg(long, short)]
    release: bool,
    /// What `target.features` holds.
    #[arg(long, short = 'F', value_delimiter = ',')]
    features: Vec<String>,
    /// Where cooked work is kept [default: the user's cache folder].
    #[arg(long, value_name = "DIR", env = "ASSET_BUILD_CACHE")]
    cache: Option<PathBuf>,
    /// The most threads to use [default: one for each core].
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object in place of messages.
    #[arg(long)]
    json: bool,
}

fn mount(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=').map(|(name, folder)| (name.into(), folder.into())).ok_or("write NAME=DIR")
}

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first.
    let arguments = std::env::args_os()
        .enumerate()
        .filter(|(index, argument)| *index != 1 || argument != "assets");
    let Command::Build(arguments) =
        match Cli::try_parse_from(arguments.map(|(_, argument)| argument)) {
            Ok(cli) => cli.command,
            Err(error) => {
                let _ = error.print();
                return ExitCode::from(u8::from(error.use_stderr()));
            }
        };
    let json = arguments.json;
    let report = build(arguments);
    if json {
        println!("{}", to_json(&report));
    } else {
        print(&report);
    }
    ExitCode::from(u8::from(!report.errors.is_empty()))
}

fn build(arguments: BuildArgs) -> Report {
    let mut target = Target::default();
    target.triple = arguments.target.unwrap_or(target.triple);
    target.release = arguments.release;
    target.features = arguments.features;
    target.features.sort();

    let mut build = Build::new().root(arguments.root).target(target);
    for (name, folder) in arguments.mount {
        build = build.mount(&name, folder);
    }
    if let Some(cache) = arguments.cache.or_else(|| Some(dirs::cache_dir()?.join("asset-build"))) {
        build = build.cache(cache);
    }
    if let Some(jobs) = arguments.jobs {
        build = build.threads(jobs);
    }
    build.export(arguments.out)
}

fn print(report: &Report) {
    report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    report.errors.iter().for_each(|error| eprintln!("error: {error}"));
    match report.errors.len() {
        0 => eprintln!("Finished: {} steps ran, {} were cached", report.ran, report.cached),
        1 => eprintln!("Failed with 1 error"),
        count => eprintln!("Failed with {count} errors"),
    }
}

fn to_json(report: &Report) -> Value {
    let describe = |fault: &Diagnostic| json!({ "path": fault.file().unwrap_or_default(), "line": fault.line(), "message": fault.to_string() });
    let scripts = report.scripts.iter().map(
        |(path, (runs, time))| json!({ "path": path, "runs": runs, "seconds": time.as_secs_f64() }),
    );
    json!({
        "ran": report.ran,
        "cached": report.cached,
        "errors": report.errors.iter().map(describe).collect::<Value>(),
        "warnings": report.warnings.iter().map(describe).collect::<Value>(),
        "scripts": scripts.collect::<Value>(),
    })
}
