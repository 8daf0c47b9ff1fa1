//! Typed settings, and how they are read from and written as text.
//!
//! Rhai, TOML and asset paths all hand a value over as text, so each setting has one parser and
//! one canonical spelling. A list is its items with commas between them, and the entries of a
//! table are separate keys, such as `defines.SHADOWS`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use crate::diagnostic::{Diagnostic, Result};

/// The value that clears a key.
pub(crate) const NONE: &str = "none";

/// The values that a setting takes, as an editor offers them.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Form {
    Flag,
    Whole { least: u32 },
    Number,
    Text,
    Choice(&'static [&'static str]),
    List(&'static Form),
    Table(&'static Form),
}

/// What an editor tells of one setting.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Description {
    pub key: &'static str,
    pub doc: &'static str,
    pub form: Form,
    pub value: serde_json::Value,
}

/// The value of one setting.
pub(crate) trait Value: Sized {
    const FORM: Form;

    fn parse(text: &str) -> Result<Self>;

    /// The canonical spelling, which `parse` reads back as an equal value.
    fn spell(&self) -> String;
}

/// One field of a settings struct: a [`Value`], or a [`Table`] of them.
pub(crate) trait Field {
    const FORM: Form;

    /// `entry` is the part of the key after its first dot.
    fn set(&mut self, entry: Option<&str>, text: &str) -> Result<()>;

    fn list(&self, key: &str, pairs: &mut Pairs);
}

/// Keys and the canonical spellings of their values.
pub(crate) type Pairs = BTreeMap<String, String>;

/// The settings of one kind of source. Declare them with [`settings!`].
pub(crate) trait Settings {
    fn keys(&self) -> &'static [&'static str];

    /// Sets one of the keys, or an entry of it.
    fn set(&mut self, key: &str, text: &str) -> Result<()>;

    fn pairs(&self) -> Pairs;

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn describe(&self) -> Vec<Description>;
}

/// Declares a settings struct. Each field's name is its key, and has a default and a doc
/// comment, which editors show to users.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        $vis struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::settings::Settings for $name {
            fn keys(&self) -> &'static [&'static str] {
                &[$(stringify!($field)),*]
            }

            fn set(&mut self, key: &str, text: &str) -> $crate::diagnostic::Result<()> {
                let (field, entry) = key.split_once('.').map_or((key, None), |(a, b)| (a, Some(b)));
                match field {
                    $(stringify!($field) => $crate::settings::Field::set(&mut self.$field, entry, text)
                        .map_err(|error| error.context(format_args!("setting `{key}`"))),)*
                    _ => Err($crate::settings::unknown_key(key, self.keys())),
                }
            }

            fn pairs(&self) -> $crate::settings::Pairs {
                let mut pairs = $crate::settings::Pairs::new();
                $($crate::settings::Field::list(&self.$field, stringify!($field), &mut pairs);)*
                pairs
            }

            fn describe(&self) -> Vec<$crate::settings::Description> {
                vec![$($crate::settings::Description {
                    key: stringify!($field),
                    doc: concat!($($doc),+).trim(),
                    form: <$type as $crate::settings::Field>::FORM,
                    value: serde_json::json!(self.$field),
                }),*]
            }
        }
    };
}
pub(crate) use settings;

/// Declares an enum whose values are words.
macro_rules! choices {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {
            $($(#[$choice_meta:meta])* $choice:ident = $word:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        $vis enum $name {
            $($(#[$choice_meta])* #[serde(rename = $word)] $choice,)*
        }

        $crate::settings::words!($name { $($choice = $word,)* });
    };
}
pub(crate) use choices;

/// Gives each value of an enum its word.
macro_rules! words {
    ($name:ident { $($choice:ident = $word:literal,)* }) => {
        impl $crate::settings::Value for $name {
            const FORM: $crate::settings::Form = $crate::settings::Form::Choice(&[$($word),*]);

            fn parse(text: &str) -> $crate::diagnostic::Result<Self> {
                match text {
                    $($word => Ok(Self::$choice),)*
                    _ => Err($crate::diagnostic::Diagnostic::new(format!("unknown value `{text}`"))
                        .suggest(text, [$($word),*])),
                }
            }

            fn spell(&self) -> String {
                match self {
                    $(Self::$choice => $word.into(),)*
                }
            }
        }
    };
}
pub(crate) use words;

pub(crate) fn unknown_key(key: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::new(format!("unknown setting `{key}`")).suggest(key, known.iter().copied())
}

/// The error for a value that is not `what` it should be.
pub(crate) fn expected(what: &str, text: &str) -> Diagnostic {
    Diagnostic::new(format!("`{text}` is not valid")).hint(format!("give {what}"))
}

impl<T: Value> Field for T {
    const FORM: Form = <T as Value>::FORM;

    fn set(&mut self, entry: Option<&str>, text: &str) -> Result<()> {
        if entry.is_some() {
            return Err(Diagnostic::new("this is not a table").hint("give a single value"));
        }
        *self = T::parse(text)?;
        Ok(())
    }

    fn list(&self, key: &str, pairs: &mut Pairs) {
        pairs.insert(key.into(), self.spell());
    }
}

/// A setting whose entries the user names, and that each layer may set separately.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub(crate) struct Table<T>(pub BTreeMap<String, T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Value> Field for Table<T> {
    const FORM: Form = Form::Table(&<T as Value>::FORM);

    fn set(&mut self, entry: Option<&str>, text: &str) -> Result<()> {
        let entry = entry.ok_or_else(|| expected("a table of names and values", text))?;
        self.0.insert(entry.into(), T::parse(text)?);
        Ok(())
    }

    fn list(&self, key: &str, pairs: &mut Pairs) {
        pairs.extend(self.0.iter().map(|(entry, value)| (format!("{key}.{entry}"), value.spell())));
    }
}

impl Value for bool {
    const FORM: Form = Form::Flag;

    fn parse(text: &str) -> Result<Self> {
        text.parse().map_err(|_| expected("`true` or `false`", text))
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Value for NonZeroU32 {
    const FORM: Form = Form::Whole { least: 1 };

    fn parse(text: &str) -> Result<Self> {
        text.parse().map_err(|_| expected("a whole number above zero", text))
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Value for u32 {
    const FORM: Form = Form::Whole { least: 0 };

    fn parse(text: &str) -> Result<Self> {
        text.parse().map_err(|_| expected("a whole number, zero or more", text))
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

/// Finite, and never `-0`, so that equal values have one spelling.
impl Value for f32 {
    const FORM: Form = Form::Number;

    fn parse(text: &str) -> Result<Self> {
        let number = text.parse().ok().filter(|number: &f32| number.is_finite());
        number.map(|number| number + 0.0).ok_or_else(|| expected("a number", text))
    }

    fn spell(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    const FORM: Form = Form::Text;

    fn parse(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn spell(&self) -> String {
        self.clone()
    }
}

impl<T: Value> Value for Option<T> {
    const FORM: Form = <T as Value>::FORM;

    fn parse(text: &str) -> Result<Self> {
        (text != NONE).then(|| T::parse(text)).transpose()
    }

    fn spell(&self) -> String {
        self.as_ref().map_or_else(|| NONE.into(), T::spell)
    }
}

impl<T: Value> Value for Vec<T> {
    const FORM: Form = Form::List(&<T as Value>::FORM);

    fn parse(text: &str) -> Result<Self> {
        text.split_terminator(',').map(|item| T::parse(item.trim())).collect()
    }

    fn spell(&self) -> String {
        self.iter().map(T::spell).collect::<Vec<_>>().join(",")
    }
}
