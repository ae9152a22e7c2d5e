//! Deletes inside the workspace that would lose what git cannot bring back.

use super::advice::how_to_save;
use super::history::{self, DELETE_HISTORY};
use super::judge::{Judge, whole};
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

pub fn judge(judge: &mut Judge<'_>, effect: &Effect) {
    match &effect.action {
        _ if effect.place != Place::Local => {}
        Action::Delete(target, deleting) if !target.fresh => {
            for reading in judge.readings(target) {
                delete(judge, &reading, deleting, &judge.because_of(target));
            }
        }
        Action::Write(target, Writing::Replace | Writing::Edit | Writing::Amend | Writing::Append) if !target.fresh => {
            history::judge_write(judge, target);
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
        let hint = if because.is_empty() {
            "Check that this is the directory you mean, keep to build output, or ask the user."
        } else {
            "Set the variable, or write out the path that you mean."
        };
        judge.object(&DELETE_PROJECT, &loss, hint);
    }
    history::judge_delete(judge, target, deleting);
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
        let stake = Stake::new(machine, &loss);
        if let Some(unsaved) = stake.describe() {
            let loss = format!("delete {}{because}, and with it {unsaved}", whole(target));
            judge.object(&DELETE_UNSAVED, &loss, &how_to_save(machine, &stake));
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
