//! Claude Code: `projects/<project>/<session>.jsonl`, with subagents' files below it.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{History, PastCall, Stream, time_of};
use crate::Result;

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    cwd: Option<String>,
    timestamp: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
struct Block<'a> {
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

pub fn read(history: &History, stream: &mut Stream<'_>) -> Result<()> {
    let mut start = None;
    stream.each_line(history, |stream, line| {
        let Line { kind, cwd, timestamp, message } = serde_json::from_str(line)?;
        if start.is_none() {
            start = cwd.as_deref().map(|cwd| project(history, cwd));
        }
        let (Some("assistant"), Some(message)) = (kind.as_deref(), message) else { return Ok(()) };
        let content = serde_json::from_str::<Message<'_>>(message.get())?.content.get();
        let blocks: Vec<Block<'_>> = if content.starts_with('[') { serde_json::from_str(content)? } else { Vec::new() };
        for Block { id, name, input } in blocks {
            let (Some(tool_name), Some(tool_input)) = (name.as_deref(), input) else { continue };
            if id.zip(timestamp).is_none_or(|(id, time)| stream.is_new((id, time.get(), tool_input.get()))) {
                let start = start.as_deref().unwrap_or_default();
                let (time, cwd) = (time_of(timestamp), cwd.as_deref().unwrap_or(start));
                let call = PastCall { start, time, cwd, tool_name, tool_input };
                (stream.take)(history.agent, &call);
            }
        }
        Ok(())
    })
}

/// The ancestor of `cwd` that the history's folder is named after. A subagent may start deeper than its project.
fn project(history: &History, cwd: &str) -> String {
    let cwd = bashguard_core::api::path::from_host(cwd);
    let names_folder = |directory: &&str| {
        let name = directory.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        history.path.iter().any(|folder| *folder == *name)
    };
    bashguard_core::api::path::ancestors(&cwd).find(names_folder).unwrap_or(&cwd).to_owned()
}
