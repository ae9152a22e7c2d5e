//! The part of a loss that the rules stop a call for, and its words.

use std::collections::BTreeSet;

use super::judge::name_of;
use crate::base::host::name;
use crate::base::{path, text};
use crate::facts::effects::Target;
use crate::loss::{Gap, Loss, LostFile, State};
use crate::world::git::Unreadable;
use crate::world::machine::Machine;

/// What git ignores is taken for output, unless it is a secret.
pub struct Stake<'a> {
    machine: &'a Machine<'a>,
    loss: &'a Loss,
    /// Those that are work, and not counted among the secrets.
    files: Vec<&'a LostFile>,
    /// Absolute paths.
    secrets: BTreeSet<String>,
}

impl<'a> Stake<'a> {
    pub fn new(machine: &'a Machine<'a>, loss: &'a Loss) -> Self {
        let files = loss.files.iter().filter(|file| file.state != State::Ignored).collect();
        Self { machine, loss, files, secrets: BTreeSet::new() }
    }

    /// For a step whose very purpose is to give up an attempt at a conflict.
    pub fn without_resolutions(mut self) -> Self {
        self.files.retain(|file| file.state != State::Resolved);
        self
    }

    /// Counts the secret files that git does not track, too.
    pub fn with_secrets(mut self) -> Self {
        let machine = self.machine;
        let is_secret =
            |file: &str| machine.is_secret(&Target { path: file.into(), named: file.into(), ..Target::default() });
        for file in self.loss.files.iter().filter(|file| matches!(file.state, State::Untracked | State::Ignored)) {
            if file.is_directory && file.state == State::Ignored {
                // An ignored directory is output, unless keys are kept right in it.
                let inside = machine.list(&file.path).unwrap_or_default();
                self.secrets
                    .extend(inside.iter().map(|it| path::join(&file.path, &it.name)).filter(|it| is_secret(it)));
            } else if !file.is_directory && is_secret(&file.path) {
                self.secrets.insert(file.path.clone());
            }
        }
        self.files.retain(|file| !self.secrets.contains(&file.path));
        self
    }

    pub fn loss(&self) -> &'a Loss {
        self.loss
    }

    pub fn files(&self) -> &[&'a LostFile] {
        &self.files
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// "uncommitted edits in src/main.py and 2 more files", or nothing where nothing is at stake.
    pub fn describe(&self) -> Option<String> {
        let in_states = |states: &'static [State]| {
            self.files.iter().filter(move |file| states.contains(&file.state)).map(|file| &file.path)
        };
        let is_unversioned = in_states(&[State::Unversioned]).next().is_some();
        let parts = [
            self.list("uncommitted edits in", in_states(&[State::Edited, State::Staged, State::Resolved])),
            self.loss.popped_stash.then(|| "the changes of the stash just popped".into()),
            self.list("the untracked", in_states(&[State::Untracked])),
            self.list("the secrets in", self.secrets.iter()),
            is_unversioned.then(|| "files that version control does not hold".into()),
        ];
        let known = parts.into_iter().flatten().reduce(|before, part| format!("{before}, and {part}"));
        known.or_else(|| self.loss.gap.map(|gap| format!("work that may be unsaved, since {}", cause(gap))))
    }

    fn list<'f>(&self, what: &str, mut files: impl Iterator<Item = &'f String>) -> Option<String> {
        let shown = name_of(self.machine, &text::sanitize(&name::shown(files.next()?)));
        let first = path::relative_to(&shown, self.machine.root()).unwrap_or(&shown);
        Some(match files.count() {
            0 => format!("{what} {first}"),
            1 => format!("{what} {first} and 1 more file"),
            more => format!("{what} {first} and {more} more files"),
        })
    }
}

fn cause(gap: Gap) -> &'static str {
    match gap {
        Gap::Unreadable(Unreadable::Index) => "git's index cannot be read",
        Gap::Unreadable(Unreadable::LastCommit) => "the last commit cannot be read",
        Gap::Unreadable(Unreadable::LargeFile) => "a file that was touched is too large to compare",
        Gap::Unreadable(Unreadable::History) => "the history cannot be read",
        Gap::Unreadable(Unreadable::Directory) => "a directory of the work tree cannot be read",
        Gap::Unreadable(Unreadable::TooMuch) | Gap::Cap | Gap::IgnoredCap => "there is too much to look through",
    }
}
