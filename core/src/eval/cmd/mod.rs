//! Evaluates cmd text.

use super::Evaluator;
use super::flow::Outcome;

impl Evaluator<'_> {
    pub(super) fn run_cmd(&mut self, _code: &str) -> Outcome {
        self.unknown("cmd text");
        self.may_fail()
    }
}
