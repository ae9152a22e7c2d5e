//! Bounds the work of trying every rule on every command, so that no long command can make a hook time out.

use std::cell::Cell;

/// A step is about a nanosecond's work.
const STEPS: u64 = 2_000_000_000;

/// What is about to be done.
#[derive(Clone, Copy)]
pub enum Trial {
    /// Compares so many names or paths with what a rule names.
    Names(usize),
    /// Looks for a literal in so many bytes.
    Search(usize),
    /// Tries globs on so many bytes of paths.
    Globs(usize),
    /// Runs a regex over so many bytes.
    Regex(usize),
    /// Reads a command of so many words by the program table.
    Reading(usize),
    /// Lists and compares so many entries of a directory.
    Entries(usize),
}

#[derive(Default)]
pub struct RuleBudget {
    spent: Cell<u64>,
}

impl RuleBudget {
    /// Once it refuses, it refuses everything, and what the rules say is worth nothing.
    pub fn affords(&self, trial: Trial) -> bool {
        let (count, each) = match trial {
            Trial::Names(names) => (names, 250),
            Trial::Search(bytes) => (bytes + 20, 4),
            Trial::Globs(bytes) => (bytes, 80),
            Trial::Regex(bytes) => (bytes + 1, 250),
            Trial::Reading(words) => (words + 10, 1500),
            Trial::Entries(entries) => (entries + 8, 2000),
        };
        self.spent.set(self.spent.get().saturating_add(count as u64 * each));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() > STEPS
    }
}
