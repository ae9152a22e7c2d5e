//! What happens between a verdict and the call: a yes is looked for, copies are kept, and a stop is recorded.

use super::keep::{Insistence, KeepFault, Keeper, Provenance, Receipt};
use super::ledger::Ledger;
use super::tidy::tidy_if_due;
use super::writer::Writer;
use super::yeses::{Grant, Yes, Yeses};
use crate::base::host::Disk;
use crate::base::mask::{mask, mask_start};
use crate::judge::config::Mistake;
use crate::judge::guard::{Bearings, Call, Context, Decision, Foresight, Judgement};
use crate::world::store::{Digest, Event, Firmness, Ground, Occasion, Shelf, Stop, Store, StoreFault};

/// The most of a call's text that an entry holds, in characters.
const MAX_CALL: usize = 2000;

/// A call that is about to be made, by someone who will make it if it passes.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub call: Call<'a>,
    pub agent: Option<&'a str>,
    pub conversation: Option<&'a str>,
    /// The id of the person's last message, where the agent can put a question to them.
    pub turn: Option<&'a str>,
    /// The agent's id for this one use of its tool.
    pub id: Option<&'a str>,
}

/// What came of an attempt.
pub struct Passage {
    pub judgement: Judgement,
    pub copy: Option<Receipt>,
    /// Where the call was stopped: the record of that, or why there is none.
    pub stop: Option<Result<RecordedStop, StoreFault>>,
}

pub struct RecordedStop {
    pub number: u64,
    pub stop: Stop,
    /// It was stopped before, and the person has spoken since, so the question goes to them.
    pub is_put_to_person: bool,
}

impl From<Judgement> for Passage {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, copy: None, stop: None }
    }
}

/// `judge` is asked again where a yes may change its answer. While the model has yet to answer, nothing is written.
pub fn admit(
    context: &Context<'_>,
    disk: &dyn Disk,
    attempt: Attempt<'_>,
    mut judge: impl FnMut(&Context<'_>) -> Result<Judgement, Mistake>,
) -> Result<Passage, Mistake> {
    let mut judgement = judge(&Context { foresight: Foresight::UnlessDenied, ..*context })?;
    let Some(bearings) = judgement.bearings.clone().filter(|_| judgement.question.is_none()) else {
        return Ok(judgement.into());
    };
    let gate = Gate { context, disk, attempt, bearings };
    let mut yeses = None;
    if judgement.verdict.decision != Decision::Allow {
        let standing = yeses.insert(gate.yeses());
        if !standing.0.is_empty() || gate.is_repeated_after_person_spoke() {
            let consent = standing.places();
            judgement = judge(&Context { foresight: Foresight::Always, consent: &consent, ..*context })?;
        }
    }
    Ok(if judgement.question.is_some() { judgement.into() } else { gate.conclude(judgement, yeses) })
}

/// The agent has run a tool. If the person was asked about it, they said yes.
pub fn confirm(store: Store<'_>, disk: &dyn Disk, attempt: Attempt<'_>) -> Option<()> {
    let number = String::from_utf8(take_waiting(&store, disk, attempt, Waiting::Question)?).ok()?.parse().ok()?;
    let yes = Yes::to(&store.entry(number).ok()?, &Grant::default(), disk.now()).ok()?;
    yes.save_as_used(&Writer::open(store, disk).ok()?).ok()
}

/// Leaves a line for an agent that can pass one to its model only after the tool has run.
pub fn leave_note(store: Store<'_>, disk: &dyn Disk, attempt: Attempt<'_>, note: &str) -> Option<()> {
    let writer = Writer::open(store, disk).ok()?;
    writer.replace(&Waiting::Note.file(&writer.store, attempt), note.as_bytes()).ok()
}

pub fn take_note(store: &Store<'_>, disk: &dyn Disk, attempt: Attempt<'_>) -> Option<String> {
    String::from_utf8(take_waiting(store, disk, attempt, Waiting::Note)?).ok()
}

fn take_waiting(store: &Store<'_>, disk: &dyn Disk, attempt: Attempt<'_>, what: Waiting) -> Option<Vec<u8>> {
    let file = what.file(store, attempt);
    let content = store.host.read(&file, 0, 4096).ok()?;
    disk.remove(&file).ok().map(|()| content)
}

#[derive(Clone, Copy)]
enum Waiting {
    Question,
    Note,
}

impl Waiting {
    /// The directory is no part of the name, since the call may change it.
    fn file(self, store: &Store<'_>, attempt: Attempt<'_>) -> String {
        let kind = match self {
            Self::Question => "question",
            Self::Note => "note",
        };
        let Attempt { conversation, id, call, .. } = attempt;
        let key = Digest::of_parts([conversation.unwrap_or_default(), id.unwrap_or_default(), &call.written()]);
        store.on(Shelf::Waiting, format_args!("{kind}-{key}"))
    }
}

struct Gate<'a> {
    context: &'a Context<'a>,
    disk: &'a dyn Disk,
    attempt: Attempt<'a>,
    bearings: Bearings,
}

