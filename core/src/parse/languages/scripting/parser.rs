//! The position among the tokens, which every part of the grammar moves.

use super::tokens::Token;
use super::tree::Node;
use crate::parse::languages::cursor::is_word;
use crate::parse::languages::{Language, is_among};

pub const DEEPEST: usize = 96;

/// How tightly operators bind.
pub const LOOSEST: u8 = 0;
/// The `and` of Perl and Ruby.
pub const WORDED_AND: u8 = 1;
pub const ASSIGNMENT: u8 = 2;
pub const CONDITIONAL: u8 = 3;
pub const LOGICAL: u8 = 4;
pub const AND: u8 = 5;
pub const COMPARISON: u8 = 6;
pub const BITWISE: u8 = 7;
pub const SUM: u8 = 8;
pub const PRODUCT: u8 = 9;
pub const UNARY: u8 = 10;

pub struct Parser<'a> {
    pub language: Language,
    tokens: Vec<Token<'a>>,
    pub at: usize,
    /// The tokens from here on lie outside the brackets that are being read.
    end: usize,
    depth: usize,
    /// Reading the head of a Ruby loop, which `do` ends.
    pub is_in_head: bool,
    pub is_faulty: bool,
}

impl<'a> Parser<'a> {
    pub fn new(language: Language, tokens: Vec<Token<'a>>, depth: usize) -> Self {
        Self { language, end: tokens.len(), tokens, at: 0, depth, is_in_head: false, is_faulty: false }
    }

    pub fn token(&self, distance: usize) -> Option<&Token<'a>> {
        self.tokens.get(..self.end)?.get(self.at + distance)
    }

    pub fn ahead(&self, distance: usize) -> &'a str {
        self.token(distance).map_or("", |token| token.text)
    }

    /// The token that was read last.
    pub fn behind(&self) -> &'a str {
        self.at.checked_sub(1).and_then(|last| self.tokens.get(last)).map_or("", |token| token.text)
    }

    /// The distance to what follows a token, or all that it encloses.
    pub fn after_item(&self, distance: usize) -> usize {
        self.token(distance).and_then(|token| token.closer).map_or(distance, |closer| closer - self.at) + 1
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn is_at(&self, texts: &str) -> bool {
        is_among(self.peek(), texts)
    }

    pub fn is_at_word(&self) -> bool {
        self.peek().starts_with(|first| is_word(first) || matches!(first, '$' | '#'))
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.end
    }

    pub fn indent(&self) -> Option<usize> {
        self.token(0).map_or(Some(0), |token| token.indent)
    }

    pub fn is_spaced(&self) -> bool {
        self.token(0).is_some_and(|token| token.is_spaced)
    }

    pub fn bump(&mut self) -> &'a str {
        let text = self.peek();
        // A literal that is passed over may hold code.
        self.is_faulty |= text.is_empty();
        self.at += 1;
        text
    }

    pub fn literal(&mut self) -> Option<Node> {
        let literal = self.tokens.get_mut(..self.end)?.get_mut(self.at)?.literal.take()?;
        self.at += 1;
        Some(literal)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    /// Skips the next token if it is one of these.
    pub fn skip(&mut self, texts: &str) {
        self.at += usize::from(self.is_at(texts));
    }

    pub fn expect(&mut self, text: &str) {
        self.is_faulty |= !self.eat(text);
    }

    /// Reads from after an opening bracket to its partner. A mistake between them does not spread beyond them.
    pub fn enclosed<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let closer = self.at.checked_sub(1).and_then(|opener| self.tokens.get(opener)?.closer);
        let (outer, was_in_head) = (self.end, std::mem::take(&mut self.is_in_head));
        self.end = closer.unwrap_or(outer).min(outer);
        let inside = read(self);
        self.is_faulty |= closer != Some(self.at);
        (self.at, self.end, self.is_in_head) = (self.end + 1, outer, was_in_head);
        inside
    }

    /// One or more items with commas between them.
    pub fn separated<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![read(self)];
        while self.eat(",") && !self.is_at_end() {
            items.push(read(self));
        }
        items
    }

    /// Reads one level deeper, or past the limit skips a token.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.depth > DEEPEST {
            self.at += 1;
            self.is_faulty = true;
            return Node::UNREADABLE;
        }
        let outer = self.depth;
        self.depth += 1;
        let node = read(self);
        self.depth = outer;
        node
    }

    /// Counts one more link of a chain such as `a.b.c`, which deepens the tree as nesting does.
    pub fn may_chain(&mut self) -> bool {
        self.depth += 1;
        self.is_faulty |= self.depth > DEEPEST;
        self.depth <= DEEPEST
    }
}
