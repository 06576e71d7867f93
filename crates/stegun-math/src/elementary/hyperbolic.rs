//! Hyperbolic functions and their inverses.

use super::coefficients::*;
use crate::prelude::*;

/// sinh and cosh of the non-negative argument of `growth`, each over 2^(`growth.exponent` - 1).
#[inline(always)]
pub fn scaled_sinh_cosh<L: Lanes>(growth: Exponential<L>) -> [L; 2] {
    let up = growth.factor();
    let down = (Two::new(1.0, 0.0) / up).scaled((growth.exponent * -2.0).max(-64.0).power_of_two());
    [(up - down).value(), (up + down).value()]
}

/// The hyperbolic sine.
#[inline(always)]
pub fn sinh<L: Lanes>(x: L) -> L {
    let growth = Exponential::of(x.abs());
    scaled_sinh_cosh(growth)[0].scale(growth.exponent - 1.0).copysign(x)
}

/// The hyperbolic cosine.
#[inline(always)]
pub fn cosh<L: Lanes>(x: L) -> L {
    let growth = Exponential::of(x.abs());
    scaled_sinh_cosh(growth)[1].scale(growth.exponent - 1.0)
}

/// The hyperbolic tangent.
#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let a = x.abs().min(TANH_OVER_X.stop::<L>());
    TANH_OVER_X.at(a).times(a).times_sign(x)
}

/// ln(a + √(a² + `sign`)) for a >= 0 (DLMF 4.37.16 and 4.37.19).
#[inline(always)]
fn area<L: Lanes>(a: L, sign: f64) -> L {
    let square = Two::product(a, a) + L::from(sign);
    let sum = square.normalised().sqrt() + a;
    // Here the sum is 2a, which might overflow.
    let is_huge = a.gt(1.0 / L::EPSILON);
    let y = ln_of_two(Two::select(is_huge, Two::new(a, 0.0), sum.normalised()));
    a.le(L::MAX).select((y + LN_2.two::<L>().scaled(is_huge.select(1.0, 0.0))).value(), a)
}

/// The inverse hyperbolic sine.
#[inline(always)]
pub fn arcsinh<L: Lanes>(x: L) -> L {
    area(x.abs(), 1.0).copysign(x)
}

/// The inverse hyperbolic cosine.
#[inline(always)]
pub fn arccosh<L: Lanes>(x: L) -> L {
    x.ge(1.0).select(area(x, -1.0), NAN)
}

/// The inverse hyperbolic tangent. Its two logarithms differ in sign, so nothing cancels.
#[inline(always)]
pub fn arctanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let twice = ln_1p(a) - ln_1p(-a);
    a.lt(1.0).select(twice.value() * 0.5, a.eq(1.0).select(INF, NAN)).copysign(x)
}

/// The derivative of [`arctanh`].
#[inline(always)]
pub fn arctanh_slope<L: Lanes>(x: L) -> L {
    (-x).fma(x, 1.0).recip()
}
