//! What each agent must be sent. Codex drops a denial that has an extra key or an empty reason, and any text beside
//! the one object voids it everywhere.

use super::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Skips the agent's own prompt.
    Allow,
    Ask,
    Deny,
}

impl Agent {
    /// The output that means "no objection".
    pub fn silence(self) -> &'static str {
        // With `failClosed`, Cursor takes empty output for a failure.
        if self == Self::Cursor { "{}" } else { "" }
    }

    /// The denial where no verdict could be reached.
    pub fn failure(self, detail: &str) -> String {
        self.envelope(Permission::Deny, &format!("bashguard could not verify this command: {detail}"))
    }

    pub(super) fn envelope(self, permission: Permission, reason: &str) -> String {
        let permission = match permission {
            Permission::Allow => "allow",
            Permission::Ask => "ask",
            Permission::Deny => "deny",
        };
        let reason = serde_json::to_string(reason).unwrap_or_default();
        let decision = || format!(r#""permissionDecision":"{permission}","permissionDecisionReason":{reason}"#);
        match self {
            Self::Claude | Self::Codex => {
                format!(r#"{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{}}}}}"#, decision())
            }
            Self::Copilot => format!("{{{}}}", decision()),
            Self::Gemini | Self::OpenCode => format!(r#"{{"decision":"{permission}","reason":{reason}}}"#),
            Self::Cursor => {
                format!(r#"{{"permission":"{permission}","user_message":{reason},"agent_message":{reason}}}"#)
            }
        }
    }
}
