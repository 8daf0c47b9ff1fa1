//! Starts the cooking process, and carries messages to and from it.
//!
//! The process ends when its input does, which the system sees to however the game ends.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::{fs, thread};

use super::version::Aligned;
use crate::LoadError;
use crate::wire::{Launch, Reply, Request};

pub(super) struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    /// Requests go through a thread of their own, so that sending one never blocks.
    pub fn start(launch_file: &Path) -> Result<(Self, Sender<Request>), LoadError> {
        let mut child = spawn(launch_file).map_err(|error| {
            LoadError(format!(
                "this is a live build, which cooks its assets in the project that it was built \
                 from, but `{}` cannot be used: {error}\n  help: build it again, or build it \
                 without the `dev` feature to get a program that runs anywhere",
                launch_file.display()
            ))
        })?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both streams are piped");
        if let Some(mut errors) = child.stderr.take() {
            thread::spawn(move || io::copy(&mut errors, &mut io::stderr()));
        }
        let (requests, queue) = mpsc::channel::<Request>();
        thread::spawn(move || queue.iter().try_for_each(|request| request.write(&mut input)));
        Ok((Self { child, output: BufReader::new(output) }, requests))
    }

    /// The next reply, and the bytes of its product. An error means that the process is lost.
    pub fn receive(&mut self) -> io::Result<(Reply, Aligned)> {
        let reply = Reply::read(&mut self.output, |printed| {
            if !printed.starts_with(b"cargo:") {
                let _ = io::stderr().write_all(printed);
            }
        })?;
        let size = if let Reply::Product { size, .. } = reply { size } else { 0 };
        let bytes = Aligned::read(&mut self.output, size)?;
        Reply::finish(&mut self.output, bytes.get())?;
        Ok((reply, bytes))
    }

    /// Ends the process if it still runs, and tells how it ended.
    pub fn stop(mut self) -> String {
        let _ = self.child.kill();
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

fn spawn(launch_file: &Path) -> io::Result<Child> {
    let launch: Launch = serde_json::from_slice(&fs::read(launch_file)?)?;
    let mut command = Command::new(launch.program);
    for (name, value) in launch.variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    // A game with no console would otherwise open one. The process then has a hidden console of
    // its own, where its errors would be lost.
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW)
            .stderr(Stdio::piped());
    }
    command.current_dir(launch.folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}
