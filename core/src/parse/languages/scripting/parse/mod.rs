//! A lenient parser for all four languages. It takes some text that they would refuse, and marks what it cannot read.

mod expressions;
mod operands;
mod statements;
mod strings;
mod tokens;

use super::tree::Node;
use crate::parse::languages::cursor::is_word;
use crate::parse::languages::{Language, is_among};
use tokens::Token;

const DEEPEST: usize = 96;

pub fn parse(language: Language, source: &str, depth: usize) -> Node {
    if depth > DEEPEST {
        return Node::UNREADABLE;
    }
    let tokens = tokens::tokenize(language, source, depth);
    let mut parser = Parser { language, tokens, at: 0, depth, is_in_head: false, is_faulty: false };
    let program = parser.statements(|_| false);
    if parser.is_faulty { Node::Block(vec![Node::UNREADABLE, program]) } else { program }
}

struct Parser<'a> {
    language: Language,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    /// Reading the head of a Ruby loop, which `do` ends.
    is_in_head: bool,
    is_faulty: bool,
}

impl<'a> Parser<'a> {
    fn ahead(&self, distance: usize) -> &'a str {
        self.tokens.get(self.at + distance).map_or("", |token| token.text)
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn is_at(&self, texts: &str) -> bool {
        is_among(self.peek(), texts)
    }

    fn is_at_word(&self) -> bool {
        self.peek().starts_with(|first| is_word(first) || first == '$')
    }

    fn is_at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    fn indent(&self) -> Option<usize> {
        self.tokens.get(self.at).map_or(Some(0), |token| token.indent)
    }

    fn is_spaced(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.is_spaced)
    }

    fn bump(&mut self) -> &'a str {
        let text = self.peek();
        // A literal that is passed over may hold code.
        self.is_faulty |= text.is_empty();
        self.at += 1;
        text
    }

    fn literal(&mut self) -> Option<Node> {
        let literal = self.tokens.get_mut(self.at)?.literal.take()?;
        self.at += 1;
        Some(literal)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) {
        self.is_faulty |= !self.eat(text);
    }

    /// Reads one level deeper, or past the limit skips a token.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node) -> Node {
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
    fn may_chain(&mut self) -> bool {
        self.depth += 1;
        self.is_faulty |= self.depth > DEEPEST;
        self.depth <= DEEPEST
    }
}
