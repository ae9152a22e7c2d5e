//! The commands that psql, mysql and sqlite3 carry out themselves.

use crate::parse::languages::{Deed, is_among};

const HARMLESS: &str = r"\ \a \C \c \connect \conninfo \echo \elif \else \encoding \endif \f \gdesc \gset \H \h \if \l
    \list \p \pset \q \qecho \quit \r \s \set \sf \sv \T \t \timing \u \unset \warn \watch \x \z \. \restrict \unrestrict
    .bail .changes .databases .dbinfo .dump .echo .eqp .exit .explain .fullschema .header .headers .help .indexes .indices
    .mode .nullvalue .print .quit .schema .separator .show .stats .table .tables .timeout .timer .version .width delimiter";

pub fn deeds(name: &str, rest: &str, deeds: &mut Vec<Deed>) {
    let name = &if name.starts_with('\\') { name.into() } else { name.to_ascii_lowercase() };
    let unquote = |word: &str| String::from(word.trim_matches(['\'', '"']));
    let mut operands = rest.split_whitespace().filter(|word| !word.starts_with('-')).map(unquote);
    if name.starts_with('\\') && name != "\\!" {
        deeds.extend(rest.split('`').skip(1).step_by(2).map(|command| Deed::Shell(command.into())));
    }
    match name.as_str() {
        "\\!" | ".shell" | ".system" | "system" | "pager" | "\\P" => deeds.push(Deed::Shell(rest.into())),
        "\\o" | "\\out" | "\\g" | "\\G" | "\\gx" | "\\w" | "\\write" | ".output" | ".once" | ".log" | "tee" => {
            match unquote(rest).strip_prefix('|') {
                Some(command) => deeds.push(Deed::Shell(command.trim().into())),
                None => deeds
                    .extend(operands.next_back().filter(|path| !is_among(path, "stdout stderr off")).map(Deed::Write)),
            }
        }
        ".backup" | ".save" | ".clone" => deeds.extend(operands.next_back().map(Deed::Write)),
        ".import" | ".restore" => deeds.extend(operands.next().map(Deed::Load).into_iter().chain([Deed::ChangeData])),
        "\\cd" | ".cd" => deeds.extend(operands.next().map(Deed::ChangeDirectory)),
        "\\." if !rest.is_empty() => deeds.push(Deed::unknown("a file of SQL")),
        _ if name.starts_with("\\d") || is_among(name, HARMLESS) => {}
        _ => deeds.push(Deed::Unknown(format!("the database client's `{name}`"))),
    }
}
