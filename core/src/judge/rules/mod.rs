//! The built-in rules. Each reads effects, never command text, and says what would be lost.
//!
//! A file holds the rules of one category beside the code that decides when they fire. Every rule that objects to an
//! effect is reported, so that turning one off leaves the others standing.

mod advice;
mod boundary;
mod data;
mod deletes;
mod floor;
mod git;
mod guard;
mod history;
mod judge;
mod limits;
mod rule;
mod secrets;
mod spots;
mod stake;
mod system;

use judge::Judge;
pub use rule::{Objection, Rule};

use crate::facts::effects::Facts;
use crate::world::machine::Machine;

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
        limits::RULES,
    ];
    categories.into_iter().flatten().copied()
}

/// Every objection, in the order of the commands. For one effect, the most telling comes first. Input that is past a
/// limit is refused, and has none.
pub fn objections(machine: &Machine<'_>, facts: &Facts) -> Vec<Objection> {
    if facts.exceeded.is_some() {
        return Vec::new();
    }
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
                limits::judge,
            ] {
                rules(&mut judge, effect);
            }
            judge.note_spots(|rule| spots::spot(machine, rule, effect));
        }
    }
    judge.objections
}
