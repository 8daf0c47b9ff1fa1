//! Asset paths: `source?key=value&key=value#label`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

/// A source, some settings and an optional label, as text that a person can write.
///
/// Parsing sorts the settings, composes accents (NFC) and reads either slash as a separator, so a
/// path is the same on every host. Characters that would be ambiguous are written as `%XX`.
///
/// ```
/// use asset_runtime::AssetPath;
///
/// let path: AssetPath = r"ui\what%3F.png?mips=true&max_size=64".parse()?;
/// assert_eq!(path.source(), "ui/what?.png");
/// assert_eq!(path.as_str(), "ui/what%3F.png?max_size=64&mips=true");
/// # Ok::<(), asset_runtime::ParsePathError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetPath(Box<str>);

impl AssetPath {
    /// Joins the parts of a path. `source` is relative to the root, with `/` between folders. Of
    /// two settings with one key, the later counts.
    pub fn new<K: AsRef<str>, V: AsRef<str>>(
        source: &str,
        settings: impl IntoIterator<Item = (K, V)>,
        label: Option<&str>,
    ) -> Self {
        let settings: BTreeMap<String, V> = settings
            .into_iter()
            .map(|(key, value)| (key.as_ref().nfc().collect(), value))
            .collect();
        let mut text = String::with_capacity(source.len());
        push_escaped(&mut text, source, "\\");
        for (index, (key, value)) in settings.iter().enumerate() {
            text.push(if index == 0 { '?' } else { '&' });
            push_escaped(&mut text, key, "&=");
            text.push('=');
            push_escaped(&mut text, value.as_ref(), "&=");
        }
        Self::labelled(text, label)
    }

    /// The path of a source with no settings and no label.
    pub fn plain(source: &str) -> Self {
        Self::new::<&str, &str>(source, [], None)
    }

    /// The same source and settings, with another label or none.
    #[must_use]
    pub fn with_label(&self, label: Option<&str>) -> Self {
        Self::labelled(self.0.split('#').next().unwrap_or_default().into(), label)
    }

    fn labelled(mut text: String, label: Option<&str>) -> Self {
        if let Some(label) = label {
            text.push('#');
            push_escaped(&mut text, label, "");
        }
        Self(text.into())
    }

    pub(crate) fn from_canonical(text: &str) -> Self {
        Self(text.into())
    }

    /// The whole path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The source file, relative to the root.
    pub fn source(&self) -> Cow<'_, str> {
        unescape(Parts::of(&self.0).source)
    }

    /// The settings that the path spells out, sorted by key.
    pub fn settings(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        raw_pairs(Parts::of(&self.0).settings).map(|(key, value)| (unescape(key), unescape(value)))
    }

    /// Which of the source's products the path names.
    pub fn label(&self) -> Option<Cow<'_, str>> {
        Parts::of(&self.0).label.map(unescape)
    }

    /// The line of `build.rhai` that makes the build ship this asset.
    ///
    /// ```
    /// let path: asset_runtime::AssetPath = "ui/logo.png?max_size=64".parse()?;
    /// assert_eq!(path.declaration(), r#"variant("ui/logo.png", #{ max_size: 64 });"#);
    /// # Ok::<(), asset_runtime::ParsePathError>(())
    /// ```
    pub fn declaration(&self) -> String {
        let quote = |text: &str| {
            format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
        };
        let fields: Vec<String> = self
            .settings()
            .map(|(key, value)| {
                let bare_key = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                let bare_value = matches!(&*value, "true" | "false" | "none")
                    || value
                        .parse::<f64>()
                        .is_ok_and(|number| number.is_finite() && number.to_string() == value);
                let spell = |text: &str, bare| if bare { text.to_owned() } else { quote(text) };
                format!("{}: {}", spell(&key, bare_key), spell(&value, bare_value))
            })
            .collect();
        if fields.is_empty() {
            format!("keep({});", quote(&self.source()))
        } else {
            format!("variant({}, #{{ {} }});", quote(&self.source()), fields.join(", "))
        }
    }
}

/// The parts of a path's text, still escaped.
pub(crate) struct Parts<'a> {
    pub source: &'a str,
    pub settings: &'a str,
    pub label: Option<&'a str>,
}

impl<'a> Parts<'a> {
    pub fn of(text: &'a str) -> Self {
        let (rest, label) = text.split_once('#').map_or((text, None), |(a, b)| (a, Some(b)));
        let (source, settings) = rest.split_once('?').unwrap_or((rest, ""));
        Self { source, settings, label }
    }
}

pub(crate) fn raw_pairs(settings: &str) -> impl Iterator<Item = (&str, &str)> {
    settings.split('&').filter_map(|pair| pair.split_once('='))
}

fn push_escaped(text: &mut String, part: &str, also: &str) {
    let is_special =
        |c: char| matches!(c, '%' | '?' | '#') || c.is_ascii_control() || also.contains(c);
    if part.is_ascii() && !part.contains(is_special) {
        return text.push_str(part);
    }
    for c in part.nfc() {
        if is_special(c) {
            write!(text, "%{:02X}", c as u32).expect("a string accepts any text");
        } else {
            text.push(c);
        }
    }
}

fn unescape(part: &str) -> Cow<'_, str> {
    percent_decode_str(part).decode_utf8_lossy()
}

impl FromStr for AssetPath {
    type Err = ParsePathError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fail = |cause: &str| ParsePathError(format!("`{text}` is not an asset path: {cause}"));
        let parts = Parts::of(text);

        let mut names = Vec::new();
        for name in parts.source.split(['/', '\\']).map(unescape) {
            match &*name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or_else(|| fail("it leaves the root"))?),
                _ if name.contains('/') => return Err(fail("write `/` in place of `%2F`")),
                _ => names.push(name),
            }
        }
        if names.is_empty() {
            return Err(fail("it names no file"));
        }

        let mut settings = BTreeMap::new();
        for pair in parts.settings.split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').ok_or_else(|| {
                fail("settings are `key=value`; write a `?` in a file's name as `%3F`")
            })?;
            if settings.insert(unescape(key), unescape(value)).is_some() {
                return Err(fail(&format!("`{key}` is set twice")));
            }
        }
        Ok(Self::new(&names.join("/"), settings, parts.label.map(unescape).as_deref()))
    }
}

impl AsRef<str> for AssetPath {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetPath({:?})", self.0)
    }
}

/// Why some text is not an [`AssetPath`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ParsePathError(String);

impl fmt::Display for ParsePathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParsePathError {}
