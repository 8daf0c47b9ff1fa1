//! The scene graph that every format fills.
