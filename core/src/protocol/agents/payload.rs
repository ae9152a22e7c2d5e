//! A hook payload, read in one pass. Values stay undecoded until they are asked for, so a Write's content is
//! only skipped over, and a field of an unexpected type cannot hide the ones that matter.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A JSON object, or the string that some agents send in place of a tool's arguments.
#[derive(Default)]
pub struct Object<'a> {
    fields: Vec<(Cow<'a, str>, &'a RawValue)>,
    /// The tool's arguments, under any of the names that agents give them.
    pub input: Option<Box<Object<'a>>>,
    pub string: Option<String>,
}

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.fields.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.get())
    }

    /// The first of `keys` that holds a string with something in it.
    pub fn text(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        keys.iter().find_map(|key| serde_json::from_str(self.get(key)?).ok().map(|Text(text)| text).filter(is_filled))
    }

    /// The strings in a list.
    pub fn texts(&self, key: &str) -> Vec<Cow<'a, str>> {
        let list = self.get(key).and_then(|json| serde_json::from_str::<Vec<Text<'a>>>(json).ok());
        list.into_iter().flatten().map(|Text(text)| text).collect()
    }

    /// The objects in a list.
    pub fn objects(&self, key: &str) -> Vec<Self> {
        let items = self.get(key).and_then(|json| serde_json::from_str::<Vec<&'a RawValue>>(json).ok());
        items.into_iter().flatten().filter_map(|item| Self::parse(item.get())).collect()
    }

    pub fn count(&self, key: &str) -> Option<usize> {
        self.get(key)?.trim_matches('"').parse().ok()
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        Self::parse(self.get(key)?)
    }

    /// Each string, number and flag with its key, whether it stands alone or in a list.
    pub fn plain_values(&self) -> impl Iterator<Item = (String, String)> {
        self.fields.iter().flat_map(|(key, value)| {
            let items: Vec<&RawValue> = serde_json::from_str(value.get()).unwrap_or_else(|_| vec![*value]);
            let plain = items.into_iter().map(RawValue::get).filter(|json| !json.starts_with(['{', '[', 'n']));
            plain.map(move |json| (key.to_string(), leading_text(json).unwrap_or(json.into()).into_owned()))
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Whether the key is there, with anything but a value that says no.
    pub fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|json| !matches!(json, "false" | "null" | "[]" | "\"\""))
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }
}

fn is_filled(text: &impl AsRef<str>) -> bool {
    !text.as_ref().is_empty()
}

/// The string at the start of `json`, whatever follows it.
pub fn leading_text(json: &str) -> Option<Cow<'_, str>> {
    Text::deserialize(&mut serde_json::Deserializer::from_str(json)).ok().map(|Text(text)| text)
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_str<E: Error>(self, string: &str) -> Result<Self::Value, E> {
        Ok(Object { string: Some(string.to_owned()), ..Object::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut object = Object::default();
        while let Some(Text(key)) = map.next_key()? {
            if matches!(&*key, "tool_input" | "toolArgs") {
                object.input = map.next_value()?;
            } else {
                object.fields.push((key, map.next_value()?));
            }
        }
        Ok(object)
    }
}

/// A string, read as bytes: JavaScript can send half a surrogate pair, and the command around it still runs.
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Text(String::from_utf8_lossy(bytes)))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Text(String::from_utf8_lossy(bytes).into_owned().into()))
    }
}
