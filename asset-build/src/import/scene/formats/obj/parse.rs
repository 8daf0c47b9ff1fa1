//! The statements of an OBJ file.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::super::check_name;
use super::super::lines::{self, Line, POLYPAINT, excerpt};
use super::super::polygons::{Attribute, linear_from_srgb, uv_from_top};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::scene::graph::{Id, Material, Topology};

/// The index of an attribute that a corner does not give.
pub(super) const ABSENT: u32 = u32::MAX;

/// Statements for renderers and editors, which change no geometry.
const IGNORED: [&str; 13] = [
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "maplib",
    "usemap",
    "shadow_obj",
    "trace_obj",
    "mg",
    "ctech",
    "stech",
    "vp",
    "end",
];

/// Every index is in range or [`ABSENT`], and no position's is absent.
#[derive(Default)]
pub(super) struct Document<'a> {
    pub positions: Vec<Vec3>,
    /// One for each position, or none.
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// One for each corner, like the next two.
    pub position_indices: Vec<u32>,
    pub uv_indices: Vec<u32>,
    pub normal_indices: Vec<u32>,
    pub groups: Vec<Group<'a>>,
    /// The `mtllib` statements.
    pub libraries: Vec<Line<'a>>,
    /// The first `usemtl` statement of each material that something wears.
    pub materials: Vec<Line<'a>>,
}

/// What shares an `o` and a `g`. Either name may be empty.
pub(super) struct Group<'a> {
    pub object: &'a str,
    pub name: &'a str,
    pub parts: Vec<Part>,
}

pub(super) struct Part {
    pub material: Option<Id<Material>>,
    pub topology: Topology,
    pub elements: Vec<Element>,
}

/// A face, a chain of lines, or some points.
pub(super) struct Element {
    pub first: u32,
    pub count: u32,
    /// Zero for none.
    pub smoothing: u32,
    pub line: u32,
}

impl Element {
    pub fn corners(&self) -> Range<u32> {
        self.first..self.first + self.count
    }
}

impl Document<'_> {
    pub fn corner_positions(&self) -> Attribute<'_, Vec3> {
        Attribute { values: &self.positions, indices: &self.position_indices }
    }
}

pub(super) fn parse<'a>(text: &'a str, inputs: &dyn Inputs) -> Result<Document<'a>> {
    // So that a `u32` can count all corners and lines.
    if u32::try_from(text.len()).is_err() {
        return Err(Diagnostic::new("an OBJ file may hold at most 4 GiB").hint("split the model"));
    }
    let mut parser = Parser::default();
    let mut skipped = None;
    for line in lines::split(text) {
        if !parser.statement(line)? {
            skipped.get_or_insert(line);
        }
    }
    let document = parser.finish()?;
    if let Some(line) = skipped.filter(|_| !document.groups.is_empty()) {
        let cause = format!("skipped `{}`, and any other unknown statement", excerpt(line.keyword));
        inputs.warn(line.error(cause).hint("export curves and surfaces as polygons"));
    }
    Ok(document)
}

#[derive(Default)]
struct Parser<'a> {
    document: Document<'a>,
    object: &'a str,
    group: &'a str,
    material: Option<Line<'a>>,
    smoothing: u32,
    /// Where the last element went, until a statement changes that.
    current: Option<(usize, usize, Topology)>,
    groups: HashMap<(&'a str, &'a str), usize>,
    parts: HashMap<(usize, Option<Id<Material>>, Topology), usize>,
    materials: HashMap<&'a str, Id<Material>>,
    /// A colour for each position in turn.
    polypaint: Vec<Vec4>,
}

