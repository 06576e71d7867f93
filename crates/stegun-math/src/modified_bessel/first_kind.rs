//! I₀ and I₁.

use super::coefficients::*;
use super::far::{extended, extended_slope};
use crate::prelude::*;

#[inline(always)]
pub(super) fn scaled_i0<L: Lanes>(a: L) -> Two<L> {
    extended(I0E.at(a), a, &I_LEADING, &I0E_FAR)
}

#[inline(always)]
fn scaled_i1<L: Lanes>(a: L) -> Two<L> {
    extended(I1E_OVER_X.at(a) * a, a, &I_LEADING, &I1E_FAR)
}

/// |x|, or something smaller at which the unscaled functions overflow too.
#[inline(always)]
fn moderate<L: Lanes>(x: L) -> L {
    x.abs().min(Exponential::<L>::LIMIT)
}

/// I₀(x).
#[inline(always)]
pub fn i0<L: Lanes>(x: L) -> L {
    let a = moderate(x);
    Exponential::of_moderate(a).times(scaled_i0(a))
}

/// exp(-|x|) I₀(x).
#[inline(always)]
pub fn i0e<L: Lanes>(x: L) -> L {
    scaled_i0(x.abs()).value()
}

/// I₁(x).
#[inline(always)]
pub fn i1<L: Lanes>(x: L) -> L {
    let a = moderate(x);
    Exponential::of_moderate(a).times(scaled_i1(a)).times_sign(x)
}

/// exp(-|x|) I₁(x).
#[inline(always)]
pub fn i1e<L: Lanes>(x: L) -> L {
    scaled_i1(x.abs()).value().times_sign(x)
}

/// The derivative of [`i1`].
#[inline(always)]
pub fn i1_slope<L: Lanes>(x: L) -> L {
    let a = moderate(x);
    Exponential::of_moderate(a).times(extended(SCALED_I1_SLOPE.at(a), a, &I_LEADING, &SCALED_I1_SLOPE_FAR))
}

/// The derivative of [`i0e`], taken as 0 at the kink.
#[inline(always)]
pub fn i0e_slope<L: Lanes>(x: L) -> L {
    let a = x.abs();
    x.eq(0.0).select(0.0, extended_slope(I0E_SLOPE.at(a).value(), a, &I0E_SLOPE_FAR).times_sign(x))
}

/// The derivative of [`i1e`].
#[inline(always)]
pub fn i1e_slope<L: Lanes>(x: L) -> L {
    let a = x.abs();
    extended_slope(I1E_SLOPE.at(a).value(), a, &I1E_SLOPE_FAR)
}
