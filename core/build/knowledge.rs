//! Turns each file of `knowledge/` into Rust statics, as `knowledge/README.md` describes.
//!
//! Only what the compiler cannot see is checked here. It finds a misspelt key, type or variant by itself.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use toml::{Table, Value};

use crate::{report, toml_files};

#[derive(Deserialize)]
struct File {
    /// For a key at any depth, the struct that its tables become, or the enum that its strings do.
    #[serde(default)]
    types: BTreeMap<String, String>,
    #[serde(flatten)]
    statics: Table,
}

pub fn compile(out: &Path) -> io::Result<()> {
    for path in toml_files(Path::new("knowledge"))? {
        let file = toml::from_str::<File>(&fs::read_to_string(&path)?).map_err(|error| error.to_string());
        match file.and_then(|file| file.source()) {
            Ok(source) => {
                let compiled = out.join(&path).with_extension("rs");
                fs::create_dir_all(compiled.parent().unwrap_or(out))?;
                fs::write(compiled, source)?;
            }
            Err(error) => report(&path, &error),
        }
    }
    Ok(())
}

impl File {
    fn source(&self) -> Result<String, String> {
        let mut source = String::new();
        for (key, value) in &self.statics {
            let named = self.named_type(key);
            let in_key = |error| format!("in `{key}`: {error}");
            let kind = type_of(value, named).map_err(in_key)?;
            let expression = self.expression(value, named).map_err(in_key)?;
            // A table may give every field, and leave nothing to `..EMPTY`.
            source += "#[allow(clippy::needless_update)]\n";
            source += &format!("pub static {}: {kind} = {expression};\n", key.to_ascii_uppercase());
        }
        Ok(source)
    }

    fn named_type(&self, key: &str) -> Option<&str> {
        self.types.get(key).map(String::as_str)
    }

    fn expression(&self, value: &Value, named: Option<&str>) -> Result<String, String> {
        Ok(match (value, named) {
            (Value::String(word), Some(named)) => format!("{named}::{}", variant(word)),
            (Value::String(text), None) if text.is_empty() => return Err("a string is empty".into()),
            (Value::String(text), None) => format!("{text:?}"),
            (Value::Integer(number), _) => number.to_string(),
            (Value::Boolean(truth), _) => truth.to_string(),
            (Value::Array(items), _) => {
                let mut written = Vec::new();
                for item in items {
                    let item = self.expression(item, named)?;
                    if written.contains(&item) {
                        return Err(format!("{item} is listed twice"));
                    }
                    written.push(item);
                }
                format!("&[{}]", written.join(", "))
            }
            (Value::Table(fields), Some(named)) => {
                let field = |(key, value): (&String, _)| {
                    Ok(format!("r#{key}: {}, ", self.expression(value, self.named_type(key))?))
                };
                let fields = fields.iter().map(field).collect::<Result<String, String>>()?;
                format!("{named} {{ {fields}..{named}::EMPTY }}")
            }
            (Value::Table(entries), None) => {
                let mut rows = BTreeMap::new();
                for (name, value) in entries.iter().flat_map(|(key, value)| key.split(' ').map(move |it| (it, value))) {
                    if rows.insert(name, format!("({name:?}, {}), ", self.expression(value, None)?)).is_some() {
                        return Err(format!("{name:?} is listed twice"));
                    }
                }
                format!("&[{}]", rows.into_values().collect::<String>())
            }
            (other, _) => return Err(format!("a {} has no Rust form here", other.type_str())),
        })
    }
}

fn type_of(value: &Value, named: Option<&str>) -> Result<String, String> {
    let first = |first: Option<&Value>| type_of(first.ok_or("it is empty")?, named);
    Ok(match (value, named) {
        (Value::Array(items), _) => format!("&[{}]", first(items.first())?),
        (_, Some(named)) => named.into(),
        (Value::Table(entries), None) => format!("&[(&str, {})]", first(entries.values().next())?),
        (Value::Integer(_), None) => "usize".into(),
        (Value::Boolean(_), None) => "bool".into(),
        _ => "&str".into(),
    })
}

/// `delete-tree` as `DeleteTree`.
fn variant(word: &str) -> String {
    let capitalised = |part: &str| {
        let mut letters = part.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    word.split('-').map(capitalised).collect()
}
