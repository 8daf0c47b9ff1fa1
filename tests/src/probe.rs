//! A running game that does as it is told. Its commands are in `fixtures/probe.rs`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::{Game, PATIENCE, eventually, fixture};

/// The process of a game. It is killed when this is dropped.
pub struct Probe {
    child: Child,
    answers: Receiver<String>,
    printed: Arc<Mutex<String>>,
}

impl Probe {
    /// Makes `game` a probe, builds it with `flags` and starts it.
    #[track_caller]
    pub fn start(game: &Game, flags: &str) -> Self {
        game.write("src/main.rs", fs::read(fixture("probe.rs")).unwrap());
        Self::launch(game, &game.build(flags))
    }

    /// Starts a probe that is built already.
    pub fn launch(game: &Game, program: &Path) -> Self {
        let mut command = game.command(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();

        let (sender, answers) = mpsc::channel();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        let printed = Arc::<Mutex<String>>::default();
        let (log, errors) = (printed.clone(), BufReader::new(child.stderr.take().unwrap()));
        let append = move |line: String| log.lock().unwrap().extend([&line, "\n"]);
        thread::spawn(move || errors.lines().map_while(Result::ok).for_each(append));
        Self { child, answers, printed }
    }

    /// Gives one command, and returns the answer.
    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{command}").unwrap();
        match self.answers.recv_timeout(PATIENCE) {
            Ok(answer) => answer,
            Err(error) => panic!("no answer to `{command}`: {error}\n{}", self.printed()),
        }
    }

    /// Repeats a command until the answer is `expected`.
    #[track_caller]
    pub fn until(&mut self, command: &str, expected: &str) {
        self.eventually(expected, |probe| Some(probe.ask(command)).filter(|it| it != expected));
    }

    /// Waits until all of `paths` have come from `assets::changes()`, and returns all that came.
    #[track_caller]
    pub fn changes(&mut self, paths: &[&str]) -> BTreeSet<String> {
        let mut seen = BTreeSet::new();
        self.eventually(&paths.join(", "), |probe| {
            seen.extend(probe.ask("changes").split_terminator('\t').map(String::from));
            paths.iter().any(|path| !seen.contains(*path)).then(|| format!("{seen:?}"))
        });
        seen
    }

    /// Waits until the game has printed `text` as an error, and forgets all that it printed so far.
    #[track_caller]
    pub fn prints(&mut self, text: &str) -> String {
        self.eventually(text, |probe| (!probe.printed().contains(text)).then(String::new));
        std::mem::take(&mut self.printed.lock().unwrap())
    }

    /// What the game has printed as errors.
    pub fn printed(&self) -> String {
        self.printed.lock().unwrap().clone()
    }

    /// The game's process.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The game's child processes, on Linux.
    pub fn children(&self) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.id())).unwrap().flatten();
        let lists = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
        lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()).collect()
    }

    /// Repeats `look` until it finds nothing amiss.
    #[track_caller]
    pub fn eventually(&mut self, goal: &str, mut look: impl FnMut(&mut Self) -> Option<String>) {
        eventually(|| look(self).map(|it| format!("`{it}` is not `{goal}`\n{}", self.printed())));
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
