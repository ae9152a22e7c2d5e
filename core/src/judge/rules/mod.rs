//! The built-in rules. Each reads effects, never command text, and says what would be lost.
//!
//! A file holds the rules of one category beside the code that decides when they fire. Every rule that objects to an
//! effect is reported, so that turning one off leaves the others standing.

mod boundary;
mod data;
mod deletes;
mod floor;
mod git;
mod guard;
mod judge;
mod secrets;
mod system;

use judge::Judge;

use crate::facts::effects::Facts;
use crate::parse::syntax::Span;
use crate::world::machine::Machine;

/// One entry of the registry. Policies name rules by id, so an id stays valid for good.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub struct Rule {
    pub id: &'static str,
    pub category: &'static str,
    /// What it stops and why, in a sentence.
    pub reason: &'static str,
    /// Fires on the sample machine: a project at `~/app` with an edit in `src/main.py` and an untracked `notes.txt`.
    pub example: &'static str,
    /// Looks alike, and passes there.
    pub near_miss: &'static str,
    /// No setting turns it off.
    pub floor: bool,
}

/// A rule's objection to one command. Its text holds no holes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static Rule,
    /// An index into [`Facts::commands`].
    pub command: usize,
    /// The word that caused it.
    pub span: Span,
    /// What would be lost, as a sentence.
    pub reason: String,
    /// A safer way, or else to ask the user, as a sentence. A command in it stands in backticks, and passes.
    pub hint: String,
}

pub fn registry() -> impl Iterator<Item = &'static Rule> {
    let categories = [
        floor::RULES,
        boundary::RULES,
        deletes::RULES,
        git::RULES,
        secrets::RULES,
        data::RULES,
        system::RULES,
        guard::RULES,
    ];
    categories.into_iter().flatten().copied()
}

/// Every objection, in the order of the commands. For one effect, the most telling comes first.
pub fn findings(machine: &Machine<'_>, facts: &Facts) -> Vec<Finding> {
    let mut judge = Judge::new(machine, facts);
    for (index, command) in facts.commands.iter().enumerate() {
        for effect in command.effects.iter().filter(|effect| judge::is_of_concern(&effect.action)) {
            judge.turn_to(index, effect);
            for rules in [
                floor::judge,
                guard::judge,
                git::judge,
                secrets::judge,
                deletes::judge,
                boundary::judge,
                data::judge,
                system::judge,
            ] {
                rules(&mut judge, effect);
            }
        }
    }
    judge.findings
}
