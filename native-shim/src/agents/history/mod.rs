//! Reads the tool calls out of the agents' own histories. None of these formats is published.

mod claude;
mod codex;
mod gemini;
mod opencode;

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::time::SystemTime;

use bashguard_core::api::{Agent, MAX_PAYLOAD_BYTES, without_mark};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::value::RawValue;
use walkdir::WalkDir;

use super::places::Places;
use crate::Result;

/// One file of history.
pub struct History {
    pub agent: Agent,
    pub path: PathBuf,
    pub bytes: u64,
}

/// A past call. It serialises to the payload that a hook would have been sent.
#[derive(Serialize)]
pub struct PastCall<'a> {
    /// Where the session began.
    #[serde(skip)]
    pub start: &'a str,
    #[serde(skip)]
    pub time: Option<SystemTime>,
    pub cwd: &'a str,
    pub tool_name: &'a str,
    pub tool_input: &'a RawValue,
}

/// Carries calls from the readers to `take`, one at a time, so that no history is held in memory.
pub struct Stream<'a> {
    pub progress: &'a ProgressBar,
    pub take: &'a mut dyn FnMut(Agent, &PastCall<'_>),
    pub broken_lines: u64,
    seen: HashSet<u64>,
}

pub fn find(places: &Places, agent: Agent) -> Vec<History> {
    let (folder, depth, is_history): (_, _, fn(&str) -> bool) = match agent {
        Agent::Claude => (places.conversations(agent), 6, |name| name.ends_with(".jsonl")),
        Agent::Codex => {
            (places.conversations(agent), 5, |name| name.starts_with("rollout-") && name.ends_with(".jsonl"))
        }
        Agent::Gemini => (places.conversations(agent), 4, |name| name.ends_with(".jsonl")),
        Agent::OpenCode => {
            (places.conversations(agent), 1, |name| name.starts_with("opencode") && name.ends_with(".db"))
        }
        _ => return Vec::new(),
    };
    let entries = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file() && is_history(&entry.file_name().to_string_lossy()))
        .map(|entry| History { agent, bytes: entry.metadata().map_or(0, |found| found.len()), path: entry.into_path() })
        .collect()
}

/// A line's time, where it is written as the agents write it today.
fn time_of(timestamp: Option<&RawValue>) -> Option<SystemTime> {
    humantime::parse_rfc3339_weak(timestamp?.get().trim_matches('"')).ok()
}

impl<'a> Stream<'a> {
    pub fn new(progress: &'a ProgressBar, take: &'a mut dyn FnMut(Agent, &PastCall<'_>)) -> Self {
        Self { progress, take, broken_lines: 0, seen: HashSet::new() }
    }

    pub fn read(&mut self, history: &History) -> Result<()> {
        let end = self.progress.position() + history.bytes;
        let read = match history.agent {
            Agent::Claude => claude::read(history, self),
            Agent::Codex => codex::read(history, self),
            Agent::Gemini => gemini::read(history, self),
            Agent::OpenCode => opencode::read(history, self),
            _ => Ok(()),
        };
        self.progress.set_position(end);
        read
    }

    /// Whether a call has not been met before. A resumed or forked session repeats earlier ones.
    fn is_new(&mut self, identity: impl Hash) -> bool {
        let hash = self.seen.hasher().hash_one(identity);
        self.seen.insert(hash)
    }

    /// Hands each line to `read`, and counts those that it fails on.
    fn each_line(
        &mut self,
        history: &History,
        mut read: impl FnMut(&mut Self, &str) -> serde_json::Result<()>,
    ) -> Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, self.progress.wrap_read(File::open(&history.path)?));
        let mut line = Vec::new();
        while (&mut file).take(MAX_PAYLOAD_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
            if line.len() == MAX_PAYLOAD_BYTES && !line.ends_with(b"\n") {
                file.skip_until(b'\n')?;
            }
            let text = std::str::from_utf8(&line).map(|text| without_mark(text).trim());
            if !text.is_ok_and(|text| text.is_empty() || read(self, text).is_ok()) {
                self.broken_lines += 1;
            }
            line.clear();
        }
        Ok(())
    }
}
