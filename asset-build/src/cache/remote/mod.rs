//! The cache that a team shares, on a server. Nothing here can fail a build.

#[cfg_attr(not(feature = "remote"), path = "absent.rs")]
mod client;
#[cfg(feature = "remote")]
mod server;

use std::env;
use std::sync::Arc;

pub(crate) use client::Remote;

const URL_VARIABLE: &str = "ASSET_BUILD_REMOTE";
pub(crate) const WRITE_VARIABLE: &str = "ASSET_BUILD_REMOTE_WRITE";
const TIMEOUT_VARIABLE: &str = "ASSET_BUILD_REMOTE_TIMEOUT";

/// For Cargo to watch. It writes their values to disk, so none of them may hold a secret: neither
/// the credentials, nor an address with a password or a token in it.
pub(crate) fn public_variables() -> impl Iterator<Item = &'static str> {
    let is_public = variable(URL_VARIABLE).is_none_or(|url| !url.contains(['@', '?', '#']));
    [WRITE_VARIABLE, TIMEOUT_VARIABLE].into_iter().chain(is_public.then_some(URL_VARIABLE))
}

/// The shared cache that the environment names, if any. This does not yet reach for the network.
pub(crate) fn configured() -> Option<Arc<Remote>> {
    variable(URL_VARIABLE).map(|url| Arc::new(Remote::new(&url)))
}

/// An empty variable counts as unset, since that is how CI services withhold a secret.
fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}
