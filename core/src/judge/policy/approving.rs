//! Whether a call that nothing stops is approved, by the `approve` level or by rules, and why not.

use serde::{Deserialize, Serialize};

use super::approval::{Doubt, Unproven, doubts};
use super::matcher::CalledTool;
use super::ruling::Ruling;
use super::{Approve, Policy, RuleAction};
use crate::base::mask::mask;
use crate::base::text::printable;
use crate::facts::cautions::Concern;
use crate::facts::describe;
use crate::facts::effects::{Action, Facts};
use crate::judge::rules::Objection;
use crate::world::machine::Machine;

const MAX_REASON_CHARACTERS: usize = 400;

/// Whether a hook would skip the agent's prompt, where the agent lets it. It is for a person's eyes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Approval {
    pub approved: bool,
    /// What approves it, or what stands in the way.
    pub reason: String,
}

impl Approval {
    pub(crate) fn stopped() -> Self {
        Self::refused("It is stopped.")
    }

    fn refused(reason: &str) -> Self {
        Self { approved: false, reason: printable::line(&describe::one_line(&mask(reason), MAX_REASON_CHARACTERS)) }
    }
}

impl Policy {
    /// Whether any level or rule could approve a call.
    pub fn approves(&self) -> bool {
        let has_rule = self.files().any(|(layer, file)| {
            file.rules.iter().any(|rule| rule.action == RuleAction::Approve)
                && self.why_ignored(layer, RuleAction::Approve).is_none()
        });
        has_rule || self.mode().approve != Approve::Off
    }

    /// For a call whose verdict is to allow. `objections` are those that the policy has lifted or turned off.
    pub fn approval(&self, ruling: &Ruling<'_>, objections: &[Objection]) -> Approval {
        let (machine, facts) = (ruling.subject.machine, ruling.subject.facts);
        if facts.commands.is_empty() {
            return Approval::refused("It runs nothing.");
        }
        if let Some(objection) = objections.iter().find(|objection| !ruling.approves(objection.command)) {
            return Approval::refused(&format!("It passes only as an exception to the rule `{}`.", objection.rule.id));
        }
        let (by_rule, setting) = (ruling.approvals.first(), self.mode().approve);
        // What an MCP tool does is only read off names that its server chose, which proves nothing.
        if matches!(ruling.subject.tool, CalledTool::Mcp(_)) && by_rule.is_none_or(|hit| hit.rule.tool.is_empty()) {
            return Approval::refused("No rule approves this tool by its name.");
        }
        // Beside a command that a rule approves, one that only reads needs no rule of its own.
        let level = if by_rule.is_some() { setting.max(Approve::ReadOnly) } else { setting };
        let is_met = |doubt: &Doubt<'_>| matches!(doubt.verdict, Unproven::Below(needed) if needed <= level);
        let doubts = doubts(machine, facts);
        let standing = doubts.iter().filter(|doubt| !is_met(doubt) && !is_vouched_for(ruling, doubt));
        let reason = match (standing.min_by_key(|doubt| matches!(doubt.verdict, Unproven::Below(_))), by_rule) {
            (Some(doubt), _) => return Approval::refused(&explain(facts, doubt)),
            (None, Some(hit)) => hit.rule.reason(),
            (None, None) if level == Approve::Off => return Approval::refused("No rule approves it."),
            (None, None) if doubts.is_empty() => "It only reads, in the workspace.".into(),
            (None, None) => "It only reads, queries or builds, in the workspace.".into(),
        };
        Approval { approved: true, reason }
    }
}

/// The lowest level that approves the call, or `None` where none does. It presumes that no rule objects.
pub fn lowest_level(machine: &Machine<'_>, facts: &Facts) -> Option<Approve> {
    facts.commands.first()?;
    doubts(machine, facts).iter().try_fold(Approve::ReadOnly, |level, doubt| match doubt.verdict {
        Unproven::Below(needed) => Some(level.max(needed)),
        Unproven::Never(_) => None,
    })
}

/// Whether an approve rule speaks for what is doubted. None does for code that cannot be seen.
fn is_vouched_for(ruling: &Ruling<'_>, doubt: &Doubt<'_>) -> bool {
    if matches!(doubt.concern, Some(Concern::Variable(_) | Concern::Evaluation | Concern::Steering(_))) {
        return false;
    }
    let Some(hit) = ruling.approvals.get(doubt.command) else { return false };
    doubt.effect.is_none_or(|effect| ruling.subject.is_covered(hit, effect.span))
}

fn explain(facts: &Facts, doubt: &Doubt<'_>) -> String {
    let words = facts.commands.get(doubt.command).map(|command| command.prefix.join(" ")).unwrap_or_default();
    let name = if words.is_empty() { "It".into() } else { format!("`{}`", facts.labels.show(&words)) };
    let what = match doubt.effect {
        Some(effect) if matches!(effect.action, Action::Unknown(_)) => {
            format!("bashguard {}", describe::effect(effect, &facts.labels))
        }
        Some(effect) => format!("{name} {}", describe::effect(effect, &facts.labels)),
        None => doubt.concern.map_or(name, |concern| format!("It {}", concern.describe(&facts.labels))),
    };
    match doubt.verdict {
        Unproven::Below(level) => format!("{what}, which needs `approve = \"{}\"`.", level.as_str()),
        Unproven::Never(why) => format!("{what}{why}."),
    }
}
