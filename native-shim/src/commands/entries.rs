//! Words for the history's entries, which `history`, `undo` and `allow` share.

use std::time::SystemTime;

use bashguard_core::api::{ListedEntry, Occasion};

use crate::terminal::printable;

const MAX_CALL: usize = 80;

pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// "stopped: git-discard", or "kept 3 files".
pub fn outcome(entry: &ListedEntry) -> String {
    let Some(copy) = &entry.copy else {
        return format!("stopped: {}", printable(entry.stop.as_ref().map_or("", |stop| &stop.rule)));
    };
    let what = match (copy.count, copy.refs.len() as u64) {
        (files, 0) => counted(files, "file", "files"),
        (0, refs) => counted(refs, "commit", "commits"),
        (files, refs) => format!("{} and {}", counted(files, "file", "files"), counted(refs, "commit", "commits")),
    };
    let lead = if copy.occasion == Occasion::Precaution { "precaution:" } else { "kept" };
    format!("{lead} {what}{}", if copy.partial { " (partial)" } else { "" })
}

/// The start of the call, on one line.
pub fn short_call(entry: &ListedEntry) -> String {
    let call = entry.call.replace(&format!(" {}/", entry.project), " ");
    let start: String = call.lines().next().unwrap_or_default().chars().take(MAX_CALL).collect();
    format!("{}{}", printable(&start), if start.len() < call.trim_end().len() { " …" } else { "" })
}

pub fn relative(path: &str, project: &str) -> String {
    let below = path.strip_prefix(project).and_then(|rest| rest.strip_prefix('/'));
    printable(below.filter(|below| !below.is_empty()).unwrap_or(path))
}

/// "2026-01-31 09:30 UTC".
pub fn moment(time: &str) -> String {
    format!("{} UTC", printable(time.get(..16).unwrap_or(time)).replace('T', " "))
}

/// "5 minutes ago".
pub fn age(time: &str) -> String {
    let then = humantime::parse_rfc3339(time).ok();
    let minutes = then.and_then(|then| SystemTime::now().duration_since(then).ok()).unwrap_or_default().as_secs() / 60;
    match minutes {
        0 => "just now".into(),
        1..60 => counted(minutes, "minute ago", "minutes ago"),
        60..2880 => counted(minutes / 60, "hour ago", "hours ago"),
        _ => counted(minutes / 1440, "day ago", "days ago"),
    }
}
