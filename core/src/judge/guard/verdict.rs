//! The answer to one call, in the shape of the public contract.

use serde::{Deserialize, Serialize};

use crate::judge::policy::Decision;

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
}

impl Verdict {
    pub fn new(decision: Decision, source: Source, reason: impl Into<String>) -> Self {
        Self { decision, source, reason: reason.into(), risk: None, latency_ms: 0, rule: None, hint: None }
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
        Self { hint: Some(hint.into()), ..self }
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
        }
    }
}
