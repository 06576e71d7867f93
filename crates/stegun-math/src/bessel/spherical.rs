//! The spherical Bessel function j₀.

use super::coefficients::SPHERICAL_SLOPE_OVER_X;
use crate::prelude::*;

/// sin(x) / x.
#[inline(always)]
pub fn spherical_j0<L: Lanes>(x: L) -> L {
    let a = x.abs().max(L::EPSILON);
    a.eq(INF).select(0.0, (Angle::radians(a).sin() / a).value())
}

/// The derivative of [`spherical_j0`], (cos x - j₀(x)) / x, which cancels near 0.
#[inline(always)]
pub fn spherical_j0_slope<L: Lanes>(x: L) -> L {
    let angle = Angle::radians(x.abs().eq(INF).select(0.0, x.abs()));
    let far = (angle.cos().value() - angle.sin().value() / x.abs()) / x;
    patch!(far, x.abs().le(2.0), x * SPHERICAL_SLOPE_OVER_X.at(x * x))
}
