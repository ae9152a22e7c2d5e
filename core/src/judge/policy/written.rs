//! Globs as people write them. Each becomes what it was meant as, or else is refused with the cause, because a
//! glob that loads and never matches would leave its author believing that something is guarded.

use crate::base::address::Address;
use crate::base::text::{glob, printable};
use crate::catalog::mcp::{UNSEEN_TOOLS, plain_name};

const MAX_ALTERNATIVES: usize = 256;
const HOME_VARIABLES: [&str; 6] = ["$HOME", "${HOME}", "%USERPROFILE%", "%HOME%", "$env:USERPROFILE", "$env:HOME"];

/// Turns one written value into the plain globs that it stands for, or says what is wrong with it.
pub type GlobReader = fn(&str) -> Result<Vec<String>, String>;

/// A glob for files or directories.
pub fn paths(written: &str) -> Result<Vec<String>, String> {
    names(written)?.iter().map(|glob| path(glob)).collect()
}

/// A directory, where no wildcard can stand.
pub fn directories(written: &str) -> Result<Vec<String>, String> {
    if written.contains('*') {
        return Err(format!("`{written}` is a glob; name the directory itself, which takes in all that is under it"));
    }
    paths(written)
}

/// A glob for secret files. One that starts with `!` keeps it.
pub fn secret_paths(written: &str) -> Result<Vec<String>, String> {
    negatable(written, paths)
}

/// A glob for variables' names, in capitals. One that starts with `!` keeps it.
pub fn variables(written: &str) -> Result<Vec<String>, String> {
    negatable(written, |written| {
        let bare = written.trim_start_matches('$');
        Ok(names(bare)?.iter().map(|name| name.replace(['{', '}'], "").to_ascii_uppercase()).collect())
    })
}

pub fn branches(written: &str) -> Result<Vec<String>, String> {
    let without_namespace = |glob: String| glob.strip_prefix("refs/heads/").unwrap_or(&glob).to_owned();
    Ok(names(written)?.into_iter().map(without_namespace).collect())
}

pub fn hosts(written: &str) -> Result<Vec<String>, String> {
    names(written)?.iter().map(|glob| host(glob)).collect()
}

/// A glob for contexts, in small letters.
pub fn contexts(written: &str) -> Result<Vec<String>, String> {
    Ok(names(written)?.iter().map(|glob| glob.to_lowercase()).collect())
}

/// A glob for tools' names, in the form of [`plain_name`]. As in Claude Code, `mcp__SERVER` names all of its tools.
pub fn tools(written: &str) -> Result<Vec<String>, String> {
    let tool = |glob: &String| {
        if glob.contains('(') {
            return Err(format!(
                "`tool` takes a tool's name alone; match the rest of `{glob}` with `prefix` or a path"
            ));
        }
        if UNSEEN_TOOLS.iter().any(|unseen| unseen.eq_ignore_ascii_case(glob)) {
            return Err(format!("the hook is not given `{glob}`; use the agent's own permission rules for it"));
        }
        let is_server = glob.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__") && !rest.ends_with('*'));
        Ok(plain_name(glob) + if is_server { "__*" } else { "" })
    };
    names(written)?.iter().map(tool).collect()
}

/// A glob for anything else that has a name.
pub fn names(written: &str) -> Result<Vec<String>, String> {
    let written = plain(written)?.trim();
    if written.starts_with('!') {
        return Err("a `!` can only take a name out of `secrets` or `secret_variables`; to make an exception to a \
            rule, put an allow rule before it"
            .into());
    }
    let globs = alternatives(written)?;
    let looks_like_regex = |glob: &String| glob.starts_with('^') || glob.contains('|') || glob.contains(r"\.*");
    if globs.iter().any(looks_like_regex) {
        return Err(format!(
            "`{written}` is read as a glob, not a regex; write `*` for any text, `{{a,b}}` for a choice"
        ));
    }
    if globs.iter().any(|glob| glob.contains(", ") || glob.contains(",*")) {
        return Err(format!("`{written}` is read as one glob; write several as a list, as in `[\"a\", \"b\"]`"));
    }
    Ok(globs)
}

/// Text that a backslash between double quotes has not turned into something else.
pub fn plain(written: &str) -> Result<&str, String> {
    match written.trim_end().chars().find(|&character| printable::is_unprintable(character)) {
        Some(found) => Err(format!(
            "this holds the invisible character U+{:04X}; between double quotes a backslash starts an escape, so put \
             the text in 'single quotes'",
            u32::from(found)
        )),
        None => Ok(written),
    }
}

