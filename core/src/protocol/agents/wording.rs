//! What the model and the person are told about a call. Only the person is told how to let a stop through.

use serde::Serialize;

use super::Agent;
use super::envelope::Message;
use crate::base::host::name;
use crate::base::path;
use crate::base::text::printable;
use crate::history::Receipt;
use crate::history::gate::{Passage, RecordedStop};
use crate::history::report::places_in_words;
use crate::judge::guard::{Decision, Verdict};
use crate::world::store::{Firmness, StoreFault};

/// A line names this many of the things that were kept.
const NAMED: usize = 3;

/// What the agent is told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Instruction {
    Allow,
    Approve,
    Ask,
    Deny,
}

pub(super) fn message(agent: Agent, instruction: Instruction, passage: &Passage) -> Message {
    let verdict = &passage.judgement.verdict;
    let project = passage.judgement.bearings.as_ref().map_or("", |bearings| &bearings.root);
    let kept = passage.copy.as_ref().and_then(|receipt| kept_line(receipt, project));
    let recorded = passage.stop.as_ref().and_then(|stop| stop.as_ref().ok());
    let permission = match (instruction, recorded) {
        (Instruction::Allow, _) => None,
        (Instruction::Approve, _) => {
            Some((Decision::Allow, format!("bashguard approved this command: {}", verdict.message())))
        }
        (Instruction::Ask, Some(recorded)) if recorded.is_put_to_person => {
            Some((Decision::Ask, question(recorded, passage)))
        }
        (Instruction::Ask, _) => {
            Some((Decision::Ask, format!("bashguard asks about this command: {}", verdict.message())))
        }
        (Instruction::Deny, _) => {
            let review = recorded
                .filter(|_| !agent.shows_person_a_stop())
                .map(|_| " The user can review this with `bashguard history`.");
            let permission = Some((Decision::Deny, denial(verdict) + review.unwrap_or_default()));
            return Message { permission, to_person: passage.stop.as_ref().map(stop_line), to_model: None };
        }
    };
    Message { permission, to_person: kept.clone(), to_model: kept }
}

pub(super) fn denial(verdict: &Verdict) -> String {
    let unasked = " (It needs the user's approval, which cannot be asked for here. Leave it to the user.)";
    format!(
        "bashguard blocked this command: {}{}",
        verdict.message(),
        if verdict.decision == Decision::Ask { unasked } else { "" }
    )
}

/// `None` where the call deletes nothing that was kept.
fn kept_line(Receipt { number, deleted }: &Receipt, project: &str) -> Option<String> {
    let shown = |what: &String| printable::line(&name::shown(path::relative_to(what, project).unwrap_or(what)));
    let mut names: Vec<String> = deleted.iter().take(NAMED).map(shown).collect();
    if deleted.len() > NAMED {
        names.push(format!("{} more", deleted.len() - NAMED));
    }
    let (list, them) = match names.split_last()? {
        (only, []) => (only.clone(), "it"),
        (last, others) => (format!("{} and {last}", others.join(", ")), "them"),
    };
    Some(format!("bashguard kept a copy of {list}. To get {them} back, run `bashguard undo {number}`."))
}

fn stop_line(stop: &Result<RecordedStop, StoreFault>) -> String {
    let RecordedStop { number, stop, .. } = match stop {
        Ok(recorded) => recorded,
        Err(fault) => return format!("bashguard could not record this stop: {fault}. Run `bashguard doctor`."),
    };
    let start = format!("bashguard: stop {number} ({}).", printable::line(&stop.rule));
    if stop.grounds.iter().any(|ground| ground.firmness == Firmness::Locked) {
        return format!("{start} Your org's policy does not let it be overruled.");
    }
    let floor = stop.grounds.iter().filter(|ground| ground.firmness == Firmness::Floor);
    let rules: String = floor.map(|ground| format!(" --rule {}", ground.rule)).collect();
    format!("{start} To let it through, run `bashguard allow {number}{rules}`.")
}

fn question(RecordedStop { stop, .. }: &RecordedStop, passage: &Passage) -> String {
    let (rule, reason) = (printable::line(&stop.rule), &passage.judgement.verdict.reason);
    let mut question = format!(
        "bashguard stopped this earlier ({rule}), and the agent is trying again. {reason} If you say yes, it runs once"
    );
    let places = places_in_words(&stop.places());
    if !places.is_empty() {
        question +=
            &format!(", and for the rest of this conversation you also allow {}", printable::line(&places.join("; ")));
    }
    question + if passage.copy.is_some() { ". A copy has been kept first." } else { "." }
}
