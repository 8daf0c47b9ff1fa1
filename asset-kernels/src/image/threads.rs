//! Shares the work on a picture among threads, unless the caller forbids that.

use std::cell::Cell;

use rayon::prelude::*;

/// Takes `work` by reference so that rayon's machinery is compiled once for each item type.
pub(super) fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let work = |(index, items)| work(index, items);
    if IS_ALONE.get() {
        items.chunks_mut(chunk).enumerate().for_each(work);
    } else {
        items.par_chunks_mut(chunk).with_max_len(1).enumerate().for_each(work);
    }
}

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the picture operations in `work` on this thread. A thread that waits for others takes on
/// unrelated tasks meanwhile, which a caller that is timed, or that others wait for, cannot allow.
pub fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(before);
    result
}