/// The texts that `a{b,c}` stands for. Braces with no comma between them are plain.
pub fn alternatives(written: &str) -> Result<Vec<String>, String> {
    let (mut done, mut pending) = (Vec::new(), vec![written.to_owned()]);
    while let Some(text) = pending.pop() {
        match first_choice(&text) {
            Some((before, choices, after)) => {
                pending.extend(choices.iter().rev().map(|choice| format!("{before}{}{after}", choice.trim())));
            }
            None => done.push(text),
        }
        if done.len() + pending.len() > MAX_ALTERNATIVES {
            return Err(format!("its braces stand for more than the limit of {MAX_ALTERNATIVES} choices"));
        }
    }
    Ok(done)
}

/// A glob that matches this path alone, when it is written into a policy file.
pub fn escape_glob(plain: &str) -> String {
    let mut escaped = String::new();
    for character in glob::escape(plain).chars() {
        if matches!(character, '{' | '$' | '%' | ',') {
            escaped.extend(['[', character, ']']);
        } else {
            escaped.push(if character == '|' || printable::is_unprintable(character) { '?' } else { character });
        }
    }
    escaped
}

/// The first pair of braces to close that holds a comma, as the text before it, its choices and the text after it.
fn first_choice(text: &str) -> Option<(&str, Vec<&str>, &str)> {
    let mut open = Vec::new();
    for (at, character) in text.char_indices() {
        match character {
            '{' if !text.get(..at)?.ends_with('[') => open.push(at),
            '}' => {
                let Some(start) = open.pop() else { continue };
                let inside = text.get(start + 1..at)?;
                if inside.contains(',') {
                    return Some((text.get(..start)?, inside.split(',').collect(), text.get(at + 1..)?));
                }
                // What encloses plain braces is plain too, so that no text is searched twice.
                open.clear();
            }
            _ => {}
        }
    }
    None
}

fn negatable(written: &str, read: GlobReader) -> Result<Vec<String>, String> {
    match written.trim().strip_prefix('!') {
        Some(rest) => Ok(read(rest)?.iter().map(|glob| format!("!{glob}")).collect()),
        None => read(written),
    }
}

fn path(glob: &str) -> Result<String, String> {
    let (first, rest) = glob.split_at(glob.find(['/', '\\']).unwrap_or(glob.len()));
    let is_home = HOME_VARIABLES.iter().any(|variable| variable.eq_ignore_ascii_case(first));
    let glob = if is_home { format!("~{rest}") } else { glob.to_owned() };
    if first.len() > 1 && first.starts_with('~') && !rest.is_empty() {
        return Err(format!("`{first}` is not expanded; write `~` for your own home, or the directory in full"));
    }
    if let Some(variable) = glob.split(['/', '\\']).find(|name| is_variable(name)) {
        return Err(format!(
            "`{variable}` is not expanded; write the path in full, from `~`, or relative to the project's root"
        ));
    }
    Ok(glob)
}

/// Whether a name in a path is surely meant as a variable. `$id.tsx` and `$lang` are names that frameworks use.
fn is_variable(name: &str) -> bool {
    let is_capitals = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_cmd_variable = name.len() > 2 && name.starts_with('%') && name.ends_with('%');
    is_cmd_variable
        || name.contains("${")
        || name.starts_with("$env:")
        || name.strip_prefix('$').is_some_and(is_capitals)
}

fn host(glob: &str) -> Result<String, String> {
    let glob = glob.to_lowercase();
    let bare = glob.trim_start_matches('[').trim_end_matches(']');
    if bare.matches(':').count() > 1 && !bare.contains(['/', ']', '@']) {
        return Ok(bare.into());
    }
    let authority = glob.split_once("://").map_or(glob.as_str(), |(_, rest)| rest);
    let (authority, below) = authority.split_once('/').unwrap_or((authority, ""));
    // A `?` would be taken for the start of a query.
    let marked = authority.replace('?', "\0");
    let address = Address::parse(&marked);
    let is_set = authority.starts_with('[') && !address.host.contains(':');
    let name = if is_set { authority.into() } else { address.host.replace('\0', "?") };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number(below) && !glob.contains("://") {
        return Err("`host` takes no network mask; write a glob, such as `10.0.*`".into());
    }
    if name.is_empty() || is_number(&name) {
        return Err("`host` takes a host's name or address, and cannot match a port".into());
    }
    // Leaving these out would have the rule match more than its author meant.
    let has_port = !is_set && !matches!(address.port, "" | "*");
    if has_port || address.login.is_some() || !below.chars().all(|character| character == '*') {
        return Err(format!(
            "`host` cannot match a port, a user or a path; write `{name}` alone, for all of that host"
        ));
    }
    if name.contains([' ', ',', '\\', '$', '(']) {
        return Err(format!("`{name}` is not a host's name, or a glob for one; write several as a list"));
    }
    let name = name.trim_end_matches('.');
    Ok(if name.starts_with('.') { format!("*{name}") } else { name.into() })
}
