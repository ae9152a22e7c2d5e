//! What encloses the step being run: branches in doubt, steps that run side by side, and routines.

use super::value::Handle;

/// Code that can be run from somewhere else, and so might run itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Routine {
    Text(String),
    /// By its path, whatever it holds by now.
    File(String),
    /// A file with the text that it holds.
    Script {
        file: String,
        text: String,
    },
    /// A function or a script block.
    Definition(Handle),
    /// A git alias, or a batch file's label.
    Named(String),
}

impl Routine {
    /// How much text is read to run it.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) | Self::Script { text, .. } => text.len(),
            Self::File(_) | Self::Definition(_) | Self::Named(_) => 0,
        }
    }
}

/// How a routine reaches itself.
#[derive(PartialEq, Eq)]
pub enum Recursion {
    Plain,
    /// Always, and beside itself, so that its copies multiply.
    Forking,
}

struct Running {
    routine: Routine,
    doubts: usize,
    concurrent: usize,
}

#[derive(Default)]
pub struct Control {
    doubts: usize,
    concurrent: usize,
    running: Vec<Running>,
}

impl Control {
    /// How many enclosing branches may not be taken.
    pub fn doubts(&self) -> usize {
        self.doubts
    }

    pub(in crate::eval::process) fn begin_doubt(&mut self) {
        self.doubts += 1;
    }

    pub(in crate::eval::process) fn end_doubt(&mut self) {
        self.doubts -= 1;
    }

    pub(in crate::eval::process) fn begin_concurrent(&mut self) {
        self.concurrent += 1;
    }

    pub(in crate::eval::process) fn end_concurrent(&mut self) {
        self.concurrent -= 1;
    }

    /// Notes that a routine runs, unless it does already.
    pub(in crate::eval::process) fn enter(&mut self, routine: Routine) -> Result<(), Recursion> {
        if let Some(outer) = self.running.iter().find(|outer| outer.routine == routine) {
            let forks = outer.doubts == self.doubts && outer.concurrent < self.concurrent;
            return Err(if forks { Recursion::Forking } else { Recursion::Plain });
        }
        self.running.push(Running { routine, doubts: self.doubts, concurrent: self.concurrent });
        Ok(())
    }

    pub(in crate::eval::process) fn leave(&mut self) {
        self.running.pop();
    }
}
