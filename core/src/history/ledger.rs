//! A short file that spares a hook from reading every entry.
//!
//! Each line has an entry's number, its time, the room that it added, and perhaps a key to find it by. The first line
//! sums up all that came before, and its time is that of the last tidying. Tidying rebuilds it, so nothing rests on it.

use std::fmt::Write;

use crate::world::store::{Digest, Store};

const MAX_LINES: usize = 256;
const MAX_BYTES: usize = 1 << 20;

pub struct Ledger {
    lines: Vec<Line>,
    /// Whether it was there, and could be read.
    is_sound: bool,
}

struct Line {
    number: u64,
    time: u64,
    room: u64,
    key: Option<String>,
}

impl Ledger {
    pub const FILE: &str = "ledger";

    pub fn read(store: &Store<'_>) -> Self {
        let content = store.host.read(&store.file(Self::FILE), 0, MAX_BYTES).unwrap_or_default();
        let lines: Option<Vec<Line>> = String::from_utf8_lossy(&content).lines().map(Line::parse).collect();
        match lines.filter(|lines| !lines.is_empty()) {
            Some(lines) => Self { lines, is_sound: true },
            None => {
                let number = store.numbers().ok().and_then(|numbers| numbers.first().copied()).unwrap_or(0);
                Self { lines: vec![Line { number, time: 0, room: 0, key: None }], is_sound: false }
            }
        }
    }

    pub fn last_number(&self) -> u64 {
        self.lines.iter().map(|line| line.number).max().unwrap_or(0)
    }

    /// The number of the latest entry that was published with this key.
    pub fn latest(&self, key: &Digest) -> Option<u64> {
        self.lines.iter().rfind(|line| line.key.as_deref() == Some(key.short())).map(|line| line.number)
    }

    pub fn room(&self) -> u64 {
        self.lines.iter().fold(0, |sum, line| sum.saturating_add(line.room))
    }

    pub fn last_tidied(&self) -> Option<u64> {
        self.lines.first().filter(|_| self.is_sound).map(|line| line.time)
    }

    pub fn is_long(&self) -> bool {
        self.lines.len() > MAX_LINES
    }

    /// Gives the text to append to the file.
    pub fn add(&mut self, number: u64, time: u64, room: u64, key: Option<&Digest>) -> String {
        let line = Line { number, time, room, key: key.map(|key| key.short().into()) };
        let text = line.text(room);
        self.lines.push(line);
        text
    }

    /// The text of a ledger that sums this one up, and keeps its latest keys.
    pub fn summary(&self, tidied: u64, room: u64) -> String {
        let mut keyed: Vec<&Line> = Vec::new();
        for line in self.lines.iter().rev().filter(|line| line.key.is_some()) {
            if keyed.len() < MAX_LINES / 4 && keyed.iter().all(|later| later.key != line.key) {
                keyed.push(line);
            }
        }
        let first = Line { number: self.last_number(), time: tidied, room, key: None };
        keyed.iter().rev().fold(first.text(room), |text, line| text + &line.text(0))
    }
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split(' ');
        let mut number = || fields.next()?.parse().ok();
        Some(Self { number: number()?, time: number()?, room: number()?, key: fields.next().map(String::from) })
    }

    fn text(&self, room: u64) -> String {
        let mut text = format!("{} {} {room}", self.number, self.time);
        if let Some(key) = &self.key {
            _ = write!(text, " {key}");
        }
        text + "\n"
    }
}
