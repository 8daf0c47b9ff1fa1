//! The parts that a manifest exports from a scene.
