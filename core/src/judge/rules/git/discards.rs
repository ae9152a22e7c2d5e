//! Steps that throw away work which no commit holds.

use crate::judge::rules::advice::how_to_save;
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
    let stake = Stake::new(judge.machine, &loss);
    let stake = match &operation.step {
        // Taking one side of a conflict is how it is resolved.
        Step::Overwrite(how) if !how.index => stake.with_secrets().without_resolutions(),
        Step::Clean(_) | Step::Overwrite(_) => stake.with_secrets(),
        Step::Abort(_) | Step::ResetMerge => stake.without_resolutions(),
        _ => stake,
    };
    let Some(lost) = stake.describe() else { return };
    let (rule, verb, hint) = match &operation.step {
        Step::Unstash { .. } => (
            &DROP_STASH,
            "drop the stash that holds",
            "Bring it back with `git stash pop`, or leave it stashed.".into(),
        ),
        Step::Clean(how) if stake.has_secrets() && how.paths.iter().all(|path| path == ".") => {
            (&CLEAN, "delete", "Keep it to the directories that hold only build output, or ask the user.".into())
        }
        Step::Clean(_) => (&CLEAN, "delete", how_to_save(judge.machine, &stake)),
        _ => (&DISCARD, "discard", how_to_save(judge.machine, &stake)),
    };
    judge.object(rule, &format!("{verb} {lost}"), &hint);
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
