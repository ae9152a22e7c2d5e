//! Notes what decides whether a step that saves work has run.

use std::rc::Rc;

use super::Process;
use super::state::dirs::{Dirs, Outcome};
use crate::facts::effects::{Action, Premise};
use crate::world::git::Check;

/// Code that has begun, and that another path goes around.
pub struct Bypassed {
    first: usize,
    /// The looks for unsaved work that found none on that path alone.
    checks: Vec<Rc<Check>>,
}

impl Process<'_> {
    /// Called on entering code that the path `around` skips.
    pub fn begin_bypassed(&self, around: Option<&Dirs>) -> Bypassed {
        let premises = around.into_iter().flat_map(|around| around.premises().iter());
        let checks = premises.filter(|it| !self.dirs.premises().contains(it)).filter_map(|premise| match premise {
            Premise::Clean(check) => Some(check.clone()),
            _ => None,
        });
        Bypassed { first: self.recorder.commands().len(), checks: checks.collect() }
    }

    pub fn end_bypassed(&mut self, bypassed: &Bypassed) {
        if !bypassed.checks.is_empty() {
            self.recorder.note_skipped_if_clean(bypassed.first, &bypassed.checks);
        }
    }

    /// Whatever runs because the current command has failed cannot count on what it would have saved.
    pub fn noting_failure(&self, mut outcome: Outcome) -> Outcome {
        let saves = |action: &Action| matches!(action, Action::Git(_) | Action::Copy { .. });
        if self.recorder.command().is_some_and(|command| command.actions().any(saves)) {
            outcome.failed = outcome.failed.map(|dirs| dirs.with(Premise::Failed(self.recorder.index())));
        }
        outcome
    }
}
