//! Runs the rules over a call. For each command the first rule that matches wins; the strictest result stands.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::budget::{RuleBudget, Trial};
use super::conditions::fenced;
use super::layers::Layer;
use super::matcher::{CalledTool, RuleMatcher};
use super::rule::{PolicyRule, WordCondition};
use super::wording::{Coverage, Wording};
use super::{Policy, RuleAction, literals};
use crate::base::order;
use crate::base::text;
use crate::facts::describe;
use crate::facts::effects::{Class, Command, Facts};
use crate::parse::syntax::Span;
use crate::world::machine::Machine;

/// A call as the rules see it.
pub struct Subject<'a> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) facts: &'a Facts,
    /// Empty for a file tool.
    text: &'a str,
    pub(super) tool: CalledTool<'a>,
    pub(super) budget: RuleBudget,
    wordings: OnceCell<Vec<Wording<'a>>>,
    /// Every spelling at once, for ruling regexes out.
    folded: OnceCell<String>,
}

/// A rule that matched.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub rule: &'a PolicyRule,
    pub layer: &'a Layer,
    /// `None` where it matched the text as a whole.
    pub command: Option<usize>,
    coverage: Coverage,
    /// It was passed down from the command that ran the script.
    inherited: bool,
}

/// For each command of a call, the rule that took it.
#[derive(Default)]
pub(super) struct Claims<'a>(Vec<Option<Hit<'a>>>);

/// An allow rule with `lifts`, and the commands that it covers.
pub(super) struct Exception<'a> {
    pub claims: Claims<'a>,
    /// What is still objected to when all that is done to the rule's `path` is left out, by command and rule.
    pub elsewhere: OnceCell<BTreeSet<(usize, &'static str)>>,
}

pub struct Ruling<'a> {
    pub(super) subject: &'a Subject<'a>,
    /// By allow, ask and deny rules.
    claims: Claims<'a>,
    /// By approve rules. These, and the exceptions, hide no later rule.
    pub(super) approvals: Claims<'a>,
    pub(super) exceptions: Vec<Exception<'a>>,
    /// The strictest deny or ask rule that matched.
    pub stop: Option<Hit<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts, text: &'a str, tool: CalledTool<'a>) -> Self {
        Self {
            machine,
            facts,
            text,
            tool,
            budget: RuleBudget::default(),
            wordings: OnceCell::new(),
            folded: OnceCell::new(),
        }
    }

    fn wordings(&self) -> &[Wording<'a>] {
        let wording = |command| Wording::new(self.facts, command, self.text, &self.machine.additions.programs);
        self.wordings.get_or_init(|| self.facts.commands.iter().map(wording).collect())
    }

    fn commands(&self) -> impl Iterator<Item = (usize, &Command, &Wording<'a>)> {
        let commands = self.facts.commands.iter().zip(self.wordings());
        commands.enumerate().map(|(index, (command, wording))| (index, command, wording))
    }

    fn rules_out(&self, rule: &PolicyRule) -> bool {
        let Some(WordCondition::Regex(regex)) = &rule.words else { return false };
        let folded = self.folded.get_or_init(|| {
            let layers = self.wordings().iter().flat_map(Wording::layers).map(String::as_str);
            literals::fold(&Vec::from_iter(layers.chain([self.text])).join("\n"))
        });
        !self.budget.affords(Trial::Search(folded.len())) || !regex.could_match(folded)
    }

    /// Whether a rule that took a command speaks for what is done at this place in it.
    pub(super) fn is_covered(&self, hit: Hit<'_>, span: Span) -> bool {
        hit.coverage == Coverage::Everything || !self.is_redirection(span)
    }

    fn is_redirection(&self, span: Span) -> bool {
        let Some((before, from)) = self.text.split_at_checked(span.start) else { return false };
        let operator = from.trim_start_matches(|character: char| character.is_ascii_digit() || character == '&');
        let before = before.trim_end();
        operator.starts_with(['<', '>']) || ["<", ">", ">|", ">&"].iter().any(|operator| before.ends_with(operator))
    }
}

impl Policy {
    /// `None` where that is too much work.
    pub fn rule_on<'a>(&'a self, subject: &'a Subject<'a>) -> Option<Ruling<'a>> {
        let mut ruling = Ruling::new(subject);
        for (layer, file) in self.files() {
            let anchor = layer.anchor(subject.machine.location);
            for rule in &file.rules {
                if self.why_ignored(layer, rule.action).is_none()
                    && subject.tool.is_among(&rule.tool)
                    && !subject.rules_out(rule)
                    && subject.budget.affords(Trial::Names(subject.facts.commands.len() / 2 + subject.text.len() / 500))
                    && let Some(matcher) = RuleMatcher::new(subject.machine, &subject.budget, rule, anchor)
                {
                    ruling.apply(layer, rule, &matcher);
                }
            }
        }
        (!subject.budget.is_spent()).then_some(ruling)
    }
}

