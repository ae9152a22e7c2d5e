//! A verdict makes thousands of small, short-lived allocations. Each size keeps a list of its freed blocks, so that
//! most take a few instructions. Large blocks go to the standard allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Block sizes are multiples of this, and so are their addresses.
const STEP: usize = 8;
const SIZES: usize = 64;

struct Allocator {
    /// The first free block of each size. A free block starts with the address of the next.
    free: [Cell<*mut u8>; SIZES],
}

// SAFETY: the module has one thread.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { free: [const { Cell::new(ptr::null_mut()) }; SIZES] };

impl Allocator {
    /// The list that serves a layout, if it is small.
    fn list(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.free.get(layout.size().div_ceil(STEP)).filter(|_| layout.align() <= STEP)
    }
}

/// What the standard allocator is asked for: for a small layout, a block that serves every layout of its list.
fn padded(layout: Layout) -> Layout {
    layout.align_to(STEP).map_or(layout, |aligned| aligned.pad_to_align())
}

// SAFETY: every block comes from `System` with the padded layout, and a listed block is in no one's hands.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.list(layout).filter(|list| !list.get().is_null()) {
            Some(list) => list.replace(unsafe { list.get().cast::<*mut u8>().read() }),
            None => unsafe { System.alloc(padded(layout)) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.list(layout) {
            Some(list) => unsafe { block.cast::<*mut u8>().write(list.replace(block)) },
            None => unsafe { System.dealloc(block, padded(layout)) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            // A block never passes between the lists and the standard allocator, or one of them would keep growing.
            if self.list(layout).is_none() && self.list(wanted).is_none() {
                return System.realloc(block, padded(layout), padded(wanted).size());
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
