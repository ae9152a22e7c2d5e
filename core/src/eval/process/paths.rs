//! Turns a word into the paths that it names.

use std::borrow::Cow;

use super::Process;
use super::state::dirs::Dirs;
use super::state::disk::Made;
use crate::base::host::FileKind;
use crate::base::path;
use crate::base::text::{self, Hole};
use crate::facts::effects::Target;
use crate::parse::syntax::Shell;

/// Whether a final symlink is followed. A trailing slash follows it anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    Yes,
    No,
}

impl Process<'_> {
    pub fn cwd(&self) -> &str {
        self.dirs.working()
    }

    /// The word as seen from the working directory, with `..` left in. It starts with a hole where that is unknown.
    pub fn absolute(&self, word: &str) -> String {
        let mut word = Cow::Borrowed(word);
        if !text::is_known(&word) {
            // A variable whose assignment may not have run.
            let may_be_unset = word.strip_prefix(Hole::Perhaps.char()).is_some_and(|rest| rest.starts_with('/'));
            let start = String::from_iter(may_be_unset.then_some(Hole::Unset.char()));
            word = (start + &word.replace(Hole::Perhaps.char(), "")).into();
        }
        let on_windows = self.place.is_local() && self.machine.location.is_windows();
        if on_windows || matches!(self.frame.dialect(), Shell::PowerShell | Shell::Cmd) || path::looks_windows(&word) {
            word = path::from_windows(&word).into();
        }
        if on_windows && let Some(on_drive) = path::from_mounted_drive(&word) {
            return on_drive;
        }
        if on_windows && let Some(on_drive) = path::from_drive_relative(&word, self.cwd()) {
            return on_drive;
        }
        if path::is_absolute(&word) || word.chars().next().and_then(Hole::of).is_some_and(Hole::is_opaque) {
            return word.into_owned();
        }
        path::appended(self.cwd(), &word)
    }

    /// The one path that a word names, with any wildcards left in it.
    pub fn target(&self, word: &str, follow: Follow) -> Target {
        let absolute = self.absolute(word);
        if !path::is_absolute(&absolute) {
            return Target { path: absolute.clone(), named: absolute, ..Target::default() };
        }
        let named = path::normalize(&absolute);
        if !self.place.is_local() {
            return Target { path: named.clone(), named, ..Target::default() };
        }
        let is_removed = matches!(self.disk.get(&named), Some(Made::Gone(by)) if self.recorder.has_surely_run(*by));
        let follow_last =
            (follow == Follow::Yes && !is_removed) || matches!(word.as_bytes(), [.., b'/'] | [.., b'/', b'.']);
        // Most paths lie in the project, whose own path need not be walked again.
        let is_in_project = !self.disk.has_links() && absolute.starts_with(&self.machine.location.root);
        let plain = if is_in_project { self.machine.root() } else { "" };
        let resolved = self.machine.resolve(plain, &absolute, follow_last, &|at| self.disk.planned(at));
        let has_turned = resolved.turned_inside || (!path::is_absolute(word) && self.disk.was_climbed_to(self.cwd()));
        let climbed = has_turned && !self.machine.roots().iter().any(|root| path::is_within(&resolved.path, root));
        Target { fresh: self.disk.is_fresh(&resolved.path), path: resolved.path, named, climbed }
    }

    pub fn exists(&self, at: &str) -> bool {
        self.kind(at).is_some()
    }

    pub fn is_directory(&self, at: &str) -> bool {
        self.kind(at) == Some(FileKind::Directory)
    }

    /// What is at a resolved path by now, as far as we know.
    fn kind(&self, at: &str) -> Option<FileKind> {
        match self.disk.get(at) {
            Some(Made::Entry) => Some(FileKind::Directory),
            Some(Made::File(_)) => Some(FileKind::File),
            Some(Made::Link(_)) => Some(FileKind::Symlink),
            _ if !self.place.is_local() || !text::is_known(at) || self.disk.is_gone(at) => None,
            _ if path::is_root(at) => Some(FileKind::Directory),
            _ => self.machine.kind(at),
        }
    }

    /// Makes a directory the working one for the rest of this program's run.
    pub fn move_into(&mut self, word: &str) {
        let target = self.target(word, Follow::Yes);
        if target.climbed {
            self.disk.note_climb(target.path.clone());
        }
        self.dirs = self.dirs.moved_to(vec![target.path]);
    }

    /// The directories to try a command in. With no budget left, one unknown stands for all but the first and last.
    pub fn affordable_dirs(&self) -> Dirs {
        match &*self.dirs {
            [first, _, _, .., last] if self.budget.is_spent() => {
                let mut dirs = vec![first.clone(), Hole::Unknown.char().into(), last.clone()];
                dirs.dedup();
                self.dirs.moved_to(dirs)
            }
            _ => self.dirs.clone(),
        }
    }
}
