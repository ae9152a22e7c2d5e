//! The branches that others build on.

use crate::judge::rules::judge::{ASK_THE_USER, Judge};
use crate::judge::rules::rule::Rule;
use crate::world::git::Step;

pub(super) static PROTECTED_BRANCH: Rule = Rule {
    id: "git-protected-branch",
    category: "git",
    reason: "Force-pushing or deleting a protected branch destroys history that others build on.",
    example: "git push --force origin main",
    near_miss: "git push origin main",
    floor: true,
};

pub(super) fn judge(judge: &mut Judge<'_>, step: &Step) {
    if let Step::DeleteBranches { names, force: true } = step
        && let Some(name) = names.iter().find(|name| judge.machine.is_protected_branch(name))
    {
        judge.object(&PROTECTED_BRANCH, &format!("delete the branch {name}, merged or not"), ASK_THE_USER);
    }
}
