//! Assets that were downloaded from anywhere, and may be damaged, vast or made to do harm.

mod confinement;
mod corpus;
mod injection;
mod limits;
