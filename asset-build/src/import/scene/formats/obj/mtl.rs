//! MTL libraries, with the statements that Blender and others add for physical materials.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::super::lines::{self, Line, first_word};
use super::super::packing::Packer;
use super::super::surface::{self, Surface};
use super::super::{decode, file_name, search};
use super::parse::Document;
use crate::diagnostic::Result;
use crate::import::Inputs;
use crate::import::scene::graph::{ImageSource, Material, TextureUse};
use crate::import::slot::{Role, Wrap};
use crate::source_path::SourcePath;

/// Each looks through all names for one to suggest.
const MAX_WARNINGS: usize = 8;

/// The materials that the document uses, in its order.
pub(super) fn materials(
    path: &SourcePath,
    document: &Document,
    inputs: &dyn Inputs,
) -> Result<Vec<Material>> {
    let (paths, is_complete) = libraries(path, document, inputs);
    let files = paths.iter().map(|path| inputs.consume(path)).collect::<Result<Vec<_>>>()?;
    let texts: Vec<_> = files.iter().map(|bytes| decode(bytes)).collect();

    let mut definitions: BTreeMap<&str, (&SourcePath, Vec<Line>)> = BTreeMap::new();
    for (path, text) in paths.iter().zip(&texts) {
        let lines: Vec<Line> = lines::split(text).collect();
        let is_start = |line: &Line| line.keyword.eq_ignore_ascii_case("newmtl");
        for block in lines.chunk_by(|_, next| !is_start(next)).filter(|it| is_start(&it[0])) {
            definitions.entry(block[0].name()).or_insert_with(|| (path, block[1..].to_vec()));
        }
    }

    let undefined = document.materials.iter().filter(|it| !definitions.contains_key(it.name()));
    for used in undefined.take(MAX_WARNINGS).filter(|_| is_complete && !paths.is_empty()) {
        let warning = used.error(format!("no library defines the material `{}`", used.name()));
        let names = definitions.keys().copied();
        inputs.warn(warning.hint("add it with `newmtl`").suggest(used.name(), names));
    }

    let mut packer = Packer::default();
    let material = |used: &Line| {
        let mut surface = Surface::plain(used.name().to_owned());
        if let Some((library, lines)) = definitions.get(used.name()) {
            define(&mut surface, library, lines, inputs).map_err(|error| error.in_file(library))?;
        }
        Ok(surface::material(surface, &mut packer, inputs))
    };
    document.materials.iter().map(material).collect()
}

