//! What a listing is like, apart from the bytes of its products.
//!
//! Which assets there are, what they are called and how they link follows from the plan, and from
//! each run's form: all of it but its bytes. So when files are rewritten that the plan did not read,
//! and the jobs that did read them keep their forms, cooking those jobs is all that is needed.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::link::Textures;
use super::{Depth, Done, Listing, Material, budget, import};
use crate::digest::{Digest, Id};
use crate::engine::World;
use crate::engine::memo::{Output, Run, Stored};
use crate::engine::query::Query;
use crate::plan::{Job, Plan};
use crate::source_path::SourcePath;

#[derive(Serialize, Deserialize)]
pub(crate) struct Form<'a> {
    /// The files that the plan read, sorted.
    #[serde(borrow)]
    planned: Vec<&'a str>,
    /// A file, and a source of another name whose jobs depend on it. Sorted.
    #[serde(borrow)]
    readers: Vec<(&'a str, &'a str)>,
    /// The form of each job, and of each scene's choice of textures.
    jobs: Vec<Id>,
}

impl<'a> Form<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let reader = |file: &'a SourcePath, job: &'a Job| (file.as_str(), job.source.name.as_str());
        let by_steps = all_done(listing).flat_map_iter(|(job, run)| {
            let asked = run.reads.iter().filter_map(|(query, _)| query.file());
            asked.chain([import::file(job)]).map(move |file| reader(file, job))
        });
        // An image's quirks decide what a material asks of it.
        let by_materials = (listing.materials.par_iter())
            .filter_map(|(scene, it)| Some(reader(import::file(it.as_ref().ok()?), scene)));
        let mut readers: Vec<_> =
            by_steps.chain(by_materials).filter(|(file, source)| file != source).collect();
        readers.par_sort_unstable();
        readers.dedup();
        let planned = listing.planned.iter().map(SourcePath::as_str).collect();
        Self { planned, readers, jobs: forms(listing).collect() }
    }

    /// Cooks just the assets that depend on the `rewritten` files, and does not link them. `None`
    /// if that is not all that a whole listing would change.
    pub fn recook(&self, world: &World, rewritten: &[&SourcePath]) -> Option<Listing> {
        let sources = self.sources_that_read(rewritten)?;
        world.trial(|world| {
            let plan = Plan::part(world, sources).ok()?;
            let part = Listing::unlinked(plan, Depth::Full, &mut Textures::default());
            budget::check(&part).ok()?;
            self.has_forms_of(&part).then_some(part)
        })
    }

    fn sources_that_read(&self, files: &[&SourcePath]) -> Option<Vec<SourcePath>> {
        let mut sources = BTreeSet::new();
        for file in files.iter().map(|file| file.as_str()) {
            self.planned.binary_search(&file).err()?;
            let readers = &self.readers[self.readers.partition_point(|it| it.0 < file)..];
            sources.extend(readers.iter().take_while(|it| it.0 == file).map(|it| it.1));
            sources.insert(file);
        }
        Some(sources.into_iter().map(SourcePath::composed).collect())
    }

    fn has_forms_of(&self, part: &Listing) -> bool {
        let wanted: HashSet<Id> = forms(part).collect();
        self.jobs.par_iter().filter(|form| wanted.contains(*form)).count() == wanted.len()
    }
}

fn all_done(listing: &Listing) -> impl ParallelIterator<Item = &Done> {
    listing.done.par_iter().chain(&listing.set_aside)
}

/// No two are alike, since each job has a path of its own.
fn forms(listing: &Listing) -> impl ParallelIterator<Item = Id> {
    let by_scene = listing.materials.par_chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0));
    all_done(listing).map(form_of_job).chain(by_scene.map(form_of_materials))
}

fn form_of_job((job, run): &Done) -> Id {
    // Every field is named, so that a new one cannot be overlooked.
    let Run { reads, ingredients, warnings, output, scripts: _, timing: _ } = &**run;
    let products = output.as_ref().ok().map(|Output { products, images: _ }| {
        let forms = products.iter().map(|product| {
            let Stored { label, kind, extension, references, blob: _, header: _, structs: _ } =
                &**product;
            (label, kind, extension, references)
        });
        forms.collect::<Vec<_>>()
    });
    let queries: Vec<&Query> = reads.iter().map(|(query, _)| query).collect();
    Digest::of(&("job", &job.path, queries, ingredients, warnings, products)).id()
}

fn form_of_materials(uses: &[Material]) -> Id {
    let textures: Vec<_> = uses.iter().map(|(_, it)| it.as_ref().ok().map(|it| &it.path)).collect();
    Digest::of(&("materials", &uses[0].0.path, textures)).id()
}