impl<'a> Claims<'a> {
    pub fn get(&self, command: usize) -> Option<Hit<'a>> {
        *self.0.get(command)?
    }

    pub fn first(&self) -> Option<Hit<'a>> {
        self.0.iter().find_map(|claim| *claim)
    }

    fn set(&mut self, command: usize, hit: Hit<'a>) {
        if self.0.len() <= command {
            self.0.resize(command + 1, None);
        }
        if let Some(claim) = self.0.get_mut(command) {
            *claim = Some(Hit { command: Some(command), ..hit });
        }
    }

    /// Takes each free command that the rule surely matches, with the scripts and recipes that it runs.
    fn cover(&mut self, subject: &Subject<'_>, matcher: &RuleMatcher<'_>, hit: Hit<'a>) {
        let is_whole_call = matcher.is_whole_call(subject.text);
        // Who names both the very text and the rule to lift has seen that the code is hidden.
        let takes_unknown = is_whole_call && !hit.rule.lifts.is_empty();
        for (index, command, wording) in subject.commands() {
            if (command.is_unknown() && !takes_unknown) || self.get(index).is_some() {
                continue;
            }
            let is_passed_down =
                |parent: Hit<'_>| std::ptr::eq(parent.rule, hit.rule) && (parent.inherited || command.file.is_some());
            if is_whole_call || command.parent.and_then(|parent| self.get(parent)).is_some_and(is_passed_down) {
                self.set(index, Hit { coverage: Coverage::Everything, inherited: true, ..hit });
            } else if let Some(coverage) = matcher.surely(command, wording) {
                self.set(index, Hit { coverage, ..hit });
            }
        }
    }
}

impl<'a> Ruling<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, claims: Claims::default(), approvals: Claims::default(), exceptions: Vec::new(), stop: None }
    }

    pub(super) fn apply(&mut self, layer: &'a Layer, rule: &'a PolicyRule, matcher: &RuleMatcher<'_>) {
        let hit = Hit { rule, layer, command: None, coverage: Coverage::Words, inherited: false };
        match rule.action {
            RuleAction::Approve => self.approvals.cover(self.subject, matcher, hit),
            RuleAction::Allow if rule.lifts.is_empty() => self.claims.cover(self.subject, matcher, hit),
            RuleAction::Allow => {
                let mut claims = Claims::default();
                claims.cover(self.subject, matcher, hit);
                self.exceptions.push(Exception { claims, elsewhere: OnceCell::new() });
            }
            RuleAction::Ask | RuleAction::Deny => self.object(matcher, hit),
        }
    }

    fn object(&mut self, matcher: &RuleMatcher<'_>, hit: Hit<'a>) {
        let subject = self.subject;
        // A file that can only tighten must not turn another's denial into a question.
        let yields = |earlier: Hit<'_>| earlier.layer.restriction.is_some() && !std::ptr::eq(earlier.layer, hit.layer);
        let mut shadowed = Vec::new();
        for (index, command, _) in subject.commands().filter(|(_, command, wording)| matcher.may(command, wording)) {
            if self.claims.get(index).is_none_or(yields) {
                self.claims.set(index, hit);
                self.tighten(Hit { command: Some(index), ..hit });
            } else {
                shadowed.push(command);
            }
        }
        let count = subject.facts.commands.len();
        let is_all_allowed = count > 0 && (0..count).all(|index| self.allows(index).is_some());
        if self.is_stricter(hit) && !is_all_allowed && matcher.may_match_whole(&without(subject.text, &shadowed)) {
            self.tighten(hit);
        }
    }

    fn is_stricter(&self, hit: Hit<'_>) -> bool {
        self.stop.is_none_or(|stop| stop.rule.action.decision() < hit.rule.action.decision())
    }

    fn tighten(&mut self, hit: Hit<'a>) {
        if self.is_stricter(hit) {
            self.stop = Some(hit);
        }
    }

    /// The allow rule that covers a command.
    pub fn allows(&self, command: usize) -> Option<Hit<'a>> {
        self.claims.get(command).filter(|hit| !hit.rule.stops())
    }

    /// The rule's reason, and where the command that it stopped would point.
    pub fn reason(&self, hit: Hit<'_>) -> String {
        let (reason, facts) = (hit.rule.reason(), self.subject.facts);
        let command = hit.command.and_then(|index| facts.commands.get(index)).filter(|_| hit.rule.stops());
        let Some(destination) =
            command.zip(hit.rule.effects.as_deref()).and_then(|(command, effects)| fenced(effects, command))
        else {
            return reason;
        };
        let stop = if reason.ends_with(['.', '!', '?']) { "" } else { "." };
        let doubt = if text::is_known(&destination.name) { "" } else { ", which cannot be seen from here" };
        format!(
            "{reason}{stop} This would use {}{doubt}.",
            describe::one_line(&destination.describe(&facts.labels), 200)
        )
    }

    /// Whether an approve rule covers a command.
    pub fn approves(&self, command: usize) -> bool {
        self.approvals.get(command).is_some()
    }

    /// The first allow rule that matched, where every command is covered by one or else only reads.
    pub fn allowed(&self) -> Option<Hit<'a>> {
        self.covering(|index| self.allows(index))
    }

    /// The same for approve rules.
    pub fn approved(&self) -> Option<Hit<'a>> {
        self.covering(|index| self.approvals.get(index))
    }

    fn covering(&self, claim: impl Fn(usize) -> Option<Hit<'a>>) -> Option<Hit<'a>> {
        let commands = &self.subject.facts.commands;
        let first = (0..commands.len()).find_map(&claim)?;
        let mut others = commands.iter().enumerate().filter(|(index, _)| claim(*index).is_none());
        others.all(|(_, command)| command.class() == Class::SafeRead).then_some(first)
    }
}

/// The text less the commands that an earlier rule has taken.
fn without(text: &str, commands: &[&Command]) -> String {
    let mut spans: Vec<_> = commands.iter().map(|command| (command.span.start, command.span.end)).collect();
    order::sort(&mut spans);
    let (mut kept, mut from) = (String::new(), 0);
    for (start, end) in spans {
        kept.push_str(text.get(from..start).unwrap_or_default());
        from = from.max(end);
    }
    kept + text.get(from..).unwrap_or_default()
}
