//! User-defined properties.

use serde_json::Value;
use ufbx::{PropFlags, PropType};

use crate::import::scene::graph::Props;

/// Where 3ds Max puts the text of an object's "User Defined" tab.
const MAX_TEXT: &str = "UDP3DSMAX";

/// What exporters mark as the user's, but write for themselves.
const EXPORTERS_OWN: [&str; 5] =
    ["currentUVSet", "MaxHandle", "lockInfluenceWeights", "filmboxTypeID", "COLLADA_ID"];

pub(super) fn of(source: &ufbx::Props) -> Props {
    let mut props = Props::new();
    for prop in source.props.iter().filter(|prop| prop.flags.has_any(PropFlags::USER_DEFINED)) {
        let name: &str = &prop.name;
        if name == MAX_TEXT {
            props.extend(max_lines(&prop.value_str));
        } else if !EXPORTERS_OWN.contains(&name) && !name.contains('|') {
            props.extend(value(prop).map(|value| (name.to_owned(), value)));
        }
    }
    props
}

/// Adds what FBX states of a node and the graph has no other place for.
pub(super) fn of_node(node: &ufbx::Node) -> Props {
    let mut props = of(&node.element.props);
    if !node.visible {
        props.entry("visible").or_insert(false.into());
    }
    let group = node.parent.as_ref().filter(|it| it.attrib_type == ufbx::ElementType::LodGroup);
    if let Some(first) = group.and_then(|group| group.children.first()) {
        // Siblings are numbered in a run.
        let level = node.element.typed_id.saturating_sub(first.element.typed_id);
        props.entry("lod").or_insert(level.into());
    }
    props
}

fn value(prop: &ufbx::Prop) -> Option<Value> {
    let ufbx::Vec4 { x, y, z, w } = prop.value_vec4;
    let has = |flag| prop.flags.has_any(flag);
    Some(match prop.type_ {
        PropType::Boolean => (prop.value_int != 0).into(),
        // An enumeration lists its choices after its number.
        PropType::Integer => {
            let choices = prop.value_str.split('~').filter(|_| !prop.value_str.is_empty());
            let choice = (0..).zip(choices).find(|&(index, _)| index == prop.value_int);
            choice.map_or(prop.value_int.into(), |(_, choice)| choice.into())
        }
        // Any further numbers are the limits of its slider.
        PropType::Number | PropType::Distance => x.into(),
        PropType::String | PropType::DateTime => (*prop.value_str).into(),
        PropType::Compound | PropType::Blob | PropType::Reference => return None,
        _ if has(PropFlags::VALUE_VEC4) => [x, y, z, w].into(),
        _ if has(PropFlags::VALUE_VEC3) => [x, y, z].into(),
        _ if has(PropFlags::VALUE_VEC2) => [x, y].into(),
        _ if has(PropFlags::VALUE_REAL) => x.into(),
        _ if has(PropFlags::VALUE_STR) => (*prop.value_str).into(),
        _ => return None,
    })
}

/// Lines of `key = value`. A line with only a key is true.
fn max_lines(text: &str) -> Props {
    let text = text.replace("&cr;", "\n").replace("&lf;", "\n");
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let entry = |line: &str| {
        let (key, value) = line.split_once('=').unwrap_or((line, "true"));
        let value = value.trim();
        (key.trim().to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into()))
    };
    lines.map(entry).collect()
}
