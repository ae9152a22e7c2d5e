//! The facts about a command, in the shape that `analyze` reports.

use serde::Serialize;

use crate::effects::{Class, Facts};
use crate::rules::Finding;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Analysis {
    pub class: Class,
    pub unknown: bool,
    pub unrecognised: Vec<String>,
    pub hard_deny: Option<String>,
    pub needs_network: bool,
    pub installs: bool,
    pub reasons: Vec<String>,
    pub summary: String,
    pub commands: Vec<CommandAnalysis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CommandAnalysis {
    pub argv: Vec<String>,
    pub env: std::collections::BTreeMap<String, String>,
    pub class: Class,
    pub reason: String,
    /// Some word is not fully known.
    pub dynamic: bool,
    pub program: Vec<String>,
    pub prefix: Vec<String>,
    pub unrecognised: bool,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub deletes: Vec<String>,
    pub network: bool,
    pub installs: bool,
    /// Start and end, as byte offsets into the command's UTF-8.
    pub span: [usize; 2],
}

impl Analysis {
    pub fn new(facts: &Facts, _findings: &[Finding]) -> Self {
        Self { unknown: facts.commands.iter().any(|command| command.is_unknown()), ..Self::default() }
    }
}
