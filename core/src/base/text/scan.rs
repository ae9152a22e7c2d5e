//! Searches short text for ASCII bytes.
//!
//! The module is optimised for size, and there each search by [`str`] takes several calls to set up. These take none,
//! so they serve wherever a profile shows that cost.

/// Where a byte first stands. Eight are tested at a time.
pub fn position(bytes: &[u8], wanted: u8) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let (mut rest, mut at) = (bytes, 0);
    while let [a, b, c, d, e, f, g, h, ref after @ ..] = *rest {
        let differences = u64::from_le_bytes([a, b, c, d, e, f, g, h]) ^ (ONES * u64::from(wanted));
        // The lowest bit that is left lies in the first byte that is zero.
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zeros != 0 {
            return Some(at + zeros.trailing_zeros() as usize / 8);
        }
        (rest, at) = (after, at + 8);
    }
    while let [byte, ref after @ ..] = *rest {
        if byte == wanted {
            return Some(at);
        }
        (rest, at) = (after, at + 1);
    }
    None
}

pub fn holds(text: &str, wanted: u8) -> bool {
    position(text.as_bytes(), wanted).is_some()
}

/// As [`str::find`]. The last byte is looked for first, since flags all start alike.
pub fn find(text: &str, wanted: &str) -> Option<usize> {
    let Some((&last, start)) = wanted.as_bytes().split_last() else { return Some(0) };
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        at += position(bytes.get(at + start.len()..)?, last)?;
        if bytes.get(at..at + start.len()) == Some(start) {
            return Some(at);
        }
        at += 1;
    }
}

/// As [`str::split_once`].
pub fn cut(text: &str, separator: u8) -> Option<(&str, &str)> {
    around(text, position(text.as_bytes(), separator)?)
}

/// As [`str::rsplit_once`].
pub fn cut_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    around(text, text.bytes().rposition(|byte| byte == separator)?)
}

fn around(text: &str, at: usize) -> Option<(&str, &str)> {
    let (before, rest) = text.split_at_checked(at)?;
    Some((before, rest.split_at_checked(1)?.1))
}

/// Takes what stands before the next separator, or else all that is left.
pub fn take<'t>(text: &mut &'t str, separator: u8) -> &'t str {
    let piece;
    (piece, *text) = cut(text, separator).unwrap_or((text, ""));
    piece
}

/// As [`str::split`].
pub fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let parts = cut(rest?, separator);
        let piece = parts.map(|(before, _)| before).or(rest);
        rest = parts.map(|(_, after)| after);
        piece
    })
}

/// As [`str::split_terminator`].
pub fn pieces(mut text: &str, separator: u8) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || if text.is_empty() { None } else { Some(take(&mut text, separator)) })
}

/// As [`slice::contains`].
pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    for listed in list {
        if listed.len() == word.len() && listed.as_bytes().first() == word.as_bytes().first() && *listed == word {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_searches() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let alphabet = ['a', 'a', 'a', '.', '0', '\0', '\x01', 'é', '¯', '/'];
            let text: String = (0..random.usize(..30)).map(|_| random.choice(alphabet).unwrap()).collect();
            assert_eq!(position(text.as_bytes(), 0), text.find('\0'));
            assert_eq!([find(&text, "a.a"), find(&text, "é")], [text.find("a.a"), text.find('é')]);
            assert_eq!(cut(&text, b'/'), text.split_once('/'));
            assert_eq!(cut_last(&text, b'/'), text.rsplit_once('/'));
            assert!(split(&text, b'/').eq(text.split('/')));
            let list: Vec<_> = pieces(&text, b'/').collect();
            assert_eq!(list, text.split_terminator('/').collect::<Vec<_>>());
            assert_eq!(is_one_of("aa", &list), list.contains(&"aa"));
        }
    }
}
