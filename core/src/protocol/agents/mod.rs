//! Each agent's protocol: from its hook payload to a call for the guard, and from the verdict to what it must be sent.

mod borrowed;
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
mod work;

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
    Qwen,
    Kimi,
    /// Through our extension, which sends what the OpenCode plugin does.
    Pi,
    /// VS Code's own agent, which calls the hooks of Copilot CLI and Claude Code.
    VsCode,
}

impl Agent {
    /// Those that the guard is installed in.
    pub const ALL: [Self; 9] = [
        Self::Claude,
        Self::OpenCode,
        Self::Codex,
        Self::Gemini,
        Self::Cursor,
        Self::Copilot,
        Self::Qwen,
        Self::Kimi,
        Self::Pi,
    ];

    /// As the command line and JSON spell it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::OpenCode => "opencode",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
            Self::Copilot => "copilot",
            Self::Qwen => "qwen",
            Self::Kimi => "kimi",
            Self::Pi => "pi",
            Self::VsCode => "vscode",
        }
    }

    pub fn places(self) -> &'static AgentPlaces {
        AgentPlaces::of(self.id())
    }

    /// Whether it loads the npm package, and runs no hook.
    pub fn takes_plugin(self) -> bool {
        !self.places().plugin.is_empty()
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id)
    }
}