impl<'a> Parser<'a> {
    /// Returns whether the statement is known.
    fn statement(&mut self, line: Line<'a>) -> Result<bool> {
        match line.keyword {
            "v" => self.position(line)?,
            "vt" => self.document.uvs.push(uv_from_top(line.numbers(1)?.0.into())),
            "vn" => {
                // Exporters write `nan` for the normal of a face that has no area.
                let normal = line.numbers(3).map_or(Vec3::ZERO, |(normal, _)| normal.into());
                self.document.normals.push(normal.normalize_or_zero());
            }
            "f" | "fo" => self.element(line, Topology::Triangles)?,
            "l" => self.element(line, Topology::Lines)?,
            "p" => self.element(line, Topology::Points)?,
            "o" => (self.object, self.group, self.current) = (name(line)?, "", None),
            "g" => (self.group, self.current) = (name(line)?, None),
            "usemtl" => {
                let is_none = matches!(name(line)?, "" | "(null)");
                (self.material, self.current) = ((!is_none).then_some(line), None);
            }
            "s" => {
                let group = line.words().next().unwrap_or("off");
                self.smoothing = group.parse().unwrap_or(group.eq_ignore_ascii_case("on").into());
            }
            "mtllib" => self.document.libraries.push(line),
            POLYPAINT => self.polypaint.extend(polypaint(line.rest)),
            keyword if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                let known = ["v", "vt", "vn", "f", "l", "p", "o", "g", "usemtl", "s", "mtllib"];
                let Some(keyword) = known.into_iter().find(|it| keyword.eq_ignore_ascii_case(it))
                else {
                    return Ok(false);
                };
                return self.statement(Line { keyword, ..line });
            }
            keyword => return Ok(IGNORED.contains(&keyword)),
        }
        Ok(true)
    }

    /// Three more numbers are a colour, by a widespread extension.
    fn position(&mut self, line: Line) -> Result<()> {
        let Document { positions, colors, .. } = &mut self.document;
        let ([x, y, z, r, g, b], count) = line.numbers(3)?;
        if count == 6 {
            colors.resize(positions.len(), Vec4::NAN);
            colors.push(Vec4::new(r, g, b, 1.0));
        }
        positions.push(Vec3::new(x, y, z));
        Ok(())
    }

    fn element(&mut self, line: Line<'a>, topology: Topology) -> Result<()> {
        let document = &mut self.document;
        let first = document.position_indices.len();
        for word in line.words() {
            let counts = [document.positions.len(), document.uvs.len(), document.normals.len()];
            let [position, uv, normal] = corner(word, counts).ok_or_else(|| {
                line.error(format!("`{}` names no vertex", excerpt(word))).hint(
                    "write `v`, `v/vt`, `v//vn` or `v/vt/vn`, counting from 1, or back from -1",
                )
            })?;
            document.position_indices.push(position);
            document.uv_indices.push(uv);
            document.normal_indices.push(normal);
        }
        let count = document.position_indices.len() - first;
        if count < topology.corners() {
            let cause =
                format!("`{}` has {count} of its {} vertices", line.keyword, topology.corners());
            return Err(line.error(cause).hint("complete the line, or export the file again"));
        }
        let [first, count, line] = [first, count, line.number].map(|it| it as u32);
        let element = Element { first, count, smoothing: self.smoothing, line };
        self.part(topology).elements.push(element);
        Ok(())
    }

    /// The part that the statements so far choose.
    fn part(&mut self, topology: Topology) -> &mut Part {
        let Document { groups, materials, .. } = &mut self.document;
        let known = self.current.filter(|&(.., current)| current == topology);
        let (group, part, _) = *self.current.insert(known.unwrap_or_else(|| {
            let group = *self.groups.entry((self.object, self.group)).or_insert_with(|| {
                groups.push(Group { object: self.object, name: self.group, parts: Vec::new() });
                groups.len() - 1
            });
            let material = self.material.map(|line| {
                *self.materials.entry(line.name()).or_insert_with(|| {
                    materials.push(line);
                    Id::new(materials.len() - 1)
                })
            });
            let parts = &mut groups[group].parts;
            let part = *self.parts.entry((group, material, topology)).or_insert_with(|| {
                parts.push(Part { material, topology, elements: Vec::new() });
                parts.len() - 1
            });
            (group, part, topology)
        }));
        &mut groups[group].parts[part]
    }

    fn finish(mut self) -> Result<Document<'a>> {
        if self.document.groups.is_empty() && !self.document.positions.is_empty() {
            self.add_point_cloud();
        }
        let mut document = self.document;
        check_range(&document, "v", document.positions.len(), &document.position_indices)?;
        // Some exporters write these indices even when told to leave the values out.
        if document.uvs.is_empty() {
            document.uv_indices.fill(ABSENT);
        }
        if document.normals.is_empty() {
            document.normal_indices.fill(ABSENT);
        }
        check_range(&document, "vt", document.uvs.len(), &document.uv_indices)?;
        check_range(&document, "vn", document.normals.len(), &document.normal_indices)?;

        let colors = &mut document.colors;
        if colors.is_empty() {
            *colors = self.polypaint;
        }
        if !colors.is_empty() {
            colors.resize(document.positions.len(), Vec4::NAN);
            let is_bytes = colors.iter().any(|color| color.max_element() > 2.0);
            let top = Vec3::splat(if is_bytes { 255.0 } else { 1.0 }).extend(1.0);
            colors.iter_mut().for_each(|color| *color = linear_from_srgb(*color / top));
        }
        Ok(document)
    }

    /// Scanners write bare vertices.
    fn add_point_cloud(&mut self) {
        let document = &mut self.document;
        let count = document.positions.len();
        document.position_indices.extend(0..count as u32);
        document.uv_indices.resize(count, ABSENT);
        document.normal_indices = match document.normals.len() == count {
            true => document.position_indices.clone(),
            false => document.uv_indices.clone(),
        };
        let element = Element { first: 0, count: count as u32, smoothing: 0, line: 1 };
        self.part(Topology::Points).elements.push(element);
    }
}

