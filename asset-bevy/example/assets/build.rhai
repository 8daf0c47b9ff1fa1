// The pack has each prop in three formats.
shun("dungeon/gltf");
shun("dungeon/obj");

scene_script("heroes/Knight.glb", "scripts/knight.rhai");
