//! Exponentials, logarithms, powers and roots.

use super::coefficients::*;
use crate::prelude::*;

/// e^x.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    // Far to the left the value ignores the meaningless factor, so only the right needs a limit.
    Exponential::of_moderate(x.min(Exponential::<L>::LIMIT)).value()
}

/// The natural logarithm.
#[inline(always)]
pub fn log<L: Lanes>(x: L) -> L {
    ln(x)
}

/// The logarithm to base 2. It is exact at powers of 2.
#[inline(always)]
pub fn log2<L: Lanes>(x: L) -> L {
    log_value(ln_two(x) * LOG2_E.two())
}

/// The logarithm to base 10. It is exact at powers of 10.
#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    log_value(ln_two(x) * LOG10_E.two())
}

/// x^y, with the special cases of C99. A result that is a float comes out exactly.
#[inline(always)]
pub fn power<L: Lanes>(x: L, y: L) -> L {
    let a = x.abs();
    let size = if L::DOUBLE {
        let growth = Exponential::of_any_two(ln_precise(a) * y);
        growth.factor().hi.scale(growth.exponent)
    } else {
        L::narrow(exp_coarse(ln_coarse(a.widen()) * y.widen()))
    };
    patch!(size, !(x.gt(0.0) & (a + y.abs()).le(L::MAX)), {
        let limit = (a.gt(1.0) ^ y.gt(0.0)).select(0.0, INF);
        let size = (a.eq(0.0) | a.eq(INF) | y.abs().eq(INF)).select(limit, size);
        let size = a.eq(1.0).select(1.0, size);
        let (is_integer, is_even) = (y.floor().eq(y), (y * 0.5).floor().eq(y * 0.5));
        let signed = (is_integer & !is_even).select(size.times_sign(x), size);
        let is_undefined = x.is_nan() | y.is_nan() | (x.lt(0.0) & x.is_finite() & !is_integer);
        (y.eq(0.0) | x.eq(1.0)).select(1.0, is_undefined.select(NAN, signed))
    })
}

/// The real cube root.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let root = Exponential::of_any_two(THIRD.two() * ln_two(a).normalised());
    (a.gt(0.0) & a.le(L::MAX)).select(root.factor().hi.scale(root.exponent).times_sign(x), x)
}

/// √(x² + y²), with no early overflow or underflow. It is infinite if either is, even beside a NaN.
#[inline(always)]
pub fn hypot<L: Lanes>(x: L, y: L) -> L {
    let (a, b) = (x.abs(), y.abs());
    let (big, small) = (a.max(b), b.min(a));
    let (threshold, shift) = L::by_width((1e12, 90.0), (1e120, 700.0));
    let exponent = big.gt(threshold).select(-shift, big.lt(1.0 / threshold).select(shift, 0.0));
    let (big, small) = (big * exponent.power_of_two(), small * exponent.power_of_two());
    (a.eq(INF) | b.eq(INF)).select(INF, big.fma(big, small * small).sqrt() * (-exponent).power_of_two())
}
