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

/// Ends the process as an abort would, for work that nothing else can stop.
#[cfg(feature = "shader")]
pub(crate) fn stop(error: crate::diagnostic::Diagnostic) -> ! {
    #[cfg(unix)]
    if let Some(json) = handler::JSON.get() {
        handler::write(json.out.as_raw_fd(), (json.render)(error).as_bytes());
        std::process::exit(1);
    }
    eprintln!("error: {error}");
    std::process::exit(1)
}

/// Unlike `thread::current`, this never allocates.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

#[cfg(unix)]
pub(crate) use handler::answer_in_json;

#[cfg(unix)]
#[allow(unsafe_code)]
mod handler {
    use std::os::fd::{AsRawFd, RawFd};
    use std::sync::{Once, OnceLock};

    use super::{UNDER_WAY, this_thread};
    use crate::diagnostic::Diagnostic;
    use crate::source_path::SourcePath;

    /// The handler may not allocate, and has next to no stack, so its words are made beforehand.
    static TEXT: OnceLock<Vec<String>> = OnceLock::new();
    pub(super) static JSON: OnceLock<Json> = OnceLock::new();

    pub(super) struct Json {
        pub out: Box<dyn AsRawFd + Send + Sync>,
        #[cfg_attr(not(feature = "shader"), expect(dead_code))]
        pub render: fn(Diagnostic) -> String,
        around_names: Vec<String>,
        /// For an abort while no file is being worked on.
        nameless: String,
    }

    /// Has any abort from now on write its error to `out`, as the JSON that `render` makes of it.
    pub(crate) fn answer_in_json(
        out: impl AsRawFd + Send + Sync + 'static,
        render: fn(Diagnostic) -> String,
    ) {
        let (nameless, around_names) = (render(stopped()), around_names(render));
        JSON.get_or_init(|| Json { out: Box::new(out), render, around_names, nameless });
        install();
    }

    pub(super) fn install() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            TEXT.get_or_init(|| around_names(|error| format!("error: {error}\n")));
            // SAFETY: the handler neither allocates nor waits for a lock.
            unsafe { libc::signal(libc::SIGABRT, last_words as *const () as libc::sighandler_t) };
        });
    }

    fn stopped() -> Diagnostic {
        Diagnostic::new("processing stopped: it ran out of memory or stack, or a library gave up")
            .hint("the file may be damaged, too large or nested too deeply")
    }

    /// The error as `render` spells it, cut wherever it names its file.
    fn around_names(render: impl Fn(Diagnostic) -> String) -> Vec<String> {
        const NAME: &str = "{file}";
        let error = stopped().in_file(&SourcePath::composed(NAME));
        render(error).split(NAME).map(String::from).collect()
    }

    /// If this returns, the abort goes on.
    extern "C" fn last_words(_: libc::c_int) {
        // Another thread lets go of the list at once, and this one never would.
        let under_way = (0..1 << 24).find_map(|_| UNDER_WAY.try_lock().ok());
        let under_way = under_way.as_ref().map_or(&[][..], |list| list);
        // A thread that only helps others has no file of its own, so any may be at fault.
        let own = under_way.iter().rfind(|&&(thread, _)| thread == this_thread());
        let suspects = own.map_or(under_way, std::slice::from_ref);
        match (JSON.get(), TEXT.get(), suspects) {
            (Some(json), _, []) => write(json.out.as_raw_fd(), json.nameless.as_bytes()),
            (Some(json), ..) => blame(json.out.as_raw_fd(), &json.around_names, suspects, escaped),
            (None, Some(text), [_, ..]) => blame(libc::STDERR_FILENO, text, suspects, write),
            _ => return,
        }
        // SAFETY: this runs no exit handlers, so it is allowed in a signal handler.
        unsafe { libc::_exit(1) }
    }

    fn blame(
        out: RawFd,
        around_names: &[String],
        suspects: &[(usize, SourcePath)],
        write_name: fn(RawFd, &[u8]),
    ) {
        write(out, around_names[0].as_bytes());
        for words in &around_names[1..] {
            for (index, (_, file)) in suspects.iter().enumerate() {
                write(out, if index == 0 { b"" } else { b" or " });
                write_name(out, file.as_str().as_bytes());
            }
            write(out, words.as_bytes());
        }
    }

    /// Writes the inside of a JSON string.
    fn escaped(out: RawFd, text: &[u8]) {
        let digit = |value: u8| b"0123456789abcdef"[usize::from(value)];
        for &byte in text {
            match byte {
                ..b' ' | b'"' | b'\\' => {
                    write(out, &[b'\\', b'u', b'0', b'0', digit(byte / 16), digit(byte % 16)]);
                }
                _ => write(out, &[byte]),
            }
        }
    }

    pub(super) fn write(out: RawFd, bytes: &[u8]) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { libc::write(out, bytes.as_ptr().cast(), bytes.len()) };
    }
}
