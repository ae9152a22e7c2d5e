//! The front end for PowerShell, in which statements and expressions are one kind of [`Node`].

mod commands;
mod expressions;
mod reader;
mod statements;
mod strings;
mod tree;

use super::error::SyntaxError;
pub use tree::*;

/// PowerShell runs nothing of a script with a syntax error. The lines that could be read are given all the same, in
/// case the mistake is ours.
pub fn parse(text: &str) -> (Block, Option<SyntaxError>) {
    reader::PowerShellReader::new(text).script()
}
