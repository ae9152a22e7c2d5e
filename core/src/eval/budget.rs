//! Bounds on work, counted in steps so that a verdict never depends on load.

use super::Evaluator;
use super::flow::Outcome;
use super::streams::unknown_from;
use crate::effects::Limit;
use crate::syntax::MAX_NESTING;

const BASE_STEPS: usize = 20_000;
const BYTES_PER_STEP: usize = 32;
/// A value this short is still followed once the budget is spent.
const SHORT_VALUE: usize = 256;
/// Syntax may nest to its own limit, and calls and wrappers add to that.
const MAX_DEPTH: usize = MAX_NESTING + MAX_NESTING / 2;

/// Enough to walk the text once with room to spare, so that only loops, calls and copies can spend it.
pub fn steps_for(source: &str) -> usize {
    BASE_STEPS + source.len()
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
        if self.is_spent() && value.len() > SHORT_VALUE {
            return unknown_from(&value.chars().take(SHORT_VALUE).collect::<String>());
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

    /// Goes one level down, unless that is past the limit.
    pub(super) fn deeper(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.deeper_with(self.may_fail(), run)
    }

    pub(super) fn deeper_with<T>(&mut self, refused: T, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.facts.exceeded = Some(Limit::Nesting);
        }
        if self.facts.exceeded.is_some() {
            return refused;
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}
