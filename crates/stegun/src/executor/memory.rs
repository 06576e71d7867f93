//! Uninitialised bytes that start on a cache line.
//!
//! The system hands out a large block as fresh pages, and touching those costs as much as an `exp` an element.
//! So a block that is freed is kept for the next request of its size.

use std::mem::take;
use std::sync::Mutex;

use super::RunError;

/// The alignment of every [`Memory`].
pub const CACHE_LINE: usize = 64;

/// The most bytes that are kept in all, and in one block.
const MAX_KEPT: usize = 128 << 20;
const MAX_KEPT_BLOCK: usize = MAX_KEPT / 2;

/// Freed blocks. Nothing waits for the lock, since `fork` could leave it held.
static KEPT: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());

/// Uninitialised bytes that start on a cache line.
#[derive(Debug)]
pub struct Memory {
    // Aligning by hand keeps to the allocator's fast path.
    spare: Vec<u8>,
}

impl Memory {
    /// The fewest bytes in a block that is kept. An allocator reuses smaller ones by itself.
    pub const LARGE: usize = 128 << 10;

    /// At least this many bytes.
    pub fn new(bytes: usize) -> Result<Memory, RunError> {
        let capacity = bytes.saturating_add(CACHE_LINE);
        if let Some(spare) = reuse(capacity) {
            return Ok(Memory { spare });
        }
        let mut spare = Vec::new();
        spare.try_reserve_exact(capacity).map_err(|_| RunError::OutOfMemory(bytes))?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(&mut spare);
        Ok(Memory { spare })
    }

    /// The first byte.
    pub fn data(&mut self) -> *mut u8 {
        self.spare.as_mut_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE))
    }

    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.spare.as_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if (Memory::LARGE..=MAX_KEPT_BLOCK).contains(&self.spare.capacity())
            && let Ok(mut kept) = KEPT.try_lock()
            && kept.iter().chain([&self.spare]).map(Vec::capacity).sum::<usize>() <= MAX_KEPT
        {
            kept.push(take(&mut self.spare));
        }
    }
}

/// A kept block of about this size. If there is none, all are freed, so that keeping never raises their peak.
fn reuse(capacity: usize) -> Option<Vec<u8>> {
    let mut kept = (capacity >= Memory::LARGE).then(|| KEPT.try_lock().ok())??;
    let fits =
        |block: &Vec<u8>| block.capacity().checked_sub(capacity).is_some_and(|over| over < capacity / 8);
    let block = kept.iter().rposition(fits).map(|position| kept.remove(position));
    if block.is_none() {
        kept.clear();
    }
    block
}

/// One fault then maps 2 MB and not 4 KB. NumPy does the same for its arrays.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(block: &mut Vec<u8>) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = block.as_ptr().align_offset(HUGE_PAGE);
    let bytes = block.capacity().saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within the block, and the advice changes no content. A refusal does no harm.
        unsafe { libc::madvise(block.as_mut_ptr().add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}
