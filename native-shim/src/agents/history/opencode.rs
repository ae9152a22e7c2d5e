//! OpenCode: one SQLite file. V1 keeps a row for each part of a message, and V2 a row for each message.

use std::time::{Duration, SystemTime};

use rusqlite::{Connection, OpenFlags};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{History, PastCall, Stream};
use crate::Result;

/// The table of sessions that marks each generation, the table of its rows, and how they are joined.
const GENERATIONS: [(&str, &str, &str); 2] = [
    ("session", "part", "JOIN session ON session.id = session_id"),
    ("session_v2", "session_message", "JOIN session_v2 ON session_v2.id = session_id WHERE type = 'assistant'"),
];

#[derive(Deserialize)]
struct Part<'a> {
    #[serde(alias = "name")]
    tool: Option<String>,
    #[serde(rename = "callID", alias = "id")]
    id: Option<String>,
    #[serde(borrow)]
    state: Option<State<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, default)]
    content: Vec<Part<'a>>,
}

#[derive(Deserialize)]
struct State<'a> {
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

pub fn read(history: &History, stream: &mut Stream<'_>) -> Result<()> {
    let database = Connection::open_with_flags(&history.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    for (table, rows, join) in GENERATIONS {
        if !database.table_exists(None, table)? {
            continue;
        }
        let is_timed = database.column_exists(None, rows, "time_created")?;
        let time = if is_timed { format!("{rows}.time_created") } else { "NULL".into() };
        let mut query = database.prepare(&format!("SELECT {table}.id, directory, data, {time} FROM {rows} {join}"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let text = |column| row.get_ref(column).ok().and_then(|value| value.as_str().ok()).unwrap_or_default();
            let (session, start, data) = (text(0), text(1), text(2));
            let milliseconds = row.get::<_, i64>(3).ok().and_then(|count| count.try_into().ok());
            let time = milliseconds.and_then(|count| SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(count)));
            stream.progress.inc(data.len() as u64);
            let parts = match table {
                "session" => serde_json::from_str(data).map(|part| vec![part]),
                _ => serde_json::from_str::<Message<'_>>(data).map(|message| message.content),
            };
            stream.broken_lines += u64::from(parts.is_err());
            for Part { tool, id, state } in parts.unwrap_or_default() {
                let (Some(tool_name), Some(State { input: Some(tool_input) })) = (tool.as_deref(), state) else {
                    continue;
                };
                // V2 may have imported V1's sessions.
                if id.is_none_or(|id| stream.is_new((session, id, tool_input.get()))) {
                    (stream.take)(history.agent, &PastCall { start, time, cwd: start, tool_name, tool_input });
                }
            }
        }
    }
    Ok(())
}
