//! Policy files and the config, through the guard, on the sample machine.

mod approving;
mod destinations;
mod exceptions;
mod files;
mod layers;
mod modes;
mod prefixes;
mod properties;
mod rules;
mod written;

use std::sync::LazyLock;

use bashguard_core::guard::{Call, Context, Guard, Judgement};
use bashguard_core::host::MemoryHost;
use bashguard_core::syntax::Shell;

use crate::support::{self, APP};

const ORG: &str = "/etc/bashguard/policy.toml";
const USER: &str = "/home/dev/.bashguard/policy.toml";
const PROJECT: &str = "/home/dev/app/.bashguard/policy.toml";
const CONFIG: &str = "/home/dev/.bashguard/config.toml";

const IMMUTABLE: &str = "policy.immutable = true";

/// The sample machine with these policies, each without its `version`.
fn machine(policies: &[(&str, &str)]) -> MemoryHost {
    static SAMPLE: LazyLock<MemoryHost> = LazyLock::new(|| support::after(""));
    policies.iter().fold(SAMPLE.clone(), |host, (path, text)| host.with_file(path, format!("version = 1\n{text}")))
}

/// A rule with its conditions on one line, parted by ` ; `. Its id is its action.
fn rule(action: &str, conditions: &str) -> String {
    format!("\n[[rule]]\nid = '{action}'\naction = '{action}'\n{}\n", conditions.replace(" ; ", "\n"))
}

fn judge(host: &MemoryHost, command: &str) -> Judgement {
    let context = Context { online: true, ..Context::new(host, APP) };
    Guard::new().check(&context, Call::Command(command, Shell::Bash)).unwrap()
}

/// `deny policy` and the like.
fn outcome(host: &MemoryHost, command: &str) -> String {
    let verdict = judge(host, command).verdict;
    format!("{} {}", verdict.decision.as_str(), verdict.source.as_str())
}

/// The id of the built-in rule that stops a command.
fn stopping_rule(command: &str) -> String {
    judge(&machine(&[]), command).verdict.rule.unwrap()
}

/// Each outcome must start as given. Every miss is reported.
#[track_caller]
fn expect(host: &MemoryHost, cases: &[(&str, &str)]) {
    let found = cases.iter().map(|(command, wanted)| (command, wanted, outcome(host, command)));
    let misses: Vec<_> = found.filter(|(_, wanted, found)| !found.starts_with(**wanted)).collect();
    assert!(misses.is_empty(), "(command, wanted, found): {misses:#?}");
}
