//! `approve`: which calls are safe enough to run with no prompt. Whatever is not listed here is not.

use super::Approve;
use super::confinement::directory;
use crate::base::text;
use crate::facts::effects::{Action, Command, Effect, Facts, Place, Target, Writing};
use crate::world::machine::{Machine, Zone};

/// The lowest level that approves the call, or `None` where none does. It presumes that no rule objects.
pub fn approval(machine: &Machine<'_>, facts: &Facts) -> Option<Approve> {
    let mut in_build: Vec<bool> = Vec::with_capacity(facts.commands.len());
    let mut level = None;
    for command in &facts.commands {
        // A build's own recipe is part of the build.
        let in_recipe = command.file.is_some() && command.parent.is_some_and(|at| in_build.get(at) == Some(&true));
        let builds = command.actions().any(|action| *action == Action::Build);
        in_build.push(in_recipe || builds);
        let is_seen = command.unrecognised.is_none() && command.place == Place::Local;
        if !is_seen || !is_near(machine, &directory(machine, &command.cwd)) {
            return None;
        }
        let judge = Judge { machine, command, builds: builds || in_recipe, in_recipe };
        for effect in &command.effects {
            level = level.max(Some(judge.level(effect)?));
        }
        level = level.max(Some(Approve::ReadOnly));
    }
    level
}

struct Judge<'a> {
    machine: &'a Machine<'a>,
    command: &'a Command,
    builds: bool,
    in_recipe: bool,
}

impl Judge<'_> {
    fn level(&self, effect: &Effect) -> Option<Approve> {
        let machine = self.machine;
        let (level, is_safe) = match &effect.action {
            Action::Read(target, _) => (Approve::ReadOnly, is_near(machine, target)),
            Action::Write(target, _) if machine.zone(target) == Zone::HarmlessDevice => (Approve::ReadOnly, true),
            // Its read and its write are weighed by themselves.
            Action::Copy { .. } => return Some(Approve::ReadOnly),
            Action::Build => (Approve::Build, true),
            // Text that we cannot see could carry anything out.
            Action::Connect { read_only: true, .. } => (Approve::Build, !self.has_hidden_words()),
            Action::Write(target, how) => (Approve::Build, self.builds && self.is_output(target, *how)),
            Action::Delete(target, _) => (Approve::Build, self.in_recipe && is_near(machine, target)),
            Action::Change => (Approve::Build, self.in_recipe),
            _ => return None,
        };
        (is_safe && effect.place == Place::Local).then_some(level)
    }

    fn has_hidden_words(&self) -> bool {
        self.command.argv.iter().any(|word| text::has_opaque(word))
    }

    /// A build may write its own output, but `make > src/main.py` is not a usual build.
    fn is_output(&self, target: &Target, how: Writing) -> bool {
        let machine = self.machine;
        let replaces_work = || machine.zone(target) == Zone::Workspace && machine.host.stat(&target.path).is_ok();
        is_near(machine, target) && (self.in_recipe || how != Writing::Replace || !replaces_work())
    }
}

/// Surely in the workspace or in scratch, and no secret.
fn is_near(machine: &Machine<'_>, target: &Target) -> bool {
    matches!(machine.zone(target), Zone::Workspace | Zone::Scratch | Zone::HarmlessDevice)
        && !text::has_opaque(&target.path)
        && !machine.is_secret(target)
}
