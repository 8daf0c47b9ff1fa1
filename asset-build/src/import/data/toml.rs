//! Translates TOML to JSON, and writes a script's value as TOML.

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::REMEDY;
use crate::diagnostic::{Diagnostic, Result};

/// JSON with a line for each key and value, so that an error in it leads back to the TOML.
pub(super) struct Json {
    pub text: String,
    /// The offset in the TOML that each line came from.
    origins: Vec<usize>,
}

impl Json {
    pub fn new(toml: &str) -> Result<Self> {
        let table = DeTable::parse(toml).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            Diagnostic::new(error.message())
                .at_offset(toml, offset)
                .hint(REMEDY)
                .unmask_lookalike(toml)
        })?;
        let mut json = Self { text: String::new(), origins: Vec::new() };
        json.add(&Spanned::new(0..0, DeValue::Table(table.into_inner()))).map_err(|offset| {
            Diagnostic::new("the game cannot read this number")
                .at_offset(toml, offset)
                .hint("give a finite number that fits in 64 bits")
        })?;
        Ok(json)
    }

    /// The offset in the TOML behind a line of the JSON, counted from 1.
    pub fn origin(&self, line: usize) -> usize {
        self.origins[line.min(self.origins.len()) - 1]
    }

    /// Fails with the offset of a number that JSON cannot hold.
    fn add(&mut self, value: &Spanned<DeValue>) -> Result<(), usize> {
        let offset = value.span().start;
        let scalar: Value = match value.get_ref() {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::Datetime(time) => time.to_string().into(),
            DeValue::Integer(number) => {
                let number = i128::from_str_radix(number.as_str(), number.radix()).ok();
                number.and_then(serde_json::Number::from_i128).ok_or(offset)?.into()
            }
            DeValue::Float(number) => number
                .as_str()
                .parse()
                .ok()
                .and_then(serde_json::Number::from_f64)
                .ok_or(offset)?
                .into(),
            DeValue::Array(items) => {
                return self.add_list(["[", "]"], offset, items.iter().map(|item| (None, item)));
            }
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                let entries = entries.into_iter().map(|(key, value)| (Some(key), value));
                return self.add_list(["{", "}"], offset, entries);
            }
        };
        self.add_line(&scalar.to_string(), offset);
        Ok(())
    }

    fn add_list<'a>(
        &mut self,
        [open, close]: [&str; 2],
        offset: usize,
        entries: impl Iterator<Item = (Option<&'a Spanned<DeString<'a>>>, &'a Spanned<DeValue<'a>>)>,
    ) -> Result<(), usize> {
        self.add_line(open, offset);
        for (index, (key, value)) in entries.enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            if let Some(key) = key {
                self.add_line(
                    &format!("{}:", Value::from(key.get_ref().as_ref())),
                    key.span().start,
                );
            }
            self.add(value)?;
        }
        // A missing field is reported at the end, so that leads back to the table's heading.
        self.add_line(close, offset);
        Ok(())
    }

    /// The parser looks one byte past a value before it reports it, hence the space.
    fn add_line(&mut self, text: &str, origin: usize) {
        if !self.origins.is_empty() {
            self.text += " \n";
        }
        self.text += text;
        self.origins.push(origin);
    }
}

pub(super) fn write(value: &Value) -> Result<String> {
    toml::to_string(value).map_err(|error| {
        Diagnostic::new(format!("cannot write the value as TOML: {error}"))
            .hint("return a map with no `()` in it, or end the name with `.json`")
    })
}
