//! The answer to one call, in the shape of the public contract.

use serde::{Deserialize, Serialize};

use crate::base::text::printable;
use crate::judge::policy::{Approval, Decision};

/// What decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Source {
    /// A built-in rule or limit.
    Denylist,
    /// Proven read-only.
    Allowlist,
    Policy,
    Model,
    /// No objection, and no model was asked.
    LocalOnly,
    /// Something failed, so the call could not be judged.
    Fallback,
    Disabled,
    /// A person let a stop through.
    Person,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    pub decision: Decision,
    pub source: Source,
    pub reason: String,
    /// From the model only: `low`, `medium`, `high` or `critical`.
    pub risk: Option<String>,
    /// Left at 0 for the host to fill in, since there is no clock here.
    pub latency_ms: u64,
    /// The id of the built-in or policy rule that decided.
    pub rule: Option<String>,
    /// A safer way, or else to ask the user.
    pub hint: Option<String>,
    /// Whether the agent's prompt would be skipped. It is there only where a policy turns approval on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub approval: Option<Approval>,
    /// The number in the history of the stop, or else of the copy. It is there only where the caller asked to save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub entry: Option<u64>,
}

impl Verdict {
    pub fn new(decision: Decision, source: Source, reason: impl Into<String>) -> Self {
        let reason = printable::line(&reason.into());
        Self {
            decision,
            source,
            reason,
            risk: None,
            latency_ms: 0,
            rule: None,
            hint: None,
            approval: None,
            entry: None,
        }
    }

    /// Whether a hook may skip the user's prompt.
    pub fn is_approved(&self) -> bool {
        self.decision == Decision::Allow && self.approval.as_ref().is_some_and(|approval| approval.approved)
    }

    /// This verdict in place of an earlier one, whose approval holds as long as the call is still allowed.
    pub(crate) fn replacing(self, earlier: &Self) -> Self {
        let is_allowed = self.decision == Decision::Allow;
        Self { approval: earlier.approval.clone().map(|it| if is_allowed { it } else { Approval::stopped() }), ..self }
    }

    /// What an agent is told: the reason, then the hint.
    pub fn message(&self) -> String {
        match &self.hint {
            Some(hint) if self.reason.ends_with(['.', '!', '?']) => format!("{} {hint}", self.reason),
            Some(hint) => format!("{}. {hint}", self.reason),
            None => self.reason.clone(),
        }
    }

    pub(super) fn with_rule(self, id: &str) -> Self {
        Self { rule: Some(id.into()), ..self }
    }

    pub(super) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(printable::line(&hint.into())), ..self }
    }
}

impl Source {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Denylist => "denylist",
            Self::Allowlist => "allowlist",
            Self::Policy => "policy",
            Self::Model => "model",
            Self::LocalOnly => "local-only",
            Self::Fallback => "fallback",
            Self::Disabled => "disabled",
            Self::Person => "person",
        }
    }
}
