//! Sine, cosine and tangent of any argument, and the units of angle.

use core::f64::consts;

use crate::prelude::*;

/// The sine.
#[inline(always)]
pub fn sin<L: Lanes>(x: L) -> L {
    x.eq(0.0).select(x, Angle::radians(x).sin().value())
}

/// The cosine.
#[inline(always)]
pub fn cos<L: Lanes>(x: L) -> L {
    Angle::radians(x).cos().value()
}

/// The tangent.
#[inline(always)]
pub fn tan<L: Lanes>(x: L) -> L {
    let angle = Angle::radians(x);
    let [sin, cos] = angle.of_rest();
    let is_odd = angle.quarters.has_bit(0);
    let quotient = Two::select(is_odd, -cos, sin).normalised() / Two::select(is_odd, sin, cos).normalised();
    x.eq(0.0).select(x, quotient.value())
}

/// Degrees to radians.
#[inline(always)]
pub fn deg2rad<L: Lanes>(x: L) -> L {
    x * (consts::PI / 180.0)
}

/// Radians to degrees.
#[inline(always)]
pub fn rad2deg<L: Lanes>(x: L) -> L {
    x * (180.0 / consts::PI)
}
