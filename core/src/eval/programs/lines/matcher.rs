//! The patterns of grep, sed, awk and their kin, respelt for the one regex engine.

use crate::base::pattern::{Pattern, PatternOptions};
use crate::base::text::{self, Hole};

const MAX_PATTERN_BYTES: usize = 4096;
const MAX_COMPILED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Fixed,
    /// POSIX basic, with GNU's additions.
    Basic,
    Extended,
    /// Perl's, and the like of ripgrep and .NET.
    Perl,
}

/// How much of a line a match must take.
#[derive(Clone, Copy, Default)]
pub enum Extent {
    #[default]
    Any,
    Word,
    Line,
}

/// Patterns of which any may match. They are compiled only once there is something to try them on.
#[derive(Clone)]
pub struct Patterns {
    pub written: Vec<String>,
    pub dialect: Dialect,
    pub ignores_case: bool,
    pub extent: Extent,
}

impl Patterns {
    pub fn one(written: &str, dialect: Dialect) -> Self {
        Self { written: vec![written.into()], dialect, ignores_case: false, extent: Extent::Any }
    }

    /// `None` where a part cannot be seen, or the engine lacks what is asked for.
    pub fn compile(&self) -> Option<Pattern> {
        if self.written.is_empty() || self.written.iter().map(String::len).sum::<usize>() > MAX_PATTERN_BYTES {
            return None;
        }
        let alternatives = self.written.iter().flat_map(|written| written.split('\n'));
        let respelt = alternatives.map(|pattern| respell(&as_typed(pattern)?, self.dialect));
        let any = respelt.collect::<Option<Vec<_>>>()?.join("|");
        let whole = match self.extent {
            Extent::Any => any,
            Extent::Word => format!(r"\b{{start-half}}(?:{any})\b{{end-half}}"),
            Extent::Line => format!("^(?:{any})$"),
        };
        let options = PatternOptions {
            is_unicode: false,
            ignores_case: self.ignores_case,
            max_compiled_bytes: MAX_COMPILED_BYTES,
        };
        Pattern::new(&whole, options).ok()
    }
}

/// A pattern that was not quoted matches no file, and so reaches the program as it was typed.
fn as_typed(pattern: &str) -> Option<String> {
    let typed = |character| match Hole::of(character) {
        None => Some(character),
        Some(Hole::Star) => Some('*'),
        Some(Hole::AnyChar) => Some('?'),
        Some(Hole::Set) => Some('['),
        Some(_) => None,
    };
    if text::is_known(pattern) { Some(pattern.into()) } else { pattern.chars().map(typed).collect() }
}

fn respell(pattern: &str, dialect: Dialect) -> Option<String> {
    match dialect {
        Dialect::Fixed => Some(regex_syntax::escape(pattern)),
        // The engine cannot look around. What stands in for that only makes more count as shown.
        Dialect::Perl => {
            let widened = [("(?<=", "(?:"), ("(?=", "(?:"), ("(?<!", "(?:|"), ("(?!", "(?:|"), (r"\K", "")];
            Some(widened.iter().fold(pattern.into(), |pattern: String, (from, to)| pattern.replace(from, to)))
        }
        Dialect::Basic | Dialect::Extended => from_posix(pattern, dialect == Dialect::Basic),
    }
}

fn from_posix(pattern: &str, is_basic: bool) -> Option<String> {
    let mut regex = String::with_capacity(pattern.len());
    let mut characters = pattern.chars();
    let mut is_at_start = true;
    while let Some(first) = characters.next() {
        let is_escaped = first == '\\';
        let character = if is_escaped { characters.next()? } else { first };
        let rest = characters.as_str();
        let is_operator = match character {
            '{' if !is_basic => !is_escaped && rest.starts_with(|next: char| next.is_ascii_digit()),
            '(' | ')' | '|' | '{' | '}' | '+' | '?' => is_escaped == is_basic,
            '*' => !is_escaped && !is_at_start,
            '^' => !is_escaped && (!is_basic || is_at_start),
            '$' => !is_escaped && (!is_basic || rest.is_empty() || rest.starts_with(r"\)") || rest.starts_with(r"\|")),
            '.' => !is_escaped,
            _ => false,
        };
        is_at_start = is_operator && matches!(character, '(' | '|' | '^');
        match (character, is_escaped) {
            _ if is_operator => regex.push(character),
            ('[', false) => regex += &set(&mut characters)?,
            ('1'..='9', true) => return None,
            ('<' | '>' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | 't' | 'r' | 'n', true) => regex.extend(['\\', character]),
            _ => regex += &regex_syntax::escape(character.encode_utf8(&mut [0; 4])),
        }
    }
    Some(regex)
}

/// Consumes a set up to its `]`. In one, a backslash is a plain character.
fn set(characters: &mut std::str::Chars<'_>) -> Option<String> {
    let mut set = String::from("[");
    loop {
        let is_first = matches!(set.as_str(), "[" | "[^");
        match characters.next()? {
            ']' if !is_first => return Some(set + "]"),
            '[' if characters.as_str().starts_with(':') => {
                let (class, after) = characters.as_str().split_once(']')?;
                set.extend(["[", class, "]"]);
                *characters = after.chars();
            }
            special @ ('[' | ']' | '\\' | '&' | '~') => set.extend(['\\', special]),
            plain => set.push(plain),
        }
    }
}
