//! The forms in which git may store a file's text: with other line ends, another encoding, or `$Id$` unexpanded.
//!
//! Attributes are not read to see which applies. Where any form is what git has stored, no text would be lost.

/// What Windows-1252 has where Latin-1 has the control characters from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// Each form that differs from the content itself, the likeliest first.
pub(super) fn stored_forms(content: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_wide = content.contains(&0);
    let is_utf8 = !is_wide && str::from_utf8(content).is_ok();
    let encodings: &[Encoding] = match (is_utf8, is_wide) {
        (true, _) => &[],
        (_, true) => &[Encoding::Utf16Little, Encoding::Utf16Big, Encoding::Utf32Little, Encoding::Utf32Big],
        _ => &[Encoding::Latin1, Encoding::Windows1252, Encoding::Utf16Little, Encoding::Utf16Big],
    };
    let decoded = encodings.iter().filter_map(|encoding| encoding.decode(content)).map(String::into_bytes);
    cleaned(content).into_iter().chain(decoded.flat_map(|text| {
        let cleaned = cleaned(&text);
        [text].into_iter().chain(cleaned)
    }))
}

/// As under `core.autocrlf` or the `text` attribute, under `ident`, and under both.
fn cleaned(text: &[u8]) -> Vec<Vec<u8>> {
    let unix = with_unix_line_ends(text);
    let both = unix.as_deref().and_then(with_bare_ids);
    [unix, with_bare_ids(text), both].into_iter().flatten().collect()
}

fn with_unix_line_ends(text: &[u8]) -> Option<Vec<u8>> {
    if !text.contains(&b'\r') {
        return None;
    }
    let mut converted = Vec::with_capacity(text.len());
    for &byte in text {
        if byte == b'\n' && converted.last() == Some(&b'\r') {
            converted.pop();
        }
        converted.push(byte);
    }
    (converted.len() < text.len()).then_some(converted)
}

/// `$Id: 1a2b… $` as `$Id$`.
fn with_bare_ids(text: &[u8]) -> Option<Vec<u8>> {
    let mut converted = Vec::with_capacity(text.len());
    // Each piece runs up to a dollar sign, and all but the first follow one.
    for (index, piece) in text.split_inclusive(|&byte| byte == b'$').enumerate() {
        let is_id = index > 0 && piece.starts_with(b"Id:") && piece.ends_with(b"$") && !piece.contains(&b'\n');
        converted.extend_from_slice(if is_id { b"Id$" } else { piece });
    }
    (converted.len() < text.len()).then_some(converted)
}

/// The values of `working-tree-encoding` that are followed.
#[derive(Clone, Copy)]
enum Encoding {
    Utf16Little,
    Utf16Big,
    Utf32Little,
    Utf32Big,
    Latin1,
    Windows1252,
}

impl Encoding {
    fn decode(self, bytes: &[u8]) -> Option<String> {
        let windows = |&byte: &u8| byte.checked_sub(0x80).and_then(|at| WINDOWS_1252.chars().nth(at.into()));
        let text: String = match self {
            Self::Utf16Little => {
                char::decode_utf16(units(bytes, u16::from_le_bytes)?).collect::<Result<_, _>>().ok()?
            }
            Self::Utf16Big => char::decode_utf16(units(bytes, u16::from_be_bytes)?).collect::<Result<_, _>>().ok()?,
            Self::Utf32Little => units(bytes, u32::from_le_bytes)?.map(char::from_u32).collect::<Option<_>>()?,
            Self::Utf32Big => units(bytes, u32::from_be_bytes)?.map(char::from_u32).collect::<Option<_>>()?,
            Self::Latin1 => bytes.iter().map(|&byte| char::from(byte)).collect(),
            Self::Windows1252 => bytes.iter().map(|byte| windows(byte).unwrap_or(char::from(*byte))).collect(),
        };
        Some(text.strip_prefix('\u{FEFF}').unwrap_or(&text).into())
    }
}

fn units<const N: usize, T>(bytes: &[u8], read: fn([u8; N]) -> T) -> Option<impl Iterator<Item = T>> {
    let (whole, left_over) = bytes.as_chunks::<N>();
    left_over.is_empty().then(move || whole.iter().copied().map(read))
}
