//! The view of a data product.

use bytemuck::{CheckedBitPattern, checked};

use super::raw::utf8;
use crate::product::Product;

/// A checked JSON, TOML, RON or CSV file, or a value that a script exported.
#[derive(Debug, Clone)]
pub struct Data(pub(crate) Product);

impl Data {
    /// Reads the value as a `T`. Each call parses it, so keep the result.
    ///
    /// This cannot fail for the type that the build script registered for the file, and only that
    /// type can hold handles to the assets that the file names.
    #[cfg(feature = "serde")]
    pub fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T, crate::DataError> {
        let format = self.format();
        let is_translated = format == DataFormat::Toml;
        let text = if is_translated { utf8(&self.0.header()[1..]) } else { self.text() };
        let value = self.0.resolving_handles(|| crate::decode::decode(format, text));
        value.map_err(|error| error.in_asset(crate::AnyHandle(self.0.link()), !is_translated))
    }

    /// The format of [`text`](Self::text).
    pub fn format(&self) -> DataFormat {
        self.0.header().first().map_or(DataFormat::Json, |&format| checked::cast(format))
    }

    /// The file, with no byte order mark and with `\n` at the end of each line. In CSV, commas
    /// separate the cells.
    pub fn text(&self) -> &str {
        utf8(self.bytes())
    }

    /// The bytes of [`text`](Self::text).
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// The format of a [`Data`] product.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, CheckedBitPattern)]
#[repr(u8)]
#[expect(missing_docs, reason = "these are the formats' own names")]
pub enum DataFormat {
    Json,
    Toml,
    Ron,
    Csv,
}
