//! An agent's file tools, which have the same effects as the commands that they stand in for.

use super::search_tool::{SearchPattern, search};
use crate::base::text;
use crate::eval::process::{Process, unknown_from};
use crate::facts::effects::{Deleting, Facts, Reading, Writing};
use crate::parse::syntax::{Shell, Span};
use crate::world::machine::Machine;

/// What one of an agent's file tools does to a path, which is as the agent typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileAccess {
    Read(String),
    /// Shows matching lines of a file, or of the files under a directory that `glob` selects.
    Search {
        path: String,
        glob: Option<String>,
        /// With none, it shows every line.
        pattern: Option<SearchPattern>,
    },
    List(String),
    Write(String),
    /// Replaces one string.
    Edit(String),
    /// Changes any part of it.
    Patch(String),
    Delete(String),
    Move {
        from: String,
        to: String,
    },
}

impl std::fmt::Display for FileAccess {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Read(path) => write!(f, "read {path}"),
            Self::Search { path, glob: Some(glob), .. } => write!(f, "search {path} ({glob})"),
            Self::Search { path, glob: None, .. } => write!(f, "search {path}"),
            Self::List(path) => write!(f, "list {path}"),
            Self::Write(path) => write!(f, "write {path}"),
            Self::Edit(path) | Self::Patch(path) => write!(f, "edit {path}"),
            Self::Delete(path) => write!(f, "delete {path}"),
            Self::Move { from, to } => write!(f, "move {from} to {to}"),
        }
    }
}

pub fn evaluate_accesses(machine: &Machine<'_>, accesses: &[FileAccess]) -> Facts {
    let mut process = Process::new(machine, "", Shell::Bash);
    for access in accesses {
        process.begin_command(Vec::new(), Span::default());
        perform(&mut process, access);
    }
    process.finish()
}

fn perform(process: &mut Process<'_>, access: &FileAccess) {
    match access {
        FileAccess::Read(file) => show(process, &typed(process, file), Reading::Content),
        FileAccess::Search { path, glob, pattern } => {
            search(process, &typed(process, path), glob.as_deref(), pattern.as_ref())
        }
        FileAccess::List(directory) => drop(process.read(&typed(process, directory), Reading::Names)),
        FileAccess::Write(file) => process.write_content(&typed(process, file), Writing::Replace, &unknown_from("")),
        FileAccess::Edit(file) => drop(process.write(&typed(process, file), Writing::Amend)),
        FileAccess::Patch(file) => drop(process.write(&typed(process, file), Writing::Edit)),
        FileAccess::Delete(file) => process.delete(&typed(process, file), &Deleting::File),
        FileAccess::Move { from, to } => {
            process.rename(&typed(process, from), &typed(process, to), process.recorder.cause())
        }
    }
}

fn show(process: &mut Process<'_>, file: &str, reading: Reading) {
    let content = process.read_as(file, reading);
    process.emit(&content);
}

/// Some agents expand `~` themselves, so it is taken to mean home.
pub(super) fn typed(process: &Process<'_>, file: &str) -> String {
    let file = text::sanitize(file);
    match file.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
        Some(rest) => process.real_home() + rest,
        None if file == "-" || file.is_empty() => format!("./{file}"),
        None => file.into_owned(),
    }
}
