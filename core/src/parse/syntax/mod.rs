//! Shell text to a syntax tree of our own. Nothing past this module knows which parser read it.

mod assemble;
mod bourne;
pub mod cmd;
mod error;
mod modifiers;
mod posix;
pub mod powershell;
#[cfg(test)]
mod tests;
mod tree;

pub use bourne::{parse_bash, parse_zsh};
pub use error::{Locator, MAX_NESTING, Span, SyntaxError};
pub use modifiers::{Modifier, Qualifiers};
pub use posix::parse_sh;
pub use tree::*;

/// The language that a command is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Bash,
    Sh,
    Zsh,
    PowerShell,
    Cmd,
}
