//! The macros that turn a game's cooked assets into typed constants.
//!
//! Both read what `asset_build::run()` left in `OUT_DIR`, and do no work of their own.
//!
//! ```ignore
//! use asset_runtime::{Handle, Model, Texture};
//!
//! asset_macros::include_assets!(pub mod assets);
//!
//! const BARREL: Handle<Model> = assets::props::BARREL_GLB;
//! const ICON: Handle<Texture> = asset_macros::asset!("ui/logo.png?max_size=64");
//! ```

mod error;
mod out_dir;

use asset_runtime::FindError;
use asset_runtime::index::{DIGEST_VARIABLE, Index};
use asset_runtime::internal::lookup;
use litrs::StringLit;
use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

use error::Error;

/// Declares a module with a typed constant for each asset.
///
/// ```ignore
/// asset_macros::include_assets!(pub mod assets);
///
/// let barrel = assets::props::BARREL_GLB.get();
/// ```
///
/// Each folder is a module in lower case, and each file a constant in upper case, with `_` for
/// whatever cannot be in a name. Every module has `folder()`, which iterates it. The outermost also
/// has `find(path)` and `changes()`, and in a live build `cook` and `cook_with`.
#[proc_macro]
pub fn include_assets(input: TokenStream) -> TokenStream {
    module(input).unwrap_or_else(Error::into_tokens)
}

/// Selects one asset by any spelling of its path, as a constant `Handle`.
///
/// ```ignore
/// const ICON: Handle<Texture> = asset_macros::asset!("ui/logo.png?max_size=64");
/// ```
///
/// It never creates an asset. For settings that the build does not ship, the error gives the line
/// to add to `build.rhai`.
#[proc_macro]
pub fn asset(input: TokenStream) -> TokenStream {
    handle(input).unwrap_or_else(Error::into_tokens)
}

fn module(input: TokenStream) -> Result<TokenStream, Error> {
    let tokens: Vec<TokenTree> = input.clone().into_iter().collect();
    if !matches!(&tokens[..], [.., TokenTree::Ident(keyword), _] if keyword.to_string() == "mod") {
        return Err(Error::new(
            Span::call_site(),
            "name a module, as in `include_assets!(pub mod assets)`",
        ));
    }
    // Which names and items the module has is up to the artists, so no lint has a say.
    let mut output = code(
        "#[allow(dead_code, missing_docs, unreachable_pub, unused_imports, unused_qualifications, improper_ctypes, nonstandard_style)]
         #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]",
    );
    output.extend(input);
    let body = code(&(out_dir::module()? + &dependency()));
    output.extend([TokenTree::Group(Group::new(Delimiter::Brace, body))]);
    Ok(output)
}

fn handle(input: TokenStream) -> Result<TokenStream, Error> {
    let (text, span) = string(input)?;
    let index = out_dir::index()?;
    let asset = lookup(&index.assets, &text, None)
        .map_err(|error| Error::new(span, explain(&index, &error)))?;
    Ok(code(&format!(
        "{{ {dependency}
            #[allow(improper_ctypes)]
            unsafe extern \"C\" {{ safe static {symbol}: ::asset_runtime::internal::Symbol<::asset_runtime::{kind:?}>; }}
            ::asset_runtime::Handle::<::asset_runtime::{kind:?}>::new(&{symbol}) }}",
        dependency = dependency(),
        symbol = asset.symbol,
        kind = asset.kind,
    )))
}

/// The one string literal of `input`.
fn string(input: TokenStream) -> Result<(String, Span), Error> {
    let usage = |span| Error::new(span, "give one path in quotes, as in `asset!(\"ui/logo.png\")`");
    match &input.into_iter().collect::<Vec<_>>()[..] {
        // What another macro passes on arrives in an invisible group.
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => string(group.stream()),
        [token] => StringLit::try_from(token)
            .map(|text| (text.value().into(), token.span()))
            .map_err(|_| usage(token.span())),
        _ => Err(usage(Span::call_site())),
    }
}

/// Says why a file that exists is no asset, where that is the cause.
fn explain(index: &Index, error: &FindError) -> String {
    match error {
        FindError::Missing { path, .. } | FindError::Undeclared { path, .. } => {
            match index.withheld.get(&*path.source()) {
                Some(reason) if path.settings().next().is_none() => reason.clone(),
                Some(reason) if matches!(error, FindError::Missing { .. }) => {
                    format!("{reason}; with these settings, that line is: {}", path.declaration())
                }
                _ => error.to_string(),
            }
        }
        _ => error.to_string(),
    }
}

/// Tells rustc, and so any compiler cache, that the expansion depends on the build's output.
fn dependency() -> String {
    format!("const _: &str = ::core::env!({DIGEST_VARIABLE:?});")
}

fn code(source: &str) -> TokenStream {
    source.parse().expect("generated code is valid Rust")
}
