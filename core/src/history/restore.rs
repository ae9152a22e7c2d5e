//! Puts kept files back. It deletes nothing, follows no symlink, and first keeps whatever it replaces.

use std::collections::{BTreeMap, BTreeSet};

use super::keep::{Insistence, KeepFault, Keeper, Progress, Provenance};
use super::ledger::Ledger;
use super::refs;
use super::tidy::tidy_if_due;
use super::writer::{Writer, make_directories};
use crate::base::hash::HashMap;
use crate::base::host::{DiskError, FileError, FileKind, Metadata};
use crate::base::path;
use crate::judge::config::CopyLimits;
use crate::loss::{AtRisk, Endangered, Threat};
use crate::world::store::{Content, Difference, Digest, Occasion, Placement, Selection, Shelf, StoreFault};

/// A file is written under such a name beside its place, checked, and then renamed.
const UNFINISHED: &str = ".bashguard-undo-";
const ANY_DIRECTORY: u32 = 0o777;

#[derive(Debug, Default)]
pub struct Restoration {
    /// The entry that holds what was replaced.
    pub replaced: Option<u64>,
    /// Why each file was not restored, by its place in the selection.
    pub failed_files: BTreeMap<usize, String>,
    /// For each branch or stash, what it came back as, or why it did not.
    pub refs: Vec<Result<String, String>>,
}

/// Fails, having changed nothing, where what is there now cannot be kept.
pub fn restore(
    writer: &mut Writer<'_>,
    limits: &CopyLimits,
    provenance: &Provenance,
    selection: &Selection,
) -> Result<Restoration, KeepFault> {
    let (time, mut ledger) = (writer.disk.now(), Ledger::read(&writer.store));
    let present = what_is_replaced(writer, selection);
    let mut restoration = Restoration::default();
    if !present.files.is_empty() {
        match writer.create(&writer.store.undo_marker(time), &[]) {
            Ok(()) | Err(DiskError::Exists) => {}
            Err(error) => return Err(StoreFault::from(error).into()),
        }
        let mut keeper = Keeper { writer, ledger: &mut ledger, provenance, insistence: Insistence::Whole, time };
        restoration.replaced = keeper.keep(&present, Occasion::Undo)?.map(|receipt| receipt.number);
    }

    let was: HashMap<&str, Metadata> = present.files.iter().map(|file| (file.path.as_str(), file.found)).collect();
    let mut placer = Placer { writer, prepared: BTreeSet::new() };
    let mut progress = Progress::new(selection.files.iter().map(|placement| placement.file.size()));
    for (index, placement) in selection.files.iter().enumerate() {
        if let Err(why) = placer.place(placement, was.get(placement.to.as_str())) {
            restoration.failed_files.insert(index, why);
        }
        progress.advance(writer, placement.file.size());
    }
    // A directory that is read-only could not have been filled.
    for (index, placement) in selection.files.iter().enumerate().rev() {
        if let (Content::Directory, Some(mode)) = (&placement.file.content, placement.file.mode)
            && !restoration.failed_files.contains_key(&index)
        {
            _ = writer.disk.set_mode(&placement.to, mode);
        }
    }
    restoration.refs = selection.refs.iter().map(|kept| refs::restore(writer, kept)).collect();
    if !present.files.is_empty() {
        _ = writer.disk.remove(&writer.store.undo_marker(time));
        tidy_if_due(writer, &ledger, limits);
    }
    Ok(restoration)
}

fn what_is_replaced(writer: &Writer<'_>, selection: &Selection) -> AtRisk {
    let changed = selection.files.iter().filter(|placement| placement.difference == Difference::Changed);
    let files = changed.filter_map(|Placement { to, .. }| {
        let found = writer.store.host.stat(to).ok()?;
        Some(Endangered { path: to.clone(), found, threat: Threat::Replaced, is_required: true })
    });
    AtRisk { files: files.collect(), ..AtRisk::default() }
}

struct Placer<'a> {
    writer: &'a Writer<'a>,
    /// The directories that are there, and are free of what an earlier `undo` left.
    prepared: BTreeSet<&'a str>,
}

impl<'a> Placer<'a> {
    /// `was` is what lay at the place when it was kept. An error completes "… was not restored, because".
    fn place(&mut self, placement: &'a Placement, was: Option<&Metadata>) -> Result<(), String> {
        let Placement { file, to, difference, .. } = placement;
        let (host, disk) = (self.writer.store.host, self.writer.disk);
        if let Difference::Blocked(obstacle) = difference {
            return Err(obstacle.to_string());
        }
        if file.content == Content::Directory {
            return self.prepare(to);
        }
        let directory = path::parent(to).unwrap_or(to);
        self.prepare(directory)?;
        let unfinished = format!("{}/{UNFINISHED}{}", directory.trim_end_matches('/'), disk.random());
        let finish = || match (host.stat(to), was) {
            (Err(FileError::Missing), _) => disk.rename(&unfinished, to).map_err(|error| error.to_string()),
            (Ok(now), Some(was)) if now == *was => disk.rename(&unfinished, to).map_err(|error| error.to_string()),
            _ => Err("it changed in the meantime".into()),
        };
        self.write(placement, &unfinished).and_then(|()| finish()).inspect_err(|_| _ = disk.remove(&unfinished))
    }

    fn write(&self, Placement { file, .. }: &Placement, at: &str) -> Result<(), String> {
        const DAMAGED: &str = "its copy is damaged";
        let (store, disk) = (&self.writer.store, self.writer.disk);
        let refused = |error: DiskError| error.to_string();
        match &file.content {
            Content::Directory => return Ok(()),
            Content::Symlink(target) => return disk.symlink(at, target).map_err(refused),
            Content::File { size: 0, .. } => disk.create(at, &[]).map_err(refused)?,
            Content::File { hash, size } => {
                let object = store.on(Shelf::Objects, hash);
                if !store.host.stat(&object).is_ok_and(|found| found.kind == FileKind::File && found.size == *size) {
                    return Err(DAMAGED.into());
                }
                disk.copy(&object, at).map_err(refused)?;
                if !Digest::of_file(store.host, at).is_ok_and(|(written, _)| written == *hash) {
                    return Err(DAMAGED.into());
                }
            }
        }
        file.mode.map_or(Ok(()), |mode| disk.set_mode(at, mode)).map_err(refused)
    }

    fn prepare(&mut self, directory: &'a str) -> Result<(), String> {
        if self.prepared.contains(directory) {
            return Ok(());
        }
        let (host, disk) = (self.writer.store.host, self.writer.disk);
        // One of the files that were just restored may be a link on the way here.
        let is_link = |at: &&str| host.stat(at).is_ok_and(|found| found.kind == FileKind::Symlink);
        if let Some(link) = path::ancestors(directory).take_while(|at| !self.prepared.contains(at)).find(is_link) {
            return Err(format!("{link} is now a symlink"));
        }
        match host.list(directory) {
            Ok(entries) => {
                let is_leftover =
                    |name: &str| name.strip_prefix(UNFINISHED).is_some_and(|rest| rest.parse::<u64>().is_ok());
                for entry in entries.iter().filter(|entry| is_leftover(&entry.name)) {
                    _ = disk.remove(&path::join(directory, &entry.name));
                }
            }
            Err(_) => make_directories(disk, directory, ANY_DIRECTORY).map_err(|error| error.to_string())?,
        }
        self.prepared.insert(directory);
        Ok(())
    }
}
