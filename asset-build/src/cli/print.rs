//! Answers as text. Findings go to standard output, and messages to standard error.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use anstream::{eprintln, println};
use bytesize::ByteSize;
use clap::builder::styling::{AnsiColor, Style};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::init::Changes;
use crate::cache::trim::Trimmed;
use crate::diagnostic::Diagnostic;
use crate::inquiry::Answer;
use crate::inquiry::explain::{Explained, Explanation, Rebuild, Used};
use crate::inquiry::survey::{List, Row};
use crate::inquiry::verify::Verified;
use crate::report::Report;

const BOLD: Style = Style::new().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

/// A line as Cargo prints them.
pub(super) fn status(verb: &str, message: impl Display) {
    eprintln!("{GOOD}{verb:>12}{GOOD:#} {message}");
}

pub(super) fn report(Report { ran, cached, errors, warnings, .. }: &Report) {
    warnings.iter().for_each(|warning| eprintln!("{WARNING}warning{WARNING:#}: {warning}"));
    errors.iter().for_each(|error| eprintln!("{ERROR}error{ERROR:#}: {error}"));
    match errors.len() {
        0 if ran + cached > 0 => {
            status("Finished", format_args!("{} ran, {cached} cached", count(*ran, "step")))
        }
        0 | 1 => {}
        errors => eprintln!("{ERROR}{:>12}{ERROR:#} with {errors} errors", "Failed"),
    }
}

/// One line.
pub(super) fn json(Answer { report, found, .. }: &Answer) -> String {
    let describe = |fault: &Diagnostic| {
        let path = fault.file().unwrap_or_default();
        json!({ "path": path, "line": fault.line(), "message": fault.to_string() })
    };
    let scripts = report.scripts.iter();
    let scripts = scripts.map(
        |(path, (runs, time))| json!({ "path": path, "runs": runs, "seconds": time.as_secs_f64() }),
    );
    let mut object = found.clone().filter(Value::is_object).unwrap_or_default();
    object["ran"] = report.ran.into();
    object["cached"] = report.cached.into();
    object["errors"] = report.errors.iter().map(describe).collect();
    object["warnings"] = report.warnings.iter().map(describe).collect();
    object["scripts"] = scripts.collect();
    format!("{object}\n")
}

pub(super) fn nothing(_: IgnoredAny) {}

pub(super) fn changes(Changes { created, updated, next }: Changes) {
    updated.iter().for_each(|file| status("Updated", file.display()));
    created.iter().for_each(|file| status("Created", file.display()));
    next.iter().for_each(|step| status("Next", step));
    if next.is_empty() {
        status("Unchanged", "the package has the pipeline already");
    }
}

pub(super) fn trimmed(cache: &Path, trimmed: &Trimmed) {
    let files = count(trimmed.removed_files, "file");
    let [removed, kept] = [trimmed.removed_bytes, trimmed.kept_bytes].map(ByteSize);
    status(
        "Removed",
        format_args!("{files}, {removed}; {kept} left in {}", dunce::simplified(cache).display()),
    );
}

pub(super) fn verified(Verified { steps, differing }: Verified) {
    status(
        "Compared",
        format_args!("{}, of which {} gave other bytes", count(steps, "step"), differing.len()),
    );
}

pub(super) fn list(List { assets }: List) {
    let cells = |Row { path, constant, kind, bytes, .. }: Row| {
        [path, constant.unwrap_or("-".into()), kind.to_string(), format!("{:>10}", ByteSize(bytes))]
    };
    let titles = ["PATH", "CONSTANT", "KIND", "      SIZE"].map(String::from);
    columns([titles].into_iter().chain(assets.into_iter().map(cells)))
        .for_each(|line| println!("{line}"));
}

pub(super) fn explanation(Explanation { source, withheld, read_by, steps }: Explanation) {
    if withheld.is_some() || !read_by.is_empty() {
        println!("{BOLD}{source}{BOLD:#}");
        field("withheld", withheld.into_iter().flatten());
        field("read by", read_by);
    }
    for Explained { name, settings, scripts, reads, last_run, assets } in steps {
        println!("{BOLD}{name}{BOLD:#}");
        for Used { row: Row { path, constant, kind, bytes, depends_on, .. }, used_by } in assets {
            let constant = constant.map(|name| format!(", {name}")).unwrap_or_default();
            field("gives", [format!("{path} ({kind}, {}{constant})", ByteSize(bytes))]);
            field("  uses", depends_on);
            field("  used by", used_by);
        }
        field(
            "settings",
            columns(settings.into_iter().map(|it| [format!("{} = {}", it.key, it.value), it.from])),
        );
        field("scripts", scripts);
        field("read", reads);
        match last_run {
            Some(Rebuild { seconds_ago, seconds, causes }) => {
                let took = Duration::from_secs_f64(seconds);
                field("last ran", [format!("{} ago, for {took:.1?}", age(seconds_ago))]);
                field("because", causes);
            }
            None => field("last ran", ["this cache has no record"]),
        }
    }
}

/// Prints the objects of `inquiry::inspect`, with each node below its parent.
pub(super) fn scene(scene: Value) {
    let in_place =
        json!({ "translation": [0., 0., 0.], "rotation": [0., 0., 0., 1.], "scale": [1., 1., 1.] });
    let blanks = [Value::Null, false.into(), json!([]), json!({}), in_place];
    for section in ["scene", "nodes", "meshes", "materials", "lights", "cameras", "clips"] {
        let content = &scene[section];
        let items = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        if !items.is_empty() {
            println!("{BOLD}{section}{BOLD:#}");
        }
        for item in items {
            let indent = 2 + 2 * item["depth"].as_u64().unwrap_or(0) as usize;
            let facts = item.as_object().into_iter().flatten();
            let facts = facts.filter(|(key, it)| {
                !matches!(key.as_str(), "name" | "depth") && !blanks.contains(it)
            });
            let facts: String = facts.map(|(key, value)| format!("  {key}={value}")).collect();
            println!("{:indent$}{BOLD}{}{BOLD:#}{facts}", "", item["name"]);
        }
    }
}

/// A title beside the first of some lines.
fn field(mut title: &str, lines: impl IntoIterator<Item = impl Display>) {
    for line in lines {
        println!("  {:10} {line}", std::mem::take(&mut title));
    }
}

fn columns<const N: usize>(
    rows: impl Iterator<Item = [String; N]>,
) -> impl Iterator<Item = String> {
    let rows: Vec<_> = rows.collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    rows.into_iter().map(move |row| {
        // A width in a format string ends at 65,535, and a label or a define may be longer.
        let pad = |(cell, width): (&String, usize)| {
            format!("{cell}{}  ", " ".repeat(width - cell.chars().count()))
        };
        let line: String = row.iter().zip(widths).map(pad).collect();
        line.trim_end().into()
    })
}

fn age(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (length, unit) =
        units.into_iter().find(|&(length, _)| seconds >= length).unwrap_or((1, "second"));
    count((seconds / length) as usize, unit)
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
