//! The engine's caller in a build script. Only this folder knows of Cargo.

mod cooker;
pub(crate) mod driven;
mod environment;
pub(crate) mod profiles;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use asset_runtime::index::{DIGEST_VARIABLE, FOLDER};

use self::cooker::Serve;
use self::environment::{EMBED_VARIABLE, Environment, Mode};
use crate::builder::{self, Build, CACHE_VARIABLE};
use crate::cache::remote;
use crate::cook::{Depth, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::emit::Bytes;
use crate::emit::embed::{Embedded, Embedding};
use crate::engine::pool::Pool;
use crate::engine::query::Outside;
use crate::engine::{Project, Tally};
use crate::target::PLATFORM_VARIABLE;

/// Cooking for longer than this without optimisation is worth a word.
const NOTICEABLE: Duration = Duration::from_secs(5);

pub(crate) fn run(build: Build) {
    let build = build.without_target();
    if let Some(Serve { libraries }) = Serve::read() {
        let threads = build.threads;
        let project = |it: Environment| build.into_project(it.surroundings(libraries));
        crate::live::serve(Environment::read().and_then(project), threads);
    }
    let tally = cook(build).unwrap_or_else(Tally::failed);
    tally.warnings.iter().for_each(|warning| tell("warning", warning));
    tally.errors.iter().for_each(|error| tell("error", error));
}

fn cook(build: Build) -> Result<Tally> {
    let start = Instant::now();
    let environment = Environment::read()?;
    if let Some(order) = driven::order(&environment)? {
        match order.obey(build, &environment)? {}
    }
    let pool = Pool::new(build.threads, jobserver())?;
    let project = build.into_project(environment.surroundings(environment.libraries()))?;
    let launch_file = cooker::launch_file(&environment.out_dir);

    let (depth, bytes) = match environment.mode {
        Mode::Sealed => (Depth::Full, Bytes::Embedded),
        Mode::Live => (Depth::Outline, Bytes::Live(launch_file.as_os_str().as_encoded_bytes())),
        Mode::Docs => (Depth::Names, Bytes::Nowhere),
    };
    let embedding = Embedding {
        folder: &environment.out_dir.join(FOLDER),
        package: environment.package(),
        bytes,
        packing: environment.packing(),
        through_rustc: std::env::var_os(EMBED_VARIABLE).is_some_and(|way| way == "include"),
    };
    let emit = |listing: &Listing| {
        if environment.mode == Mode::Live {
            cooker::install(&launch_file, listing.plan.world.program(), project.libraries)?;
        }
        embedding.write(listing)
    };
    let (embedded, mut tally) = pool.run(|| builder::cook(&project, depth, emit));

    watch(&environment, &project, &tally)?;
    if let Some(embedded) = embedded {
        link(&environment, embedding.folder, &embedded)?;
    }
    if env!("ASSET_KERNELS_OPT_LEVEL") == "0" && start.elapsed() > NOTICEABLE {
        tally.warnings.insert(unoptimised(start.elapsed()));
    }
    Ok(tally)
}

#[allow(unsafe_code)]
fn jobserver() -> Option<jobserver::Client> {
    // SAFETY: Cargo opened the descriptors that the environment names for this process, and nothing
    // in this crate closes them. The call checks that they are still pipes.
    unsafe { jobserver::Client::from_env_ext(true) }.client.ok()
}

/// Watching a folder makes Cargo see files added, removed and renamed as well.
fn watch(environment: &Environment, project: &Project, tally: &Tally) -> Result<()> {
    for path in project.roots.iter().map(|root| &root.given).chain([&environment.manifest]) {
        directive("rerun-if-changed", path.display())?;
    }
    // Cargo misses a file that is overwritten with an older time, as by unzipping. It always reruns
    // a script that watches an absent path, so a release build looks for itself.
    if environment.target.release && !project.roots.iter().all(|it| is_downloaded(&it.folder)) {
        directive("rerun-if-changed", environment.out_dir.join("never-written").display())?;
    }
    for name in [CACHE_VARIABLE, PLATFORM_VARIABLE, EMBED_VARIABLE, "DOCS_RS"]
        .into_iter()
        .chain(remote::public_variables())
    {
        directive("rerun-if-env-changed", name)?;
    }
    tally.outside.iter().try_for_each(|outside| match outside {
        Outside::Variable(name) => directive("rerun-if-env-changed", name),
        Outside::Program(path) => directive("rerun-if-changed", path.display()),
    })
}

/// Whether Cargo fetched `folder` from a registry or from git, so that it never changes.
fn is_downloaded(folder: &Path) -> bool {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let home = home.and_then(|home| home.canonicalize().ok());
    home.is_some_and(|home| ["registry", "git"].iter().any(|it| folder.starts_with(home.join(it))))
}

fn link(environment: &Environment, folder: &Path, embedded: &Embedded) -> Result<()> {
    directive("rustc-env", format_args!("{DIGEST_VARIABLE}={:.32}", embedded.digest))?;
    directive("rustc-link-search", format_args!("native={}", folder.display()))?;
    let bundle = if environment.must_bundle() { '+' } else { '-' };
    for library in &embedded.libraries {
        directive("rustc-link-lib", format_args!("static:{bundle}bundle={}", library.name))?;
        // Where a package has a library, Cargo gives the line above to that alone.
        directive("rustc-link-arg", library.path.display())?;
    }
    Ok(())
}

fn directive(key: &str, value: impl Display) -> Result<()> {
    let value = value.to_string();
    if value.contains(['\n', '\r']) {
        return Err(Diagnostic::new(format!("Cargo cannot be told of {value:?}"))
            .hint("remove the line break from the name"));
    }
    println!("cargo::{key}={value}");
    Ok(())
}

/// Each line is a directive of its own, so that no text can start another.
fn tell(level: &str, diagnostic: &Diagnostic) {
    for line in diagnostic.to_string().split(['\n', '\r']) {
        println!("cargo::{level}={line}");
    }
}

fn unoptimised(time: Duration) -> Diagnostic {
    let lines = profiles::profile_overrides();
    Diagnostic::new(format!(
        "cooking took {time:.0?}, because Cargo does not optimise build scripts"
    ))
    .hint(format!("add these lines to the workspace's Cargo.toml:\n{lines}"))
}
