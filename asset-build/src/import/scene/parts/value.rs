//! Untyped values, as scripts and sidecars state them, and how they are read as typed ones.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use asset_runtime::AssetPath;
use glam::{Quat, Vec3, Vec4};

use super::manifest::Group;
use super::prefab::Entity;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{
    Camera, Clip, Id, Light, Material, Mesh, Node, Props, Transform,
};

/// Plain data that may hold handles.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Item(Item),
    Asset(AssetPath),
}

/// A mesh, and a position among its primitives.
pub(crate) type PrimitiveId = (Id<Mesh>, usize);

/// A prefab, and one of its entities.
pub(crate) type EntityId = (Id<Group>, Id<Entity>);

/// Calls a macro with each kind of [`Item`]: its variant, the type of its id, and its noun.
macro_rules! for_items {
    ($then:ident) => {
        $then! {
            Node(Id<Node>) "a node",
            Mesh(Id<Mesh>) "a node's mesh",
            Primitive(PrimitiveId) "a primitive",
            Material(Id<Material>) "a material",
            Light(Id<Light>) "a light",
            Camera(Id<Camera>) "a camera",
            Clip(Id<Clip>) "a clip",
            Group(Id<Group>) "a group",
            Entity(EntityId) "an entity",
        }
    };
}
pub(crate) use for_items;

macro_rules! declare_items {
    ($($variant:ident($id:ty) $noun:literal,)*) => {
        /// Something in the scene or in its manifest.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub(crate) enum Item {
            $($variant($id),)*
        }

        impl Item {
            fn noun(self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $noun,)*
                }
            }
        }

        $(impl From<$id> for Value {
            fn from(id: $id) -> Self {
                Self::Item(Item::$variant(id))
            }
        }

        impl TryFrom<&Value> for $id {
            type Error = Diagnostic;

            fn try_from(value: &Value) -> Result<Self> {
                match value {
                    Value::Item(Item::$variant(id)) => Ok(*id),
                    _ => Err(value.expected($noun)),
                }
            }
        })*
    };
}
for_items!(declare_items);

impl Value {
    /// Half of what the game's JSON reader accepts.
    const MAX_DEPTH: usize = 64;

    /// The depth of what a list or a map at `depth` holds.
    pub fn deeper(depth: usize) -> Result<usize> {
        if depth == Self::MAX_DEPTH {
            let error = format!("the value is nested more than {} levels deep", Self::MAX_DEPTH);
            return Err(Diagnostic::new(error).hint("flatten it"));
        }
        Ok(depth + 1)
    }

    /// The error for a value that is not `what` it should be.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self {
            Self::Unit => "nothing".into(),
            Self::Bool(value) => format!("`{value}`"),
            Self::Int(number) => format!("`{number}`"),
            Self::Float(number) => format!("`{number:?}`"),
            Self::Text(text) => format!("the text `{text}`"),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Map(_) => "a map".into(),
            Self::Item(item) => item.noun().into(),
            Self::Asset(path) => format!("the asset `{path}`"),
        };
        Diagnostic::new(format!("expected {what}, found {found}"))
    }

    /// The error for a handle where only plain data can go.
    pub fn not_data(&self) -> Diagnostic {
        self.expected("plain data").hint("store its `name`, or another of its properties")
    }

    pub fn map<const N: usize>(entries: [(&str, Self); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The box around some points, or nothing if there are none.
    pub fn bounds(points: impl Iterator<Item = Vec3>) -> Self {
        let mut points = points.peekable();
        let corners = points.peek().is_some().then(|| super::bounds(points));
        let describe = |(min, max): (Vec3, Vec3)| {
            let (center, size) = (min.midpoint(max).into(), (max - min).into());
            Self::map([
                ("min", min.into()),
                ("max", max.into()),
                ("center", center),
                ("size", size),
            ])
        };
        corners.map(describe).into()
    }

    /// Reads an item of one kind, or nothing.
    pub fn optional<T: for<'a> TryFrom<&'a Self, Error = Diagnostic>>(&self) -> Result<Option<T>> {
        (*self != Self::Unit).then(|| T::try_from(self)).transpose()
    }

    pub fn flag(&self) -> Result<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(self.expected("`true` or `false`")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(self.expected("text")),
        }
    }

    pub fn list(&self) -> Result<&[Value]> {
        match self {
            Self::List(items) => Ok(items),
            _ => Err(self.expected("a list")),
        }
    }

    pub fn float(&self) -> Result<f64> {
        match *self {
            Self::Int(number) => Ok(number as f64),
            Self::Float(number) => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn number(&self) -> Result<f32> {
        let number = self.float()? as f32;
        if number.is_finite() { Ok(number) } else { Err(self.expected("a finite number")) }
    }

    pub fn magnitude(&self) -> Result<f32> {
        let number = self.number().ok().filter(|&number| number >= 0.0);
        number.ok_or_else(|| self.expected("a number, zero or more"))
    }

    /// A number from 0 to 1.
    pub fn fraction(&self) -> Result<f32> {
        let number = self.number().ok().filter(|number| (0.0..=1.0).contains(number));
        number.ok_or_else(|| self.expected("a number from 0 to 1"))
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<u32> {
        let count = if let Self::Int(count) = *self { u32::try_from(count).ok() } else { None };
        count.filter(|count| range.contains(count)).ok_or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// Reads each item of a list of `N` numbers.
    pub fn numbers<const N: usize>(&self, read: fn(&Self) -> Result<f32>) -> Result<[f32; N]> {
        let wrong = || self.expected(&format!("a list of {N} numbers"));
        let items = self.list().map_err(|_| wrong())?;
        items.iter().map(read).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| wrong())
    }

    pub fn vector(&self) -> Result<Vec3> {
        self.numbers(Self::number).map(Vec3::from)
    }

    /// One number for each axis, or one for all.
    pub fn scale(&self) -> Result<Vec3> {
        self.number().map(Vec3::splat).or_else(|_| self.vector())
    }

    pub fn rotation(&self) -> Result<Quat> {
        let rotation = Quat::from_array(self.numbers(Self::number)?);
        // Leaving a unit quaternion alone lets a script write back exactly what it read.
        match rotation.length() {
            length if (length - 1.0).abs() < 1e-6 => Ok(rotation),
            length if length.is_normal() => Ok(rotation / length),
            _ => Err(Diagnostic::new("this is not a rotation").hint("no turn is [0, 0, 0, 1]")),
        }
    }

    pub fn transform(self) -> Result<Transform> {
        let mut transform = Transform::IDENTITY;
        let mut options = Options::new(self)?;
        options.update("translation", &mut transform.translation, |value| value.vector())?;
        options.update("rotation", &mut transform.rotation, |value| value.rotation())?;
        options.update("scale", &mut transform.scale, |value| value.scale())?;
        let hint = "a transform has `translation`, `rotation` and `scale`";
        options.finish().map_err(|error| error.hint(hint))?;
        Ok(transform)
    }

    /// Writes JSON. `handle` gives the text of an item or an asset.
    pub fn json(
        &self,
        handle: &mut dyn FnMut(&Self) -> Result<String>,
    ) -> Result<serde_json::Value> {
        Ok(match self {
            Self::Unit => serde_json::Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) if number.is_finite() => (*number).into(),
            Self::Float(_) => return Err(self.expected("a finite number")),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => {
                items.iter().map(|item| item.json(handle)).collect::<Result<_>>()?
            }
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, item)| Ok((key, item.json(handle)?)));
                entries.collect::<Result<_>>()?
            }
            Self::Item(_) | Self::Asset(_) => handle(self)?.into(),
        })
    }
}

