//! Task files in JSON, which Bun, Turborepo, Nx and Deno let hold comments and trailing commas.

pub use serde_json::Value as Json;

use crate::base::text;
use crate::parse::languages::cursor::Cursor;

pub fn read(source: &str) -> Option<Json> {
    serde_json::from_str(source).or_else(|_| serde_json::from_str(&strict(source))).ok()
}

fn strict(source: &str) -> String {
    let mut cursor = Cursor::new(source);
    let mut strict = String::new();
    loop {
        let start = cursor;
        if cursor.eat("//") {
            cursor.line();
        } else if cursor.eat("/*") {
            cursor.until("*/");
        } else if cursor.eat("\"") {
            cursor.quoted('"');
            strict.push_str(cursor.since(start));
        } else if let Some(next) = cursor.bump() {
            if next == '}' || next == ']' {
                strict.truncate(strict.trim_end().trim_end_matches(',').len());
            }
            strict.push(next);
        } else {
            return strict;
        }
    }
}

/// The value at a path of keys, or `null`.
pub fn at<'j>(json: &'j Json, keys: &[&str]) -> &'j Json {
    keys.iter().try_fold(json, |json, key| json.get(key)).unwrap_or(&Json::Null)
}

pub fn string(json: &Json) -> Option<String> {
    json.as_str().map(|string| text::sanitize(string).into_owned())
}

/// A list's items, or else the one value.
pub fn items(json: &Json) -> &[Json] {
    match json {
        Json::Array(items) => items,
        Json::Null => &[],
        one => std::slice::from_ref(one),
    }
}

pub fn strings(json: &Json) -> Vec<String> {
    items(json).iter().filter_map(string).collect()
}

pub fn keys(json: &Json) -> impl Iterator<Item = &str> {
    json.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str)
}
