//! Text that is safe to show: it cannot restyle a terminal, forge a line, or reverse what is read after it.

/// Whether a character acts on the display rather than standing in it.
pub fn is_unprintable(character: char) -> bool {
    let sets_direction =
        matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    character.is_control() || sets_direction || matches!(character, '\u{2028}' | '\u{2029}')
}

/// The text on one line, with each unprintable character spelt as an escape.
pub fn line(text: &str) -> String {
    escape(text, is_unprintable)
}

/// The same, but line breaks and tabs stay.
pub fn lines(text: &str) -> String {
    escape(text, |character| is_unprintable(character) && !matches!(character, '\n' | '\t'))
}

fn escape(text: &str, is_escaped: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_escaped(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
