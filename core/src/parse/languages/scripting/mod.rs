//! One lenient parser for Python, JavaScript, Ruby and Perl, which lowers all four to the same small tree.
//!
//! It takes some text that they would refuse, and marks what it cannot read.

mod expressions;
mod javascript;
mod operands;
mod parser;
mod perl;
mod python;
mod ruby;
mod statements;
mod strings;
mod tokens;
pub mod tree;
mod types;

use super::Language;
use parser::{DEEPEST, Parser};
use tree::Node;

/// `depth` is how deeply the text is nested already, in a string or in what is evaluated.
pub fn parse(language: Language, source: &str, depth: usize) -> Node {
    if depth > DEEPEST {
        return Node::UNREADABLE;
    }
    let mut parser = Parser::new(language, tokens::tokenize(language, source, depth), depth);
    let program = Node::Block(parser.statements(|_| false));
    if parser.is_faulty { Node::Block(vec![Node::UNREADABLE, program]) } else { program }
}
