//! What library calls make of text and paths.

use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::parse::languages::cursor::Cursor;
use crate::parse::languages::hidden;

/// Joins paths. An absolute one starts anew.
pub fn resolve(parts: &[String]) -> String {
    let mut joined = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if path::is_absolute(part) || (part.starts_with('~') && joined.is_empty()) {
            joined.clear();
        } else if !joined.is_empty() && !joined.ends_with('/') {
            joined.push('/');
        }
        joined.push_str(part);
    }
    if joined.is_empty() { ".".into() } else { joined }
}

pub fn parent(path: &str) -> String {
    let (directory, name) = path.rsplit_once('/').unwrap_or((".", path));
    match directory {
        _ if text::has_opaque(name) => hidden(),
        _ if matches!(name, "." | "..") => format!("{path}/.."),
        "" => "/".into(),
        _ => directory.into(),
    }
}

pub fn sibling(method: &str, parts: &[String]) -> String {
    let [path, new] = parts else { return hidden() };
    let name = path::name(path);
    let (stem, suffix) =
        name.rfind('.').filter(|&dot| dot > 0).and_then(|dot| name.split_at_checked(dot)).unwrap_or((name, ""));
    let name = match method {
        "with_suffix" => format!("{stem}{new}"),
        "with_stem" => format!("{new}{suffix}"),
        _ => new.clone(),
    };
    format!("{}/{name}", parent(path))
}

pub fn expand_user(path: &str, home: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
        Some(user) => format!("{}/{user}", parent(home)),
        None => path.into(),
    }
}

pub fn expand_variables(text: &str, variable: &dyn Fn(&str) -> String) -> String {
    let mut cursor = Cursor::new(text);
    let mut expanded = String::from(cursor.take_while(|character| character != '$'));
    while cursor.eat("$") {
        let name = if cursor.eat("{") { cursor.until("}").unwrap_or_default() } else { cursor.word() };
        expanded.extend([&variable(name), cursor.take_while(|character| character != '$')]);
    }
    expanded
}

/// Fills the `%s` or `{}` fields of the first text with the others. Any other field becomes a hole.
pub fn format(texts: &[String], opening: char) -> String {
    let mut values = texts.iter();
    let mut cursor = Cursor::new(values.next().map_or("", String::as_str));
    let mut formatted = String::new();
    loop {
        formatted.push_str(cursor.take_while(|character| character != opening));
        if cursor.bump().is_none() {
            return formatted;
        }
        if cursor.peek() == Some(opening) {
            formatted.extend(cursor.bump());
        } else if cursor.eat("}") || (opening == '%' && (cursor.eat("s") || cursor.eat("d"))) {
            formatted += &values.next().cloned().unwrap_or_else(hidden);
        } else {
            values.next();
            if opening == '{' {
                cursor.until("}");
            } else {
                cursor.word();
            }
            formatted += &hidden();
        }
    }
}

pub fn wildcards(glob: &str) -> String {
    let part = |name: &str| if name == "**" { Hole::AnyDepth.char().into() } else { pattern::from_glob(name) };
    glob.split('/').map(part).collect::<Vec<String>>().join("/")
}

/// A pattern of which only some matches are meant, and we cannot tell which.
pub fn narrowed(pattern: &str) -> String {
    pattern.replace(|character| Hole::of(character).is_some_and(Hole::is_wildcard), &Hole::Name.char().to_string())
}

/// Takes what cannot be seen for a plain name. Text that was downloaded or decoded whole stays so.
pub fn with_plain_holes(text: &str) -> String {
    if Hole::Downloaded.fills(text) || Hole::Decoded.fills(text) {
        return text.into();
    }
    text.replace(|character| Hole::of(character).is_some_and(Hole::is_opaque), &Hole::Name.char().to_string())
}

/// Takes what cannot be seen in SQL for a table's name where one belongs, and elsewhere for a condition.
pub fn with_plain_clauses(sql: &str) -> String {
    let mut plain = String::new();
    for character in sql.chars() {
        if !Hole::of(character).is_some_and(Hole::is_opaque) {
            plain.push(character);
            continue;
        }
        let before =
            plain.trim_end_matches([' ', '\n', '"', '`', '\'']).rsplit(char::is_whitespace).next().unwrap_or_default();
        let names_table = ["from", "update", "table", "exists", "truncate", "into", "database", "schema"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(before));
        plain += if names_table { "" } else { " where " };
        plain.push(Hole::Name.char());
    }
    plain
}

/// The file that a driver's address names, where it says SQLite or DuckDB.
pub fn database_file(address: &str) -> Option<&str> {
    let (scheme, rest) = address.split_once(':')?;
    let file = match scheme.split('+').next()?.to_ascii_lowercase().as_str() {
        "dbi" => rest.strip_prefix("SQLite:").map(|rest| rest.rsplit('=').next().unwrap_or(rest))?,
        "sqlite" | "sqlite3" | "duckdb" => rest.strip_prefix("///").or_else(|| rest.strip_prefix("//")).unwrap_or(rest),
        "file" => rest.strip_prefix("//").unwrap_or(rest),
        _ => return None,
    };
    file.split('?').next()
}

/// `new URL(reference, base)` for a file.
pub fn file_url(parts: &[String]) -> String {
    match parts {
        [reference, base] if base.starts_with("file://") && !reference.contains(':') => {
            format!("file://{}", resolve(&[parent(base.trim_start_matches("file://")), reference.clone()]))
        }
        _ => hidden(),
    }
}
