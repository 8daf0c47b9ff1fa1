//! Counts what each thread allocates, and can hold it to a ceiling.
//!
//! Rhai's own limits measure a whole array on every `push`, which makes filling one quadratic, and
//! they do not see what our types hold. naga has no limit at all.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATED: Cell<isize> = const { Cell::new(0) };
    static CEILING: Cell<isize> = const { Cell::new(isize::MAX) };
}

/// The bytes that this thread has allocated, less those that it has freed.
pub(crate) fn allocated() -> isize {
    ALLOCATED.get()
}

/// Runs `work`, which [aborts](crate::abort) if it takes more than `bytes` on this thread. That is
/// the last resort against code that would fill the machine's memory, and that nothing else stops.
pub(crate) fn capped<R>(bytes: u64, work: impl FnOnce() -> R) -> R {
    struct Restore(isize);
    impl Drop for Restore {
        fn drop(&mut self) {
            CEILING.set(self.0);
        }
    }
    let ceiling = allocated().saturating_add(bytes.try_into().unwrap_or(isize::MAX));
    let _outer = Restore(CEILING.replace(ceiling));
    work()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Makes a block of `bytes` more, unless that would pass the ceiling.
#[inline]
fn counted(bytes: isize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let total = ALLOCATED.get().wrapping_add(bytes);
    let block = if total > CEILING.get() { std::ptr::null_mut() } else { allocate() };
    if !block.is_null() {
        ALLOCATED.set(total);
    }
    block
}

// SAFETY: every call goes to `System` unchanged, or fails by giving null. The counts are
// constant-initialised `Cell`s with no destructor, so reaching them neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the same contract.
        counted(layout.size().cast_signed(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the same contract.
        counted(layout.size().cast_signed(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let more = size.cast_signed() - layout.size().cast_signed();
        // SAFETY: the caller upholds the same contract.
        counted(more, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ALLOCATED.set(ALLOCATED.get().wrapping_sub(layout.size().cast_signed()));
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
