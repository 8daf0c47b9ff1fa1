//! Reads the tidy CSV that the build writes, as a sequence of rows.
//!
//! A cell has no type of its own: `007` is text to a `String` and seven to a `u8`. Nor does a table
//! know whether it has a header. It has one if its rows are read as structs or maps.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::DataError;

type Result<T> = std::result::Result<T, DataError>;
type Record<'a> = Vec<Cow<'a, str>>;

pub(super) fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut table = Table { text, rest: text, row_start: 0, header: None, ended: false };
    let value = T::deserialize(Whole(&mut table)).and_then(|value| match table.next_record() {
        Some(_) => Err(DataError::new("the table has more rows than the type")),
        None => Ok(value),
    });
    value.map_err(|error| error.at(1 + text[..table.row_start].matches('\n').count()))
}

struct Table<'a> {
    text: &'a str,
    rest: &'a str,
    row_start: usize,
    header: Option<Record<'a>>,
    /// The row that was asked for turned out to be a header with nothing below it.
    ended: bool,
}

impl<'a> Table<'a> {
    fn next_record(&mut self) -> Option<Record<'a>> {
        self.rest = Some(self.rest.trim_start_matches('\n')).filter(|rest| !rest.is_empty())?;
        self.row_start = self.text.len() - self.rest.len();
        let mut record = Vec::new();
        loop {
            let mut quoted = false;
            let end = self.rest.bytes().position(|byte| {
                quoted ^= byte == b'"';
                !quoted && matches!(byte, b',' | b'\n')
            })?;
            let (cell, rest) = self.rest.split_at(end);
            let inner = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            record.push(inner.map_or(cell.into(), |inner| inner.replace("\"\"", "\"").into()));
            self.rest = &rest[1..];
            if rest.starts_with('\n') {
                return Some(record);
            }
        }
    }

    /// Spreadsheets leave empty rows behind.
    fn next_filled_record(&mut self) -> Option<Record<'a>> {
        std::iter::from_fn(|| self.next_record()).find(is_filled)
    }

    /// Takes the first filled row as the header, and returns the one after it.
    fn take_header(&mut self, first: Record<'a>) -> Result<Option<Record<'a>>> {
        let header = Some(first).filter(is_filled).or_else(|| self.next_filled_record());
        let header = self.header.insert(header.unwrap_or_default());
        let mut seen = BTreeSet::new();
        let mut names = header.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        match names.find(|name| !seen.insert(*name)) {
            Some(name) => Err(DataError::new(format!("two columns are called `{name}`"))),
            None => Ok(self.next_filled_record()),
        }
    }
}

fn is_filled(record: &Record) -> bool {
    record.iter().any(|cell| !cell.trim().is_empty())
}

impl<'de> SeqAccess<'de> for Table<'_> {
    type Error = DataError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let record =
            if self.header.is_some() { self.next_filled_record() } else { self.next_record() };
        let Some(record) = record else { return Ok(None) };
        let row = seed.deserialize(Row { table: self, record });
        if self.ended { Ok(None) } else { row.map(Some) }
    }
}

macro_rules! see_through_newtypes {
    () => {
        fn deserialize_newtype_struct<V: Visitor<'de>>(
            self,
            _: &str,
            visitor: V,
        ) -> Result<V::Value> {
            visitor.visit_newtype_struct(self)
        }
    };
}

struct Whole<'t, 'a>(&'t mut Table<'a>);

impl<'de> Deserializer<'de> for Whole<'_, '_> {
    type Error = DataError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.0)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, _: &[&str], _: V) -> Result<V::Value> {
        Err(DataError::new(format!("a table is a list of rows, so read it as `Vec<{name}>`")))
    }

    see_through_newtypes!();

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Row<'t, 'a> {
    table: &'t mut Table<'a>,
    record: Record<'a>,
}

