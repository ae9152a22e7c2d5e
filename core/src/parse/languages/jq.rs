//! Filters of jq and yq. They cannot write or run anything, but they can show the environment, and yq's can read files.

use super::cursor::{Cursor, is_word};
use super::{Deed, hidden};

pub fn deeds(source: &str) -> Vec<Deed> {
    let mut cursor = Cursor::new(source);
    let mut deeds = Vec::new();
    // For each open parenthesis, whether it is a string's `\(`.
    let mut parentheses = Vec::new();
    while let Some(first) = cursor.peek() {
        if is_word(first) || first == '$' {
            let start = cursor;
            cursor.bump();
            cursor.word();
            deeds.extend(call(cursor.since(start), cursor));
            continue;
        }
        cursor.bump();
        match first {
            '.' => _ = cursor.word(),
            '#' => _ = cursor.line(),
            '(' => parentheses.push(false),
            ')' if parentheses.pop() != Some(true) => {}
            '"' | ')' => parentheses.extend(string_breaks_off(&mut cursor).then_some(true)),
            _ => {}
        }
    }
    deeds
}

/// Skips to the end of a string, or to its next `\(`.
fn string_breaks_off(cursor: &mut Cursor<'_>) -> bool {
    loop {
        match cursor.bump() {
            None | Some('"') => return false,
            Some('\\') if cursor.bump() == Some('(') => return true,
            Some(_) => {}
        }
    }
}

fn call(name: &str, mut after: Cursor<'_>) -> Option<Deed> {
    after.skip_space();
    match name {
        "env" if after.at(":") => None,
        "env" | "$ENV" | "strenv" => {
            if after.eat("|") {
                after.skip_space();
            }
            if after.at("keys") || after.at("has(") || after.at("length") {
                return None;
            }
            let picks = !after.take_while(|sign| matches!(sign, '.' | '[' | '(' | '"')).is_empty();
            let variable = after.word();
            Some(if picks && !variable.is_empty() {
                Deed::ShowVariable(variable.into())
            } else {
                Deed::ShowEnvironment
            })
        }
        "load" | "load_str" | "load_props" | "load_xml" | "load_base64" if after.eat("(") => {
            let path = if after.eat("\"") { after.quoted('"') } else { None };
            Some(Deed::Read(path.filter(|_| after.at(")")).map_or_else(hidden, Into::into)))
        }
        "system" if after.at("(") => Some(Deed::unknown("a command that a yq filter runs")),
        _ => None,
    }
}

#[test]
fn reads_jq() {
    let cases = [
        (".items[] | select(.env == \"env\") | {env: .env, a: $env} # env", ""),
        (".a[¿]", ""),
        ("env", "environment"),
        ("$ENV | to_entries[]", "environment"),
        ("env | keys", ""),
        ("env.TOKEN, $ENV[\"KEY\"]", "show TOKEN; show KEY"),
        (r#""a \(.b | (1)) env \(env.TOKEN)""#, "show TOKEN"),
        (".a = strenv(NAME)", "show NAME"),
        ("load_str(\".env\")", "read .env"),
    ];
    super::testing::check(super::Language::Jq, &cases);
}
