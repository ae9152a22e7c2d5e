//! A position in `sh` text that keeps step with conch-parser's tree.
//!
//! Each step gives `None` where the text is not what the tree says. So a tree that is lowered accounts for every byte,
//! and a command that conch-parser took for a comment cannot go unseen.

use std::ops::Range;

use crate::parse::syntax::error::Span;

pub struct Trail<'a> {
    text: &'a str,
    pub at: usize,
    /// The bodies of this line's heredocs, with their closing lines.
    pub heredocs: Option<Range<usize>>,
}

/// Whether the character ends a word.
pub fn is_delimiter(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl<'a> Trail<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, heredocs: None }
    }

    /// A second trail through the same text.
    pub fn starting_at(&self, at: usize) -> Self {
        Self { text: self.text, at, heredocs: None }
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    pub fn awaits_heredoc(&self) -> bool {
        self.heredocs.is_some()
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.at += expected.len();
        }
        found
    }

    pub fn pass(&mut self, expected: &str) -> Option<()> {
        self.eat(expected).then_some(())
    }

    /// Passes an operator or a keyword, and the blanks and line ends before it.
    pub fn token(&mut self, expected: &str) -> Option<()> {
        self.skip_lines()?;
        self.pass(expected)
    }

    pub fn take_until(&mut self, is_stop: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().find(is_stop).unwrap_or(self.rest().len());
        self.since(start)
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        let starts_word = self.since(0).chars().next_back().is_none_or(is_delimiter);
        if starts_word && self.rest().starts_with('#') {
            self.take_until(|next| next == '\n');
        }
    }

    pub fn skip_lines(&mut self) -> Option<()> {
        self.skip_blanks();
        while self.eat("\n") {
            if let Some(bodies) = self.heredocs.take() {
                if bodies.start != self.at {
                    return None;
                }
                self.at = bodies.end;
            }
            self.skip_blanks();
        }
        Some(())
    }
}
