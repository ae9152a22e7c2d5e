//! What lies past the limits of the evaluator.

use super::judge::Judge;
use super::rule::Rule;
use crate::facts::effects::{Action, Effect, Hazard};

pub const RULES: &[&Rule] = &[&UNREAD];

static UNREAD: Rule = Rule {
    id: "limit-unread",
    category: "limits",
    reason: "A script, task file or set of files that is too large to follow could hold any harm.",
    example: "printf 'A = a $(A)\\nt:\\n\\trm $(A)\\n' | make -f - t",
    near_miss: "printf 'A = a\\nt:\\n\\trm $(A)\\n' | make -f - t",
    floor: false,
};

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    if let Action::Hazard(Hazard::Unfollowed, unread) = &effect.action
        && !is_part_of_build(judge)
    {
        let reason = format!("This is too large to judge, because {} cannot be followed.", unread.join(", "));
        judge.report(&UNREAD, &reason, "Do it in smaller parts, or ask the user.");
    }
}

/// The usual builds run a project's own code unread in any case, and their generated files can be of any size.
fn is_part_of_build(judge: &Judge<'_>) -> bool {
    let mut callers = std::iter::successors(judge.command(), |command| judge.facts.commands.get(command.parent?));
    callers.any(|command| command.actions().any(|action| *action == Action::Build))
}
