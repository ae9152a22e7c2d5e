//! Looks at what secret files really hold, and at which of them lie under a directory.
//!
//! The [machine](super::machine) knows secrets by name. What is read here is only ever tested, and never shown.

mod contents;
mod walk;

use std::rc::Rc;

pub use contents::{document_lines, environment_lines, settings_lines};
use walk::Haul;
pub use walk::{Found, Walk};

use super::effort::Cost;
use super::machine::{Machine, Secrecy};
use crate::base::hash::HashMap;
use crate::base::text::encoding;
use crate::base::text::line::Line;

/// How many entries of directories one call looks through.
const MAX_ENTRIES: usize = 500_000;
/// A step is some bytes that are read or tested. A long walk leaves these for what it has found.
const MAX_STEPS: usize = 2_000_000;
const BYTES_PER_STEP: usize = 16;
/// Opening a file or a directory takes about as long as this many.
const STEPS_TO_OPEN: usize = 8;
const MAX_FILE_BYTES: usize = 8 << 20;

/// What a file turned out to hold.
#[derive(Clone)]
pub enum Contents {
    Lines(Rc<[Line]>),
    /// There is no such file, or nobody who runs as this user can read it.
    Absent,
    /// It lies past a limit, so it may hold anything.
    Unseen,
}

/// What one call has looked at so far.
#[derive(Default)]
pub struct Lookout {
    entries: usize,
    steps: usize,
    files: HashMap<String, Contents>,
    walks: HashMap<(String, Walk), Rc<Haul>>,
}

impl Lookout {
    /// Counts steps, and says whether they are within the budget.
    pub fn afford(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        self.steps <= MAX_STEPS
    }

    /// The same for running a regex over some lines.
    pub fn afford_lines(&mut self, lines: &[Line]) -> bool {
        self.steps <= MAX_STEPS && self.afford(lines.iter().map(|line| 1 + line.bytes().len() / BYTES_PER_STEP).sum())
    }

    pub fn contents(&mut self, machine: &Machine<'_>, file: &str, secrecy: Secrecy) -> Contents {
        if let Some(known) = self.files.get(file) {
            return known.clone();
        }
        let contents = self.read(machine, file, secrecy);
        self.files.insert(file.into(), contents.clone());
        contents
    }

    fn read(&mut self, machine: &Machine<'_>, file: &str, secrecy: Secrecy) -> Contents {
        if !self.afford(STEPS_TO_OPEN) {
            return Contents::Unseen;
        }
        let Ok(bytes) = machine.host.read(file, 0, MAX_FILE_BYTES + 1) else { return Contents::Absent };
        if bytes.len() > MAX_FILE_BYTES || !self.afford(bytes.len() / BYTES_PER_STEP) {
            return Contents::Unseen;
        }
        let text = encoding::to_text(&bytes);
        let lines = match secrecy {
            Secrecy::Whole => contents::credential_lines(&text),
            Secrecy::Settings => settings_lines(machine, &text),
            Secrecy::Possible => document_lines(machine, &text),
        };
        Contents::Lines(lines.into())
    }

    /// The files under a real directory that are secret, or may hold a secret.
    pub fn find(&mut self, machine: &Machine<'_>, directory: &str, walk: Walk) -> Rc<Haul> {
        let key = (directory.to_owned(), walk);
        if let Some(known) = self.walks.get(&key) {
            return known.clone();
        }
        let haul = Rc::new(walk.through(machine, directory, &mut |entries| {
            self.entries = self.entries.saturating_add(STEPS_TO_OPEN + entries);
            self.entries <= MAX_ENTRIES && machine.effort.spend(Cost::List(entries)).is_ok()
        }));
        self.walks.insert(key, haul.clone());
        haul
    }
}
