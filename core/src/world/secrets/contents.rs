//! Which parts of a file's lines are secret.

use std::ops::Range;

use crate::base::credential::{is_literal, is_token, login_in_url, looks_generated};
use crate::base::text::line::Line;
use crate::catalog::variables;
use crate::world::machine::Machine;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A line whose secret, if it has one, runs to its end.
fn marked(line: &str, secret_start: Option<usize>) -> Line {
    Line::new(line, secret_start.map(|start| start..line.len()))
}

/// The lines of an env file. A value is secret unless it is plainly not.
pub fn settings_lines(machine: &Machine<'_>, text: &str) -> Vec<Line> {
    // The quote that an earlier line left open, and whether its value is secret.
    let mut open: Option<(char, bool)> = None;
    let mark = |line: &str| {
        if let Some((quote, is_secret)) = open {
            open = open.filter(|_| !line.contains(quote));
            return marked(line, (is_secret || !is_plain_value(machine, line)).then_some(0));
        }
        let Some((name, value)) = setting(line) else {
            let is_plain =
                line.trim().is_empty() || line.trim_start().starts_with('#') && is_plain_value(machine, line);
            return marked(line, (!is_plain).then_some(0));
        };
        let quote = value.chars().next().filter(|first| QUOTES.contains(first) && value.matches(*first).count() == 1);
        let is_secret_name = names_secret_setting(machine, name);
        open = quote.filter(|_| !line.trim_start().starts_with('#')).map(|quote| (quote, is_secret_name));
        let bare = value.split(" #").next().unwrap_or(value).trim().trim_matches(QUOTES);
        let is_secret = match machine.is_public_variable(name) {
            true => login_in_url(value).is_some(),
            false => is_secret_name && is_given(bare) || !is_plain_value(machine, value),
        };
        marked(line, is_secret.then_some(line.len() - value.len()))
    };
    text.lines().map(mark).collect()
}

/// The name and the value of `NAME=value`, even where it is exported or commented out.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (before, value) = line.split_once('=')?;
    let name = before.trim_start_matches([' ', '\t', '#']).trim_start_matches("export ").trim();
    // The last line of a key in base64 ends in `=` too.
    let is_padding = value.trim_matches('=').is_empty() && looks_generated(name);
    (!name.is_empty() && name.chars().all(is_in_name) && !is_padding).then(|| (name, value.trim_start()))
}

/// In an env file no brace or bracket refers to anything, so more counts as given than in a document.
fn is_given(value: &str) -> bool {
    is_literal(value) || value.starts_with(['{', '[', '%']) || value.starts_with('$') && !is_reference(value)
}

fn is_reference(value: &str) -> bool {
    value.starts_with("${") || value.starts_with("$(") || !value.contains(|letter: char| letter.is_ascii_lowercase())
}

fn names_secret_setting(machine: &Machine<'_>, name: &str) -> bool {
    let name = upper_snake(name);
    let last = name.trim_end_matches(|end: char| end.is_ascii_digit() || end == '_').rsplit('_').next().unwrap_or("");
    machine.is_secret_variable(&name)
        || last != "KEY" && variables::DOUBTFUL_WORDS.contains(&last)
        || name == "KEY"
        || variables::SECRET_WORDS.iter().any(|word| word.len() > 4 && last.ends_with(word))
}

fn is_plain_value(machine: &Machine<'_>, value: &str) -> bool {
    let is_one_word = !value.trim().contains(' ') && !value.contains("://");
    let looks_like_password =
        is_one_word && value.trim_matches(QUOTES).trim_start_matches('#').contains(['!', '#', '^', '&']);
    !looks_like_password && !looks_generated(value) && secret_in(machine, value).is_none()
}

/// The lines of a key or a credential file. All is secret but its structure, and a few plain settings.
pub fn credential_lines(text: &str) -> Vec<Line> {
    let mark = |line: &str| {
        let bare = line.trim();
        let is_heading = bare.starts_with('[') && bare.ends_with(']') || bare.starts_with("-----") && bare.len() < 48;
        let is_comment = bare.starts_with('#') && !bare.contains(['=', ':']);
        if (is_heading || is_comment) && !looks_generated(bare) || !bare.contains(char::is_alphanumeric) {
            return Line::plain(line);
        }
        let named = line.split_once(['=', ':']).and_then(|(name, value)| {
            let name = name.trim_matches([' ', '\t', '-', '"']);
            (name.chars().all(is_in_name) && !looks_generated(name)).then_some((name, value))
        });
        let Some((name, value)) = named else { return marked(line, Some(0)) };
        let is_plain_name = upper_snake(name).rsplit('_').next().is_some_and(|it| variables::PLAIN_WORDS.contains(&it));
        let is_plain = is_plain_name && !looks_generated(value) && login_in_url(value).is_none();
        marked(line, (!is_plain && value.contains(char::is_alphanumeric)).then_some(line.len() - value.len()))
    };
    text.lines().map(mark).collect()
}