impl<'a> Gate<'a> {
    /// `yeses` have been read already where the call was stopped at first.
    fn conclude(&self, mut judgement: Judgement, mut yeses: Option<Yeses>) -> Passage {
        if judgement.verdict.decision == Decision::Allow {
            match self.keep(&judgement, Insistence::Whole) {
                Ok(copy) => {
                    if let Some(yeses) = &yeses {
                        self.claim(yeses, &[]);
                    }
                    return Passage { copy, ..judgement.into() };
                }
                Err(fault) => judgement.stop_for_want_of_a_copy(&fault.to_string()),
            }
        }
        if let Some(number) = self.claim(yeses.get_or_insert_with(|| self.yeses()), &judgement.grounds) {
            judgement.let_through(number);
            return Passage { copy: self.keep(&judgement, Insistence::WhatFits).ok().flatten(), ..judgement.into() };
        }

        let is_put_to_person = judgement.verdict.decision == Decision::Deny
            && judgement.grounds.iter().all(|ground| ground.firmness == Firmness::Ordinary)
            && self.is_repeated_after_person_spoke();
        // No hook runs between the person's answer and the call.
        let may_yet_run = is_put_to_person || judgement.verdict.decision == Decision::Ask;
        let copy = may_yet_run.then(|| self.keep(&judgement, Insistence::WhatFits).ok()).flatten().flatten();
        let stop = Some(self.record(&judgement, is_put_to_person));
        Passage { judgement, copy, stop }
    }

    fn keep(&self, judgement: &Judgement, insistence: Insistence) -> Result<Option<Receipt>, KeepFault> {
        let Some(at_risk) = &judgement.at_risk else { return Ok(None) };
        if let (Some(shortfall), Insistence::Whole) = (&at_risk.shortfall, insistence) {
            return Err(KeepFault::Shortfall(shortfall.clone()));
        }
        if at_risk.is_empty() {
            return Ok(None);
        }
        let occasion = if at_risk.names_a_loss() { Occasion::Loss } else { Occasion::Precaution };
        let kept = self.writer().map_err(KeepFault::from).and_then(|mut writer| {
            let (mut ledger, provenance) = (Ledger::read(&writer.store), self.provenance());
            let time = self.disk.now();
            let mut keeper =
                Keeper { writer: &mut writer, ledger: &mut ledger, provenance: &provenance, insistence, time };
            let receipt = keeper.keep(at_risk, occasion);
            tidy_if_due(&writer, &ledger, &self.bearings.copies);
            receipt
        });
        // A precaution that cannot be taken stops nothing.
        if at_risk.must_be_kept() { kept } else { Ok(kept.ok().flatten()) }
    }

    fn record(&self, judgement: &Judgement, is_put_to_person: bool) -> Result<RecordedStop, StoreFault> {
        let mut writer = self.writer()?;
        let (mut ledger, provenance) = (Ledger::read(&writer.store), self.provenance());
        let stop = Stop {
            rule: judgement.deciding_rule().into(),
            reason: mask(&judgement.verdict.reason),
            fingerprint: self.fingerprint(),
            turn: self.attempt.turn.map(String::from),
            cwd: self.context.cwd.into(),
            shell: match self.attempt.call {
                Call::Command(text, shell) if text == provenance.call => Some(shell),
                _ => None,
            },
            grounds: judgement.grounds.clone(),
        };
        let entry = provenance.entry(self.disk.now(), Event::Stop(stop.clone()));
        let number = writer.publish(&mut ledger, &entry, self.attempt.turn.map(|_| self.repeat_key()).as_ref())?;
        if is_put_to_person {
            writer.replace(&Waiting::Question.file(&writer.store, self.attempt), number.to_string().as_bytes())?;
        }
        tidy_if_due(&writer, &ledger, &self.bearings.copies);
        Ok(RecordedStop { number, stop, is_put_to_person })
    }

    fn yeses(&self) -> Yeses {
        let Some(store) = self.store().ok().filter(|store| store.is_marked().is_ok()) else { return Yeses::default() };
        Yeses::standing(&store, self.disk.now(), |yes| {
            yes.project == self.bearings.root && yes.conversation.as_deref() == self.attempt.conversation
        })
    }

    fn claim(&self, yeses: &Yeses, grounds: &[Ground]) -> Option<u64> {
        yeses.0.first()?;
        let writer = self.writer().ok()?;
        // The call now runs without a question, so its running says nothing of one that was put earlier.
        _ = self.disk.remove(&Waiting::Question.file(&writer.store, self.attempt));
        yeses.claim(&writer, &self.fingerprint(), grounds)
    }

    fn is_repeated_after_person_spoke(&self) -> bool {
        let earlier_turn = || {
            let store = self.store().ok()?;
            let number = Ledger::read(&store).latest(&self.repeat_key())?;
            store.entry(number).ok()?.stop()?.turn.clone()
        };
        self.attempt.turn.is_some_and(|turn| earlier_turn().is_some_and(|earlier| earlier != turn))
    }

    fn fingerprint(&self) -> Digest {
        let kind = match self.attempt.call {
            Call::Command(_, shell) => serde_json::to_string(&shell).unwrap_or_default(),
            _ => String::new(),
        };
        Digest::of_parts([self.context.cwd, &kind, &self.attempt.call.written()])
    }

    fn repeat_key(&self) -> Digest {
        Digest::of_parts([self.attempt.conversation.unwrap_or_default(), self.fingerprint().as_str()])
    }

    fn provenance(&self) -> Provenance {
        let masked = mask_start(&self.attempt.call.written(), (MAX_CALL + 1) * char::MAX_LEN_UTF8);
        let cut = masked.char_indices().nth(MAX_CALL).and_then(|(at, _)| masked.get(..at));
        Provenance {
            project: self.bearings.root.clone(),
            agent: self.attempt.agent.map(String::from),
            conversation: self.attempt.conversation.map(String::from),
            call: cut.map(|start| format!("{start}…")).unwrap_or(masked.clone()),
        }
    }

    fn store(&self) -> Result<Store<'a>, StoreFault> {
        Store::locate(self.context.host, self.bearings.home.as_deref())
    }

    fn writer(&self) -> Result<Writer<'a>, StoreFault> {
        Writer::open(self.store()?, self.disk)
    }
}
