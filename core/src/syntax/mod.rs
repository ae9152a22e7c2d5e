//! Shell text to a syntax tree of our own. Nothing past this module knows which parser read it.

mod tree;

pub use tree::*;

/// How deep commands and substitutions may nest.
pub const MAX_NESTING: usize = 100;

/// The language that a command is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Bash,
    Sh,
    PowerShell,
    Cmd,
}

/// Reads bash or zsh text.
pub fn parse_bash(text: &str) -> Script {
    let span = Span { start: 0, end: text.len() };
    Script { body: Vec::new(), error: Some(SyntaxError::Invalid { message: "no front end yet".into(), span }) }
}

/// Reads POSIX `sh` text, and as bash whatever POSIX does not allow.
pub fn parse_sh(text: &str) -> Script {
    parse_bash(text)
}
