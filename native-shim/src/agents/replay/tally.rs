//! What came of the calls that were replayed.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::SystemTime;

use bashguard_core::api::{Agent, Approve, Reviewed};
use bashguard_core::guard::Decision;
use serde::Serialize;

/// What `replay --json` prints.
#[derive(Default, Serialize)]
pub struct Tally {
    pub calls: u64,
    pub commands: u64,
    pub agents: BTreeMap<Agent, u64>,
    pub files: usize,
    pub broken_lines: u64,
    pub unreadable_files: u64,
    pub stopped: Groups,
    pub approve: Approvals,
    /// Only where a policy is tried.
    pub changed: Option<Groups>,
}

/// Of `commands`, those of agents that can be told to skip a prompt, how many each setting would approve.
#[derive(Default, Serialize)]
pub struct Approvals {
    pub commands: u64,
    pub read_only: u64,
    pub build: u64,
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Groups(pub Vec<Group>);

#[derive(Serialize)]
pub struct Group {
    /// A rule's id, or else the verdict's source.
    pub rule: String,
    /// The decision today, where a policy changes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<&'static str>,
    pub decision: &'static str,
    pub count: u64,
    pub examples: Vec<Example>,
}

#[derive(PartialEq, Serialize)]
pub struct Example {
    pub agent: Agent,
    /// When the call was made, in UTC, where its history says.
    pub time: Option<String>,
    pub cwd: String,
    pub call: String,
    pub reason: String,
}

/// Who made a call, and when.
#[derive(Clone, Copy)]
pub struct Origin {
    pub agent: Agent,
    pub time: Option<SystemTime>,
}

impl Tally {
    /// `tried` is the same call under the policy that is being tried. Each group keeps up to `examples` calls.
    pub fn add(&mut self, origin: Origin, today: &Reviewed, tried: Option<&Reviewed>, examples: Option<usize>) {
        self.calls += 1;
        self.commands += u64::from(today.is_command);
        *self.agents.entry(origin.agent).or_default() += 1;
        self.approve.commands += u64::from(today.can_approve);
        self.approve.read_only += u64::from(today.approved_from == Some(Approve::ReadOnly));
        self.approve.build += u64::from(today.approved_from.is_some());
        if today.decision != Decision::Allow {
            self.stopped.add(origin, today, None, decision(today), examples);
        }
        if let Some(tried) = tried.filter(|tried| decision(tried) != decision(today)) {
            // A stop that is lifted is known by the rule that no longer holds.
            let is_lifted = tried.rule.is_none() && today.decision != Decision::Allow;
            let cause = if is_lifted { today } else { tried };
            self.changed.get_or_insert_default().add(origin, cause, Some(decision(today)), decision(tried), examples);
        }
    }

    /// Puts the largest groups first.
    pub fn sort(&mut self) {
        for Groups(groups) in [Some(&mut self.stopped), self.changed.as_mut()].into_iter().flatten() {
            groups.sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.rule.cmp(&other.rule)));
        }
    }
}

impl Groups {
    pub fn count(&self) -> u64 {
        self.0.iter().map(|group| group.count).sum()
    }

    fn add(
        &mut self,
        origin: Origin,
        cause: &Reviewed,
        was: Option<&'static str>,
        decision: &'static str,
        limit: Option<usize>,
    ) {
        let rule = cause.rule.as_deref().unwrap_or(cause.source.as_str());
        let found = self.0.iter().position(|group| (&*group.rule, group.was, group.decision) == (rule, was, decision));
        let index = found.unwrap_or_else(|| {
            self.0.push(Group { rule: rule.into(), was, decision, count: 0, examples: Vec::new() });
            self.0.len() - 1
        });
        let Group { count, examples, .. } = &mut self.0[index];
        *count += 1;
        if limit.is_none_or(|limit| examples.len() < limit && examples.iter().all(|shown| shown.call != cause.call)) {
            examples.push(Example {
                agent: origin.agent,
                time: origin.time.and_then(shown),
                cwd: cause.cwd.clone(),
                call: cause.call.clone(),
                reason: cause.reason.clone(),
            });
        }
    }
}

fn shown(time: SystemTime) -> Option<String> {
    // Formatting fails past the year 9999, where only a broken history lies.
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok()?;
    Some(text)
}

fn decision(reviewed: &Reviewed) -> &'static str {
    if reviewed.approved { "approve" } else { reviewed.decision.as_str() }
}
