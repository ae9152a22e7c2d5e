//! The registry of built-in rules: their examples, their messages, and their page.

use std::collections::BTreeSet;
use std::fmt::Write;

use bashguard_core::guard::{Call, Context, Decision, Guard, Judgement, Source, Verdict};
use bashguard_core::host::Host;
use bashguard_core::internals::rules::registry;
use bashguard_core::machine::Workspace;
use bashguard_core::syntax::Shell;

use crate::{cases, support};

struct ProtectsLockFiles;

impl Workspace for ProtectsLockFiles {
    fn is_protected(&self, path: &str) -> Option<bool> {
        path.ends_with("yarn.lock").then_some(true)
    }
}

fn judge(host: &dyn Host, command: &str) -> Judgement {
    let context = Context { workspace: &ProtectsLockFiles, ..Context::new(host, support::APP) };
    Guard::new().check(&context, Call::Command(command, Shell::Bash)).unwrap()
}

/// Every built-in denial among the rules' examples and the cases, with its machine.
fn denials() -> Vec<(Verdict, &'static dyn Host)> {
    let examples = registry().map(|rule| (judge(support::dirty(), rule.example).verdict, support::dirty()));
    let answers = cases::all().into_iter().filter_map(|case| {
        let machine: &dyn Host = case.machine.machine();
        Some((case.answer()?.verdict, machine))
    });
    let is_built_in = |verdict: &Verdict| verdict.decision == Decision::Deny && verdict.source == Source::Denylist;
    examples.chain(answers.filter(|(verdict, _)| is_built_in(verdict))).collect()
}

#[test]
fn each_example_fires_its_rule_and_each_near_miss_passes() {
    let mut faults = Vec::new();
    for rule in registry() {
        let (fired, missed) =
            (judge(support::dirty(), rule.example).verdict, judge(support::dirty(), rule.near_miss).verdict);
        if fired.rule.as_deref() != Some(rule.id) {
            faults.push(format!("{}: `{}` gave {:?}", rule.id, rule.example, fired.rule));
        }
        if missed.decision != Decision::Allow {
            faults.push(format!("{}: `{}` gave {}", rule.id, rule.near_miss, missed.reason));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(registry().map(|rule| rule.id).collect::<BTreeSet<_>>().len(), registry().count());
}

#[test]
fn every_suggested_command_passes() {
    let mut tried = BTreeSet::new();
    for (verdict, host) in denials() {
        let hint = verdict.hint.unwrap_or_else(|| panic!("no hint with: {}", verdict.reason));
        for suggested in hint.split('`').skip(1).step_by(2) {
            let answer = judge(host, suggested).verdict;
            assert_eq!(answer.decision, Decision::Allow, "{hint}\n{}", answer.reason);
            tried.insert(suggested.to_owned());
        }
    }
    assert!(tried.len() >= 5, "{tried:?}");
}

#[test]
fn no_denial_says_how_to_loosen_the_guard() {
    let loosening = [
        "bashguard_",
        ".bashguard",
        "policy.toml",
        "config.toml",
        "settings.json",
        "settings.local",
        "hooks.json",
        "opencode.json",
        "disable",
        "bashguard uninstall",
        "[builtin]",
        "fail_mode",
        "allow rule",
        "overrides",
        "nominate",
    ];
    for (verdict, _) in denials() {
        // Cargo's file only shares its name with the guard's.
        let message = verdict.message().to_lowercase().replace(".cargo/config.toml", "");
        assert!(!loosening.iter().any(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn the_page_of_rules_is_current() {
    let mut page = String::from(
        "# Built-in rules\n\n<!-- Generated from core/src/judge/rules by scripts/generate. -->\n\n\
         This page gives the [default policy](default-policy.md) rule by rule, as `bashguard rules` does. A [policy](policy.md)\n\
         names a rule by its id. A rule of [the floor](default-policy.md#the-floor) is lifted only by an exception that names it.\n\n\
         The examples run in a project at `~/app` with an uncommitted edit in `src/main.py`, an untracked `notes.txt`, an ignored\n\
         `.env`, and a symlink `neighbour` to `../other`.\n",
    );
    let mut categories: Vec<&str> = Vec::new();
    for rule in registry() {
        categories.extend((!categories.contains(&rule.category)).then_some(rule.category));
    }
    for category in categories {
        write!(page, "\n## {category}\n").unwrap();
        for rule in registry().filter(|rule| rule.category == category) {
            let told = judge(support::dirty(), rule.example).verdict.message();
            let floor = if rule.floor { " It is part of the floor." } else { "" };
            write!(page, "\n### `{}`\n\n{}{floor}\n\n", rule.id, rule.reason).unwrap();
            write!(page, "```sh\n# Denied: {told}\n{}\n# Passes:\n{}\n```\n", rule.example, rule.near_miss).unwrap();
        }
    }
    support::assert_generated("docs/rules.md", &page);
}
