//! Tells when files in the roots are saved.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Root;
use super::scan::VERSION_CONTROL;
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;

/// One save is several events. They count as over after this long a pause.
const PAUSE: Duration = Duration::from_millis(10);
/// How long saves are gathered at most, and how long an emptied file has to be filled again.
const PATIENCE: Duration = Duration::from_millis(250);

pub(crate) struct Watcher {
    watcher: RecommendedWatcher,
    /// The locations of each event. There are none where events were lost.
    events: Receiver<Vec<PathBuf>>,
    roots: Vec<Root>,
}

impl Watcher {
    /// Make this before listing the roots, so that no save falls between the two.
    pub fn new(roots: &[Root], outputs: &[PathBuf]) -> Result<Self> {
        let mut ignored: Vec<PathBuf> = outputs.to_vec();
        // A root may itself lie in the target folder.
        ignored.retain(|output| !roots.iter().any(|root| root.folder.starts_with(output)));
        ignored
            .extend(roots.iter().flat_map(|root| VERSION_CONTROL.map(|it| root.folder.join(it))));
        let folders: Vec<PathBuf> = roots.iter().map(|root| root.folder.clone()).collect();
        let matters = move |path: &PathBuf| {
            let lies_in = |folders: &[PathBuf]| folders.iter().any(|it| path.starts_with(it));
            lies_in(&folders) && !lies_in(&ignored)
        };

        let (sender, events) = mpsc::channel();
        let handle = move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if is_read(event.kind) => return,
                Ok(event) if !event.need_rescan() && !event.paths.iter().any(&matters) => return,
                Ok(event) => event.paths,
                Err(_) => Vec::new(),
            };
            let _ = sender.send(paths);
        };
        let watch = || {
            let mut watcher =
                RecommendedWatcher::new(handle, Config::default().with_follow_symlinks(false))?;
            // Windows tells of a renamed folder only to those who watch its parent.
            for parent in roots.iter().filter_map(|it| it.folder.parent().filter(|_| cfg!(windows)))
            {
                let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
            }
            for root in roots {
                watcher.watch(&root.folder, RecursiveMode::Recursive)?;
            }
            Ok(watcher)
        };
        let watcher = watch().map_err(|error: notify::Error| {
            Diagnostic::new(format!("cannot watch the assets for changes: {error}"))
                .hint("on Linux, raise the limits in /proc/sys/fs/inotify")
        })?;
        Ok(Self { watcher, events, roots: roots.to_vec() })
    }

    /// Waits for a save to be over, and returns the paths that it touched. They are only a hint:
    /// more may have changed, as when a folder is moved.
    pub fn wait(&mut self) -> BTreeSet<SourcePath> {
        let first = self.events.recv().expect("the watcher holds the sender");
        let mut locations = BTreeSet::from_iter(first);
        let deadline = Instant::now() + PATIENCE;
        let next = |longest: Duration| {
            let left = deadline.checked_duration_since(Instant::now())?;
            self.events.recv_timeout(left.min(longest)).ok()
        };
        let is_empty = |path| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == 0);
        while let Some(more) = next(PAUSE)
            .or_else(|| locations.iter().cloned().any(is_empty).then(|| next(PATIENCE))?)
        {
            locations.extend(more);
        }

        // A watch ends with its folder, so a root that was replaced needs a new one.
        for root in self.roots.iter().filter(|root| locations.contains(&root.folder)) {
            let _ = self.watcher.unwatch(&root.folder);
            while self.watcher.watch(&root.folder, RecursiveMode::Recursive).is_err() {
                std::thread::sleep(PATIENCE);
            }
        }

        // An event tells of a folder that was moved here before that is watched. This call returns
        // once the watcher has caught up, so no save falls between the caller's listing and then.
        let _ = self.watcher.configure(Config::default());

        let names = self.roots.iter().flat_map(|root| {
            let inside = locations.iter().filter_map(|it| it.strip_prefix(&root.folder).ok());
            inside.map(|relative| root.path_of(relative))
        });
        names.collect()
    }
}

fn is_read(kind: EventKind) -> bool {
    kind.is_access() && kind != EventKind::Access(AccessKind::Close(AccessMode::Write))
}
