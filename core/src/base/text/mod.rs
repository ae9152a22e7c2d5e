//! Partly known text.
//!
//! Every value is a plain string. What is not known stands in it as one character from Unicode's last private
//! plane: a [`Hole`]. So `--out=$DIR/x` can be split at `=`, joined to a directory, or parsed again by `sh -c` with
//! ordinary string code, and the hole travels along. Input is [`sanitize`]d, so it cannot forge one.

pub mod braces;
pub mod encoding;
pub mod glob;
pub mod line;
pub mod pattern;
pub mod printable;
pub mod scan;

use std::borrow::Cow;

use super::hash::HashMap;

const FIRST: u32 = 0x10_0000;
/// Only the last plane's characters start with this byte.
const FIRST_BYTE: u8 = 0xF4;
const LABEL_BITS: u32 = 12;
/// Labels run from 0 (none) up to this.
pub const MAX_LABEL: u16 = 0xFFD;

/// What stands for missing text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    /// Text that we cannot see.
    Unknown,
    /// A variable set neither in the script nor in the environment: it may be empty, or anything.
    Unset,
    /// Part of one file name, so it holds no slash: a number, a date, some of a directory's entries.
    Name,
    /// The random part of a name that `mktemp` just made.
    Fresh,
    Downloaded,
    Decoded,
    Secret,
    /// No text at all: it marks a line that a filter may have dropped.
    Perhaps,
    /// An unquoted `*`.
    Star,
    /// An unquoted `?`.
    AnyChar,
    /// An unquoted `[` that opens a set of characters, which runs to the next `]`.
    Set,
    /// Any number of directories, none included. It stands as a whole path component.
    AnyDepth,
}

impl Hole {
    const ALL: [Self; 12] = [
        Self::Unknown,
        Self::Unset,
        Self::Name,
        Self::Fresh,
        Self::Downloaded,
        Self::Decoded,
        Self::Secret,
        Self::Perhaps,
        Self::Star,
        Self::AnyChar,
        Self::Set,
        Self::AnyDepth,
    ];

    pub const fn char(self) -> char {
        self.labelled(0)
    }

    /// The hole with a note of where it came from; see [`Labels`].
    pub const fn labelled(self, label: u16) -> char {
        match char::from_u32(FIRST + ((self as u32) << LABEL_BITS) + label as u32) {
            Some(hole) => hole,
            None => char::REPLACEMENT_CHARACTER,
        }
    }

    pub fn of(character: char) -> Option<Self> {
        Self::ALL.get(((character as u32).checked_sub(FIRST)? >> LABEL_BITS) as usize).copied()
    }

    /// Whether it stands for names that exist, as a glob does, rather than for hidden text.
    pub fn is_wildcard(self) -> bool {
        matches!(self, Self::Star | Self::AnyChar | Self::Set | Self::AnyDepth)
    }

    /// Whether it could hold anything, slashes and whole commands included.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Unknown | Self::Unset | Self::Downloaded | Self::Decoded | Self::Secret)
    }

    pub fn is_in(self, text: &str) -> bool {
        holes(text).any(|hole| hole == self)
    }

    /// Whether the text holds nothing else, which is true of empty text too.
    pub fn fills(self, text: &str) -> bool {
        text.chars().all(|character| Self::of(character) == Some(self))
    }
}

pub fn is_hole(character: char) -> bool {
    character as u32 >= FIRST
}

/// Whether the text has no hole of any kind.
pub fn is_known(text: &str) -> bool {
    !scan::holds(text, FIRST_BYTE)
}

pub fn holes(text: &str) -> impl Iterator<Item = Hole> + '_ {
    hole_characters(text).filter_map(Hole::of)
}

/// The holes as they stand in the text, with their labels.
pub fn hole_characters(mut text: &str) -> impl Iterator<Item = char> + '_ {
    std::iter::from_fn(move || {
        let mut rest = text.get(scan::position(text.as_bytes(), FIRST_BYTE)?..)?.chars();
        let hole = rest.next();
        text = rest.as_str();
        hole
    })
}

pub fn has_opaque(text: &str) -> bool {
    holes(text).any(Hole::is_opaque)
}

pub fn has_wildcard(text: &str) -> bool {
    holes(text).any(Hole::is_wildcard)
}

/// The text before the first hole.
pub fn known_prefix(text: &str) -> &str {
    scan::position(text.as_bytes(), FIRST_BYTE).and_then(|at| text.get(..at)).unwrap_or(text)
}

/// Replaces characters that would read as holes with others of the same length, so that offsets hold.
pub fn sanitize(input: &str) -> Cow<'_, str> {
    if is_known(input) { Cow::Borrowed(input) } else { Cow::Owned(input.replace(is_hole, "\u{F0000}")) }
}

/// A text file's content, sanitized.
pub fn decode(bytes: &[u8]) -> String {
    sanitize(&encoding::to_text(bytes)).into_owned()
}

/// Whether `word` is in a list of words with white space between them.
pub fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty() && list.as_bytes().split(u8::is_ascii_whitespace).any(|listed| listed == word.as_bytes())
}

/// Quotes a word for a POSIX shell, where it needs it. Holes need none.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character.is_alphanumeric() || is_hole(character) || "_-./:=@%+,".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// Where holes came from (`$OUT_DIR`, `$(curl …)`), so that they can be shown to a person.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    names: Vec<String>,
    by_name: HashMap<String, u16>,
}

impl Labels {
    /// A hole that is shown as `name`. Once labels run out it is shown as `…`.
    pub fn hole(&mut self, hole: Hole, name: &str) -> char {
        if let Some(&label) = self.by_name.get(name) {
            return hole.labelled(label);
        }
        let Some(label) = self.add(name) else { return hole.char() };
        self.by_name.insert(name.into(), label);
        hole.labelled(label)
    }

    /// A label that nothing else has, even if it reads the same.
    pub fn add(&mut self, name: &str) -> Option<u16> {
        let label = u16::try_from(self.names.len() + 1).ok().filter(|&label| label <= MAX_LABEL)?;
        self.names.push(name.into());
        Some(label)
    }

    pub fn name(&self, hole: char) -> Option<&str> {
        self.names.get((hole as usize & ((1 << LABEL_BITS) - 1)).checked_sub(1)?).map(String::as_str)
    }

    /// The text as a person would write it, with no hole left in it.
    pub fn show(&self, text: &str) -> String {
        if is_known(text) {
            return text.into();
        }
        let mut shown = String::with_capacity(text.len());
        for character in text.chars() {
            match Hole::of(character) {
                None => shown.push(character),
                Some(Hole::Perhaps) => {}
                Some(Hole::Star) => shown.push('*'),
                Some(Hole::AnyChar) => shown.push('?'),
                Some(Hole::Set) => shown.push('['),
                Some(Hole::AnyDepth) => shown.push_str("**"),
                Some(Hole::Fresh) => shown.push_str("XXXXXX"),
                Some(_) => {
                    shown.extend(self.name(character).unwrap_or("…").chars().map(|c| if is_hole(c) { '…' } else { c }))
                }
            }
        }
        shown
    }
}
