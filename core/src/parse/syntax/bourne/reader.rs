//! A position in shell text, and the small steps that every part of the reader takes.

use crate::base::hash::HashMap;
use crate::parse::syntax::error::{Locator, MAX_NESTING, Parsed, Span, SyntaxError};
use crate::parse::syntax::tree::Word;

/// The keywords that end a list.
pub const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// For `sh` text that conch-parser does not read. It takes those of bash's additions that mean nothing else.
    Posix,
    Bash,
    /// Also tried from the first line that bash would reject.
    Zsh,
}

pub struct BourneReader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub grammar: Grammar,
    pub unit: Unit,
    /// How many of zsh's `foreach` loops are open, in which `end` is a keyword.
    pub open_foreach: usize,
    locator: &'a Locator<'a>,
    /// Turns an offset in `text` into one in the text that the caller gave.
    origin: &'a dyn Fn(usize) -> usize,
    depth: usize,
    /// How many more bytes may be read a second time, which keeps the work linear.
    rereads: usize,
}

/// The current line, or the current substitution.
#[derive(Default)]
pub struct Unit {
    /// The bracket that ends the substitution.
    pub closer: Option<&'static str>,
    /// The heredocs whose bodies start after the next line end.
    pub awaited: Vec<Heredoc>,
    /// The bodies that have been read, by where their delimiters start.
    pub bodies: HashMap<usize, Word>,
}

pub struct Heredoc {
    /// Where the delimiter starts.
    pub start: usize,
    pub delimiter: String,
    pub quoted: bool,
    pub strips_tabs: bool,
}

impl<'a> BourneReader<'a> {
    pub fn new(text: &'a str, grammar: Grammar, locator: &'a Locator<'a>) -> Self {
        let rereads = text.len().saturating_mul(4).saturating_add(4096);
        Self {
            text,
            at: 0,
            grammar,
            unit: Unit::default(),
            open_foreach: 0,
            locator,
            origin: &|at| at,
            depth: 0,
            rereads,
        }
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
        let mut at = self.at;
        for &byte in token.as_bytes() {
            if self.byte(at) == Some(b'\\') {
                at = self.joined(at);
            }
            if self.byte(at) != Some(byte) {
                return None;
            }
            at += 1;
        }
        Some(at)
    }

    pub fn sees(&self, token: &str) -> bool {
        self.end_of(token).is_some()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let Some(end) = self.end_of(token) else { return false };
        self.at = end;
        true
    }

    pub fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    pub fn is_word_end(&self, at: usize) -> bool {
        match self.byte(at) {
            None | Some(b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')') => true,
            Some(b'<' | b'>') => self.byte(self.joined(at + 1)) != Some(b'(') && self.number_range_end(at).is_none(),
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
    pub fn newline(&mut self) -> Parsed<bool> {
        let found = self.eat("\n");
        if found {
            self.heredoc_bodies()?;
        }
        Ok(found)
    }

    pub fn skip_lines(&mut self) -> Parsed<()> {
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

    /// The word or operator that comes next, cut short if it is long.
    fn next_token(&self) -> &'a str {
        let is_operator = |character: char| ";&|<>".contains(character);
        let first = self.rest().chars().next().unwrap_or_default();
        let continues = |&(at, next): &(usize, char)| match first {
            _ if at == 0 => true,
            '(' | ')' | '\n' => false,
            _ if is_operator(first) => is_operator(next),
            _ => !self.is_word_end(self.at + at),
        };
        let length: usize =
            self.rest().char_indices().take(20).take_while(continues).map(|(_, next)| next.len_utf8()).sum();
        self.slice(self.at, self.at + length)
    }

    pub fn error_at(&self, problem: &str, span: Span) -> SyntaxError {
        self.locator.error(problem, span)
    }

    fn error_here(&self, problem: &str) -> SyntaxError {
        self.locator.error(problem, self.span(self.at, self.at + self.next_token().len()))
    }

    /// Names what comes next. A word may be a secret, so only punctuation and keywords are quoted.
    fn found(&self) -> String {
        match self.next_token() {
            "" => "the end of the text".into(),
            "\n" => "the end of the line".into(),
            token if CLOSING_KEYWORDS.contains(&token) || self.is_word_end(self.at) => format!("`{token}`"),
            _ => "a word".into(),
        }
    }

    /// `what` is a phrase, such as "a command".
    pub fn expected(&self, what: &str) -> SyntaxError {
        self.error_here(&format!("expected {what}, but found {}", self.found()))
    }

    pub fn missing(&self, token: &str) -> SyntaxError {
        self.expected(&format!("`{token}`"))
    }

    pub fn unexpected(&self) -> SyntaxError {
        self.error_here(&format!("{} is out of place", self.found()))
    }

    /// Takes the mark that closes the quotation which opened at `start`.
    pub fn close_quote(&mut self, mark: &str, start: usize) -> Parsed<()> {
        if self.eat(mark) {
            return Ok(());
        }
        Err(self.locator.error("nothing closes the quote", self.span(start, start + mark.len())))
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

    /// Goes back to read something another way. Only ambiguities nested many deep use up the allowance.
    pub fn rewind(&mut self, to: usize) -> Parsed<()> {
        self.rereads = self.rereads.checked_sub(self.at.saturating_sub(to)).ok_or(SyntaxError::TooDeep)?;
        self.at = to;
        Ok(())
    }

    /// Reads a backtick or heredoc body, which the shell parses only when it comes to expand it.
    pub fn reread<T>(&mut self, excerpt: &InnerText, read: impl FnOnce(&mut BourneReader) -> T) -> T {
        let outer = self.origin;
        let origin = |at| outer(excerpt.start + at + excerpt.gaps.partition_point(|&gap| gap < at));
        let mut inner = BourneReader { text: &excerpt.text, at: 0, unit: Unit::default(), origin: &origin, ..*self };
        let result = read(&mut inner);
        self.rereads = inner.rereads;
        result
    }
}

/// A stretch of the text with some bytes left out.
pub struct InnerText {
    pub text: String,
    start: usize,
    /// The offset in `text` of each byte that was left out.
    gaps: Vec<usize>,
}

impl InnerText {
    pub fn starting_at(start: usize) -> Self {
        Self { text: String::new(), start, gaps: Vec::new() }
    }

    pub fn leave_out(&mut self, bytes: usize) {
        self.gaps.extend(std::iter::repeat_n(self.text.len(), bytes));
    }
}
