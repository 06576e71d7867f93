//! Which instruction set the kernels use. Every level gives the same bits.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fearless_simd::Level;

/// An instruction set that the kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// One lane at a time, on any processor.
    Portable,
    /// 128-bit Arm vectors.
    Neon,
    /// 256-bit x86 vectors, with FMA.
    Avx2,
    /// 512-bit x86 vectors, as on Ice Lake, Zen 4 and later.
    Avx512,
}

const LEVELS: [SimdLevel; 4] = [SimdLevel::Portable, SimdLevel::Neon, SimdLevel::Avx2, SimdLevel::Avx512];

/// An index into `LEVELS`, or past it before the first use. It only ever names a supported level.
static CURRENT: AtomicU8 = AtomicU8::new(u8::MAX);

impl SimdLevel {
    /// The levels that this processor supports, slowest first.
    pub fn supported() -> impl Iterator<Item = SimdLevel> {
        LEVELS.into_iter().filter(|level| level.is_supported())
    }

    /// The level in use: the fastest, unless `STEGUN_SIMD` or [`SimdLevel::activate`] chose another.
    #[inline]
    pub fn current() -> SimdLevel {
        if cfg!(not(any(target_arch = "x86_64", target_arch = "aarch64"))) {
            return SimdLevel::Portable;
        }
        LEVELS.get(usize::from(CURRENT.load(Relaxed))).copied().unwrap_or_else(Self::choose)
    }

    /// Makes every thread use this level. Returns false, and changes nothing, if it is not supported.
    pub fn activate(self) -> bool {
        let supported = self.is_supported();
        if supported {
            CURRENT.store(self as u8, Relaxed);
        }
        supported
    }

    /// The name that `STEGUN_SIMD` takes.
    pub fn name(self) -> &'static str {
        ["portable", "neon", "avx2", "avx512"][self as usize]
    }

    #[cold]
    fn choose() -> SimdLevel {
        let level = Self::supported().last().unwrap_or(SimdLevel::Portable);
        #[cfg(feature = "std")]
        let level = std::env::var("STEGUN_SIMD")
            .ok()
            .and_then(|name| Self::supported().find(|level| level.name() == name))
            .unwrap_or(level);
        level.activate();
        level
    }

    fn is_supported(self) -> bool {
        #[allow(unused_variables)]
        let detected = Level::try_detect().unwrap_or(Level::baseline());
        match self {
            SimdLevel::Portable => true,
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => detected.as_neon().is_some(),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => detected.as_avx2().is_some(),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => detected.as_avx512().is_some(),
            _ => false,
        }
    }
}

/// Picks the instance of a kernel for the current level: `for_level!(|Token| vector::<Token>, portable)`,
/// where `Token` becomes each [`crate::Isa`] of the target in turn.
#[macro_export]
macro_rules! for_level {
    (|$isa:ident| $vector:expr, $portable:expr) => {
        match $crate::SimdLevel::current() {
            #[cfg(target_arch = "x86_64")]
            $crate::SimdLevel::Avx512 => {
                type $isa = $crate::fearless_simd::x86::Avx512;
                $vector
            }
            #[cfg(target_arch = "x86_64")]
            $crate::SimdLevel::Avx2 => {
                type $isa = $crate::fearless_simd::x86::Avx2;
                $vector
            }
            #[cfg(target_arch = "aarch64")]
            $crate::SimdLevel::Neon => {
                type $isa = $crate::fearless_simd::aarch64::Neon;
                $vector
            }
            _ => $portable,
        }
    };
}
