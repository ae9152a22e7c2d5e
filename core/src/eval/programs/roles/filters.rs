//! What the common text filters leave of known text, of a secret, or of a list of paths.

use super::{narrowing, sifting};
use crate::base::text::line::Line;
use crate::base::text::{self, Hole};
use crate::catalog::table::Output;
use crate::eval::process::Process;
use crate::eval::programs::call::ProgramCall;
use crate::eval::programs::lines::Filter;

/// Longer text is not worked through, and what is made of it is unknown.
const MAX_KNOWN_BYTES: usize = 4096;
const STEPS_TO_COMPILE: usize = 64;

/// What a filter prints, where that is less than its entry says.
pub fn output(process: &mut Process<'_>, call: &ProgramCall<'_>, content: &str) -> Option<String> {
    if matches!(call.invocation.output, Output::Summary | Output::Paths) {
        None
    } else if text::is_known(content) {
        rewritten(process, call, content)
    } else if Hole::Secret.is_in(content) {
        Some(sifting::sift(process, &Filter::of(&call.invocation)?, sifting::names_files(call), content))
    } else if text::has_wildcard(content) {
        narrowing::narrow(process, call, content)
    } else {
        None
    }
}

/// What sed or awk makes of a few known lines, which may be about to be run.
fn rewritten(process: &mut Process<'_>, call: &ProgramCall<'_>, content: &str) -> Option<String> {
    let is_worth_it = process.streams.is_captured() && !process.budget.is_spent();
    if !is_worth_it || content.len() > MAX_KNOWN_BYTES || !content.is_ascii() || !content.ends_with('\n') {
        return None;
    }
    let filter = Filter::of(&call.invocation).filter(|filter| matches!(filter, Filter::Sed(_) | Filter::Awk(_)))?;
    process.budget.spend(STEPS_TO_COMPILE + content.len() / 8);
    let lines: Vec<Line> = content.split_terminator('\n').map(Line::plain).collect();
    let printed = filter.run(process.machine, &lines)?;
    let text: Option<String> =
        printed.iter().map(|line| Some(format!("{}\n", str::from_utf8(line.bytes()).ok()?))).collect();
    Some(process.budget.afford(&text?))
}
