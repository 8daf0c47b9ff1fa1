//! What a user can type. The doc comments are the help.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueHint};

use crate::cache::trim::parse_size;
use crate::cook::shard::Shard;

/// Cooks a game's assets, and tells what was built, why, and at what cost.
#[derive(Parser)]
#[command(name = "cargo-assets", bin_name = "cargo assets", version)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object in place of messages.
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour.
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        env = "CARGO_TERM_COLOR"
    )]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Add the pipeline to a package.
    Init(Init),
    /// Cook the assets into a folder of products, listed in assets.json, or into pack files.
    Build {
        /// The folder for the products. Only files that an earlier run wrote are removed from it.
        #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, required_unless_present = "shard")]
        out: Option<PathBuf>,
        /// Cook only part K of N into the shared cache, and export nothing.
        #[arg(long, value_name = "K/N", conflicts_with = "out")]
        shard: Option<Shard>,
        #[command(flatten)]
        selection: Selection,
    },
    /// Build, and build again whenever a source is saved.
    Watch(Export),
    /// Report all errors, and export nothing.
    Check(Selection),
    /// Show the path, constant, kind and size of each asset.
    List(Selection),
    /// Show how a source becomes its assets, or why it does not ship.
    Explain(About),
    /// Show a scene as scripts see it.
    Inspect(About),
    /// Write a page of HTML with sizes, GPU memory, thumbnails and times.
    Report {
        /// The page to write.
        #[arg(long, value_name = "FILE", default_value = "asset-report.html")]
        out: PathBuf,
        #[command(flatten)]
        selection: Selection,
    },
    /// Cook again without the cache, and name each step whose bytes differ.
    Verify(Selection),
    /// Trim the cache, starting with what has gone unused the longest.
    Gc {
        /// The most to keep, such as "500 MB" [default: ASSET_BUILD_CACHE_SIZE, or 10 GiB].
        #[arg(long, value_name = "SIZE", value_parser = size)]
        max_size: Option<u64>,
        #[command(flatten)]
        selection: Selection,
    },
    /// Write the files with which editors complete scripts and `.asset.toml`.
    Definitions {
        /// The folder to write them to.
        #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
        out: PathBuf,
    },
    /// Print a script that completes the arguments of `cargo-assets`.
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct Init {
    /// Take the crates from this git repository [default: where this program came from].
    #[arg(long, value_name = "URL")]
    pub git: Option<String>,
    /// The commit to take.
    #[arg(long, requires = "git")]
    pub rev: Option<String>,
    /// Take the crates from the folder that holds all three.
    #[arg(long, value_name = "DIR", conflicts_with = "git", value_hint = ValueHint::DirPath)]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub package: Which,
}

#[derive(Args)]
pub(super) struct Export {
    /// The folder for the products. Only files that an earlier run wrote are removed from it.
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
pub(super) struct About {
    /// A path within the root, or the file as the shell finds it.
    #[arg(value_hint = ValueHint::FilePath)]
    pub path: String,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Args)]
#[command(next_help_heading = "In a Cargo project")]
pub(super) struct Which {
    /// The package, in a workspace of several.
    #[arg(long, short, value_name = "NAME")]
    pub package: Option<String>,
    /// The Cargo.toml to start from.
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Selection {
    /// What to cook for [default: this machine].
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Cook as for the release profile.
    #[arg(long, short)]
    pub release: bool,
    /// The features to turn on, with commas or spaces between them.
    #[arg(long, short = 'F')]
    pub features: Vec<String>,
    /// Where cooked work is kept [default: ASSET_BUILD_CACHE, or the target folder, or with --root
    /// the user's cache folder].
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub cache: Option<PathBuf>,
    /// The most threads to use [default: one for each core].
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// The folder of sources.
    #[arg(long, value_name = "DIR", help_heading = "Without a project", value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["package", "manifest_path", "profile", "all_features", "no_default_features"])]
    pub root: Option<PathBuf>,
    /// Another folder of sources, which appears in the root under NAME.
    #[arg(long, value_name = "NAME=DIR", help_heading = "Without a project", requires = "root", value_parser = mount)]
    pub mount: Vec<(String, PathBuf)>,
    /// Export pack files for the package of this name, as its `pack-files` feature would.
    #[arg(long, value_name = "PACKAGE", help_heading = "Without a project", requires = "root")]
    pub pack_files: Option<String>,

    #[command(flatten)]
    pub package: Which,
    /// Cook as for this profile.
    #[arg(long, value_name = "NAME", conflicts_with = "release")]
    pub profile: Option<String>,
    /// Turn on every feature.
    #[arg(long)]
    pub all_features: bool,
    /// Leave the default features off.
    #[arg(long)]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change.
    #[arg(long)]
    pub locked: bool,
    /// Keep Cargo off the network.
    #[arg(long)]
    pub offline: bool,
}

fn mount(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, folder) = text.split_once('=').ok_or("write NAME=DIR")?;
    Ok((name.into(), folder.into()))
}

fn size(text: &str) -> Result<u64, String> {
    parse_size(text).map_err(|error| error.remedy().unwrap_or_default().into())
}
