//! Programs that expand patterns themselves, so that quoting one does not make it a plain name: `rimraf`.

use crate::base::text::{Hole, pattern};
use crate::catalog::table::Role;
use crate::eval::programs::call::ProgramCall;

const MAX_CHOICES: usize = 32;

/// Old versions of rimraf expand patterns unasked, so only `--no-glob` turns that off.
pub fn remove(call: &mut ProgramCall<'_>) {
    let is_pattern = |word: &str| word.contains(['*', '?', '{']) && !word.starts_with('!') && word.len() < 1024;
    let expands = !call.invocation.has("--no-glob");
    for operand in call.operands().iter().filter(|it| expands && is_pattern(&it.value)) {
        for choice in choices(&operand.value) {
            let glob = pattern::from_glob(&choice.replace("**/", &format!("{}/", Hole::AnyDepth.char())));
            call.add(Role::DeleteTree, &glob, operand.word);
        }
    }
}

/// What the first `{a,b}` in a pattern stands for.
fn choices(glob: &str) -> Vec<String> {
    let parts = glob.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let Some((before, (inside, after))) = parts else { return vec![glob.into()] };
    inside.split(',').take(MAX_CHOICES).map(|choice| [before, choice, after].concat()).collect()
}
