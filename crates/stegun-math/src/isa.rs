//! The instruction sets that formulas are compiled for.

/// A `fearless_simd` level with vector lanes.
pub trait Isa: fearless_simd::Simd {
    /// The proof that the processor has this level.
    ///
    /// # Safety
    /// It does have it.
    unsafe fn token() -> Self;
}

macro_rules! isa {
    ($arch:literal, $level:ty) => {
        #[cfg(target_arch = $arch)]
        impl Isa for $level {
            #[inline(always)]
            unsafe fn token() -> Self {
                // SAFETY: the caller's promise.
                unsafe { Self::assume_supported() }
            }
        }
    };
}
isa!("x86_64", fearless_simd::x86::Avx512);
isa!("x86_64", fearless_simd::x86::Avx2);
isa!("aarch64", fearless_simd::aarch64::Neon);
