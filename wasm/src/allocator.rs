//! A verdict makes thousands of small, short-lived allocations. Each size keeps a list of its freed blocks, and new ones
//! are cut from a large chunk, so that most take a few instructions. Large blocks go to the standard allocator.
//!
//! A warm check under Node takes 8% longer with that allocator alone, and 16% longer with talc.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Block sizes are multiples of this, and so are their addresses.
const STEP: usize = 8;
const SIZES: usize = 64;
const CHUNK: Layout = Layout::new::<[u64; 2 << 10]>();

struct Allocator {
    /// The first free block of each size. A free block starts with the address of the next.
    free: [Cell<*mut u8>; SIZES],
    /// The start and the length of what is left of the latest chunk.
    unused: Cell<(*mut u8, usize)>,
}

// SAFETY: the module has one thread.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator =
    Allocator { free: [const { Cell::new(ptr::null_mut()) }; SIZES], unused: Cell::new((ptr::null_mut(), 0)) };

impl Allocator {
    /// The list that serves a layout, if it is small.
    #[inline(always)]
    #[expect(clippy::manual_div_ceil, reason = "a size cannot overflow here, and `div_ceil` takes more instructions")]
    fn list(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        if layout.align() <= STEP { self.free.get((layout.size() + (STEP - 1)) / STEP) } else { None }
    }

    /// A new small block, which serves every layout of its list.
    #[inline(always)]
    fn cut(&self, layout: Layout) -> *mut u8 {
        let size = (layout.size() + (STEP - 1)) & !(STEP - 1);
        let (mut start, mut left) = self.unused.get();
        if left < size {
            // SAFETY: a chunk is not empty.
            (start, left) = (unsafe { System.alloc(CHUNK) }, CHUNK.size());
        }
        if !start.is_null() {
            self.unused.set((start.wrapping_add(size), left - size));
        }
        start
    }
}

// SAFETY: a small block is a part of a chunk that is never freed, and while it is listed it is in no one's hands.
// Every other block comes from `System`.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.list(layout) {
            Some(list) if list.get().is_null() => self.cut(layout),
            Some(list) => list.replace(unsafe { list.get().cast::<*mut u8>().read() }),
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.list(layout) {
            Some(list) => unsafe { block.cast::<*mut u8>().write(list.replace(block)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (self.list(layout), self.list(wanted)) {
                (None, None) => return System.realloc(block, layout, size),
                (Some(list), Some(other)) if ptr::eq(list, other) => return block,
                _ => {}
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
