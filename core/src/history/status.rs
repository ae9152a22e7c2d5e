//! How large the store is, and whether it can be written.

use serde::{Deserialize, Serialize};

use super::tidy::capacity;
use crate::base::host::{Disk, name};
use crate::base::path;
use crate::judge::config::CopyLimits;
use crate::world::store::{Shelf, Store, StoreFault};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoreStatus {
    pub directory: String,
    pub exists: bool,
    pub keeps_copies: bool,
    pub entries: u64,
    pub bytes: u64,
    pub max_bytes: u64,
    pub max_days: u64,
    /// Why it cannot be used, if it cannot.
    pub fault: Option<String>,
}

impl StoreStatus {
    pub fn of(store: &Store<'_>, disk: &dyn Disk, limits: &CopyLimits) -> Self {
        let size_of = |shelf| -> u64 {
            let names = store.names(shelf).unwrap_or_default();
            names.iter().filter_map(|name| store.host.stat(&store.on(shelf, name)).ok()).map(|found| found.size).sum()
        };
        let numbers = store.numbers();
        Self {
            directory: name::shown(&store.directory),
            exists: store.host.stat(&store.directory).is_ok(),
            keeps_copies: limits.enabled,
            entries: numbers.as_ref().map_or(0, |numbers| numbers.len() as u64),
            bytes: Shelf::ALL.into_iter().map(size_of).sum(),
            max_bytes: capacity(limits),
            max_days: limits.max_days,
            fault: numbers.and_then(|_| try_writing(store, disk)).err().map(|fault| fault.to_string()),
        }
    }
}

/// Writes where a copy would, or in the nearest directory that exists, and leaves nothing behind.
fn try_writing(store: &Store<'_>, disk: &dyn Disk) -> Result<(), StoreFault> {
    for shelf in [Shelf::Objects, Shelf::Entries].map(|shelf| store.shelf(shelf)) {
        let nearest = path::ancestors(&shelf).find(|at| store.host.stat(at).is_ok()).unwrap_or(&shelf);
        let probe = path::join(nearest, &format!(".bashguard-{}", disk.random()));
        let written = disk.create(&probe, b"\n");
        _ = disk.remove(&probe);
        written?;
    }
    Ok(())
}
