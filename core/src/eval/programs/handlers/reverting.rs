//! The verbs of Mercurial, Subversion and their like that throw away what is not committed.

use crate::base::text;
use crate::catalog::table::{DeclaredEffect, Role};
use crate::eval::process::{Follow, Process};
use crate::eval::programs::call::ProgramCall;

/// A file that is named is replaced, like any other. A directory, a pattern or no path at all takes everything there.
pub fn revert(process: &mut Process<'_>, call: &mut ProgramCall<'_>) {
    let invocation = &mut call.invocation;
    if !invocation.effects.contains(&DeclaredEffect::WriteHere) {
        return;
    }
    // Subversion leaves a directory's files alone unless it is told otherwise.
    let descends = invocation.name != "svn" || invocation.has("--recursive|--depth");
    let mut is_wholesale = descends && invocation.operands().next().is_none();
    for operand in invocation.arguments.iter_mut().filter(|argument| argument.is_operand) {
        let word = operand.value.as_str();
        if process.is_directory(&process.target(word, Follow::No).path) {
            is_wholesale |= descends;
        } else if text::is_known(word) && !PATTERN_KINDS.iter().any(|kind| word.starts_with(kind)) {
            operand.role = Role::Write;
        } else {
            is_wholesale = true;
        }
    }
    if is_wholesale {
        invocation.effects.insert(0, DeclaredEffect::DiscardEdits);
    }
}

/// How Mercurial marks a word that stands for many files.
const PATTERN_KINDS: [&str; 5] = ["glob:", "re:", "set:", "path:", "listfile:"];
