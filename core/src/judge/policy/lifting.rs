//! Which of the built-in rules' objections an allow rule lifts.

use std::collections::BTreeSet;

use super::ruling::{Exception, Hit, Ruling, Subject};
use crate::base::order;
use crate::facts::effects::{Action, Effect, Place, Secret};
use crate::judge::rules::{self, Objection};
use crate::world::machine::PathGlob;

impl<'a> Exception<'a> {
    fn lifting(&self, subject: &Subject<'_>, objection: &Objection) -> Option<Hit<'a>> {
        let hit = self.claims.get(objection.command)?;
        if !hit.rule.lifts.iter().any(|id| id == objection.rule.id) || !subject.is_covered(hit, objection.span) {
            return None;
        }
        // A rule objects to a command once, so the objection itself does not show every place that it is about.
        let elsewhere = || self.elsewhere.get_or_init(|| objections_elsewhere(subject, hit));
        (hit.rule.path.is_empty() || !elsewhere().contains(&(objection.command, objection.rule.id))).then_some(hit)
    }
}

impl<'a> Ruling<'a> {
    /// The rule that lifts an objection.
    pub fn lifting(&self, objection: &Objection) -> Option<Hit<'a>> {
        let lifts = |hit: &Hit<'_>| {
            let is_liftable = !objection.rule.floor || hit.rule.overrides.iter().any(|id| id == objection.rule.id);
            is_liftable && self.subject.is_covered(*hit, objection.span)
        };
        self.allows(objection.command).filter(lifts).or_else(|| self.exception_to(objection))
    }

    /// The rule that lifts an objection by its id.
    pub fn exception_to(&self, objection: &Objection) -> Option<Hit<'a>> {
        self.exceptions.iter().find_map(|exception| exception.lifting(self.subject, objection))
    }
}

fn objections_elsewhere(subject: &Subject<'_>, hit: Hit<'_>) -> BTreeSet<(usize, &'static str)> {
    let globs = hit.layer.anchor(subject.machine.location).path_globs(&hit.rule.path);
    let mut facts = subject.facts.clone();
    for command in &mut facts.commands {
        command.effects.retain(|effect| !is_done_to(effect, &globs));
    }
    order::tree(
        rules::objections(subject.machine, &facts).iter().map(|objection| (objection.command, objection.rule.id)),
    )
}

fn is_done_to(effect: &Effect, globs: &[PathGlob]) -> bool {
    let at = match &effect.action {
        Action::Read(target, _) | Action::Write(target, _) | Action::Delete(target, _) => &target.path,
        Action::ChangeMode { target, .. } => &target.path,
        Action::Reveal(Secret::File(file) | Secret::Held(file) | Secret::Packed(file) | Secret::Unsought(file), _) => {
            file
        }
        Action::Git(operation) => &operation.site.directory,
        _ => return false,
    };
    effect.place == Place::Local && globs.iter().any(|glob| glob.surely_matches(at))
}
