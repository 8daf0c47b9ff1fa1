//! One reader for each scene format.
