//! Variants of exp and log.

use super::coefficients::*;
use crate::prelude::*;

/// 2^x. It is exact at integers.
#[inline(always)]
pub fn exp2<L: Lanes>(x: L) -> L {
    times_exp2(1.0, x)
}

/// The derivative of [`exp2`], which is finite for a while after that has overflowed.
#[inline(always)]
pub fn exp2_slope<L: Lanes>(x: L) -> L {
    times_exp2(LN_2.value(), x)
}

/// `factor` 2^x, for a factor up to 1.
#[inline(always)]
fn times_exp2<L: Lanes>(factor: f64, x: L) -> L {
    let x = x.min(1.5 * L::MAX_EXPONENT as f64);
    let exponent = x.rint();
    let fraction = x - exponent;
    scale_small(EXP2_GROWTH.at(fraction).fma(fraction * factor, factor), exponent)
}

/// e^x - 1. The 1 is taken off before scaling, so that nothing overflows early.
#[inline(always)]
pub fn expm1<L: Lanes>(x: L) -> L {
    // From here down the result is -1.
    let growth = Exponential::of_moderate(x.max(L::by_width(-18.0, -38.0)).min(L::by_width(89.0, 710.0)));
    let one = (-growth.exponent).max(-64.0).power_of_two();
    let y = -one + 1.0 + growth.reduced + growth.tail();
    // The exponent is at most one past the normal range.
    let y =
        if L::SCALES { y.scale(growth.exponent) } else { (y + y) * (growth.exponent - 1.0).power_of_two() };
    y.copysign(x)
}

/// ln(1 + x).
#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    let y = ln_1p(x).value().copysign(x);
    patch!(y, !(x.gt(-1.0) & x.le(L::MAX)), x.eq(-1.0).select(-INF, x.gt(0.0).select(x, NAN)))
}
