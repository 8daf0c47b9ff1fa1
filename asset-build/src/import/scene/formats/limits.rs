//! Limits on how far one file may expand, and how deep it may nest.

use std::cell::Cell;

use crate::diagnostic::{Diagnostic, Result};

/// Far deeper than any skeleton. It keeps each walk from a node to its root cheap.
pub(crate) const MAX_DEPTH: usize = 4096;

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("its nodes are nested more than {MAX_DEPTH} deep"))
        .hint("flatten the hierarchy")
}

/// The bytes that reading may still allocate.
///
/// Compression, sparse arrays and arrays that many meshes share all let a few bytes ask for any
/// amount of memory. Each allocation of that kind is paid for here first.
pub(super) struct Budget {
    left: Cell<usize>,
}

impl Budget {
    const BASE: usize = 512 << 20;
    /// Draco, the densest encoding, packs scans about 50 to 1.
    const PER_INPUT_BYTE: usize = 256;

    pub fn for_input(size: usize) -> Self {
        let left = size.saturating_mul(Self::PER_INPUT_BYTE).saturating_add(Self::BASE);
        Self { left: Cell::new(left) }
    }

    #[cfg(any(feature = "draco", feature = "fbx"))]
    pub fn left(&self) -> usize {
        self.left.get()
    }

    /// Pays for `count` items of `size` bytes.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.left.get().checked_sub(bytes));
        self.left.set(left.ok_or_else(Self::exceeded)?);
        Ok(())
    }

    pub fn exceeded() -> Diagnostic {
        Diagnostic::new(format!(
            "this file expands past the limit of {} MiB plus {} times its size",
            Self::BASE >> 20,
            Self::PER_INPUT_BYTE,
        ))
        .hint("if the file is not damaged, split it or export it without compression")
    }
}
