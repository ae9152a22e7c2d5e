//! Makes one entry of all that a call puts at risk.

use std::fmt;

use super::copier::{self, CopyFault, Earlier};
use super::ledger::Ledger;
use super::refs;
use super::tidy::{HOUR, empty_trash_back};
use super::writer::Writer;
use crate::base::host::name;
use crate::loss::{AtRisk, Shortfall, Threat};
use crate::world::store::{Content, Digest, Event, HistoryEntry, Kept, KeptFile, Occasion, Shelf, StoreFault};

/// Who made a call, and where.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub project: String,
    pub agent: Option<String>,
    pub conversation: Option<String>,
    /// With secrets masked.
    pub call: String,
}

/// What a copy holds that is worth telling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub number: u64,
    /// The files, branches and stashes that the call deletes.
    pub deleted: Vec<String>,
}

/// Why something that would be lost was not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeepFault {
    Shortfall(Shortfall),
    KeepsChanging(String),
    Store(StoreFault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Insistence {
    /// Every named loss is kept, or the call is stopped.
    Whole,
    /// A person has said yes, so the call runs whatever can be kept.
    WhatFits,
}

pub struct Keeper<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub ledger: &'a mut Ledger,
    pub provenance: &'a Provenance,
    pub insistence: Insistence,
    /// From before any file is read.
    pub time: u64,
}

impl Provenance {
    pub fn entry(&self, time: u64, event: Event) -> HistoryEntry {
        let Self { project, agent, conversation, call } = self.clone();
        HistoryEntry { number: 0, time, project, agent, conversation, call, event }
    }
}

impl Keeper<'_, '_> {
    /// `None` where nothing turned out to need keeping.
    pub fn keep(&mut self, at_risk: &AtRisk, occasion: Occasion) -> Result<Option<Receipt>, KeepFault> {
        let key =
            (!at_risk.precautions.is_empty()).then(|| Digest::of_parts(at_risk.precautions.iter().map(String::as_str)));
        let mut earlier = key.as_ref().and_then(|key| Earlier::read(self.writer, self.ledger.latest(key)?));
        for _ in 0..2 {
            let (files, kept) = self.copy_all(at_risk, occasion, earlier.as_mut())?;
            if kept.files == 0 && kept.refs.is_empty() {
                return Ok(None);
            }
            if let Some(Earlier { entry, .. }) = earlier.take().filter(|earlier| self.stands_for(&earlier.entry, &kept))
            {
                return Ok(Some(Receipt { number: entry.number, deleted: Vec::new() }));
            }
            let entry = self.provenance.entry(self.time, Event::Copy(kept.clone()));
            let number = self.writer.publish(self.ledger, &entry, key.as_ref()).map_err(StoreFault::from)?;
            if self.is_whole(&kept, &files) {
                return Ok(Some(Receipt { number, deleted: deleted(at_risk, &files, &kept) }));
            }
            _ = self.writer.disk.remove(&self.writer.store.on(Shelf::Entries, number));
        }
        Err(KeepFault::Store(StoreFault::Unreadable))
    }

    fn copy_all(
        &mut self,
        at_risk: &AtRisk,
        occasion: Occasion,
        mut earlier: Option<&mut Earlier>,
    ) -> Result<(Vec<KeptFile>, Kept), KeepFault> {
        let (mut files, mut partial) = (Vec::with_capacity(at_risk.files.len()), at_risk.is_partial);
        let mut progress = Progress::new(at_risk.files.iter().map(|file| file.found.size));
        for file in &at_risk.files {
            let unchanged = earlier.as_mut().filter(|_| file.threat == Threat::Possible);
            let unchanged = unchanged.and_then(|earlier| earlier.take_unchanged(self.writer, &file.path, &file.found));
            match unchanged.map_or_else(|| copier::copy(self.writer, &file.path, file.found), |kept| Ok(Some(kept))) {
                Ok(kept) => files.extend(kept),
                Err(fault) if file.is_required && self.insistence == Insistence::Whole => {
                    return Err(KeepFault::of(fault, &file.path));
                }
                Err(_) => partial = true,
            }
            progress.advance(self.writer, file.found.size);
        }
        let refs = at_risk.refs.iter().map(|dropped| refs::keep(self.writer, dropped));
        let kept = Kept {
            occasion,
            partial,
            files: files.iter().filter(|file| file.content != Content::Directory).count() as u64,
            bytes: files.iter().map(KeptFile::size).sum(),
            refs: refs.collect::<Result<_, _>>().map_err(StoreFault::from)?,
            lists: copier::put_lists(self.writer, &files).map_err(StoreFault::from)?,
            roots: at_risk.other_roots.clone(),
        };
        Ok((files, kept))
    }

