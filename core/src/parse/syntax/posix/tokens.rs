//! The tokens that conch-parser is given.
//!
//! It recurses without a limit, so the limit is kept here: the tokens end before the one that could take it too deep.
//! The rest of the text is then unaccounted for, and all of it goes to our own reader, which counts levels exactly.

use std::cell::Cell;

use conch_parser::lexer::Lexer;
use conch_parser::token::Token;

use crate::parse::syntax::error::MAX_NESTING;

#[derive(Default)]
pub struct TokenGate {
    /// How many tokens of the current top-level command could each have opened a level.
    openers: Cell<usize>,
}

/// What the tokens so far say about the next one.
#[derive(Default)]
struct Lookbehind {
    /// How much of `$((` has just passed.
    arithmetic_start: usize,
    /// The brackets that are open in `$((…))`.
    arithmetic_depth: usize,
    has_backticks: bool,
}

impl TokenGate {
    pub fn tokens<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = Token> + 'a> {
        if has_unusual_space(text) || has_line_break_in_token(text) {
            return None;
        }
        let mut behind = Lookbehind::default();
        let admitted = Lexer::new(text.chars()).take_while(move |token| self.admits(token, &mut behind));
        // conch-parser panics at a heredoc whose last token is a backslash.
        Some(admitted.chain([Token::Newline]))
    }

    /// The parser is back at the top level.
    pub fn start_command(&self) {
        self.openers.set(0);
    }

    fn admits(&self, token: &Token, behind: &mut Lookbehind) -> bool {
        let is_heredoc = matches!(token, Token::DLess | Token::DLessDash);
        // Between backticks, a heredoc can end in a backslash whatever follows them.
        if is_heredoc && behind.has_backticks {
            return false;
        }
        let may_open = match token {
            Token::ParenOpen | Token::CurlyOpen | Token::Backtick => true,
            Token::Name(name) => matches!(name.as_str(), "if" | "for" | "while" | "until" | "case"),
            Token::Whitespace(_) | Token::Literal(_) => false,
            // Each operator of an arithmetic expression makes its tree one deeper.
            _ => is_heredoc || behind.arithmetic_depth > 0,
        };
        behind.note(token);
        self.openers.set(self.openers.get() + usize::from(may_open));
        self.openers.get() < MAX_NESTING / 2
    }
}

impl Lookbehind {
    fn note(&mut self, token: &Token) {
        match token {
            Token::Backtick => self.has_backticks = true,
            Token::ParenOpen if self.arithmetic_start == 2 => self.arithmetic_depth += 2,
            Token::ParenOpen if self.arithmetic_depth > 0 => self.arithmetic_depth += 1,
            Token::ParenClose => self.arithmetic_depth = self.arithmetic_depth.saturating_sub(1),
            _ => {}
        }
        self.arithmetic_start = match (token, self.arithmetic_start) {
            (Token::Dollar, _) => 1,
            (Token::ParenOpen, 1) => 2,
            _ => 0,
        };
    }
}

/// conch-parser splits words at any of Unicode's spaces, and `sh` only at these three.
fn has_unusual_space(text: &str) -> bool {
    text.contains(|character: char| character.is_whitespace() && !matches!(character, ' ' | '\t' | '\n'))
}

/// `sh` joins what a backslash and a line end split. conch-parser takes them for a blank.
fn has_line_break_in_token(text: &str) -> bool {
    text.as_bytes().windows(3).any(|window| matches!(window, [before, b'\\', b'\n'] if !before.is_ascii_whitespace()))
}
