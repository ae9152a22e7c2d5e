//! A person's yeses: what each covers, and for how long.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::tidy::DAY;
use super::writer::{Writer, json};
use crate::base::host::{Disk, DiskError};
use crate::base::order;
use crate::world::store::{Digest, Firmness, Ground, HistoryEntry, Shelf, Stop, Store, StoreFault, Viewpoint};

const MAX_BYTES: usize = 1 << 20;

/// It lets the call that was stopped through once, and opens its places for the rest of that conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Yes {
    /// The number of the stop, which is the name of its file.
    #[serde(skip)]
    pub number: u64,
    pub project: String,
    pub conversation: Option<String>,
    pub call: String,
    fingerprint: Digest,
    /// The rules of the floor that the person named.
    floor: Vec<String>,
    pub places: Vec<Ground>,
    /// Milliseconds since 1970.
    pub until: u64,
}

/// How far a person wants their yes to go.
#[derive(Clone, Debug, Default)]
pub struct Grant {
    /// The call alone, and none of its places.
    pub once: bool,
    /// The ids of the rules that they named.
    pub named: Vec<String>,
}

/// Why a stop cannot be let through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoStop,
    NotAStop(u64),
    Locked { number: u64, rule: String },
    Floor { number: u64, rules: Vec<String> },
    OtherRule { number: u64, named: String },
    Store(StoreFault),
}

impl Yes {
    /// The yes that a person would give to a stop.
    pub fn to(entry: &HistoryEntry, grant: &Grant, now: u64) -> Result<Self, Refusal> {
        let (number, stop) = (entry.number, entry.stop().ok_or(Refusal::NotAStop(entry.number))?);
        let rules_of = |firmness| {
            stop.grounds.iter().filter(move |ground| ground.firmness == firmness).map(|ground| ground.rule.clone())
        };
        if let Some(rule) = rules_of(Firmness::Locked).next() {
            return Err(Refusal::Locked { number, rule });
        }
        if let Some(named) = grant.named.iter().find(|named| stop.grounds.iter().all(|ground| ground.rule != **named)) {
            return Err(Refusal::OtherRule { number, named: named.clone() });
        }
        let floor: Vec<String> = rules_of(Firmness::Floor).collect();
        if !floor.iter().all(|rule| grant.named.contains(rule)) {
            return Err(Refusal::Floor { number, rules: floor });
        }
        Ok(Self {
            number,
            project: entry.project.clone(),
            conversation: entry.conversation.clone(),
            call: entry.call.clone(),
            fingerprint: stop.fingerprint.clone(),
            places: if grant.once { Vec::new() } else { stop.places() },
            floor,
            until: now.saturating_add(DAY),
        })
    }

    pub fn save(&self, writer: &Writer<'_>) -> Result<(), DiskError> {
        writer.replace(&writer.store.on(Shelf::Yeses, self.number), &json(self))?;
        missing_is_fine(writer.disk.remove(&self.used_marker(&writer.store)))
    }

    /// Saves it for its places, after its call has run.
    pub fn save_as_used(&self, writer: &Writer<'_>) -> Result<(), DiskError> {
        writer.replace(&self.used_marker(&writer.store), &[])?;
        writer.replace(&writer.store.on(Shelf::Yeses, self.number), &json(self))
    }

    /// The marker stays, since a hook may have read the yes already.
    pub fn revoke(&self, store: &Store<'_>, disk: &dyn Disk) -> Result<(), DiskError> {
        missing_is_fine(disk.remove(&store.on(Shelf::Yeses, self.number)))
    }

    pub fn is_used(&self, store: &Store<'_>) -> bool {
        store.host.stat(&self.used_marker(store)).is_ok()
    }

    fn used_marker(&self, store: &Store<'_>) -> String {
        store.on(Shelf::Yeses, format_args!("{}.used", self.number))
    }

