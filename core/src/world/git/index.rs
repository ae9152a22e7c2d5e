//! The index, versions 2 to 4, whole, split or sparse.

use std::cell::Cell;

use super::bytes::Bytes;
use super::id::Id;
use super::objects::TreeEntry;
use crate::base::hash::HashMap;
use crate::base::host::{FileError, Host, Metadata, Timestamp, name};
use crate::base::order;

const MAX_INDEX_BYTES: usize = 512 << 20;
const MAX_PATH_BYTES: usize = 1 << 15;
const NEARBY: usize = 32;
const SKIPS_WORK_TREE: u16 = 0x4000;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// Sorted by path. A file in conflict has one entry for each side.
    entries: Vec<Entry>,
    /// The tree that each directory (`""`, `"src/"`) would be committed as, where git has worked that out.
    pub trees: HashMap<String, Id>,
    written: Timestamp,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// Ends in `/` for a directory that a sparse index does not spell out.
    pub path: String,
    pub id: Id,
    /// Zero where git has not looked at the file, or distrusts what it saw.
    pub size: u32,
    changed: Timestamp,
    modified: Timestamp,
    mode: u32,
    flags: u16,
    more_flags: u16,
    /// Kept once it has been worked out.
    pub on_disk: Cell<Option<OnDisk>>,
}

/// What the work tree has at an entry's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    Same,
    Edited,
    /// A file that is too large to compare.
    Unread,
    Missing,
    Directory,
}

impl Entry {
    pub fn is_submodule(&self) -> bool {
        self.mode >> 12 == 0o16
    }

    fn is_directory(&self) -> bool {
        self.mode >> 12 == 0o04
    }

    pub fn is_conflicted(&self) -> bool {
        self.flags & 0x3000 != 0
    }

    pub fn skips_work_tree(&self) -> bool {
        self.more_flags & SKIPS_WORK_TREE != 0
    }

    pub fn is_assumed_unchanged(&self) -> bool {
        self.flags & 0x8000 != 0
    }

    /// Added with `git add -N`: the index has none of its content.
    pub fn is_only_intended(&self) -> bool {
        self.more_flags & 0x2000 != 0
    }
}

impl Index {
    pub fn read(host: &dyn Host, git_dir: &str, id_len: usize) -> Option<Self> {
        let file = format!("{git_dir}/index");
        let written = match host.stat(&file) {
            Err(FileError::Missing) => return Some(Self::default()),
            found => found.ok()?.modified,
        };
        let bytes = host.read(&file, 0, MAX_INDEX_BYTES).ok()?;
        let (entries, mut extensions) = parse(&bytes, id_len)?;
        let mut index = Self { entries, written, ..Self::default() };
        while !extensions.0.is_empty() {
            let (name, size) = (extensions.take(4)?, extensions.u32()?);
            let mut content = Bytes(extensions.take(size as usize)?);
            match name {
                b"TREE" => index.trees = cached_trees(content, id_len)?,
                b"link" => {
                    let shared = Id::new(content.take(id_len)?)?;
                    let shared = host.read(&format!("{git_dir}/sharedindex.{shared}"), 0, MAX_INDEX_BYTES).ok()?;
                    index.entries = overlay(parse(&shared, id_len)?.0, index.entries, content)?;
                }
                // Only an extension whose name starts in upper case may be ignored.
                b"sdir" | [b'A'..=b'Z', ..] => {}
                _ => return None,
            }
        }
        index.sort();
        Some(index)
    }

    /// Git's own order is another where the index is split, or a name is not UTF-8.
    fn sort(&mut self) {
        if !self.entries.is_sorted_by(|one, other| one.path <= other.path) {
            order::sort_by(&mut self.entries, |one, other| one.path.cmp(&other.path));
        }
    }

    /// Takes out those directories of a sparse index that are wanted file by file.
    pub fn take_directories(&mut self, is_wanted: impl Fn(&str) -> bool) -> Vec<Entry> {
        self.entries.extract_if(.., |entry| entry.is_directory() && is_wanted(&entry.path)).collect()
    }

    /// Adds files that lie outside the sparse checkout.
    pub fn add_skipped(&mut self, files: Vec<(String, TreeEntry)>) {
        let never = Timestamp::default();
        self.entries.extend(files.into_iter().map(|(path, TreeEntry { id, mode })| Entry {
            path,
            id,
            size: 0,
            changed: never,
            modified: never,
            mode,
            flags: 0,
            more_flags: SKIPS_WORK_TREE,
            on_disk: Cell::new(None),
        }));
        self.sort();
    }

    /// The entries whose path starts with this text.
    pub fn starting_with(&self, prefix: &str) -> &[Entry] {
        starting_with(&self.entries, prefix)
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.starting_with(path).first().is_some_and(|entry| entry.path == path)
    }

    /// Whether the file's metadata alone proves it unchanged. It does not for a file as young as the index.
    pub fn vouches_for(&self, entry: &Entry, file: &Metadata) -> bool {
        entry.size == file.size as u32
            && entry.size != 0
            && entry.modified == file.modified
            && entry.modified < self.written
            && file.changed.is_none_or(|changed| changed == entry.changed)
    }
}

