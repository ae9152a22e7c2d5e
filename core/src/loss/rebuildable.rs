//! Output that a build or an install brings back, and that is therefore never copied.
//!
//! These are asked only about what git does not track.

use crate::base::path;
use crate::world::machine::Machine;

knowledge!("rebuildable");

pub fn is_always_output(directory_name: &str) -> bool {
    DIRECTORIES.contains(&directory_name) || DIRECTORY_ENDINGS.iter().any(|ending| directory_name.ends_with(ending))
}

pub fn is_directory(machine: &Machine<'_>, directory: &str) -> bool {
    let name = path::name(directory);
    let is_ignored = || {
        let repository = machine.repositories.around(machine.host, path::parent(directory)?)?;
        let inside = path::relative_to(directory, repository.work_tree())?;
        Some(repository.is_ignored(machine.host, &format!("{inside}/.git")))
    };
    let is_marked = || MARKS.iter().any(|mark| machine.kind(&path::join(directory, mark)).is_some());
    is_always_output(name)
        || (IGNORED_DIRECTORIES.contains(&name) && is_ignored() == Some(true))
        || (MARKED_DIRECTORIES.contains(&name) && is_marked())
}

pub fn is_file(file: &str) -> bool {
    FILE_ENDINGS.iter().any(|ending| file.ends_with(ending))
}
