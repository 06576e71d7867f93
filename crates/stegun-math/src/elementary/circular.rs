//! Sine, cosine and tangent of any argument, and the units of angle.

use core::f64::consts;

use super::coefficients::*;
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

/// The tangent: the remainder r over r cot r, or minus the reciprocal of that.
#[inline(always)]
pub fn tan<L: Lanes>(x: L) -> L {
    let angle = Angle::radians(x.abs());
    let (r, [third, third_lo, _]) = (angle.rest, THIRD.words::<L>());
    let square = r.hi * r.hi;
    let head = square.fma(-third, 1.0);
    let small = (r.hi * (-2.0 * third)).fma(r.lo, square.fma(-third, -head + 1.0));
    let tail = square.fma(square.fma(COT_TAIL.at(square), -third_lo), small);
    let (cot, is_odd) = (Two { hi: head, lo: tail }, angle.quarters.has_bit(0));
    let (top, bottom) = (Two::select(is_odd, cot, r), Two::select(is_odd, r, cot));
    let inverse = bottom.value().recip();
    let quotient = top.hi * inverse;
    let excess = quotient.fma(bottom.lo, quotient.fma(bottom.hi, -top.hi) - top.lo);
    (-excess).fma(inverse, quotient).times_sign((angle.quarters.bit_as_sign(0).bits() ^ x.bits()).float())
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
