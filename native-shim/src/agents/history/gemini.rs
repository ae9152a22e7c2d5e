//! Gemini CLI: `tmp/<project>/chats/session-*.jsonl`, where a call is written again at each change of its status.

use std::fs;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{History, PastCall, Stream, time_of};
use crate::Result;

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow, default, rename = "toolCalls")]
    calls: Vec<RecordedCall<'a>>,
    timestamp: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct RecordedCall<'a> {
    id: Option<String>,
    name: String,
    #[serde(borrow)]
    args: &'a RawValue,
}

pub fn read(history: &History, stream: &mut Stream<'_>) -> Result<()> {
    let root = history.path.ancestors().find_map(|folder| fs::read_to_string(folder.join(".project_root")).ok());
    let root = root.ok_or("no .project_root says which project it belongs to")?;
    let start = root.trim();
    stream.each_line(history, |stream, line| {
        let Line { calls, timestamp } = serde_json::from_str(line)?;
        for RecordedCall { id, name, args } in calls {
            if id.is_none_or(|id| stream.is_new((&history.path, id))) {
                (stream.take)(
                    history.agent,
                    &PastCall { start, time: time_of(timestamp), cwd: start, tool_name: &name, tool_input: args },
                );
            }
        }
        Ok(())
    })
}
