//! Requests by which a person lets a stop through, and sees or takes back what they have allowed.

use serde::{Deserialize, Serialize};

use super::{Failure, Handle, Session};
use crate::history::report::{AllowReport, ListedEntry, ListedYes};
use crate::history::{Amendment, Grant, Refusal, Writer, Yes, Yeses};
use crate::world::store::{Store, StoreFault, Viewpoint};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Allow {
    /// The default is the project's latest stop.
    pub number: Option<u64>,
    pub once: bool,
    pub always: bool,
    /// The ids of the floor's rules, which must be named.
    pub rules: Vec<String>,
    pub dry_run: bool,
}

impl Handle for Allow {
    type Output = AllowReport;

    fn handle(self, session: &mut Session<'_>) -> Result<AllowReport, Failure> {
        if self.once && self.always {
            return Err("a stop is let through either once or always".into());
        }
        let (context, disk) = (session.context(), session.disk);
        session.guard.survey(&context, |machine, bearings| {
            let store = Store::of(machine)?;
            let entry = Yeses::stop_to_allow(&store, &Viewpoint::of(machine), self.number)?;
            let yes = Yes::to(&entry, &Grant { once: self.once, named: self.rules }, disk.now())?;
            let stop = ListedEntry::new(&entry);
            if let (false, Some(stop)) = (bearings.person_may_allow, &stop.stop) {
                return Err(Refusal::Locked { number: entry.number, rule: stop.rule.clone() }.into());
            }
            if self.always {
                let amendment = Amendment::new(machine, bearings, &entry)?;
                amendment.verify(&context, &entry)?;
                if !self.dry_run {
                    amendment.write(machine.host, disk)?;
                }
                return Ok(AllowReport { stop, yes: None, policy: Some(amendment.report()) });
            }
            if !self.dry_run {
                yes.save(&Writer::open(store, disk)?).map_err(StoreFault::from)?;
            }
            Ok(AllowReport { stop, yes: Some(ListedYes::new(&yes)), policy: None })
        })
    }
}

/// The yeses that stand in this project, or in all.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Allowed {
    pub all: bool,
}

impl Handle for Allowed {
    type Output = Vec<ListedYes>;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure> {
        let (context, now) = (session.context(), session.disk.now());
        session.guard.survey(&context, |machine, _| {
            let (store, viewpoint) = (Store::of(machine)?, Viewpoint::of(machine));
            store.is_marked()?;
            let yeses = Yeses::standing(&store, now, |yes| self.all || viewpoint.sees_project(&yes.project));
            Ok(yeses.0.iter().map(|yes| ListedYes::standing(&store, yes)).collect())
        })
    }
}

/// Takes back the yes to one stop, or else all of this project's, and gives what they were.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Revoke {
    pub number: Option<u64>,
}

impl Handle for Revoke {
    type Output = Vec<ListedYes>;

    fn handle(self, session: &mut Session<'_>) -> Result<Self::Output, Failure> {
        let (context, disk) = (session.context(), session.disk);
        session.guard.survey(&context, |machine, _| {
            let (store, viewpoint) = (Store::of(machine)?, Viewpoint::of(machine));
            store.is_marked()?;
            let yeses = Yeses::standing(&store, disk.now(), |yes| match self.number {
                Some(number) => yes.number == number,
                None => viewpoint.sees_project(&yes.project),
            });
            if let (Some(number), None) = (self.number, yeses.0.first()) {
                return Err(format!("no yes stands for stop {number}").into());
            }
            let mut revoked = Vec::new();
            for yes in &yeses.0 {
                revoked.push(ListedYes::standing(&store, yes));
                yes.revoke(&store, disk).map_err(StoreFault::from)?;
            }
            Ok(revoked)
        })
    }
}
