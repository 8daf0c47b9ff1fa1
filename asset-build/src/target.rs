//! What the assets are cooked for.

use serde::{Deserialize, Serialize};

pub(crate) const PLATFORM_VARIABLE: &str = "ASSET_BUILD_PLATFORM";

/// What the assets are cooked for: the `target` of scripts.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Target {
    /// Rust's name for the target, such as `aarch64-linux-android`.
    pub triple: String,
    /// True in a sealed build with the `release` feature or profile.
    pub release: bool,
    /// The package's enabled Cargo features, sorted.
    pub features: Vec<String>,
    /// Free-form, for devices that share a triple.
    pub platform: String,
}

/// A development build for this machine, with the platform that `ASSET_BUILD_PLATFORM` names.
impl Default for Target {
    fn default() -> Self {
        Self {
            triple: env!("ASSET_BUILD_OWN_TARGET").into(),
            release: false,
            features: Vec::new(),
            platform: std::env::var(PLATFORM_VARIABLE).unwrap_or_default(),
        }
    }
}

/// The operating systems that differ in their GPU formats or shader languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum System {
    Windows,
    MacOs,
    /// iOS and its relatives.
    Ios,
    Android,
    /// Any WebAssembly target.
    Web,
    /// Linux and every other desktop.
    Other,
}

impl Target {
    /// The architecture, as `cfg(target_arch)` spells it.
    pub fn arch(&self) -> &str {
        let arch = self.triple.split('-').next().unwrap_or_default();
        let families = [
            ("arm64ec", "arm64ec"),
            ("arm64", "aarch64"),
            ("aarch64", "aarch64"),
            ("arm", "arm"),
            ("thumb", "arm"),
            ("x86_64", "x86_64"),
            ("i386", "x86"),
            ("i586", "x86"),
            ("i686", "x86"),
            ("mips64", "mips64"),
            ("mipsel", "mips"),
            ("sparcv9", "sparc64"),
            ("riscv32", "riscv32"),
            ("riscv64", "riscv64"),
            ("powerpc64", "powerpc64"),
            ("wasm32", "wasm32"),
        ];
        families.iter().find(|(start, _)| arch.starts_with(start)).map_or(arch, |(_, name)| name)
    }

    /// The operating system, as `cfg(target_os)` spells it.
    pub fn os(&self) -> &str {
        let parts: Vec<&str> = self.triple.split('-').collect();
        let has = |start| parts.iter().any(|part| part.starts_with(start));
        match parts[..] {
            _ if has("android") => "android",
            _ if has("darwin") => "macos",
            _ if has("nintendo") => "horizon",
            _ if has("linux") => "linux",
            _ if has("wasi") => "wasi",
            _ if has("none") => "none",
            [_, _, os, ..] | [_, os] => os,
            _ => "unknown",
        }
    }

    /// Whether this is Android, iOS or a relative.
    pub fn mobile(&self) -> bool {
        matches!(self.system(), System::Android | System::Ios)
    }

    /// Whether this is WebAssembly.
    pub fn web(&self) -> bool {
        self.system() == System::Web
    }

    pub(crate) fn system(&self) -> System {
        match self.os() {
            _ if self.arch().starts_with("wasm") => System::Web,
            "windows" => System::Windows,
            "macos" => System::MacOs,
            "ios" | "tvos" | "visionos" | "watchos" => System::Ios,
            "android" => System::Android,
            _ => System::Other,
        }
    }
}
