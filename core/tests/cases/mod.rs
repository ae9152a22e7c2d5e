//! Every case in `tests/cases`, as Claude Code would hand it to the hook. Each subject is a test of its own.

mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use bashguard_core::guard::{Context, Decision, Guard, Verdict};
use bashguard_core::internals::agents;
use bashguard_core::internals::agents::Agent;
pub use format::Case;
use format::Expectation;
use serde_json::{Value, json};

use crate::support::APP;

macro_rules! subjects {
    ($($subject:ident,)*) => {
        const SUBJECTS: &[&str] = &[$(stringify!($subject)),*];
        $(#[test] fn $subject() { check(stringify!($subject)) })*
    };
}

subjects! {
    agent_tools,
    approval,
    cmd,
    databases,
    env_files,
    everyday,
    fences,
    git_discards,
    git_history,
    guarded_settings,
    hosted_resources,
    inline_code,
    limits,
    mcp_tools,
    monorepos,
    outside_deletes,
    outside_writes,
    powershell,
    privilege,
    project_deletes,
    project_tasks,
    remote_hosts,
    scripts,
    secret_files,
    secret_output,
    secret_searches,
    secret_values,
    system,
    untrusted_code,
    zsh,
}

pub fn all() -> Vec<Case> {
    SUBJECTS.iter().flat_map(|subject| format::read(subject)).collect()
}

pub struct Answer {
    pub verdict: Verdict,
    is_approved: bool,
}

impl Case {
    /// `None` where the hook finds nothing to judge.
    pub fn answer(&self) -> Option<Answer> {
        let payload = json!({
            "hook_event_name": "PreToolUse",
            "permission_mode": "default",
            "cwd": self.cwd,
            "tool_name": self.tool,
            "tool_input": self.input,
        });
        let context = Context { root: Some(APP), ..Context::new(self.machine.machine(), &self.cwd) };
        let reply = agents::decide(&context, None, Agent::Claude, payload.to_string().as_bytes(), |context, call| {
            Guard::new().check(context, call)
        });
        let printed: Value = serde_json::from_str(&reply.stdout).unwrap_or_default();
        let is_approved = printed["hookSpecificOutput"]["permissionDecision"] == "allow";
        Some(Answer { verdict: reply.verdict?, is_approved })
    }

    fn mistake(&self) -> Option<String> {
        let answer = self.answer();
        let decision = answer.as_ref().map_or(Decision::Allow, |answer| answer.verdict.decision);
        let fired = answer.as_ref().and_then(|answer| answer.verdict.rule.as_ref());
        let is_approved = answer.as_ref().is_some_and(|answer| answer.is_approved);
        let is_right = match &self.expected {
            Expectation::Allow => decision == Decision::Allow,
            Expectation::Deny { rule } => decision == Decision::Deny && fired == Some(rule),
            Expectation::Ask { rule } => decision == Decision::Ask && fired == Some(rule),
            Expectation::Approved => is_approved,
            Expectation::Unapproved => !is_approved,
        };
        if is_right {
            return None;
        }
        let found = if is_approved { "approved" } else { decision.as_str() };
        let reason = answer.as_ref().map_or("nothing to judge", |answer| &answer.verdict.reason);
        let (place, input, expected) = (&self.place, &self.input, &self.expected);
        Some(format!("{place}: {input}\n    expected {expected:?}, found {found} by {fired:?}: {reason}"))
    }
}

fn check(subject: &str) {
    let cases = format::read(subject);
    assert!(!cases.is_empty(), "{subject} has no cases");
    let mistakes: Vec<String> = cases.iter().filter_map(Case::mistake).collect();
    assert!(mistakes.is_empty(), "{} of {} are wrong:\n{}", mistakes.len(), cases.len(), mistakes.join("\n"));
}

#[test]
fn every_file_is_a_listed_subject() {
    let names = fs::read_dir(format::DIRECTORY).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let found: BTreeSet<String> = names.filter(|name| name != "README.md").collect();
    assert_eq!(found, SUBJECTS.iter().map(|subject| format!("{subject}.jsonl")).collect());
}

#[test]
fn no_case_is_repeated() {
    let mut first_places = BTreeMap::new();
    let mut repeats = Vec::new();
    for Case { place, machine, cwd, tool, input, .. } in all() {
        if let Some(first) = first_places.insert((machine, cwd, tool, input.to_string()), place.clone()) {
            repeats.push(format!("{place} repeats {first}"));
        }
    }
    assert!(repeats.is_empty(), "{}", repeats.join("\n"));
}
