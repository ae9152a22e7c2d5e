//! A cursor over git's binary formats. Every read gives `None` past the end.

use crate::base::text::scan;

pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(count)?;
        Some(taken)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let taken;
        (taken, self.0) = self.0.split_first_chunk()?;
        Some(*taken)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.array()?))
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.array()?))
    }

    pub fn u64(&mut self) -> Option<u64> {
        Some(u64::from_be_bytes(self.array()?))
    }

    /// What stands before the next `end`, which is consumed too.
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let before = self.take(scan::position(self.0, end)?)?;
        self.byte().map(|_| before)
    }

    /// Seven bits to a byte, the lowest first.
    pub fn size(&mut self) -> Option<u64> {
        let mut size = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            size |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(size);
            }
        }
        None
    }

    /// Seven bits to a byte, the highest first, with one added at each step.
    pub fn offset(&mut self) -> Option<u64> {
        let mut offset = 0_u64;
        loop {
            let byte = self.byte()?;
            offset |= u64::from(byte & 0x7F);
            if byte < 0x80 {
                return Some(offset);
            }
            offset = offset.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
