//! Each agent's protocol: from its hook payload to a call for the guard, and from the verdict to what it must be sent.

mod call;
mod envelope;
mod given;
mod hook;
mod log;
mod mcp;
mod patch;
mod payload;
mod review;
mod search;
#[cfg(test)]
mod tests;
mod tools;
mod unseen;
mod wording;

use serde::{Deserialize, Serialize};

pub use crate::catalog::agents::AgentPlaces;
pub use hook::{HookReply, MAX_PAYLOAD_BYTES, decide, refuse_oversized};
pub use log::LogEntry;
pub use review::{Reviewed, review};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    #[default]
    Claude,
    /// Both generations, through our plugin, which sends `tool_name`, `tool_input`, `cwd` and `session_id`.
    OpenCode,
    Codex,
    Gemini,
    Cursor,
    Copilot,
}

impl Agent {
    pub const ALL: [Self; 6] = [Self::Claude, Self::OpenCode, Self::Codex, Self::Gemini, Self::Cursor, Self::Copilot];

    /// As the command line and JSON spell it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::OpenCode => "opencode",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
            Self::Copilot => "copilot",
        }
    }

    pub fn places(self) -> &'static AgentPlaces {
        AgentPlaces::of(self.id())
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id)
    }
}
