//! A cursor over git's binary formats. Every read gives `None` past the end.

pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.take(4)?.try_into().ok()?))
    }

    pub fn u64(&mut self) -> Option<u64> {
        Some(u64::from_be_bytes(self.take(8)?.try_into().ok()?))
    }

    /// What stands before the next `end`, which is consumed too.
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let before = self.take(self.0.iter().position(|&byte| byte == end)?)?;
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
