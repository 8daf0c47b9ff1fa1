//! Helpers for tests of whole projects.
