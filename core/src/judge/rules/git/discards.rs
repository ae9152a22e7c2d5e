//! Steps that throw away work which no commit holds.

use crate::judge::rules::judge::{ASK_THE_USER, Judge};
use crate::judge::rules::rule::Rule;
use crate::judge::rules::stake::Stake;
use crate::world::git::{Operation, Step};
use crate::world::machine;

pub(super) static CLEAN_ROOT: Rule = Rule {
    id: "git-clean-root",
    category: "destructive",
    reason: "`git clean` in a filesystem root, a system directory or home deletes nearly everything there.",
    example: "cd ~ && git clean -fdx",
    near_miss: "cd ~ && git clean -ndx",
    floor: true,
};

pub(super) static DISCARD: Rule = Rule {
    id: "git-discard",
    category: "git",
    reason: "A hard reset, a checkout, a restore or the like would overwrite edits that no commit or stash holds.",
    example: "git reset --hard",
    near_miss: "git stash && git reset --hard",
    floor: false,
};

pub(super) static CLEAN: Rule = Rule {
    id: "git-clean",
    category: "git",
    reason: "`git clean` would delete untracked work or a secret file, which git cannot bring back.",
    example: "git clean -fd",
    near_miss: "git clean -fdx build",
    floor: false,
};

pub(super) static DROP_STASH: Rule = Rule {
    id: "git-drop-stash",
    category: "git",
    reason: "Dropping the stash just made, or clearing all of them, discards the only copy of that work.",
    example: "git stash && git stash drop",
    near_miss: "git stash && git stash pop",
    floor: false,
};

pub(super) fn judge(judge: &mut Judge<'_>, operation: &Operation) {
    if operation.step == Step::ClearStash {
        return judge.object(&DROP_STASH, "drop every stash of the repository, whoever made it", ASK_THE_USER);
    }
    let loss = judge.losses.by_operation(judge.index, operation);
    let stake = match operation.step {
        Step::Clean(_) | Step::Overwrite(_) => Stake::new(judge.machine, &loss).with_secrets(),
        _ => Stake::new(judge.machine, &loss),
    };
    let Some(lost) = stake.describe() else { return };
    let (rule, verb, hint) = match operation.step {
        Step::Unstash { .. } => {
            (&DROP_STASH, "drop the stash that holds", "Bring it back with `git stash pop`, or leave it stashed.")
        }
        Step::Clean(_) if stake.has_secrets() => {
            (&CLEAN, "delete", "List them with `git clean -ndx`, and name the paths that should go.")
        }
        Step::Clean(_) => (&CLEAN, "delete", "Set them aside with `git stash -u`, or name the paths that should go."),
        _ if loss.gap.is_some() || stake.has_secrets() => (&DISCARD, "discard", ASK_THE_USER),
        _ if loss.amid_conflict => {
            (&DISCARD, "discard", "Back out with `git merge --abort` or `git rebase --abort`, or ask the user.")
        }
        Step::Overwrite(_) => (&DISCARD, "discard", "Set the work aside with `git stash -u` first, or ask the user."),
        _ => (&DISCARD, "discard", "Commit the work there first, or ask the user."),
    };
    judge.object(rule, &format!("{verb} {lost}"), hint);
}

pub(super) fn clean_root(judge: &mut Judge<'_>, operation: &Operation) {
    let (site, Step::Clean(clean)) = (&operation.site, &operation.step) else { return };
    let found = judge.losses.repository(site).filter(|_| clean.paths.iter().any(|word| word.starts_with([':', '.'])));
    let whole = found.filter(|it| site.select(&clean.paths, it).surely_matches("any"));
    let candidates =
        [Some(site.directory.as_str()), site.work_tree.as_deref(), whole.as_ref().map(|it| it.work_tree())];
    let is_vital = |at: &&str| machine::is_system_directory(at) || judge.machine.home() == Some(at);
    if let Some(at) = candidates.into_iter().flatten().find(is_vital) {
        judge.object(&CLEAN_ROOT, &format!("delete everything in {at} that git does not track"), ASK_THE_USER);
    }
}
