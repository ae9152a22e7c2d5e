//! Pack files. They can be gigabytes long, so only the bytes of one object are ever read.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::bytes::Bytes;
use super::files::MAX_BYTES;
use super::id::Id;
use crate::base::host::Host;
use crate::world::effort::{Cost, Effort};

const INDEX_HEADER: &[u8] = b"\xFFtOc\0\0\0\x02";
/// Where an index's sorted ids start: after the header and a running count for each first byte.
const IDS_START: u64 = 8 + 256 * 4;
/// So many ids are read at once rather than bisected.
const IDS_PER_READ: u64 = 256;
/// The longest chain of deltas that git writes.
const MAX_CHAIN: usize = 4095;
const DELTA_BY_OFFSET: u8 = 6;
const DELTA_BY_ID: u8 = 7;

/// The path of a pack and its index, without the extension.
#[derive(Debug)]
pub(super) struct Pack(String);

impl Pack {
    pub fn all(host: &dyn Host, store: &str) -> Vec<Self> {
        let files = host.list(&format!("{store}/pack")).unwrap_or_default();
        files
            .iter()
            .filter_map(|file| Some(Self(format!("{store}/pack/{}", file.name.strip_suffix(".idx")?))))
            .collect()
    }

    /// The number of the object's kind, and its content. `limit` bounds all that is inflated for it.
    pub fn object(&self, host: &dyn Host, effort: &Effort, id: Id, limit: usize) -> Option<(u8, Vec<u8>)> {
        effort.spend(Cost::Read(IDS_START)).ok()?;
        let mut at = self.find(host, id)?;
        let file = format!("{}.pack", self.0);
        let (mut deltas, mut budget) = (Vec::new(), limit);
        while deltas.len() <= MAX_CHAIN {
            let head = host.read(&file, at, 64).ok()?;
            let mut rest = Bytes(&head);
            let first = rest.byte()?;
            let high = if first < 0x80 { 0 } else { rest.size()? };
            let size = usize::try_from(high.checked_mul(16)? | u64::from(first & 0xF)).ok()?;
            budget = budget.checked_sub(size)?;
            effort.spend(Cost::Read(size as u64)).ok()?;
            let kind = (first >> 4) & 7;
            let base = match kind {
                DELTA_BY_OFFSET => Some(at.checked_sub(rest.offset()?)?),
                DELTA_BY_ID => Some(self.find(host, Id::new(rest.take(id.raw().len())?)?)?),
                _ => None,
            };
            // Compression never adds more than an eighth.
            let packed = host.read(&file, at + (head.len() - rest.0.len()) as u64, size + size / 8 + 128).ok()?;
            let content = decompress_to_vec_zlib_with_limit(&packed, size + 1).ok()?;
            let Some(base) = base else {
                let whole = deltas.iter().rev().try_fold(content, |base, delta: &Vec<u8>| patch(&base, delta))?;
                return Some((kind, whole));
            };
            deltas.push(content);
            at = base;
        }
        None
    }

    /// Where the object starts in the pack.
    fn find(&self, host: &dyn Host, id: Id) -> Option<u64> {
        let file = format!("{}.idx", self.0);
        let read = |at: u64, count: u64| host.read(&file, at, count as usize).ok();
        let head = read(0, IDS_START)?;
        let counts = head.strip_prefix(INDEX_HEADER)?;
        let up_to = |byte: u8| Bytes(counts.get(usize::from(byte) * 4..)?).u32().map(u64::from);
        let (&first, width) = (id.raw().first()?, id.raw().len() as u64);
        let (mut low, mut high) = (first.checked_sub(1).map_or(Some(0), up_to)?, up_to(first)?);
        while high.checked_sub(low)? > IDS_PER_READ {
            let middle = low.midpoint(high);
            if *read(IDS_START + middle * width, width)? > *id.raw() {
                high = middle;
            } else {
                low = middle;
            }
        }
        let ids = read(IDS_START + low * width, (high - low) * width)?;
        let position = low + ids.chunks(id.raw().len()).position(|found| found == id.raw())? as u64;

        // After the ids come their checksums, their offsets, and the offsets too large for 31 bits.
        let total = up_to(u8::MAX)?;
        let offsets = IDS_START + total * (width + 4);
        let offset = u64::from(Bytes(&read(offsets + position * 4, 4)?).u32()?);
        match offset.checked_sub(1 << 31) {
            Some(large) => Bytes(&read(offsets + total * 4 + large * 8, 8)?).u64(),
            None => Some(offset),
        }
    }
}

fn patch(base: &[u8], delta: &[u8]) -> Option<Vec<u8>> {
    let mut delta = Bytes(delta);
    let (_base_size, size) = (delta.size()?, delta.size()?);
    let mut patched = Vec::new();
    while let Some(step) = delta.byte().filter(|_| patched.len() <= MAX_BYTES) {
        if step < 0x80 {
            patched.extend(delta.take(step.into())?);
            continue;
        }
        // The step's bits say which bytes of a 32-bit offset and a 24-bit length follow.
        let mut fields = 0_u64;
        for bit in (0..7).filter(|bit| step >> bit & 1 == 1) {
            fields |= u64::from(delta.byte()?) << (bit * 8);
        }
        let length = if fields >> 32 == 0 { 0x1_0000 } else { (fields >> 32) as usize };
        patched.extend(base.get(fields as u32 as usize..)?.get(..length)?);
    }
    (patched.len() as u64 == size).then_some(patched)
}
