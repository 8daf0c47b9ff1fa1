//! Tests through what users touch, in one program so that it links once.