/// The lines of JSON, YAML, HCL, a script and their like. Only what is surely a secret is one.
pub fn document_lines(machine: &Machine<'_>, text: &str) -> Vec<Line> {
    let lines: Vec<&str> = text.lines().collect();
    let mut secrets: Vec<Option<Range<usize>>> = Vec::with_capacity(lines.len());
    let (mut is_in_key, mut follows_flag, mut last_value) = (false, false, None);
    for (index, line) in lines.iter().enumerate() {
        let bare = line.trim().trim_matches([',', '"']);
        is_in_key &= !line.contains("-----END");
        let is_announced = is_in_key || follows_flag && is_literal(bare) && !bare.starts_with('-');
        secrets.push(if is_announced { Some(0..line.len()) } else { secret_in(machine, line) });
        is_in_key |= bare.ends_with("PRIVATE KEY-----") && !line.contains("-----END");
        follows_flag = bare.starts_with("--") && bare.chars().all(is_in_name) && names_secret(machine, bare, "");
        // Terraform marks an output after its value.
        last_value = line.find("\"value\"").map(|start| (index, start..line.len())).or(last_value);
        if (line.contains("\"sensitive\": true") || line.contains("\"sensitive\":true"))
            && let Some((index, value)) = last_value.take()
            && let Some(secret) = secrets.get_mut(index)
        {
            *secret = Some(value);
        }
    }
    lines.iter().zip(secrets).map(|(line, secret)| Line::new(line, secret)).collect()
}

/// The lines that `env` would print here.
pub fn environment_lines(machine: &Machine<'_>) -> Vec<Line> {
    let mut lines = Vec::new();
    for name in machine.host.variable_names() {
        let value = machine.host.var(&name).unwrap_or_default();
        let is_secret = machine.is_secret_variable(&name);
        let mut of_value = value.lines();
        let first = of_value.next().unwrap_or_default();
        let start = if is_secret { Some(0) } else { login_in_url(first).map(|login| login.start) };
        lines.push(marked(&format!("{name}={first}"), start.map(|start| name.len() + 1 + start)));
        lines.extend(
            of_value.map(|later| {
                Line::new(later, if is_secret { Some(0..later.len()) } else { secret_in(machine, later) })
            }),
        );
    }
    lines
}

/// The part of a line that holds its secrets: a token, a URL's password, or the value of a field that is named for one.
fn secret_in(machine: &Machine<'_>, line: &str) -> Option<Range<usize>> {
    let in_url = login_in_url(line);
    let mut rest = line;
    while let Some(start) = rest.find(is_in_name) {
        let from_word = rest.get(start..)?;
        let (word, after) = from_word.split_at(from_word.find(|it| !is_in_name(it)).unwrap_or(from_word.len()));
        let is_key = word == "PRIVATE" && after.starts_with(" KEY-----") && after.len() > 32;
        // Terraform keeps plain JSON in base64, which starts as a web token does and has no dots.
        let is_bare_token = is_token(word) && (!word.starts_with("eyJ") || word.contains('.'));
        let found = if is_key || is_bare_token { Some(from_word) } else { named_value(machine, word, after) };
        if let Some(found) = found {
            let start = line.len() - found.len();
            return Some(match in_url {
                Some(login) if is_bare_token && login.contains(&start) => login,
                Some(login) => login.start.min(start)..line.len(),
                None => start..line.len(),
            });
        }
        rest = after;
    }
    in_url
}

/// The text from the value on, where `name` is that of a secret and is given one.
fn named_value<'t>(machine: &Machine<'_>, name: &str, after: &'t str) -> Option<&'t str> {
    let is_between = |character: char| character.is_whitespace() || character == '\\' || QUOTES.contains(&character);
    let assigned = after.trim_start_matches(is_between).strip_prefix(['=', ':']);
    let is_flag = name.starts_with("--");
    let start = assigned.or_else(|| is_flag.then(|| after.trim_start_matches(is_between).trim_start_matches(',')))?;
    let start = start.trim_start_matches([' ', '\t', '\\']);
    let start = start.strip_prefix(['"', '\'']).unwrap_or(start);
    let start = ["Bearer ", "Basic ", "token "].iter().find_map(|scheme| start.strip_prefix(scheme)).unwrap_or(start);
    // A value's start says enough, and a long line then costs no more than its length.
    let ends = |&(at, character): &(usize, char)| {
        at >= 64 || character != '`' && is_between(character) || ",}".contains(character)
    };
    let value = start.get(..start.char_indices().find(ends).map_or(start.len(), |(at, _)| at))?;
    let is_other_word = is_flag && value.starts_with('-') || value.starts_with(['/', '~']) && !looks_generated(value);
    (is_literal(value) && !is_other_word && names_secret(machine, name, value)).then_some(start)
}

/// Documents are full of names such as `password_policy` and `hash_key`, so the last word must be the telling one.
fn names_secret(machine: &Machine<'_>, name: &str, value: &str) -> bool {
    let name = upper_snake(name);
    let is_telling = match name.rsplit('_').collect::<Vec<_>>().as_slice() {
        ["AUTHORIZATION", ..] => return true,
        ["KEY", kind, ..] => variables::SECRET_KEYS.contains(kind) || looks_generated(value),
        ["STRING" | "VALUE" | "BASE" | "PEM", ..] => true,
        [last, ..] => variables::SECRET_WORDS.contains(last) || looks_generated(value),
        [] => false,
    };
    is_telling && machine.is_secret_variable(&name)
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// `apiKey`, `--api-key` and `api.key` as `API_KEY`.
fn upper_snake(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 2);
    let mut follows_lower = false;
    for character in name.trim_start_matches(['-', '_']).chars() {
        if follows_lower && character.is_ascii_uppercase() {
            snake.push('_');
        }
        follows_lower = character.is_ascii_lowercase();
        snake.push(if matches!(character, '-' | '.') { '_' } else { character.to_ascii_uppercase() });
    }
    snake
}
