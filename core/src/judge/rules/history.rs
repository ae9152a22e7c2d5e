//! Deleting or overwriting the files in which git keeps its history.

use super::judge::{ASK_THE_USER, Judge, whole};
use super::rule::Rule;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::facts::effects::{Deleting, Target};
use crate::world::git::{Layout, Pathspec};
use crate::world::machine::{Machine, Zone};

pub static DELETE_HISTORY: Rule = Rule {
    id: "delete-git-directory",
    category: "deletes",
    reason: "`.git`, a bare repository and a nested one hold the commits, branches and stashes that were never pushed.",
    example: "rm -rf .git",
    near_miss: "rm -f .git/index.lock",
    floor: false,
};

/// What in `.git` is history or staged work, and not a lock or the leftovers of a merge.
const HISTORY: [&str; 9] = ["objects", "refs", "packed-refs", "reftable", "logs", "HEAD", "index", "modules", "lfs"];
/// What else a linked worktree cannot do without, of its record in `.git/worktrees`.
const WORKTREE_LINKS: [&str; 2] = ["commondir", "gitdir"];

pub fn judge_write(judge: &mut Judge<'_>, target: &Target) {
    if is_history(judge, target) {
        let loss = format!("overwrite {}, which is part of the repository's history", target.path);
        judge.object(&DELETE_HISTORY, &loss, "Use git's own commands.");
    }
}

pub fn judge_delete(judge: &mut Judge<'_>, target: &Target, deleting: &Deleting) {
    if is_history(judge, target) {
        let verb = if matches!(deleting, Deleting::Move { .. }) { "move away" } else { "delete" };
        let loss = format!("{verb} {}, with the history that was never pushed", target.path);
        return judge.object(&DELETE_HISTORY, &loss, ASK_THE_USER);
    }
    let machine = judge.machine;
    let top = target.everything_under().unwrap_or(&target.path);
    // The whole project has a rule of its own.
    let is_part_of_workspace = machine.zone(target) == Zone::Workspace && !path::is_within(machine.root(), top);
    let is_spelled_out = text::holes(&target.path).all(Hole::is_wildcard);
    if !matches!(deleting, Deleting::Tree | Deleting::Mirror) || !is_part_of_workspace || !is_spelled_out {
        return;
    }
    let loss = judge.losses.repositories_deleted(judge.index, target);
    let (what, hint) = match loss.repositories.first() {
        Some(only) if *only == target.path => {
            ("a repository with commits that exist nowhere else".into(), "Push its branches first, or ask the user.")
        }
        Some(first) => (
            format!("and with it the repository {}, whose commits exist nowhere else", text::sanitize(first)),
            "Push that repository's branches or move it away first, or ask the user.",
        ),
        None if loss.gap.is_some() => ("which is too much to look through for unpushed commits".into(), ASK_THE_USER),
        None => return,
    };
    judge.object(&DELETE_HISTORY, &format!("delete {}, {what}", whole(target)), hint);
}

/// Whether a target is a git directory in the workspace, or a part of one that holds history.
fn is_history(judge: &Judge<'_>, target: &Target) -> bool {
    let (machine, at) = (judge.machine, target.path.as_str());
    if at.ends_with(".lock") {
        return false;
    }
    let dot_git = path::ancestors(at).filter(|above| path::name(above).eq_ignore_ascii_case(".git")).last();
    let is_vital = match dot_git {
        Some(dot_git) => is_vital_part(machine, dot_git, at) && may_exist(judge, dot_git),
        None => is_in_bare_repository(machine, at),
    };
    is_vital && machine.zone(target) == Zone::Workspace
}

fn may_exist(judge: &Judge<'_>, dot_git: &str) -> bool {
    if text::is_known(dot_git) {
        path::parent(dot_git) == Some(judge.machine.root()) || judge.machine.kind(dot_git).is_some()
    } else {
        !judge.losses.is_in_ignored_directory(dot_git)
    }
}

fn is_vital_part(machine: &Machine<'_>, git_directory: &str, at: &str) -> bool {
    let is_history = |name: &str| !text::is_known(name) || HISTORY.contains(&name);
    let mut names = path::components(path::relative_to(at, git_directory).unwrap_or_default());
    match (names.next(), names.next(), names.next()) {
        (None, ..) => true,
        (Some("worktrees"), record, part) => {
            part.is_none_or(|part| is_history(part) || WORKTREE_LINKS.contains(&part))
                && has_live_worktree(machine, git_directory, record)
        }
        (Some(part), ..) => is_history(part),
    }
}

/// Whether a worktree still uses this record, or any. That of one which is gone holds nothing.
fn has_live_worktree(machine: &Machine<'_>, git_directory: &str, record: Option<&str>) -> bool {
    let host = machine.host;
    let worktrees = Layout::bare(host, git_directory).map(|layout| layout.worktrees(host)).unwrap_or_default();
    let mut linked =
        worktrees.iter().filter_map(|top| Layout::at(host, top)).filter(|it| it.git_dir() != it.common_dir());
    linked.any(|it| record.is_none_or(|record| pattern::matches(record, path::name(it.git_dir()))))
}

/// A git directory of another name counts where it is the project's own, or has commits that exist nowhere else.
fn is_in_bare_repository(machine: &Machine<'_>, at: &str) -> bool {
    let host = machine.host;
    let own = machine.repository().map(|own| own.common_dir()).filter(|own| path::name(own) != ".git");
    if let Some(own) = own.filter(|own| path::is_within(at, own)) {
        return is_vital_part(machine, own, at);
    }
    let parts =
        path::ancestors(at).filter(|part| HISTORY.contains(&path::name(part)) || path::name(part) == "worktrees");
    let bare = parts.filter_map(path::parent).filter(|it| text::is_known(it)).find_map(|it| Layout::bare(host, it));
    bare.is_some_and(|layout| {
        let directory = layout.git_dir().to_owned();
        is_vital_part(machine, &directory, at)
            && !is_fixture(machine, &directory)
            && machine.repositories.open(layout).has_commits_nowhere_else(host)
    })
}

/// Whether the repository around a bare one tracks its files, as a test suite's does.
fn is_fixture(machine: &Machine<'_>, bare: &str) -> bool {
    machine.repositories.around(machine.host, bare).is_some_and(|outer| {
        let paths = Pathspec::under(path::relative_to(bare, outer.work_tree()).unwrap_or_default());
        outer.tracks_any(machine.host, &paths) == Ok(true)
    })
}
