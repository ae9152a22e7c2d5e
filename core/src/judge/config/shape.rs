//! What the values of a settings file must look like. The same declaration gives editors their JSON Schema.

use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::nearest;

pub(crate) enum ValueShape {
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
    Table(&'static [Field]),
    /// `[[name]]`.
    Tables(&'static [Field]),
    /// A table whose keys the user chooses.
    Map(&'static ValueShape),
    /// Checked by whoever reads it.
    Any,
}

pub(crate) struct Field {
    name: &'static str,
    shape: ValueShape,
    about: &'static str,
    required: bool,
}

pub(crate) const fn optional(name: &'static str, shape: ValueShape, about: &'static str) -> Field {
    Field { name, shape, about, required: false }
}

pub(crate) const fn required(name: &'static str, shape: ValueShape, about: &'static str) -> Field {
    Field { name, shape, about, required: true }
}

/// Why a value does not have its shape.
pub(super) struct WrongShape {
    pub at: usize,
    pub message: String,
    /// The key, where it may only be in the wrong table.
    pub stray: Option<String>,
}

impl WrongShape {
    fn new(at: usize, message: String) -> Self {
        Self { at, message, stray: None }
    }
}

impl ValueShape {
    pub(super) fn check(&self, value: &Spanned<DeValue<'_>>, name: &str) -> Result<(), WrongShape> {
        let at = value.span().start;
        match (self, value.get_ref()) {
            (Self::Any, _) | (Self::Flag, DeValue::Boolean(_)) => Ok(()),
            (Self::Text | Self::Texts, DeValue::String(text)) if !text.trim().is_empty() => Ok(()),
            (Self::Choice(options) | Self::Choices(options), DeValue::String(text)) => {
                if options.iter().any(|option| text.eq_ignore_ascii_case(option)) {
                    return Ok(());
                }
                Err(WrongShape::new(at, format!("`{name}` must be {}, not `{text}`", self.wanted(name))))
            }
            (Self::Number { least, most }, DeValue::Integer(integer))
                if u64::from_str_radix(integer.as_str(), integer.radix())
                    .is_ok_and(|it| (*least..=*most).contains(&it)) =>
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
                for (key, value) in table {
                    let (is_table, key) = (value.get_ref().is_table(), key.get_ref().as_ref());
                    let stray = |wrong| if is_table { wrong } else { WrongShape { stray: Some(key.into()), ..wrong } };
                    shape.check(value, key).map_err(stray)?;
                }
                Ok(())
            }
            (Self::Table(keys), DeValue::Table(table)) => check_table(keys, table, at),
            _ => Err(WrongShape::new(at, format!("`{name}` must be {}", self.wanted(name)))),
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

    /// Where a key of this name may stand, as words for a person. `table` is the dotted name of this shape.
    pub(super) fn homes_of(&self, key: &str, table: &str) -> Vec<String> {
        let below = |name: &str| if table.is_empty() { name.into() } else { format!("{table}.{name}") };
        let fields = match self {
            Self::Table(fields) | Self::Tables(fields) => fields,
            Self::Map(shape) => return shape.homes_of(key, &below("NAME")),
            _ => return Vec::new(),
        };
        let mut homes = Vec::new();
        for field in *fields {
            if field.name == key {
                homes.push(match (&field.shape, self) {
                    (Self::Table(_) | Self::Map(_), _) => format!("in a header of its own, `[{}]`", below(key)),
                    (Self::Tables(_), _) => format!("in a header of its own, `[[{}]]`", below(key)),
                    _ if table.is_empty() => "at the top, before any table".into(),
                    (_, Self::Tables(_)) => format!("in `[[{table}]]`"),
                    _ => format!("in `[{table}]`"),
                });
            }
            homes.extend(field.shape.homes_of(key, &below(field.name)));
        }
        homes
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
                let property = |key: &Field| {
                    let mut schema = key.shape.schema();
                    if let Some(schema) = schema.as_object_mut() {
                        schema.insert("description".into(), key.about.into());
                    }
                    (key.name.to_owned(), schema)
                };
                let properties: serde_json::Map<_, _> = keys.iter().map(property).collect();
                let needed: Vec<_> = keys.iter().filter(|key| key.required).map(|key| key.name).collect();
                json!({"type": "object", "additionalProperties": false, "properties": properties, "required": needed})
            }
        }
    }
}

fn check_table(keys: &[Field], table: &DeTable<'_>, at: usize) -> Result<(), WrongShape> {
    for (name, value) in table {
        let (at, name) = (name.span().start, name.get_ref().as_ref());
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            let nearest = nearest(name, keys.iter().map(|key| key.name));
            let message = format!("unknown key `{name}`; the nearest valid key is `{nearest}`");
            return Err(WrongShape { at, message, stray: Some(name.into()) });
        };
        key.shape.check(value, name)?;
    }
    match keys.iter().find(|key| key.required && !table.contains_key(key.name)) {
        Some(key) => {
            Err(WrongShape::new(at, format!("`{}` is missing; it must be {}", key.name, key.shape.wanted(key.name))))
        }
        None => Ok(()),
    }
}
