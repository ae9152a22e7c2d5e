//! What zsh does that bash does not, apart from expansion.

use super::state::Bourne;
use crate::base::text::{self, Hole};
use crate::eval::process::{Export, Outcome, Value, scalar, union};
use crate::parse::syntax::{Node, Shell};

/// How many names one `for` may have. Each of them may cost a copy of the items.
const MAX_LOOP_NAMES: usize = 16;

impl Bourne<'_, '_> {
    pub(super) fn is_zsh(&self) -> bool {
        self.dialect == Shell::Zsh
    }

    /// The cleanup runs however the body ends, and wherever it had got to by then.
    pub(super) fn always(&mut self, body: &Node, cleanup: &Node) -> Outcome {
        let (start, jumps) = (self.process.dirs.clone(), self.jumps);
        let outcome = self.run(body);
        let left_early = union(Some(self.process.dirs.clone()), Some(start.clone())).filter(|_| self.jumps != jumps);
        self.process.dirs = union(outcome.any(), left_early).unwrap_or(start);
        let end = self.run(cleanup).any();
        Outcome { ok: outcome.ok.and(end.clone()), failed: outcome.failed.and(end) }
    }

    /// Gives each further name of `for a b in …` all the items that it takes, and returns those of the first name.
    pub(super) fn deal_out(&mut self, items: Vec<String>, further: &[String]) -> Vec<String> {
        if further.is_empty() {
            return items;
        }
        if further.len() > MAX_LOOP_NAMES {
            self.process.unknown("a loop with so many names");
            return items;
        }
        // An item with a hole may be any number of them.
        let is_exact = items.iter().all(|item| text::is_known(item));
        let share = |position: usize| -> Vec<String> {
            if is_exact {
                items.iter().skip(position).step_by(further.len() + 1).cloned().collect()
            } else {
                items.iter().map(|item| format!("{item}{}", Hole::Perhaps.char())).collect()
            }
        };
        for (position, name) in further.iter().enumerate() {
            let mut values: Vec<Value> = share(position + 1).into_iter().map(scalar).collect();
            if !is_exact || values.len() * (further.len() + 1) < items.len() || values.is_empty() {
                values.push(Value::Empty);
            }
            self.process.assign(name, values);
        }
        share(0)
    }

    /// The array `path` is `PATH`.
    pub(super) fn tie_path(&mut self, values: &[Value]) {
        self.process.bind("PATH", values.iter().map(|value| scalar(value.join(":"))).collect(), Export::Yes);
    }
}
