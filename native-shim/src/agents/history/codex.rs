//! Codex: `sessions/YYYY/MM/DD/rollout-*.jsonl`. A call is there as an attempt, as an event once it has run, or both.
//! Calls made from Codex's JavaScript mode have only the event.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{History, PastCall, Stream, time_of};
use crate::Result;

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    #[serde(default)]
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    #[serde(rename = "type")]
    kind: String,
    cwd: Value,
    call_id: Value,
    name: Value,
    arguments: Value,
    input: Value,
    item: Item,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: String,
    id: Value,
    command: Value,
    cwd: Value,
    changes: Value,
}

pub fn read(history: &History, stream: &mut Stream<'_>) -> Result<()> {
    let mut start = String::new();
    stream.each_line(history, |stream, line| {
        let Line { timestamp, payload } = serde_json::from_str(line)?;
        let Payload { kind, cwd, call_id, name, arguments, input, item } = payload;
        // Only a session's and a turn's own lines have no kind.
        if let (Some(cwd), "") = (cwd.as_str(), &*kind) {
            start = cwd.into();
        }
        let (id, tool_name, command, workdir) = match (&*kind, name.as_str(), &*item.kind) {
            ("function_call", Some("exec_command" | "shell_command" | "shell"), _) => {
                let given: Value = serde_json::from_str(arguments.as_str().unwrap_or_default())?;
                let command = command_text(given.get("cmd").unwrap_or(&given["command"]));
                (call_id, "Bash", command, given["workdir"].as_str().map(String::from))
            }
            ("custom_tool_call", Some("apply_patch"), _) => (call_id, "apply_patch", command_text(&input), None),
            (_, _, "CommandExecution") => {
                (item.id, "Bash", command_text(&item.command), item.cwd.as_str().map(url_path))
            }
            (_, _, "FileChange") => (item.id, "apply_patch", patch_headers(&item.changes), None),
            _ => return Ok(()),
        };
        if id.as_str().is_none_or(|id| stream.is_new((&history.path, id))) {
            let tool_input = &serde_json::value::to_raw_value(&json!({ "command": command }))?;
            let cwd = workdir.as_deref().unwrap_or(&start);
            let start = if start.is_empty() { cwd } else { &start };
            (stream.take)(history.agent, &PastCall { start, time: time_of(timestamp), cwd, tool_name, tool_input });
        }
        Ok(())
    })
}

/// Shell text, from a string or an argv.
fn command_text(command: &Value) -> String {
    let words: Vec<&str> = command.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    match (command.as_str(), &*words) {
        (Some(text), _) | (_, &[_, "-lc" | "-c", text] | &[_, .., "-Command", text]) => text.into(),
        _ => shlex::try_join(words).unwrap_or_default(),
    }
}

fn url_path(url: &str) -> String {
    percent_encoding::percent_decode_str(url.trim_start_matches("file://")).decode_utf8_lossy().into_owned()
}

fn patch_headers(changes: &Value) -> String {
    let header = |(path, change): (&String, &Value)| match (change["type"].as_str(), change["move_path"].as_str()) {
        (Some("add"), _) => format!("*** Add File: {path}\n"),
        (Some("delete"), _) => format!("*** Delete File: {path}\n"),
        (_, Some(to)) => format!("*** Update File: {path}\n*** Move to: {to}\n"),
        (_, None) => format!("*** Update File: {path}\n"),
    };
    changes.as_object().into_iter().flatten().map(header).collect()
}
