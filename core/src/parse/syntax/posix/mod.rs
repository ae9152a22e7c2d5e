//! The front end for POSIX `sh`, which conch-parser reads.
//!
//! conch-parser keeps no positions, so its tree is lowered beside a [`Trail`] through the text, which gives each word
//! its span. Text that conch-parser rejects or would misread is left to our own reader. Mostly that is bash's syntax,
//! which `sh` takes on macOS and on many other systems.

mod commands;
mod tokens;
mod trail;
mod words;

use conch_parser::parse::DefaultParser;

use super::bourne::{self, Grammar};
use super::error::SyntaxError;
use super::tree::Script;
use tokens::TokenGate;
use trail::Trail;

/// Reads POSIX `sh` text, and as bash whatever POSIX does not allow.
pub fn parse_sh(text: &str) -> Script {
    let script = read(text).unwrap_or_else(|| bourne::read(text, Grammar::Posix));
    match script.error {
        Some(SyntaxError::Invalid { .. }) => bourne::read(text, Grammar::Bash),
        _ => script,
    }
}

/// The script as conch-parser reads it, if that is surely how `sh` does.
pub(super) fn read(text: &str) -> Option<Script> {
    let gate = TokenGate::default();
    let mut parser = DefaultParser::new(gate.tokens(text)?);
    let mut trail = Trail::new(text);
    let mut body = Vec::new();
    while let Some(command) = parser.complete_command().ok()? {
        body.push(trail.list_item(&command)?);
        if !trail.awaits_heredoc() {
            gate.start_command();
        }
    }
    trail.skip_lines()?;
    trail.rest().is_empty().then_some(Script { body, error: None })
}
