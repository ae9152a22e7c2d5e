//! Requests about the store: `history`, `undo`, and its state for `doctor`.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::base::path;
use crate::history::report::{ListedEntry, UndoReport};
use crate::history::{self, Provenance, StoreStatus, Writer};
use crate::world::store::{Selection, Store, StoreFault, Viewpoint, Wanted};

/// This project's entries, newest first, or one entry in full.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    pub number: Option<u64>,
    /// A length of time such as `7d`, a date, or a date and time in UTC.
    pub since: Option<String>,
    /// Every project's.
    pub all: bool,
}

impl Handle for History {
    type Output = Vec<ListedEntry>;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure> {
        let since = self.since.map(|since| moment(&since, session.disk.now())).transpose()?.unwrap_or(0);
        let (context, notes) = (session.context(), &mut session.notes);
        session.guard.survey(&context, |machine, _| {
            let (store, viewpoint) = (Store::of(machine)?, Viewpoint::of(machine));
            if let Some(number) = self.number {
                store.is_marked()?;
                let entry = store.entry(number)?;
                return Ok(vec![ListedEntry::in_full(&store, &entry, |file| {
                    viewpoint.why_withheld(machine, &entry, file)
                })?]);
            }
            let mut entries = Vec::new();
            for number in store.numbers()? {
                match store.entry(number) {
                    Ok(entry) if entry.time >= since && (self.all || viewpoint.sees(&entry)) => {
                        entries.push(ListedEntry::new(&entry));
                    }
                    Ok(_) | Err(StoreFault::NoSuchEntry(_)) => {}
                    Err(fault) => notes.push(fault.to_string()),
                }
            }
            Ok(entries)
        })
    }
}

/// In milliseconds since 1970.
fn moment(text: &str, now: u64) -> Result<u64, String> {
    if let Ok(ago) = humantime::parse_duration(text) {
        return Ok(now.saturating_sub(ago.as_millis().try_into().unwrap_or(u64::MAX)));
    }
    let time =
        humantime::parse_rfc3339_weak(text).or_else(|_| humantime::parse_rfc3339_weak(&format!("{text} 00:00:00")));
    let since_1970 = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let wrong =
        || format!("`{text}` is neither a length of time, such as `7d` or `2h`, nor a date, such as `2026-01-31`");
    since_1970.map(|since| since.as_millis() as u64).ok_or_else(wrong)
}

/// Empties the store, and gives the number of entries that it had.
#[derive(Serialize, Deserialize)]
pub struct ClearHistory {}

impl Handle for ClearHistory {
    type Output = u64;

    fn handle(self, session: &mut Session<'_>) -> Result<u64, Failure> {
        let (context, disk) = (session.context(), session.disk);
        session.guard.survey(&context, |machine, _| Ok(history::clear(&Writer::open(Store::of(machine)?, disk)?)?))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Undo {
    pub number: Option<u64>,
    /// These and `to` are seen from the scope's directory.
    pub paths: Vec<String>,
    pub to: Option<String>,
    pub dry_run: bool,
}

impl Handle for Undo {
    type Output = UndoReport;

    fn handle(self, session: &mut Session<'_>) -> Result<UndoReport, Failure> {
        let (context, disk) = (session.context(), session.disk);
        session.guard.survey(&context, |machine, bearings| {
            let store = Store::of(machine)?;
            if self.paths.iter().chain(&self.to).any(String::is_empty) {
                return Err("a path must not be empty".into());
            }
            let absolute = |given: &String| match machine.location.is_windows() {
                true => machine.location.absolute(&path::from_windows(given)),
                false => machine.location.absolute(given),
            };
            let paths: Vec<String> = self.paths.iter().map(absolute).collect();
            let wanted = Wanted::new(machine, self.number, &paths, self.to.as_ref().map(absolute).as_deref());
            let viewpoint = Viewpoint::of(machine);
            if self.dry_run {
                return Ok(UndoReport::new(&Selection::new(&store, &viewpoint, &wanted)?, None));
            }
            history::recover(&store, disk);
            let selection = Selection::new(&store, &viewpoint, &wanted)?;
            if selection.files.is_empty() && selection.refs.is_empty() {
                return Ok(UndoReport::new(&selection, None));
            }
            let numbers: Vec<String> = selection.entries.iter().map(|entry| entry.number.to_string()).collect();
            let call = format!("bashguard undo {}", numbers.join(", "));
            let provenance = Provenance { project: bearings.root.clone(), call, ..Provenance::default() };
            let restoration =
                history::restore(&mut Writer::open(store, disk)?, &bearings.copies, &provenance, &selection).map_err(
                    |fault| format!("nothing was restored, since what is there now could not be kept first: {fault}"),
                )?;
            Ok(UndoReport::new(&selection, Some(&restoration)))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShowStore {}

impl Handle for ShowStore {
    type Output = StoreStatus;

    fn handle(self, session: &mut Session<'_>) -> Result<StoreStatus, Failure> {
        let (context, disk) = (session.context(), session.disk);
        session
            .guard
            .survey(&context, |machine, bearings| Ok(StoreStatus::of(&Store::of(machine)?, disk, &bearings.copies)))
    }
}
