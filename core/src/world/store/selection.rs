//! What `undo` would restore.

use std::collections::BTreeSet;

use super::{
    Comparison, Content, Difference, Digest, HistoryEntry, KeptFile, KeptRef, KeptRefName, Stamp, Store, StoreFault,
    Viewpoint,
};
use crate::base::host::Host;
use crate::base::order;
use crate::base::path;
use crate::world::git::Repositories;
use crate::world::machine::Machine;

/// SQLite keeps a database's latest changes in these files beside it, and would replay them over a restored one.
pub const SQLITE_LOGS: [&str; 2] = ["-wal", "-journal"];
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// What a person asked for. Paths are absolute, with no symlink on the way to them.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub number: Option<u64>,
    /// Files or directories. None means all that the entry holds.
    pub paths: Vec<String>,
    /// A directory to put the files in, in place of where they were.
    pub to: Option<String>,
}

/// One file that is to be put back.
#[derive(Clone, Debug)]
pub struct Placement {
    pub number: u64,
    pub file: KeptFile,
    pub to: String,
    pub difference: Difference,
}

#[derive(Debug, Default)]
pub struct Selection {
    pub entries: Vec<HistoryEntry>,
    pub files: Vec<Placement>,
    pub refs: Vec<KeptRef>,
    /// Entries of which some or all could not be read.
    pub damaged: Vec<u64>,
    /// The paths that were asked for, of which there is no copy.
    pub unknown: Vec<String>,
}

impl Wanted {
    /// From absolute paths as they were typed.
    pub fn new(machine: &Machine<'_>, number: Option<u64>, paths: &[String], to: Option<&str>) -> Self {
        let mut real_paths = Vec::new();
        for at in paths {
            // A link may have taken the place of the file itself, which is then the one that is meant.
            real_paths
                .push(path::parent(at).map_or(at.clone(), |parent| path::join(&machine.real(parent), path::name(at))));
        }
        Self { number, paths: real_paths, to: to.map(|to| machine.real(to)) }
    }
}

impl Selection {
    pub fn new(store: &Store<'_>, viewpoint: &Viewpoint, wanted: &Wanted) -> Result<Self, StoreFault> {
        let mut search = Search::new(store, wanted);
        let numbers = match wanted.number {
            Some(number) => {
                store.is_marked()?;
                store.entry(number)?.kept().ok_or(StoreFault::NotACopy(number))?;
                vec![number]
            }
            None => store.numbers()?,
        };
        if wanted.paths.is_empty() {
            search.find(&numbers, |entry| wanted.number.is_some() || viewpoint.sees(entry), None);
        }
        for under in &wanted.paths {
            search.find(&numbers, |_| true, Some(under));
        }
        Ok(search.finish())
    }

    /// All that any of these requests could restore, where earlier steps may change which copy is the latest to differ.
    pub fn widest(store: &Store<'_>, viewpoint: &Viewpoint, wanted: &Wanted) -> Result<Self, StoreFault> {
        let mut search = Search::new(store, wanted);
        let numbers = wanted.number.map_or_else(|| store.numbers(), |number| Ok(vec![number]))?;
        for entry in numbers.into_iter().filter_map(|number| store.entry(number).ok()) {
            if wanted.number.is_some() || !wanted.paths.is_empty() || viewpoint.sees(&entry) {
                let mut files = search.files_of(&entry, None);
                files.retain(|file| {
                    wanted.paths.is_empty() || wanted.paths.iter().any(|under| path::is_within(&file.path, under))
                });
                search.take(&entry, files);
            }
        }
        Ok(search.finish())
    }
}

struct Search<'a> {
    store: &'a Store<'a>,
    wanted: &'a Wanted,
    comparison: Comparison<'a>,
    placed: BTreeSet<String>,
    selection: Selection,
}

impl<'a> Search<'a> {
    fn new(store: &'a Store<'a>, wanted: &'a Wanted) -> Self {
        let comparison = Comparison::new(store.host);
        Self { store, wanted, comparison, placed: BTreeSet::new(), selection: Selection::default() }
    }

