//! Asking for a later tile's memory while this one is computed.
//!
//! Left alone, the first kernel to touch an array waits for memory, and the others leave memory idle.

use std::ops::Range;
use std::sync::LazyLock;

use stegun_graph::plan::{Action, Plan, Stage};

use super::array::Array;
use super::memory::CACHE_LINE;
use super::routine::Routine;
use super::schedule::{Step, Work};

/// Fewer bytes than this are likely to be in the L2 cache already.
const MIN_BYTES: usize = 1 << 20;

/// Some cache lines of an array, two tiles ahead of the loop.
pub(super) struct Lines {
    /// As [`Routine::array`] numbers them.
    array: usize,
    /// Their bytes in the array at the start of the loop.
    bytes: Range<usize>,
    /// Bytes an element.
    size: usize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn request(&self, routine: &Routine, start: usize) {
        let first = routine.array(self.array).data.wrapping_add(self.bytes.start + start * self.size);
        for _line in (0..self.bytes.len() / CACHE_LINE).map(|line| first.wrapping_add(line * CACHE_LINE)) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: every x86-64 processor has this hint, which takes any address.
            unsafe {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(_line.cast());
            }
        }
    }
}

/// Whether a loop of one pass gains by asking ahead. AMD's cores keep up with their 32 MiB of L3 cache by
/// themselves, and there the hints only slow them.
pub(super) fn helps_one_pass(stage: &Stage) -> bool {
    #[cfg(target_arch = "x86_64")]
    static IS_AMD: LazyLock<bool> =
        LazyLock::new(|| std::arch::x86_64::__cpuid(0).ebx == u32::from_le_bytes(*b"Auth"));
    #[cfg(not(target_arch = "x86_64"))]
    static IS_AMD: LazyLock<bool> = LazyLock::new(|| false);
    let loaded = stage.instructions.iter().filter(|it| matches!(it.action, Action::Load(_)));
    let stored = stage.stores.iter().map(|store| &stage.instructions[store.value]);
    let bytes: usize = loaded.chain(stored).map(|it| it.dtype.size()).sum();
    bytes.saturating_mul(stage.shape.iter().product()) >= if *IS_AMD { 32 << 20 } else { 2 * MIN_BYTES }
}

/// Shares the lines of a tile among the kernel calls, since a processor can wait for only about ten at once.
///
/// A loop that is one pass over each tile needs none of this.
pub(super) fn share(steps: &mut [Step], plan: &Plan, stage: &Stage, tile: usize) {
    let accesses = stage.loads.iter().chain(stage.stores.iter().map(|store| &store.access));
    let size = |access| Array::new(plan, stage, std::ptr::null_mut(), access).flat_size().unwrap_or(0);
    let sizes: Vec<_> = accesses.map(size).collect();
    let is_pass = |step: &&mut Step| matches!(step.work, Work::Call(_) | Work::Joint(..) | Work::Run(_));
    let (passes, bytes) = (steps.iter_mut().filter(is_pass).count(), sizes.iter().sum::<usize>());
    if passes < 2 || bytes.saturating_mul(stage.shape.iter().product()) < MIN_BYTES {
        return;
    }
    let each = (bytes * tile).div_ceil(passes).next_multiple_of(CACHE_LINE);
    let mut passes = steps.iter_mut().filter(is_pass);
    let (mut pass, mut room) = (passes.next(), each);
    for (array, size) in sizes.into_iter().enumerate() {
        let mut left = 2 * tile * size..3 * tile * size;
        while let Some(step) = pass.as_mut().filter(|_| !left.is_empty()) {
            let taken = left.len().min(room);
            step.ahead.push(Lines { array, bytes: left.start..left.start + taken, size });
            (left.start, room) = (left.start + taken, room - taken);
            if room == 0 {
                (pass, room) = (passes.next(), each);
            }
        }
    }
}
