//! Pays for following code, so that no text and no script can make a hook time out.
//!
//! The command's own text has a budget, past which it is refused. Code from files pays from the budget for all work on
//! files, past which it counts as unread.

use super::Process;
use super::state::frame::Frame;
use crate::facts::effects::Action;
use crate::world::effort::Cost;

/// What it takes to find and judge each of these, in about microseconds.
pub(super) const COMMAND: usize = 5;
const LOOK: usize = 3;
const CHANGE: usize = 12;

pub(super) fn of(action: &Action) -> usize {
    match action {
        Action::Write(..) | Action::Delete(..) | Action::ChangeMode { .. } | Action::Git(_) => CHANGE,
        _ => LOOK,
    }
}

impl<'m> Process<'m> {
    pub fn pay(&mut self, work: usize) {
        if self.frame.is_typed() { self.budget.pay(work) } else { self.machine.effort.note(Cost::Following(work)) }
    }

    /// Whether the running code is no longer followed.
    pub fn is_cut_short(&self) -> bool {
        self.budget.exceeded().is_some() || (!self.frame.is_typed() && !self.machine.effort.has_room_for_code())
    }

    /// Whether code from a file may be parsed. If not, that is recorded.
    pub fn affords_code(&mut self, file: &str, code: &str) -> bool {
        let is_afforded = self.machine.effort.spend(Cost::Code(code.len())).is_ok();
        self.unless_unread(file, is_afforded)
    }

    /// The same for a shell's code.
    pub fn affords_shell_code(&mut self, file: &str, code: &str) -> bool {
        let is_admitted = self.budget.admits_file_code(code);
        self.unless_unread(file, is_admitted) && self.affords_code(file, code)
    }

    /// Goes back to the code that ran other code, and records it there if that was cut short.
    pub(super) fn return_to(&mut self, outer: Frame<'m>) {
        let is_whole = !self.is_cut_short();
        let inner = std::mem::replace(&mut self.frame, outer);
        if let Some(file) = inner.file() {
            self.unless_unread(file, is_whole);
        }
    }

    fn unless_unread(&mut self, file: &str, is_read: bool) -> bool {
        if !is_read {
            self.unfollowed(&format!("all of {file}"));
        }
        is_read
    }
}
