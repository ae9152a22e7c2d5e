//! Bounds on work, counted in steps so that a verdict never depends on load.

use std::collections::BTreeSet;

use super::control::Routine;
use crate::eval::process::unknowns::unknown_from;
use crate::facts::effects::Limit;
use crate::parse::syntax::MAX_NESTING;

const BASE_STEPS: usize = 20_000;
/// However long the text and its scripts are, they bring no more steps than this. That is under a second's work.
const MAX_ADDED_STEPS: usize = 50_000;
/// Long values may be copied this many times the text's length before that costs steps.
const FREE_COPIES: usize = 8;
const BYTES_PER_STEP: usize = 32;
/// How much text from scripts and task files is followed in one call.
const MAX_FILE_BYTES: usize = 4 << 20;
/// And how many statements of shell code in them, which take memory once they are parsed.
const MAX_FILE_STATEMENTS: usize = 400_000;
/// With no steps left each command is still run, for each value and directory that it may have. This bounds all that
/// work for the text itself, in about microseconds: so much, and the second figure for each byte.
const BASE_WORK: usize = 1_000_000;
const WORK_PER_BYTE: usize = 6;
/// How many of the files that globs and lists stand for are named one by one.
const MAX_NAMED_FILES: usize = 20_000;
/// A value this short is still followed once the budget is spent.
const SHORT_VALUE: usize = 256;
/// Syntax may nest to its own limit, and calls and wrappers add to that.
const MAX_DEPTH: usize = MAX_NESTING + MAX_NESTING / 2;
/// One level of syntax can hold five joints, as in `a; b && c | { … } >d &`.
const MAX_JOINTS: usize = 6 * MAX_NESTING;
/// Each wrapper or `eval` reads its text again, so a level counts once more for this much of it.
const BYTES_PER_LEVEL: usize = 64 << 10;

/// How far evaluation has gone in, or is about to go.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    levels: usize,
    joints: usize,
}

impl Depth {
    pub const LEVEL: Self = Self { levels: 1, joints: 0 };
    /// Syntax that only joins commands. It is no level of nesting, but it takes room on the stack.
    pub const JOINT: Self = Self { levels: 0, joints: 1 };

    /// A level at which this much text is read again.
    pub fn reading(bytes: usize) -> Self {
        Self { levels: 1 + bytes / BYTES_PER_LEVEL, joints: 0 }
    }
}

pub struct Budget {
    steps: usize,
    added_steps: usize,
    free_bytes: usize,
    work: usize,
    depth: Depth,
    /// What has been followed since the steps ran out.
    followed: BTreeSet<Routine>,
    /// The files whose text has been taken in.
    files: BTreeSet<String>,
    file_bytes: usize,
    file_statements: usize,
    named_files: usize,
    exceeded: Option<Limit>,
}

impl Budget {
    /// Enough to walk a real script once with room to spare, so that only loops, calls and copies can spend it.
    pub fn for_text(text: &str) -> Self {
        let added_steps = (text.len() / 4).min(MAX_ADDED_STEPS);
        Self {
            steps: BASE_STEPS + added_steps,
            added_steps,
            free_bytes: FREE_COPIES * text.len(),
            work: BASE_WORK + WORK_PER_BYTE * text.len(),
            depth: Depth::default(),
            followed: BTreeSet::new(),
            files: BTreeSet::new(),
            file_bytes: 0,
            file_statements: 0,
            named_files: 0,
            exceeded: None,
        }
    }

    pub fn left(&self) -> usize {
        self.steps
    }

    pub fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps);
    }

    pub(in crate::eval::process) fn pay(&mut self, work: usize) {
        self.work = self.work.saturating_sub(work);
        if self.work == 0 {
            self.exceeded.get_or_insert(Limit::Work);
        }
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0
    }

    /// Whether code may be followed now. With no steps left, each routine is followed once more.
    pub fn admits(&mut self, routine: impl FnOnce() -> Routine) -> bool {
        !self.is_spent() || self.followed.insert(routine())
    }

    /// How long the text of this file may be.
    pub(in crate::eval::process) fn room_for_file(&self, file: &str) -> usize {
        if self.files.contains(file) { MAX_FILE_BYTES } else { MAX_FILE_BYTES.saturating_sub(self.file_bytes) }
    }

    /// The first reading of a file brings the steps to walk it once, and each later one costs some.
    pub(in crate::eval::process) fn take_in_file(&mut self, file: &str, bytes: usize) {
        if self.files.insert(file.into()) {
            self.file_bytes += bytes;
            let added = (bytes / 3).min(MAX_ADDED_STEPS - self.added_steps);
            self.added_steps += added;
            self.steps += added;
        } else {
            self.spend(bytes / BYTES_PER_STEP);
        }
    }

    /// Whether shell code from a file may be walked. Its statements are counted by what may end one.
    pub(in crate::eval::process) fn admits_file_code(&mut self, code: &str) -> bool {
        let statements = code.bytes().filter(|byte| matches!(byte, b'\n' | b';' | b'|' | b'&' | b')' | b'`')).count();
        let fits = self.file_statements + statements <= MAX_FILE_STATEMENTS;
        self.file_statements += if fits { statements } else { 0 };
        fits
    }

    pub(in crate::eval::process) fn names_one_more_file(&mut self) -> bool {
        self.named_files += 1;
        self.named_files <= MAX_NAMED_FILES
    }

    /// How many characters the braces of a word of this length may make.
    pub fn room_for_braces(&self, bytes: usize) -> usize {
        4 * bytes + if self.is_spent() { 64 } else { 1 << 16 }
    }

    /// A copy of a value, or unknown text in its place where there is no budget left to copy it.
    pub fn afford(&mut self, value: &str) -> String {
        if (SHORT_VALUE..=self.free_bytes).contains(&value.len()) {
            self.free_bytes -= value.len();
            return value.into();
        }
        if self.is_spent() && value.len() > SHORT_VALUE {
            return unknown_from(&value.chars().take(SHORT_VALUE).collect::<String>());
        }
        self.spend(value.len() / BYTES_PER_STEP);
        value.into()
    }

    pub fn afford_all(&mut self, elements: &[String]) -> Vec<String> {
        if self.is_spent() && elements.len() > 8 {
            return vec![unknown_from("")];
        }
        self.spend(elements.len() / 2);
        elements.iter().map(|element| self.afford(element)).collect()
    }

    /// Goes further in, and says so, unless that is past the limit.
    pub(in crate::eval::process) fn enter(&mut self, more: Depth) -> bool {
        let depth = Depth { levels: self.depth.levels + more.levels, joints: self.depth.joints + more.joints };
        if depth.levels > MAX_DEPTH || depth.joints > MAX_JOINTS {
            self.exceed(Limit::Nesting);
        }
        if self.exceeded.is_none() {
            self.depth = depth;
        }
        self.exceeded.is_none()
    }

    pub(in crate::eval::process) fn leave(&mut self, entered: Depth) {
        self.depth.levels -= entered.levels;
        self.depth.joints -= entered.joints;
    }

    /// Refuses the whole input.
    pub fn exceed(&mut self, limit: Limit) {
        self.exceeded = Some(limit);
    }

    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded
    }
}
