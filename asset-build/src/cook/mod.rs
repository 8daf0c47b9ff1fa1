//! Runs the jobs of a plan, and lists the assets that come of them.
//!
//! Scenes and shaders go first, since only they can tell which other files are ingredients, and how
//! materials use their textures.

pub(crate) mod budget;
pub(crate) mod form;
pub(crate) mod history;
pub(crate) mod import;
pub(crate) mod link;
pub(crate) mod measure;
pub(crate) mod shard;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asset_runtime::internal::Listed;
use asset_runtime::{AssetPath, Kind};

use self::link::{Textures, path_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::World;
use crate::engine::memo::{Output, Run, Stored};
use crate::import::{Image, Reference};
use crate::plan::recipe::Importer;
use crate::plan::source::Input;
use crate::plan::{Job, Plan, Withheld};
use crate::source_path::SourcePath;

/// How much of the work to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// An outline for documentation, which is built where most tools are missing. It runs only the
    /// generators that names depend on, and leaves out a faulty asset without an error.
    Names,
    /// Only what names and types need. Nothing is encoded.
    Outline,
    Full,
}

impl Depth {
    /// Whether the generated file `path` has to be made, or only listed.
    pub fn needs(self, path: &SourcePath) -> bool {
        self != Self::Names || Importer::by_extension(path).is_outlined()
    }
}

/// Every asset that ships.
pub(crate) struct Listing {
    pub plan: Plan,
    /// Sorted by path.
    pub assets: Vec<Asset>,
    pub withheld: BTreeMap<SourcePath, Withheld>,
    /// Each job that ships and was run, even if it failed.
    pub done: Vec<Done>,
    /// The jobs that were run before they turned out to be ingredients.
    set_aside: Vec<Done>,
    materials: Vec<Material>,
    /// The files on disk whose content the plan follows from.
    planned: BTreeSet<SourcePath>,
}

#[derive(Clone)]
pub(crate) struct Asset {
    pub path: AssetPath,
    pub kind: Kind,
    pub job: Arc<Job>,
    /// Which of the job's products this is.
    pub label: Option<String>,
    /// In an outline this is absent, or has no bytes that a game could use.
    pub product: Option<Arc<Stored>>,
    /// The run that made the product.
    pub run: Option<Arc<Run>>,
    /// The index of each asset that the product refers to.
    pub links: Vec<usize>,
}

impl Asset {
    /// The bytes of its product.
    pub fn size(&self) -> u64 {
        self.product.as_ref().map_or(0, |product| product.blob.size)
    }

    /// The name of what it is made from.
    pub fn source(&self) -> SourcePath {
        SourcePath::composed(&self.path.source())
    }

    /// Whether the game has a constant for it.
    pub fn is_named(&self) -> bool {
        let page = self.kind == Kind::Texture && self.label.is_some();
        self.job.is_plain() && !page
    }
}

impl Listed for Asset {
    fn text(&self) -> &str {
        self.path.as_str()
    }

    fn settings(&self) -> &str {
        &self.job.settings.listing
    }

    fn kind(&self) -> Kind {
        self.kind
    }
}

type Done = (Arc<Job>, Arc<Run>);

/// One use of an image by a material: the scene's job, and the texture's.
type Material = (Arc<Job>, Result<Arc<Job>>);

impl Listing {
    /// Faults go to the world's tally, and the assets at fault are left out.
    pub fn make(world: &Arc<World>, depth: Depth) -> Result<Self> {
        let make_plan = || world.files.sources.observe(|| Plan::make(world, depth));
        let ((plan, planned), ()) = rayon::join(make_plan, || world.recall());
        let mut textures = Textures::default();
        let mut listing = Self { planned, ..Self::unlinked(plan?, depth, &mut textures) };
        listing.link(&mut textures);
        match depth {
            Depth::Names => world.tally().errors.clear(),
            Depth::Outline => {}
            Depth::Full => {
                budget::check(&listing)?;
                history::History::update(&listing);
            }
        }
        Ok(listing)
    }

    /// Runs the jobs, but does not yet follow what their products refer to.
    fn unlinked(plan: Plan, depth: Depth, textures: &mut Textures) -> Self {
        let world = plan.world.clone();
        let run_all = |jobs: Vec<_>| {
            let runs = import::run_all(&world, &jobs, depth);
            jobs.into_iter().zip(runs)
        };
        let (mut first, mut rest): (Vec<_>, Vec<_>) =
            plan.jobs.iter().cloned().partition(|job| job.settings.importer.is_outlined());
        keep_one_of_each(&mut first);
        let withheld = plan.withheld.clone();
        let mut listing = Self {
            plan,
            assets: Vec::new(),
            withheld,
            done: Vec::new(),
            set_aside: Vec::new(),
            materials: Vec::new(),
            planned: BTreeSet::new(),
        };

        let mut done: Vec<Done> = run_all(first).collect();
        listing.withhold_ingredients(&done);
        listing.set_aside = done.extract_if(.., |(job, _)| !listing.ships(job)).collect();
        rest.retain(|job| listing.ships(job));

        // An error shows when the reference is linked.
        listing.materials = textures.of_materials(&listing.plan, outputs(&done));
        rest.extend(listing.materials.iter().flat_map(|(_, texture)| texture.clone()));
        keep_one_of_each(&mut rest);
        match depth {
            Depth::Full => done.extend(run_all(rest)),
            Depth::Names | Depth::Outline => listing.assets.extend(rest.iter().flat_map(foresee)),
        }

        listing.assets.reserve(done.len());
        done.iter().for_each(|(job, run)| listing.add(job, run));
        listing.assets.sort_by(|a, b| a.path.cmp(&b.path));
        Self { done, ..listing }
    }

