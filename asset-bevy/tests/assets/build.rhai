shun("make.py");

// Six squares in a row, whose red rises by 40.
generate("strip.png", || {
    let strip = image(24, 4);
    for face in 0..6 {
        strip = strip.compose(image(4, 4, [face * 40.0 / 255.0, 0, 1]), face * 4, 0);
    }
    strip
});
variant("strip.png", #{ format: "png", role: "data" });
variant("strip.png", #{ format: "bc7", mips: true, filter: "nearest", wrap: "clamp_mirror" });
variant("strip.png", #{ shape: "cube", mips: true });
variant("strip.png", #{ shape: "array" });

generate("flag.png", || image(8, 8, "#143cb4").compose(image(8, 4, "#c86432"), 0, 0));

scene_script("stories/robots/rover.fbx", "stories/scripts/robot.rhai");
scene_script("stories/props/barrel.fbx", "std/props");
scene_script("twins.gltf", "scripts/twins.rhai");

// What the manual's examples name.
generate("hero.glb", || read_bytes("formats/arm.glb"));
generate("props/barrel.fbx", || read_bytes("stories/props/barrel.fbx"));
generate("robots/rover.fbx", || read_bytes("stories/robots/rover.fbx"));
generate("sounds/door.wav", || read_bytes("beep.wav"));
generate("ui/logo.png", || image(4, 4));
scene_script("robots", "stories/scripts/robot.rhai");
