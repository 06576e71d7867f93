//! Asking for the next tile's memory while this one is computed.
//!
//! Left alone, the first kernel to touch an array waits for memory, and the others leave memory idle.

use super::array::Array;
use super::memory::CACHE_LINE;
use super::routine::{Step, Work};

/// A shorter loop's arrays are likely to be in the L2 cache already.
const MIN_LEN: usize = 1 << 15;

/// One cache line of an array, a tile ahead of the loop.
pub(super) struct Line {
    /// Its address at the start of the loop.
    first: *const u8,
    /// Bytes an element.
    size: usize,
}

impl Line {
    #[inline(always)]
    pub(super) fn request(&self, start: usize) {
        let _address = self.first.wrapping_add(start * self.size);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this hint, which takes any address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T1>(_address.cast());
        }
    }
}

/// Shares the lines of a tile among the kernel calls, since a processor can wait for only about ten at once.
pub(super) fn share<'a>(
    steps: &mut [Step],
    arrays: impl Iterator<Item = &'a Array>,
    len: usize,
    tile: usize,
) {
    if len < MIN_LEN {
        return;
    }
    let lines = |(data, size): (*const u8, usize)| {
        let offsets = (tile * size..2 * tile * size).step_by(CACHE_LINE);
        offsets.map(move |offset| Line { first: data.wrapping_add(offset), size })
    };
    let mut lines = arrays.filter_map(Array::as_flat).flat_map(lines).collect::<Vec<_>>().into_iter();
    let is_call = |step: &&mut Step| matches!(step.work, Work::Call(_) | Work::Joint(..));
    let each = lines.len().div_ceil(steps.iter_mut().filter(is_call).count().max(1));
    steps.iter_mut().filter(is_call).for_each(|step| step.ahead = lines.by_ref().take(each).collect());
}
