//! Hands each job to its importer, as a cached step.

use std::cmp::Reverse;
use std::sync::Arc;

use asset_runtime::Kind;
use rayon::prelude::*;

use super::Depth;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::engine::memo::Run;
use crate::engine::pool::map_in_order;
use crate::engine::{Step, World};
use crate::import::{self, Content, Imported, Product};
use crate::plan::Job;
use crate::plan::recipe::Recipe;
use crate::plan::source::Input;
use crate::source_path::SourcePath;

type Work<'a> = Box<dyn Fn(&Arc<Step>) -> Result<Imported> + Send + Sync + 'a>;

/// The step of one job. Jobs with equal keys give equal products.
pub(crate) struct Import<'a> {
    pub key: Digest,
    subject: &'a SourcePath,
    work: Work<'a>,
}

/// Runs each distinct step once. The largest start first, so that no core waits alone at the end.
pub(super) fn run_all(world: &Arc<World>, jobs: &[Arc<Job>], depth: Depth) -> Vec<Arc<Run>> {
    let imports: Vec<Result<Import>> =
        jobs.par_iter().map(|job| Import::of(world, job, depth)).collect();
    let mut queue: Vec<(u64, usize, &Import)> = (imports.par_iter().enumerate())
        .filter_map(|(index, import)| {
            Some((size(world, &jobs[index].source.input), index, import.as_ref().ok()?))
        })
        .collect();
    queue.par_sort_unstable_by_key(|&(size, index, it)| (Reverse(size), it.key.prefix(), index));
    let distinct: Vec<_> = queue.chunk_by(|a, b| a.2.key == b.2.key).collect();

    world.prefetch(distinct.iter().map(|alike| (alike[0].2.key, None)));
    let mut runs: Vec<_> =
        imports.iter().map(|it| it.as_ref().err().cloned().map(Run::failed)).collect();
    for (alike, run) in distinct.iter().zip(map_in_order(&distinct, |alike| alike[0].2.run(world)))
    {
        alike.iter().for_each(|&(_, index, _)| runs[index] = Some(run.clone()));
    }
    runs.into_iter().map(|run| run.expect("each job has failed or run")).collect()
}

