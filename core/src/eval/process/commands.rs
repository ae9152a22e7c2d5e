//! Begins commands, records their effects, and says how they end.

use super::state::dirs::Outcome;
use super::state::scope::Slot;
use super::unknowns::perhaps;
use super::{Process, work};
use crate::base::text::{self, Hole};
use crate::facts::cautions::Concern;
use crate::facts::effects::{Action, Command, Hazard, Reading};
use crate::parse::syntax::Span;

/// How far evaluation had come.
#[derive(Clone, Copy)]
pub struct Progress {
    commands: usize,
    /// How much the innermost pipe or substitution had been given.
    output: usize,
}

impl Process<'_> {
    /// Starts a command, on which effects are recorded from now on. The span is in the text that was given.
    pub fn begin_command(&mut self, argv: Vec<String>, span: Span) {
        self.budget.spend(1 + argv.len() / 4 + self.cwd().len() / 64);
        self.pay(work::COMMAND + argv.len() / 2);
        let cwd = self.recorder.shared(self.dirs.working());
        self.recorder.begin(Command {
            argv,
            cwd,
            place: self.place.get().clone(),
            span,
            parent: self.frame.parent(),
            file: self.frame.file().map(String::from),
            sure_until: usize::MAX,
            premises: self.dirs.premises().clone(),
            ..Command::default()
        });
        self.check_injection();
    }

    pub fn record(&mut self, action: Action) {
        if self.is_cut_short() {
            return;
        }
        self.pay(work::of(&action));
        if self.recorder.current().is_none() {
            self.begin_command(Vec::new(), self.recorder.cause());
        }
        if let Action::Read(target, Reading::Content | Reading::Tree) = &action
            && self.place.is_local()
            && self.machine.is_secret(target)
        {
            self.caution(Concern::SecretRead(target.path.clone()));
        }
        for (place, action) in self.place.locate(action) {
            self.recorder.add(action, place);
        }
    }

    pub fn check_injection(&mut self) {
        let name =
            self.visible(Slot::Injected).and_then(|binding| binding.values.iter().find_map(|value| value.first()));
        if let Some(name) = name {
            self.unknown(&format!("what runs with `{name}` changed"));
        }
    }

    /// Records that something is there to be read, but lies past a limit. `what` is a noun phrase.
    pub fn unfollowed(&mut self, what: &str) {
        self.unknown(what);
        self.record(Action::Hazard(Hazard::Unfollowed, vec![what.into()]));
    }

    /// Records that we cannot see `what`, a noun phrase.
    pub fn unknown(&mut self, what: &str) {
        self.record(Action::Unknown(what.into()));
    }

    /// Records it where code is nothing but downloaded or decoded text.
    pub fn check_provenance(&mut self, code: &str) {
        let is_whole = |line: &&str| line.trim().chars().all(text::is_hole);
        for (hole, hazard) in [(Hole::Downloaded, Hazard::RunDownloaded), (Hole::Decoded, Hazard::RunDecoded)] {
            if hole.is_in(code) && code.lines().filter(is_whole).any(|line| hole.is_in(line)) {
                self.record(Action::Hazard(hazard, Vec::new()));
            }
        }
    }

    pub fn succeeds(&self) -> Outcome {
        Outcome { ok: Some(self.dirs.clone()), failed: None }
    }

    pub fn may_fail(&self) -> Outcome {
        Outcome { ok: Some(self.dirs.clone()), failed: Some(self.dirs.clone()) }
    }

    pub fn status(&self, success: Option<bool>) -> Outcome {
        match success {
            Some(true) => self.succeeds(),
            Some(false) => self.succeeds().negated(),
            None => self.may_fail(),
        }
    }

    /// With no budget left, a command that only looked at names is not tried in the other directories. If the one at this
    /// index is such, it is recorded to look anywhere.
    pub fn stands_for_every_directory(&mut self, command: usize) -> bool {
        let Some([only]) = self.recorder.commands().get(command..).filter(|_| self.budget.is_spent()) else {
            return false;
        };
        let is_known = only.unrecognised.is_none() && only.argv.first().is_some_and(|name| !name.contains('/'));
        let only_looks =
            only.purpose.is_none() && only.actions().all(|action| matches!(action, Action::Read(_, Reading::Names)));
        if !is_known || !only_looks || self.streams.is_captured() {
            return false;
        }
        self.read(&String::from(Hole::Unknown.char()), Reading::Names);
        true
    }

    pub fn progress(&self) -> Progress {
        Progress { commands: self.recorder.commands().len(), output: self.pipes.filled() }
    }

    /// Takes back what the innermost pipe or substitution was given since `start`.
    pub fn take_output(&mut self, start: Progress) -> String {
        self.pipes.take_from(start.output)
    }

    /// What runs from here to [`Self::end_doubt`] may be skipped.
    pub fn begin_doubt(&mut self) -> Progress {
        self.control.begin_doubt();
        self.progress()
    }

    pub fn end_doubt(&mut self, start: Progress) {
        self.control.end_doubt();
        self.cast_doubt(start);
    }

    /// From here on, what ran and was printed since `start` may not have been.
    pub fn cast_doubt(&mut self, start: Progress) {
        self.recorder.cast_doubt(start.commands);
        let printed = self.take_output(start);
        self.pipes.put_back(&perhaps(&printed));
    }
}
