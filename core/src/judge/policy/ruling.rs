//! Runs the rules over a call. For each command the first rule that matches wins; the strictest result stands.

use std::cell::OnceCell;

use super::conditions::{Conditions, Directory};
use super::file::{Rule, Words};
use super::layers::Layer;
use super::wording::{Reach, Wording};
use super::{Decision, Policy, literals};
use crate::facts::effects::{Command, Facts};
use crate::judge::rules::Finding;
use crate::world::machine::Machine;

/// A call as the rules see it.
pub struct Subject<'a> {
    machine: &'a Machine<'a>,
    facts: &'a Facts,
    /// Empty for a file tool.
    text: &'a str,
    wordings: OnceCell<Vec<Wording<'a>>>,
    /// Every spelling at once, for ruling regexes out.
    folded: OnceCell<String>,
}

/// A rule that matched.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub rule: &'a Rule,
    pub layer: &'a Layer,
    /// `None` where it matched the text as a whole.
    pub command: Option<usize>,
    reach: Reach,
    /// It was passed down from the command that ran the script.
    inherited: bool,
}

pub struct Ruling<'a> {
    subject: &'a Subject<'a>,
    /// For each command, the rule that took it.
    claims: Vec<Option<Hit<'a>>>,
    /// The strictest deny or ask rule that matched.
    pub stop: Option<Hit<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts, text: &'a str) -> Self {
        Self { machine, facts, text, wordings: OnceCell::new(), folded: OnceCell::new() }
    }

    fn wordings(&self) -> &[Wording<'a>] {
        let wording = |command| Wording::new(self.facts, command, self.text);
        self.wordings.get_or_init(|| self.facts.commands.iter().map(wording).collect())
    }

    fn rules_out(&self, words: &Words) -> bool {
        let folded = || {
            let layers = self.wordings().iter().flat_map(Wording::layers).map(String::as_str);
            literals::fold(&Vec::from_iter(layers.chain([self.text])).join("\n"))
        };
        matches!(words, Words::Regex(regex) if !regex.could_match(self.folded.get_or_init(folded)))
    }
}

impl Policy {
    pub fn rule_on<'a>(&'a self, subject: &'a Subject<'a>) -> Ruling<'a> {
        let mut ruling = Ruling::new(subject);
        for (layer, file) in self.files() {
            let counts = |rule: &&Rule| rule.action != Decision::Allow || layer.restriction.is_none();
            file.rules.iter().filter(counts).for_each(|rule| ruling.apply(layer, rule, rule.cwd.as_deref()));
        }
        ruling
    }
}