/// As the shortest decimal that reads back the same, so that 0.1 does not become 0.10000000149.
impl From<f32> for Value {
    fn from(number: f32) -> Self {
        let number = number + 0.0;
        let is_whole = f32::from(number as i16) == number;
        let short = (!is_whole).then(|| number.to_string().parse().ok()).flatten();
        Self::Float(short.unwrap_or(number.into()))
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Unit
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        vector.to_array().into()
    }
}

impl From<Vec4> for Value {
    fn from(vector: Vec4) -> Self {
        vector.to_array().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unit, T::into)
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(T::into).collect())
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Self {
        numbers.into_iter().collect()
    }
}

impl From<Transform> for Value {
    fn from(transform: Transform) -> Self {
        Self::map([
            ("translation", transform.translation.into()),
            ("rotation", transform.rotation.to_array().into()),
            ("scale", transform.scale.into()),
        ])
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Unit,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => (number.as_i64().map(Self::Int))
                .unwrap_or_else(|| Self::Float(number.as_f64().unwrap_or_default())),
            Json::String(text) => Self::Text(text.clone()),
            Json::Array(items) => items.iter().collect(),
            Json::Object(entries) => entries.into(),
        }
    }
}

impl From<&Props> for Value {
    fn from(props: &Props) -> Self {
        Self::Map(props.iter().map(|(key, value)| (key.clone(), value.into())).collect())
    }
}

/// A map whose keys are read one by one. A key that nothing read is an error.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// Each with its line, if it has one of its own.
    entries: BTreeMap<String, (Value, Option<usize>)>,
    known: Vec<&'static str>,
}

impl Options {
    pub fn new(value: Value) -> Result<Self> {
        let Value::Map(entries) = value else { return Err(value.expected("a map")) };
        Ok(entries.into_iter().map(|(key, value)| (key, value, None)).collect())
    }

    /// Like [`Self::new`], but nothing stands for no options.
    pub fn or_none(value: Value) -> Result<Self> {
        if value == Value::Unit { Ok(Self::default()) } else { Self::new(value) }
    }

    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.entries.insert(key.into(), (value, None));
        self
    }

    /// Hands on the keys that are left.
    pub fn take_rest(&mut self) -> Self {
        std::mem::take(self)
    }

    /// Like [`Self::take`], but the key must be present.
    pub fn require<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        self.take(key, read)?.ok_or_else(|| Diagnostic::new(format!("`{key}` is missing")))
    }

    pub fn take<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let Some((value, line)) = self.entries.remove(key) else { return Ok(None) };
        read(value).map(Some).map_err(|error| on_line(error.context(format!("`{key}`")), line))
    }

    /// Replaces `field` if the key is present.
    pub fn update<T>(
        &mut self,
        key: &'static str,
        field: &mut T,
        read: impl FnOnce(Value) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.take(key, read)? {
            *field = value;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let Some((key, (_, line))) = self.entries.pop_first() else { return Ok(()) };
        let error = Diagnostic::new(format!("unknown option `{key}`")).suggest(&key, self.known);
        Err(on_line(error, line))
    }
}

impl FromIterator<(String, Value, Option<usize>)> for Options {
    fn from_iter<I: IntoIterator<Item = (String, Value, Option<usize>)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(key, value, line)| (key, (value, line)));
        Self { entries: entries.collect(), known: Vec::new() }
    }
}

/// Adds a line, unless the error has a more precise one.
fn on_line(error: Diagnostic, line: Option<usize>) -> Diagnostic {
    match line {
        Some(line) if error.line().is_none() => error.at_line(line),
        _ => error,
    }
}