    pub fn index_of(&self, path: &AssetPath) -> Option<usize> {
        self.assets.binary_search_by(|asset| asset.path.cmp(path)).ok()
    }

    /// Only a consumer that worked counts. Otherwise two broken shaders that include each other
    /// would both be ingredients, and nobody would hear of it.
    fn withhold_ingredients(&mut self, done: &[Done]) {
        for (job, run) in done {
            let Ok(output) = &run.output else { continue };
            let images = output.references().filter_map(|reference| match reference {
                Reference::Texture { image: Image::File(path), .. } => Some(path),
                _ => None,
            });
            let own = import::file(job);
            for path in run
                .ingredients
                .iter()
                .chain(images)
                .filter(|path| *path != own && !self.plan.keeps(path))
            {
                self.withheld
                    .entry(path.clone())
                    .or_insert_with(|| Withheld::ConsumedBy(own.clone()));
            }
        }
    }

    fn ships(&self, job: &Job) -> bool {
        !(self.withheld.contains_key(&job.source.name) && job.is_plain())
    }

    fn add(&mut self, job: &Arc<Job>, run: &Arc<Run>) {
        let world = &self.plan.world;
        report(world, job, run);
        match &run.output {
            Err(_) => {}
            Ok(output)
                if output.products.is_empty() && job.settings.importer == Importer::Shader =>
            {
                self.withheld.insert(job.source.name.clone(), Withheld::Include);
            }
            Ok(output) => self.assets.extend(output.products.iter().map(|product| Asset {
                path: path_of(job, product.label.as_deref()),
                kind: product.kind,
                job: job.clone(),
                label: product.label.clone(),
                product: Some(product.clone()),
                run: Some(run.clone()),
                links: Vec::new(),
            })),
        }
    }

    fn link(&mut self, textures: &mut Textures) {
        // Where an asset has failed, each handle to it would only repeat that.
        let quiet = self.plan.world.has_errors();
        for (job, output) in outputs(&self.done) {
            for product in output.products.iter().filter(|product| !product.references.is_empty()) {
                let mut links = Vec::new();
                for reference in &product.references {
                    match self.follow(textures, job, output, reference) {
                        Ok(target) => links.extend(self.index_of(&target.path)),
                        Err(_) if quiet && matches!(reference, Reference::Named { .. }) => {}
                        Err(error) => {
                            self.plan.world.error(blame(job, self.place(error, product, reference)))
                        }
                    }
                }
                if let Some(index) = self.index_of(&path_of(job, product.label.as_deref())) {
                    self.assets[index].links = links;
                }
            }
        }
    }
}

/// Sorts the jobs by path, and keeps the first of those that share one.
fn keep_one_of_each(jobs: &mut Vec<Arc<Job>>) {
    jobs.sort_by(|a, b| a.path.cmp(&b.path));
    jobs.dedup_by(|a, b| a.path == b.path);
}

/// Adds the warnings and the error of a job's run to the tally.
fn report(world: &World, job: &Job, run: &Run) {
    run.warnings.iter().for_each(|warning| world.warn(blame(job, warning.clone())));
    if let Err(error) = &run.output {
        world.error(blame(job, error.clone()));
    }
}

fn outputs(done: &[Done]) -> impl Iterator<Item = (&Arc<Job>, &Output)> {
    done.iter().filter_map(|(job, run)| Some((job, run.output.as_ref().ok()?)))
}

/// The assets that a job will give, where that is known without running it.
fn foresee(job: &Arc<Job>) -> Vec<Asset> {
    let asset = |kind, label: Option<String>| Asset {
        path: path_of(job, label.as_deref()),
        kind,
        job: job.clone(),
        label,
        product: None,
        run: None,
        links: Vec::new(),
    };
    let members = match &job.source.input {
        Input::Atlas(members) => &members[..],
        _ => &[],
    };
    let sprites = members.iter().map(|member| asset(Kind::Sprite, Some(member.to_string())));
    sprites.chain([asset(job.settings.importer.kind(), None)]).collect()
}

/// Steps are shared between jobs, so each job adds its own file.
pub(crate) fn blame(job: &Job, fault: Diagnostic) -> Diagnostic {
    match job.path.label() {
        Some(image) => fault.context(format_args!("`{image}`")).in_file(&job.source.name),
        None => fault.in_file(import::file(job)),
    }
}
