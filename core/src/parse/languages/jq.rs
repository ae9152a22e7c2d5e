//! Filters of jq and yq. They cannot write or run anything, but they can show the environment, and yq's can read files.

use super::cursor::{Cursor, is_word};
use super::{CodeEffect, hidden};

pub fn effects(source: &str) -> Vec<CodeEffect> {
    let mut cursor = Cursor::new(source);
    let mut effects = Vec::new();
    // For each open parenthesis, whether it is a string's `\(`.
    let mut parentheses = Vec::new();
    while let Some(first) = cursor.peek() {
        if is_word(first) || first == '$' {
            let start = cursor;
            cursor.bump();
            cursor.word();
            effects.extend(call(cursor.since(start), cursor));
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
    effects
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

fn call(name: &str, mut after: Cursor<'_>) -> Option<CodeEffect> {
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
                CodeEffect::ShowVariable(variable.into())
            } else {
                CodeEffect::ShowEnvironment
            })
        }
        "load" | "load_str" | "load_props" | "load_xml" | "load_base64" if after.eat("(") => {
            let path = if after.eat("\"") { after.quoted('"') } else { None };
            Some(CodeEffect::Read(path.filter(|_| after.at(")")).map_or_else(hidden, Into::into)))
        }
        "system" if after.at("(") => Some(CodeEffect::unknown("a command that a yq filter runs")),
        _ => None,
    }
}
