//! One rule against one command. A rule that stops needs "may", and one that lets through needs "surely".

use super::anchor::{Anchor, DirectoryGlobs};
use super::budget::{RuleBudget, Trial};
use super::conditions::Conditions;
use super::rule::{PolicyRule, WordCondition};
use super::wording::{Coverage, Wording};
use crate::base::text::glob::TextGlob;
use crate::catalog::mcp::{McpCall, plain_name};
use crate::facts::effects::Command;
use crate::world::machine::Machine;

/// The tool that an agent calls.
#[derive(Clone, Copy)]
pub enum CalledTool<'a> {
    /// No agent is calling.
    None,
    /// One of the agent's own, by its name.
    Own(&'a str),
    Mcp(&'a McpCall),
}

impl CalledTool<'_> {
    /// Whether a rule's `tool` names it. A rule without one is for every tool.
    pub fn is_among(self, globs: &[String]) -> bool {
        let names = |glob: &String| match self {
            Self::None => false,
            Self::Own(name) => TextGlob::new(glob).matches(&plain_name(name)),
            Self::Mcp(call) => call.is_named_by(glob),
        };
        globs.is_empty() || globs.iter().any(names)
    }
}

/// One rule, made ready for one call.
pub struct RuleMatcher<'a> {
    rule: &'a PolicyRule,
    directories: Option<DirectoryGlobs>,
    conditions: Option<Conditions<'a>>,
    machine: &'a Machine<'a>,
    budget: &'a RuleBudget,
}

impl<'a> RuleMatcher<'a> {
    /// `None` where the rule is for other projects.
    pub fn new(
        machine: &'a Machine<'a>,
        budget: &'a RuleBudget,
        rule: &'a PolicyRule,
        anchor: Anchor<'_>,
    ) -> Option<Self> {
        if !rule.project.is_empty() && !anchor.names_project(&rule.project, machine) {
            return None;
        }
        let directories = (!rule.cwd.is_empty()).then(|| anchor.directories(&rule.cwd));
        Some(Self { directories, ..Self::anywhere(machine, budget, rule, anchor) })
    }

    /// Without the rule's `project` and `cwd`.
    pub fn anywhere(
        machine: &'a Machine<'a>,
        budget: &'a RuleBudget,
        rule: &'a PolicyRule,
        anchor: Anchor<'_>,
    ) -> Self {
        let conditions = rule.effects.as_deref().map(|effects| Conditions::new(machine, budget, effects, anchor));
        Self { rule, directories: None, conditions, machine, budget }
    }

    pub fn may(&self, command: &Command, wording: &Wording<'_>) -> bool {
        (self.may_be_in(&command.cwd) || self.may_be_in(&self.machine.location.cwd))
            && self.rule.words.as_ref().is_none_or(|words| wording.may_match(words, self.budget))
            && self.conditions.as_ref().is_none_or(|conditions| conditions.may_hold(command))
    }

    pub fn may_match_whole(&self, text: &str) -> bool {
        let text = text.trim();
        self.conditions.is_none()
            && self.may_be_in(&self.machine.location.cwd)
            && self
                .rule
                .words
                .as_ref()
                .is_some_and(|words| !text.is_empty() && words.is_in(text, self.budget) != Some(false))
    }

    /// Whether the rule's `command` is the whole of a call's text.
    pub fn is_whole_call(&self, text: &str) -> bool {
        matches!(&self.rule.words, Some(WordCondition::Exact(exact)) if exact == text.trim())
            && self.conditions.is_none()
            && self.is_surely_in(&self.machine.location.cwd)
    }

    pub fn surely(&self, command: &Command, wording: &Wording<'_>) -> Option<Coverage> {
        let coverage = match &self.rule.words {
            // A file tool has no words.
            Some(_) if command.argv.is_empty() && command.span.start == command.span.end => return None,
            Some(words) => wording.surely_matches(words, self.budget)?,
            None if self.conditions.is_none() => Coverage::Everything,
            None => Coverage::Words,
        };
        let holds = self.is_surely_in(&command.cwd)
            && self.conditions.as_ref().is_none_or(|conditions| conditions.surely_hold(command));
        let names_paths = self.conditions.as_ref().is_some_and(Conditions::names_paths);
        holds.then_some(if names_paths { Coverage::Everything } else { coverage })
    }

    fn may_be_in(&self, directory: &str) -> bool {
        let may_name = |wanted: &DirectoryGlobs| self.affords_trying(directory) && wanted.may_name(directory);
        self.directories.as_ref().is_none_or(may_name)
    }

    fn is_surely_in(&self, directory: &str) -> bool {
        let surely_names = |wanted: &DirectoryGlobs| self.affords_trying(directory) && wanted.surely_name(directory);
        self.directories.as_ref().is_none_or(surely_names)
    }

    fn affords_trying(&self, directory: &str) -> bool {
        self.budget.affords(Trial::Globs(directory.len().saturating_mul(self.rule.cwd.len())))
    }
}
