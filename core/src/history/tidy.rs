//! Keeps the store within its limits. Whoever adds an entry tidies afterwards, where that is due.
//!
//! Another hook may be about to rely on an object that looks unused. So an object is first moved to the trash, and is
//! deleted only if no entry has come to need it by then. That hook, in turn, looks for its objects once more after it
//! has written its entry. Whichever of them comes second sees the other's work.

use std::collections::BTreeSet;

use super::ledger::Ledger;
use super::writer::{Writer, room_for};
use crate::base::hash::HashMap;
use crate::base::host::{Disk, DiskError};
use crate::base::order;
use crate::judge::config::CopyLimits;
use crate::world::store::{Content, Digest, HistoryEntry, Occasion, Shelf, Store, StoreFault};

pub const HOUR: u64 = 60 * 60 * 1000;
pub const DAY: u64 = 24 * HOUR;
pub const MEBIBYTE: u64 = 1 << 20;

/// A fault here loses nothing, and the next entry brings another try.
pub fn tidy_if_due(writer: &Writer<'_>, ledger: &Ledger, limits: &CopyLimits) {
    let now = writer.disk.now();
    let summary = match ledger.last_tidied() {
        Some(tidied) if now.abs_diff(tidied) < DAY && ledger.room() <= capacity(limits) => {
            ledger.is_long().then(|| ledger.summary(tidied, ledger.room()))
        }
        _ => tidy(writer, limits, now).ok().map(|room| Ledger::read(&writer.store).summary(now, room)),
    };
    if let Some(summary) = summary {
        _ = writer.replace(&writer.store.file(Ledger::FILE), summary.as_bytes());
    }
}

pub fn capacity(limits: &CopyLimits) -> u64 {
    limits.max_megabytes.saturating_mul(MEBIBYTE)
}

/// Gives the room that is still taken.
fn tidy(writer: &Writer<'_>, limits: &CopyLimits, now: u64) -> Result<u64, StoreFault> {
    let store = &writer.store;
    empty_trash_back(writer);
    let oldest = now.saturating_sub(limits.max_days.saturating_mul(DAY));
    let mut entries = Vec::new();
    for number in store.numbers()? {
        match store.entry(number) {
            Ok(entry) => entries.push(entry),
            Err(StoreFault::Unreadable) => return Err(StoreFault::Unreadable),
            Err(_) => remove_if_older(writer, &store.on(Shelf::Entries, number), oldest),
        }
    }
    let mut usage = Usage::new(store);
    entries.iter().for_each(|entry| usage.add(entry));

    let newest = entries.first().map(|entry| entry.number);
    let is_precaution = |entry: &HistoryEntry| entry.kept().is_some_and(|kept| kept.occasion == Occasion::Precaution);
    order::sort_by_key(&mut entries, |entry| (entry.time >= oldest, !is_precaution(entry), entry.number));
    // Going well under the limit spares the next few entries from doing this again.
    let (is_over, goal) = (usage.room > capacity(limits), capacity(limits) / 10 * 9);
    let mut surviving = BTreeSet::new();
    for entry in &entries {
        let must_go = entry.time < oldest
            || usage.room > capacity(limits)
            || (is_over && usage.room > goal && is_precaution(entry));
        // Another process may be evicting the same entries.
        let remove =
            || matches!(writer.disk.remove(&store.on(Shelf::Entries, entry.number)), Ok(()) | Err(DiskError::Missing));
        if must_go && Some(entry.number) != newest && remove() {
            usage.remove(entry);
        } else {
            surviving.insert(entry.number);
        }
    }

    let mut unused = Vec::new();
    for hash in store.names(Shelf::Objects)?.into_iter().filter_map(|name| Digest::try_from(name).ok()) {
        let is_unused = match usage.holders.get(&hash) {
            Some(&(holders, _)) => holders == 0,
            // Its entry may still be on the way.
            None => is_older(store, &store.on(Shelf::Objects, &hash), now.saturating_sub(HOUR)),
        };
        if is_unused {
            unused.push(hash);
        }
    }
    delete_objects(writer, unused, &surviving)?;
    for (shelf, age) in [(Shelf::Unfinished, HOUR), (Shelf::Waiting, DAY), (Shelf::Yeses, 2 * DAY)] {
        for name in store.names(shelf)? {
            remove_if_older(writer, &store.on(shelf, name), now.saturating_sub(age));
        }
    }
    Ok(usage.room)
}

/// Empties the store. The numbers go on from where they were, so that none means two things.
pub fn clear(writer: &Writer<'_>) -> Result<u64, StoreFault> {
    let (store, ledger) = (&writer.store, Ledger::read(&writer.store));
    let count = store.numbers()?.len() as u64;
    for shelf in Shelf::ALL.into_iter().filter(|shelf| *shelf != Shelf::Objects) {
        for name in store.names(shelf)? {
            writer.disk.remove(&store.on(shelf, name))?;
        }
    }
    let objects = store.names(Shelf::Objects)?.into_iter().filter_map(|name| Digest::try_from(name).ok());
    delete_objects(writer, objects.collect(), &BTreeSet::new())?;
    writer.replace(&store.file(Ledger::FILE), ledger.summary(writer.disk.now(), 0).as_bytes())?;
    Ok(count)
}

