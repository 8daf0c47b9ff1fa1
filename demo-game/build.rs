//! Cooks `assets/`, as `assets/build.rhai` declares, and checks it against the game's own types.

#[expect(dead_code, reason = "only the game reads the fields")]
#[path = "src/types.rs"]
mod types;

fn main() {
    asset_build::Build::new()
        .data::<types::Tuning>("tuning.toml")
        .component::<types::Lamp>("Lamp")
        .component::<types::Motor>("Motor")
        .component::<types::Sensor>("Sensor")
        .run();
}
