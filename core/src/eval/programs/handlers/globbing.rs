//! Programs that expand patterns themselves, so that quoting one does not make it a plain name: `rimraf`.

use crate::base::text::{Hole, braces, pattern};
use crate::catalog::table::Role;
use crate::eval::process::Process;
use crate::eval::programs::call::ProgramCall;

/// Old versions of rimraf expand patterns unasked, so only `--no-glob` turns that off.
pub fn remove(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    if call.invocation.has("--no-glob") {
        return;
    }
    let is_pattern = |word: &str| word.contains(['*', '?', '[', '{']) && !word.starts_with('!');
    for operand in call.operands().iter().filter(|operand| is_pattern(&operand.value)) {
        let room = process.budget.room_for_braces(operand.value.len());
        let choices = braces::expand_text(&operand.value, room);
        process.budget.spend(choices.as_ref().map_or(room / 16, Vec::len));
        for choice in choices.unwrap_or_else(|| vec![Hole::Unknown.char().into()]) {
            let glob = pattern::from_glob(&choice.replace("**/", &format!("{}/", Hole::AnyDepth.char())));
            call.add(Role::DeleteTree, &glob, operand.word);
        }
    }
}
