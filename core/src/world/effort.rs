//! One budget for all the work on files that a call causes, so that no tree of files can make a hook time out.

use std::cell::Cell;

/// A step is about a microsecond's work. Hooks are given fifteen seconds.
const BUDGET: u64 = 4_000_000;

/// What is about to be done.
#[derive(Clone, Copy, Debug)]
pub enum Cost {
    /// Asks for one file's metadata.
    Stat,
    /// Lists a directory of so many entries.
    List(usize),
    /// Reads a file or an object of so many bytes, and hashes, inflates or searches it.
    Read(u64),
    /// Goes through so many paths that are in memory.
    Paths(usize),
}

/// The budget has run out. Whatever was to be found out must now be taken at its worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

#[derive(Debug, Default)]
pub struct Effort {
    spent: Cell<u64>,
}

impl Effort {
    /// Work that does not fit is refused and costs nothing, so one huge file leaves the budget for the others.
    pub fn spend(&self, cost: Cost) -> Result<(), Exhausted> {
        let steps = match cost {
            Cost::Stat => 3,
            Cost::List(entries) => 16 + entries as u64,
            Cost::Read(bytes) => 32 + bytes / 320,
            Cost::Paths(paths) => 1 + paths as u64 / 2,
        };
        let spent = self.spent.get().saturating_add(steps);
        if spent > BUDGET {
            return Err(Exhausted);
        }
        self.spent.set(spent);
        Ok(())
    }
}