    /// Takes the first copy that differs from the disk, or else the first of all.
    fn find(&mut self, numbers: &[u64], is_in_view: impl Fn(&HistoryEntry) -> bool, under: Option<&str>) {
        let mut first = None;
        for &number in numbers {
            let entry = match self.store.entry(number) {
                // After an `undo` that was cut short, the next is to finish its work and not take it back.
                Ok(entry) if self.wanted.number.is_none() && self.store.is_unfinished_undo(&entry) => continue,
                Ok(entry) if entry.kept().is_some() && is_in_view(&entry) => entry,
                Err(StoreFault::Damaged(_) | StoreFault::Unreadable) => {
                    self.selection.damaged.push(number);
                    continue;
                }
                _ => continue,
            };
            let files = self.files_of(&entry, under);
            let refs = if under.is_none() && self.wanted.to.is_none() { self.lost_refs(&entry) } else { Vec::new() };
            let mut differs =
                |file: &KeptFile| self.comparison.difference(file, entry.time, &file.path) != Difference::Same;
            // What a damaged list held may be just what was lost, so an older copy must not stand in for it.
            let is_damaged = under.is_none() && self.selection.damaged.contains(&number);
            if is_damaged || !refs.is_empty() || files.iter().any(&mut differs) {
                self.selection.refs.extend(refs);
                return self.take(&entry, files);
            }
            if first.is_none() && !files.is_empty() {
                first = Some((entry, files));
            }
        }
        match first {
            Some((entry, files)) => self.take(&entry, files),
            None => self.selection.unknown.extend(under.map(String::from)),
        }
    }

    fn files_of(&mut self, entry: &HistoryEntry, under: Option<&str>) -> Vec<KeptFile> {
        let mut files = Vec::new();
        for list in entry.kept().into_iter().flat_map(|kept| &kept.lists) {
            match self.store.list(list) {
                Some(listed) => files.extend(listed),
                None => self.selection.damaged.push(entry.number),
            }
        }
        let is_log_of =
            |file: &str, database: &str| file.strip_prefix(database).is_some_and(|end| SQLITE_LOGS.contains(&end));
        files.retain(|file| {
            under.is_none_or(|under| path::is_within(&file.path, under) || is_log_of(&file.path, under))
        });
        files
    }

    fn lost_refs(&self, entry: &HistoryEntry) -> Vec<KeptRef> {
        let refs = entry.kept().into_iter().flat_map(|kept| &kept.refs);
        refs.filter(|kept| !kept.is_in_place(self.store.host)).cloned().collect()
    }

    fn take(&mut self, entry: &HistoryEntry, mut files: Vec<KeptFile>) {
        files.extend(self.emptied_logs(entry, &files));
        for file in files {
            let to = self.destination(entry, &file.path);
            let difference = self.comparison.difference(&file, entry.time, &to);
            if difference != Difference::Same && self.placed.insert(to.clone()) {
                self.selection.files.push(Placement { number: entry.number, file, to, difference });
            }
        }
        if self.selection.entries.iter().all(|taken| taken.number != entry.number) {
            self.selection.entries.push(entry.clone());
        }
    }

    /// An empty file for each log that a database has gained since it was kept.
    fn emptied_logs(&self, entry: &HistoryEntry, files: &[KeptFile]) -> Vec<KeptFile> {
        let host = self.store.host;
        let mut logs = Vec::new();
        for file in files {
            let Content::File { hash, .. } = &file.content else { continue };
            for log in SQLITE_LOGS.map(|end| format!("{}{end}", file.path)) {
                let has_gained = host.stat(&self.destination(entry, &log)).is_ok_and(|found| found.size > 0)
                    && files.iter().all(|other| other.path != log);
                let head = || host.read(&self.store.on(super::Shelf::Objects, hash), 0, SQLITE_MAGIC.len());
                if has_gained && head().is_ok_and(|head| head == SQLITE_MAGIC) {
                    let content = Content::File { hash: Digest::of(&[]), size: 0 };
                    logs.push(KeptFile { path: log, content, mode: file.mode, stamp: Stamp::default() });
                }
            }
        }
        logs
    }

    fn destination(&self, entry: &HistoryEntry, original: &str) -> String {
        let Some(directory) = &self.wanted.to else { return original.into() };
        path::join(directory, path::relative_to(original, &entry.project).unwrap_or(path::split_root(original).1))
    }

    fn finish(mut self) -> Selection {
        order::sort(&mut self.selection.damaged);
        self.selection.damaged.dedup();
        // A directory comes before what is in it.
        order::sort_by(&mut self.selection.files, |one, other| one.to.cmp(&other.to));
        self.selection
    }
}

impl KeptRef {
    /// The name that a branch gets back where its own has been taken since.
    pub fn spare_name(&self, branch: &str) -> String {
        format!("{branch}-{}", self.commit.get(..7).unwrap_or_default())
    }

    fn is_in_place(&self, host: &dyn Host) -> bool {
        let Some(repository) = Repositories::default().at(host, &self.work_tree) else { return false };
        match &self.name {
            KeptRefName::Stash(_) => repository.stashes(host).iter().any(|stash| stash.id.to_string() == self.commit),
            KeptRefName::Branch(branch) => [branch.clone(), self.spare_name(branch)].iter().any(|name| {
                repository
                    .refs
                    .resolve(host, &format!("refs/heads/{name}"))
                    .is_some_and(|id| id.to_string() == self.commit)
            }),
        }
    }
}
