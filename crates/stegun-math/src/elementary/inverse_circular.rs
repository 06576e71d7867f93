//! Inverse sine, cosine and tangent.

use super::coefficients::*;
use crate::prelude::*;

/// Whether |x| > 1/2, and arcsin |x| if not, or arccos |x| if so (by the half-angle formula, DLMF 4.24.2).
#[inline(always)]
fn small_arc<L: Lanes>(x: L) -> (Mask<L>, Two<L>) {
    let a = x.abs();
    let is_folded = a.gt(0.5);
    let square = is_folded.select(a.fma(-0.5, 0.5), a * a);
    let sine = Two::select(is_folded, Two::new(square, 0.0).sqrt().scaled(2.0), Two::new(a, 0.0));
    (is_folded, Two { hi: sine.hi, lo: (sine.hi * square).fma(ARCSIN_TAIL.at(square), sine.lo) })
}

/// The inverse sine.
#[inline(always)]
pub fn arcsin<L: Lanes>(x: L) -> L {
    let (is_folded, arc) = small_arc(x);
    is_folded.select((HALF_PI.two::<L>() - arc).value(), arc.value()).copysign(x)
}

/// The inverse cosine.
#[inline(always)]
pub fn arccos<L: Lanes>(x: L) -> L {
    let (is_folded, arc) = small_arc(x);
    let quarters = is_folded.select(x.lt(0.0).select(2.0, 0.0), 1.0);
    (HALF_PI.two::<L>().scaled(quarters) + arc.times_sign(is_folded.select(x, -x))).value()
}

/// `quarters` quarter turns plus arctan t, for |t| <= 1.
#[inline(always)]
fn turned<L: Lanes>(quarters: L, t: L) -> L {
    let (base, arc) = (HALF_PI.two::<L>().scaled(quarters), ARCTAN_OVER_X.at(t.abs()) * t);
    let head = Two::<L>::ordered_sum(base.hi, arc.hi);
    head.hi + (head.lo + base.lo + arc.lo)
}

/// The inverse tangent.
#[inline(always)]
pub fn arctan<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let is_steep = a.gt(1.0);
    turned(is_steep.select(1.0, 0.0), is_steep.select(-a.recip(), a)).copysign(x)
}

/// The angle of the point (x, y), in [-π, π].
#[inline(always)]
pub fn arctan2<L: Lanes>(y: L, x: L) -> L {
    let (a, b) = (y.abs(), x.abs());
    let is_steep = a.gt(b);
    let ratio = is_steep.select(b, a) / is_steep.select(a, b);
    // Two zeros, or two infinities, have no quotient.
    let ratio = a.eq(b).select(a.eq(0.0).select(0.0, 1.0), ratio).times_sign(x);
    let quarters = is_steep.select(1.0, x.is_sign_negative().select(2.0, 0.0));
    turned(quarters, is_steep.select(-ratio, ratio)).copysign(y)
}

/// The derivative of [`arcsin`].
#[inline(always)]
pub fn arcsin_slope<L: Lanes>(x: L) -> L {
    (-x).fma(x, 1.0).sqrt().recip()
}
