//! KTX 2.0: <https://registry.khronos.org/KTX/specs/2.0/ktxspec.v2.html>.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;
