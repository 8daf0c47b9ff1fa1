//! Content hashes.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// A BLAKE3 hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Digest([u8; 32]);

/// Half of a hash, where very many are stored.
pub(crate) type Id = [u8; 16];

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn of_reader(reader: impl io::Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize().into()))
    }

    /// The hash of `parts`, one after the other.
    pub fn of_parts(parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts.iter().for_each(|part| _ = hasher.update(part));
        Self(hasher.finalize().into())
    }

    /// Also writes what it reads.
    pub fn of_copy(from: impl io::Read, to: impl io::Write) -> io::Result<Self> {
        struct Tee<R, W>(R, W);
        impl<R: io::Read, W: io::Write> io::Read for Tee<R, W> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                let count = self.0.read(buffer)?;
                self.1.write_all(&buffer[..count]).map(|()| count)
            }
        }
        Self::of_reader(Tee(from, to))
    }

    /// Hashes a value through an encoding that is the same on every host.
    pub fn of(value: &impl Serialize) -> Self {
        Self::of_bytes(&postcard::to_stdvec(value).expect("keys are plain data"))
    }

    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    pub fn id(&self) -> Id {
        *self.0.first_chunk().expect("a digest is longer than an id")
    }

    pub fn prefix(&self) -> u64 {
        u64::from_le_bytes(*self.0.first_chunk().expect("a digest is longer than its prefix"))
    }
}

/// Hexadecimal. A precision cuts it short.
impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:.12}")
    }
}
