//! How to save the very work that a call would lose.

use super::judge::{ASK_THE_USER, name_of};
use super::stake::Stake;
use crate::base::{path, text};
use crate::loss::{Gap, LostFile, State};
use crate::world::git::{Integration, Repository, Unreadable};
use crate::world::machine::Machine;

/// More files than this are stashed by their directory.
const MAX_NAMED: usize = 3;

/// A sentence. It offers only what saves all that is at stake.
pub fn how_to_save(machine: &Machine<'_>, stake: &Stake<'_>) -> String {
    let (loss, files) = (stake.loss(), stake.files());
    match loss.gap {
        _ if stake.has_secrets() => return ASK_THE_USER.into(),
        Some(Gap::Unreadable(Unreadable::LargeFile)) => {
            return "Run `git status` by itself first, so that git compares it, or ask the user.".into();
        }
        Some(_) => return ASK_THE_USER.into(),
        None => {}
    }
    let repository_of = |file: &&LostFile| machine.repositories.around(machine.host, path::parent(&file.path)?);
    let Some(repository) = files.first().and_then(repository_of) else {
        return if loss.popped_stash { "Use `git stash apply`, which keeps the stash." } else { ASK_THE_USER }.into();
    };
    let is_within_reach = |file: &&LostFile| {
        let is_in_it = repository_of(file).is_some_and(|it| it.work_tree() == repository.work_tree());
        is_in_it && !file.is_directory && file.state != State::Unversioned
    };
    if !files.iter().all(is_within_reach) {
        return ASK_THE_USER.into();
    }
    let git = git_in(machine, &repository);
    let has_untracked = files.iter().any(|file| file.state == State::Untracked);
    let are_plain_edits = files.iter().all(|file| file.state == State::Edited);
    // Git stashes nothing before the first commit, or amid a conflict.
    if !repository.has_ref(machine.host, "HEAD") {
        "Commit the work first, or ask the user.".into()
    } else if !loss.amid_conflict {
        let named = if loss.popped_stash { None } else { pathspecs(machine, &repository, files) };
        let untracked = if has_untracked { " -u" } else { "" };
        let stash =
            named.map_or_else(|| format!("stash{untracked}"), |named| format!("stash push{untracked} -- {named}"));
        format!("Set the work aside with `{git} {stash}` first, or ask the user.")
    } else if has_untracked {
        ASK_THE_USER.into()
    } else if are_plain_edits && repository.is_amid(machine.host, Integration::Merge) {
        format!("Back out with `{git} merge --abort`, which keeps these edits, or ask the user.")
    } else {
        let patch = path::join(&machine.temp_directory(), "unsaved.patch");
        format!("Start the same command with `{git} diff HEAD > {}`, or ask the user.", text::quote(&patch))
    }
}

/// The start of a command that works on the repository from the agent's directory.
fn git_in(machine: &Machine<'_>, repository: &Repository) -> String {
    let here = machine.repositories.around(machine.host, &machine.real(&machine.location.cwd));
    if here.is_some_and(|here| here.work_tree() == repository.work_tree()) {
        "git".into()
    } else {
        format!("git -C {}", text::quote(repository.work_tree()))
    }
}

/// A few files, or the directory that holds many. `None` where that is the whole work tree.
fn pathspecs(machine: &Machine<'_>, repository: &Repository, files: &[&LostFile]) -> Option<String> {
    let holds_all = |directory: &&str| files.iter().all(|file| path::is_within(&file.path, directory));
    let paths: Vec<&str> = if files.len() <= MAX_NAMED {
        files.iter().map(|file| file.path.as_str()).collect()
    } else {
        vec![path::ancestors(&files.first()?.path).find(holds_all).filter(|it| *it != repository.work_tree())?]
    };
    let cwd = machine.real(&machine.location.cwd);
    let from = if git_in(machine, repository) == "git" { cwd.as_str() } else { repository.work_tree() };
    let word = |at: &str| {
        let is_plain =
            at.chars().all(|it| it.is_alphanumeric() || it == ' ' || (it.is_ascii_punctuation() && it != '`'));
        // A file that only an earlier step of the call makes cannot be stashed now.
        let can_be_named = is_plain && machine.kind(at).is_some() && name_of(machine, at) == at;
        let relative = path::relative_to(at, from).filter(|it| !it.starts_with(':')).unwrap_or(at);
        can_be_named.then(|| text::quote(if relative.is_empty() { "." } else { relative }).into_owned())
    };
    Some(paths.into_iter().map(word).collect::<Option<Vec<_>>>()?.join(" "))
}
