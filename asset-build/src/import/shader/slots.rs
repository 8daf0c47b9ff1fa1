//! Numbers resources for the languages that have no bind groups.

use std::collections::{BTreeMap, BTreeSet};

use naga::{AddressSpace, GlobalVariable, ImageClass, Module, ResourceBinding, TypeInner};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    UniformBuffer,
    StorageBuffer,
    Texture,
    StorageTexture,
    Sampler,
}

impl Sort {
    fn of(module: &Module, global: &GlobalVariable) -> Self {
        match (global.space, element_type(module, global)) {
            (_, TypeInner::Sampler { .. }) => Self::Sampler,
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Self::StorageTexture,
            (_, TypeInner::Image { .. }) => Self::Texture,
            (AddressSpace::Storage { .. }, _) => Self::StorageBuffer,
            _ => Self::UniformBuffer,
        }
    }
}

/// The type of a resource, or of each one in a binding array.
pub(super) fn element_type<'a>(module: &'a Module, global: &GlobalVariable) -> &'a TypeInner {
    match &module.types[global.ty].inner {
        TypeInner::BindingArray { base, .. } => &module.types[*base].inner,
        inner => inner,
    }
}

pub(super) struct Slots {
    slots: BTreeMap<(ResourceBinding, Sort), u32>,
    merge: fn(Sort) -> Sort,
}

impl Slots {
    /// Counts each sort from zero, by group and then by binding. `merge` joins the sorts that the
    /// language does not tell apart.
    pub fn assign(module: &Module, merge: fn(Sort) -> Sort) -> Self {
        let resources: BTreeSet<_> = (module.global_variables.iter())
            .filter_map(|(_, global)| Some((global.binding?, merge(Sort::of(module, global)))))
            .collect();
        let mut counts = BTreeMap::new();
        let slots = resources.into_iter().map(|(binding, sort)| {
            ((binding, sort), *counts.entry(sort).and_modify(|count| *count += 1).or_insert(0))
        });
        Self { slots: slots.collect(), merge }
    }

    pub fn iter(&self) -> impl Iterator<Item = (ResourceBinding, Sort, u32)> {
        self.slots.iter().map(|(&(binding, sort), &slot)| (binding, sort, slot))
    }

    pub fn of(&self, module: &Module, global: &GlobalVariable) -> Option<u32> {
        self.slots.get(&(global.binding?, (self.merge)(Sort::of(module, global)))).copied()
    }
}
