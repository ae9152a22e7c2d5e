//! A settings file as TOML that has been checked against its format.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::formats::FileFormat;
use super::source::{Mistake, SettingsText};
use crate::base::path;

/// What is wrong at an offset of a file.
pub(crate) struct Misfit {
    pub at: usize,
    pub message: String,
}

impl Misfit {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }
}

/// Parses the source and checks its shape, so that reading a [`Setting`] of it cannot fail.
pub(crate) fn parse<'t>(source: &'t SettingsText, format: FileFormat) -> Result<Spanned<DeValue<'t>>, Mistake> {
    let table = DeTable::parse(&source.text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = source.text.lines().nth(source.line(at) - 1).unwrap_or_default();
        let advice = match error.message() {
            _ if line.contains('\u{A0}') => "; this line holds a no-break space, so type its spaces again",
            message if message.contains("escape") => "; put a regex or a path in 'single quotes'",
            _ => "",
        };
        source.mistake(at, format!("{}{advice}", error.message().trim_end()))
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    format.shape().check(&root, "the file").map_err(|wrong| {
        let elsewhere = wrong.stray.and_then(|key| format.where_belongs(&key));
        source.mistake(wrong.at, elsewhere.unwrap_or(wrong.message))
    })?;
    Ok(root)
}

/// A value of a checked document, or the absence of one.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'d>(pub Option<&'d Spanned<DeValue<'d>>>);

impl<'d> Setting<'d> {
    pub fn get(self, key: &str) -> Self {
        Self(self.0.and_then(|value| value.get_ref().get(key)))
    }

    /// Its offset in the source, where it is there at all.
    pub fn at(self) -> Option<usize> {
        self.0.map(|value| value.span().start)
    }

    pub fn misfit(self, message: impl Into<String>) -> Misfit {
        Misfit::new(self.at().unwrap_or(0), message)
    }

    /// Hooks run in any directory, so a path that is given must not depend on it.
    pub fn require_anchored_path(self) -> Result<(), Misfit> {
        match self.text() {
            Some(text) if !text.starts_with(['~', '/']) && !path::looks_windows(text) => {
                Err(self.misfit("this path must be absolute, or start with `~`"))
            }
            _ => Ok(()),
        }
    }

    pub fn flag(self) -> Option<bool> {
        self.0?.get_ref().as_bool()
    }

    pub fn text(self) -> Option<&'d str> {
        self.0?.get_ref().as_str()
    }

    pub fn string(self) -> Option<String> {
        self.text().map(String::from)
    }

    pub fn number(self) -> Option<u64> {
        let integer = self.0?.get_ref().as_integer()?;
        u64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    /// The variant that a choice names.
    pub fn choice<T: serde::de::DeserializeOwned>(self) -> Option<T> {
        variant(self.text()?)
    }

    /// A list's items. A lone value is a list of one.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = self.0.map(|value| value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list));
        items.unwrap_or_default().iter().map(|item| Self(Some(item)))
    }

    pub fn strings(self) -> Vec<String> {
        self.items().filter_map(Self::string).collect()
    }

    /// A table's keys, each with its offset and its value.
    pub fn entries(self) -> impl Iterator<Item = (&'d str, usize, Self)> {
        let table = self.0.and_then(|value| value.get_ref().as_table());
        table.into_iter().flatten().map(|(key, value)| (key.get_ref().as_ref(), key.span().start, Self(Some(value))))
    }
}

pub(crate) fn variant<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(&name.to_ascii_lowercase())).ok()
}
