//! A line of real text that knows which of its bytes are secret, so that a filter can be tried on it.

use std::ops::Range;

/// So much of a long secret may be shown: it is how people tell their keys apart.
const HARMLESS_START: usize = 4;
const LONG_SECRET: usize = 16;

/// It has no `Debug`, so that its text cannot end up in a message.
#[derive(Clone, Default)]
pub struct Line {
    bytes: Vec<u8>,
    is_secret: Vec<bool>,
}

impl Line {
    pub fn plain(text: &str) -> Self {
        Self { bytes: text.into(), is_secret: vec![false; text.len()] }
    }

    pub fn new(text: &str, secret: Option<Range<usize>>) -> Self {
        let mut secret = secret.unwrap_or_default();
        if secret.len() >= LONG_SECRET {
            secret.start += HARMLESS_START;
        }
        Self { bytes: text.into(), is_secret: (0..text.len()).map(|at| secret.contains(&at)).collect() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn shows_secret(&self) -> bool {
        self.is_secret.contains(&true)
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            bytes: self.bytes.get(range.clone()).unwrap_or_default().into(),
            is_secret: self.is_secret.get(range).unwrap_or_default().into(),
        }
    }

    pub fn push(&mut self, more: &Self) {
        self.bytes.extend_from_slice(&more.bytes);
        self.is_secret.extend_from_slice(&more.is_secret);
    }

    pub fn split(&self, is_separator: impl Fn(&u8) -> bool) -> Vec<Self> {
        let mut start = 0;
        let piece = |piece: &[u8]| {
            let range = start..start + piece.len();
            start = range.end + 1;
            self.part(range)
        };
        self.bytes.split(is_separator).map(piece).collect()
    }

    pub fn join(pieces: &[Self], separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                joined.push(&Self::plain(separator));
            }
            joined.push(piece);
        }
        joined
    }
}
