//! The logistic function and its relatives.

use crate::prelude::*;

/// 1 / (1 + e^-x). A Newton step against the unrounded denominator removes that rounding.
#[inline(always)]
pub fn expit<L: Lanes>(x: L) -> L {
    // Within this, 1 plus the power of two in e^-x is exact.
    let near = L::by_width(16.0, 36.0);
    let decay = Exponential::of_moderate((-x).max(-2.0 * near));
    let (power, growth) = (decay.exponent.power_of_two(), decay.reduced + decay.tail());
    let head = power + 1.0;
    let y = power.fma(growth, head).recip();
    let residual = (-y * power).fma(growth, (-y).fma(head, 1.0));
    patch!(residual.fma(y, y), x.lt(-near), {
        let small = Exponential::of(x);
        small.times(Two::new(1.0, -small.value()))
    })
}

/// The derivative of [`expit`].
#[inline(always)]
pub fn expit_slope<L: Lanes>(x: L) -> L {
    let decay = Exponential::of(-x.abs()).value();
    decay / decay.fma(decay + 2.0, 1.0)
}

/// ln(1 + e^x), given e^x <= 1.
#[inline(always)]
fn softplus<L: Lanes>(decay: Exponential<L>) -> L {
    let factor = decay.factor();
    let sum = Two::<L>::ordered_sum(1.0, scale_small(factor.hi, decay.exponent));
    ln_of_two(Two { hi: sum.hi, lo: sum.lo + scale_small(factor.lo, decay.exponent) }).value()
}

/// ln expit(x).
#[inline(always)]
pub fn log_expit<L: Lanes>(x: L) -> L {
    -(softplus(Exponential::of(-x.abs())) - x.min(0.0))
}

/// `small - big`. Equal infinities have no difference.
#[inline(always)]
fn gap<L: Lanes>(small: L, big: L, is_equal: Mask<L>) -> Two<L> {
    Two::select(is_equal, Two::new(0.0, 0.0), Two::sum(small, -big))
}

/// ln(e^x + e^y).
#[inline(always)]
pub fn logaddexp<L: Lanes>(x: L, y: L) -> L {
    let (big, small) = (x.max(y), y.min(x));
    let gap = gap(small, big, x.eq(y));
    let decay = Exponential::of_any_two(gap);
    gap.hi.is_nan().select(NAN, big + softplus(decay))
}

/// The log-odds, ln(p / (1 - p)). The logarithm cancels near 1/2, so the rounding error of the odds is put back.
/// That error counts only near 1/2, where 4 (1 - p) serves for 1/p.
#[inline(always)]
pub fn logit<L: Lanes>(p: L) -> L {
    let rest = Two::<L>::ordered_sum(1.0, -p);
    let odds = p / rest.hi;
    let remainder = (-odds).fma(rest.lo, (-odds).fma(rest.hi, p));
    let y = ln_plus(odds, remainder * rest.hi * 4.0).value();
    patch!(
        y,
        !(p.ge(L::EPSILON * L::EPSILON) & p.lt(1.0)),
        p.lt(1.0).select(ln(p), p.eq(1.0).select(INF, NAN))
    )
}

/// The derivative of [`logit`].
#[inline(always)]
pub fn logit_slope<L: Lanes>(p: L) -> L {
    (p * (-p + 1.0)).recip()
}

/// The derivative of [`logaddexp`] in x. The rounding of x - y would be magnified by its size.
#[inline(always)]
pub fn logaddexp_slope_x<L: Lanes>(x: L, y: L) -> L {
    let gap = gap(x.min(y), y.max(x), x.eq(y));
    let decay = Exponential::of_any_two(gap).value();
    (x.is_nan() | y.is_nan()).select(NAN, x.lt(y).select(decay, 1.0) / (decay + 1.0))
}