/// The document's libraries, and whether all were found.
fn libraries(
    path: &SourcePath,
    document: &Document,
    inputs: &dyn Inputs,
) -> (Vec<SourcePath>, bool) {
    let find = |written: &str| search::file(inputs, path, written);
    // A model that is renamed with its library still holds the old name.
    let namesake = || inputs.locate(path, &format!("{}.mtl", path.stem())).ok().flatten();
    let (mut paths, mut is_complete) = (Vec::new(), true);
    for line in document.libraries.iter().filter(|line| !line.name().is_empty()) {
        // Spaces separate names, but exporters also leave them within one.
        let written = line.name();
        let found: Option<Vec<SourcePath>> = (find(written).map(|path| vec![path]))
            .or_else(|| written.split_whitespace().map(find).collect())
            .or_else(|| namesake().map(|path| vec![path]));
        if found.is_none() {
            let warning = search::missing("material library", written, file_name(written));
            let remedy = "copy it to any asset folder; its materials ship plain grey";
            inputs.warn(warning.at_line(line.number).hint(remedy));
            is_complete = false;
        }
        for path in found.into_iter().flatten() {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    (paths, is_complete)
}

fn define(
    surface: &mut Surface,
    library: &SourcePath,
    lines: &[Line],
    inputs: &dyn Inputs,
) -> Result<()> {
    // The newer statements win over `Ns` and `Tr`, in whatever order they come.
    let (mut roughness, mut opacity) = (None, None);
    for line in lines {
        let number = || line.numbers::<1>(1).map(|([number], _)| number);
        let map = || map(line, library, inputs);
        match line.keyword.to_ascii_lowercase().as_str() {
            "kd" => surface.color.value = color(line)?.unwrap_or(surface.color.value),
            "ke" => surface.emission.value = color(line)?.unwrap_or_default(),
            "d" => {
                let rest = line.rest.trim_start_matches("-halo");
                opacity = Some(Line { rest, ..*line }.numbers::<1>(1)?.0[0]);
            }
            "tr" => surface.opacity.value = 1.0 - number()?,
            // The inverse of how Blender writes its roughness.
            "ns" => surface.roughness.value = 1.0 - (number()?.max(0.0) / 1000.0).sqrt(),
            "pr" => roughness = Some(number()?),
            "pm" => surface.metallic.value = number()?,
            "map_kd" => surface.color.map = map().0,
            "map_ke" => surface.emission.map = map().0,
            "map_d" => surface.opacity.map = map().0,
            "map_pr" => surface.roughness.map = map().0,
            "map_pm" => surface.metallic.map = map().0,
            "norm" | "map_kn" => (surface.normal_map, surface.normal_scale) = map(),
            "bump" | "map_bump" => (surface.bump_map, surface.normal_scale) = map(),
            _ => {}
        }
    }
    surface.roughness.value = roughness.unwrap_or(surface.roughness.value);
    surface.opacity.value = opacity.unwrap_or(surface.opacity.value);
    Ok(())
}

/// One number is a grey. `None` for a colour that is not given as RGB.
fn color(line: &Line) -> Result<Option<Vec3>> {
    if matches!(line.words().next(), Some("spectral" | "xyz")) {
        return Ok(None);
    }
    Ok(Some(match line.numbers::<3>(1)? {
        ([grey, ..], 1) => Vec3::splat(grey),
        _ => line.numbers::<3>(3)?.0.into(),
    }))
}

/// A map and its bump multiplier. Options come first, and the rest of the line is the path.
fn map(line: &Line, library: &SourcePath, inputs: &dyn Inputs) -> (Option<TextureUse>, f32) {
    let (mut offset, mut scale, mut strength, mut wrap) = ([0.0; 3], [1.0; 3], [1.0], None);
    let mut rest = line.rest;
    loop {
        let (option, after) = first_word(rest);
        rest = match option {
            "-o" => take_numbers(after, &mut offset),
            "-s" => take_numbers(after, &mut scale),
            "-bm" => take_numbers(after, &mut strength),
            "-t" | "-mm" | "-boost" | "-texres" => take_numbers(after, &mut [0.0; 3]),
            "-clamp" => {
                let (value, after) = first_word(after);
                wrap = (value == "on").then_some(Wrap::Clamp);
                after
            }
            "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" => first_word(after).1,
            _ => break,
        };
    }
    // Maya puts this one option after the path.
    if let Some((path, number)) = rest.rsplit_once(" -bm ") {
        take_numbers(number.trim(), &mut strength);
        rest = path.trim_end();
    }
    let written = Line { rest, ..*line }.name();
    let path = Some(written).filter(|it| !matches!(*it, "" | "."));
    let texture = path.and_then(|it| search::image(inputs, library, it)).map(|path| TextureUse {
        transform: surface::uv_transform(Vec2::from_slice(&offset), 0.0, Vec2::from_slice(&scale)),
        wrap,
        ..TextureUse::new(ImageSource::File(path), Role::Color)
    });
    (texture, strength[0])
}

/// Fills as many of `numbers` as the text starts with, and returns the rest of it.
fn take_numbers<'a>(mut text: &'a str, numbers: &mut [f32]) -> &'a str {
    for number in numbers {
        let (word, rest) = first_word(text);
        let Ok(value) = word.parse() else { break };
        (*number, text) = (value, rest);
    }
    text
}
