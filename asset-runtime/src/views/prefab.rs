//! The view of a prefab product.

use super::model::space::multiply;
use super::parts::debug_by;
use crate::layout::model::Optional;
use crate::layout::{header, prefab as layout};
use crate::product::Product;
use crate::{Asset, Collider, Handle, Matrix, Mesh, Model, Parts, Transform};

/// Entities to spawn together, with their hierarchy, handles and components.
///
/// ```
/// # use asset_runtime::{Handle, Matrix, Mesh, Prefab};
/// # fn place(_: Handle<Mesh>, _: Matrix) {}
/// # fn example(track: Handle<Prefab>) {
/// for entity in track.get().entities() {
///     if let Some(mesh) = entity.mesh() {
///         place(mesh, entity.world());
///     }
/// }
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Prefab(pub(crate) Product);

impl Prefab {
    /// Every entity, in the order that they were added. A parent comes before its children.
    pub fn entities(&self) -> impl Parts<PrefabEntity<'_>> {
        let records = self.records().iter().enumerate();
        records.map(|(index, record)| PrefabEntity { prefab: self, record, index })
    }

    /// The first entity of that name.
    pub fn entity(&self, name: &str) -> Option<PrefabEntity<'_>> {
        self.entities().find(|entity| entity.name() == name)
    }

    fn records(&self) -> &[layout::Entity] {
        header::<layout::Header>(self.0.bytes()).read(self.0.bytes())
    }
}

/// One entity of a [`Prefab`].
#[derive(Clone, Copy)]
pub struct PrefabEntity<'a> {
    prefab: &'a Prefab,
    record: &'a layout::Entity,
    index: usize,
}

debug_by!(PrefabEntity: index, name);

impl<'a> PrefabEntity<'a> {
    /// The position in [`Prefab::entities`].
    pub fn index(self) -> usize {
        self.index
    }

    /// The name, which other entities may share.
    pub fn name(self) -> &'a str {
        self.record.name.read(self.prefab.0.bytes())
    }

    /// The entity that this one moves with.
    pub fn parent(self) -> Option<Self> {
        let index = self.record.parent.get()?;
        // Only an earlier one, so that not even a forged product can hold a cycle.
        Some(Self { record: &self.prefab.records()[..self.index][index], index, ..self })
    }

    /// Its place within its parent.
    pub fn local(self) -> Transform {
        self.record.transform
    }

    /// From its space to the prefab's.
    pub fn world(self) -> Matrix {
        let above = std::iter::successors(self.parent(), |entity| entity.parent());
        above
            .fold(self.local().matrix(), |below, entity| multiply(&entity.local().matrix(), &below))
    }

    /// The mesh to draw here.
    pub fn mesh(self) -> Option<Handle<Mesh>> {
        self.handle(self.record.mesh)
    }

    /// The whole model to place here.
    pub fn model(self) -> Option<Handle<Model>> {
        self.handle(self.record.model)
    }

    /// The collider to place here.
    pub fn collider(self) -> Option<Handle<Collider>> {
        self.handle(self.record.collider)
    }

    /// Every component, in the order that they were added.
    pub fn components(self) -> impl Parts<PrefabComponent<'a>> {
        let product = &self.prefab.0;
        let records = self.record.components.read(product.bytes());
        records.iter().map(move |record| PrefabComponent { product, record })
    }

    /// Reads the component of that name, or returns `Ok(None)` if the entity has none.
    ///
    /// # Errors
    ///
    /// If the value is not a `T`. Registering `T` in `build.rs` makes that a build error instead.
    #[cfg(feature = "serde")]
    pub fn component<T: serde::de::DeserializeOwned>(
        self,
        name: &str,
    ) -> Result<Option<T>, serde_json::Error> {
        let found = self.components().find(|component| component.name() == name);
        found.map(PrefabComponent::read).transpose()
    }

    fn handle<T: Asset>(self, reference: Optional) -> Option<Handle<T>> {
        Some(self.prefab.0.dependency(reference.get()?))
    }
}

/// A named value on a [`PrefabEntity`].
#[derive(Clone, Copy)]
pub struct PrefabComponent<'a> {
    product: &'a Product,
    record: &'a layout::Component,
}

debug_by!(PrefabComponent: name, json);

impl<'a> PrefabComponent<'a> {
    /// The name, which is unique within the entity.
    pub fn name(self) -> &'a str {
        self.record.name.read(self.product.bytes())
    }

    /// The value as JSON. A handle is its path, or `#label` for a product of the same scene.
    pub fn json(self) -> &'a str {
        self.record.json.read(self.product.bytes())
    }

    /// Reads the value. Its [`Handle`] fields resolve by themselves.
    ///
    /// # Errors
    ///
    /// If the value is not a `T`. Registering `T` in `build.rs` makes that a build error instead.
    #[cfg(feature = "serde")]
    pub fn read<T: serde::Deserialize<'a>>(self) -> Result<T, serde_json::Error> {
        self.product.resolving_handles(|| serde_json::from_str(self.json()))
    }
}
