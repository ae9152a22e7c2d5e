//! Bounds on work, counted in steps so that a verdict never depends on load.

use super::Evaluator;
use super::flow::Outcome;
use super::standing::Dirs;
use super::streams::unknown_from;
use crate::base::text::Hole;
use crate::facts::effects::Limit;
use crate::parse::syntax::MAX_NESTING;

const BASE_STEPS: usize = 20_000;
const BYTES_PER_STEP: usize = 32;
/// A value this short is still followed once the budget is spent.
const SHORT_VALUE: usize = 256;
/// Syntax may nest to its own limit, and calls and wrappers add to that.
const MAX_DEPTH: usize = MAX_NESTING + MAX_NESTING / 2;
/// One level of syntax can hold five joints, as in `a; b && c | { … } >d &`.
const MAX_JOINTS: usize = 6 * MAX_NESTING;
/// Each wrapper or `eval` reads its text again, so a level counts once more for this much of it.
const BYTES_PER_LEVEL: usize = 64 << 10;

/// Enough to walk a real script once with room to spare, so that only loops, calls and copies can spend it.
pub fn steps_for(source: &str) -> usize {
    BASE_STEPS + source.len() / 4
}

/// What stands for a value once the budget is spent.
pub fn cut_short(value: &str) -> String {
    if value.len() > SHORT_VALUE {
        unknown_from(&value.chars().take(SHORT_VALUE).collect::<String>())
    } else {
        value.into()
    }
}

impl Evaluator<'_> {
    pub(super) fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// A copy of a value, or unknown text in its place where there is no budget left to copy it.
    pub(super) fn afford(&mut self, value: &str) -> String {
        if self.is_spent() {
            return cut_short(value);
        }
        self.spend(value.len() / BYTES_PER_STEP);
        value.into()
    }

    pub(super) fn afford_all(&mut self, elements: &[String]) -> Vec<String> {
        if self.is_spent() && elements.len() > 8 {
            return vec![unknown_from("")];
        }
        self.spend(elements.len() / 2);
        elements.iter().map(|element| self.afford(element)).collect()
    }

    /// The directories to try a command in. With no budget left, one unknown stands for all but the first and last.
    pub(super) fn affordable_dirs(&self) -> Dirs {
        match &*self.dirs {
            [first, _, _, .., last] if self.is_spent() => {
                let mut dirs = vec![first.clone(), Hole::Unknown.char().into(), last.clone()];
                dirs.dedup();
                self.dirs.moved_to(dirs)
            }
            _ => self.dirs.clone(),
        }
    }

    /// Goes one level down, unless that is past the limit.
    pub(super) fn deeper(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.deeper_with(self.may_fail(), run)
    }

    pub(super) fn deeper_with<T>(&mut self, refused: T, run: impl FnOnce(&mut Self) -> T) -> T {
        self.descend(1, refused, run)
    }

    /// The same, to run these words or this text.
    pub(super) fn deeper_into(&mut self, words: &[String], run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let bytes: usize = words.iter().map(|word| word.len() + 1).sum();
        self.descend(1 + bytes / BYTES_PER_LEVEL, self.may_fail(), run)
    }

    /// Enters syntax that only joins commands. It is no level of nesting, but it takes room on the stack.
    pub(super) fn joint<T>(&mut self, refused: T, run: impl FnOnce(&mut Self) -> T) -> T {
        self.joints += 1;
        let result = self.descend(0, refused, run);
        self.joints -= 1;
        result
    }

    fn descend<T>(&mut self, levels: usize, refused: T, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth + levels > MAX_DEPTH || self.joints > MAX_JOINTS {
            self.facts.exceeded = Some(Limit::Nesting);
        }
        if self.facts.exceeded.is_some() {
            return refused;
        }
        self.depth += levels;
        let result = run(self);
        self.depth -= levels;
        result
    }
}
