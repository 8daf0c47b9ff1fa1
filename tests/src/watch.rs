//! A running `cargo assets watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use crate::PATIENCE;

/// `cargo assets watch --json`. It is killed when this is dropped.
pub struct Watch {
    child: Child,
    reports: Receiver<Value>,
    latest: Option<Value>,
}

impl Watch {
    /// Starts the command.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (sender, reports) = mpsc::channel();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || lines.try_for_each(|it| sender.send(it.parse().unwrap())));
        Self { child, reports, latest: None }
    }

    /// Waits for a build after which `is_done` holds. The one that was last waited for counts.
    #[track_caller]
    pub fn until(&mut self, goal: &str, is_done: impl Fn(&Value) -> bool) {
        while !self.latest.as_ref().is_some_and(&is_done) {
            match self.reports.recv_timeout(PATIENCE) {
                Ok(report) => self.latest = Some(report),
                Err(_) => panic!("no build followed {:?}\n{goal}", self.latest),
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