    fn covers(&self, ground: &Ground) -> bool {
        match ground.firmness {
            Firmness::Ordinary => true,
            Firmness::Floor => self.floor.contains(&ground.rule),
            Firmness::Locked => false,
        }
    }
}

impl Stop {
    /// The places that a yes would open. A call that reaches the floor opens none.
    pub fn places(&self) -> Vec<Ground> {
        let is_ordinary = self.grounds.iter().all(|ground| ground.firmness == Firmness::Ordinary);
        self.grounds.iter().filter(|ground| is_ordinary && ground.place.is_some()).cloned().collect()
    }
}

fn missing_is_fine(result: Result<(), DiskError>) -> Result<(), DiskError> {
    if result == Err(DiskError::Missing) { Ok(()) } else { result }
}

/// The yeses that stand, oldest first.
#[derive(Debug, Default)]
pub struct Yeses(pub Vec<Yes>);

impl Yeses {
    pub fn standing(store: &Store<'_>, now: u64, is_wanted: impl Fn(&Yes) -> bool) -> Self {
        let numbers = store.names(Shelf::Yeses).unwrap_or_default().into_iter().filter_map(|name| name.parse().ok());
        let read = |number: u64| {
            let json = store.host.read(&store.on(Shelf::Yeses, number), 0, MAX_BYTES).ok()?;
            Some(Yes { number, ..serde_json::from_str(str::from_utf8(&json).ok()?).ok()? })
        };
        let has_any_left = |yes: &Yes| now < yes.until && (!yes.places.is_empty() || !yes.is_used(store));
        let mut yeses: Vec<Yes> = numbers.filter_map(read).filter(|yes| is_wanted(yes) && has_any_left(yes)).collect();
        order::sort_by_key(&mut yeses, |yes| yes.number);
        Self(yeses)
    }

    pub fn places(&self) -> Vec<Ground> {
        self.0.iter().flat_map(|yes| &yes.places).cloned().collect()
    }

    /// Uses up a yes to this very call. Only one process can make the marker, so only one call gets through.
    pub fn claim(&self, writer: &Writer<'_>, fingerprint: &Digest, grounds: &[Ground]) -> Option<u64> {
        let fits = |yes: &&Yes| yes.fingerprint == *fingerprint && grounds.iter().all(|ground| yes.covers(ground));
        let claimed =
            self.0.iter().filter(fits).find(|yes| writer.create(&yes.used_marker(&writer.store), &[]).is_ok());
        claimed.map(|yes| yes.number)
    }

    /// The stop with this number, or else the project's latest.
    pub fn stop_to_allow(
        store: &Store<'_>,
        viewpoint: &Viewpoint,
        number: Option<u64>,
    ) -> Result<HistoryEntry, Refusal> {
        if let Some(number) = number {
            store.is_marked()?;
            return Ok(store.entry(number)?);
        }
        let mut entries = store.numbers()?.into_iter().filter_map(|number| store.entry(number).ok());
        entries.find(|entry| entry.stop().is_some() && viewpoint.sees(entry)).ok_or(Refusal::NoStop)
    }
}

impl From<StoreFault> for Refusal {
    fn from(fault: StoreFault) -> Self {
        Self::Store(fault)
    }
}

impl std::error::Error for Refusal {}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoStop => {
                write!(f, "nothing has been stopped in this project; `bashguard history --all` lists the others")
            }
            Self::NotAStop(number) => write!(f, "entry {number} is a copy, not a stop"),
            Self::Locked { number, rule } => {
                write!(
                    f,
                    "stop {number} ({rule}) cannot be let through, because your org's policy does not permit that"
                )
            }
            Self::Floor { number, rules } => {
                write!(f, "stop {number} is one of the gravest kind. If you are sure, name its rule: ")?;
                write!(f, "`bashguard allow {number} --rule {}`", rules.join(" --rule "))
            }
            Self::OtherRule { number, named } => write!(f, "stop {number} was not made by a rule named `{named}`"),
            Self::Store(fault) => fault.fmt(f),
        }
    }
}
