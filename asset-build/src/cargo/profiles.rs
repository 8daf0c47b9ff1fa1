//! The lines of a game's `Cargo.toml` that make cooking fast.

/// Our own loops over pixels and vertices.
pub(crate) const KERNELS: &str = "asset-kernels";

/// Cargo optimises build scripts in neither of these.
pub(crate) const PROFILES: [&str; 2] = ["dev", "release"];

/// Level 1 takes most of the time to compile, but calls the unoptimised copies of generic code that
/// other packages hold.
pub(crate) const OPT_LEVEL: i64 = 3;

/// The packages that go over every pixel or vertex.
///
/// Cargo warns of a name that is not in the build, so the list follows the features.
pub(crate) fn hot_packages() -> Vec<&'static str> {
    let mut names = vec![KERNELS];
    if cfg!(feature = "scene") {
        names.push("meshopt");
    }
    if cfg!(feature = "texture") {
        names.extend(["bcdec_rs", "crc32fast", "fdeflate", "png"]);
        names.extend(["simd-adler32", "zstd-sys", "zune-jpeg"]);
    }
    names.sort_unstable();
    names
}

/// The tables for a workspace's `Cargo.toml`.
pub fn profile_overrides() -> String {
    let line = |name| format!("{name}.opt-level = {OPT_LEVEL}\n");
    let lines: String = hot_packages().into_iter().map(line).collect();
    PROFILES.map(|profile| format!("[profile.{profile}.package]\n{lines}")).join("\n")
}
