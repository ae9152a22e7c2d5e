//! The SHA-256 by which content is named.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::base::host::{FileError, Host};

const BLOCK: usize = 1 << 20;

/// Always 64 hexadecimal digits, so that it is safe as a file's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Digest(String);

impl Digest {
    pub fn of(content: &[u8]) -> Self {
        Self::finish(Sha256::new_with_prefix(content))
    }

    /// Of several texts, such that no other way to divide them gives the same.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self::finish(hasher)
    }

    /// Of a file's content, with its size. The file is read a block at a time.
    pub fn of_file(host: &dyn Host, path: &str) -> Result<(Self, u64), FileError> {
        let (mut hasher, mut size) = (Sha256::new(), 0);
        loop {
            let block = host.read(path, size, BLOCK)?;
            hasher.update(&block);
            size += block.len() as u64;
            if block.len() < BLOCK {
                return Ok((Self::finish(hasher), size));
            }
        }
    }

    fn finish(hasher: Sha256) -> Self {
        Self(format!("{:x}", hasher.finalize()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Enough of it to look something up by.
    pub fn short(&self) -> &str {
        self.0.get(..16).unwrap_or_default()
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_well_formed = text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_well_formed { Ok(Self(text)) } else { Err("not a hash") }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
