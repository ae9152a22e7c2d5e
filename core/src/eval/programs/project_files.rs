//! The files of code that a program is made of, and how far each is vouched for.

use std::cell::RefCell;

use super::disguises::says_yes_in_code;
use crate::base::host::FileKind;
use crate::base::{path, text};
use crate::catalog::libraries::scripts::{INSTALLED_DIRECTORIES, INSTALLED_ROOTS};
use crate::eval::code::{File, Files, Source, Standing};
use crate::eval::process::Process;
use crate::facts::effects::{Action, Hazard, Target};
use crate::world::git::Pathspec;
use crate::world::machine::Machine;

/// A settled file that is longer is a bundle or a program of its own, and is not read.
const MAX_SETTLED_BYTES: u64 = 256 << 10;

/// The interpreter asks for files and for variables while it runs, and both come from the one process.
pub struct ProjectFiles<'p, 'm>(RefCell<&'p mut Process<'m>>);

impl<'p, 'm> ProjectFiles<'p, 'm> {
    pub fn new(process: &'p mut Process<'m>) -> Self {
        Self(RefCell::new(process))
    }

    pub fn variable(&self, name: &str) -> String {
        self.0.borrow().variable(name)
    }
}

impl Files for ProjectFiles<'_, '_> {
    fn kind(&self, path: &str) -> Option<FileKind> {
        let process = self.0.borrow();
        let exists = process.place.is_local() && process.exists(path);
        exists.then(|| if process.is_directory(path) { FileKind::Directory } else { FileKind::File })
    }

    fn source(&self, path: &str) -> Option<Source> {
        if self.kind(path)? == FileKind::Directory {
            return None;
        }
        let mut process = self.0.borrow_mut();
        let source = script_at(&mut process, path)?;
        if source.file.standing == Standing::Draft && says_yes_in_code(&source.text) {
            process.record(Action::Hazard(Hazard::GuardChange, Vec::new()));
        }
        Some(source)
    }

    fn note_steps(&self, steps: usize) {
        self.0.borrow_mut().pay(steps);
    }
}

/// The script at an absolute path. Where one that is not settled cannot be read, that is recorded.
pub fn script_at(process: &mut Process<'_>, named: &str) -> Option<Source> {
    let machine = process.machine;
    let is_written = process.disk.get(named).is_some();
    let file = if is_written { named.into() } else { machine.real(named) };
    let standing = if !is_written && is_settled(machine, &file) { Standing::Settled } else { Standing::Draft };
    if standing == Standing::Settled && machine.host.stat(&file).ok()?.size > MAX_SETTLED_BYTES {
        return None;
    }
    match process.source_text(&Target { path: file.clone(), ..Target::default() }) {
        Ok(passed) => {
            let text = process.with_file_text(&passed).map_or(passed, |(_, text)| text);
            process.check_provenance(&text);
            process.affords_code(&file, &text).then_some(Source { file: File { path: Some(file), standing }, text })
        }
        Err(why) => {
            if standing == Standing::Draft {
                process.unknown(&format!("the script {named} ({why})"));
            }
            None
        }
    }
}

fn is_settled(machine: &Machine<'_>, file: &str) -> bool {
    let is_installed = file.split('/').any(|name| INSTALLED_DIRECTORIES.contains(&name))
        || (INSTALLED_ROOTS.iter().any(|root| path::is_within(file, root)) && machine.root_of(file).is_none());
    is_installed || (text::is_known(file) && is_committed(machine, file) == Some(true))
}

fn is_committed(machine: &Machine<'_>, file: &str) -> Option<bool> {
    let repository = machine.repositories.around(machine.host, path::parent(file)?)?;
    let name = path::relative_to(file, repository.work_tree())?;
    if !repository.tracks(machine.host, name).ok()? {
        return Some(false);
    }
    let changes = repository.changes(machine.host, &Pathspec::under(name)).ok()?;
    Some(changes.values().all(|change| !change.edited && !change.staged))
}
