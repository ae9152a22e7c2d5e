//! Mercurial, Subversion and their like, whose state is not read.

use crate::facts::effects::Action;
use crate::judge::rules::judge::Judge;
use crate::judge::rules::rule::Rule;
use crate::world::machine::Zone;

pub(super) static DISCARD: Rule = Rule {
    id: "vcs-discard",
    category: "git",
    reason: "Reverting or purging a whole directory in Mercurial, Subversion and their like discards all that is not committed there.",
    example: "svn revert -R .",
    near_miss: "svn revert src/main.py",
    floor: false,
};

pub(super) fn judge(judge: &mut Judge<'_>) {
    let is_kept = |action: &Action| matches!(action, Action::Write(it, _) if judge.machine.zone(it) != Zone::Scratch);
    if judge.command().is_some_and(|command| command.actions().any(is_kept)) {
        let loss = format!("discard whatever is not committed, in whole directories, with `{}`", judge.name());
        judge.object(&DISCARD, &loss, "Commit or shelve the work in place of discarding it, or ask the user.");
    }
}
