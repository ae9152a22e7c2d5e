//! Reads, writes and deletes: each records its effect and keeps track of what the file then holds.

use super::Evaluator;
use super::budget::cut_short;
use super::disk::Made;
use super::paths::Follow;
use super::streams::{Outlet, socket_host, taints, unknown_from};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, Deleting, Place, Premise, Reading, Secret, Sink, Target, Writing};
use crate::parse::syntax::Span;
use crate::world::machine::{self, Zone};

/// A longer script or recipe file is not followed.
const MAX_SOURCE_BYTES: usize = 256 << 10;

impl Evaluator<'_> {
    /// Records a read of a file whose content is not passed on.
    pub(super) fn read(&mut self, word: &str, reading: Reading) -> Vec<Target> {
        let targets = match reading {
            Reading::Names if !word.is_empty() => vec![self.target(word, Follow::Yes)],
            _ => self.targets(word, Follow::Yes),
        };
        for target in targets.iter().filter(|target| !target.path.starts_with("/dev/fd/") && target.path != "/dev/null")
        {
            self.record(Action::Read(target.clone(), reading));
        }
        targets
    }

    /// Records a read, and gives the content: known where an earlier step wrote it, else a hole.
    pub(super) fn read_content(&mut self, word: &str) -> String {
        self.read_as(word, Reading::Content)
    }

    pub(super) fn read_as(&mut self, word: &str, reading: Reading) -> String {
        match word {
            "-" | "/dev/stdin" | "/dev/fd/0" => return self.input(),
            "/dev/null" => return String::new(),
            _ => {}
        }
        if let Some(host) = socket_host(word) {
            self.record(Action::Connect { host: Some(host.into()), read_only: false });
            return Hole::Downloaded.char().into();
        }
        let contents: Vec<String> =
            self.read(word, reading).iter().map(|target| self.content(target, reading)).collect();
        match <[String; 1]>::try_from(contents) {
            Ok([only]) => only,
            Err(contents) => unknown_from(&contents.concat()) + "\n",
        }
    }

    fn content(&mut self, target: &Target, reading: Reading) -> String {
        if self.frame.place == Place::Local || self.mounted(target).is_some() {
            let local = self.mounted(target).map(|(_, local)| local);
            let target = local.as_ref().unwrap_or(target);
            if target.path.starts_with("/proc/") && path::name(&target.path) == "environ" {
                return self.secret(Secret::Environment) + "\n";
            }
            let is_own_making = target.fresh && matches!(self.disk.get(&target.path), Some(Made::File(_)));
            let holds_keys = reading == Reading::Tree && self.machine.holds_credentials(target);
            if !is_own_making && (holds_keys || self.machine.is_secret(target) && !self.is_directory(&target.path)) {
                return self.secret(Secret::File(target.path.clone())) + "\n";
            }
        }
        match self.disk.get(&target.path).cloned() {
            Some(Made::File(content)) => self.afford(&content),
            _ => {
                let hole = self.labels.borrow_mut().hole(Hole::Unknown, &format!("$(< {})", target.path));
                if hole != Hole::Unknown.char() {
                    self.unread.insert(hole, target.path.clone());
                }
                format!("{hole}\n")
            }
        }
    }

    /// Puts in the text of a file that was only passed along so far, because it is about to be run.
    pub(super) fn with_file_text(&mut self, passed: &str) -> Option<(String, String)> {
        let mut characters = passed.trim().chars();
        let file = self.unread.get(&characters.next()?).filter(|_| characters.next().is_none())?.clone();
        let text = self.source_text(&Target { path: file.clone(), ..Target::default() }).ok()?;
        Some((file, text))
    }

    /// The text of a script or recipe file, or why it cannot be had.
    pub(super) fn source_text(&mut self, target: &Target) -> Result<String, String> {
        if let Some(Made::File(content)) = self.disk.get(&target.path).cloned() {
            return Ok(self.afford(&content));
        }
        if self.frame.place != Place::Local || !text::is_known(&target.path) {
            return Err("it cannot be seen from here".into());
        }
        if self.is_spent() && !self.run_when_spent.insert(format!("file {}", target.path)) {
            return Err("it is read too often to follow".into());
        }
        let bytes = self.machine.host.read(&target.path, 0, MAX_SOURCE_BYTES + 1).map_err(|error| error.to_string())?;
        self.spend(bytes.len() / 32);
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err("it is too long to follow".into());
        }
        Ok(text::decode(&bytes).replace("\r\n", "\n"))
    }

    /// Records a write. The files are then empty where they were replaced; [`Self::append_content`] fills them.
    pub(super) fn write(&mut self, word: &str, writing: Writing) -> Vec<Target> {
        let mut targets = self.targets(word, Follow::Yes);
        targets.retain(|target| !target.path.starts_with("/dev/") || self.machine.zone(target) != Zone::HarmlessDevice);
        for target in &targets {
            self.write_target(target, writing);
        }
        targets
    }

    pub(super) fn write_target(&mut self, target: &Target, writing: Writing) {
        self.record(Action::Write(target.clone(), writing));
        if self.frame.place != Place::Local || writing == Writing::Inside || text::has_wildcard(&target.path) {
            return;
        }
        let is_new = !self.exists(&target.path) && self.machine.kind(&target.path).is_none();
        let old = match self.disk.get(&target.path) {
            Some(Made::File(_)) if writing == Writing::Edit => return,
            Some(Made::File(old)) => Some(old),
            _ => None,
        };
        match writing {
            Writing::Create => self.make_entry(&target.path),
            Writing::Edit if !is_new => {
                // A script that is added to and then run still does what it did.
                let script = target.path.ends_with(".sh").then(|| self.source_text(target).ok()).flatten();
                let content = script.unwrap_or_else(|| format!("{}\n", Hole::Unknown.char()));
                self.disk.put_file(&target.path, content, false);
            }
            // Where this write may not happen, the earlier text may be the one that stays.
            _ => {
                let kept = old.filter(|_| self.doubts > 0).map(|old| super::streams::perhaps(old)).unwrap_or_default();
                let kept = self.afford(&kept);
                self.disk.put_file(&target.path, kept, is_new);
            }
        }
    }

    /// Notes a directory or an empty file, and the directories above it.
    pub(super) fn make_entry(&mut self, at: &str) {
        let missing: Vec<&str> = path::ancestors(at).take(64).take_while(|above| !self.exists(above)).collect();
        for above in missing {
            self.disk.put(above, Made::Entry, self.machine.kind(above).is_none());
        }
    }

    pub(super) fn append_content(&mut self, target: &Target, content: &str) {
        self.reveal(content, &Sink::File(target.path.clone()));
        self.note_git_output(target, content);
        self.disk.append(&target.path, content);
    }

    /// Writes `content` to the file that a word names, where `-` is the standard output.
    pub(super) fn write_content(&mut self, word: &str, writing: Writing, content: &str) {
        let outlet = if word == "-" { self.streams.output.clone() } else { self.open_outlet(&[word.into()], writing) };
        let content = match outlet {
            Outlet::Files(_) if matches!(writing, Writing::Create | Writing::Inside) => taints(content),
            _ => self.afford(content),
        };
        let outer = std::mem::replace(&mut self.streams.output, outlet);
        self.emit(&content);
        self.streams.output = outer;
    }

    pub(super) fn delete(&mut self, word: &str, deleting: &Deleting) {
        for target in self.targets(word, Follow::No) {
            self.record(Action::Delete(target.clone(), deleting.clone()));
            if self.frame.place != Place::Local {
                continue;
            }
            if *deleting == Deleting::Tree {
                // Putting something away first does not save it.
                for origin in self.disk.take_moved_into(&target.path) {
                    self.record(Action::Delete(self.target(&origin, Follow::No), Deleting::Tree));
                }
            }
            if *deleting != Deleting::Mirror {
                self.disk.put(&target.path, Made::Gone(self.current), false);
            }
        }
    }

    pub(super) fn change_mode(&mut self, word: &str, recursive: bool) {
        for target in self.targets(word, Follow::Yes) {
            self.record(Action::ChangeMode { target, recursive });
        }
    }

    /// Where `cp`, `mv` or `ln` puts `source`: in the destination if that is a directory, else at it.
    pub(super) fn landing(&self, source: &str, destination: &str, is_directory: bool) -> String {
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

    /// Copies to exactly `to`. With `keeps`, a file that is already there stays.
    pub(super) fn copy(&mut self, from: &str, to: &str, recursive: bool, keeps: bool, at_destination: Span) {
        let content = self.read_as(from, if recursive { Reading::Tree } else { Reading::Content });
        let source = self.target(from, Follow::Yes);
        let cause = std::mem::replace(&mut self.cause, at_destination);
        let destination = self.target(to, Follow::Yes);
        let was_found = self.dirs.premises.contains(&Premise::Exists(destination.path.as_str().into()));
        let is_guarded = keeps || self.doubts > 0 && self.disk.tested.contains(&destination.path) && !was_found;
        let writing = if self.is_directory(&source.path) || text::has_wildcard(to) {
            Writing::Inside
        } else if machine::is_template(path::name(from)) && (is_guarded || !self.exists(&destination.path)) {
            Writing::FromTemplate
        } else if keeps {
            Writing::Create
        } else {
            Writing::Replace
        };
        self.write_content(to, writing, &content);
        if writing == Writing::Inside && text::is_known(&destination.path) {
            self.make_entry(&destination.path);
        }
        self.record_copies(from, source, &destination);
        self.cause = cause;
    }

    /// Records where each file that `word` names now has a copy.
    fn record_copies(&mut self, word: &str, source: Target, destination: &Target) {
        if destination.path.starts_with("/dev/") && self.machine.zone(destination) == Zone::HarmlessDevice {
            return;
        }
        if !text::has_wildcard(&source.path) {
            return self.record(Action::Copy { from: source, to: destination.clone() });
        }
        let directory = path::parent(&destination.path).filter(|_| text::has_wildcard(path::name(&destination.path)));
        for from in self.targets(word, Follow::Yes).into_iter().skip(1) {
            let to = match directory {
                Some(directory) => self.target(&path::join(directory, path::name(&from.named)), Follow::Yes),
                None => destination.clone(),
            };
            self.record(Action::Copy { from, to });
        }
    }

    /// Moves to exactly `to`.
    pub(super) fn rename(&mut self, from: &str, to: &str, at_destination: Span) {
        let (source, destination) = (self.target(from, Follow::No), self.target(to, Follow::No));
        let made = match self.disk.get(&source.path) {
            Some(Made::File(content)) if self.is_spent() => Made::File(cut_short(content)),
            Some(made) => made.clone(),
            None if self.is_directory(&source.path) => Made::Entry,
            None => match self.machine.host.read_link(&source.path) {
                Ok(target) => Made::Link(target),
                Err(_) => Made::File(format!("{}\n", Hole::Unknown.char())),
            },
        };
        if let Made::File(content) = &made {
            self.spend(content.len() / 32);
        }
        self.delete(from, &Deleting::Move { to: destination.path.clone() });
        let cause = std::mem::replace(&mut self.cause, at_destination);
        let from_template = machine::is_template(path::name(from)) && !self.exists(&destination.path);
        if destination.path == "/dev/null" {
            self.delete(from, &Deleting::Tree);
        } else {
            self.record(Action::Write(
                destination.clone(),
                if from_template { Writing::FromTemplate } else { Writing::Replace },
            ));
        }
        if let Made::File(content) = &made {
            self.note_git_output(&destination, content);
        }
        self.cause = cause;
        if self.frame.place == Place::Local {
            if !source.fresh {
                self.disk.note_move(&source.path, &destination.path);
            }
            self.disk.put(&destination.path, made, source.fresh && !self.exists(&destination.path));
        }
    }

    /// Makes `link` lead to `target`, which is read from the link's own directory.
    pub(super) fn link(&mut self, target: &str, link: &str, replaces: bool) {
        let link = self.target(link, Follow::No);
        self.record(Action::Write(link.clone(), if replaces { Writing::Replace } else { Writing::Create }));
        if self.frame.place == Place::Local && (replaces || !self.exists(&link.path)) {
            self.disk.put(&link.path, Made::Link(target.into()), !self.exists(&link.path));
        }
    }
}
