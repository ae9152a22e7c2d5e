//! Shell text to a syntax tree of our own. Nothing past this module knows which parser read it.

mod bourne;
pub mod cmd;
pub mod powershell;
mod tree;

pub use bourne::{parse_bash, parse_sh};
pub use tree::*;

/// How deep commands and substitutions may nest.
pub const MAX_NESTING: usize = 100;

/// The language that a command is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Bash,
    Sh,
    PowerShell,
    Cmd,
}
