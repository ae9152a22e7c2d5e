//! A position in PowerShell text.

use crate::parse::syntax::error::{Locator, MAX_NESTING, Parsed, Span, SyntaxError};

pub struct PowerShellReader<'a> {
    text: &'a str,
    pub at: usize,
    depth: usize,
    locator: Locator<'a>,
}

/// PowerShell takes typographic quotes and dashes for plain ones.
fn plain(character: char) -> char {
    match character {
        '\u{2018}'..='\u{201B}' => '\'',
        '\u{201C}'..='\u{201E}' => '"',
        '\u{2013}'..='\u{2015}' => '-',
        '\r' => '\n',
        other => other,
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether it ends a bare word.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '|' | '&' | '(' | ')' | '{' | '}' | ',')
}

impl<'a> PowerShellReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, locator: Locator::new(text) }
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    pub fn ahead(&self, characters: usize) -> Option<char> {
        self.rest().chars().nth(characters).map(plain)
    }

    pub fn peek(&self) -> Option<char> {
        match self.text.as_bytes().get(self.at) {
            Some(byte) if byte.is_ascii() => Some(plain(char::from(*byte))),
            _ => self.ahead(0),
        }
    }

    /// The next character as it was typed.
    pub fn take(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&wanted) {
            self.take();
        }
        self.since(start)
    }

    /// Whether `token`, which is in lower case, comes next in any case.
    pub fn sees(&self, token: &str) -> bool {
        // Most tokens that are tried differ at once.
        if let (Some(next @ b' '..=b'~'), Some(first)) = (self.text.as_bytes().get(self.at), token.as_bytes().first())
            && next.to_ascii_lowercase() != *first
        {
            return false;
        }
        let mut next = self.rest().chars();
        token.chars().all(|wanted| next.next().is_some_and(|found| plain(found).to_ascii_lowercase() == wanted))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            for _ in token.chars() {
                self.take();
            }
        }
        found
    }

    pub fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_lines();
        if self.eat(token) { Ok(()) } else { Err(self.invalid(&format!("expected `{token}`"))) }
    }

    /// Takes a keyword, which may follow line ends, or else takes nothing.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.attempt(|reader| {
            reader.skip_lines();
            reader.eat(keyword) && reader.peek().is_none_or(|next| is_separator(next) || next == '[')
        })
    }

    /// Goes back where `read` fails.
    pub fn attempt(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.at;
        let found = read(self);
        if !found {
            self.at = start;
        }
        found
    }

    /// Skips blanks, comments and escaped line ends.
    pub fn skip_blanks(&mut self) {
        while !matches!(self.text.as_bytes().get(self.at), Some(b'a'..=b'z' | b'A'..=b'Z' | b'\n' | b';' | b'|' | b'$'))
        {
            self.take_while(|next| (next != '\n' && next.is_whitespace()) || next == '\u{FEFF}');
            if self.eat("<#") {
                self.at += self.rest().find("#>").map_or(self.rest().len(), |end| end + 2);
            } else if self.sees("#") {
                self.take_while(|next| next != '\n');
            } else if self.rest().starts_with("`\r\n") {
                self.at += 3;
            } else if !self.eat("`\n") {
                return;
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    pub fn invalid(&self, message: &str) -> SyntaxError {
        let end = self.at + self.rest().chars().next().map_or(0, char::len_utf8);
        self.locator.error(message, Span { start: self.at, end })
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}
