//! Evaluates PowerShell text.

use super::Evaluator;
use super::flow::Outcome;

impl Evaluator<'_> {
    pub(super) fn run_powershell(&mut self, _code: &str) -> Outcome {
        self.unknown("PowerShell text");
        self.may_fail()
    }
}
