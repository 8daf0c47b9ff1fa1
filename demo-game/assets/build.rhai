scene_script("props", "std/props");
scene_script("tracks/*.fbx", "scripts/track.rhai");
scene_script("robots", "scripts/robot.rhai");
scene_script("cars", "scripts/car.rhai");

// The sheet holds ASCII from `!` on, in one row.
generate_folder("hud/glyphs", || {
    let sheet = read_image("hud/font.png");
    let glyphs = #{};
    for index in 0..sheet.width / 48 {
        glyphs[`${33 + index}.png`] = sheet.crop(index * 48, 0, 48, sheet.height);
    }
    glyphs
});
shun("hud/font.png");
let sprites = ["hud/glyphs/*", "hud/dial.png", "hud/needle.png", "hud/dot.png"];
atlas("hud.atlas", sprites, #{ trim: true, mips: true, premultiply: true });

// The colours of dusk, from the zenith down to the horizon.
generate("sky.png", || {
    let bands = ["#182250", "#24326c", "#3a4484", "#5c5294", "#94609a", "#dc7888", "#ffa070", "#ffd08a"];
    let sky = image(1, bands.len);
    for (color, row) in bands {
        sky.set_pixel(0, row, color);
    }
    sky.resize(1, 128)
});
settings("sky.png", #{ wrap: "clamp" });

// For clouds, and for patches on the ground.
generate("noise.png", || {
    let noise = image(32, 32);
    for index in 0..32 * 32 {
        noise.set_pixel(index % 32, index / 32, [random(), 0, 0]);
    }
    noise
});
settings("noise.png", #{ role: "data" });

// For materials that lack a map.
generate("white.png", || image(1, 1, "#ffffff"));
generate("flat.png", || image(1, 1, "#8080ff"));
settings("flat.png", #{ role: "normal" });
