//! The lines of a game's `Cargo.toml` that make cooking fast.

/// Our own loops over pixels and vertices.
pub(crate) const KERNELS: &str = "asset-kernels";

/// Cargo optimises build scripts in neither of these.
pub(crate) const PROFILES: [&str; 2] = ["dev", "release"];

/// The packages that go over every pixel or vertex, each with its `opt-level`.
///
/// Rust at level 1 would call the unoptimised copies of generic code that other packages hold.
/// Zstandard is C, and at that level is nearly as fast for less than half of the compile time.
/// Cargo warns of a name that is not in the build, so the list follows the features.
pub(crate) fn hot_packages() -> Vec<(&'static str, i64)> {
    let mut packages = vec![(KERNELS, 3)];
    if cfg!(feature = "scene") {
        packages.push(("meshopt", 3));
    }
    if cfg!(feature = "texture") {
        let rust = ["bcdec_rs", "crc32fast", "fdeflate", "png", "simd-adler32", "zune-jpeg"];
        packages.extend(rust.map(|name| (name, 3)));
        packages.push(("zstd-sys", 1));
    }
    packages.sort_unstable();
    packages
}

/// The tables for a workspace's `Cargo.toml`.
pub fn profile_overrides() -> String {
    let line = |(name, level)| format!("{name}.opt-level = {level}\n");
    let lines: String = hot_packages().into_iter().map(line).collect();
    PROFILES.map(|profile| format!("[profile.{profile}.package]\n{lines}")).join("\n")
}
