//! The decision log: one JSON object a line, in a file that is set aside when it grows large.

use serde::{Deserialize, Serialize};

use super::Agent;
use super::call::ToolCall;
use crate::base::host::{FileKind, Host};
use crate::base::mask::mask;
use crate::base::order;
use crate::base::path;
use crate::base::text::printable;
use crate::judge::config::Log;
use crate::judge::guard::{Source, Verdict};

/// How many files that were set aside are kept.
const KEPT_FILES: usize = 4;
/// The length of a time in milliseconds since 1970.
const STAMP_DIGITS: usize = 13;

/// A line for the decision log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    pub file: String,
    /// A JSON object, to which the host adds the time.
    pub record: String,
    /// The host first renames the file to `FILE.MILLISECONDS-PID`.
    pub is_full: bool,
    /// Files set aside long ago, for the host to delete.
    pub expired: Vec<String>,
}

#[derive(Serialize)]
struct LogRecord<D> {
    agent: Agent,
    conversation: Option<String>,
    tool: String,
    cwd: String,
    call: String,
    decision: D,
    source: Source,
    rule: Option<String>,
    reason: String,
}

impl LogEntry {
    /// `decision` is what the agent was told to do.
    pub(super) fn new(
        host: &dyn Host,
        log: Log,
        call: &ToolCall,
        verdict: &Verdict,
        decision: impl Serialize,
    ) -> Option<Self> {
        let record = LogRecord {
            agent: call.agent,
            conversation: call.conversation.as_deref().map(printable::line),
            tool: printable::line(&call.tool),
            cwd: printable::line(&call.cwd),
            call: printable::lines(&call.work.shown()),
            decision,
            source: verdict.source,
            rule: verdict.rule.clone(),
            reason: mask(&verdict.reason),
        };
        let file = log.file?;
        let is_full = host.stat(&file).is_ok_and(|it| it.kind == FileKind::File && it.size >> 20 >= log.max_megabytes);
        let expired = if is_full { expired(host, &file) } else { Vec::new() };
        Some(Self { record: serde_json::to_string(&record).ok()?, file, is_full, expired })
    }
}

/// Those that must go to make room for one more.
fn expired(host: &dyn Host, file: &str) -> Vec<String> {
    let (folder, start) = (path::parent(file).unwrap_or(file), format!("{}.", path::name(file)));
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_stamp = |stamp: &str| {
        stamp
            .split_once('-')
            .is_some_and(|(time, process)| time.len() == STAMP_DIGITS && is_number(time) && is_number(process))
    };
    let entries = host.list(folder).unwrap_or_default().into_iter();
    let mut names: Vec<_> =
        entries.map(|it| it.name).filter(|it| it.strip_prefix(&start).is_some_and(is_stamp)).collect();
    order::sort(&mut names);
    names.iter().rev().skip(KEPT_FILES - 1).map(|name| path::join(folder, name)).collect()
}
