//! Sums, products and signs.

use core::hint::select_unpredictable;

use num_complex::Complex;

use super::{kernel, loops};
use crate::{DType, Kernel};

/// Smith's quotient (CACM Algorithm 116), which scales by the larger part of the divisor.
macro_rules! complex_quotient {
    ($a:expr, $b:expr) => {{
        let (a, b): (T, T) = ($a, $b);
        if b.re == 0.0 && b.im == 0.0 {
            Complex::new(a.re / 0.0, a.im / 0.0)
        } else if b.re.abs() >= b.im.abs() {
            let ratio = b.im / b.re;
            Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) * (1.0 / (b.re + b.im * ratio))
        } else {
            let ratio = b.re / b.im;
            Complex::new(a.re * ratio + a.im, a.im * ratio - a.re) * (1.0 / (b.im + b.re * ratio))
        }
    }};
}

/// Wrapping in 64 bits also wraps rightly in every narrower type.
fn wrapping_power(mut base: u64, mut exponent: u64) -> u64 {
    let mut product = 1u64;
    while exponent != 0 {
        product = if exponent & 1 == 1 { product.wrapping_mul(base) } else { product };
        base = base.wrapping_mul(base);
        exponent >>= 1;
    }
    product
}

pub(crate) fn from_parts(dtype: DType) -> Option<Kernel> {
    match dtype {
        DType::C64 => Some(kernel!(scalar, |re: f32, im: f32| Complex::new(re, im))),
        DType::C128 => Some(kernel!(scalar, |re: f64, im: f64| Complex::new(re, im))),
        _ => None,
    }
}

loops! {
    add {
        float => simd |a, b| a + b,
        bits => simd |a, b| a.wrapping_add(b),
        bool => baseline |a, b| a | b != 0,
        complex => scalar |a, b| a + b,
    }
    subtract {
        float => simd |a, b| a - b,
        bits => simd |a, b| a.wrapping_sub(b),
        complex => scalar |a, b| a - b,
    }
    multiply {
        float => simd |a, b| a * b,
        bits => simd |a, b| a.wrapping_mul(b),
        bool => baseline |a, b| (a != 0) & (b != 0),
        complex => scalar |a, b| a * b,
    }
    divide {
        float => simd |a, b| a / b,
        complex => scalar |a, b| complex_quotient!(a, b),
    }
    negative {
        float => simd |x| -x,
        bits => baseline |x| x.wrapping_neg(),
        complex => scalar |x| -x,
    }
    positive {
        float => baseline |x| x,
        bits => baseline |x| x,
        complex => scalar |x| x,
    }
    conjugate {
        float => baseline |x| x,
        bits => baseline |x| x,
        complex => scalar |z| z.conj(),
    }
    imaginary {
        complex => scalar |z| z.im,
    }
    absolute {
        float => simd |x| x.abs(),
        signed => baseline |x| x.wrapping_abs(),
        unsigned => baseline |x| x,
        bool => baseline |x| x != 0,
    }
    sign {
        float => simd |x| select_unpredictable(x.abs() > 0.0, T::copysign(1.0, x), x.abs()),
        signed => baseline |x| x.signum(),
        unsigned => baseline |x| x.min(1),
    }
    square {
        float => simd |x| x * x,
        bits => baseline |x| x.wrapping_mul(x),
        complex => scalar |x| x * x,
    }
    reciprocal {
        float => simd |x| 1.0 / x,
        integer => scalar |x| T::checked_div(1, x).unwrap_or(0),
        complex => scalar |x| complex_quotient!(Complex::new(1.0, 0.0), x),
    }
    integer_power {
        signed => scalar |base, exponent| {
            let vanishes = exponent < 0 && base.unsigned_abs() != 1;
            if vanishes { 0 } else { wrapping_power(base as u64, exponent as u64) as T }
        },
        unsigned => scalar |base, exponent| wrapping_power(base as _, exponent as _) as T,
    }
}
