//! The module's memory where `ulimit -v` is set.
//!
//! The compiled code checks no bounds: it counts on a fault for every address in the 4 GiB after its memory's end.
//! wasmtime reserves those addresses, which the limit counts. An address that is simply not mapped faults too, so here
//! each memory lies alone in a part of the address space that nothing else comes to, and maps only what it uses.

use std::io;

use wasmtime::{LinearMemory, MemoryCreator, MemoryType, Result};

/// From here up, memories lie [`SPACING`] apart. The heap grows from far below and all other mappings from far above,
/// and under [`ROOMY`] neither can reach them.
const FIRST: u64 = 32 << 30;
const SPACING: u64 = 8 << 30;
const PLACES: u64 = 8;
/// A limit that leaves room for wasmtime's own way.
const ROOMY: u64 = 16 << 30;
/// The least that is mapped, so that even an empty memory keeps its place.
const PAGE: usize = 1 << 16;

pub fn is_needed() -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only writes to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    cfg!(target_pointer_width = "64") && u128::from(limit.rlim_cur) < ROOMY.into()
}

pub struct Creator;

// SAFETY: a memory starts as zeros, never moves, and has nothing mapped after it within the reach of a 32-bit address.
unsafe impl MemoryCreator for Creator {
    fn new_memory(
        &self,
        _: MemoryType,
        minimum: usize,
        _: Option<usize>,
        _: Option<usize>,
        _: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        let mapped = minimum.max(PAGE);
        let mut places = (0..PLACES).map(|place| (FIRST + place * SPACING) as usize);
        let start = places.find(|&start| map(start, mapped).is_ok()).ok_or("`ulimit -v` leaves too little memory")?;
        Ok(Box::new(Memory { start, size: minimum, mapped }))
    }
}

struct Memory {
    start: usize,
    size: usize,
    mapped: usize,
}

// SAFETY: the first `size` bytes are mapped for as long as the memory lives.
unsafe impl LinearMemory for Memory {
    fn byte_size(&self) -> usize {
        self.size
    }

    fn byte_capacity(&self) -> usize {
        u32::MAX as usize
    }

    fn grow_to(&mut self, size: usize) -> Result<()> {
        if size > self.mapped {
            map(self.start + self.mapped, size - self.mapped)?;
            self.mapped = size;
        }
        self.size = size;
        Ok(())
    }

    fn as_ptr(&self) -> *mut u8 {
        self.start as *mut u8
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the pages are this memory's own.
        unsafe { libc::munmap(self.start as *mut _, self.mapped) };
    }
}

/// Maps zeros at exactly this address, if it is free.
fn map(at: usize, len: usize) -> io::Result<()> {
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the address is only a hint, so no mapping is replaced.
    let found = unsafe { libc::mmap(at as *mut _, len, access, flags, -1, 0) };
    if found == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    if found as usize != at {
        // SAFETY: the pages were mapped just now, and are in no one's hands.
        unsafe { libc::munmap(found, len) };
        return Err(io::ErrorKind::AddrInUse.into());
    }
    Ok(())
}
