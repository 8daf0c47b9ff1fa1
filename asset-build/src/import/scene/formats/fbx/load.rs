//! Hands a file to ufbx, and words what it finds wrong.

use std::borrow::Cow;

use ufbx::{AllocatorOpts, ErrorType, LoadOpts, WarningType};

use super::super::limits::{Budget, MAX_DEPTH, too_deep};
use super::super::{check_name, decode};
use super::name_of_attached;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;

const BINARY_SIGNATURE: &[u8] = b"Kaydara FBX Binary";

/// What ufbx reads past, at the price of a scene that may differ from its author's.
const MAY_SHOW: [WarningType; 6] = [
    WarningType::BadBase64Content,
    WarningType::DuplicateObjectId,
    WarningType::IndexClamped,
    WarningType::MissingGeometryData,
    WarningType::TruncatedArray,
    WarningType::UnsupportedVersion,
];

/// Lists that we do not use. MotionBuilder leaves its smoothing out as a matter of course.
const UNUSED: [&str; 3] = ["Smoothing", "Crease", "Visibility"];

pub(super) fn load(bytes: &[u8], budget: &Budget, inputs: &dyn Inputs) -> Result<ufbx::SceneRoot> {
    let text = (!bytes.starts_with(BINARY_SIGNATURE)).then(|| whole_text(bytes)).transpose()?;
    let options = LoadOpts {
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH as u32,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        // A node's origin becomes the point that its author turns it about.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        // A mirror along this axis leaves cameras and lights facing as they were.
        handedness_conversion_axis: ufbx::MirrorAxis::Z,
        ..LoadOpts::default()
    };
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    let file = ufbx::load_memory(bytes, options).map_err(|error| explain(&error))?;
    file.elements.iter().try_for_each(|element| check_name(&element.name).map(drop))?;

    for warning in &file.metadata.warnings {
        let is_unused = UNUSED.iter().any(|list| warning.description.ends_with(list));
        if MAY_SHOW.contains(&warning.type_) && !is_unused {
            let cause = format!("part of this FBX file may be wrong: {}", warning.description);
            inputs.warn(Diagnostic::new(cause).hint("check the model, or export it again"));
        }
    }
    if let Some(surface) = file.nurbs_surfaces.first() {
        let name = name_of_attached(&surface.element);
        let cause = format!("NURBS surfaces, such as `{name}`, are left out");
        inputs.warn(Diagnostic::new(cause).hint("convert them to polygons, and export again"));
    }
    if let Some(mesh) = file.meshes.iter().find(|mesh| !mesh.cache_deformers.is_empty()) {
        let name = name_of_attached(&mesh.element);
        let cause = format!("vertex caches, such as that of `{name}`, are left out");
        inputs.warn(Diagnostic::new(cause).hint("animate it with joints or blend shapes"));
    }
    Ok(file)
}

pub(super) fn allocator(budget: &Budget) -> AllocatorOpts {
    AllocatorOpts { memory_limit: budget.left().max(1), ..AllocatorOpts::default() }
}

/// The text of an ASCII file as UTF-8. Left to itself, ufbx would read what there is of half a file.
fn whole_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let mut text = decode(bytes);
    if !text.contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    if !text.contains("FBXHeaderExtension") && !text.contains("Objects") {
        return Err(Diagnostic::new("this is not an FBX file").hint("export it again as FBX"));
    }
    let mut lines = text.trim_end_matches(['\x1a', '\0']).lines().rev().map(str::trim);
    let last = lines.find(|line| !line.is_empty() && !line.starts_with(';')).unwrap_or_default();
    // Before version 6, a node named its own children.
    let is_connected = text.contains("Connections") || text.contains("FBXVersion: 5");
    if !last.ends_with('}') || !is_connected {
        return Err(cut_short().at_offset(&text, text.trim_end().len()));
    }
    Ok(text)
}

fn cut_short() -> Diagnostic {
    Diagnostic::new("this FBX file is cut short").hint("copy or export it again")
}

pub(super) fn explain(error: &ufbx::Error) -> Diagnostic {
    match error.type_ {
        ErrorType::TruncatedFile => cut_short(),
        ErrorType::NodeDepthLimit => too_deep(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Budget::exceeded(),
        ErrorType::Unknown => {
            Diagnostic::new("this FBX file is damaged").hint("copy or export it again")
        }
        _ => Diagnostic::new(format!("this FBX file cannot be read: {}", error.description))
            .hint("export it again, as FBX 2014 or later"),
    }
}
