scene_script("tracks", "scripts/track.rhai");
scene_script("cars", "scripts/car.rhai");

// The colours of dusk, from the zenith down to the horizon.
generate("sky.png", || {
    let bands = ["#141a3c", "#1d2550", "#2b3266", "#45407c", "#7a5088", "#c8687c", "#f59a6c", "#ffc98a"];
    let sky = image(1, bands.len);
    for (color, row) in bands {
        sky.set_pixel(0, row, color);
    }
    sky.resize(1, 128)
});
settings("sky.png", #{ wrap: "clamp" });

// For materials that have no texture.
generate("white.png", || image(1, 1, "#ffffff"));
