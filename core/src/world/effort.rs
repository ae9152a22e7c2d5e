//! One budget for all the work on files that a call causes, so that no tree of files can make a hook time out.

use std::cell::Cell;

/// A step is about a microsecond's work. Hooks are given fifteen seconds.
const BUDGET: u64 = 4_000_000;
/// Following code stops here, which leaves the rest for finding out what the call would lose.
const BUDGET_FOR_CODE: u64 = 3_000_000;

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
    /// Reads so many bytes of code.
    ReadCode(usize),
    /// Parses or expands so many bytes of code or settings.
    Code(usize),
    /// Takes so many steps in following code.
    Following(usize),
}

/// The budget has run out. Whatever was to be found out must now be taken at its worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

#[derive(Debug, Default)]
pub struct Effort {
    spent: Cell<u64>,
}

impl Cost {
    fn steps(self) -> u64 {
        match self {
            Self::Stat => 3,
            Self::List(entries) => 16 + entries as u64,
            Self::Read(bytes) => 32 + bytes / 320,
            Self::Paths(paths) => 1 + paths as u64 / 2,
            Self::ReadCode(bytes) => Self::Read(bytes as u64).steps(),
            Self::Code(bytes) => 8 + bytes as u64 / 4,
            Self::Following(steps) => steps as u64,
        }
    }

    fn budget(self) -> u64 {
        if matches!(self, Self::ReadCode(_) | Self::Code(_) | Self::Following(_)) { BUDGET_FOR_CODE } else { BUDGET }
    }
}

impl Effort {
    /// Work that does not fit is refused and costs nothing, so one huge file leaves the budget for the others.
    pub fn spend(&self, cost: Cost) -> Result<(), Exhausted> {
        let spent = self.spent.get().saturating_add(cost.steps());
        if spent > cost.budget() {
            return Err(Exhausted);
        }
        self.spent.set(spent);
        Ok(())
    }

    /// For work that is done by the time that its size is known.
    pub fn note(&self, cost: Cost) {
        let spent = self.spent.get();
        self.spent.set(spent.saturating_add(cost.steps()).min(cost.budget()).max(spent));
    }

    pub fn has_room(&self) -> bool {
        self.spent.get() < BUDGET
    }

    pub fn has_room_for_code(&self) -> bool {
        self.spent.get() < BUDGET_FOR_CODE
    }
}
