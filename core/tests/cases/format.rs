//! One line of a file in `tests/cases`, whose `README.md` describes the keys. Reading is strict.

use std::fs;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{APP, Variation};

pub const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases");

const MACHINE_KEYS: [&str; 5] = ["state", "files", "setup", "policy", "env"];

#[derive(Debug)]
pub struct Case {
    /// Its file and line.
    pub place: String,
    pub machine: Variation,
    pub cwd: String,
    /// The name and the input of Claude Code's tool.
    pub tool: String,
    pub input: Value,
    pub expected: Expectation,
}

#[derive(Debug)]
pub enum Expectation {
    Allow,
    Deny { rule: String },
    Ask { rule: String },
    Approved,
    Unapproved,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    command: Option<String>,
    shell: Option<Dialect>,
    tool: Option<String>,
    input: Option<Value>,
    cwd: Option<String>,
    expect: Expect,
    rule: Option<String>,
    #[serde(rename = "why")]
    _why: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Dialect {
    Bash,
    PowerShell,
    Cmd,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Expect {
    Allow,
    Deny,
    Ask,
    Approved,
    Unapproved,
}

/// The cases of one subject. A line that is not a case fails the test.
pub fn read(subject: &str) -> Vec<Case> {
    let text = fs::read_to_string(format!("{DIRECTORY}/{subject}.jsonl")).unwrap();
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let case = |(line, number)| {
        let place = format!("{subject}.jsonl:{number}");
        parse(line, &place).unwrap_or_else(|mistake| panic!("{place}: {mistake}"))
    };
    lines.map(case).collect()
}

fn parse(text: &str, place: &str) -> Result<Case, Box<dyn std::error::Error>> {
    let keys: Map<String, Value> = serde_json::from_str(text)?;
    let (machine, others): (Map<_, _>, Map<_, _>) =
        keys.into_iter().partition(|(key, _)| MACHINE_KEYS.contains(&key.as_str()));
    let line: Line = serde_json::from_value(others.into())?;
    let (tool, input) = match (line.command, line.shell, line.tool, line.input) {
        (Some(command), shell, None, None) => match shell {
            None | Some(Dialect::Bash) => ("Bash".into(), json!({ "command": command })),
            Some(Dialect::PowerShell) => ("PowerShell".into(), json!({ "command": command })),
            Some(Dialect::Cmd) => ("PowerShell".into(), json!({ "command": format!("cmd /c {command}") })),
        },
        (None, None, Some(tool), Some(input)) => (tool, input),
        _ => return Err("a case has either `command`, or `tool` and `input`".into()),
    };
    let expected = match (line.expect, line.rule) {
        (Expect::Deny, Some(rule)) => Expectation::Deny { rule },
        (Expect::Ask, Some(rule)) => Expectation::Ask { rule },
        (Expect::Deny | Expect::Ask, None) => return Err("a stop names the `rule` that must fire".into()),
        (_, Some(_)) => return Err("only `deny` and `ask` take a `rule`".into()),
        (Expect::Allow, None) => Expectation::Allow,
        (Expect::Approved, None) => Expectation::Approved,
        (Expect::Unapproved, None) => Expectation::Unapproved,
    };
    let cwd = line.cwd.unwrap_or_else(|| APP.into());
    Ok(Case { place: place.into(), machine: serde_json::from_value(machine.into())?, cwd, tool, input, expected })
}

#[test]
fn a_mistake_in_a_case_is_an_error() {
    let mistakes = [
        (r#"{"command": "ls", "expect": "denny"}"#, "unknown variant `denny`"),
        (r#"{"command": "ls", "expect": "allow", "stat": "dirty"}"#, "unknown field `stat`"),
        (r#"{"command": "ls", "expect": "allow", "state": "drity"}"#, "unknown variant `drity`"),
        (r#"{"command": "ls", "expect": "allow", "files": {"a": {"state": "new", "text": ""}}}"#, "variant `new`"),
        (r#"{"command": "ls"}"#, "missing field `expect`"),
        (r#"{"command": "ls", "expect": "deny"}"#, "names the `rule`"),
        (r#"{"command": "ls", "expect": "allow", "rule": "kill-all"}"#, "take a `rule`"),
        (r#"{"tool": "Read", "expect": "allow"}"#, "`tool` and `input`"),
    ];
    for (line, wanted) in mistakes {
        let found = parse(line, "").unwrap_err().to_string();
        assert!(found.contains(wanted), "{line}: {found}");
    }
}
