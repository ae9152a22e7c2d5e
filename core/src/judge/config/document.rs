//! TOML checked against a declared format. The same declaration gives editors their JSON Schema.

use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Mistake, Source};

pub(crate) enum Shape {
    Flag,
    /// Not empty.
    Text,
    /// One text, or a list of them.
    Texts,
    Choice(&'static [&'static str]),
    /// One choice, or a list of them.
    Choices(&'static [&'static str]),
    Number {
        least: u64,
        most: u64,
    },
    Table(&'static [Key]),
    /// `[[name]]`.
    Tables(&'static [Key]),
    /// A table whose keys the user chooses.
    Map(&'static Shape),
    /// Checked by whoever reads it.
    Any,
}

pub(crate) struct Key {
    name: &'static str,
    shape: Shape,
    about: &'static str,
    required: bool,
}

pub(crate) const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, required: false }
}

pub(crate) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, required: true }
}

/// Parses the source and checks its shape, so that reading a [`Node`] of it cannot fail.
pub(crate) fn parse<'t>(source: &'t Source, format: &Shape) -> Result<Spanned<DeValue<'t>>, Mistake> {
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
    format.check(&root, "the file").map_err(|(at, message)| source.mistake(at, message))?;
    Ok(root)
}

impl Shape {
    fn check(&self, value: &Spanned<DeValue<'_>>, name: &str) -> Result<(), (usize, String)> {
        let at = value.span().start;
        match (self, value.get_ref()) {
            (Self::Any, _) | (Self::Flag, DeValue::Boolean(_)) => Ok(()),
            (Self::Text | Self::Texts, DeValue::String(text)) if !text.trim().is_empty() => Ok(()),
            (Self::Choice(options) | Self::Choices(options), DeValue::String(text)) => {
                match options.iter().any(|option| text.eq_ignore_ascii_case(option)) {
                    true => Ok(()),
                    false => Err((at, format!("`{name}` must be {}, not `{text}`", self.wanted(name)))),
                }
            }
            (Self::Number { least, most }, DeValue::Integer(_))
                if Node(Some(value)).number().is_some_and(|number| (*least..=*most).contains(&number)) =>
            {
                Ok(())
            }
            (Self::Texts, DeValue::Array(items)) => items.iter().try_for_each(|item| Self::Text.check(item, name)),
            (Self::Choices(options), DeValue::Array(items)) => {
                items.iter().try_for_each(|item| Self::Choice(options).check(item, name))
            }
            (Self::Tables(keys), DeValue::Array(items)) => {
                items.iter().try_for_each(|item| Self::Table(keys).check(item, name))
            }
            (Self::Map(shape), DeValue::Table(table)) => {
                table.iter().try_for_each(|(key, value)| shape.check(value, key.get_ref()))
            }
            (Self::Table(keys), DeValue::Table(table)) => check_table(keys, table, at),
            _ => Err((at, format!("`{name}` must be {}", self.wanted(name)))),
        }
    }

    fn wanted(&self, name: &str) -> String {
        match self {
            Self::Flag => "true or false, without quotes".into(),
            Self::Text => "a string that is not empty".into(),
            Self::Texts => "a string that is not empty, or a list of them".into(),
            Self::Choice(options) | Self::Choices(options) => format!("one of `{}`", options.join("`, `")),
            Self::Number { least, most } if least == most => format!("the number {least}"),
            Self::Number { least, most } => format!("a whole number from {least} to {most}"),
            Self::Tables(_) => format!("written `[[{name}]]`, with two brackets"),
            Self::Table(_) | Self::Map(_) | Self::Any => "a table".into(),
        }
    }

    pub fn schema(&self) -> Value {
        let one_or_more = |one: Value| json!({"anyOf": [one, {"type": "array", "items": one}]});
        match self {
            Self::Flag => json!({"type": "boolean"}),
            Self::Text => json!({"type": "string", "minLength": 1}),
            Self::Texts => one_or_more(Self::Text.schema()),
            Self::Choice(options) => json!({"enum": options}),
            Self::Choices(options) => one_or_more(Self::Choice(options).schema()),
            Self::Number { least, most } => json!({"type": "integer", "minimum": least, "maximum": most}),
            Self::Tables(keys) => json!({"type": "array", "items": Self::Table(keys).schema()}),
            Self::Map(shape) => json!({"type": "object", "additionalProperties": shape.schema()}),
            Self::Any => json!({}),
            Self::Table(keys) => {
                let property = |key: &Key| {
                    let mut schema = key.shape.schema();
                    schema.as_object_mut().map(|schema| schema.insert("description".into(), key.about.into()));
                    (key.name.to_owned(), schema)
                };
                let properties: serde_json::Map<_, _> = keys.iter().map(property).collect();
                let needed: Vec<_> = keys.iter().filter(|key| key.required).map(|key| key.name).collect();
                json!({"type": "object", "additionalProperties": false, "properties": properties, "required": needed})
            }
        }
    }
}

fn check_table(keys: &[Key], table: &DeTable<'_>, at: usize) -> Result<(), (usize, String)> {
    for (name, value) in table {
        let (at, name) = (name.span().start, name.get_ref().as_ref());
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            let nearest = nearest(name, keys.iter().map(|key| key.name));
            return Err((at, format!("unknown key `{name}`; the nearest valid key is `{nearest}`")));
        };
        key.shape.check(value, name)?;
    }
    match keys.iter().find(|key| key.required && !table.contains_key(key.name)) {
        Some(key) => Err((at, format!("`{}` is missing; it must be {}", key.name, key.shape.wanted(key.name)))),
        None => Ok(()),
    }
}

/// The candidate that the fewest edits turn `name` into.
pub(crate) fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> &'a str {
    let distance = |candidate: &&str| {
        let mut row: Vec<usize> = (1..=candidate.len()).collect();
        for (done, typed) in name.bytes().take(64).enumerate() {
            let (mut diagonal, mut left) = (done, done + 1);
            for (above, wanted) in row.iter_mut().zip(candidate.bytes()) {
                // A wrong letter counts as two edits, so that shared letters matter more than equal length.
                left = (diagonal + 2 * usize::from(!typed.eq_ignore_ascii_case(&wanted))).min(left + 1).min(*above + 1);
                diagonal = std::mem::replace(above, left);
            }
        }
        row.last().copied()
    };
    candidates.min_by_key(distance).unwrap_or_default()
}

/// A value of a checked document, or the absence of one.
#[derive(Clone, Copy)]
pub(crate) struct Node<'d>(pub Option<&'d Spanned<DeValue<'d>>>);

impl<'d> Node<'d> {
    pub fn get(self, key: &str) -> Self {
        Self(self.0.and_then(|value| value.get_ref().get(key)))
    }

    /// Its offset in the source, where it is there at all.
    pub fn at(self) -> Option<usize> {
        self.0.map(|value| value.span().start)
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

    /// The variant that a [`Shape::Choice`] names.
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
