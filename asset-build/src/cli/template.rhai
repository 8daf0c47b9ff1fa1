// Declares how the files in this folder are cooked. Each has a good default, so every line is
// optional. Patterns are relative to this folder: `*` stays inside one folder, and `**` does not.

// Keep files out of the game.
// shun("notes/**");

// Compress textures for the GPU.
// settings("terrain/**", #{ format: "gpu", mips: true });

// Make a second asset from one source: asset!("ui/logo.png?max_size=64").
// variant("ui/logo.png", #{ max_size: 64 });

// Pack images into one texture.
// atlas("ui/icons.atlas", "ui/icons/*.png");

// Give every scene in a folder a prefab, a collider and levels of detail.
// scene_script("props", "std/props");

// Make a file from others.
// generate("credits.txt", || read_text("notes/team.txt"));

// Fail the build when an asset grows too costly.
// budget("props/**", #{ triangles: 5000, texture_size: 1024 });
