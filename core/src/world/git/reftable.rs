//! Refs and their logs in a stack of reftables, as git's `reftable` document describes them.

use std::collections::BTreeMap;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::bytes::Bytes;
use super::files::{MAX_BYTES, read_text};
use super::id::Id;
use crate::base::host::{Host, name};

/// What follows the copy of the header in a footer: five positions and a checksum.
const FOOTER_TAIL: usize = 44;
/// Where in that tail the position of the first log block stands.
const LOG_POSITION: usize = 24;
const BLOCK_HEADER: usize = 4;
/// Bounds the names and logs of one table, which both grow when they are unpacked.
const MAX_UNPACKED: usize = MAX_BYTES;

/// What a ref holds.
#[derive(Clone, Debug)]
pub(super) enum RefValue {
    Object(Id),
    Symbolic(String),
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// The oldest first.
    tables: Vec<Table>,
    pub refs: BTreeMap<String, RefValue>,
}

impl Stack {
    pub fn read(host: &dyn Host, git_dir: &str) -> Option<Self> {
        let mut stack = Self::default();
        for file in read_text(host, &format!("{git_dir}/reftable/tables.list"))?.lines() {
            let table = Table::new(host.read(&format!("{git_dir}/reftable/{file}"), 0, MAX_BYTES).ok()?)?;
            table.apply_refs(&mut stack.refs)?;
            stack.tables.push(table);
        }
        Some(stack)
    }

    /// Where a ref was moved to and why, the newest move first.
    pub fn log(&self, name: &str) -> Option<Vec<(Id, String)>> {
        let (wanted, mut log) = ([name.as_bytes(), b"\0"].concat(), Log::new());
        for table in &self.tables {
            table.apply_log(&wanted, &mut log)?;
        }
        Some(log.into_values().collect())
    }
}

/// By a key that ends in the move's number, counted downwards.
type Log = BTreeMap<Vec<u8>, (Id, String)>;

#[derive(Debug)]
struct Table {
    /// Without the footer.
    bytes: Vec<u8>,
    header_len: usize,
    id_len: usize,
    log_position: usize,
}

impl Table {
    fn new(mut bytes: Vec<u8>) -> Option<Self> {
        let (header_len, id_len) = match bytes.strip_prefix(b"REFT")?.first()? {
            1 => (24, 20),
            2 => (28, if bytes.get(24..28)? == b"s256" { 32 } else { 20 }),
            _ => return None,
        };
        let tail = bytes.len().checked_sub(FOOTER_TAIL)?;
        let footer = tail.checked_sub(header_len)?;
        if bytes.get(footer..tail)? != bytes.get(..header_len)? {
            return None;
        }
        let log_position = Bytes(bytes.get(tail + LOG_POSITION..)?).u64()?.try_into().ok()?;
        bytes.truncate(footer);
        Some(Self { bytes, header_len, id_len, log_position })
    }

    /// For a block of this kind: where its content starts, and how long that is when unpacked. The first block
    /// starts with the file's header.
    fn block(&self, start: usize, kind: u8) -> Option<(usize, usize)> {
        let skipped = if start == 0 { self.header_len } else { 0 };
        let [found, high, middle, low] = Bytes(self.bytes.get(start.checked_add(skipped)?..)?).u32()?.to_be_bytes();
        let len = (u32::from_be_bytes([0, high, middle, low]) as usize).checked_sub(skipped + BLOCK_HEADER)?;
        (found == kind).then_some((start + skipped + BLOCK_HEADER, len))
    }

    fn apply_refs(&self, refs: &mut BTreeMap<String, RefValue>) -> Option<()> {
        let (mut start, mut room) = (0, MAX_UNPACKED);
        while let Some((content, len)) = self.block(start, b'r') {
            let (mut rest, mut key) = (records(self.bytes.get(content..content + len)?)?, Vec::new());
            while !rest.0.is_empty() {
                let (kind, _update) = (next_key(&mut rest, &mut key)?, rest.offset()?);
                room = room.checked_sub(key.len())?;
                let full_name = name::from_bytes(&key).into_owned();
                match kind {
                    0 => refs.remove(&full_name),
                    // The second kind has the commit that a tag leads to as well.
                    1 | 2 => {
                        let id = Id::new(rest.take(self.id_len * usize::from(kind))?.get(..self.id_len)?)?;
                        refs.insert(full_name, RefValue::Object(id))
                    }
                    3 => refs.insert(full_name, RefValue::Symbolic(name::from_bytes(string(&mut rest)?).into())),
                    _ => return None,
                };
            }
            start = content + len;
            start += self.bytes.get(start..)?.iter().take_while(|&&padding| padding == 0).count();
        }
        Some(())
    }

    fn apply_log(&self, wanted: &[u8], log: &mut Log) -> Option<()> {
        let (mut start, mut room) = (self.log_position, MAX_UNPACKED);
        while let Some((content, len)) = self.block(start, b'g') {
            room = room.checked_sub(len)?;
            let (block, packed_len) = inflate(self.bytes.get(content..)?, len)?;
            let (mut rest, mut key) = (records(&block)?, Vec::new());
            while !rest.0.is_empty() {
                let is_deletion = next_key(&mut rest, &mut key)? == 0;
                let entry = if is_deletion { None } else { Some(self.log_entry(&mut rest)?) };
                if key.starts_with(wanted) {
                    match entry {
                        Some(entry) => log.insert(key.clone(), entry),
                        None => log.remove(&key),
                    };
                }
            }
            start = content + packed_len;
        }
        Some(())
    }

    fn log_entry(&self, rest: &mut Bytes<'_>) -> Option<(Id, String)> {
        let (_old, new) = (rest.take(self.id_len)?, Id::new(rest.take(self.id_len)?)?);
        let (_name, _email, _time, _zone) = (string(rest)?, string(rest)?, rest.offset()?, rest.u16()?);
        Some((new, String::from_utf8_lossy(string(rest)?).trim_end().into()))
    }
}

/// A block's content, less the table of offsets at its end.
fn records(content: &[u8]) -> Option<Bytes<'_>> {
    let (rest, count) = content.split_last_chunk()?;
    rest.get(..rest.len().checked_sub(3 * usize::from(u16::from_be_bytes(*count)))?).map(Bytes)
}

/// Makes the next key from the start of the last, and gives the kind of its record.
fn next_key(rest: &mut Bytes<'_>, key: &mut Vec<u8>) -> Option<u8> {
    let (kept, added_and_kind) = (rest.offset()?, rest.offset()?);
    key.truncate(kept.try_into().ok()?);
    key.extend(rest.take((added_and_kind >> 3).try_into().ok()?)?);
    Some((added_and_kind & 7) as u8)
}

fn string<'a>(rest: &mut Bytes<'a>) -> Option<&'a [u8]> {
    let len = rest.offset()?.try_into().ok()?;
    rest.take(len)
}

/// The `len` bytes that `packed` starts with, and how many of its own they took.
fn inflate(packed: &[u8], len: usize) -> Option<(Vec<u8>, usize)> {
    let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let mut block = vec![0; len];
    let (status, taken, _) = decompress(&mut Box::<DecompressorOxide>::default(), packed, &mut block, 0, flags);
    (status == TINFLStatus::Done).then_some((block, taken))
}
