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

/// arctan a for any a >= 0, unnormalised: that of a short c nearby, plus that of (a - c) / (1 + a c) (DLMF 4.24.15).
#[inline(always)]
fn arc<L: Lanes>(a: L) -> Two<L> {
    // The last row serves every larger a, and past the limit the angle rounds to π/2.
    let (dropped, last) = L::by_width((L::MANTISSA_BITS - 1, 11.0), (L::MANTISSA_BITS - 2, 13.0));
    let a = a.min(1e20);
    // Ties go down, so that a is never under half of c, and their difference is exact.
    let rounded = (a.min(last) + 1.0).bits() + ((1 << (dropped - 1)) - 1);
    let c = (rounded & (u64::MAX << dropped)).float() - 1.0;
    let [base, base_lo] = if L::DOUBLE {
        L::row(&ARCTAN_ROWS_DOUBLE, rounded >> dropped)
    } else {
        L::row(&ARCTAN_ROWS_SINGLE, rounded >> dropped)
    };
    let (gap, product) = (a - c, a * c);
    let inverse = (product + 1.0).recip();
    let t = gap * inverse;
    let (head, square) = (Two::<L>::ordered_sum(base, t), t * t);
    let small = (-t).fma(product, gap - t).fma(inverse, base_lo);
    Two { hi: head.hi, lo: (square * t).fma(ARCTAN_TAIL.at(square), small + head.lo) }
}

/// The inverse tangent.
#[inline(always)]
pub fn arctan<L: Lanes>(x: L) -> L {
    arc(x.abs()).value().times_sign(x)
}

/// The angle of the point (x, y), in [-π, π].
#[inline(always)]
pub fn arctan2<L: Lanes>(y: L, x: L) -> L {
    let (a, b) = (y.abs(), x.abs());
    // Two zeros, or two infinities, have no quotient.
    let arc = arc(a.eq(b).select(a.eq(0.0).select(0.0, 1.0), a / b)).times_sign(x);
    let base = PI.two::<L>().scaled(x.is_sign_negative().select(1.0, 0.0));
    let head = Two::<L>::ordered_sum(base.hi, arc.hi);
    (head.hi + (head.lo + base.lo + arc.lo)).copysign(y)
}

/// The derivative of [`arcsin`].
#[inline(always)]
pub fn arcsin_slope<L: Lanes>(x: L) -> L {
    (-x).fma(x, 1.0).sqrt().recip()
}
