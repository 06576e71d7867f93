//! Table lookups and scaling for AVX2 and AVX-512. Loading rows and transposing them beats a gather.
//!
//! Every `unsafe` block here relies on the token for its instructions, and on the caller for its addresses.

use core::arch::x86_64::*;

use fearless_simd::SimdInto;
use fearless_simd::x86::{Avx2, Avx512};

use super::Isa;

/// Transposes four vectors of f32 within each 128 bits.
macro_rules! transpose_quads {
    ($isa:ident, $rows:ident, $low:ident, $high:ident, $shuffle:ident) => {{
        let (a, b) = ($low($rows[0], $rows[1]), $low($rows[2], $rows[3]));
        let (c, d) = ($high($rows[0], $rows[1]), $high($rows[2], $rows[3]));
        [
            $shuffle::<0x44>(a, b).simd_into($isa),
            $shuffle::<0xee>(a, b).simd_into($isa),
            $shuffle::<0x44>(c, d).simd_into($isa),
            $shuffle::<0xee>(c, d).simd_into($isa),
        ]
    }};
}

impl Isa for Avx2 {
    const ORDERED_MIN: bool = true;
    const PERMUTED_ROWS: [usize; 2] = [8, 0];

    #[inline(always)]
    unsafe fn token() -> Self {
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    unsafe fn transpose_single(self, rows: &[*const u8], first: usize) -> [Self::f32s; 4] {
        macro_rules! load {
            ($lane:literal) => {
                _mm256_loadu2_m128(
                    rows[$lane + 4].cast::<f32>().add(first),
                    rows[$lane].cast::<f32>().add(first),
                )
            };
        }
        unsafe {
            let rows = [load!(0), load!(1), load!(2), load!(3)];
            transpose_quads!(self, rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps)
        }
    }

    #[inline(always)]
    unsafe fn transpose_double(self, rows: &[*const u8], first: usize) -> [Self::f64s; 4] {
        macro_rules! load {
            ($lane:literal, $column:literal) => {
                _mm256_loadu2_m128d(
                    rows[$lane + 2].cast::<f64>().add(first + $column),
                    rows[$lane].cast::<f64>().add(first + $column),
                )
            };
        }
        unsafe {
            let (a, b, c, d) = (load!(0, 0), load!(1, 0), load!(0, 2), load!(1, 2));
            [
                _mm256_unpacklo_pd(a, b).simd_into(self),
                _mm256_unpackhi_pd(a, b).simd_into(self),
                _mm256_unpacklo_pd(c, d).simd_into(self),
                _mm256_unpackhi_pd(c, d).simd_into(self),
            ]
        }
    }

    /// A plain store would be split into one for each lane.
    #[inline(always)]
    unsafe fn spill(self, vector: Self::f32s, data: *mut Self::f32s) {
        unsafe { data.cast::<__m256>().write_volatile(vector.into()) }
    }

    /// A permute that stays within 128 bits is several times cheaper on AMD's cores.
    #[inline(always)]
    unsafe fn permute_single<const ROWS: usize>(self, column: *const f32, index: Self::f32s) -> Self::f32s {
        unsafe {
            let (entries, index) = (_mm256_loadu_ps(column), _mm256_castps_si256(index.into()));
            if ROWS <= 4 {
                _mm256_permutevar_ps(entries, index)
            } else {
                _mm256_permutevar8x32_ps(entries, index)
            }
            .simd_into(self)
        }
    }
}

impl Isa for Avx512 {
    const ORDERED_MIN: bool = true;
    const SCALES: bool = true;
    const PERMUTED_ROWS: [usize; 2] = [32, 16];

    #[inline(always)]
    unsafe fn token() -> Self {
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    unsafe fn transpose_single(self, rows: &[*const u8], first: usize) -> [Self::f32s; 4] {
        macro_rules! load {
            ($lane:literal) => {
                _mm512_insertf32x8::<1>(
                    _mm512_castps256_ps512(_mm256_loadu2_m128(
                        rows[$lane + 4].cast::<f32>().add(first),
                        rows[$lane].cast::<f32>().add(first),
                    )),
                    _mm256_loadu2_m128(
                        rows[$lane + 12].cast::<f32>().add(first),
                        rows[$lane + 8].cast::<f32>().add(first),
                    ),
                )
            };
        }
        unsafe {
            let rows = [load!(0), load!(1), load!(2), load!(3)];
            transpose_quads!(self, rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps)
        }
    }

    #[inline(always)]
    unsafe fn transpose_double(self, rows: &[*const u8], first: usize) -> [Self::f64s; 4] {
        macro_rules! load {
            ($lane:literal) => {
                _mm512_insertf64x4::<1>(
                    _mm512_castpd256_pd512(_mm256_loadu_pd(rows[$lane].cast::<f64>().add(first))),
                    _mm256_loadu_pd(rows[$lane + 2].cast::<f64>().add(first)),
                )
            };
        }
        unsafe {
            let (a, b, c, d) = (load!(0), load!(1), load!(4), load!(5));
            let (even, odd) = (_mm512_unpacklo_pd(a, b), _mm512_unpackhi_pd(a, b));
            let (next_even, next_odd) = (_mm512_unpacklo_pd(c, d), _mm512_unpackhi_pd(c, d));
            [
                _mm512_shuffle_f64x2::<0x88>(even, next_even).simd_into(self),
                _mm512_shuffle_f64x2::<0x88>(odd, next_odd).simd_into(self),
                _mm512_shuffle_f64x2::<0xdd>(even, next_even).simd_into(self),
                _mm512_shuffle_f64x2::<0xdd>(odd, next_odd).simd_into(self),
            ]
        }
    }

    /// Intel's cores cannot forward the upper half of a 64-byte store to narrow loads.
    #[inline(always)]
    unsafe fn spill(self, vector: Self::f32s, data: *mut Self::f32s) {
        unsafe {
            data.cast::<__m256>().write_volatile(_mm512_castps512_ps256(vector.into()));
            data.cast::<__m256>().add(1).write_volatile(_mm512_extractf32x8_ps::<1>(vector.into()));
        }
    }

    #[inline(always)]
    unsafe fn permute_single<const ROWS: usize>(self, column: *const f32, index: Self::f32s) -> Self::f32s {
        unsafe {
            let (low, high) = (_mm512_loadu_ps(column), _mm512_loadu_ps(column.add(16)));
            _mm512_permutex2var_ps(low, _mm512_castps_si512(index.into()), high).simd_into(self)
        }
    }

    #[inline(always)]
    unsafe fn permute_double<const ROWS: usize>(self, column: *const f64, index: Self::f64s) -> Self::f64s {
        unsafe {
            let (low, high) = (_mm512_loadu_pd(column), _mm512_loadu_pd(column.add(8)));
            _mm512_permutex2var_pd(low, _mm512_castpd_si512(index.into()), high).simd_into(self)
        }
    }

    #[inline(always)]
    fn scale_single(self, value: Self::f32s, exponent: Self::f32s) -> Self::f32s {
        unsafe { _mm512_scalef_ps(value.into(), exponent.into()).simd_into(self) }
    }

    #[inline(always)]
    fn scale_double(self, value: Self::f64s, exponent: Self::f64s) -> Self::f64s {
        unsafe { _mm512_scalef_pd(value.into(), exponent.into()).simd_into(self) }
    }
}
