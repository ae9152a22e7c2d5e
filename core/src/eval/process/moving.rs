//! Copies, moves and links.

use super::Process;
use super::paths::Follow;
use super::scopes::Scopes;
use super::state::disk::Made;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, CopyForm, Deleting, Premise, Reading, Target, Writing};
use crate::parse::syntax::Span;
use crate::world::machine::{self, Zone};

/// What becomes of a file that is already at the destination.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Replace,
    Keep,
}

impl Existing {
    pub fn replaced_if(replaces: bool) -> Self {
        if replaces { Self::Replace } else { Self::Keep }
    }
}

#[derive(Clone, Copy)]
pub struct Copying {
    pub recursive: bool,
    pub existing: Existing,
}

impl Copying {
    pub const FILE: Self = Self { recursive: false, existing: Existing::Replace };
    pub const TREE: Self = Self { recursive: true, existing: Existing::Replace };
}

impl Process<'_> {
    /// Where `cp`, `mv` or `ln` puts `source`: in the destination if that is a directory, else at it.
    pub fn landing(&self, source: &str, destination: &str) -> String {
        self.landing_as(source, destination, false)
    }

    /// The same, where the command may itself say that the destination is a directory.
    pub fn landing_as(&self, source: &str, destination: &str, is_directory: bool) -> String {
        let is_directory = is_directory
            || destination.ends_with('/')
            || self.is_directory(&self.target(destination, Follow::Yes).path);
        let name = path::name(source.trim_end_matches('/'));
        let name = if text::has_opaque(name) { Hole::Name.char().into() } else { name.to_owned() };
        if is_directory && name != ".." {
            format!("{}/{name}", destination.trim_end_matches('/'))
        } else {
            destination.into()
        }
    }

    /// Copies to exactly `to`.
    pub fn copy(&mut self, from: &str, to: &str, how: Copying, at_destination: Span) {
        let content = self.read_as(from, if how.recursive { Reading::Tree } else { Reading::Content });
        self.because_of(at_destination, |this| this.put_copy(from, to, how, &content));
    }

    fn put_copy(&mut self, from: &str, to: &str, how: Copying, content: &str) {
        let (source, keeps) = (self.target(from, Follow::Yes), how.existing == Existing::Keep);
        let destination = self.target(to, Follow::Yes);
        let is_left_out = !how.recursive && self.is_directory(&source.path);
        let is_whole = !(is_left_out || (keeps && self.exists(&destination.path)));
        let was_found = self.dirs.premises().contains(&Premise::Exists(destination.path.as_str().into()));
        let is_guarded = keeps || (self.control.doubts() > 0 && self.disk.was_tested(&destination.path) && !was_found);
        let writing = if self.is_directory(&source.path) || text::has_wildcard(to) {
            Writing::Inside
        } else if machine::is_template(path::name(from)) && (is_guarded || !self.exists(&destination.path)) {
            Writing::FromTemplate
        } else if keeps {
            Writing::Create
        } else {
            Writing::Replace
        };
        self.write_content(to, writing, content);
        if writing == Writing::Inside && text::is_known(&destination.path) {
            self.make_entry(&destination.path);
        }
        if is_whole {
            self.record_copies(from, &destination, &CopyForm::default());
        }
    }

    /// Records where each file that `word` names now has a copy.
    pub fn record_copies(&mut self, word: &str, destination: &Target, form: &CopyForm) {
        if destination.path.starts_with("/dev/") && self.machine.zone(destination) == Zone::HarmlessDevice {
            return;
        }
        let source = self.target(word, Follow::Yes);
        if !text::has_wildcard(&source.path) {
            return self.record(Action::Copy { from: source, to: destination.clone(), form: form.clone() });
        }
        let directory = path::parent(&destination.path).filter(|_| text::has_wildcard(path::name(&destination.path)));
        for from in self.targets(word, Follow::Yes).into_iter().skip(1) {
            let to = match directory {
                Some(directory) => self.target(&path::join(directory, path::name(&from.named)), Follow::Yes),
                None => destination.clone(),
            };
            self.record(Action::Copy { from, to, form: form.clone() });
        }
    }

    /// Moves to exactly `to`.
    pub fn rename(&mut self, from: &str, to: &str, at_destination: Span) {
        let (source, destination) = (self.target(from, Follow::No), self.target(to, Follow::No));
        let made = match self.disk.get(&source.path) {
            Some(Made::File(content)) if self.budget.is_spent() => Made::File(self.budget.afford(content)),
            Some(made) => made.clone(),
            None if self.is_directory(&source.path) => Made::Entry,
            None => match self.machine.host.read_link(&source.path) {
                Ok(target) => Made::Link(target),
                Err(_) => Made::File(format!("{}\n", Hole::Unknown.char())),
            },
        };
        if let Made::File(content) = &made {
            self.budget.spend(content.len() / 32);
        }
        self.delete(from, &Deleting::Move { to: destination.path.clone() });
        let from_template = machine::is_template(path::name(from)) && !self.exists(&destination.path);
        self.because_of(at_destination, |this| {
            if destination.path == "/dev/null" {
                this.delete(from, &Deleting::Tree);
            } else {
                let writing = if from_template { Writing::FromTemplate } else { Writing::Replace };
                this.record(Action::Write(destination.clone(), writing));
            }
            if let Made::File(content) = &made {
                this.note_git_output(&destination, content);
            }
        });
        if self.place.is_local() {
            if !source.fresh {
                self.disk.note_move(&source.path, &destination.path);
            }
            self.disk.put(&destination.path, made, source.fresh && !self.exists(&destination.path));
        }
    }

    /// Makes `link` lead to `target`, which is read from the link's own directory.
    pub fn link(&mut self, target: &str, link: &str, existing: Existing) {
        let replaces = existing == Existing::Replace;
        let link = self.target(link, Follow::No);
        self.record(Action::Write(link.clone(), if replaces { Writing::Replace } else { Writing::Create }));
        if self.place.is_local() && (replaces || !self.exists(&link.path)) {
            self.disk.put(&link.path, Made::Link(target.into()), !self.exists(&link.path));
        }
    }
}
