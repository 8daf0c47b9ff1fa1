//! Files that ship untouched.

use std::ops::Deref;

use crate::product::Product;

/// A file of no known kind, or one with `kind = "bytes"`. It dereferences to `[u8]`.
#[derive(Debug, Clone)]
pub struct Bytes(pub(crate) Product);

impl Bytes {
    /// The file's content, aligned to 16 bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes()
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

/// A text file, as UTF-8 with no byte order mark. It dereferences to `str`.
#[derive(Debug, Clone)]
pub struct Text(pub(crate) Product);

impl Text {
    /// The file's content. Each call checks the text, so keep the result.
    pub fn as_str(&self) -> &str {
        utf8(self.0.bytes())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

pub(super) fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("the build writes text as UTF-8")
}
