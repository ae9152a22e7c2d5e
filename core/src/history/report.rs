//! The history as it is shown to people and programs. These shapes are part of the public contract.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::hunks::hunks;
use super::restore::Restoration;
use super::yeses::Yes;
use crate::base::host::{FileKind, name};
use crate::base::mask::mask;
use crate::base::path;
use crate::world::store::{
    Comparison, Content, Difference, Firmness, Ground, HistoryEntry, Kept, KeptFile, Occasion, Selection, Spot, Store,
    StoreFault,
};

/// A larger file is said to differ, but not how.
const MAX_DIFF_BYTES: usize = 256 << 10;
/// The year 9999, past which a time has no text.
const LATEST_TIME: u64 = 253_402_300_799_000;

/// One stop or one copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedEntry {
    pub number: u64,
    pub kind: EntryKind,
    /// In UTC, as RFC 3339 writes it.
    pub time: String,
    pub project: String,
    pub agent: Option<String>,
    pub conversation: Option<String>,
    /// The command, or what was done to which files, with secrets masked.
    pub call: String,
    pub stop: Option<ListedStop>,
    pub copy: Option<ListedCopy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Stop,
    Copy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedStop {
    pub rule: String,
    pub reason: String,
    /// The rules of the floor among those that objected.
    pub floor: Vec<String>,
    /// An org's policy lets nobody overrule it.
    pub locked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedCopy {
    pub occasion: Occasion,
    /// Some of what was at risk did not fit, or could not be read.
    pub partial: bool,
    pub count: u64,
    pub bytes: u64,
    /// Branches and stashes, in words.
    pub refs: Vec<String>,
    /// Only where the one entry was asked for.
    pub files: Option<Vec<ListedFile>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedFile {
    /// That of a directory ends in `/`.
    pub path: String,
    pub today: Today,
    /// A unified diff from the copy to today's file, with secrets masked.
    pub diff: Option<String>,
    /// Why a file that differs has no diff, or was not restored.
    pub note: Option<String>,
}

/// What has become of a file since it was kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Today {
    Same,
    Missing,
    Changed,
}

/// What `undo` did or, in a dry run, would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct UndoReport {
    /// The copies that it drew on.
    pub entries: Vec<ListedEntry>,
    /// The files that came back, each with what was in its place.
    pub restored: Vec<ListedFile>,
    /// Branches and stashes that came back, in words.
    pub refs: Vec<String>,
    /// A sentence for each thing that did not.
    pub failures: Vec<String>,
    /// The number of the new copy of what it replaced.
    pub replaced: Option<u64>,
}

/// A yes that stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedYes {
    /// The number of the stop.
    pub number: u64,
    pub project: String,
    pub conversation: Option<String>,
    /// The call that may still run once.
    pub call: Option<String>,
    /// What else may be done in that conversation, in words.
    pub places: Vec<String>,
    pub until: String,
}

/// What `allow` did or, in a dry run, would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AllowReport {
    pub stop: ListedEntry,
    /// Unless it was allowed for always.
    pub yes: Option<ListedYes>,
    /// Where it was.
    pub policy: Option<PolicyAddition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PolicyAddition {
    pub file: String,
    pub text: String,
}

fn time_text(milliseconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(milliseconds.min(LATEST_TIME))).to_string()
}

impl ListedEntry {
    pub fn new(entry: &HistoryEntry) -> Self {
        let stop = entry.stop().map(|stop| {
            let with = |firmness| stop.grounds.iter().filter(move |ground| ground.firmness == firmness);
            ListedStop {
                rule: stop.rule.clone(),
                reason: stop.reason.clone(),
                floor: with(Firmness::Floor).map(|ground| ground.rule.clone()).collect(),
                locked: with(Firmness::Locked).next().is_some(),
            }
        });
        let copy = entry.kept().map(|&Kept { occasion, partial, files, bytes, ref refs, .. }| {
            let refs = refs.iter().map(|kept| kept.name.to_string()).collect();
            ListedCopy { occasion, partial, count: files, bytes, refs, files: None }
        });
        Self {
            number: entry.number,
            kind: if stop.is_some() { EntryKind::Stop } else { EntryKind::Copy },
            time: time_text(entry.time),
            project: name::shown(&entry.project),
            agent: entry.agent.clone(),
            conversation: entry.conversation.clone(),
            call: entry.call.clone(),
            stop,
            copy,
        }
    }

    /// With its files. `why_withheld` says why a file's content may not be shown, if it may not.
    pub fn in_full(
        store: &Store<'_>,
        entry: &HistoryEntry,
        why_withheld: impl Fn(&str) -> Option<&'static str>,
    ) -> Result<Self, StoreFault> {
        let mut listed = Self::new(entry);
        let (Some(kept), Some(copy)) = (entry.kept(), &mut listed.copy) else { return Ok(listed) };
        let (mut comparison, mut files) = (Comparison::new(store.host), Vec::new());
        for list in &kept.lists {
            for file in store.list(list).ok_or(StoreFault::Damaged(entry.number))? {
                let difference = comparison.difference(&file, entry.time, &file.path);
                let diff = match (&difference, why_withheld(&file.path)) {
                    (Difference::Same, _) => Err(None),
                    (Difference::Blocked(obstacle), _) => Err(Some(obstacle.to_string())),
                    (_, Some(why)) => Err(Some(why.into())),
                    (_, None) => diff(store, &file, &entry.project),
                };
                let (diff, note) = diff.map_or_else(|note| (None, note), |diff| (Some(diff), None));
                files.push(ListedFile { diff, note, ..ListedFile::new(&file, &file.path, &difference) });
            }
        }
        copy.files = Some(files);
        Ok(listed)
    }
}

