//! Runs the jq programs that only go down a path: `.resources[].type`, `.mcpServers | keys`.

use serde_json::Value;

use crate::base::text::line::Line;
use crate::world::machine::Machine;
use crate::world::secrets::document_lines;

pub fn run(machine: &Machine<'_>, program: &str, lines: &[Line]) -> Option<Vec<Line>> {
    let document: Value = serde_json::from_str(str::from_utf8(Line::join(lines, "\n").bytes()).ok()?).ok()?;
    let (path, last) = program.rsplit_once('|').unwrap_or(("", program));
    let only_describes = matches!(last.trim(), "keys" | "keys[]" | "keys_unsorted" | "length" | "type");
    let path = if only_describes { path } else { program };
    if !path.chars().all(|it| it.is_ascii_alphanumeric() || " ._-[]?|\"".contains(it)) {
        return None;
    }
    if !path.split('|').all(|stage| stage.trim().is_empty() || stage.trim().starts_with('.') && !stage.contains("..")) {
        return None;
    }
    // Each value, with the keys that lead to it.
    let mut values = vec![(String::new(), &document)];
    for step in path.split(['.', '[', '|', '?']).map(str::trim).filter(|step| !step.is_empty()) {
        if step.contains(' ') || values.iter().any(|(_, value)| value.get("sensitive") == Some(&Value::Bool(true))) {
            return None;
        }
        let key = step.trim_matches([']', '"']);
        values = values.into_iter().flat_map(|(keys, value)| descend(&keys, value, key)).collect();
    }
    if only_describes {
        return Some(vec![Line::plain("")]);
    }
    // Whether a bare value is secret shows in the line that it came from.
    let secret: Vec<&[u8]> = lines.iter().filter(|line| line.shows_secret()).map(Line::bytes).take(256).collect();
    let is_one_line = lines.len() == 1;
    let mut printed = Vec::new();
    for (keys, value) in values {
        let text = serde_json::to_string_pretty(value).ok()?;
        let is_named = document_lines(machine, &format!("{keys}: {text}")).iter().any(Line::shows_secret);
        let was_secret = |part: &str| {
            let part = part.trim().trim_end_matches(',').as_bytes();
            part.len() > 4
                && secret.iter().any(|line| line.trim_ascii_end().strip_suffix(b",").unwrap_or(line).ends_with(part))
        };
        let is_secret = is_named || !is_one_line && text.lines().any(was_secret);
        printed.extend(text.lines().map(|line| Line::new(line, is_secret.then_some(0..line.len()))));
    }
    Some(printed)
}

/// An empty key is `[]`, which takes every member.
fn descend<'v>(keys: &str, value: &'v Value, key: &str) -> Vec<(String, &'v Value)> {
    match value {
        Value::Object(members) => {
            let wanted = members.iter().filter(|(name, _)| key.is_empty() || *name == key);
            wanted.map(|(name, member)| (format!("{keys}_{name}"), member)).collect()
        }
        Value::Array(items) => items.iter().map(|item| (keys.to_owned(), item)).collect(),
        _ => Vec::new(),
    }
}
