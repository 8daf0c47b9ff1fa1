//! The entities of a scene.

use std::collections::HashMap;
use std::iter::successors;

use asset_runtime::{MeshRef, Model, Prefab, Primitive};
use bevy::animation::AnimatedBy;
use bevy::camera::visibility::DynamicSkinnedMeshBounds;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::components::Origin;
use super::parts::Part;
use super::{NodeProps, clip, material, mesh, optics};
use crate::conversion::{Conversion, Result, Version};

pub(super) struct Builder<'a> {
    conversion: &'a mut Conversion,
    world: World,
}

impl<'a> Builder<'a> {
    /// Starts a scene, and gives its root.
    pub fn new(conversion: &'a mut Conversion, name: &'static str) -> (Self, Entity) {
        let mut world = World::new();
        let root = world.spawn((Name::new(name), Transform::IDENTITY, Visibility::default())).id();
        (Self { conversion, world }, root)
    }

    pub fn finish(self) -> WorldAsset {
        WorldAsset::new(self.world)
    }

    pub fn prefab(&mut self, asset: asset_runtime::Handle<Prefab>, root: Entity) -> Result<()> {
        let prefab = self.conversion.view(asset)?;
        let mut entities = Vec::new();
        for source in prefab.entities() {
            let parent = source.parent().map_or(root, |parent| entities[parent.index()]);
            let entity = self.child(parent, source.name(), source.local());
            entities.push(entity);
            let origin = Origin { asset, prefab: prefab.clone(), index: source.index() };
            self.world.entity_mut(entity).insert(origin);
            if let Some(mesh) = source.mesh() {
                self.mesh(mesh, entity)?;
            }
            if let Some(model) = source.model() {
                self.model(model, entity)?;
            }
            if let Some(collider) = source.collider() {
                // The game builds its physics as the prefab spawns, so a new shape respawns it.
                self.conversion.view(collider)?;
            }
        }
        Ok(())
    }

    pub fn mesh(
        &mut self,
        asset: asset_runtime::Handle<asset_runtime::Mesh>,
        entity: Entity,
    ) -> Result<()> {
        let (mesh, version) = self.conversion.versioned(asset)?;
        let weights = mesh.morph_targets().map(|target| target.weight).collect();
        self.primitives(&version, mesh.as_ref(), weights, None, entity)
    }

    pub fn model(&mut self, asset: asset_runtime::Handle<Model>, root: Entity) -> Result<()> {
        let (model, version) = self.conversion.versioned(asset)?;
        let mut entities = Vec::new();
        for node in model.nodes() {
            let parent = node.parent().map_or(root, |parent| entities[parent.index()]);
            entities.push(self.child(parent, node.name(), node.local()));
        }

        for (node, &entity) in model.nodes().zip(&entities) {
            if let Some(mesh) = node.mesh() {
                let skin = node.skin().map(|skin| SkinnedMesh {
                    joints: skin.joints().map(|joint| entities[joint.index()]).collect(),
                    inverse_bindposes: self.part(&version, Part::Skin(skin.index()), || {
                        let binds = skin.inverse_binds().iter().map(Mat4::from_cols_array_2d);
                        SkinnedMeshInverseBindposes::from(binds.collect::<Vec<_>>())
                    }),
                });
                self.primitives(&version, mesh, node.morph_weights().to_vec(), skin, entity)?;
            }
            let mut entity = self.world.entity_mut(entity);
            if let Some(light) = node.light() {
                optics::insert_light(&mut entity, light);
            }
            if let Some(camera) = node.camera() {
                entity.insert(optics::projection(camera));
            }
            if !node.props().is_empty() {
                entity.insert(NodeProps(node.props().json().into()));
            }
        }

        // A skinned model without clips takes those of other files.
        if model.clips().len() > 0 || model.skins().len() > 0 {
            self.world.entity_mut(root).insert(AnimationPlayer::default());
            let mut namesakes = HashMap::new();
            for (node, &entity) in model.nodes().zip(&entities) {
                let earlier = namesakes.entry(node.name()).and_modify(|it| *it += 1).or_insert(0);
                let target = clip::target(node.name(), *earlier);
                self.world.entity_mut(entity).insert((target, AnimatedBy(root)));
            }
        }
        Ok(())
    }

    /// Gives `node` a child for each of the mesh's primitives.
    fn primitives(
        &mut self,
        owner: &Version,
        mesh: MeshRef,
        morph_weights: Vec<f32>,
        skin: Option<SkinnedMesh>,
        node: Entity,
    ) -> Result<()> {
        // The joints alone place a skinned mesh.
        let mirrored = skin.is_none() && self.is_mirrored(node);
        let mut first_mesh = None;
        for (index, primitive) in mesh.primitives().enumerate() {
            let skin = skin.clone().filter(|_| primitive.joints().is_some());
            let part = Part::Primitive { mesh: mesh.index(), index, skinned: skin.is_some() };
            let handle =
                self.part(owner, part, || mesh::deformable(mesh, primitive, skin.is_some()));
            first_mesh.get_or_insert_with(|| handle.clone());

            let material = self.material(owner, primitive, mirrored);
            let material_name = primitive.material().map_or("default", |it| it.name());
            let name = format!("{}.{material_name}", mesh.name());
            let entity = self.child(node, &name, asset_runtime::Transform::IDENTITY);
            let mut entity = self.world.entity_mut(entity);
            entity.insert((Mesh3d(handle), MeshMaterial3d(material)));
            if let Some(skin) = skin {
                entity.insert((skin, DynamicSkinnedMeshBounds));
            }
            if primitive.morph_deltas().len() > 0 {
                entity.insert(MeshMorphWeights::Reference(node));
            }
        }
        if !morph_weights.is_empty() {
            self.world.entity_mut(node).insert(MorphWeights::new(morph_weights, first_mesh)?);
        }
        Ok(())
    }

    fn material(
        &mut self,
        owner: &Version,
        primitive: Primitive,
        mirrored: bool,
    ) -> Handle<StandardMaterial> {
        let source = primitive.material();
        // A material that another scene made may be waiting for its images too.
        let Conversion { cooked, dependencies, .. } = self.conversion;
        let slots = source.into_iter().flat_map(material::slots).flatten();
        dependencies.extend(slots.map(|slot| cooked.load::<Image, _>(slot.texture).untyped()));

        let part = Part::Material { index: source.map(|source| source.index()), mirrored };
        self.part(owner, part, || material::convert(source, mirrored, &self.conversion.cooked))
    }

    fn part<A: Asset>(&self, owner: &Version, part: Part, make: impl FnOnce() -> A) -> Handle<A> {
        let shared = &self.conversion.cooked.0;
        shared.parts.get_or_add(owner, part, || shared.server.add(make()))
    }

    fn child(&mut self, parent: Entity, name: &str, local: asset_runtime::Transform) -> Entity {
        let transform = Transform {
            translation: local.translation.into(),
            rotation: Quat::from_array(local.rotation),
            scale: local.scale.into(),
        };
        let name = Name::new(name.to_owned());
        self.world.spawn((name, transform, Visibility::default(), ChildOf(parent))).id()
    }

    fn is_mirrored(&self, entity: Entity) -> bool {
        let lineage = successors(Some(entity), |&it| self.world.get(it).map(ChildOf::parent));
        let scales = lineage.filter_map(|it| self.world.get::<Transform>(it)).map(|it| it.scale);
        scales.filter(|scale| scale.element_product() < 0.0).count() % 2 == 1
    }
}
