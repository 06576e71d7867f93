//! Compiling a plain loop for the vectors that are in use.

#[cfg(target_arch = "x86_64")]
use stegun_ops::SimdLevel;

/// Runs work that is inlined, with the instructions of the current level.
#[inline(always)]
pub(super) fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        match SimdLevel::current() {
            // SAFETY: a level is current only if the processor has it.
            SimdLevel::Avx512 => return unsafe { avx512(work) },
            // SAFETY: as above.
            SimdLevel::Avx2 => return unsafe { avx2(work) },
            _ => {}
        }
    }
    work()
}
