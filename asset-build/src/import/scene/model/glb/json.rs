//! The JSON of a GLB. The parts that come by the thousand have types, and the rest are values.

use std::collections::BTreeSet;

use asset_runtime::layout::Span;
use bytemuck::Pod;
use serde::Serialize;
use serde_json::Value;

use crate::import::scene::graph::Props;

/// glTF allows no empty list.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub asset: Value,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub extensions_used: BTreeSet<String>,
    #[serde(skip_serializing_if = "Props::is_empty")]
    pub extensions: Props,
    scene: u32,
    pub scenes: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samplers: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cameras: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<super::clip::Animation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accessors: Vec<Accessor>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buffer_views: Vec<BufferView>,
    pub buffers: Vec<Value>,
}

impl Document {
    pub fn view<T: Pod>(&mut self, span: Span<T>, target: Option<Target>) -> View {
        let range = span.range();
        let view = BufferView {
            buffer: 0,
            byte_offset: range.start,
            byte_length: range.len(),
            target: target.map(|target| target as u32),
        };
        View { index: push(&mut self.buffer_views, view), start: range.start }
    }

    /// Describes `span`, which lies in `view`, as items of `width` numbers each.
    pub fn accessor<T: Component>(&mut self, view: View, span: Span<T>, width: usize) -> usize {
        let accessor = Accessor {
            buffer_view: view.index,
            byte_offset: span.range().start - view.start,
            component_type: T::CODE,
            count: span.len() / width,
            r#type: match width {
                1 => "SCALAR",
                2 => "VEC2",
                3 => "VEC3",
                4 => "VEC4",
                _ => "MAT4",
            },
            min: Vec::new(),
            max: Vec::new(),
        };
        push(&mut self.accessors, accessor)
    }

    /// States the least and the greatest numbers of the accessor that was just added.
    pub fn set_last_range(&mut self, min: &[f32], max: &[f32]) {
        let accessor = self.accessors.last_mut().expect("an accessor was just added");
        accessor.min = min.iter().map(|&it| it.into()).collect();
        accessor.max = max.iter().map(|&it| it.into()).collect();
    }
}

/// Adds an item to a list, and gives its index.
pub(super) fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

/// An object that leaves out what glTF wants absent: null, and empty text, lists and objects.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(super) struct Object(pub Props);

impl Object {
    pub fn named(name: &str, props: &Props) -> Self {
        Self::default().with("name", name).with("extras", props.clone())
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        match value.into() {
            Value::Null => {}
            Value::String(text) if text.is_empty() => {}
            Value::Array(list) if list.is_empty() => {}
            Value::Object(object) if object.is_empty() => {}
            value => drop(self.0.insert(key.into(), value)),
        }
        self
    }

    /// Leaves out a value that equals glTF's default.
    pub fn unless<T: PartialEq + Into<Value>>(self, key: &str, value: T, default: T) -> Self {
        self.with(key, (value != default).then_some(value))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub index: usize,
    start: usize,
}

/// What a view is bound as, by OpenGL's numbers.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices = 34962,
    Indices = 34963,
}

/// A type of number that an accessor can hold.
pub(super) trait Component: Pod {
    /// As in OpenGL.
    const CODE: u32;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BufferView {
    buffer: u32,
    byte_offset: usize,
    byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    byte_offset: usize,
    component_type: u32,
    count: usize,
    r#type: &'static str,
    /// Widened, so that a reader that keeps doubles finds them equal to the data too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    max: Vec<f64>,
}