impl<'a> Import<'a> {
    pub fn of(world: &'a World, job: &'a Job, depth: Depth) -> Result<Self> {
        let (input, subject) = (&job.source.input, &job.source.name);
        let step = |key, work| Ok(Self { key, subject, work });
        // The key holds the content and not the path, so equal files are imported once.
        let pure =
            |recipe: Digest, import: Box<dyn Fn(Content) -> Result<Product> + Send + Sync + 'a>| {
                let work = move |_: &Arc<Step>| Ok(import(read(world, input)?)?.into());
                step(Digest::of(&(recipe, digest(world, input)?)), Box::new(work))
            };
        let recipe = &job.settings.recipe;
        match recipe {
            #[cfg(feature = "texture")]
            Recipe::Texture(settings) => {
                let encoding = settings.encoding(world.target.system())?;
                let key = Digest::of(&("texture", &encoding));
                pure(key, Box::new(move |bytes| import::texture::import(&bytes, &encoding)))
            }
            #[cfg(feature = "texture")]
            Recipe::Atlas(settings) => {
                let Input::Atlas(members) = input else {
                    unreachable!("a job's kind fits its input")
                };
                let system = world.target.system();
                let work = move |step: &Arc<Step>| {
                    let members = members.iter().map(|path| Ok((path.clone(), step.read(path)?)));
                    import::atlas::import(&members.collect::<Result<Vec<_>>>()?, settings, system)
                };
                step(Digest::of(&(recipe, members, system)), Box::new(work))
            }
            #[cfg(feature = "scene")]
            Recipe::Scene(settings) => {
                let Input::File { path, sidecar, scripts, pick, .. } = input else {
                    unreachable!("a scene is a file")
                };
                let scene = crate::script::scene::SceneJob {
                    source: path.clone(),
                    sidecar: sidecar.clone(),
                    settings: settings.clone(),
                    scripts: scripts.clone(),
                    pick: pick.clone(),
                    outline: depth != Depth::Full,
                };
                // The subject seeds the scripts' random numbers.
                let key = Digest::of(&("scene", subject, &scene));
                step(key, Box::new(move |step| crate::script::scene::cook(step, &scene)))
            }
            #[cfg(feature = "shader")]
            Recipe::Shader(settings) => {
                let (path, compilation) = (file(job), settings.compilation(world.target.system()));
                let key = Digest::of(&("shader", path, &compilation));
                let work = move |step: &Arc<Step>| {
                    let product =
                        import::shader::import(path, &step.read(path)?, &compilation, &**step)?;
                    Ok(product.map(Imported::from).unwrap_or_default())
                };
                step(key, Box::new(work))
            }
            #[cfg(feature = "data")]
            Recipe::Data => {
                let (path, schema) = (file(job), world.extensions.schema_of(subject));
                let key = Digest::of(&(
                    recipe,
                    path,
                    schema.map(|(index, _)| (index, world.user_code())),
                ));
                pure(
                    key,
                    Box::new(move |bytes| {
                        import::data::import(path, &bytes, schema.map(|(_, schema)| schema))
                    }),
                )
            }
            #[cfg(feature = "sound")]
            Recipe::Sound => {
                pure(Digest::of(recipe), Box::new(|bytes| import::sound::import(&bytes)))
            }
            #[cfg(feature = "font")]
            Recipe::Font => {
                pure(Digest::of(recipe), Box::new(|bytes| import::font::import(&bytes)))
            }
            Recipe::Text => pure(
                Digest::of(recipe),
                Box::new(|bytes| {
                    Ok(Product::new(Kind::Text, import::text(&bytes)?.into_owned().into()))
                }),
            ),
            Recipe::Bytes => pure(
                Digest::of(recipe),
                Box::new(|bytes| Ok(Product::new(Kind::Bytes, Arc::unwrap_or_clone(bytes)))),
            ),
        }
    }

    pub fn run(&self, world: &Arc<World>) -> Arc<Run> {
        world.run(self.key, self.subject, None, &self.work).expect("every generator has finished")
    }
}

/// The file that a job reads, which errors are about.
pub(crate) fn file(job: &Job) -> &SourcePath {
    match &job.source.input {
        Input::File { path, .. } => path,
        Input::Embedded(_) | Input::Atlas(_) => &job.source.name,
    }
}

pub(super) fn size(world: &World, input: &Input) -> u64 {
    match input {
        Input::File { path, .. } => world.files.size(path),
        Input::Embedded(blob) => blob.size,
        Input::Atlas(members) => members.iter().map(|path| world.files.size(path)).sum(),
    }
}

fn digest(world: &World, input: &Input) -> Result<Digest> {
    match input {
        Input::File { path, .. } => {
            world.files.digest(path).unwrap_or_else(|| Err(world.files.absent(path)))
        }
        Input::Embedded(blob) => Ok(blob.digest),
        Input::Atlas(_) => unreachable!("an atlas reads its members through its step"),
    }
}

pub(crate) fn read(world: &World, input: &Input) -> Result<Content> {
    match input {
        Input::File { path, .. } => {
            world.files.read(path).unwrap_or_else(|| Err(world.files.absent(path)))
        }
        Input::Embedded(blob) => world.cache.get(*blob),
        Input::Atlas(_) => unreachable!("an atlas reads its members through its step"),
    }
}

/// Whether an image has a quirk.
#[cfg(feature = "texture")]
pub(crate) fn image_is(world: &World, image: &Input, quirk: import::slot::Quirk) -> Result<bool> {
    use import::slot::Quirk;

    let key = Digest::of(&("quirk", quirk, digest(world, image)?));
    let test = match quirk {
        Quirk::Rotated => import::texture::is_rotated,
        Quirk::Translucent => import::texture::uses_alpha,
    };
    world.remember(key, || Ok(test(&read(world, image)?)))
}
