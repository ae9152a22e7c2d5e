//! File names that are not UTF-8, carried in a string without loss.
//!
//! Each such byte stands as one character of a private plane. So do the bytes of a character that could be taken for
//! one of those, or for a hole, which makes every name come back exactly as it was.

use std::borrow::Cow;

const ESCAPES: u32 = 0xF_FE00;

fn is_reserved(character: char) -> bool {
    character as u32 >= ESCAPES
}

/// The characters from [`ESCAPES`] up start with one of these bytes.
#[inline]
fn may_hold_reserved(bytes: &[u8]) -> bool {
    !bytes.is_ascii() && bytes.iter().any(|&byte| byte >= 0xF3)
}

#[inline]
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(name) = str::from_utf8(bytes)
        && !may_hold_reserved(bytes)
    {
        return Cow::Borrowed(name);
    }
    let escape = |byte: &u8| char::from_u32(ESCAPES + u32::from(*byte));
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_reserved(character) {
                name.extend(character.encode_utf8(&mut [0; 4]).as_bytes().iter().filter_map(escape));
            } else {
                name.push(character);
            }
        }
        name.extend(chunk.invalid().iter().filter_map(escape));
    }
    Cow::Owned(name)
}

#[inline]
pub fn to_bytes(name: &str) -> Cow<'_, [u8]> {
    if !may_hold_reserved(name.as_bytes()) {
        return Cow::Borrowed(name.as_bytes());
    }
    let mut bytes = Vec::with_capacity(name.len());
    for character in name.chars() {
        match (character as u32).checked_sub(ESCAPES).map(u8::try_from) {
            Some(Ok(byte)) if !byte.is_ascii() => bytes.push(byte),
            _ => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Cow::Owned(bytes)
}

/// The name for a person to read, with U+FFFD for what is not text.
pub fn shown(name: &str) -> String {
    String::from_utf8_lossy(&to_bytes(name)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_comes_back_and_none_holds_a_hole() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces: [&[u8]; 7] =
            [b"a", "é".as_bytes(), b"\xff", b"\xf4", b"\x80", "\u{FFEFF}".as_bytes(), "\u{100000}".as_bytes()];
        for _ in 0..1000 {
            let bytes: Vec<u8> = (0..4).flat_map(|_| random.choice(pieces).unwrap()).copied().collect();
            let name = from_bytes(&bytes);
            assert_eq!(*to_bytes(&name), bytes);
            assert!(crate::base::text::is_known(&name));
        }
        assert_eq!(from_bytes("café".as_bytes()), "café");
    }
}
