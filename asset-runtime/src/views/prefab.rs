//! The view of a prefab product.

use std::fmt;

use super::model::space::multiply;
use crate::layout::header;
use crate::layout::prefab::{self as layout, NONE};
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
        (0..self.records().len()).map(|index| self.at(index))
    }

    /// The first entity of that name.
    pub fn entity(&self, name: &str) -> Option<PrefabEntity<'_>> {
        self.entities().find(|entity| entity.name() == name)
    }

    fn records(&self) -> &[layout::Entity] {
        header::<layout::Header>(self.0.bytes()).read(self.0.bytes())
    }

    fn at(&self, index: usize) -> PrefabEntity<'_> {
        PrefabEntity { prefab: self, record: &self.records()[index], index }
    }
}

/// One entity of a [`Prefab`].
#[derive(Clone, Copy)]
pub struct PrefabEntity<'a> {
    prefab: &'a Prefab,
    record: &'a layout::Entity,
    index: usize,
}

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
        (self.record.parent != NONE).then(|| self.prefab.at(self.record.parent as usize))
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

    fn handle<T: Asset>(self, reference: u32) -> Option<Handle<T>> {
        (reference != NONE).then(|| self.prefab.0.dependency(reference as usize))
    }
}

impl fmt::Debug for PrefabEntity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrefabEntity({}, {:?})", self.index, self.name())
    }
}

/// A named value on a [`PrefabEntity`].
#[derive(Clone, Copy)]
pub struct PrefabComponent<'a> {
    product: &'a Product,
    record: &'a layout::Component,
}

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

impl fmt::Debug for PrefabComponent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name(), self.json())
    }
}
