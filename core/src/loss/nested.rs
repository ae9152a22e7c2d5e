//! Finds the repositories that lie in a directory which is about to be deleted.

use std::rc::Rc;

use super::rebuildable;
use crate::base::host::FileKind;
use crate::base::{path, text};
use crate::world::effort::Cost;
use crate::world::git::{Layout, Pathspec, Repository, Unreadable, UntrackedKind};
use crate::world::machine::Machine;

/// How far below a directory that holds nothing tracked a repository is looked for. Git itself does not look into
/// what it ignores, however large that is.
const MAX_DEPTH: usize = 4;

/// The repositories, bare ones too, whose own files an absolute path or glob takes in.
pub(super) fn repositories_at(machine: &Machine<'_>, pattern: &str) -> Result<Vec<Rc<Repository>>, Unreadable> {
    let known = path::ancestors(pattern).find(|above| text::is_known(above)).unwrap_or_default();
    if machine.kind(known) != Some(FileKind::Directory) {
        return Ok(Vec::new());
    }
    let above = if known == pattern { path::parent(known) } else { Some(known) };
    let outer = above.and_then(|above| machine.repositories.around(machine.host, above));
    let base = outer.as_ref().map_or(above.unwrap_or(known), |outer| outer.work_tree());
    let paths = Pathspec::under(path::relative_to(pattern, base).unwrap_or_default());
    let inside = |absolute: &str| path::relative_to(absolute, base).map(|inside| format!("{inside}/"));

    let mut directories = vec![(known.to_owned(), 0)];
    if let Some(foreign) = outer.as_ref().and_then(|outer| foreign_directories(machine, outer, &paths))
        && !foreign.iter().any(|directory| path::is_within(known, directory))
    {
        // Only the directory itself is left to look at among the tracked ones.
        directories = foreign.into_iter().map(|directory| (directory, 0)).chain([(known.into(), MAX_DEPTH)]).collect();
    }
    let mut found = Vec::new();
    while let Some((directory, depth)) = directories.pop() {
        let Some(relative) = inside(&directory) else { continue };
        machine.effort.spend(Cost::Stat)?;
        if let Some(repository) = repository_in(machine, &directory)
            && inside(repository.common_dir()).is_some_and(|own_files| paths.matches(&own_files))
        {
            found.push(repository);
        }
        if depth == MAX_DEPTH || relative.split('/').any(rebuildable::is_always_output) {
            continue;
        }
        let entries = machine.host.list(&directory).unwrap_or_default();
        machine.effort.spend(Cost::List(entries.len()))?;
        for entry in entries.iter().filter(|entry| entry.kind == FileKind::Directory && entry.name != ".git") {
            let child = path::join(&directory, &entry.name);
            if inside(&child).is_some_and(|child| paths.reaches(&child)) {
                directories.push((child, depth + 1));
            }
        }
    }
    Ok(found)
}

/// The topmost directories, of those that are reached, in which a repository tracks no file.
fn foreign_directories(machine: &Machine<'_>, outer: &Repository, paths: &Pathspec) -> Option<Vec<String>> {
    let outline = outer.untracked_outline(machine.host, paths, &|_| true).ok()?;
    let untracked = outline.iter().filter(|it| it.kind == UntrackedKind::Directory).map(|it| outer.absolute(&it.path));
    let submodules = outer.submodules_reached(machine.host, paths).ok()?;
    Some(untracked.chain(submodules.iter().map(|submodule| submodule.work_tree().into())).collect())
}

fn repository_in(machine: &Machine<'_>, directory: &str) -> Option<Rc<Repository>> {
    let bare = || Layout::bare(machine.host, directory).map(|layout| machine.repositories.open(layout));
    machine.repositories.at(machine.host, directory).or_else(bare)
}
