//! From a call's effects to the places where something might be destroyed.

use std::collections::BTreeSet;

use super::Threat;
use crate::base::host::FileKind;
use crate::base::path;
use crate::base::text::{self, Hole, pattern};
use crate::facts::effects::{Action, Class, Command, Deleting, Facts, Place, Target, Writing};
use crate::loss::rebuildable;
use crate::world::git::{Operation, Step};
use crate::world::machine::{Machine, Zone};

pub enum Danger<'a> {
    /// An absolute path, which may hold holes.
    Files {
        pattern: String,
        threat: Threat,
        breadth: Breadth,
    },
    /// Code that cannot be read runs in the workspace with this root.
    Project(String),
    /// Git brings another commit's files into the workspace with this root, over any ignored ones.
    Ignored(String),
    Git {
        command: usize,
        operation: &'a Operation,
        threat: Threat,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// What the pattern matches, but not what lies in a directory that it matches.
    Itself,
    Tree,
}

/// Named losses come first, so that they have first call on the budget for looking at files.
pub fn of<'a>(machine: &Machine<'_>, facts: &'a Facts) -> Vec<Danger<'a>> {
    let mut found = Dangers {
        machine,
        files: BTreeSet::new(),
        projects: BTreeSet::new(),
        checkouts: BTreeSet::new(),
        git: Vec::new(),
        moves: Vec::new(),
    };
    let mut builds: Vec<bool> = Vec::with_capacity(facts.commands.len());
    for (index, command) in facts.commands.iter().enumerate() {
        let is_in_build = command.parent.and_then(|parent| builds.get(parent)) == Some(&true);
        let is_build = is_in_build || command.actions().any(|action| *action == Action::Build);
        builds.push(is_build);
        if !is_build && cannot_be_read(command) {
            found.project_around(&command.cwd);
        }
        // `undo` keeps what it replaces by itself.
        if command.actions().all(|action| *action != Action::Restore) {
            for effect in command.effects.iter().filter(|effect| effect.place == Place::Local) {
                found.note(index, command, &effect.action);
            }
        }
    }
    let (possible, named): (Vec<_>, Vec<_>) =
        found.files.into_iter().partition(|(_, threat, _)| *threat == Threat::Possible);
    let files = |(pattern, threat, breadth)| Danger::Files { pattern, threat, breadth };
    let precautions = possible.into_iter().map(files).chain(found.projects.into_iter().map(Danger::Project));
    named
        .into_iter()
        .map(files)
        .chain(found.git)
        .chain(precautions)
        .chain(found.checkouts.into_iter().map(Danger::Ignored))
        .collect()
}

fn cannot_be_read(command: &Command) -> bool {
    let mut local = command.effects.iter().filter(|effect| effect.place == Place::Local);
    // A script is read as well as it can be, which is less well than a command.
    let is_in_script = command.file.is_some() && command.class() > Class::SafeRead;
    local.any(|effect| matches!(effect.action, Action::Unknown(_) | Action::Change))
        || (command.place == Place::Local && (command.unrecognised.is_some() || is_in_script))
}

struct Dangers<'a, 'm> {
    machine: &'m Machine<'m>,
    files: BTreeSet<(String, Threat, Breadth)>,
    projects: BTreeSet<String>,
    checkouts: BTreeSet<String>,
    git: Vec<Danger<'a>>,
    /// What earlier steps have moved, and where to. It is lost if a later step destroys it there.
    moves: Vec<Move<'a>>,
}

struct Move<'a> {
    from: &'a Target,
    to: &'a str,
    /// The write that is the move itself has been seen.
    has_arrived: bool,
}

/// Past this many moves that are still being followed, what is moved is simply kept.
const MAX_MOVES: usize = 256;