/// Of some entries in their order, those whose path starts with this text.
pub(super) fn starting_with<'e>(entries: &'e [Entry], prefix: &str) -> &'e [Entry] {
    let from = entries.get(entries.partition_point(|entry| *entry.path < *prefix)..).unwrap_or_default();
    let is_under = |entry: &Entry| entry.path.starts_with(prefix);
    // Most prefixes have few entries, so their end is looked for nearby first.
    let near = from.get(..NEARBY).filter(|near| !near.last().is_some_and(is_under)).unwrap_or(from);
    near.get(..near.partition_point(is_under)).unwrap_or_default()
}

/// The entries, and the extensions that follow them.
fn parse(file: &[u8], id_len: usize) -> Option<(Vec<Entry>, Bytes<'_>)> {
    let mut rest = Bytes(file.get(..file.len().checked_sub(id_len)?)?.strip_prefix(b"DIRC")?);
    let version = rest.u32().filter(|version| (2..=4).contains(version))?;
    let count = rest.u32()? as usize;
    let (mut entries, mut path) = (Vec::with_capacity(count.min(file.len() / 64)), Vec::new());
    let mut path_budget = MAX_INDEX_BYTES;
    for _ in 0..count {
        let before = rest.0.len();
        let mut time = || Some(Timestamp { seconds: rest.u32()?.into(), nanoseconds: rest.u32()? });
        let (changed, modified) = (time()?, time()?);
        let (_device_and_inode, mode, _owner, size) = (rest.u64()?, rest.u32()?, rest.u64()?, rest.u32()?);
        let (id, flags) = (Id::new(rest.take(id_len)?)?, rest.u16()?);
        let more_flags = if flags & 0x4000 == 0 { 0 } else { rest.u16()? };
        // Version 4 drops the end of the previous path and adds to it. The others pad to eight bytes.
        let kept = if version == 4 { path.len().checked_sub(rest.offset()?.try_into().ok()?)? } else { 0 };
        path.truncate(kept);
        path.extend_from_slice(rest.until(0)?);
        path_budget = path_budget.checked_sub(path.len())?;
        if version < 4 {
            rest.take((before - rest.0.len()).wrapping_neg() % 8)?;
        }
        let (path, on_disk) = (name::from_bytes(&path).into_owned(), Cell::new(None));
        entries.push(Entry { path, id, size, changed, modified, mode, flags, more_flags, on_disk });
    }
    Some((entries, rest))
}

fn cached_trees(mut rest: Bytes<'_>, id_len: usize) -> Option<HashMap<String, Id>> {
    let (mut trees, mut directory) = (HashMap::default(), String::new());
    // For each directory that is open: the length of its path, and how many subdirectories are still to come.
    let mut open: Vec<(usize, usize)> = Vec::new();
    while !rest.0.is_empty() {
        let name = rest.until(0)?;
        while open.pop_if(|(_, left)| *left == 0).is_some() {}
        if let Some((length, left)) = open.last_mut() {
            *left -= 1;
            directory = format!("{}{}/", directory.get(..*length)?, name::from_bytes(name));
        }
        let is_valid = !rest.until(b' ')?.starts_with(b"-");
        open.push((directory.len(), str::from_utf8(rest.until(b'\n')?).ok()?.parse().ok()?));
        if directory.len() > MAX_PATH_BYTES {
            return None;
        }
        if is_valid {
            trees.insert(directory.clone(), Id::new(rest.take(id_len)?)?);
        }
    }
    Some(trees)
}

/// A split index: `own` holds the replacements for some of the shared entries, and then the new ones.
fn overlay(shared: Vec<Entry>, own: Vec<Entry>, mut bitmaps: Bytes<'_>) -> Option<Vec<Entry>> {
    let (deleted, replaced) = (bitmap(&mut bitmaps, shared.len())?, bitmap(&mut bitmaps, shared.len())?);
    let (mut own, mut entries) = (own.into_iter(), Vec::new());
    for ((entry, deleted), replaced) in shared.into_iter().zip(deleted).zip(replaced) {
        let entry = if replaced { Entry { path: entry.path, ..own.next()? } } else { entry };
        if !deleted {
            entries.push(entry);
        }
    }
    entries.extend(own);
    Some(entries)
}

/// The first `len` bits of an EWAH bitmap: runs of one bit, each followed by some literal words.
fn bitmap(rest: &mut Bytes<'_>, len: usize) -> Option<Vec<bool>> {
    let (_bit_count, word_count) = (rest.u32()?, rest.u32()? as usize);
    let (mut words, _last_run) = (Bytes(rest.take(word_count.checked_mul(8)?)?), rest.u32()?);
    let mut bits = Vec::new();
    while let Some(run) = words.u64().filter(|_| bits.len() < len) {
        let run_len = ((run >> 1) as u32 as usize).saturating_mul(64).min(len);
        bits.resize(bits.len() + run_len, run & 1 == 1);
        for _ in 0..run >> 33 {
            let word = words.u64()?;
            bits.extend((0..64).map(|bit| word >> bit & 1 == 1));
        }
    }
    bits.resize(len, false);
    Some(bits)
}
