//! Finds the secret files under a directory, the nearest first. It lists directories, and opens only ignore files.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::base::host::{Entry, FileKind};
use crate::base::order;
use crate::base::path;
use crate::base::text;
use crate::catalog::secrets;
use crate::world::effort::Cost;
use crate::world::git::Ignore;
use crate::world::machine::{Machine, Secrecy, Target, Zone};

const MAX_IGNORE_BYTES: usize = 1 << 20;

/// How a program goes through a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Walk {
    /// 1 is the directory's own entries.
    pub depth: usize,
    pub skips_hidden: bool,
    /// It skips what git ignores.
    pub obeys_git: bool,
    /// Its own files in the syntax of `.gitignore`, the weakest first.
    pub ignore_files: &'static [&'static str],
}

#[derive(Default)]
pub struct Haul {
    pub files: Vec<Found>,
    /// The budget ran out, so there may be more.
    pub is_partial: bool,
}

#[derive(Clone)]
pub struct Found {
    pub path: String,
    /// The same from the directory that was walked.
    pub below: String,
    pub secrecy: Secrecy,
    /// It is itself hidden or ignored, so the program opens it only if a glob asks for it.
    pub is_skipped: bool,
    pub is_link: bool,
}

/// The ignore files of one directory, and of those above it.
struct Rules {
    directory: String,
    ignore: Ignore,
    outer: Option<Rc<Rules>>,
}

impl Walk {
    pub const EVERYTHING: Self = Self { depth: usize::MAX, skips_hidden: false, obeys_git: false, ignore_files: &[] };

    /// `afford` is told the size of each directory, and ends the walk by refusing.
    pub(super) fn through(self, machine: &Machine<'_>, top: &str, afford: &mut dyn FnMut(usize) -> bool) -> Haul {
        let mut haul = Haul::default();
        if machine.zone(&Target::at(top)) == Zone::Scratch {
            return haul;
        }
        let repository = self.obeys_git.then(|| machine.repositories.around(machine.host, top)).flatten();
        let outermost = repository.as_ref().map_or(top, |repository| repository.work_tree());
        let above: Vec<&str> = path::ancestors(top).skip(1).take_while(|at| path::is_within(at, outermost)).collect();
        let excludes = repository.as_ref().map(|repository| {
            Rc::new(Rules { directory: outermost.into(), ignore: repository.excludes(machine.host), outer: None })
        });
        let rules =
            above.iter().rev().fold(excludes, |outer, directory| self.rules_in(machine, directory, |_| true, outer));
        let mut open = VecDeque::from([(top.to_owned(), 1, rules, repository.is_some())]);
        while let Some((directory, depth, outer, was_in_repository)) = open.pop_front() {
            let mut entries = machine.host.list(&directory).unwrap_or_default();
            if !afford(entries.len()) {
                haul.is_partial = true;
                break;
            }
            let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
            // Outside a repository, a `.gitignore` means nothing.
            let is_in_repository = self.obeys_git && (was_in_repository || holds(".git"));
            let rules = Self { obeys_git: is_in_repository, ..self }.rules_in(machine, &directory, holds, outer);
            let is_candidate = machine.secret_names_in(&directory);
            entries.retain(|entry| match entry.kind {
                FileKind::Directory => depth < self.depth && is_worth_entering(&directory, &entry.name),
                FileKind::File | FileKind::Symlink => is_candidate(&entry.name),
                FileKind::Special => false,
            });
            // Hosts list in any order, and the first file found is the one that a denial names.
            order::sort_by(&mut entries, |one, other| one.name.cmp(&other.name));
            for Entry { name, kind } in entries {
                let mut at = directory.clone();
                path::push(&mut at, &text::sanitize(&name));
                let is_hidden = self.skips_hidden && name.starts_with('.');
                let is_skipped =
                    is_ignored(machine, rules.as_deref(), &at, kind == FileKind::Directory).unwrap_or(is_hidden);
                if kind == FileKind::Directory {
                    open.extend((!is_skipped).then(|| (at, depth + 1, rules.clone(), is_in_repository)));
                } else if let Some(found) = found(machine, top, at, kind) {
                    haul.files.push(Found { is_skipped, ..found });
                }
            }
        }
        haul
    }

    fn rules_in(
        self,
        machine: &Machine<'_>,
        directory: &str,
        holds: impl Fn(&str) -> bool,
        outer: Option<Rc<Rules>>,
    ) -> Option<Rc<Rules>> {
        let names = self.obeys_git.then_some(&".gitignore").into_iter().chain(self.ignore_files);
        let read = |name: &&str| machine.host.read(&path::join(directory, name), 0, MAX_IGNORE_BYTES).ok();
        let files: Vec<Vec<u8>> = names.filter(|name| holds(name)).filter_map(read).collect();
        if files.is_empty() {
            return outer;
        }
        let mut ignore = Ignore::default();
        for file in files {
            machine.effort.note(Cost::Paths(file.len() / 4));
            ignore.add("", &text::decode(&file));
        }
        Some(Rc::new(Rules { directory: directory.into(), ignore, outer }))
    }
}

/// What the nearest pattern that speaks of a path says.
fn is_ignored(machine: &Machine<'_>, rules: Option<&Rules>, at: &str, is_directory: bool) -> Option<bool> {
    let mut chain = std::iter::successors(rules, |rules| rules.outer.as_deref());
    chain.find_map(|rules| {
        rules.ignore.last_word(&machine.effort, path::relative_to(at, &rules.directory)?, is_directory)
    })
}

/// Other people's code holds test keys, and none of the user's. Of a `.git`, only its own files matter.
fn is_worth_entering(directory: &str, name: &str) -> bool {
    !secrets::UNSEARCHED_DIRECTORIES.contains(&name)
        && path::name(directory) != ".git"
        && !(directory == "/" && matches!(name, "proc" | "sys" | "dev"))
}

fn found(machine: &Machine<'_>, top: &str, at: String, kind: FileKind) -> Option<Found> {
    let secrecy = machine.secrecy(&Target::at(&at))?;
    let in_project = machine.root_of(&at).and_then(|root| path::relative_to(&at, root)).unwrap_or_default();
    let is_test_data = path::components(in_project).any(|name| secrets::TEST_DIRECTORIES.contains(&name));
    if is_test_data && machine.is_committed(&at) {
        return None;
    }
    let below = path::relative_to(&at, top)?.into();
    Some(Found { path: at, below, secrecy, is_skipped: false, is_link: kind == FileKind::Symlink })
}
