//! The place that an objection is about, which a person's yes can open for the rest of a conversation.
//!
//! An objection with no place is about a one-way act, and a yes lets only that call through.

use super::boundary::{DELETE_OUTSIDE, WRITE_OUTSIDE};
use super::git::{OTHER_REPOSITORY, UNKNOWN_REMOTE};
use super::guard::{AGENT_SETTINGS, GIT_INTERNALS, GUARD_FILES, PROTECTED_PATH};
use super::rule::Rule;
use super::secrets::{CHANGE_SECRET, COPY_SECRET, SHOW_SECRET};
use crate::base::host::FileKind;
use crate::base::mask::mask;
use crate::base::{path, text};
use crate::facts::effects::{Action, Deleting, Effect, Place, Secret, Target, Writing};
use crate::world::git::Step;
use crate::world::machine::Machine;
use crate::world::store::Spot;

pub fn spot(machine: &Machine<'_>, rule: &Rule, effect: &Effect) -> Option<Spot> {
    let is_about_one_file =
        [&AGENT_SETTINGS, &GIT_INTERNALS, &GUARD_FILES, &PROTECTED_PATH, &CHANGE_SECRET].contains(&rule);
    match &effect.action {
        _ if effect.place != Place::Local => None,
        Action::Write(target, writing) if rule == &WRITE_OUTSIDE => {
            let is_directory = *writing == Writing::Inside || machine.kind(&target.path) == Some(FileKind::Directory);
            outside(machine, target, is_directory)
        }
        Action::ChangeMode { target, recursive } if rule == &WRITE_OUTSIDE => outside(machine, target, *recursive),
        // In a repository that has become workspace, what is deleted is copied first.
        Action::Delete(target, _) if rule == &DELETE_OUTSIDE => {
            let above = path::parent(target.everything_under().unwrap_or(&target.path))?;
            repository(machine, above).filter(|_| !text::has_opaque(&target.path))
        }
        Action::Git(operation) if rule == &OTHER_REPOSITORY => {
            let directory = operation.site.work_tree.as_ref().unwrap_or(&operation.site.directory);
            repository(machine, directory).filter(|_| operation.site.git_dir.is_none())
        }
        Action::Git(operation) if rule == &UNKNOWN_REMOTE => match &operation.step {
            Step::Push(push) => {
                let [url] = push.urls.as_slice() else { return None };
                text::is_known(url).then(|| Spot::Remote(mask(url)))
            }
            _ => None,
        },
        Action::Reveal(Secret::File(at) | Secret::Held(at), _) if rule == &SHOW_SECRET || rule == &COPY_SECRET => {
            file(machine, at)
        }
        Action::Write(_, Writing::Inside) => None,
        Action::Write(target, _) | Action::ChangeMode { target, recursive: false } if is_about_one_file => {
            file(machine, &target.path)
        }
        Action::Delete(target, Deleting::File) if is_about_one_file && rule != &CHANGE_SECRET => {
            file(machine, &target.path)
        }
        _ => None,
    }
}

fn file(machine: &Machine<'_>, at: &str) -> Option<Spot> {
    (text::is_known(at) && !machine.is_in_store(at)).then(|| Spot::File(at.into()))
}

/// The repository around what is written, else its directory, or just the file where that directory holds too much.
fn outside(machine: &Machine<'_>, target: &Target, is_directory: bool) -> Option<Spot> {
    if text::has_opaque(&target.path) {
        return None;
    }
    let known = target.known_part();
    let directory = if is_directory || known != target.path { known } else { path::parent(known)? };
    repository(machine, directory).or_else(|| {
        if is_narrow(machine, directory) {
            Some(Spot::Directory(directory.into()))
        } else {
            file(machine, &target.path).filter(|_| !is_directory)
        }
    })
}

fn repository(machine: &Machine<'_>, inside: &str) -> Option<Spot> {
    let found = text::is_known(inside).then(|| machine.repositories.around(machine.host, inside))??;
    is_narrow(machine, found.work_tree()).then(|| Spot::Repository(found.work_tree().into()))
}

/// Not home or a directory above it, one of home's own hidden directories such as `~/.ssh`, or one of the system's.
fn is_narrow(machine: &Machine<'_>, directory: &str) -> bool {
    if machine.home().is_some_and(|home| path::is_within(home, directory)) {
        return false;
    }
    match machine.home().and_then(|home| path::relative_to(directory, home)) {
        Some(below) => below.contains('/') || !below.starts_with('.'),
        None => path::components(directory).count() > 1 && !crate::world::machine::is_system_directory(directory),
    }
}
