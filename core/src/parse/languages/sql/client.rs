//! The commands that psql, mysql and sqlite3 carry out themselves.

use crate::parse::languages::{CodeEffect, is_among};

knowledge!("languages/sql_clients");

pub fn effects(name: &str, rest: &str, effects: &mut Vec<CodeEffect>) {
    let name = &if name.starts_with('\\') { name.into() } else { name.to_ascii_lowercase() };
    let unquote = |word: &str| String::from(word.trim_matches(['\'', '"']));
    let mut operands = rest.split_whitespace().filter(|word| !word.starts_with('-')).map(unquote);
    if name.starts_with('\\') && name != "\\!" {
        effects.extend(rest.split('`').skip(1).step_by(2).map(|command| CodeEffect::Shell(command.into())));
    }
    match name.as_str() {
        "\\!" | ".shell" | ".system" | "system" | "pager" | "\\P" => effects.push(CodeEffect::Shell(rest.into())),
        "\\o" | "\\out" | "\\g" | "\\G" | "\\gx" | "\\w" | "\\write" | ".output" | ".once" | ".log" | "tee" => {
            match unquote(rest).strip_prefix('|') {
                Some(command) => effects.push(CodeEffect::Shell(command.trim().into())),
                None => effects.extend(
                    operands.next_back().filter(|path| !is_among(path, "stdout stderr off")).map(CodeEffect::Write),
                ),
            }
        }
        ".backup" | ".save" | ".clone" => effects.extend(operands.next_back().map(CodeEffect::Write)),
        ".import" | ".restore" => {
            effects.extend(operands.next().map(CodeEffect::Load).into_iter().chain([CodeEffect::ChangeData]))
        }
        "\\cd" | ".cd" => effects.extend(operands.next().map(CodeEffect::ChangeDirectory)),
        "\\." if !rest.is_empty() => effects.push(CodeEffect::unknown("a file of SQL")),
        _ if name.starts_with("\\d") || HARMLESS.contains(&name.as_str()) => {}
        _ => effects.push(CodeEffect::Unknown(format!("the database client's `{name}`"))),
    }
}
