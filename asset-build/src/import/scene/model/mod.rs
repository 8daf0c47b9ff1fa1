//! Models, meshes and clips, written from the scene graph.
