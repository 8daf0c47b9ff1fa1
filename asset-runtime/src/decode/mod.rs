//! Reads data as a serde type. The build checks a file with this same code, so the two agree.

mod table;

use std::fmt;

use serde::de::DeserializeOwned;

use crate::{AnyHandle, DataFormat};

/// Reads the text of a data product, which for TOML is the JSON in its header.
pub fn decode<T: DeserializeOwned>(format: DataFormat, text: &str) -> Result<T, DataError> {
    match format {
        DataFormat::Json | DataFormat::Toml => serde_json::from_str(text).map_err(from_json),
        DataFormat::Csv => table::decode(text),
        #[cfg(feature = "ron")]
        DataFormat::Ron => {
            ron::from_str(text).map_err(|error| DataError::new(error.code).at(error.span.end.line))
        }
        #[cfg(not(feature = "ron"))]
        DataFormat::Ron => Err(DataError::new("turn on the `ron` feature of asset-runtime")),
    }
}

fn from_json(error: serde_json::Error) -> DataError {
    let text = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    DataError::new(text.strip_suffix(&place).unwrap_or(&text)).at(error.line())
}

/// Why data does not read as the type that was asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DataError {
    asset: Option<AnyHandle>,
    line: Option<usize>,
    message: String,
}

impl DataError {
    fn new(message: impl fmt::Display) -> Self {
        Self { asset: None, line: None, message: message.to_string() }
    }

    /// Zero stands for no line.
    fn at(self, line: usize) -> Self {
        Self { line: self.line.or((line > 0).then_some(line)), ..self }
    }

    pub(crate) fn in_asset(self, asset: AnyHandle, has_lines: bool) -> Self {
        Self { asset: Some(asset), line: self.line.filter(|_| has_lines), ..self }
    }

    /// The line at fault, counted from 1, where that is known.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause, without its place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.asset, self.line) {
            (Some(asset), Some(line)) => write!(f, "{asset}:{line}: ")?,
            (Some(asset), None) => write!(f, "{asset}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for DataError {}

impl serde::de::Error for DataError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}
