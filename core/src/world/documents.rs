//! Other programs' settings files, in JSON or TOML.

use serde_json::Value;

use crate::base::host::Host;
use crate::base::text::encoding;

const MAX_BYTES: usize = 16 << 20;

/// `None` where the file is missing, or cannot be read as what its name says.
pub fn read(host: &dyn Host, file: &str) -> Option<Value> {
    let bytes = host.read(file, 0, MAX_BYTES).ok()?;
    let text = encoding::to_text(&bytes);
    if file.ends_with(".toml") {
        return toml::from_str(&text).ok();
    }
    serde_json::from_str(&text).or_else(|_| serde_json::from_str(&without_comments(&text))).ok()
}

/// The value under keys that are joined by dots.
pub fn at<'v>(document: &'v Value, keys: &str) -> Option<&'v Value> {
    keys.split('.').try_fold(document, |value, key| value.get(key))
}

/// One string, or those in a list.
pub fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = match value {
        Some(Value::Array(items)) => items.as_slice(),
        other => other.map(std::slice::from_ref).unwrap_or_default(),
    };
    items.iter().filter_map(Value::as_str)
}

/// JSON without the comments and the last commas that many programs accept.
fn without_comments(text: &str) -> String {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text);
    let (mut is_in_string, mut is_escaped) = (false, false);
    while let Some(first) = rest.chars().next() {
        let comment_end = [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start));
        if let Some((_, end)) = comment_end.filter(|_| !is_in_string) {
            rest = rest.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        if !is_in_string && matches!(first, ']' | '}') {
            json.truncate(json.trim_end().trim_end_matches(',').len());
        }
        is_in_string ^= first == '"' && !is_escaped;
        is_escaped = first == '\\' && !is_escaped;
        json.push(first);
        rest = rest.get(first.len_utf8()..).unwrap_or_default();
    }
    json
}
