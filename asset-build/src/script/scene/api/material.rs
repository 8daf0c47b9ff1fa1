//! Materials.

use glam::{Vec3, Vec4};
use rhai::Module;

use super::class::Class;
use super::props::Owner;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{
    AlphaMode, Id, ImageSource, Material, Mesh, Primitive, TextureUse,
};
use crate::import::scene::parts::value::Value;
use crate::import::slot::Role;
use crate::script::scene::session::Session;
use crate::source_path::SourcePath;

type Slot = fn(&mut Material) -> &mut Option<TextureUse>;

const SLOTS: [(&str, Role, Slot); 5] = [
    ("base_color_texture", Role::Color, |it| &mut it.base_color_texture),
    ("metallic_roughness_texture", Role::Data, |it| &mut it.metallic_roughness_texture),
    ("normal_texture", Role::Normal, |it| &mut it.normal_texture),
    ("occlusion_texture", Role::Data, |it| &mut it.occlusion_texture),
    ("emissive_texture", Role::Color, |it| &mut it.emissive_texture),
];

pub(super) fn register(module: &mut Module) {
    let mut class = Class::<Id<Material>>::new(module, "Material")
        .named(|scene, id| &mut scene[id].name, Owner::Material)
        .plain(
            "base_color",
            |scene, id| &mut scene[id].base_color,
            |it| it.numbers(Value::fraction).map(Vec4::from),
        )
        .plain("emissive", |scene, id| &mut scene[id].emissive, color)
        .plain("metallic", |scene, id| &mut scene[id].metallic, Value::fraction)
        .plain("roughness", |scene, id| &mut scene[id].roughness, Value::fraction)
        .plain("normal_scale", |scene, id| &mut scene[id].normal_scale, Value::number)
        .plain("occlusion_strength", |scene, id| &mut scene[id].occlusion_strength, Value::fraction)
        .plain("double_sided", |scene, id| &mut scene[id].double_sided, Value::flag)
        .plain("alpha", |scene, id| &mut scene[id].alpha_mode, alpha_mode)
        .get("extensions", |it, id| {
            let extensions = it.stage.scene[id].extensions.iter();
            Value::Map(extensions.map(|(name, it)| (name.clone(), (&it.values).into())).collect())
        })
        .method("copy", &[0], |it, id, _| {
            let scene = &mut it.edit()?.scene;
            let copy = scene[id].clone();
            Ok(Id::push(&mut scene.materials, copy).into())
        });
    for (name, role, slot) in SLOTS {
        class = class.field(
            name,
            move |it, id| slot(&mut it.stage.scene[id]).as_ref().map(image_name).into(),
            move |it, id, path| set_texture(it, id, slot, role, &path),
        );
    }
    class.finish();
}

pub(super) fn color(value: &Value) -> Result<Vec3> {
    value.numbers(Value::fraction).map(Vec3::from)
}

impl From<AlphaMode> for Value {
    fn from(mode: AlphaMode) -> Self {
        match mode {
            AlphaMode::Opaque => "opaque".into(),
            AlphaMode::Blend => "blend".into(),
            AlphaMode::Mask { cutoff } => cutoff.into(),
        }
    }
}

fn alpha_mode(value: &Value) -> Result<AlphaMode> {
    match (value.text(), value.fraction()) {
        (Ok("opaque"), _) => Ok(AlphaMode::Opaque),
        (Ok("blend"), _) => Ok(AlphaMode::Blend),
        (_, Ok(cutoff)) => Ok(AlphaMode::Mask { cutoff }),
        _ => Err(value.expected("`opaque`, `blend`, or a cutoff from 0 to 1")),
    }
}

fn image_name(texture: &TextureUse) -> String {
    match &texture.image {
        ImageSource::File(path) => path.to_string(),
        ImageSource::Embedded { name, .. } => format!("#images/{name}"),
    }
}

/// A slot that was filled keeps its sampler and its UVs.
fn set_texture(
    session: &mut Session,
    id: Id<Material>,
    slot: Slot,
    role: Role,
    path: &Value,
) -> Result<()> {
    let mut material = session.stage.scene[id].clone();
    let former = slot(&mut material).take();
    if *path != Value::Unit {
        let image = find_image(session, path.text()?)?;
        let is_new = former.is_none();
        *slot(&mut material) = Some(match former {
            Some(former) => TextureUse { image, ..former },
            None => TextureUse::new(image, role),
        });
        for mesh in session.stage.scene.meshes.iter().filter(|_| is_new) {
            let mut users = mesh.primitives.iter().filter(|it| it.material == Some(id));
            users.try_for_each(|primitive| check_uv_sets(&material, mesh, primitive))?;
        }
    }
    session.edit()?.scene[id] = material;
    Ok(())
}

/// The image that [`image_name`] calls `name`.
fn find_image(session: &Session, name: &str) -> Result<ImageSource> {
    let mut textures = session.stage.scene.materials.iter().flat_map(Material::textures);
    if name.starts_with('#')
        && let Some(texture) = textures.find(|texture| image_name(texture) == name)
    {
        return Ok(texture.image.clone());
    }
    let (step, path) = (&session.step, SourcePath::parse(name)?);
    if step.exists(&path)? {
        return Ok(ImageSource::File(path));
    }
    Err(step.world().files.absent(&path))
}

pub(super) fn check_uv_sets(material: &Material, mesh: &Mesh, primitive: &Primitive) -> Result<()> {
    if material.uv_sets() <= primitive.geometry.uv_sets.len() {
        return Ok(());
    }
    let error = format!("the mesh `{}` lacks the UVs that `{}` needs", mesh.name, material.name);
    Err(Diagnostic::new(error).hint("export the mesh with UVs, or use a material without textures"))
}
