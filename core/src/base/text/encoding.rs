//! From bytes, as people's editors and shells save them, to text.

use std::borrow::Cow;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// UTF-8, or UTF-16 where a byte-order mark says so, without that mark. What is not valid is replaced.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes).into(),
        _ => from_utf8(bytes),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let characters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
    characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn from_utf8(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is much quicker than the lossy one.
    match str::from_utf8(bytes) {
        Ok(text) => without_mark(text).into(),
        Err(_) => without_mark(&String::from_utf8_lossy(bytes)).to_owned().into(),
    }
}

pub fn without_mark(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// The byte-order mark, which may be empty, and the rest: for a file that is to be written back as it was.
pub fn split_mark(text: &str) -> (&'static str, &str) {
    text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest))
}
