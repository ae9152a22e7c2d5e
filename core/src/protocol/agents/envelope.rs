//! What each agent must be sent. Codex drops a denial that has an extra key or an empty reason, and any text beside
//! the one object voids it everywhere.

use super::Agent;
use crate::judge::guard::Decision;

/// What a hook says, before it is put in an agent's own shape.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Message {
    /// With its reason. [`Decision::Allow`] here skips the agent's own prompt.
    pub permission: Option<(Decision, String)>,
    /// A line that the model does not read.
    pub to_person: Option<String>,
    /// A line that decides nothing.
    pub to_model: Option<String>,
}

impl Agent {
    /// The output that means "no objection".
    pub fn silence(self) -> &'static str {
        // With `failClosed`, Cursor takes empty output for a failure.
        if self == Self::Cursor { "{}" } else { "" }
    }

    /// The denial where no verdict could be reached.
    pub fn failure(self, detail: &str) -> String {
        let reason = format!("bashguard could not verify this command: {detail}");
        self.envelope(&Message { permission: Some((Decision::Deny, reason)), ..Message::default() })
    }

    /// Whether its person is sure to see [`Message::to_person`] beside a denial. `codex exec` hides it.
    pub(super) fn shows_person_a_stop(self) -> bool {
        matches!(self, Self::Claude | Self::Gemini | Self::Cursor)
    }

    /// Whether a line reaches its model only after the tool has run.
    pub(super) fn tells_model_afterwards(self) -> bool {
        matches!(self, Self::Gemini | Self::Qwen)
    }

    pub(super) fn envelope(self, message: &Message) -> String {
        self.envelope_at("PreToolUse", message)
    }

    /// Claude Code heeds only an answer that names the event.
    pub(super) fn envelope_at(self, event: &str, message: &Message) -> String {
        if *message == Message::default() {
            return self.silence().into();
        }
        let decision = message.permission.as_ref().map(|(decision, _)| decision.as_str());
        let reason = message.permission.as_ref().map(|(_, reason)| reason.as_str());
        let (to_person, to_model) = (message.to_person.as_deref(), message.to_model.as_deref());
        let as_claude =
            [("permissionDecision", decision), ("permissionDecisionReason", reason), ("additionalContext", to_model)];
        let members = match self {
            Self::Claude | Self::Codex | Self::Qwen | Self::Kimi | Self::VsCode => {
                [members(&[("systemMessage", to_person)]), for_event(event, members(&as_claude))].concat()
            }
            Self::Copilot => members(&as_claude),
            Self::Gemini => members(&[("decision", decision), ("reason", reason), ("systemMessage", to_person)]),
            Self::OpenCode | Self::Pi => {
                members(&[("decision", decision), ("reason", reason), ("to_person", to_person), ("to_model", to_model)])
            }
            Self::Cursor => {
                let for_person =
                    reason.map(|reason| to_person.map_or(reason.into(), |line| format!("{reason} {line}")));
                let texts = [
                    ("user_message", for_person.as_deref()),
                    ("agent_message", reason),
                    ("additional_context", to_model),
                ];
                [members(&[("permission", decision)]), members(&texts)].concat()
            }
        };
        object(&members)
    }

    /// The answer to the event that follows a tool.
    pub(super) fn afterword(self, event: &str, to_model: Option<&str>) -> String {
        match to_model {
            Some(_) => object(&for_event(event, members(&[("additionalContext", to_model)]))),
            None => self.silence().into(),
        }
    }
}

/// `"key":"value"` for each that has a value.
fn members(fields: &[(&str, Option<&str>)]) -> Vec<String> {
    let member =
        |(key, value): &(&str, Option<&str>)| Some(format!("\"{key}\":{}", serde_json::to_string((*value)?).ok()?));
    fields.iter().filter_map(member).collect()
}

fn for_event(event: &str, inner: Vec<String>) -> Vec<String> {
    vec![format!("\"hookSpecificOutput\":{}", object(&[members(&[("hookEventName", Some(event))]), inner].concat()))]
}

fn object(members: &[String]) -> String {
    format!("{{{}}}", members.join(","))
}
