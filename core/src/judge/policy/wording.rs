//! A rule's `match`, `contains`, `prefix` or `command` against the words of a command.

use super::budget::{RuleBudget, Trial};
use super::literals;
use super::rule::WordCondition;
use crate::base::text;
use crate::catalog::table::Table;
use crate::facts::effects::{Action, Command, Facts, Hazard, Place};

/// A command that is longer as typed is still seen by its words, and in the whole text.
const MAX_TYPED_BYTES: usize = 4096;

/// The ways in which one command can be spelt.
pub struct Wording<'a> {
    command: &'a Command,
    table: &'a Table,
    /// With its quotes, variables and redirections.
    typed: Option<&'a str>,
    /// Its words from each wrapper on, with their values worked out.
    layers: Vec<String>,
}

/// How much of a command an allow or approve rule speaks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Not its redirections: allowing `make test` does not allow `make test > ~/.bashrc`.
    Words,
    Everything,
}

impl<'a> Wording<'a> {
    pub fn new(facts: &Facts, command: &'a Command, whole: &'a str, table: &'a Table) -> Self {
        let typed = whole.get(command.span.start..command.span.end);
        let shown = |words: &[String]| facts.labels.show(&words.join(" "));
        Self {
            command,
            table,
            typed: typed.filter(|typed| command.parent.is_none() && typed.len() <= MAX_TYPED_BYTES),
            layers: layers(command).map(shown).collect(),
        }
    }

    /// Every spelling that is not part of the whole text already.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    pub fn may_match(&self, words: &WordCondition, budget: &RuleBudget) -> bool {
        let WordCondition::Prefix(prefixes) = words else {
            // `^psql` is meant for `/usr/bin/psql` too.
            let named = self.layers.iter().filter_map(|layer| {
                let directory = layer.split(' ').next()?.rfind(['/', '\\'])?;
                layer.get(directory + 1..)
            });
            let mut spellings = self.layers.iter().map(String::as_str).chain(named).chain(self.typed);
            return spellings.any(|spelling| words.is_in(spelling, budget) != Some(false));
        };
        layers(self.command).any(|argv| prefixes.iter().any(|prefix| prefix.may_start(self.table, argv, budget)))
    }

    pub fn surely_matches(&self, words: &WordCondition, budget: &RuleBudget) -> Option<Coverage> {
        let command = self.command;
        // A wrapper may be passed over only where it leaves the command as it was.
        let is_elevated = command.actions().any(|action| matches!(action, Action::Hazard(Hazard::Privilege, _)));
        let inner = (command.place == Place::Local && !is_elevated).then(|| command.program());
        let mut spellings = [command.argv.as_slice()].into_iter().chain(inner);
        if let WordCondition::Prefix(prefixes) = words {
            let is_started = |argv| prefixes.iter().any(|prefix| prefix.surely_starts(self.table, argv, budget));
            return spellings.any(is_started).then_some(Coverage::Words);
        }
        if command.argv.iter().any(|word| text::has_opaque(word)) {
            // Only a literal matches whatever the missing text is.
            let is_sure = matches!(words, WordCondition::Literal(_))
                && words.is_in(&command.argv.join(" "), budget) == Some(true);
            return is_sure.then_some(Coverage::Words);
        }
        let mut shown = self.layers.first().into_iter().chain(self.layers.last().filter(|_| inner.is_some()));
        if shown.any(|spelling| words.is_in(spelling, budget) == Some(true)) {
            return Some(Coverage::Words);
        }
        let holds_commands = |typed: &str| ["$(", "`", "<(", ">(", "\n"].iter().any(|mark| typed.contains(mark));
        let typed = self.typed.filter(|typed| !holds_commands(typed))?;
        (words.is_in(typed, budget) == Some(true)).then_some(Coverage::Everything)
    }
}

impl WordCondition {
    /// `None` where that cannot be told.
    pub fn is_in(&self, text: &str, budget: &RuleBudget) -> Option<bool> {
        // Ruling a regex out reads the regex too.
        let own_bytes = if let Self::Regex(regex) = self { 4 * regex.written.len() } else { 0 };
        match self {
            _ if !budget.affords(Trial::Search(text.len() + own_bytes)) => None,
            Self::Regex(regex) if !regex.could_match(&literals::fold(text)) => Some(false),
            Self::Regex(_) if !budget.affords(Trial::Regex(text.len())) => None,
            Self::Regex(regex) => regex.is_match(text),
            Self::Literal(literal) => Some(text.contains(literal)),
            Self::Exact(exact) => Some(text == exact),
            Self::Prefix(_) => Some(false),
        }
    }
}

/// The words from each wrapper on, outermost first.
fn layers(command: &Command) -> impl Iterator<Item = &[String]> {
    let inner = command.starts.iter().copied().filter(|&start| start > 0);
    [0].into_iter().chain(inner).filter_map(|start| command.argv.get(start..)).filter(|argv| !argv.is_empty())
}
