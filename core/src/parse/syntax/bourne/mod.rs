//! The front ends for bash, zsh and POSIX `sh`.
//!
//! rable and conch-parser know how commands combine, but neither can be handed raw text: they lose the positions of
//! words, leave deep substitutions and heredoc bodies unread, and recurse once for each link of a chain. So a
//! [`Reader`] reads the words itself and writes an [`outline`] in which each command is one name. The library checks
//! that outline and gives it its structure, a line at a time, as a shell would.

mod bash;
mod commands;
mod heredoc;
mod outline;
mod parameter;
mod posix;
mod reader;
mod simple;
#[cfg(test)]
mod tests;
mod words;

use super::{Script, SyntaxError};
use reader::Reader;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Posix,
    Bash,
    /// Tried only from the first line that bash would reject.
    Zsh,
}

/// Reads bash or zsh text.
pub fn parse_bash(text: &str) -> Script {
    Reader::new(text, Dialect::Bash).script()
}

/// Reads POSIX `sh` text, and as bash whatever POSIX does not allow.
pub fn parse_sh(text: &str) -> Script {
    let script = Reader::new(text, Dialect::Posix).script();
    if matches!(script.error, Some(SyntaxError::Invalid { .. })) { parse_bash(text) } else { script }
}
