//! Tells `asset-build` where this code is, since it shapes products, and whether it is optimised.

use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=sources={}/src", env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::metadata=opt_level={}", env::var("OPT_LEVEL")?);
    Ok(())
}
