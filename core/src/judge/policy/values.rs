//! The values that a policy's keys take.

use serde::{Deserialize, Serialize};

/// From the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Decision {
    /// No objection. It is not an approval.
    Allow,
    Ask,
    Deny,
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// What a rule does with a command that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum RuleAction {
    /// Skips the agent's prompt, where nothing objects.
    Approve,
    Allow,
    Ask,
    Deny,
}

impl RuleAction {
    pub fn decision(self) -> Decision {
        match self {
            Self::Approve | Self::Allow => Decision::Allow,
            Self::Ask => Decision::Ask,
            Self::Deny => Decision::Deny,
        }
    }

    pub fn as_str(self) -> &'static str {
        if self == Self::Approve { "approve" } else { self.decision().as_str() }
    }
}

/// An org's locks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Flags {
    pub immutable: bool,
    pub disable_escape_hatch: bool,
    pub require_key: bool,
    pub require_copies: bool,
    pub user_may_allow: bool,
}

impl Default for Flags {
    fn default() -> Self {
        Self {
            immutable: false,
            disable_escape_hatch: false,
            require_key: false,
            require_copies: false,
            user_may_allow: true,
        }
    }
}

impl Flags {
    pub(super) fn strictest(self, other: Self) -> Self {
        Self {
            immutable: self.immutable || other.immutable,
            disable_escape_hatch: self.disable_escape_hatch || other.disable_escape_hatch,
            require_key: self.require_key || other.require_key,
            require_copies: self.require_copies || other.require_copies,
            user_may_allow: self.user_may_allow && other.user_may_allow,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Mode"))]
pub struct PolicyMode {
    pub uncertain: Uncertain,
    pub confined: bool,
    pub approve: Approve,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Uncertain {
    #[default]
    Pass,
    Ask,
    Deny,
}

/// Each level approves all that those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Approve {
    #[default]
    Off,
    ReadOnly,
    Build,
}

impl Approve {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::ReadOnly => "read-only",
            Self::Build => "build",
        }
    }
}

/// What `[builtin]` makes of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Softened {
    Ask,
    Off,
}