impl<'de> Deserializer<'de> for Row<'_, '_> {
    type Error = DataError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let Self { table, mut record } = self;
        if table.header.is_none() {
            let below = table.take_header(record)?;
            table.ended = below.is_none();
            record = below.ok_or_else(|| DataError::new("the table has no rows"))?;
        }
        let columns = table.header.iter().flatten().map(|name| name.trim()).zip(&record);
        let columns = columns.filter(|(name, text)| !(name.is_empty() && text.is_empty()));
        // A struct passes over such cells, but in a map each would replace the one before.
        if fields.is_empty() && columns.clone().filter(|(name, _)| name.is_empty()).count() > 1 {
            return Err(DataError::new("the first row leaves several of these cells unnamed"));
        }
        let entries = columns.map(|(name, text)| {
            (field_for(name, fields), Cell { column: Column::Named(name), text })
        });
        visitor.visit_map(MapDeserializer::new(entries))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let cells = self.record.iter().zip(1..);
        let cells = cells.map(|(text, number)| Cell { column: Column::Numbered(number), text });
        SeqDeserializer::new(cells).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    see_through_newtypes!();

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct map enum identifier ignored_any
    }
}

/// The column `Hit Points` fills the field `hit_points`.
fn field_for<'a>(column: &'a str, fields: &[&'a str]) -> &'a str {
    if fields.contains(&column) {
        return column;
    }
    let plain = column.replace([' ', '-'], "_");
    fields.iter().find(|field| field.eq_ignore_ascii_case(&plain)).unwrap_or(&column)
}

#[derive(Clone, Copy)]
enum Column<'a> {
    Named(&'a str),
    Numbered(usize),
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    column: Column<'a>,
    text: &'a str,
}

impl Cell<'_> {
    fn parse<T: std::str::FromStr>(self) -> Result<T> {
        self.text.trim().to_ascii_lowercase().parse().map_err(|_| {
            let column = match self.column {
                Column::Named(name) => format!("`{name}`"),
                Column::Numbered(number) => number.to_string(),
            };
            let expected = std::any::type_name::<T>();
            DataError::new(format!("column {column} holds `{}`, expected {expected}", self.text))
        })
    }
}

impl<'de> IntoDeserializer<'de, DataError> for Cell<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_as {
    ($($deserialize:ident => $visit:ident,)*) => {
        $(fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.parse()?)
        })*
    };
}

macro_rules! take_as_text {
    ($($deserialize:ident)*) => {
        $(fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.visit_str(self.text)
        })*
    };
}

impl<'de> Deserializer<'de> for Cell<'_> {
    type Error = DataError;

    /// With no type to go by, only what JSON would take as a number is one, so `007` stays text.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.text.trim();
        match text.parse::<serde_json::Number>() {
            Ok(number) => match (number.as_i64(), number.as_u64(), number.as_f64()) {
                (Some(integer), ..) => visitor.visit_i64(integer),
                (_, Some(integer), _) => visitor.visit_u64(integer),
                (.., Some(float)) if text.contains(['.', 'e', 'E']) => visitor.visit_f64(float),
                _ => visitor.visit_str(self.text),
            },
            Err(_) if text.eq_ignore_ascii_case("true") => visitor.visit_bool(true),
            Err(_) if text.eq_ignore_ascii_case("false") => visitor.visit_bool(false),
            Err(_) => visitor.visit_str(self.text),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.text.trim().is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.text.trim().into_deserializer())
    }

    parse_as! {
        deserialize_bool => visit_bool,
        deserialize_i8 => visit_i8,
        deserialize_i16 => visit_i16,
        deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64,
        deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8,
        deserialize_u16 => visit_u16,
        deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64,
        deserialize_u128 => visit_u128,
        deserialize_f32 => visit_f32,
        deserialize_f64 => visit_f64,
    }

    take_as_text!(deserialize_char deserialize_str deserialize_string deserialize_identifier);

    see_through_newtypes!();

    forward_to_deserialize_any! {
        bytes byte_buf unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}
