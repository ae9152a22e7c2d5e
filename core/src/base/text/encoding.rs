//! From bytes, as people's editors and shells save them, to text.

use std::borrow::Cow;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The text without its byte-order mark. What is not valid is replaced.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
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
