//! What a tool call would do.

use crate::base::mask::mask;
use crate::catalog::mcp::McpCall;
use crate::eval::FileAccess;
use crate::judge::guard::Call;
use crate::parse::syntax::Shell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    Command(String, Shell),
    Files(Vec<FileAccess>),
    Mcp(McpCall),
}

impl Work {
    pub(super) fn as_call(&self) -> Call<'_> {
        match self {
            Self::Command(text, shell) => Call::Command(text, *shell),
            Self::Files(accesses) => Call::Files(accesses),
            Self::Mcp(call) => Call::Mcp(call),
        }
    }

    /// The command, or what is done to which files, with secrets masked.
    pub(super) fn shown(&self) -> String {
        mask(&self.as_call().written())
    }
}
