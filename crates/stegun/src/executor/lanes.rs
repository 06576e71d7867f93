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
            #[cfg(target_arch = "x86_64")]
            match (SimdLevel::current(), size) {
                (SimdLevel::Avx512, 4) => return self.pack_avx512::<BACK, 4>(len, from, to),
                (SimdLevel::Avx512, 8) => return self.pack_avx512::<BACK, 8>(len, from, to),
                (SimdLevel::Avx2, 4) => return self.pack_avx2::<BACK, 4>(len, from, to),
                (SimdLevel::Avx2, 8) => return self.pack_avx2::<BACK, 8>(len, from, to),
                _ => {}
            }
            match size {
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
    #[target_feature(enable = "avx2,popcnt")]
    unsafe fn pack_avx2<const BACK: bool, const SIZE: usize>(
        &self,
        len: usize,
        from: *const u8,
        to: *mut u8,
    ) {
        let (moves, width, mut packed) = (&const { avx2_moves(BACK, SIZE) }, 32 / SIZE, 0);
        for first in (0..len.min(MAX_LANES)).step_by(BLOCK) {
            let masks = self.0[first / 64] >> (first % 64);
            for offset in (0..BLOCK / width).map(|index| index * width) {
                let (mask, lane) = (masks >> offset & ((1 << width) - 1), first + offset);
                let (source, target) = if BACK { (packed, lane) } else { (lane, packed) };
                // SAFETY: the promise made to `pack`. `packed` is never past `lane`, so a whole vector fits there.
                unsafe {
                    let origins = _mm256_cvtepi8_epi32(_mm_loadl_epi64(moves[mask as usize].as_ptr().cast()));
                    let vector = _mm256_loadu_si256(from.add(source * SIZE).cast());
                    let mut moved = _mm256_permutevar8x32_epi32(vector, origins);
                    if BACK {
                        moved = _mm256_andnot_si256(_mm256_srai_epi32::<31>(origins), moved);
                    }
                    _mm256_storeu_si256(to.add(target * SIZE).cast(), moved);
                }
                packed += mask.count_ones() as usize;
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,popcnt")]
    unsafe fn pack_avx512<const BACK: bool, const SIZE: usize>(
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

/// For each mask of the elements of a vector, the origin of each of its eight 32-bit words, or -1 for none.
#[cfg(target_arch = "x86_64")]
const fn avx2_moves(back: bool, size: usize) -> [[i8; 8]; 256] {
    let (mut moves, mut mask) = ([[-1; 8]; 256], 0);
    while mask < 256 {
        let (mut word, mut packed) = (0, 0);
        while word < 8 {
            if mask >> (4 * word / size) & 1 == 1 {
                let (source, target) = if back { (packed, word) } else { (word, packed) };
                moves[mask][target] = source as i8;
                packed += 1;
            }
            word += 1;
        }
        mask += 1;
    }
    moves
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
