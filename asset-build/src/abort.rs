//! Names the file at fault when a failed allocation or a stack overflow ends the process.
//!
//! Neither unwinds, so neither can become an error of one step. Both end in `abort`, as does a
//! failed assertion in a C library, and on Unix that leaves time for a few words.

use std::sync::Mutex;

use crate::source_path::SourcePath;

/// The files that are being worked on, each with its [`this_thread`].
static UNDER_WAY: Mutex<Vec<(usize, SourcePath)>> = Mutex::new(Vec::new());

/// Runs `work`. If that aborts, the process names `file` and exits with 1.
pub(crate) fn naming<R>(file: &SourcePath, work: impl FnOnce() -> R) -> R {
    struct Done;
    impl Drop for Done {
        fn drop(&mut self) {
            let mut under_way = UNDER_WAY.lock().unwrap();
            let own = under_way.iter().rposition(|&(thread, _)| thread == this_thread());
            own.map(|index| under_way.remove(index));
        }
    }

    #[cfg(unix)]
    handler::install();
    UNDER_WAY.lock().unwrap().push((this_thread(), file.clone()));
    let _done = Done;
    work()
}

/// Unlike `thread::current`, this never allocates.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod handler {
    use std::sync::Once;

    use super::{UNDER_WAY, this_thread};

    const EXPLANATION: &str = ": processing stopped: it ran out of memory or stack, or a library \
        gave up\n  help: the file may be damaged, too large or nested too deeply\n";

    pub fn install() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            // SAFETY: the handler neither allocates nor waits for a lock.
            unsafe { libc::signal(libc::SIGABRT, last_words as *const () as libc::sighandler_t) };
        });
    }

    /// If this returns, the abort goes on.
    extern "C" fn last_words(_: libc::c_int) {
        // Another thread lets go of the list at once, and this one never would.
        let Some(under_way) = (0..1 << 24).find_map(|_| UNDER_WAY.try_lock().ok()) else { return };
        // A thread that only helps others has no file of its own, so any may be at fault.
        let own = under_way.iter().rfind(|&&(thread, _)| thread == this_thread());
        let suspects = own.map_or(&under_way[..], std::slice::from_ref);
        if suspects.is_empty() {
            return;
        }
        for (index, (_, file)) in suspects.iter().enumerate() {
            write(if index == 0 { "error: " } else { " or " });
            write(file.as_str());
        }
        write(EXPLANATION);
        // SAFETY: this runs no exit handlers, so it is allowed in a signal handler.
        unsafe { libc::_exit(1) }
    }

    fn write(text: &str) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
    }
}
