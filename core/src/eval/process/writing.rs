//! Writes and deletes: each records its effect and keeps track of what the file then holds.

use super::Process;
use super::paths::Follow;
use super::scopes::Scopes;
use super::state::disk::Made;
use super::state::holes::Origin;
use super::state::streams::Outlet;
use super::unknowns::{perhaps, taints};
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::{Action, CopyForm, Deleting, Sink, Target, Writing};
use crate::world::git::{Operation, Overwrite, Site, Step};
use crate::world::machine::MAX_PATH_BYTES;
use crate::world::machine::Zone;

impl Process<'_> {
    /// Records a write. The files are then empty where they were replaced; [`Self::append_content`] fills them.
    pub fn write(&mut self, word: &str, writing: Writing) -> Vec<Target> {
        let mut targets = self.targets(word, Follow::Yes);
        targets.retain(|target| !target.path.starts_with("/dev/") || self.machine.zone(target) != Zone::HarmlessDevice);
        for target in &targets {
            self.write_target(target, writing);
        }
        targets
    }

    pub fn write_target(&mut self, target: &Target, writing: Writing) {
        self.record(Action::Write(target.clone(), writing));
        if !self.place.is_local() || writing == Writing::Inside || text::has_wildcard(&target.path) {
            return;
        }
        let is_new = !self.exists(&target.path) && self.machine.kind(&target.path).is_none();
        let old = match self.disk.get(&target.path) {
            Some(Made::File(_)) if matches!(writing, Writing::Edit | Writing::Amend | Writing::Append) => return,
            Some(Made::File(old)) => Some(old),
            _ => None,
        };
        match writing {
            Writing::Create => self.make_entry(&target.path),
            Writing::Edit | Writing::Amend | Writing::Append if !is_new => {
                // A script that is added to and then run still does what it did.
                let script = target.path.ends_with(".sh").then(|| self.text_if_readable(target)).flatten();
                let content = script.unwrap_or_else(|| format!("{}\n", Hole::Unknown.char()));
                self.disk.put_file(&target.path, content);
            }
            // Where this write may not happen, the earlier text may be the one that stays.
            _ => {
                let kept = old.filter(|_| self.control.doubts() > 0).map(|old| perhaps(old)).unwrap_or_default();
                let kept = self.budget.afford(&kept);
                self.disk.put(&target.path, Made::File(kept), is_new);
            }
        }
    }

    /// Notes a directory or an empty file, and the directories above it.
    pub fn make_entry(&mut self, at: &str) {
        let possible = path::ancestors(at).take(64).filter(|above| *above == at || above.len() <= MAX_PATH_BYTES);
        let missing: Vec<&str> = possible.take_while(|above| !self.exists(above)).collect();
        for above in missing {
            self.disk.put(above, Made::Entry, self.machine.kind(above).is_none());
        }
    }

    pub fn append_content(&mut self, target: &Target, content: &str) {
        self.reveal(content, &Sink::File(target.path.clone()));
        self.note_git_output(target, content);
        if let Some(Origin::File(from)) = self.holes.origin_of(content.trim_end_matches('\n')) {
            let from = Target { named: from.clone(), path: from, ..Target::default() };
            self.record(Action::Copy { from, to: target.clone(), form: CopyForm::default() });
        }
        self.disk.append(&target.path, content);
    }

    /// Writes `content` to the file that a word names, where `-` is the standard output.
    pub fn write_content(&mut self, word: &str, writing: Writing, content: &str) {
        let outlet =
            if word == "-" { self.streams.output().clone() } else { self.open_outlet(&[word.into()], writing) };
        let content = match outlet {
            Outlet::Files(_) if matches!(writing, Writing::Create | Writing::Inside) => taints(content),
            _ => self.budget.afford(content),
        };
        self.with_output(outlet, |this| this.emit(&content));
    }

    pub fn delete(&mut self, word: &str, deleting: &Deleting) {
        for target in self.targets(word, Follow::No) {
            self.record(Action::Delete(target.clone(), deleting.clone()));
            if !self.place.is_local() {
                continue;
            }
            if *deleting == Deleting::Tree {
                // Putting something away first does not save it.
                for origin in self.disk.take_moved_into(&target.path) {
                    self.record(Action::Delete(self.target(&origin, Follow::No), Deleting::Tree));
                }
            }
            if *deleting != Deleting::Mirror {
                self.disk.put(&target.path, Made::Gone(self.recorder.index()), false);
            }
        }
    }

    pub fn change_mode(&mut self, word: &str, recursive: bool) {
        for target in self.targets(word, Follow::Yes) {
            self.record(Action::ChangeMode { target, recursive });
        }
    }

    pub fn origin_of_output(&self, content: &str) -> Option<Origin> {
        self.holes.origin_of(content.trim_end_matches(['\n', Hole::Perhaps.char()]))
    }

    /// A file is given `content`. That may save the work tree's edits, or replace them with what git has stored.
    pub fn note_git_output(&mut self, file: &Target, content: &str) {
        let (site, step) = match self.origin_of_output(content) {
            // Some of its lines may have been dropped.
            Some(Origin::Patch { site, paths, reach }) if !Hole::Perhaps.is_in(content) => {
                (site, Step::Export { paths, reach, file: file.path.clone() })
            }
            Some(Origin::Stored { paths }) if !file.fresh && self.machine.root_of(&file.path).is_some() => {
                let site = Site { directory: file.path.clone(), ..Site::default() };
                let paths = if paths.is_empty() { vec![file.path.clone()] } else { paths };
                (site, Step::Overwrite(Overwrite { paths, ..Overwrite::default() }))
            }
            _ => return,
        };
        self.record(Action::Git(Box::new(Operation { site, step, switched_to: None })));
    }
}
