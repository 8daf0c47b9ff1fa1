//! A prefab is a block of tables that starts with its [`Header`].

use bytemuck::{Pod, Zeroable};

use super::model::Optional;
use super::{Span, Str};
use crate::Transform;

/// The entities, each after its parent.
pub type Header = Span<Entity>;

/// One entity.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entity {
    /// Need not be unique.
    pub name: Str,
    /// An index among the entities.
    pub parent: Optional,
    /// Relative to the parent.
    pub transform: Transform,
    /// An index among the product's references.
    pub mesh: Optional,
    /// An index among the product's references.
    pub model: Optional,
    /// An index among the product's references.
    pub collider: Optional,
    /// In the order that they were added.
    pub components: Span<Component>,
}

/// A named value.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Component {
    /// Unique within the entity.
    pub name: Str,
    /// A handle is the text of its path, or `#label` for a product of the same scene.
    pub json: Str,
}
