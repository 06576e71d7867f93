//! Conversions between dtypes.
//!
//! Common pairs have a kernel of their own. The rest take exact steps through other types, to keep code small.

use core::mem::MaybeUninit;

use half::f16;
use num_complex::Complex;

use crate::DType::{self, *};
use crate::loops::{by_dtype, kernel};
use crate::{BLOCK, Kernel, Operand};

/// The kernel that converts its one operand from `from` to `to`.
///
/// A float is rounded once, to nearest even. Integers wrap. A float becomes an integer by truncation
/// toward zero, saturating at 64 bits and then wrapping; NaN becomes 0. A complex number gives its real part,
/// and anything but zero is true.
pub fn cast_kernel(from: DType, to: DType) -> Kernel {
    unsafe fn staged<const FROM: usize, const TO: usize>(inputs: &[Operand], out: *mut u8, blocks: usize) {
        if let [input] = *inputs {
            // SAFETY: the contract of `Kernel`.
            unsafe { convert(DType::ALL[FROM], DType::ALL[TO], input, out, blocks) }
        }
    }
    macro_rules! table {
        ($indices:tt) => { table!($indices $indices) };
        ([$($from:literal)*] $to:tt) => { [$(table!($from $to)),*] };
        ($from:literal [$($to:literal)*]) => { [$(staged::<$from, $to>),*] };
    }
    static STAGED: [[Kernel; 16]; 16] = table!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
    direct(from, to).unwrap_or(STAGED[from as usize][to as usize])
}

/// Runs the conversion of [`cast_kernel`], under the contract of [`Kernel`].
#[inline(never)]
pub(crate) unsafe fn convert(from: DType, to: DType, input: Operand, out: *mut u8, blocks: usize) {
    if let Some(kernel) = direct(from, to) {
        // SAFETY: the caller's promise.
        return unsafe { kernel(&[input], out, blocks) };
    }
    if from.is_complex() && to.is_complex() {
        // SAFETY: a block of complex numbers is two blocks of parts. A uniform operand is converted block by
        // block, because its parts alternate.
        return unsafe {
            let (calls, each) = if input.uniform { (blocks, 1) } else { (1, blocks) };
            for block in 0..calls {
                let parts = Operand { data: input.data, uniform: false };
                convert(from.real(), to.real(), parts, out.add(block * BLOCK * to.size()), 2 * each);
            }
        };
    }
    let middle = match (from, to) {
        (F16 | BF16 | C32, _) => from.widened(),
        (C64 | C128, _) => from.real(),
        (_, C32) => C128,
        (_, C64 | C128) => to.real(),
        (F64, _) => F32,
        _ => F64,
    };
    let mut buffer = MaybeUninit::<[Complex<f64>; 2 * BLOCK]>::uninit();
    let chunk = size_of_val(&buffer) / (BLOCK * middle.size());
    let buffer = buffer.as_mut_ptr().cast::<u8>();
    for first in (0..blocks).step_by(chunk) {
        let count = chunk.min(blocks - first);
        let skipped = if input.uniform { 0 } else { first * BLOCK * from.size() };
        // SAFETY: the chunk lies within the caller's blocks, and fits the buffer.
        unsafe {
            let input = Operand { data: input.data.add(skipped), ..input };
            if (from, middle) == (F64, F32) && to.size() == 2 {
                kernel!(simd, |x: f64| round_to_odd(x))(&[input], buffer, count);
            } else {
                convert(from, middle, input, buffer, count);
            }
            let staged = Operand { data: buffer, uniform: false };
            convert(middle, to, staged, out.add(first * BLOCK * to.size()), count);
        }
    }
}

/// Keeps in the last bit whether anything was lost, so that rounding again to fewer bits is right.
#[inline(always)]
fn round_to_odd(x: f64) -> f32 {
    let near = x as f32;
    let toward_zero = near.to_bits() - u32::from(f64::from(near).abs() > x.abs());
    f32::from_bits(toward_zero | u32::from(f64::from(near) != x))
}

/// Integer arithmetic, because the x86 instruction for this flushes subnormals.
#[inline(always)]
fn round_to_bf16(x: f32) -> u16 {
    let bits = x.to_bits();
    let rounded = if x.is_nan() { bits | 0x40_0000 } else { bits.wrapping_add(0x7fff + (bits >> 16 & 1)) };
    (rounded >> 16) as u16
}

