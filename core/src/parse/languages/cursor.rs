//! A position in source text, for the readers' tokenizers.

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn at(&self, prefix: &str) -> bool {
        self.rest.starts_with(prefix)
    }

    pub fn bump(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        taken
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !wanted(character)).unwrap_or(self.rest.len()))
    }

    /// Letters, digits, underscores and holes.
    pub fn word(&mut self) -> &'a str {
        self.take_while(is_word)
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(|character| matches!(character, ' ' | '\t' | '\r'));
    }

    pub fn skip_space(&mut self) {
        self.take_while(char::is_whitespace);
    }

    /// The rest of the line. Its end stays.
    pub fn line(&mut self) -> &'a str {
        self.take_while(|character| character != '\n').trim_end_matches('\r')
    }

    /// The text up to `end`, which is consumed. Where there is none, so is everything else.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let found = self.rest.split_once(end);
        self.rest = found.map_or("", |(_, rest)| rest);
        found.map(|(taken, _)| taken)
    }

    /// Like [`Self::until`], where a backslash protects the next character. Backslashes are kept.
    pub fn quoted(&mut self, end: char) -> Option<&'a str> {
        self.nested(end, end)
    }

    /// Like [`Self::quoted`], after an `open` that may come again inside.
    pub fn nested(&mut self, open: char, close: char) -> Option<&'a str> {
        let start = *self;
        let mut depth = 0usize;
        loop {
            let before = *self;
            match self.bump()? {
                next if next == close && depth == 0 => return Some(before.since(start)),
                next if next == close => depth -= 1,
                next if next == open => depth += 1,
                '\\' => _ = self.bump(),
                _ => {}
            }
        }
    }

    /// A regular expression up to `end`, which does not count inside `[…]`.
    pub fn regex(&mut self, end: char) -> Option<&'a str> {
        let start = *self;
        let mut in_set = false;
        loop {
            let before = *self;
            match self.bump()? {
                next if next == end && !in_set => return Some(before.since(start)),
                '\\' => _ = self.bump(),
                '\n' => return None,
                '[' => in_set = true,
                ']' => in_set = false,
                _ => {}
            }
        }
    }

    /// What was consumed after `start`.
    pub fn since(&self, start: Self) -> &'a str {
        start.rest.get(..start.rest.len().saturating_sub(self.rest.len())).unwrap_or_default()
    }
}

pub fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !(character.is_ascii() || character.is_whitespace())
}

/// Undoes the backslash escapes that the C family shares. One that it does not know keeps its backslash.
pub fn unescape(raw: &str) -> String {
    let mut cursor = Cursor::new(raw);
    let mut plain = String::with_capacity(raw.len());
    loop {
        plain.push_str(cursor.take_while(|character| character != '\\'));
        cursor.bump();
        let escape = cursor;
        let Some(letter) = cursor.bump() else { return plain };
        match letter {
            'n' => plain.push('\n'),
            't' => plain.push('\t'),
            'r' => plain.push('\r'),
            '\n' => {}
            'x' | 'u' if cursor.eat("{") => plain.push(code_point(&mut cursor, 16, 6)),
            'x' => plain.push(code_point(&mut cursor, 16, 2)),
            'u' => plain.push(code_point(&mut cursor, 16, 4)),
            'U' => plain.push(code_point(&mut cursor, 16, 8)),
            '0'..='7' => {
                cursor = escape;
                plain.push(code_point(&mut cursor, 8, 3));
            }
            '\\' | '\'' | '"' | '`' | '/' | '$' | '@' | '#' => plain.push(letter),
            _ => plain.extend(['\\', letter]),
        }
        if escape.at("x{") || escape.at("u{") {
            cursor.eat("}");
        }
    }
}

fn code_point(cursor: &mut Cursor<'_>, radix: u32, most: usize) -> char {
    let digits = cursor.take(cursor.rest.chars().take(most).take_while(|digit| digit.is_digit(radix)).count());
    let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    character.filter(|&character| !crate::base::text::is_hole(character)).unwrap_or(char::REPLACEMENT_CHARACTER)
}
