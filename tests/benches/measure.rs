//! Time, CPU time and memory.

use std::ffi::OsString;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use asset_tests::Project;
use tempfile::NamedTempFile;

/// What a command took, with all that it started. Costs are ordered by `wall`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub wall: Duration,
    /// In steps of 10 ms.
    pub cpu: Duration,
    /// Of the largest process.
    pub peak: Bytes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

/// Runs `command`, which must succeed.
///
/// It goes through GNU `time`, since the peak of a child of ours would include our own memory.
#[track_caller]
pub fn cost(command: &Command) -> Cost {
    let figures = NamedTempFile::new().unwrap();
    let mut timed = Command::new("time");
    timed.args(["--format", "%U %S %M", "--output"]).arg(figures.path());
    let mut timed = wrapped(timed, command);

    let start = Instant::now();
    let output = timed.stdout(Stdio::null()).output().expect("GNU time is installed");
    let wall = start.elapsed();
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));

    let figures = fs::read_to_string(figures).unwrap();
    let mut figures = figures.split_whitespace().map(|it| it.parse::<f64>().unwrap());
    let [user, system, kilobytes] = [(); 3].map(|()| figures.next().unwrap());
    Cost { wall, cpu: Duration::from_secs_f64(user + system), peak: Bytes(kilobytes as u64 * 1024) }
}

/// Has `launcher` start `command`.
pub fn wrapped(mut launcher: Command, command: &Command) -> Command {
    launcher.arg(command.get_program()).args(command.get_args());
    launcher.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => launcher.env(name, value),
            None => launcher.env_remove(name),
        };
    }
    launcher
}

/// Runs `program` once with each list of arguments, a process on each core. The lists are equally
/// long.
pub fn cost_of_each(program: &Path, jobs: impl IntoIterator<Item = Vec<OsString>>) -> Cost {
    let jobs: Vec<_> = jobs.into_iter().collect();
    let list = NamedTempFile::new().unwrap();
    fs::write(&list, jobs.concat().join("\0".as_ref()).as_encoded_bytes()).unwrap();
    let limits = [format!("--max-procs={}", cores()), format!("--max-args={}", jobs[0].len())];
    cost(Command::new("xargs").args(limits).args(["--null", "-a"]).arg(list.path()).arg(program))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// How long `work` takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The middle one of `samples`.
pub fn median<T: Ord>(samples: impl IntoIterator<Item = T>) -> T {
    let mut samples: Vec<T> = samples.into_iter().collect();
    samples.sort();
    samples.swap_remove(samples.len() / 2)
}

/// The median of each rival. They take turns, so that a busy moment hits all alike.
pub fn in_turns<T: Ord + Copy, const N: usize>(runs: usize, rivals: [&dyn Fn() -> T; N]) -> [T; N] {
    let rounds: Vec<[T; N]> = (0..runs).map(|_| rivals.map(|rival| rival())).collect();
    std::array::from_fn(|rival| median(rounds.iter().map(|round| round[rival])))
}

/// The optimised `cargo-assets`.
pub static CLI: LazyLock<PathBuf> = LazyLock::new(asset_tests::cli);

/// `cargo assets build` of `project`, into `out` beside it.
pub fn export(project: &Project) -> Command {
    let mut command = Command::new(&*CLI);
    command.args(["build", "--root"]).arg(project.root());
    command.arg("--out").arg(project.beside("out")).arg("--cache").arg(project.beside("cache"));
    command
}

/// Like [`export`], with the cache and the output gone.
pub fn cold_export(project: &Project) -> Command {
    ["out", "cache"].iter().for_each(|name| _ = emptied(project.beside(name)));
    export(project)
}

/// Makes `folder` an empty one.
pub fn emptied(folder: PathBuf) -> PathBuf {
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    folder
}
