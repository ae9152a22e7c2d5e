//! The working directory, which these shells carry along in place of a step's two outcomes.

use crate::base::path;
use crate::base::text::Hole;
use crate::eval::process::{HasProcess, Process, Scopes, Slot, Value, union};

/// Moves the shell to one of `words`. Where that may fail and nothing tests for it, the shell may also stay.
pub fn enter_directory(process: &mut Process<'_>, words: &[String], is_tested: bool) {
    let (before, mut after) = (process.dirs.clone(), None);
    let mut may_stay = words.is_empty();
    for word in words {
        process.dirs = before.clone();
        if process.budget.is_spent() && !path::is_absolute(word) {
            process.dirs = process.dirs.moved_to(vec![Hole::Unknown.char().into()]);
            return;
        }
        process.move_into(word);
        process.budget.spend(process.cwd().len() / 4);
        may_stay |= !is_tested && process.place.is_local() && !process.is_directory(process.cwd());
        after = union(after, Some(process.dirs.clone()));
    }
    process.dirs = union(after, may_stay.then(|| before.clone())).unwrap_or(before);
}

/// `pushd`'s half: the stack is a variable, so that branches and new shells treat it as they do others.
pub fn push_directory(process: &mut Process<'_>) {
    let stack = directory_stack(process);
    let dirs = process.dirs.join("\n");
    process.assign(Slot::PushedDirectories, vec![Value::new([dirs].into_iter().chain(stack).take(16).collect())]);
}

pub fn pop_directory(process: &mut Process<'_>) {
    let mut stack = directory_stack(process).into_iter();
    if let Some(dirs) = stack.next() {
        process.dirs = process.dirs.moved_to(dirs.split('\n').map(String::from).collect());
        process.assign(Slot::PushedDirectories, vec![Value::new(stack.collect())]);
    }
}

fn directory_stack(process: &Process<'_>) -> Vec<String> {
    process.lookup(Slot::PushedDirectories).and_then(|stacks| Some(stacks.first()?.to_vec())).unwrap_or_default()
}

impl<'m, T: HasProcess<'m>> Alternatives<'m> for T {}

pub trait Alternatives<'m>: HasProcess<'m> {
    /// Runs a step once for each directory that the shell may be in.
    fn in_each_directory(&mut self, mut run: impl FnMut(&mut Self)) {
        let (before, mut after) = (self.process().dirs.clone(), None);
        for dir in self.process().affordable_dirs().iter() {
            self.process().dirs = before.moved_to(vec![dir.clone()]);
            run(self);
            after = union(after, Some(self.process().dirs.clone()));
        }
        self.process().dirs = after.unwrap_or(before);
    }

    /// Runs code that may be skipped, after which variables and the directory may be as they were.
    fn optionally<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, dirs) = (self.process().scope.mark(), self.process().dirs.clone());
        let result = self.uncertainly(run);
        let process = self.process();
        process.admit(process.scope.before(mark));
        process.dirs = union(Some(process.dirs.clone()), Some(dirs)).unwrap_or_default();
        result
    }
}