impl ListedFile {
    fn new(file: &KeptFile, at: &str, difference: &Difference) -> Self {
        let today = match difference {
            Difference::Same => Today::Same,
            Difference::Missing => Today::Missing,
            Difference::Changed | Difference::Blocked(_) => Today::Changed,
        };
        let slash = if file.content == Content::Directory { "/" } else { "" };
        Self { path: name::shown(at) + slash, today, diff: None, note: None }
    }
}

/// The diff, or a note that says why there is none.
fn diff(store: &Store<'_>, file: &KeptFile, project: &str) -> Result<String, Option<String>> {
    let note = |text: &str| Some(text.to_owned());
    let (hash, size) = match &file.content {
        Content::Directory => return Err(None),
        Content::Symlink(target) => return Err(Some(format!("it was a symlink to {}", name::shown(target)))),
        Content::File { hash, size } => (hash, *size),
    };
    let found = store.host.stat(&file.path).ok();
    if size.max(found.map_or(0, |found| found.size)) > MAX_DIFF_BYTES as u64 {
        return Err(note("it is too large to compare here"));
    }
    let then = store.object(hash, MAX_DIFF_BYTES).ok_or(note("its copy is damaged"))?;
    let now = match found.map(|found| found.kind) {
        None => Vec::new(),
        Some(FileKind::File) => {
            store.host.read(&file.path, 0, MAX_DIFF_BYTES).map_err(|_| note("it cannot be read"))?
        }
        // What it leads to may be a secret.
        Some(_) => return Err(note("it is now a symlink")),
    };
    if then == now {
        return Err(note(if found.is_some() { "only its mode differs" } else { "it was empty" }));
    }
    let text = |bytes| String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or(note("it is not text"));
    let (then, now) = (text(then)?, text(now)?);
    let shown = name::shown(path::relative_to(&file.path, project).unwrap_or(&file.path));
    Ok(mask(&format!("--- kept/{shown}\n+++ today/{shown}\n{}", hunks(&then, &now))))
}

impl UndoReport {
    /// With no `restoration`, it says what would happen.
    pub fn new(selection: &Selection, restoration: Option<&Restoration>) -> Self {
        let mut report = Self {
            entries: selection.entries.iter().map(ListedEntry::new).collect(),
            restored: Vec::new(),
            refs: Vec::new(),
            failures: selection.damaged.iter().map(|number| format!("Entry {number} is damaged.")).collect(),
            replaced: restoration.and_then(|done| done.replaced),
        };
        report.failures.extend(selection.unknown.iter().map(|at| format!("There is no copy of {}.", name::shown(at))));
        for (index, placement) in selection.files.iter().enumerate() {
            let failure = match (&placement.difference, restoration) {
                (Difference::Blocked(obstacle), _) => Some(format!("{obstacle}. `--to DIR` puts it elsewhere")),
                (_, done) => done.and_then(|done| done.failed_files.get(&index)).cloned(),
            };
            let file = ListedFile::new(&placement.file, &placement.to, &placement.difference);
            match failure {
                Some(why) => report.failures.push(format!("{} cannot be restored, because {why}.", file.path)),
                None => report.restored.push(file),
            }
        }
        for (index, kept) in selection.refs.iter().enumerate() {
            match restoration.and_then(|done| done.refs.get(index)) {
                None => report.refs.push(kept.name.to_string()),
                Some(Ok(name)) => report.refs.push(name.clone()),
                Some(Err(why)) => {
                    report
                        .failures
                        .push(format!("It cannot restore {} (commit {}), because {why}.", kept.name, kept.commit));
                }
            }
        }
        report
    }
}

impl ListedYes {
    pub fn standing(store: &Store<'_>, yes: &Yes) -> Self {
        let listed = Self::new(yes);
        Self { call: listed.call.filter(|_| !yes.is_used(store)), ..listed }
    }

    pub fn new(yes: &Yes) -> Self {
        Self {
            number: yes.number,
            project: name::shown(&yes.project),
            conversation: yes.conversation.clone(),
            call: Some(yes.call.clone()),
            places: places_in_words(&yes.places),
            until: time_text(yes.until),
        }
    }
}

/// What a yes to these grounds opens, as noun phrases.
pub fn places_in_words(grounds: &[Ground]) -> Vec<String> {
    let mut phrases = Vec::new();
    for Ground { rule, place, .. } in grounds {
        let phrase = match place {
            None => continue,
            Some(Spot::Repository(top)) => format!("work in {}, guarded as this project is", name::shown(top)),
            Some(Spot::Directory(directory)) => format!("what `{rule}` stops, anywhere in {}", name::shown(directory)),
            Some(Spot::File(file)) => format!("what `{rule}` stops, for {}", name::shown(file)),
            Some(Spot::Remote(remote)) => format!("what `{rule}` stops, for the remote {remote}"),
        };
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases
}