/// `counted` are the entries that are known not to need them.
fn delete_objects(writer: &Writer<'_>, unused: Vec<Digest>, counted: &BTreeSet<u64>) -> Result<(), StoreFault> {
    let (store, mark) = (&writer.store, writer.disk.random());
    let in_trash = |hash: &Digest| store.on(Shelf::Trash, format_args!("{hash}.{mark}"));
    let total = unused.len();
    let mut trashed = Vec::new();
    for (done, hash) in unused.into_iter().enumerate() {
        if done % 256 == 255 {
            writer.disk.progress((done * 100 / total) as u8);
        }
        if writer.move_to(&store.on(Shelf::Objects, &hash), &in_trash(&hash)).is_ok() {
            trashed.push(hash);
        }
    }
    let newer = store.numbers()?.into_iter().filter(|number| !counted.contains(number));
    let mut needed = Usage::new(store);
    for entry in newer.filter_map(|number| store.entry(number).ok()) {
        // Its lists must be back before they can be read.
        for list in entry.kept().into_iter().flat_map(|kept| kept.all_lists()) {
            _ = writer.disk.rename(&in_trash(list), &store.on(Shelf::Objects, list));
        }
        needed.add(&entry);
    }
    for hash in trashed {
        if needed.is_incomplete || needed.holders.contains_key(&hash) {
            _ = writer.disk.rename(&in_trash(&hash), &store.on(Shelf::Objects, &hash));
        } else {
            _ = writer.disk.remove(&in_trash(&hash));
        }
    }
    writer.disk.progress(100);
    Ok(())
}

/// Mends what a process that was killed while it tidied may have left.
pub fn recover(store: &Store<'_>, disk: &dyn Disk) {
    if store.is_marked() == Ok(true)
        && let Ok(writer) = Writer::open(store.clone(), disk)
    {
        empty_trash_back(&writer);
    }
}

/// Puts back what a killed process left in the trash. That is always safe.
pub fn empty_trash_back(writer: &Writer<'_>) {
    let store = &writer.store;
    for name in store.names(Shelf::Trash).unwrap_or_default() {
        if let Some(Ok(hash)) = name.split('.').next().map(|hash| Digest::try_from(hash.to_owned())) {
            _ = writer.move_to(&store.on(Shelf::Trash, &name), &store.on(Shelf::Objects, hash));
        }
    }
}

fn is_older(store: &Store<'_>, at: &str, time: u64) -> bool {
    // A clone keeps its original's time of modification.
    let seconds = store.host.stat(at).map(|found| found.changed.unwrap_or(found.modified).seconds);
    seconds.is_ok_and(|seconds| seconds < (time / 1000).cast_signed())
}

fn remove_if_older(writer: &Writer<'_>, at: &str, time: u64) {
    if is_older(&writer.store, at, time) {
        _ = writer.disk.remove(at);
    }
}

/// The room that some entries take, with what they share counted once.
struct Usage<'a> {
    store: &'a Store<'a>,
    /// For each object, how many entries or lists hold it, and its room.
    holders: HashMap<Digest, (usize, u64)>,
    /// The content that each list names.
    lists: HashMap<Digest, Vec<(Digest, u64)>>,
    room: u64,
    /// A list could not be read.
    is_incomplete: bool,
}

impl<'a> Usage<'a> {
    fn new(store: &'a Store<'a>) -> Self {
        Self { store, holders: HashMap::default(), lists: HashMap::default(), room: 0, is_incomplete: false }
    }

    fn add(&mut self, entry: &HistoryEntry) {
        self.room += room_for(0);
        for list in entry.kept().into_iter().flat_map(|kept| kept.all_lists()) {
            let size = self.store.host.stat(&self.store.on(Shelf::Objects, list)).map_or(0, |found| found.size);
            self.hold(list, size);
            if !self.lists.contains_key(list) {
                let files = self.store.list(list);
                self.is_incomplete |= files.is_none();
                let contents = files.into_iter().flatten().filter_map(|file| match file.content {
                    Content::File { hash, size } => Some((hash, size)),
                    _ => None,
                });
                let contents: Vec<_> = contents.collect();
                contents.iter().for_each(|(hash, size)| self.hold(hash, *size));
                self.lists.insert(list.clone(), contents);
            }
        }
    }

    fn hold(&mut self, hash: &Digest, size: u64) {
        let (holders, room) = self.holders.entry(hash.clone()).or_insert((0, room_for(size)));
        if *holders == 0 {
            self.room = self.room.saturating_add(*room);
        }
        *holders += 1;
    }

    fn remove(&mut self, entry: &HistoryEntry) {
        self.room = self.room.saturating_sub(room_for(0));
        for list in entry.kept().into_iter().flat_map(|kept| kept.all_lists()) {
            if self.release(list) {
                for (hash, _) in self.lists.remove(list).unwrap_or_default() {
                    self.release(&hash);
                }
            }
        }
    }

    /// Whether that was its last holder.
    fn release(&mut self, hash: &Digest) -> bool {
        let Some((holders, room)) = self.holders.get_mut(hash) else { return false };
        *holders = holders.saturating_sub(1);
        if *holders == 0 {
            self.room = self.room.saturating_sub(*room);
        }
        *holders == 0
    }
}
