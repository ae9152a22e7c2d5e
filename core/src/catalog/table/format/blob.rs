//! The compiled table: text that is read where it lies, and an index into it.
//!
//! Each entry is a line of fields, still in the notation that it was written in, with `like` and
//! inheritance worked out. An entry names its subcommands by offset, and equal entries are stored once. The index
//! holds a hash and an offset for each spelling of each program, sorted, so a lookup touches little else.

use std::collections::BTreeMap;

use super::entry::{Entry, When};
use super::grammar::{Slot, cut, pieces};

// White space other than single spaces is tidied out of every field, so these cannot occur inside one.
const RECORD_END: char = '\n';
const BETWEEN_FIELDS: char = '\t';
const ITEM_END: char = '\r';
const BETWEEN_PARTS: char = '\x0c';

#[derive(Clone, Copy, Debug)]
pub struct Blob<'t> {
    pub text: &'t str,
    pub index: &'t [u8],
}

/// One entry of a [`Blob`]. A key that was not given is empty.
#[derive(Clone, Copy, Debug)]
pub struct Record<'t> {
    text: &'t str,
    /// A program's spellings. Empty for a subcommand.
    pub name: &'t str,
    pub syntax: &'t str,
    pub handler: &'t str,
    pub meaning: Meaning<'t>,
    when: &'t str,
    sub: &'t str,
}

/// The keys that a `when` test can replace.
#[derive(Clone, Copy, Debug)]
pub struct Meaning<'t> {
    pub flags: &'t str,
    pub operands: &'t str,
    pub effects: &'t str,
    pub output: &'t str,
}

impl<'t> Blob<'t> {
    /// The program spelled exactly so, or else in another letter case.
    pub fn program(self, name: &str) -> Option<Record<'t>> {
        let (rows, _) = self.index.as_chunks::<8>();
        let wanted = u64::from(hash(name));
        // Hashes are evenly spread, so the row lies near this one, and most likely on the same page of memory.
        let (before, _) = rows.split_at(((wanted * rows.len() as u64) >> 32) as usize);
        let first = before.iter().rposition(|row| u64::from_be_bytes(*row) >> 32 < wanted).unwrap_or(0);
        let rows = rows.iter().skip(first).map(|row| u64::from_be_bytes(*row));
        let rows = rows.skip_while(|row| row >> 32 < wanted).take_while(|row| row >> 32 == wanted);
        rows.map(|row| Record::at(self.text, row as u32 as usize))
            .filter(|record| pieces(record.name, b'|').any(|spelling| spelling.eq_ignore_ascii_case(name)))
            .min_by_key(|record| !record.is_spelled(name))
    }
}

impl<'t> Record<'t> {
    fn at(text: &'t str, offset: usize) -> Self {
        let line = text.get(offset..).and_then(|rest| rest.split(RECORD_END).next()).unwrap_or_default();
        let [name, syntax, handler, operands, effects, output, flags, when, sub] =
            first(line.splitn(9, BETWEEN_FIELDS));
        Self { text, name, syntax, handler, meaning: Meaning { flags, operands, effects, output }, when, sub }
    }

    pub fn is_spelled(&self, name: &str) -> bool {
        pieces(self.name, b'|').any(|spelling| spelling == name)
    }

    pub fn when(&self) -> impl Iterator<Item = (&'t str, Meaning<'t>)> + use<'t> {
        self.when.split_terminator(ITEM_END).map(|item| {
            let [test, flags, operands, effects, output] = first(item.split(BETWEEN_PARTS));
            (test, Meaning { flags, operands, effects, output })
        })
    }

    pub fn has_subcommands(&self) -> bool {
        !self.sub.is_empty()
    }

    /// Each subcommand's spellings, and a way to fetch its record.
    pub fn subcommands(&self) -> impl Iterator<Item = (&'t str, impl Fn() -> Self + use<'t>)> + use<'t> {
        let text = self.text;
        pieces(self.sub, ITEM_END as u8).map(move |item| {
            let (name, offset) = cut(item, BETWEEN_PARTS as u8).unwrap_or_default();
            (name, move || Self::at(text, offset.parse().unwrap_or(usize::MAX)))
        })
    }

    /// The entry again, for another to be `like` it.
    pub(super) fn entry(&self) -> Entry {
        let given = |field: &str| (!field.is_empty()).then(|| field.to_owned());
        let when = |meaning: Meaning<'_>| When {
            flags: meaning.flags.into(),
            operands: given(meaning.operands),
            effects: given(meaning.effects),
            output: given(meaning.output),
        };
        let When { flags, operands, effects, output } = when(self.meaning);
        Entry {
            syntax: given(self.syntax),
            flags,
            operands,
            effects,
            output,
            when: self.when().map(|(test, meaning)| (test.into(), when(meaning))).collect(),
            handler: given(self.handler),
            sub: self.subcommands().map(|(name, record)| (name.into(), record().entry())).collect(),
            ..Entry::default()
        }
    }
}

impl Meaning<'_> {
    /// Whether it names no effect and no operand that goes beyond reading.
    pub fn only_reads(self) -> bool {
        matches!(self.effects, "" | "inspect")
            && self.operands.split(' ').filter_map(Slot::parse).all(|slot| slot.role.only_reads())
    }
}

/// A [`Blob`]'s own storage.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    pub text: String,
    pub index: Vec<u8>,
}

impl Compiled {
    pub fn blob(&self) -> Blob<'_> {
        Blob { text: &self.text, index: &self.index }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    offsets: BTreeMap<String, usize>,
    rows: Vec<u64>,
}

impl Writer {
    /// Stores an entry whose subcommands are stored already, and gives its offset.
    pub fn add(&mut self, name: &str, entry: &Entry, subcommands: &[(&str, usize)]) -> usize {
        let field = |value: &Option<String>| tidy(value.as_deref().unwrap_or_default());
        let mut when = String::new();
        for (test, then) in &entry.when {
            // An empty field would leave the entry's own operands in force.
            let operands = if then.operands.as_deref() == Some("") { "text*".into() } else { field(&then.operands) };
            let parts = [tidy(test), tidy(&then.flags), operands, field(&then.effects), field(&then.output)];
            when += &joined(&parts, BETWEEN_PARTS, ITEM_END);
        }
        let line = [
            tidy(name),
            field(&entry.syntax),
            field(&entry.handler),
            field(&entry.operands),
            field(&entry.effects),
            field(&entry.output),
            tidy(&entry.flags),
            when,
            subcommands
                .iter()
                .map(|(name, offset)| joined(&[tidy(name), offset.to_string()], BETWEEN_PARTS, ITEM_END))
                .collect(),
        ];
        let offset = *self.offsets.entry(joined(&line, BETWEEN_FIELDS, RECORD_END)).or_insert_with_key(|line| {
            let offset = self.text.len();
            self.text.push_str(line);
            offset
        });
        self.rows.extend(name.split_terminator('|').map(|spelling| u64::from(hash(spelling)) << 32 | offset as u64));
        offset
    }

    pub fn finish(mut self) -> Compiled {
        self.rows.sort_unstable();
        Compiled { text: self.text, index: self.rows.into_iter().flat_map(u64::to_be_bytes).collect() }
    }
}

/// The text with single spaces between its words.
pub(super) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn joined(parts: &[String], between: char, end: char) -> String {
    format!("{}{end}", parts.join(&between.to_string()))
}

fn first<'t, const N: usize>(mut fields: impl Iterator<Item = &'t str>) -> [&'t str; N] {
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

/// FNV-1a, blind to letter case. Its upper half tells a few thousand names apart well enough, and the zeros compress.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193))
        & 0xFFFF_0000
}
