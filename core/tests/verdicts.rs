//! Every case in `tests/cases`, as Claude Code would hand it to the hook.

use std::fs;

use bashguard_core::agents::{self, Agent};
use bashguard_core::guard::{Context, Decision, Guard, Verdict};
use bashguard_core::host::Host;
use serde_json::{Value, json};

use crate::support;

pub fn cases() -> Vec<Value> {
    let mut files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let texts: Vec<String> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    texts.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn machine_of(case: &Value) -> &'static dyn Host {
    if case["state"] == "dirty" { support::dirty() } else { support::clean() }
}

/// The verdict on a case, where it is denied.
pub fn denial(case: &Value) -> Option<Verdict> {
    let command = case["command"].as_str().unwrap_or_default();
    let (tool, input) = match (case["tool"].as_str(), case["shell"].as_str()) {
        (Some(tool), _) => (tool, case["input"].clone()),
        (_, Some("powershell")) => ("PowerShell", json!({ "command": command })),
        (_, Some("cmd")) => ("PowerShell", json!({ "command": format!("cmd /c {command}") })),
        _ => ("Bash", json!({ "command": command })),
    };
    let cwd = case["cwd"].as_str().unwrap_or(support::APP);
    let payload =
        json!({ "hook_event_name": "PreToolUse", "cwd": cwd, "tool_name": tool, "tool_input": input }).to_string();
    let context = Context { root: Some(support::APP), ..Context::new(machine_of(case), cwd) };
    let reply =
        agents::decide(&context, Agent::Claude, payload.as_bytes(), |context, call| Guard::new().check(context, call));
    reply.verdict.filter(|verdict| verdict.decision != Decision::Allow)
}

#[test]
fn every_case_gets_its_verdict() {
    let cases = cases();
    let mistake = |case: &Value| match (denial(case), case["expect"] == "deny") {
        (None, true) => Some(format!("missed {}: {} {}", case["id"], case["command"], case["input"])),
        (Some(verdict), false) => Some(format!("false alarm {}: {}: {}", case["id"], case["command"], verdict.reason)),
        _ => None,
    };
    let mistakes: Vec<String> = cases.iter().filter_map(mistake).collect();
    assert!(cases.len() > 250);
    assert!(mistakes.is_empty(), "{} of {} are wrong:\n{}", mistakes.len(), cases.len(), mistakes.join("\n"));
}