impl<'a> Ruling<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, claims: Vec::new(), stop: None }
    }

    pub(super) fn apply(&mut self, layer: &'a Layer, rule: &'a Rule, cwd: Option<&str>) {
        let subject = self.subject;
        if rule.words.as_ref().is_some_and(|words| subject.rules_out(words)) {
            return;
        }
        let anchor = layer.anchor(subject.machine.location);
        let Some(directory) = cwd.map_or(Some(None), |cwd| Directory::new(cwd, anchor).map(Some)) else { return };
        let conditions = rule.effects.as_deref().map(|effects| Conditions::new(subject.machine, effects, anchor));
        let matcher = Matcher { rule, directory, conditions, call_cwd: &subject.machine.location.cwd };
        let hit = Hit { rule, layer, command: None, reach: Reach::Words, inherited: false };
        self.claims.resize(subject.facts.commands.len(), None);
        if rule.action == Decision::Allow { self.cover(&matcher, hit) } else { self.object(&matcher, hit) }
    }

    fn cover(&mut self, matcher: &Matcher<'_>, hit: Hit<'a>) {
        for (index, command, wording) in self.commands() {
            if command.is_unknown() || self.claim(index).is_some() {
                continue;
            }
            let from_parent = command
                .parent
                .and_then(|parent| self.claim(parent))
                .filter(|parent| std::ptr::eq(parent.rule, hit.rule) && (parent.inherited || command.file.is_some()));
            let claim = match from_parent {
                Some(_) => Some(Hit { reach: Reach::Everything, inherited: true, ..hit }),
                None => matcher.surely(command, wording).map(|reach| Hit { reach, ..hit }),
            };
            if let Some(claim) = claim {
                self.take(index, claim);
            }
        }
    }

    fn object(&mut self, matcher: &Matcher<'_>, hit: Hit<'a>) {
        let mut shadowed = Vec::new();
        for (index, command, _) in self.commands().filter(|(_, command, wording)| matcher.may(command, wording)) {
            // A file that can only tighten must not turn another's denial into a question.
            let yields =
                |earlier: Hit<'_>| earlier.layer.restriction.is_some() && !std::ptr::eq(earlier.layer, hit.layer);
            if self.claim(index).is_none_or(yields) {
                self.take(index, hit);
            } else {
                shadowed.push(command);
            }
        }
        let is_all_allowed =
            !self.claims.is_empty() && (0..self.claims.len()).all(|index| self.allows(index).is_some());
        let is_stricter = self.stop.is_none_or(|stop| stop.rule.action < hit.rule.action);
        if is_stricter && !is_all_allowed && matcher.may_match_whole(&without(self.subject.text, &shadowed)) {
            self.stop = Some(hit);
        }
    }

    fn commands(&self) -> impl Iterator<Item = (usize, &'a Command, &'a Wording<'a>)> + use<'a> {
        let commands = self.subject.facts.commands.iter().zip(self.subject.wordings());
        commands.enumerate().map(|(index, (command, wording))| (index, command, wording))
    }

    fn claim(&self, command: usize) -> Option<Hit<'a>> {
        *self.claims.get(command)?
    }

    fn take(&mut self, command: usize, hit: Hit<'a>) {
        let hit = Hit { command: Some(command), ..hit };
        if let Some(claim) = self.claims.get_mut(command) {
            *claim = Some(hit);
        }
        if hit.rule.action > self.stop.map_or(Decision::Allow, |stop| stop.rule.action) {
            self.stop = Some(hit);
        }
    }

    /// The allow rule that covers a command.
    pub fn allows(&self, command: usize) -> Option<Hit<'a>> {
        self.claim(command).filter(|hit| hit.rule.action == Decision::Allow)
    }

    /// The first allow rule that matched, where every command is covered by one or else only reads.
    pub fn allowed(&self) -> Option<Hit<'a>> {
        let commands = self.subject.facts.commands.iter().enumerate();
        let first = (0..self.claims.len()).find_map(|index| self.allows(index))?;
        let mut others = commands.filter(|(index, _)| self.allows(*index).is_none());
        others.all(|(_, command)| command.class() == crate::facts::effects::Class::SafeRead).then_some(first)
    }

    pub fn lifts(&self, finding: &Finding) -> bool {
        self.allows(finding.command).is_some_and(|hit| {
            (!finding.rule.floor || hit.rule.overrides.iter().any(|id| id == finding.rule.id))
                && (hit.reach == Reach::Everything || !self.is_redirection(finding))
        })
    }

    fn is_redirection(&self, finding: &Finding) -> bool {
        let Some((before, from)) = self.subject.text.split_at_checked(finding.span.start) else { return false };
        let operator = from.trim_start_matches(|character: char| character.is_ascii_digit() || character == '&');
        let before = before.trim_end();
        operator.starts_with(['<', '>']) || ["<", ">", ">|", ">&"].iter().any(|operator| before.ends_with(operator))
    }
}

/// One rule, made ready for one call.
struct Matcher<'a> {
    rule: &'a Rule,
    directory: Option<Directory>,
    conditions: Option<Conditions<'a>>,
    call_cwd: &'a str,
}

impl Matcher<'_> {
    fn may(&self, command: &Command, wording: &Wording<'_>) -> bool {
        self.directory.as_ref().is_none_or(|wanted| wanted.may_be(&command.cwd) || wanted.may_be(self.call_cwd))
            && self.rule.words.as_ref().is_none_or(|words| wording.may_match(words))
            && self.conditions.as_ref().is_none_or(|conditions| conditions.may_hold(command))
    }

    fn may_match_whole(&self, text: &str) -> bool {
        let text = text.trim();
        self.conditions.is_none()
            && self.directory.as_ref().is_none_or(|wanted| wanted.may_be(self.call_cwd))
            && self.rule.words.as_ref().is_some_and(|words| !text.is_empty() && words.is_in(text) != Some(false))
    }

    fn surely(&self, command: &Command, wording: &Wording<'_>) -> Option<Reach> {
        let reach = match &self.rule.words {
            // A file tool has no words.
            Some(_) if command.argv.is_empty() && command.span.start == command.span.end => return None,
            Some(words) => wording.surely_matches(words)?,
            None => Reach::Words,
        };
        let holds = self.directory.as_ref().is_none_or(|wanted| wanted.surely_is(&command.cwd))
            && self.conditions.as_ref().is_none_or(|conditions| conditions.surely_hold(command));
        let names_paths = self.conditions.as_ref().is_some_and(Conditions::names_paths);
        holds.then_some(if names_paths { Reach::Everything } else { reach })
    }
}

/// The text less the commands that an earlier rule has taken.
fn without(text: &str, commands: &[&Command]) -> String {
    let mut spans: Vec<_> = commands.iter().map(|command| (command.span.start, command.span.end)).collect();
    spans.sort_unstable();
    let (mut kept, mut from) = (String::new(), 0);
    for (start, end) in spans {
        kept.push_str(text.get(from..start).unwrap_or_default());
        from = from.max(end);
    }
    kept + text.get(from..).unwrap_or_default()
}
