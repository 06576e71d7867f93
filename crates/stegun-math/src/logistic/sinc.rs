//! The normalised sinc function.

use super::coefficients::*;
use crate::prelude::*;

/// sin(πx) / (πx). With x = n + f it is (-1)^n (f / x) sinc(f), and that reduction is exact.
#[inline(always)]
pub fn sinc<L: Lanes>(x: L) -> L {
    // Every larger value is an integer too.
    let a = x.abs().min(1.0 / L::EPSILON);
    let whole = a.rint();
    let fraction = a - whole;
    let ratio = a.eq(0.0).select(1.0, fraction / a);
    let parity = (whole + 1.0 / L::EPSILON).bits().bit_as_sign(0);
    SINC.at(fraction.abs()).times(ratio.times_sign(parity)) + 0.0
}

/// The derivative of [`sinc`], (cos πx - sinc x) / x, which cancels near 0.
#[inline(always)]
pub fn sinc_slope<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let far = (Angle::half_turns(a.min(L::MAX)).cos().value() - sinc(a)) / a;
    patch!(far, a.le(SINC_SLOPE_OVER_X.stop::<L>()), SINC_SLOPE_OVER_X.at(a).times(a)).times_sign(x)
}
