//! Some of the lanes of a tile, and packing their elements together.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use stegun_ops::BLOCK;
#[cfg(target_arch = "x86_64")]
use stegun_ops::SimdLevel;

/// The most elements in a tile.
pub(super) const MAX_LANES: usize = 512;

/// A bit for each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes([u64; MAX_LANES / 64]);

impl Lanes {
    /// The first `count`.
    pub(super) fn all(count: usize) -> Lanes {
        Lanes(std::array::from_fn(|word| match count.saturating_sub(64 * word) {
            64.. => u64::MAX,
            rest => (1 << rest) - 1,
        }))
    }

    /// Keeps those whose flag is, or is not, zero. The flags come in whole blocks.
    pub(super) fn keep(&mut self, flags: &[u8], is_nonzero: bool) {
        for (word, blocks) in self.0.iter_mut().zip(flags.as_chunks().0.chunks(64 / BLOCK)) {
            let zeros = blocks.iter().rfold(0, |zeros, block| zeros << BLOCK | zero_bits(block));
            *word &= if is_nonzero { !zeros } else { zeros };
        }
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Copies their elements of `size` bytes from a tile to the start of another. With `BACK`, it copies from the
    /// start of a tile to their places in another, and makes the rest of that zeros.
    ///
    /// # Safety
    /// The lanes are among the first `len`, which make whole blocks. Both tiles have that many, and are apart.
    pub(super) unsafe fn pack<const BACK: bool>(
        &self,
        size: usize,
        len: usize,
        from: *const u8,
        to: *mut u8,
    ) {
        // SAFETY: the caller's promise. The current level is one that the processor has.
        unsafe {
            match size {
                #[cfg(target_arch = "x86_64")]
                4 if SimdLevel::current() == SimdLevel::Avx512 => self.pack_vectors::<BACK, 4>(len, from, to),
                #[cfg(target_arch = "x86_64")]
                8 if SimdLevel::current() == SimdLevel::Avx512 => self.pack_vectors::<BACK, 8>(len, from, to),
                4 => self.pack_singly::<BACK>(4, len, from, to),
                8 => self.pack_singly::<BACK>(8, len, from, to),
                _ => self.pack_singly::<BACK>(size, len, from, to),
            }
        }
    }

    #[inline(always)]
    unsafe fn pack_singly<const BACK: bool>(&self, size: usize, len: usize, from: *const u8, to: *mut u8) {
        if BACK {
            // SAFETY: the promise made to `pack`.
            unsafe { to.write_bytes(0, len * size) };
        }
        let mut packed = 0;
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                let lane = 64 * index + word.trailing_zeros() as usize;
                let (source, target) = if BACK { (packed, lane) } else { (lane, packed) };
                // SAFETY: the promise made to `pack`.
                unsafe { from.add(source * size).copy_to_nonoverlapping(to.add(target * size), size) };
                (packed, word) = (packed + 1, word & (word - 1));
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,popcnt")]
    unsafe fn pack_vectors<const BACK: bool, const SIZE: usize>(
        &self,
        len: usize,
        from: *const u8,
        to: *mut u8,
    ) {
        let (width, mut packed) = (64 / SIZE, 0);
        for lane in (0..len.min(MAX_LANES)).step_by(width) {
            let mask = (self.0[lane / 64] >> (lane % 64) & ((1 << width) - 1)) as u16;
            let (source, target) = if BACK { (packed, lane) } else { (lane, packed) };
            // SAFETY: the promise made to `pack`. `packed` is never past `lane`, so a whole vector fits there.
            unsafe {
                let vector = _mm512_loadu_si512(from.add(source * SIZE).cast());
                let moved = match (BACK, SIZE) {
                    (false, 4) => _mm512_mask_compress_epi32(vector, mask, vector),
                    (false, _) => _mm512_mask_compress_epi64(vector, mask as u8, vector),
                    (true, 4) => _mm512_maskz_expand_epi32(mask, vector),
                    (true, _) => _mm512_maskz_expand_epi64(mask as u8, vector),
                };
                _mm512_storeu_si512(to.add(target * SIZE).cast(), moved);
            }
            packed += mask.count_ones() as usize;
        }
    }
}

/// A bit for each flag that is zero.
#[inline(always)]
fn zero_bits(flags: &[u8; BLOCK]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a block is 16 bytes, and every x86-64 processor has SSE2.
    return unsafe {
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(flags.as_ptr().cast()), _mm_setzero_si128())) as u64
    };
    #[cfg(not(target_arch = "x86_64"))]
    flags.iter().rfold(0, |bits, &flag| bits << 1 | u64::from(flag == 0))
}
