//! The compiled table: text that is read where it lies, and an index into it.
//!
//! Each entry is a line of fields, still in the notation that it was written in, with `like` and
//! inheritance worked out. An entry names its subcommands by offset, and equal entries are stored once. The index
//! holds a hash and an offset for each spelling of each program, sorted, so a lookup touches little else.

use std::collections::BTreeMap;

use super::entry::{Entry, When};
use super::grammar::Slot;
use crate::base::text::scan::{self, pieces};

// White space other than single spaces is tidied out of every field, so these cannot occur inside one.
const RECORD_END: u8 = b'\n';
const BETWEEN_FIELDS: u8 = b'\t';
const ITEM_END: u8 = b'\r';
const BETWEEN_PARTS: u8 = b'\x0c';
/// Stands before a subcommand whose spellings start in several ways, so that its first byte does not rule it out.
const ANY_INITIAL: u8 = b'\x0b';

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
    /// It runs on past the record's end, which is found only if the subcommands are gone through.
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
        let row = |at: usize| rows.get(at).map(|row| u64::from_be_bytes(*row));
        let wanted = u64::from(hash(name));
        // Hashes are evenly spread, so the row lies near this one, and most likely on the same page of memory.
        let mut at = ((wanted * rows.len() as u64) >> 32) as usize;
        while at > 0 && row(at).is_some_and(|row| row >> 32 >= wanted) {
            at -= 1;
        }
        let mut in_another_case = None;
        while let Some(row) = row(at).filter(|row| row >> 32 <= wanted) {
            at += 1;
            if row >> 32 < wanted {
                continue;
            }
            let record = Record::at(self.text, row as u32 as usize);
            if record.is_spelled(name) {
                return Some(record);
            }
            if pieces(record.name, b'|').any(|spelling| spelling.eq_ignore_ascii_case(name)) {
                in_another_case.get_or_insert(record);
            }
        }
        in_another_case
    }
}

impl<'t> Record<'t> {
    fn at(text: &'t str, offset: usize) -> Self {
        let mut sub = text.get(offset..).unwrap_or_default();
        let [name, syntax, handler, operands, effects, output, flags, when] = take_some(&mut sub, BETWEEN_FIELDS);
        Self { text, name, syntax, handler, meaning: Meaning { flags, operands, effects, output }, when, sub }
    }

    pub fn is_spelled(&self, name: &str) -> bool {
        self.name == name || pieces(self.name, b'|').any(|spelling| spelling == name)
    }

    pub fn when(&self) -> impl Iterator<Item = (&'t str, Meaning<'t>)> + use<'t> {
        pieces(self.when, ITEM_END).map(|mut item| {
            let [test, flags, operands, effects, output] = take_some(&mut item, BETWEEN_PARTS);
            (test, Meaning { flags, operands, effects, output })
        })
    }

    pub fn has_subcommands(&self) -> bool {
        self.sub.as_bytes().first().is_some_and(|&first| first != RECORD_END)
    }

    /// Each subcommand's spellings, and a way to fetch its record. With `initial`, most of those are left out that a
    /// word which starts so cannot name.
    pub fn subcommands(&self, initial: Option<u8>) -> impl Iterator<Item = (&'t str, impl Fn() -> Self + use<'t>)> {
        let (text, sub, mut at) = (self.text, self.sub, 0);
        std::iter::from_fn(move || {
            loop {
                let rest = sub.as_bytes().get(at..)?;
                let first = *rest.first().filter(|&&first| first != RECORD_END)?;
                let start = at + usize::from(first == ANY_INITIAL);
                at += scan::position(rest, ITEM_END)? + 1;
                if matches!(first, ANY_INITIAL | b'*') || initial.is_none_or(|it| it.eq_ignore_ascii_case(&first)) {
                    let (name, offset) = scan::cut(sub.get(start..at - 1)?, BETWEEN_PARTS)?;
                    return Some((name, move || Self::at(text, offset.parse().unwrap_or(usize::MAX))));
                }
            }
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
            sub: self.subcommands(None).map(|(name, record)| (name.into(), record().entry())).collect(),
            ..Entry::default()
        }
    }
}

impl<'t> Meaning<'t> {
    /// With what a `when` clause replaces. Its flags are recast apart from this.
    pub fn overlaid(self, then: Self) -> Self {
        let or = |given: &'t str, before| if given.is_empty() { before } else { given };
        Self {
            operands: or(then.operands, self.operands),
            effects: or(then.effects, self.effects),
            output: or(then.output, self.output),
            ..self
        }
    }

    /// Whether it names no effect and no operand that goes beyond reading.
    pub fn only_reads(self) -> bool {
        matches!(self.effects, "" | "inspect")
            && pieces(self.operands, b' ').filter_map(Slot::parse).all(|slot| slot.role.only_reads())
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
                .map(|(name, offset)| joined(&[with_initial(tidy(name)), offset.to_string()], BETWEEN_PARTS, ITEM_END))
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

fn with_initial(name: String) -> String {
    let is_uniform = pieces(&name, b'|').all(|spelling| spelling.bytes().next() == name.bytes().next());
    if is_uniform { name } else { format!("{}{name}", char::from(ANY_INITIAL)) }
}

fn joined(parts: &[String], between: u8, end: u8) -> String {
    format!("{}{}", parts.join(&char::from(between).to_string()), char::from(end))
}

fn take_some<'t, const N: usize>(text: &mut &'t str, separator: u8) -> [&'t str; N] {
    let mut fields = [""; N];
    for field in &mut fields {
        *field = scan::take(text, separator);
    }
    fields
}

/// FNV-1a, blind to letter case. Its upper half tells a few thousand names apart well enough, and the zeros compress.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193))
        & 0xFFFF_0000
}
