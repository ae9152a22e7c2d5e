//! Whether a file of the work tree holds what a blob does.

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::conversions::stored_forms;
use super::files::MAX_BYTES;
use super::id::Id;
use super::objects::Objects;
use crate::base::hash::HashSet;
use crate::base::host::Host;
use crate::world::effort::{Cost, Effort, Exhausted};

/// A longer file is hashed piece by piece.
const PIECE: usize = 1 << 20;
/// The specification of Git LFS keeps a pointer under this size.
const MAX_POINTER: usize = 1024;

/// Compares with any of some blobs. A file that cannot be read is none of them.
pub(super) struct Blobs<'a> {
    pub host: &'a dyn Host,
    pub objects: &'a Objects,
    pub effort: &'a Effort,
    pub ids: &'a [Id],
}

impl Blobs<'_> {
    /// Whether one of them holds the file, in any form that git may have stored it in.
    pub fn hold_file(&self, file: &str, size: u64) -> Result<bool, Exhausted> {
        let is_long = size > PIECE as u64;
        if is_long {
            if let Some(hash) = self.pointer() {
                return Ok(self.hash_file(file, size, Hasher::Sha256(Sha256::new()))? == Some(hash));
            }
            if self.hash_file(file, size, self.hasher(size))?.is_some_and(|id| self.ids.contains(&id)) {
                return Ok(true);
            }
        }
        if size > MAX_BYTES as u64 {
            return Ok(false);
        }
        self.effort.spend(Cost::Read(size))?;
        let Ok(content) = self.host.read(file, 0, MAX_BYTES) else { return Ok(false) };
        if !is_long && self.hold(&content) {
            return Ok(true);
        }
        for form in stored_forms(&content) {
            self.effort.spend(Cost::Read(2 * form.len() as u64))?;
            if self.hold(&form) {
                return Ok(true);
            }
        }
        Ok(!is_long && self.pointer().is_some_and(|hash| hash.raw() == &*Sha256::digest(&content)))
    }

    pub fn hold(&self, content: &[u8]) -> bool {
        let mut hasher = self.hasher(content.len() as u64);
        hasher.update(content);
        hasher.finish().is_some_and(|id| self.ids.contains(&id))
    }

    /// Whether the file has conflict markers, and besides them only lines of these blobs.
    pub fn are_in_conflict_in(&self, file: &str, size: u64) -> Result<bool, Exhausted> {
        self.effort.spend(Cost::Read(4 * size))?;
        let content = self.host.read(file, 0, MAX_BYTES).unwrap_or_default();
        let sides: Vec<_> = self.ids.iter().filter_map(|&id| self.objects.read(self.host, id)).collect();
        let known: HashSet<&[u8]> = sides.iter().flat_map(|side| lines(&side.content)).collect();
        let is_marker = |line: &[u8]| b"<|=>".iter().any(|&mark| line.starts_with(&[mark; 7]));
        Ok(lines(&content).any(is_marker) && lines(&content).all(|line| is_marker(line) || known.contains(line)))
    }

    /// The hash of the file that the blob stands for, where it is a pointer of Git LFS.
    fn pointer(&self) -> Option<Id> {
        let blob = self.objects.read_within(self.host, *self.ids.first()?, MAX_POINTER)?;
        let text = str::from_utf8(&blob.content).ok().filter(|text| text.starts_with("version https://"))?;
        Id::from_hex(text.lines().find_map(|line| line.strip_prefix("oid sha256:"))?)
    }

    fn hash_file(&self, file: &str, size: u64, mut hasher: Hasher) -> Result<Option<Id>, Exhausted> {
        // SHA-256 takes about twice as long.
        self.effort.spend(Cost::Read(if matches!(hasher, Hasher::Sha1(_)) { size } else { size.saturating_mul(2) }))?;
        for offset in (0..size).step_by(PIECE) {
            let Ok(piece) = self.host.read(file, offset, PIECE) else { return Ok(None) };
            hasher.update(&piece);
        }
        Ok(hasher.finish())
    }

    /// Ready for the content of a blob of this size.
    fn hasher(&self, size: u64) -> Hasher {
        let is_sha1 = self.ids.first().is_some_and(|id| id.raw().len() == Sha1::output_size());
        let mut hasher = if is_sha1 { Hasher::Sha1(Sha1::new()) } else { Hasher::Sha256(Sha256::new()) };
        hasher.update(format!("blob {size}\0").as_bytes());
        hasher
    }
}

fn lines(content: &[u8]) -> impl Iterator<Item = &[u8]> {
    content.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

enum Hasher {
    Sha1(Sha1),
    Sha256(Sha256),
}

impl Hasher {
    fn update(&mut self, bytes: &[u8]) {
        match self {
            Self::Sha1(hash) => hash.update(bytes),
            Self::Sha256(hash) => hash.update(bytes),
        }
    }

    fn finish(self) -> Option<Id> {
        match self {
            Self::Sha1(hash) => Id::new(&hash.finalize()),
            Self::Sha256(hash) => Id::new(&hash.finalize()),
        }
    }
}
