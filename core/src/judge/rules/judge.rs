//! What the rules share while they go through a command's effects.

use super::rule::{Objection, Rule};
use crate::base::path;
use crate::base::text::Hole;
use crate::facts::describe;
use crate::facts::effects::{Action, Command, Effect, Facts, Target};
use crate::loss::Losses;
use crate::parse::syntax::Span;
use crate::world::machine::{Guarded, Machine};
use crate::world::store::Spot;

pub const ASK_THE_USER: &str = "Ask the user to do it if it is really needed.";
/// An objection that is about more places than this counts as one act.
const MAX_SPOTS: usize = 16;
const MAX_REASON: usize = 600;

pub struct Judge<'a> {
    pub machine: &'a Machine<'a>,
    pub facts: &'a Facts,
    pub objections: Vec<Objection>,
    pub losses: Losses<'a>,
    pub index: usize,
    span: Span,
    /// The objections that the current effect has made or added to.
    touched: Vec<usize>,
}

/// Whether any rule could object. Most effects are reads, and cost nothing.
pub fn is_of_concern(action: &Action) -> bool {
    !matches!(
        action,
        Action::Read(..)
            | Action::Copy { .. }
            | Action::Connect { .. }
            | Action::Install
            | Action::Build
            | Action::Change
            | Action::Restore
            | Action::Unknown(_)
    )
}

impl<'a> Judge<'a> {
    pub fn new(machine: &'a Machine<'a>, facts: &'a Facts) -> Self {
        Self {
            machine,
            facts,
            objections: Vec::new(),
            losses: Losses::new(machine, facts),
            index: 0,
            span: Span::default(),
            touched: Vec::new(),
        }
    }

    pub fn turn_to(&mut self, command: usize, effect: &Effect) {
        (self.index, self.span) = (command, effect.span);
    }

    pub fn command(&self) -> Option<&'a Command> {
        self.facts.commands.get(self.index)
    }

    /// The command's name for a message: `docker volume rm`.
    pub fn name(&self) -> String {
        self.command().map(|command| command.prefix.join(" ")).unwrap_or_default()
    }

    /// Objects, unless this rule already has to this command. `loss` completes "This would …".
    pub fn object(&mut self, rule: &'static Rule, loss: &str, hint: &str) {
        let subject = match self.command().and_then(|command| command.file.as_deref()) {
            Some(file) => format!("A command in {}", self.name_of(file)),
            None => "This".into(),
        };
        self.report(rule, &format!("{subject} would {loss}."), hint);
    }

    pub fn report(&mut self, rule: &'static Rule, reason: &str, hint: &str) {
        let mut own = self.objections.iter().enumerate().rev().take_while(|(_, known)| known.command == self.index);
        if let Some((earlier, _)) = own.find(|(_, known)| known.rule == rule) {
            return self.touched.push(earlier);
        }
        let show = |text: &str| describe::one_line(&self.facts.labels.show(text), MAX_REASON);
        let (command, span, reason, hint) = (self.index, self.span, show(reason), show(hint));
        self.touched.push(self.objections.len());
        self.objections.push(Objection { rule, command, span, reason, hint, spots: Vec::new() });
    }

    /// Adds the place of the current effect to each objection that it caused.
    pub fn note_spots(&mut self, spot_for: impl Fn(&Rule) -> Option<Spot>) {
        for index in self.touched.drain(..) {
            let Some(Objection { rule, spots, .. }) = self.objections.get_mut(index) else { continue };
            let spot = if spots.len() < MAX_SPOTS { spot_for(rule) } else { None };
            if !spots.contains(&spot) {
                spots.push(spot);
            }
        }
    }

    pub fn name_of(&self, at: &str) -> String {
        name_of(self.machine, at)
    }

    /// The target, and what it comes to if the unset variables in it are empty.
    pub fn readings(&self, target: &Target) -> Vec<Target> {
        if !Hole::Unset.is_in(&target.named) {
            return vec![target.clone()];
        }
        let emptied: String =
            target.named.chars().filter(|&character| Hole::of(character) != Some(Hole::Unset)).collect();
        if emptied.is_empty() {
            return vec![target.clone()];
        }
        let named = path::join(self.command().map_or("/", |command| &command.cwd), &emptied);
        vec![Target { path: self.machine.real(&named), named, climbed: target.climbed, fresh: false }, target.clone()]
    }

    /// Says which unset variable leads to another reading of a target.
    pub fn because_of(&self, target: &Target) -> String {
        let unset = target.named.chars().find(|&character| Hole::of(character) == Some(Hole::Unset));
        unset.map(|hole| format!(", because {hole} is not set")).unwrap_or_default()
    }
}

/// A target as the object of a verb: "/etc", or "everything in /etc".
pub fn whole(target: &Target) -> String {
    target.everything_under().map_or_else(|| target.path.clone(), |directory| format!("everything in {directory}"))
}

/// A path for a message. An agent is never told which file would loosen the guard.
pub fn name_of(machine: &Machine<'_>, at: &str) -> String {
    let target = Target { path: at.into(), named: at.into(), ..Target::default() };
    match machine.guarded(&target) {
        Some(Guarded::Guard | Guarded::AgentSettings) => "a protected settings file".into(),
        _ => at.into(),
    }
}
