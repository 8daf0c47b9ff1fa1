//! The time, memory and stack that a script may use.

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::memory;
use crate::settings::{expected, unknown_key};

/// How far one operation, which cannot be stopped halfway, may take a script past its memory limit
/// before the allocator refuses. Reading the largest source as text takes this much.
const OVERDRAFT: u64 = 4 << 30;

/// Half of what a thread of the pool has. Rhai limits calls and expressions, but not their product.
const STACK: usize = 32 << 20;

/// The limits of one call into a script.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Limits {
    pub time: Duration,
    pub megabytes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(20), megabytes: 1024 }
    }
}

impl Limits {
    pub const KEYS: [&str; 2] = ["time_limit", "memory_limit"];

    /// Reads `#{ time_limit: seconds, memory_limit: megabytes }`, either of which may be absent.
    pub fn from_map(map: &rhai::Map) -> Result<Self> {
        let mut limits = Self::default();
        for (key, value) in map {
            if !Self::KEYS.contains(&key.as_str()) {
                return Err(unknown_key(key, &Self::KEYS));
            }
            let number = super::values::number(value)
                .ok_or_else(|| expected("a number", &value.to_string()));
            let set = number.and_then(|number| limits.set(key, number));
            set.map_err(|error| error.context(format_args!("`{key}`")))?;
        }
        Ok(limits)
    }

    fn bytes(self) -> u64 {
        u64::from(self.megabytes) << 20
    }

    /// Sets one of [`Self::KEYS`].
    pub fn set(&mut self, key: &str, number: f64) -> Result<()> {
        match key {
            _ if number.is_nan() || number <= 0.0 => {
                return Err(expected("a number above zero", &number.to_string()));
            }
            "time_limit" => {
                self.time = Duration::try_from_secs_f64(number).unwrap_or(Duration::MAX)
            }
            _ => self.megabytes = number.ceil() as u32,
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Budget {
    limits: Limits,
    start: Instant,
    allocated_at_start: isize,
    stack_at_start: usize,
}

thread_local! {
    static BUDGET: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// Runs `work`, during which the checks below hold this thread to `limits`.
pub(super) fn within<R>(limits: Limits, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Budget>);
    impl Drop for Restore {
        fn drop(&mut self) {
            BUDGET.set(self.0);
        }
    }
    let (allocated_at_start, stack_at_start) = (memory::allocated(), stack_position());
    let budget = Budget { limits, start: Instant::now(), allocated_at_start, stack_at_start };
    let _outer = Restore(BUDGET.replace(Some(budget)));
    memory::capped(limits.bytes() + OVERDRAFT, work)
}

/// Fails if the running script could not afford `more` bytes.
pub(crate) fn check_memory(more: u64) -> Result<()> {
    let Some(Budget { limits, allocated_at_start, .. }) = BUDGET.get() else { return Ok(()) };
    let used = memory::allocated().wrapping_sub(allocated_at_start).max(0) as u64;
    if used.saturating_add(more) <= limits.bytes() {
        return Ok(());
    }
    Err(Diagnostic::new(format!("the script passed its memory limit of {} MB", limits.megabytes))
        .hint("look for data that grows without end, or raise `memory_limit` in build.rhai"))
}

pub(super) fn check_time() -> Result<()> {
    match BUDGET.get() {
        Some(Budget { limits, start, .. }) if start.elapsed() > limits.time => {
            let seconds = limits.time.as_secs_f64();
            Err(Diagnostic::new(format!("the script passed its time limit of {seconds} s"))
                .hint("look for an endless loop, or raise `time_limit` in build.rhai"))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_stack() -> Result<()> {
    match BUDGET.get() {
        Some(budget) if budget.stack_at_start.abs_diff(stack_position()) > STACK => {
            Err(super::errors::nests_too_deeply())
        }
        _ => Ok(()),
    }
}

fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}