fn name(line: Line<'_>) -> Result<&str> {
    check_name(line.name()).map_err(|error| error.at_line(line.number))
}

/// Each colour is `MMRRGGBB` in hexadecimal, where `MM` is the sculptor's mask.
fn polypaint(digits: &str) -> impl Iterator<Item = Vec4> {
    digits.as_bytes().as_chunks::<8>().0.iter().map_while(|color| {
        let [_, r, g, b] = u32::from_str_radix(str::from_utf8(color).ok()?, 16).ok()?.to_be_bytes();
        Some(Vec4::from([r, g, b, u8::MAX].map(f32::from)) / 255.0)
    })
}

/// The indices from zero of `v/vt/vn`, given how many of each have come so far.
fn corner(word: &str, counts: [usize; 3]) -> Option<[u32; 3]> {
    let mut indices = [ABSENT; 3];
    for (slot, field) in word.split('/').enumerate().filter(|(_, field)| !field.is_empty()) {
        let (number, count): (i32, _) = (field.parse().ok()?, *counts.get(slot)?);
        indices[slot] = match number {
            0 => ABSENT,
            1.. => number.unsigned_abs() - 1,
            _ => (count as u32).checked_sub(number.unsigned_abs())?,
        };
    }
    (indices[0] != ABSENT).then_some(indices)
}

/// An element may come before its vertices, so this waits for the end of the file.
fn check_range(document: &Document, keyword: &str, count: usize, indices: &[u32]) -> Result<()> {
    let Some(corner) = indices.iter().position(|&it| it != ABSENT && it as usize >= count) else {
        return Ok(());
    };
    let parts = document.groups.iter().flat_map(|group| &group.parts);
    let mut elements = parts.flat_map(|part| &part.elements);
    let line = elements.find(|it| it.corners().contains(&(corner as u32))).map_or(1, |it| it.line);
    let number = indices[corner] + 1;
    Err(Diagnostic::new(format!("this names `{keyword}` number {number}, but there are {count}"))
        .at_line(line as usize)
        .hint("the file may be cut short: copy or export it again"))
}
