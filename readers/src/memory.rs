//! Refuses a block that is out of all proportion to the file. Libraries ask for whatever size a damaged file states.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LARGEST_BLOCK: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Says how many bytes there are to read, once unpacked.
pub fn expect(bytes: usize) {
    LARGEST_BLOCK.store(bytes.saturating_mul(8).saturating_add(64 << 20), Relaxed);
}

struct Proportionate;

#[global_allocator]
static ALLOCATOR: Proportionate = Proportionate;

// SAFETY: every call either fails, or is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Proportionate {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_BLOCK.load(Relaxed) { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size > LARGEST_BLOCK.load(Relaxed) {
            std::ptr::null_mut()
        } else {
            unsafe { System.realloc(block, layout, size) }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
