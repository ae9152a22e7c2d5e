//! The name of an object.

use std::fmt;

/// 20 bytes of SHA-1, or 32 of SHA-256. It is shown in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    bytes: [u8; 32],
    len: u8,
}

impl Id {
    pub fn new(raw: &[u8]) -> Option<Self> {
        let mut bytes = [0; 32];
        bytes.get_mut(..raw.len())?.copy_from_slice(raw);
        matches!(raw.len(), 20 | 32).then_some(Self { bytes, len: raw.len() as u8 })
    }

    pub fn from_hex(hex: &str) -> Option<Self> {
        let pairs = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        Self::new(&pairs.collect::<Option<Vec<_>>>()?)
    }

    pub fn raw(&self) -> &[u8] {
        self.bytes.get(..self.len.into()).unwrap_or_default()
    }

    /// Where the object lies under `objects/` when it is loose: `ab/cdef…`.
    pub fn loose_file(&self) -> String {
        let mut file = self.to_string();
        file.insert(2, '/');
        file
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
