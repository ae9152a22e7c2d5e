//! A position in shell text, and the small steps that every part of the reader takes.

use super::Dialect;
use super::heredoc::Heredoc;
use super::outline::Leaves;
use crate::parse::syntax::{MAX_NESTING, Span, SyntaxError};

pub type Result<T> = std::result::Result<T, SyntaxError>;

pub struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
    pub line: Line,
    /// Turns an offset in `text` into one in the text that the caller gave.
    origin: &'a dyn Fn(usize) -> usize,
    depth: usize,
    /// How many more bytes may be read a second time, which keeps the work linear.
    rereads: usize,
}

/// What has been read of the current line, or of the current substitution.
#[derive(Default)]
pub struct Line {
    pub leaves: Leaves,
    pub heredocs: Vec<Heredoc>,
    /// The bracket that ends the substitution.
    pub closer: &'static str,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let rereads = text.len().saturating_mul(4).saturating_add(4096);
        Self { text, at: 0, dialect, line: Line::default(), origin: &|at| at, depth: 0, rereads }
    }

    pub fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    pub fn peek(&self) -> Option<u8> {
        self.byte(self.at)
    }

    pub fn slice(&self, start: usize, end: usize) -> &'a str {
        self.text.get(start..end).unwrap_or_default()
    }

    pub fn rest(&self) -> &'a str {
        self.slice(self.at, self.text.len())
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&wanted) {
            self.at += 1;
        }
        self.slice(start, self.at)
    }

    pub fn take_char(&mut self) -> &'a str {
        let start = self.at;
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        self.slice(start, self.at)
    }

    /// Steps over backslash-newline pairs, which may stand anywhere, even within an operator.
    pub fn joined(&self, mut at: usize) -> usize {
        while self.byte(at) == Some(b'\\') && self.byte(at + 1) == Some(b'\n') {
            at += 2;
        }
        at
    }

    /// Where `token` ends, if it comes next.
    pub fn end_of(&self, token: &str) -> Option<usize> {
        token.bytes().try_fold(self.at, |at, byte| {
            let at = self.joined(at);
            (self.byte(at) == Some(byte)).then_some(at + 1)
        })
    }

    pub fn sees(&self, token: &str) -> bool {
        self.end_of(token).is_some()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.end_of(token).map(|end| self.at = end).is_some()
    }

    pub fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    pub fn is_word_end(&self, at: usize) -> bool {
        match self.byte(at) {
            None | Some(b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')') => true,
            Some(b'<' | b'>') => self.byte(self.joined(at + 1)) != Some(b'('),
            Some(b'\r') => self.byte(at + 1) == Some(b'\n'),
            Some(_) => false,
        }
    }

    pub fn sees_keyword(&self, keyword: &str) -> bool {
        self.end_of(keyword).is_some_and(|end| self.is_word_end(self.joined(end)))
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.sees_keyword(keyword) && self.eat(keyword)
    }

    pub fn any_keyword(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        keywords.iter().copied().find(|keyword| self.keyword(keyword))
    }

    /// A variable's name, or nothing.
    pub fn name(&mut self) -> String {
        let mut name = String::new();
        loop {
            let next = self.joined(self.at);
            match self.byte(next) {
                Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => {}
                Some(b'0'..=b'9') if !name.is_empty() => {}
                _ => return name,
            }
            self.at = next;
            name.push_str(self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
        }
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub fn skip_blanks(&mut self) {
        loop {
            self.at = self.joined(self.at);
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\r') if self.is_word_end(self.at) => self.at += 1,
                Some(b'#') => _ = self.take_while(|byte| byte != b'\n'),
                _ => return,
            }
        }
    }

    /// Takes a line end, and the bodies of the heredocs that wait for it.
    pub fn newline(&mut self) -> Result<bool> {
        let found = self.eat("\n");
        if found {
            self.heredoc_bodies()?;
        }
        Ok(found)
    }

    pub fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks();
        while self.newline()? {
            self.skip_blanks();
        }
        Ok(())
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: (self.origin)(start), end: (self.origin)(end) }
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.span(start, self.at)
    }

    /// `what` is a token, or a phrase such as "a word".
    pub fn missing(&self, what: &str) -> SyntaxError {
        let next = self.at + self.rest().chars().next().map_or(0, char::len_utf8);
        let message = if what.starts_with("a ") { format!("expected {what}") } else { format!("expected `{what}`") };
        SyntaxError::Invalid { message, span: self.span(self.at, next) }
    }

    /// For a token that has just been taken.
    pub fn misplaced(&self, token: &str) -> SyntaxError {
        let span = self.span_from(self.at.saturating_sub(token.len()));
        SyntaxError::Invalid { message: format!("unexpected `{token}`"), span }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Goes back to read something another way. Only ambiguities nested many deep use up the allowance.
    pub fn rewind(&mut self, to: usize) -> Result<()> {
        self.rereads = self.rereads.checked_sub(self.at.saturating_sub(to)).ok_or(SyntaxError::TooDeep)?;
        self.at = to;
        Ok(())
    }

    /// Reads a backtick or heredoc body, which the shell parses only when it comes to expand it.
    pub fn reread<T>(&mut self, excerpt: &Excerpt, read: impl FnOnce(&mut Reader) -> T) -> T {
        let outer = self.origin;
        let origin = |at| outer(excerpt.start + at + excerpt.gaps.partition_point(|&gap| gap < at));
        let mut inner = Reader { text: &excerpt.text, at: 0, line: Line::default(), origin: &origin, ..*self };
        let result = read(&mut inner);
        self.rereads = inner.rereads;
        result
    }
}

/// A stretch of the text with some bytes left out.
pub struct Excerpt {
    pub text: String,
    start: usize,
    /// The offset in `text` of each byte that was left out.
    gaps: Vec<usize>,
}

impl Excerpt {
    pub fn starting_at(start: usize) -> Self {
        Self { text: String::new(), start, gaps: Vec::new() }
    }

    pub fn leave_out(&mut self, bytes: usize) {
        self.gaps.extend(std::iter::repeat_n(self.text.len(), bytes));
    }
}
