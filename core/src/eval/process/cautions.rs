//! Notes the variables and the evaluated text that are not known to be harmless.

use super::Process;
use super::paths::Follow;
use super::state::scope::{Export, is_name};
use super::state::value::Value;
use crate::base::text::{self, Hole};
use crate::catalog::approval::{
    DIRECTORY_VARIABLES, HARMLESS_STAGES, HARMLESS_VARIABLES, IDLE_PROGRAMS, LIVE_VARIABLES, LIVE_ZSH_VARIABLES,
    NUMBER_VARIABLES, PROGRAM_VARIABLES, SHELL_VARIABLES, STAGE_VARIABLES, is_listed,
};
use crate::facts::cautions::{Caution, Concern};
use crate::parse::syntax::Shell;
use crate::world::machine::Zone;

/// How many variables one expression is followed through, and how much of a value is looked at.
const MAX_LOOKUPS: usize = 64;
const MAX_VALUE_BYTES: usize = 256;

impl Process<'_> {
    pub fn caution(&mut self, about: Concern) {
        let run_by = self.frame.parent().filter(|_| !self.frame.is_typed());
        self.recorder.note_caution(Caution { about, command: self.recorder.index(), run_by });
    }

    /// Notes a variable that is being set, if anything could act on it.
    pub fn weigh_variable(&mut self, name: &str, values: &[Value], export: Export) {
        if NUMBER_VARIABLES.contains(&name) {
            return values.iter().flat_map(|value| value.iter()).for_each(|number| self.weigh_arithmetic(number));
        }
        let is_live = export != Export::No
            || is_listed(LIVE_VARIABLES, name)
            || (self.frame.dialect() == Shell::Zsh && LIVE_ZSH_VARIABLES.contains(&name))
            || self.machine.host.var(name).is_some();
        if is_live && !SHELL_VARIABLES.contains(&name) && !values.iter().all(|value| self.is_harmless(name, value)) {
            self.caution(Concern::Variable(name.into()));
        }
    }

    fn is_harmless(&self, name: &str, value: &Value) -> bool {
        // With no `PATH`, a shell looks for programs in the working directory.
        let Some(value) = value.first() else { return name != "PATH" };
        if PROGRAM_VARIABLES.contains(&name) {
            value.is_empty() || IDLE_PROGRAMS.contains(&value.as_str())
        } else if STAGE_VARIABLES.contains(&name) {
            HARMLESS_STAGES.contains(&value.as_str())
        } else if DIRECTORY_VARIABLES.contains(&name) {
            !text::has_opaque(value) && self.machine.zone(&self.target(value, Follow::Yes)) == Zone::Scratch
        } else {
            is_listed(HARMLESS_VARIABLES, name) && !text::has_opaque(value)
        }
    }

    /// Notes arithmetic that could run a command. The value of each variable in it is arithmetic in turn, and a
    /// subscript anywhere in that is expanded again.
    pub fn weigh_arithmetic(&mut self, expression: &str) {
        let mut seen = Vec::new();
        if !self.is_plain_arithmetic(expression, &mut seen) {
            self.caution(Concern::Evaluation);
        }
    }

    fn is_plain_arithmetic(&self, expression: &str, seen: &mut Vec<String>) -> bool {
        // A number that is not known is a `Name`. A wildcard stands for file names, which may be anything.
        let is_number = |hole| matches!(hole, Hole::Name | Hole::Fresh | Hole::Perhaps | Hole::Unset);
        if expression.contains(['$', '`']) || !text::holes(expression).all(is_number) {
            return false;
        }
        let words = expression.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        words.filter(|word| is_name(word)).all(|name| {
            if seen.iter().any(|other| other == name) {
                return true;
            }
            seen.push(name.into());
            // `$_` is the last word of the command before.
            if name == "_" || seen.len() > MAX_LOOKUPS {
                return false;
            }
            let values = self.lookup(name).unwrap_or_default();
            let mut elements = values.iter().flat_map(|value| value.iter()).enumerate();
            elements.all(|(index, element)| {
                index < MAX_LOOKUPS && element.len() <= MAX_VALUE_BYTES && self.is_plain_arithmetic(element, seen)
            })
        })
    }

    /// Notes a word that is taken for a variable's name, where it could hold a subscript.
    pub fn weigh_name(&mut self, word: &str) {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "_@*#?-".contains(character);
        if !word.trim_end_matches(Hole::Perhaps.char()).chars().all(is_plain) {
            self.caution(Concern::Evaluation);
        }
    }
}
