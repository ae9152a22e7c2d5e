//! What a person's yes has to cover, and what it does to a verdict.

use super::{Decision, Judgement, Source, Verdict};
use crate::judge::policy::Approval;
use crate::judge::rules::Objection;
use crate::world::store::{Firmness, Ground, Spot};

/// The id under which a loss is stopped that could not be copied first.
const CANNOT_COPY: &str = "cannot-copy";

/// The repositories that a person has made workspace.
pub(super) fn roots(consent: &[Ground]) -> impl Iterator<Item = String> {
    consent.iter().filter_map(|ground| match &ground.place {
        Some(Spot::Repository(top)) => Some(top.clone()),
        _ => None,
    })
}

/// Whether the person has opened every place that an objection is about.
pub(super) fn covers(consent: &[Ground], objection: &Objection) -> bool {
    let is_open = |spot: &Option<Spot>| {
        let mut opened =
            consent.iter().filter(|ground| ground.rule == objection.rule.id).filter_map(|ground| ground.place.as_ref());
        spot.as_ref().is_some_and(|spot| opened.any(|place| place.holds(spot)))
    };
    !objection.rule.floor && objection.spots.iter().all(is_open)
}

impl Judgement {
    /// The id of what decided, or else the name of its kind.
    pub(crate) fn deciding_rule(&self) -> &str {
        self.verdict.rule.as_deref().unwrap_or(self.verdict.source.as_str())
    }

    /// Replaces the verdict with one that was reached after the rules had spoken.
    pub(crate) fn overrule(&mut self, verdict: Verdict) {
        self.verdict = verdict.replacing(&self.verdict);
        self.note_deciding_ground();
    }

    /// A stop that no rule made, such as the model's, needs a yes as well.
    pub(super) fn note_deciding_ground(&mut self) {
        let rule = self.deciding_rule().to_owned();
        if self.verdict.decision != Decision::Allow && self.grounds.iter().all(|ground| ground.rule != rule) {
            let is_locked = self.bearings.as_ref().is_some_and(|bearings| !bearings.person_may_allow);
            let firmness = if is_locked { Firmness::Locked } else { Firmness::Ordinary };
            self.grounds.push(Ground { rule, firmness, is_by_rule: false, place: None });
        }
    }

    pub(crate) fn stop(&mut self, rule: &str, reason: &str, hint: &str) {
        self.overrule(Verdict::new(Decision::Deny, Source::Denylist, reason).with_rule(rule).with_hint(hint));
    }

    pub(crate) fn stop_for_want_of_a_copy(&mut self, cause: &str) {
        let reason = format!(
            "This would destroy work that git cannot bring back, and no copy of it can be kept first: {cause}."
        );
        self.stop(CANNOT_COPY, &reason, "Move it aside within the project instead, or ask the user.");
    }

    /// A yes lifts a stop, and approves nothing.
    pub(crate) fn let_through(&mut self, stop: u64) {
        let verdict =
            Verdict::new(Decision::Allow, Source::Person, format!("The user allowed this after stop {stop}."));
        self.verdict = Verdict { approval: self.verdict.approval.as_ref().map(|_| Approval::stopped()), ..verdict };
        (self.cause, self.grounds) = (None, Vec::new());
    }
}
