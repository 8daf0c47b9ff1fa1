//! `cargo assets`. It hands requests to the engine, and presents the answers.

mod arguments;
mod init;
mod origin;
mod package;
mod page;
mod print;
mod schema;
mod session;

use std::path::{self, Path};
use std::process::ExitCode;
use std::{env, fs};

use clap::{ColorChoice, CommandFactory, Parser};
use clap_complete::Shell;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::arguments::{Cli, Command, Export, Selection};
use self::session::Session;
use crate::cache::trim;
use crate::cargo::driven::other_version;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk;
use crate::inquiry::{Answer, Subject, Task};
use crate::script::definitions;
use crate::sources::watch::Watcher;

/// Runs the command that the process was given. Any error makes the exit code 1.
pub fn main() -> ExitCode {
    let mut arguments: Vec<_> = env::args_os().collect();
    // Cargo passes the subcommand's name first.
    if arguments.get(1).is_some_and(|first| first == "assets") {
        arguments.remove(1);
    }
    let Cli { command, json, color } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    match color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    #[cfg(unix)]
    if json {
        crate::abort::answer_in_json(std::io::stdout(), |error| print::json(&error.into()));
    }
    let output = Output { json };
    output.run(&command).unwrap_or_else(|error| output.fail(error))
}

#[derive(Clone, Copy)]
struct Output {
    json: bool,
}

impl Output {
    fn run(self, command: &Command) -> Result<ExitCode> {
        let ask = |selection, task| Session::open(selection)?.ask(task);
        match command {
            Command::Init(init) => {
                self.show(&found(serde_json::to_value(init::run(init)?)?), print::changes)
            }
            Command::Build { out, shard, selection } => {
                let out = out.as_ref().map(path::absolute).transpose()?;
                let task = out.map(Task::Export).or(shard.map(Task::Shard));
                self.show(&ask(selection, task.expect("one is required"))?, print::nothing)
            }
            Command::Watch(export) => self.watch(export),
            Command::Check(selection) => self.show(&ask(selection, Task::Check)?, print::nothing),
            Command::List(selection) => self.show(&ask(selection, Task::List)?, print::list),
            Command::Explain(about) => self.show(
                &ask(&about.selection, Task::Explain(subject(&about.path)))?,
                print::explanation,
            ),
            Command::Inspect(about) => self
                .show(&ask(&about.selection, Task::Inspect(subject(&about.path)))?, print::scene),
            Command::Report { out, selection } => self.report(ask(selection, Task::Survey)?, out),
            Command::Verify(selection) => {
                self.show(&ask(selection, Task::Verify)?, print::verified)
            }
            Command::Gc { max_size, selection } => self.gc(selection, *max_size),
            Command::Definitions { out } => self.definitions(out),
            Command::Completions { shell } => {
                anstream::print!("{}", completions(*shell));
                Ok(ExitCode::SUCCESS)
            }
        }
    }

    /// Goes on until it is interrupted, whatever errors the sources have.
    fn watch(self, Export { out, selection }: &Export) -> Result<ExitCode> {
        let (session, out) = (Session::open(selection)?, path::absolute(out)?);
        fs::create_dir_all(&out).map_err(|error| disk::cannot_write(&out, &error))?;
        let mut folders = session.locate()?;
        folders.outputs.push(fs::canonicalize(&out)?);
        // Watching starts first, so that no save falls between it and the build.
        let mut watcher = Watcher::new(&folders.roots, &folders.outputs)?;
        loop {
            // Even a root may be absent for a moment.
            let answer = session.ask(Task::Export(out.clone())).unwrap_or_else(Answer::from);
            self.show(&answer, print::nothing)?;
            watcher.wait();
        }
    }

    fn report(self, mut answer: Answer, out: &Path) -> Result<ExitCode> {
        if let Some(survey) = answer.found.take() {
            disk::update(&path::absolute(out)?, page::render(&survey, &answer.report)?.as_bytes())?;
            answer.found = Some(json!({ "page": out.to_string_lossy() }));
        }
        self.show(&answer, |_: Value| print::status("Wrote", out.display()))
    }

    fn gc(self, selection: &Selection, max_size: Option<u64>) -> Result<ExitCode> {
        let limit = max_size.map_or_else(trim::limit, Ok)?;
        let cache = match &selection.cache {
            Some(cache) => cache.clone(),
            None => Session::open(selection)?.locate()?.cache,
        };
        let trimmed = trim::trim(&cache, limit);
        self.show(&found(json!(trimmed)), |trimmed| print::trimmed(&cache, &trimmed))
    }

    fn definitions(self, out: &Path) -> Result<ExitCode> {
        let schema = ("asset.schema.json", format!("{:#}\n", schema::sidecar()));
        let mut files = Vec::new();
        for (name, text) in definitions::files().into_iter().chain([schema]) {
            let file = out.join(name);
            disk::update(&path::absolute(&file)?, text.as_bytes())?;
            files.push(file.display().to_string());
        }
        self.show(&found(json!({ "files": files })), |_: Value| {
            files.iter().for_each(|file| print::status("Wrote", file));
        })
    }

    fn show<T: DeserializeOwned>(
        self,
        answer: &Answer,
        print_found: impl FnOnce(T),
    ) -> Result<ExitCode> {
        if self.json {
            anstream::print!("{}", print::json(answer));
        } else {
            if let Some(found) = &answer.found {
                print_found(T::deserialize(found).map_err(|_| other_version())?);
            }
            print::report(&answer.report);
        }
        Ok(ExitCode::from(u8::from(!answer.report.errors.is_empty())))
    }

    fn fail(self, error: Diagnostic) -> ExitCode {
        self.show(&error.into(), print::nothing).unwrap_or(ExitCode::FAILURE)
    }
}

fn completions(shell: Shell) -> String {
    // With a hyphen in the name, the script for bash does not find its own subcommands.
    let name = if shell == Shell::Bash { "cargo_assets" } else { "cargo-assets" };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
    String::from_utf8_lossy(&script).replace(" cargo_assets\n", " cargo-assets\n")
}

/// The answer of a command that cooks nothing.
fn found(value: Value) -> Answer {
    Answer { found: Some(value), ..Answer::default() }
}

fn subject(text: &str) -> Subject {
    // The file itself may be a link, which the roots know by its own name.
    let path = Path::new(".").join(text);
    let file = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    Subject { text: text.into(), file: file().filter(|file| file.is_file()) }
}
