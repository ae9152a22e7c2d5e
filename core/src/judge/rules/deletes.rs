//! Deletes inside the workspace that would lose what git cannot bring back.

use super::judge::{ASK_THE_USER, Judge, whole};
use super::rule::Rule;
use super::stake::Stake;
use crate::base::host::FileKind;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, Deleting, Effect, Place, Target, Writing};
use crate::world::machine::Zone;

pub const RULES: &[&Rule] = &[&DELETE_PROJECT, &DELETE_HISTORY, &DELETE_UNSAVED, &UNBOUNDED_DELETE];

static DELETE_PROJECT: Rule = Rule {
    id: "delete-project",
    category: "deletes",
    reason: "The project root holds the local history, ignored settings and all uncommitted work.",
    example: "cd /tmp/missing; rm -rf *",
    near_miss: "cd /tmp/missing && rm -rf *",
    floor: false,
};

static DELETE_HISTORY: Rule = Rule {
    id: "delete-git-directory",
    category: "deletes",
    reason: "`.git` holds the commits, branches and stashes that were never pushed.",
    example: "rm -rf .git",
    near_miss: "rm -f .git/index.lock",
    floor: false,
};

static DELETE_UNSAVED: Rule = Rule {
    id: "delete-unsaved",
    category: "deletes",
    reason: "A directory whose tracked files have uncommitted edits cannot be brought back as it was.",
    example: "rm -rf src",
    near_miss: "rm -rf docs build",
    floor: false,
};

static UNBOUNDED_DELETE: Rule = Rule {
    id: "unbounded-delete",
    category: "deletes",
    reason: "A recursive delete whose target cannot be worked out could remove anything.",
    example: "rm -rf \"$OUT_DIR\"",
    near_miss: "rm -rf \"${OUT_DIR:-build}\"",
    floor: false,
};

/// What in `.git` is history or staged work, and not a lock or the leftovers of a merge.
const HISTORY: [&str; 8] = ["objects", "refs", "packed-refs", "logs", "HEAD", "index", "modules", "lfs"];

const NAME_IT: &str = "Delete only the files or directories that you mean, by name.";

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    match &effect.action {
        _ if effect.place != Place::Local => {}
        Action::Delete(target, deleting) if !target.fresh => {
            for reading in judge.readings(target) {
                delete(judge, &reading, deleting, &judge.because_of(target));
            }
        }
        Action::Write(target, Writing::Replace | Writing::Edit | Writing::Amend)
            if !target.fresh && is_history(judge, target) =>
        {
            judge.object(
                &DELETE_HISTORY,
                &format!("overwrite {}, which is part of the repository's history", target.path),
                "Use git's own commands.",
            );
        }
        _ => {}
    }
}

fn delete(judge: &mut Judge<'_>, target: &Target, deleting: &Deleting, because: &str) {
    let machine = judge.machine;
    let is_recursive = matches!(deleting, Deleting::Tree | Deleting::Mirror);
    let top = target.everything_under().unwrap_or(&target.path);
    let verb = if matches!(deleting, Deleting::Move { .. }) { "move away" } else { "delete" };
    // What a script does with values that we cannot see is no cause to deny.
    if is_recursive && is_unbounded(judge, target) && judge.command().is_some_and(|command| command.file.is_none()) {
        let loss = format!("recursively delete {}, which cannot be worked out and could be anything", target.path);
        judge.object(&UNBOUNDED_DELETE, &loss, "Print the path first, then write it out in the command.");
    }
    if !path::is_absolute(top) || machine.zone(target) == Zone::Scratch {
        return;
    }
    let stays_inside = matches!(deleting, Deleting::Move { to } if top != target.path && machine.root_of(to).is_some());
    let is_main_worktree =
        || machine.root_of(top) == Some(top) && machine.kind(&path::join(top, ".git")) == Some(FileKind::Directory);
    if !stays_inside && (machine.roots().iter().any(|root| path::is_within(root, top)) || is_main_worktree()) {
        let loss = format!("{verb} {}, which is the whole project{because}", whole(target));
        judge.object(&DELETE_PROJECT, &loss, NAME_IT);
    }
    if is_history(judge, target) {
        judge.object(
            &DELETE_HISTORY,
            &format!("{verb} {}, with the history that was never pushed", target.path),
            ASK_THE_USER,
        );
    }
    if matches!(deleting, Deleting::Move { .. }) || machine.zone(target) != Zone::Workspace {
        return;
    }
    // A file that is named, or picked by a filter, is meant. A directory or a glob may hold more than was thought.
    let is_glob = text::has_wildcard(&target.path)
        && !Hole::AnyDepth.is_in(&target.path)
        && text::holes(&target.path).all(Hole::is_wildcard);
    let is_directory = top != target.path || (is_recursive && machine.kind(top) == Some(FileKind::Directory));
    if is_directory || is_glob || is_listed(judge, target) {
        let loss = judge.losses.by_deleting(judge.index, target);
        if let Some(unsaved) = Stake::new(machine, &loss).describe() {
            let loss = format!("delete {}{because}, and with it {unsaved}", whole(target));
            judge.object(&DELETE_UNSAVED, &loss, "Save the work first with `git stash -u`, or ask the user.");
        }
    }
}

/// Whether a path stands for files that git listed. Unlike a filter's, they were not picked for deleting.
fn is_listed(judge: &Judge<'_>, target: &Target) -> bool {
    judge.facts.listed_file.is_some_and(|hole| target.path.contains(hole))
}

fn is_unbounded(judge: &Judge<'_>, target: &Target) -> bool {
    let is_hidden = |name: &str| name.chars().all(|character| Hole::of(character).is_some_and(Hole::is_opaque));
    let in_root = judge.machine.roots().iter().find_map(|root| path::relative_to(&target.path, root));
    !path::is_absolute(&target.path) || in_root.is_some_and(|below| !below.is_empty() && is_hidden(below))
}

/// Whether a target is a `.git` in the workspace, or a part of one that holds history.
fn is_history(judge: &Judge<'_>, target: &Target) -> bool {
    let mut names = path::components(&target.path).skip_while(|name| !name.eq_ignore_ascii_case(".git"));
    let (Some(_), part) = (names.next(), names.next()) else { return false };
    let is_vital = |part: &str| !text::is_known(part) || HISTORY.contains(&part);
    let Some(git_directory) =
        path::ancestors(&target.path).filter(|at| path::name(at).eq_ignore_ascii_case(".git")).last()
    else {
        return false;
    };
    let may_exist = || match text::is_known(git_directory) {
        true => {
            path::parent(git_directory) == Some(judge.machine.root()) || judge.machine.kind(git_directory).is_some()
        }
        false => !judge.losses.is_in_ignored_directory(git_directory),
    };
    part.is_none_or(is_vital)
        && !target.path.ends_with(".lock")
        && may_exist()
        && judge.machine.zone(target) == Zone::Workspace
}
