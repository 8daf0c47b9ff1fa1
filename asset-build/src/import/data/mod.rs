//! Checks JSON, TOML, RON and CSV, and carries their values to and from scripts.

mod csv;
mod ron;
mod toml;

use asset_runtime::internal::decode;
use asset_runtime::{AssetPath, DataError, DataFormat, Kind, layout};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::schema::Schema;
use super::{Product, text_with_lf};
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;

/// The extension of `path` tells the format.
pub(crate) fn import(path: &SourcePath, bytes: &[u8], schema: Option<&Schema>) -> Result<Product> {
    let file = File::new(path, bytes)?;
    match file.format {
        // Reading JSON as `IgnoredAny` would skip the checks of numbers, escapes and depth.
        DataFormat::Json | DataFormat::Toml => drop(file.read::<Value>()?),
        DataFormat::Ron => drop(file.read::<IgnoredAny>()?),
        DataFormat::Csv => {}
    }
    let references = schema.map(|schema| {
        let checked = schema.check(file.format, file.readable());
        checked.map_err(|error| file.place(&error, schema.explain(&error)))
    });
    Ok(Product {
        references: references.transpose()?.unwrap_or_default(),
        header: layout::data::header(file.format, file.json.as_ref().map_or("", |json| &json.text)),
        ..Product::new(Kind::Data, file.text.into())
    })
}

/// The first line of a product that holds `handle` as a whole value, for an error about it.
pub(crate) fn line_of_handle(product: &[u8], handle: &AssetPath) -> Option<usize> {
    let holds =
        |line: &str| line.split(['"', '\'', ',']).any(|value| value.parse().as_ref() == Ok(handle));
    Some(str::from_utf8(product).ok()?.lines().position(holds)? + 1)
}

/// Parses a data file for a script.
pub(crate) fn parse(path: &SourcePath, bytes: &[u8]) -> Result<Value> {
    let file = File::new(path, bytes)?;
    match file.format {
        DataFormat::Ron => file.read::<IgnoredAny>().and_then(|_| ron::parse(&file.text)),
        _ => file.read(),
    }
}

/// Writes a script's value in the format that the extension of `path` tells.
pub(crate) fn write(path: &SourcePath, value: &Value) -> Result<Vec<u8>> {
    match format_of(path)? {
        DataFormat::Json => Ok(format!("{value:#}\n").into()),
        DataFormat::Toml => toml::write(value).map(Vec::from),
        DataFormat::Ron => ron::write(value).map(Vec::from),
        DataFormat::Csv => csv::write(value),
    }
}

fn format_of(path: &SourcePath) -> Result<DataFormat> {
    match &*path.extension() {
        "json" => Ok(DataFormat::Json),
        "toml" => Ok(DataFormat::Toml),
        "ron" => Ok(DataFormat::Ron),
        "csv" => Ok(DataFormat::Csv),
        _ => Err(Diagnostic::new(format!("the name `{path}` tells no data format"))
            .hint("end it with `.json`, `.toml`, `.ron` or `.csv`")),
    }
}

/// A data file in the form that ships.
struct File {
    format: DataFormat,
    text: String,
    /// What the game reads in place of TOML.
    json: Option<toml::Json>,
}

impl File {
    fn new(path: &SourcePath, bytes: &[u8]) -> Result<Self> {
        let format = format_of(path)?;
        let text = text_with_lf(bytes)?;
        let text = match format {
            DataFormat::Csv => csv::tidy(&text)?,
            DataFormat::Json => strict_json(text)?,
            DataFormat::Toml | DataFormat::Ron => text,
        };
        let json = (format == DataFormat::Toml).then(|| toml::Json::new(&text)).transpose()?;
        Ok(Self { format, text, json })
    }

    fn readable(&self) -> &str {
        self.json.as_ref().map_or(&self.text, |json| &json.text)
    }

    fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        decode(self.format, self.readable()).map_err(|error| {
            let hint = match self.format {
                _ if error.message().contains("recursion limit") => "nest the values less deeply",
                DataFormat::Csv => "name each column once in the first row, with no title above",
                _ => REMEDY,
            };
            self.place(&error, Diagnostic::new(error.message()).hint(hint))
                .unmask_lookalike(&self.text)
        })
    }

    fn place(&self, error: &DataError, diagnostic: Diagnostic) -> Diagnostic {
        match (error.line(), &self.json) {
            (Some(line), Some(json)) => diagnostic.at_offset(&self.text, json.origin(line)),
            (Some(line), None) => diagnostic.at_line(line),
            (None, _) => diagnostic,
        }
    }
}

/// Blanks comments and commas after a last item, which many engines and editors allow.
fn strict_json(text: String) -> Result<String> {
    let mut strict = text.clone().into_bytes();
    if json_strip_comments::strip_slice(&mut strict).is_err() {
        // The parser finds the stray slash too, and tells its line.
        return Ok(text);
    }
    // Block comments lost their line ends.
    text.match_indices('\n').for_each(|(offset, _)| strict[offset] = b'\n');
    Ok(String::from_utf8(strict)?)
}

const REMEDY: &str = "correct the file, or ship it unchecked with `kind = \"text\"`";
