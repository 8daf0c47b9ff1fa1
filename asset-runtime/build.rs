//! Decides between a sealed and a live build, and tells the build scripts of dependent crates.

use std::env;

fn main() {
    let feature = |name| env::var_os(format!("CARGO_FEATURE_{name}")).is_some();
    let cross = env::var_os("HOST") != env::var_os("TARGET");
    let live = feature("DEV") && !feature("RELEASE") && !cross;
    let packed = feature("PACK_FILES") && !live;

    println!("cargo::rerun-if-changed=build.rs");
    for (mode, is_on) in [("live", live), ("packed", packed)] {
        println!("cargo::rustc-check-cfg=cfg({mode})");
        println!("cargo::metadata={mode}={is_on}");
        if is_on {
            println!("cargo::rustc-cfg={mode}");
        }
    }
    println!("cargo::metadata=release={}", feature("RELEASE"));
    // The product layouts are defined here, so `asset-build` counts these sources as its own.
    println!("cargo::metadata=sources={}/src", env!("CARGO_MANIFEST_DIR"));
}
