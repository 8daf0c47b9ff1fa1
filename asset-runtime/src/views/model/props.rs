//! The properties that artists attach to the parts of a scene.

use std::fmt;

/// User-defined properties: glTF's `extras`, or FBX's user properties, as a JSON object.
///
/// Each read parses the text, so read them once, when the scene is spawned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Props<'a>(&'a str);

impl<'a> Props<'a> {
    /// Products store an object without properties as no text at all.
    pub(crate) fn new(json: &'a str) -> Self {
        Self(json)
    }

    /// Whether there are no properties.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The whole object as JSON.
    pub fn json(&self) -> &'a str {
        if self.is_empty() { "{}" } else { self.0 }
    }

    /// One property, if it is there and is a `T`.
    #[cfg(feature = "serde")]
    pub fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        let mut object: serde_json::Map<_, _> = self.parse().ok()?;
        serde_json::from_value(object.remove(key)?).ok()
    }

    /// The whole object as a type of the game's own.
    #[cfg(feature = "serde")]
    pub fn parse<T: serde::Deserialize<'a>>(&self) -> serde_json::Result<T> {
        serde_json::from_str(self.json())
    }
}

impl fmt::Debug for Props<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.json())
    }
}
