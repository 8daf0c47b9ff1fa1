//! The long form of [`run`](crate::run).

use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use asset_runtime::internal::Listed;
use asset_runtime::{AssetPath, Kind};
use serde::de::DeserializeOwned;

use crate::cache::remote;
use crate::context::Context;
use crate::cook::{Depth, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::pool::{self, Pool};
use crate::engine::{Project, Tally};
use crate::extensions::{Extensions, Outputs};
use crate::import::schema::Schema;
use crate::pattern::Pattern;
use crate::report::Report;
use crate::source_path::SourcePath;
use crate::sources::Root;
use crate::target::Target;
use crate::{cargo, emit};

pub(crate) const CACHE_VARIABLE: &str = "ASSET_BUILD_CACHE";

/// A build with more roots, or with generators, importers, script functions and types in Rust.
///
/// ```no_run
/// asset_build::Build::new()
///     .mount("art", "../art")
///     .generate("credits.txt", |context| Ok(context.read_text("notes/team.txt")?.to_uppercase()))
///     .run();
/// ```
#[must_use = "a build does nothing until `run` or `export` is called"]
pub struct Build {
    root: PathBuf,
    mounts: Vec<(String, PathBuf)>,
    cache: Option<PathBuf>,
    target: Option<Target>,
    pub(crate) threads: Option<NonZeroUsize>,
    extensions: Extensions,
    /// The first wrong argument, which is reported when the build runs.
    fault: Option<Diagnostic>,
}

/// What the caller of the engine knows, where the user has not said otherwise.
pub(crate) struct Surroundings {
    pub cache: PathBuf,
    pub target: Target,
    pub outputs: Vec<PathBuf>,
    pub libraries: Option<Digest>,
}

impl Default for Build {
    fn default() -> Self {
        Self::new()
    }
}

impl Build {
    /// A build of the `assets` folder.
    pub fn new() -> Self {
        Self {
            root: "assets".into(),
            mounts: Vec::new(),
            cache: None,
            target: None,
            threads: None,
            extensions: Extensions::default(),
            fault: None,
        }
    }

    /// Takes the sources from another folder. In a build script, paths are relative to the package.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.root = folder.into();
        self
    }

    /// Makes the files of `folder` appear in the root, under `name`.
    pub fn mount(mut self, name: &str, folder: impl Into<PathBuf>) -> Self {
        self.mounts.push((name.into(), folder.into()));
        self
    }

    /// Keeps the cache in `folder`, whatever `ASSET_BUILD_CACHE` says.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache = Some(folder.into());
        self
    }

    /// What [`Build::export`] cooks for. By default, that is this machine.
    pub fn target(mut self, target: Target) -> Self {
        self.target = Some(target);
        self
    }

    /// Uses at most this many threads. By default, each core gets one as Cargo allows.
    pub fn threads(mut self, count: NonZeroUsize) -> Self {
        self.threads = Some(count);
        self
    }

    /// Makes the file `path`, which is then imported like one on disk.
    pub fn generate<B: Into<Vec<u8>>>(
        self,
        path: &str,
        generate: impl Fn(&Context) -> Result<B> + Send + Sync + 'static,
    ) -> Self {
        self.one_file(Outputs::File(path.into()), move |context, _| generate(context))
    }

    /// Makes one file from each that matches `pattern`. The function is given the source's path.
    /// `template` may hold `{path}`, `{folder}`, `{name}`, `{stem}` and `{extension}`.
    pub fn generate_each<B: Into<Vec<u8>>>(
        self,
        pattern: &str,
        template: &str,
        generate: impl Fn(&Context, &str) -> Result<B> + Send + Sync + 'static,
    ) -> Self {
        self.one_file(
            Outputs::Each { pattern: pattern.into(), template: template.into() },
            generate,
        )
    }

    /// Makes any number of files in `folder`, each as its name and its content.
    pub fn generate_folder(
        mut self,
        folder: &str,
        generate: impl Fn(&Context) -> Result<Vec<(String, Vec<u8>)>> + Send + Sync + 'static,
    ) -> Self {
        self.extensions
            .generators
            .push((Outputs::Folder(folder.into()), Arc::new(move |context, _| generate(context))));
        self
    }

    /// Imports each file with the extension `from` by converting it to the format of the extension
    /// `to`. The asset keeps the file's own path, settings and scripts.
    pub fn importer<B: Into<Vec<u8>>>(
        self,
        from: &str,
        to: &str,
        convert: impl Fn(&Context, &str) -> Result<B> + Send + Sync + 'static,
    ) -> Self {
        let [from, to] = [from, to].map(|extension| extension.trim_start_matches('.').to_owned());
        self.one_file(Outputs::Conversion { from, to }, convert)
    }

    /// Adds functions and types to the engine of every script. A function reads files through
    /// [`Context::of`].
    pub fn script_api(
        mut self,
        register: impl Fn(&mut rhai::Engine) + Send + Sync + 'static,
    ) -> Self {
        self.extensions.script_api.push(Box::new(register));
        self
    }

    /// Checks each component called `name` against `T`, and links the handles that it holds.
    pub fn component<T: DeserializeOwned>(mut self, name: &str) -> Self {
        self.extensions.components.insert(name.into(), Schema::of::<T>());
        self
    }

    /// Checks each data file that matches `pattern` against `T`, and links the handles that it
    /// holds. Of two patterns that match, the later counts.
    pub fn data<T: DeserializeOwned>(mut self, pattern: &str) -> Self {
        match Pattern::parse(pattern) {
            Ok(pattern) => self.extensions.data.push((pattern, Schema::of::<T>())),
            Err(error) => drop(self.fault.get_or_insert(error)),
        }
        self
    }

    /// Cooks the assets from a build script. Errors are given to Cargo, which then fails the build.
    ///
    /// In a live build the game runs a copy of the build script, where this call serves assets and
    /// does not return. So make it the last thing that `main` does.
    pub fn run(self) {
        cargo::run(self);
    }

    /// Cooks the assets into `folder`, with an `assets.json` that lists them. This needs no Cargo.
    pub fn export(self, folder: impl AsRef<Path>) -> Report {
        let out = folder.as_ref();
        self.standalone(Some(out), |project| {
            project.run(|world| emit::export::run(world, out).map(Some))
        })
        .1
    }

    /// Cooks the assets into memory. It serves this project's tests, and has no stable interface.
    #[doc(hidden)]
    pub fn cook(self) -> (Option<Vec<CookedAsset>>, Report) {
        let collect = |listing: &Listing| {
            let assets =
                listing.assets.iter().filter_map(|asset| Some((asset, asset.product.as_ref()?)));
            let cooked = assets.map(|(asset, product)| {
                Ok(CookedAsset {
                    path: asset.path.clone(),
                    kind: asset.kind,
                    settings: asset.settings().into(),
                    header: product.header.clone(),
                    bytes: Arc::unwrap_or_clone(listing.plan.world.cache.get(product.blob)?),
                    links: asset.links.clone(),
                })
            });
            cooked.collect()
        };
        self.standalone(None, |project| cook(project, Depth::Full, collect))
    }

    fn one_file<B: Into<Vec<u8>>>(
        mut self,
        outputs: Outputs,
        generate: impl Fn(&Context, &str) -> Result<B> + Send + Sync + 'static,
    ) -> Self {
        let generate = move |context: &Context, source: &str| {
            Ok(vec![(String::new(), generate(context, source)?.into())])
        };
        self.extensions.generators.push((outputs, Arc::new(generate)));
        self
    }

    fn standalone<T: Send>(
        self,
        out: Option<&Path>,
        work: impl FnOnce(&Project) -> (Option<T>, Tally) + Send,
    ) -> (Option<T>, Report) {
        let surroundings = Surroundings {
            cache: "target/asset-cache".into(),
            target: Target::default(),
            outputs: out.into_iter().map(Path::to_owned).collect(),
            libraries: None,
        };
        let run = || {
            let pool = Pool::new(self.threads, None)?;
            let project = self.into_project(surroundings)?;
            Ok(pool.run(|| work(&project)))
        };
        let (result, tally) = run().unwrap_or_else(|error| (None, Tally::failed(error)));
        (result, tally.into())
    }

    pub(crate) fn into_project(self, surroundings: Surroundings) -> Result<Project> {
        self.fault.map_or(Ok(()), Err)?;
        let mut roots = vec![root(SourcePath::default(), &self.root)?];
        for (name, folder) in &self.mounts {
            let name = SourcePath::parse(name)?;
            if roots.iter().any(|root| root.name == name) {
                return Err(Diagnostic::new(format!(
                    "`{}` needs a name of its own",
                    folder.display()
                ))
                .hint("mount each folder under a different name that is not empty"));
            }
            roots.push(root(name, folder)?);
        }

        let named =
            env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let cache = resolved(&self.cache.or(named).unwrap_or(surroundings.cache))?;
        let outputs = surroundings.outputs.iter().chain([&cache]).map(|folder| resolved(folder));
        let outputs: Vec<PathBuf> = outputs.collect::<Result<_>>()?;
        if let Some(root) = roots.iter().find(|root| outputs.contains(&root.folder)) {
            return Err(Diagnostic::new(format!(
                "`{}` holds sources, so the build must not write there",
                root.given.display()
            ))
            .hint("choose another folder for the output and the cache"));
        }
        Ok(Project {
            roots,
            cache,
            remote: remote::configured(),
            outputs,
            libraries: surroundings.libraries,
            target: Arc::new(self.target.unwrap_or(surroundings.target)),
            extensions: Arc::new(self.extensions),
        })
    }

    /// A build script cooks for Cargo's target and no other.
    pub(crate) fn without_target(self) -> Self {
        Self { target: None, ..self }
    }
}

