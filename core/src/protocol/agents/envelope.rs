//! What each agent must be sent. Codex drops a denial that has an extra key or an empty reason, and any text beside
//! the one object voids it everywhere.

use super::Agent;
use crate::judge::guard::Decision;

impl Agent {
    /// The output that means "no objection".
    pub fn silence(self) -> &'static str {
        // With `failClosed`, Cursor takes empty output for a failure.
        if self == Self::Cursor { "{}" } else { "" }
    }

    /// The denial where no verdict could be reached.
    pub fn failure(self, detail: &str) -> String {
        self.envelope(Decision::Deny, &format!("bashguard could not verify this command: {detail}"))
    }

    /// [`Decision::Allow`] here skips the agent's own prompt.
    pub(super) fn envelope(self, permission: Decision, reason: &str) -> String {
        let permission = permission.as_str();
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
