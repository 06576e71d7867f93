//! Variants of exp and log.

use super::coefficients::*;
use crate::prelude::*;

/// 2^x. It is exact at integers.
#[inline(always)]
pub fn exp2<L: Lanes>(x: L) -> L {
    let x = x.min(1.5 * L::MAX_EXPONENT as f64);
    let exponent = x.rint();
    let fraction = x - exponent;
    scale_small(EXP2_GROWTH.at(fraction).fma(fraction, 1.0), exponent)
}

/// e^x - 1. The 1 is taken off before scaling, so that nothing overflows early.
#[inline(always)]
pub fn expm1<L: Lanes>(x: L) -> L {
    // From here down the result is -1.
    let growth = Exponential::of(x.max(L::by_width(-18.0, -38.0)));
    let one = (-growth.exponent).max(-64.0).power_of_two();
    (-one + 1.0 + growth.reduced + growth.tail()).scale(growth.exponent).copysign(x)
}

/// ln(1 + x).
#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    let y = ln_1p(x).value().copysign(x);
    patch!(y, !(x.gt(-1.0) & x.le(L::MAX)), x.eq(-1.0).select(-INF, x.gt(0.0).select(x, NAN)))
}
