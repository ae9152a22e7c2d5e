//! Our own reader of bash and its kin, which goes from text to the tree in one pass.
//!
//! No library gives what the evaluator needs of bash: the position of each word, the commands in deep substitutions and
//! heredoc bodies, and a stack that grows with nesting alone. rable is the tests' oracle.

mod compound;
mod heredoc;
mod lists;
#[cfg(test)]
mod oracle;
mod parameter;
mod reader;
mod simple;
mod words;
mod zsh;

use super::error::Locator;
use super::tree::Script;
use reader::BourneReader;
pub(super) use reader::Grammar;

/// Reads bash text, and as zsh whatever bash does not allow.
pub fn parse_bash(text: &str) -> Script {
    read(text, Grammar::Bash)
}

pub fn parse_zsh(text: &str) -> Script {
    read(text, Grammar::Zsh)
}

pub(super) fn read(text: &str, grammar: Grammar) -> Script {
    BourneReader::new(text, grammar, &Locator::new(text)).script()
}
