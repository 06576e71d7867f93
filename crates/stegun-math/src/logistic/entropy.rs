//! Products with a logarithm, which take their limit where the factor is 0.

use super::log1p;
use crate::prelude::*;

/// -x ln x; -inf for negative x.
#[inline(always)]
pub fn entr<L: Lanes>(x: L) -> L {
    let y = ln_normal(x).times(-x);
    patch!(y, !(x.ge(L::MIN_NORMAL) & x.le(L::MAX * L::EPSILON)), {
        x.eq(0.0).select(0.0, x.lt(0.0).select(-INF, -x * ln(x)))
    })
}

/// ln(x / y), unnormalised. Where it is not finite, neither is the high word, and the low word is 0.
#[inline(always)]
fn log_ratio<L: Lanes>(x: L, y: L) -> Two<L> {
    // Scaled up, tiny arguments leave an exact remainder.
    let lift = x
        .lt(L::MIN_NORMAL / L::EPSILON / L::EPSILON)
        .select(1.0 / (L::EPSILON * L::EPSILON * L::EPSILON), 1.0);
    let (top, bottom) = (x * lift, y * lift);
    let ratio = top / bottom;
    let near = ln_of_two(Two { hi: ratio, lo: (-ratio).fma(bottom, top) / bottom });
    patch!(near, !(ratio.ge(L::MIN_NORMAL) & ratio.le(L::MAX) & x.gt(0.0)), {
        let far = ln_two(x) - ln_two(y);
        Two { hi: far.hi, lo: far.hi.is_finite().select(far.lo, 0.0) }
    })
}

/// x ln(x / y) for positive x and y; 0 for x = 0 and y >= 0; otherwise inf.
#[inline(always)]
pub fn rel_entr<L: Lanes>(x: L, y: L) -> L {
    let logarithm = log_ratio(x, y);
    patch!(logarithm.normalised().times(x), !(x.gt(0.0) & y.gt(0.0) & logarithm.hi.is_finite()), {
        let outside = (x.eq(0.0) & y.ge(0.0)).select(0.0, INF);
        ((x.gt(0.0) & y.gt(0.0)) | x.is_nan() | y.is_nan()).select(logarithm.hi, outside)
    })
}

/// The derivative of [`rel_entr`] in x.
#[inline(always)]
pub fn rel_entr_slope_x<L: Lanes>(x: L, y: L) -> L {
    log_ratio(x, y).value() + 1.0
}

/// x ln y, and 0 where x is 0 and y is not NaN.
#[inline(always)]
pub fn xlogy<L: Lanes>(x: L, y: L) -> L {
    (x.eq(0.0) & y.eq(y)).select(0.0, x * ln(y))
}

/// x ln(1 + y), and 0 where x is 0 and y is not NaN.
#[inline(always)]
pub fn xlog1py<L: Lanes>(x: L, y: L) -> L {
    let logarithm = ln_1p(y).normalised();
    let product = logarithm.times(x);
    patch!(product, !(y.gt(-1.0) & y.le(L::MAX) & product.abs().gt(0.0) & x.is_finite()), {
        (x.eq(0.0) & y.eq(y)).select(0.0, x * log1p(y))
    })
}