/// Runs the whole pipeline. `emit` is called only if all went well.
pub(crate) fn cook<T>(
    project: &Project,
    depth: Depth,
    emit: impl Fn(&Listing) -> Result<T>,
) -> (Option<T>, Tally) {
    project.run(|world| {
        let listing = Listing::make(world, depth)?;
        let emitted = (!world.has_errors()).then(|| emit(&listing)).transpose();
        pool::discard(listing);
        emitted
    })
}

fn root(name: SourcePath, folder: &Path) -> Result<Root> {
    let given = path::absolute(folder)?;
    match fs::canonicalize(folder) {
        Ok(folder) if folder.is_dir() => Ok(Root { name, folder, given }),
        _ => Err(Diagnostic::new(format!("there is no folder `{}`", given.display()))
            .hint("create it, or correct the path")),
    }
}

/// The canonical path of a folder that may not exist yet.
fn resolved(folder: &Path) -> Result<PathBuf> {
    let folder = path::absolute(folder)?;
    let real =
        |part: &Path| Some(fs::canonicalize(part).ok()?.join(folder.strip_prefix(part).ok()?));
    Ok(folder.ancestors().find_map(real).unwrap_or_else(|| folder.clone()))
}

/// One result of [`Build::cook`].
#[doc(hidden)]
pub struct CookedAsset {
    pub path: AssetPath,
    pub kind: Kind,
    pub settings: String,
    pub header: Vec<u8>,
    pub bytes: Vec<u8>,
    pub links: Vec<usize>,
}