#[allow(clippy::unnecessary_cast)]
fn direct(from: DType, to: DType) -> Option<Kernel> {
    macro_rules! to_integer {
        ($type:ty) => {
            by_dtype!(from,
                bool => kernel!(baseline, |x: u8| <$type>::from(x.min(1))),
                integer => kernel!(scalar, |x: T| x as $type),
                float => kernel!(scalar, |x: T| {
                    if <$type>::BITS == 64 && x > 0.0 { x as u64 as $type } else { x as i64 as $type }
                }),
            )
        };
    }
    macro_rules! to_float {
        ($type:ty) => {
            by_dtype!(from,
                bool => kernel!(simd, |x: u8| <$type>::from(x.min(1))),
                integer => kernel!(simd, |x: T| x as $type),
                float => kernel!(simd, |x: T| x as $type),
            )
        };
    }
    match (from, to) {
        (F16, F16) | (BF16, BF16) => direct(U16, U16),
        (F16, F32) => Some(hardware::widen().unwrap_or(kernel!(scalar, |x: f16| x.to_f32_const()))),
        (F32, F16) => Some(hardware::narrow().unwrap_or(kernel!(scalar, |x: f32| f16::from_f32_const(x)))),
        (BF16, F32) => Some(kernel!(simd, |x: u16| u32::from(x) << 16)),
        (F32, BF16) => Some(kernel!(simd, |x: f32| round_to_bf16(x))),
        (F32, C64) | (F64, C128) => by_dtype!(from, float => kernel!(scalar, |x: T| Complex::new(x, 0.0))),
        (C64, F32) | (C128, F64) => by_dtype!(from, complex => kernel!(scalar, |x: T| x.re)),
        (_, Bool) => by_dtype!(from,
            bool => kernel!(scalar, |x: T| x != 0),
            bits => kernel!(scalar, |x: T| x != 0),
            float => kernel!(simd, |x: T| x != 0.0),
            complex => kernel!(scalar, |x: T| x != T::ZERO),
        ),
        (_, I8 | U8) => to_integer!(u8),
        (_, I16 | U16) => to_integer!(u16),
        (_, I32 | U32) => to_integer!(u32),
        (F32 | F64, I64) => by_dtype!(from, float => kernel!(scalar, |x: T| x as i64)),
        (_, I64 | U64) => to_integer!(u64),
        (_, F32) => to_float!(f32),
        (_, F64) => to_float!(f64),
        _ => None,
    }
}

/// The processor's own conversions between f16 and f32, where the current level has them.
mod hardware {
    #![allow(unused)]
    #[cfg(target_arch = "aarch64")]
    use core::arch::aarch64::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;
    use core::mem::transmute;

    use crate::loops::{Blocks, put};
    use crate::{BLOCK, Kernel, Operand, SimdLevel};

    macro_rules! conversion {
        ($name:ident($from:ty) -> $to:ty, $(($arch:literal, $feature:literal, $lanes:literal): $convert:expr),+) => {
            pub(super) fn $name() -> Option<Kernel> {
                $(
                    #[cfg(target_arch = $arch)]
                    if SimdLevel::current() != SimdLevel::Portable {
                        #[target_feature(enable = $feature)]
                        #[allow(clippy::missing_transmute_annotations)]
                        unsafe fn kernel(inputs: &[Operand], out: *mut u8, blocks: usize) {
                            let Some(mut input) = Blocks::<$from>::new(inputs.first()) else { return };
                            for block in 0..blocks {
                                // SAFETY: the contract of `Kernel`. A vector has the layout of its lanes.
                                unsafe {
                                    for (part, lanes) in input.read().as_chunks::<$lanes>().0.iter().enumerate() {
                                        let result: [$to; $lanes] = transmute($convert(transmute(*lanes)));
                                        put(out, block * (BLOCK / $lanes) + part, result);
                                    }
                                }
                            }
                        }
                        return Some(kernel);
                    }
                )+
                None
            }
        };
    }
    conversion!(widen(u16) -> f32, ("x86_64", "f16c", 8): _mm256_cvtph_ps, ("aarch64", "neon", 4): vcvt_f32_f16);
    conversion!(
        narrow(f32) -> u16,
        ("x86_64", "f16c", 8): _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>,
        ("aarch64", "neon", 4): vcvt_f16_f32
    );
}