impl<'a> Dangers<'a, '_> {
    fn note(&mut self, index: usize, command: &Command, action: &'a Action) {
        match action {
            Action::Delete(from, Deleting::Move { to }) => {
                self.endanger_moved(command, &from.path, Threat::Possible);
                let stays_in_sight = text::is_known(to) && self.machine.root_of(to).is_some();
                if stays_in_sight && self.moves.len() < MAX_MOVES {
                    self.moves.push(Move { from, to, has_arrived: false });
                } else {
                    self.target(command, from, Threat::Possible, Breadth::Tree);
                }
            }
            Action::Delete(target, deleting) => {
                self.endanger_moved(command, &target.path, Threat::Deleted);
                match deleting {
                    Deleting::File => self.target(command, target, Threat::Deleted, Breadth::Itself),
                    // It deletes only what its source lacks, which is not known.
                    Deleting::Mirror => self.target(command, target, Threat::Replaced, Breadth::Tree),
                    _ => self.target(command, target, Threat::Deleted, Breadth::Tree),
                }
            }
            Action::Write(target, Writing::Replace | Writing::Edit | Writing::FromTemplate) => {
                match self.moves.iter_mut().find(|moved| !moved.has_arrived && moved.to == target.path) {
                    Some(moved) => {
                        let from = moved.from;
                        moved.has_arrived = true;
                        let displaced =
                            self.take_moves(|other| other.to == target.path && !std::ptr::eq(other.from, from));
                        displaced
                            .into_iter()
                            .for_each(|from| self.target(command, from, Threat::Replaced, Breadth::Tree));
                    }
                    None => self.endanger_moved(command, &target.path, Threat::Replaced),
                }
                match self.machine.kind(&target.path) {
                    Some(FileKind::Directory) => self.inside(command, target),
                    _ => self.target(command, target, Threat::Replaced, Breadth::Itself),
                }
            }
            Action::Write(target, Writing::Inside) => {
                self.endanger_moved(command, &target.path, Threat::Possible);
                self.inside(command, target);
            }
            Action::Git(operation) => {
                let threat = if operation.is_destructive() && !matches!(operation.step, Step::Overwrite(_)) {
                    Threat::Deleted
                } else {
                    Threat::Replaced
                };
                self.git.push(Danger::Git { command: index, operation, threat });
                let root = self.machine.root_of(&operation.site.directory).filter(|root| !self.is_too_wide(root));
                if let (Step::Switch | Step::Advance, Some(root)) = (&operation.step, root) {
                    self.checkouts.insert(root.into());
                }
                if matches!(operation.step, Step::Overwrite(_) | Step::Clean(_)) {
                    let moved = self.take_moves(|_| true);
                    moved.into_iter().for_each(|from| self.target(command, from, Threat::Possible, Breadth::Tree));
                }
            }
            _ => {}
        }
    }

    /// Keeps, where it lies now, whatever an earlier step moves to a place that this one destroys.
    fn endanger_moved(&mut self, command: &Command, destroyed: &str, threat: Threat) {
        let known = known_part(destroyed);
        for from in self.take_moves(|moved| path::is_within(moved.to, known) || path::is_within(known, moved.to)) {
            self.target(command, from, threat, Breadth::Tree);
        }
    }

    fn take_moves(&mut self, is_hit: impl Fn(&Move<'a>) -> bool) -> Vec<&'a Target> {
        self.moves.extract_if(.., |moved| is_hit(moved)).map(|moved| moved.from).collect()
    }

    /// Files that cannot be named are written under a directory.
    fn inside(&mut self, command: &Command, directory: &Target) {
        if self.machine.root_of(&directory.path) == Some(&directory.path) {
            self.project(&directory.path);
        } else {
            self.target(command, directory, Threat::Possible, Breadth::Tree);
        }
    }

    fn target(&mut self, command: &Command, target: &Target, threat: Threat, breadth: Breadth) {
        let (machine, at) = (self.machine, target.path.as_str());
        let zone = machine.zone(target);
        let is_picked_output =
            !text::is_known(at) && (rebuildable::is_file(at) || rebuildable::is_always_output(path::name(at)));
        if matches!(zone, Zone::Scratch | Zone::HarmlessDevice) || Hole::Fresh.is_in(at) || is_picked_output {
            return;
        }
        let known = known_part(at);
        if zone == Zone::Unknown || (text::has_opaque(at) && machine.root_of(known) == Some(known)) {
            return self.project_around(if zone == Zone::Unknown { &command.cwd } else { known });
        }
        let is_computed = !text::holes(at).all(Hole::is_wildcard);
        let threat = if is_computed { Threat::Possible } else { threat };
        if threat > Threat::Possible || !self.is_too_wide(known) {
            let breadth = if text::has_opaque(at) { Breadth::Tree } else { breadth };
            self.files.insert((at.into(), threat, breadth));
        }
    }

    fn project_around(&mut self, directory: &str) {
        let machine = self.machine;
        self.project(machine.root());
        if let Some(root) = machine.root_of(directory) {
            self.project(root);
        }
    }

    fn project(&mut self, root: &str) {
        if !self.projects.contains(root) && !self.is_too_wide(root) {
            self.projects.insert(root.into());
        }
    }

    /// No precaution takes in a whole home or drive.
    fn is_too_wide(&self, directory: &str) -> bool {
        path::is_root(directory) || self.machine.home().is_some_and(|home| path::is_within(home, directory))
    }
}

/// The deepest path in a pattern that has no holes.
pub fn known_part(pattern: &str) -> &str {
    path::ancestors(pattern).find(|above| text::is_known(above)).unwrap_or_default()
}

/// Whether the pattern may stand for this very path.
pub fn is_match(pattern: &str, file: &str) -> bool {
    if Hole::AnyDepth.is_in(pattern) {
        let name = path::name(pattern);
        Hole::AnyDepth.is_in(name) || pattern::matches(&name.to_lowercase(), &path::name(file).to_lowercase())
    } else {
        path::components(pattern).count() == path::components(file).count()
    }
}

/// Whether a wildcard at the start of a name stands for a leading dot.
pub fn is_dotted_match(pattern: &str, file: &str) -> bool {
    let mut names = path::components(pattern).zip(path::components(file));
    !Hole::AnyDepth.is_in(pattern)
        && names.any(|(wanted, name)| wanted.starts_with(text::is_hole) && name.starts_with('.'))
}

pub fn may_hold_match(pattern: &str, directory: &str) -> bool {
    Hole::AnyDepth.is_in(pattern) || path::components(directory).count() < path::components(pattern).count()
}
