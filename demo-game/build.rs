//! Cooks `assets/`, as `assets/build.rhai` declares.

fn main() {
    asset_build::run();
}