    /// Whether a precaution would only repeat the latest entry, and that is in no danger of expiring.
    fn stands_for(&self, earlier: &HistoryEntry, kept: &Kept) -> bool {
        kept.occasion == Occasion::Precaution
            && earlier.kept() == Some(kept)
            && earlier.number == self.ledger.last_number()
            && self.time.abs_diff(earlier.time) < HOUR
    }

    /// Another process may have been tidying meanwhile.
    fn is_whole(&self, kept: &Kept, files: &[KeptFile]) -> bool {
        let store = &self.writer.store;
        let is_all_there = || {
            let contents = files.iter().filter_map(|file| match &file.content {
                Content::File { hash, .. } => Some(hash),
                _ => None,
            });
            contents.chain(kept.all_lists()).all(|hash| store.host.stat(&store.on(Shelf::Objects, hash)).is_ok())
        };
        is_all_there() || {
            empty_trash_back(self.writer);
            is_all_there()
        }
    }
}

fn deleted(at_risk: &AtRisk, files: &[KeptFile], kept: &Kept) -> Vec<String> {
    let was_kept = |path: &String| {
        let found = files.binary_search_by(|file| file.path.cmp(path)).ok().and_then(|at| files.get(at));
        found.is_some_and(|file| file.content != Content::Directory)
    };
    let paths = at_risk.files.iter().filter(|file| file.threat == Threat::Deleted).map(|file| file.path.clone());
    paths.filter(was_kept).chain(kept.refs.iter().map(|kept| kept.name.to_string())).collect()
}

/// Tells the host each time that the work is one percent further.
pub struct Progress {
    total: u64,
    done: u64,
}

impl Progress {
    /// Each file costs about as much as this many bytes, besides its size.
    const PER_FILE: u64 = 16 << 10;
    /// Less work than this is over before anyone could look.
    const WORTH_SHOWING: u64 = 16 << 20;

    pub fn new(sizes: impl Iterator<Item = u64>) -> Self {
        Self { total: sizes.fold(0, |sum, size| sum.saturating_add(size).saturating_add(Self::PER_FILE)), done: 0 }
    }

    pub fn advance(&mut self, writer: &Writer<'_>, size: u64) {
        let before = self.percent();
        self.done = self.done.saturating_add(size).saturating_add(Self::PER_FILE);
        if self.total > Self::WORTH_SHOWING && self.percent() > before {
            writer.disk.progress(self.percent());
        }
    }

    fn percent(&self) -> u8 {
        (self.done.saturating_mul(100) / self.total.max(1)).min(100) as u8
    }
}

impl KeepFault {
    fn of(fault: CopyFault, path: &str) -> Self {
        match fault {
            CopyFault::Unreadable => Self::Shortfall(Shortfall::Unreadable(path.into())),
            CopyFault::KeepsChanging => Self::KeepsChanging(path.into()),
            CopyFault::Store(error) => Self::Store(error.into()),
        }
    }
}

impl From<StoreFault> for KeepFault {
    fn from(fault: StoreFault) -> Self {
        Self::Store(fault)
    }
}

impl fmt::Display for KeepFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shortfall(shortfall) => shortfall.fmt(f),
            Self::KeepsChanging(path) => write!(f, "{} keeps changing while it is copied", name::shown(path)),
            Self::Store(fault) => fault.fmt(f),
        }
    }
}
