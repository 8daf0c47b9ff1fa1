//! The time and memory that a script may use.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::settings::{expected, unknown_key};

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
            let number = value.as_float().or(value.as_int().map(|number| number as f64));
            if !Self::KEYS.contains(&key.as_str()) {
                return Err(unknown_key(key, &Self::KEYS));
            }
            let number = number.map_err(|_| expected("a number", &value.to_string()));
            let set = number.and_then(|number| limits.set(key, number));
            set.map_err(|error| error.context(format_args!("`{key}`")))?;
        }
        Ok(limits)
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
}

thread_local! {
    /// Bytes that this thread has allocated, less those that it has freed.
    static ALLOCATED: Cell<isize> = const { Cell::new(0) };
    static BUDGET: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// Runs `work`, during which [`check_memory`] and [`check_time`] hold this thread to `limits`.
pub(super) fn within<R>(limits: Limits, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Budget>);
    impl Drop for Restore {
        fn drop(&mut self) {
            BUDGET.set(self.0);
        }
    }
    let budget = Budget { limits, start: Instant::now(), allocated_at_start: ALLOCATED.get() };
    let _outer = Restore(BUDGET.replace(Some(budget)));
    work()
}

/// Fails if the running script could not afford `more` bytes.
pub(crate) fn check_memory(more: u64) -> Result<()> {
    let Some(Budget { limits, allocated_at_start, .. }) = BUDGET.get() else { return Ok(()) };
    let used = ALLOCATED.get().wrapping_sub(allocated_at_start).max(0) as u64;
    if used.saturating_add(more) <= u64::from(limits.megabytes) << 20 {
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

/// The system's allocator, with a count for each thread.
///
/// Rhai's own limits measure a whole array on every `push`, which makes filling one quadratic, and
/// they do not see what our types hold.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[inline]
fn count(bytes: isize) {
    ALLOCATED.set(ALLOCATED.get().wrapping_add(bytes));
}

// SAFETY: every call goes to `System` unchanged. The count is a constant-initialised `Cell` with no
// destructor, so reaching it neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.cast_signed() - layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
