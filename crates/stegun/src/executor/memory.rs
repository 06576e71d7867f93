//! Uninitialised bytes that start on a cache line.

use super::RunError;

pub(super) const CACHE_LINE: usize = 64;

/// Uninitialised bytes that start on a cache line.
#[derive(Debug)]
pub(crate) struct Memory {
    // Aligning by hand keeps to the allocator's fast path.
    spare: Vec<u8>,
}

impl Memory {
    pub(crate) fn new(bytes: usize) -> Result<Memory, RunError> {
        let mut spare = Vec::new();
        spare
            .try_reserve_exact(bytes.saturating_add(CACHE_LINE))
            .map_err(|_| RunError::OutOfMemory(bytes))?;
        Ok(Memory { spare })
    }

    pub(crate) fn data(&mut self) -> *mut u8 {
        self.spare.as_mut_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE))
    }

    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.spare.as_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE))
    }
}
