//! Table lookups for NEON.
//!
//! Every `unsafe` block here relies on the token for its instructions, and on the caller for its addresses.

use core::arch::aarch64::*;

use fearless_simd::SimdInto;
use fearless_simd::aarch64::Neon;

use super::Isa;

impl Isa for Neon {
    #[inline(always)]
    unsafe fn token() -> Self {
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    unsafe fn transpose_single(self, rows: &[*const u8], first: usize) -> [Self::f32s; 4] {
        unsafe {
            let even = vzipq_f32(
                vld1q_f32(rows[0].cast::<f32>().add(first)),
                vld1q_f32(rows[2].cast::<f32>().add(first)),
            );
            let odd = vzipq_f32(
                vld1q_f32(rows[1].cast::<f32>().add(first)),
                vld1q_f32(rows[3].cast::<f32>().add(first)),
            );
            let (low, high) = (vzipq_f32(even.0, odd.0), vzipq_f32(even.1, odd.1));
            [low.0.simd_into(self), low.1.simd_into(self), high.0.simd_into(self), high.1.simd_into(self)]
        }
    }

    #[inline(always)]
    unsafe fn transpose_double(self, rows: &[*const u8], first: usize) -> [Self::f64s; 4] {
        unsafe {
            let (a, b) = (
                vld1q_f64_x2(rows[0].cast::<f64>().add(first)),
                vld1q_f64_x2(rows[1].cast::<f64>().add(first)),
            );
            [
                vzip1q_f64(a.0, b.0).simd_into(self),
                vzip2q_f64(a.0, b.0).simd_into(self),
                vzip1q_f64(a.1, b.1).simd_into(self),
                vzip2q_f64(a.1, b.1).simd_into(self),
            ]
        }
    }
}
