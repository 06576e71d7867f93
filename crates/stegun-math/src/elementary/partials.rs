//! Derivatives of the functions of two arguments, which share the function's own work.

use super::powers::{hypot, power};
use crate::prelude::*;

/// [`hypot`], and its derivatives x / h and y / h. They are taken as 0 at the origin.
#[inline(always)]
pub fn hypot_with_slopes<L: Lanes>(x: L, y: L) -> [L; 3] {
    let h = hypot(x, y);
    let [in_x, in_y] = patch!([x / h, y / h], !(h.ge(L::MIN_NORMAL) & h.le(L::MAX)), {
        let (x, y) = (x * normalising(h), y * normalising(h));
        let h = hypot(x, y).max(L::MIN_NORMAL);
        [cosine(x, y, h), cosine(y, x, h)]
    });
    [h, in_x, in_y]
}

/// A factor for both sides that brings them, and a hypotenuse that has overflowed, into the normal range.
#[inline(always)]
fn normalising<L: Lanes>(h: L) -> L {
    h.gt(1.0).select(0.5, 1.0 / L::EPSILON)
}

/// `along / h`, or its limit if that side alone is infinite.
#[inline(always)]
fn cosine<L: Lanes>(along: L, across: L, h: L) -> L {
    let quotient = across.is_nan().select(NAN, along / h);
    (along.abs().eq(INF) & across.is_finite()).select(L::from(1.0).copysign(along), quotient)
}

/// The derivative of [`hypot`] in x.
#[inline(always)]
pub fn hypot_slope_x<L: Lanes>(x: L, y: L) -> L {
    hypot_with_slopes(x, y)[1]
}

/// The derivative of [`hypot`] in y.
#[inline(always)]
pub fn hypot_slope_y<L: Lanes>(x: L, y: L) -> L {
    hypot_with_slopes(x, y)[2]
}

/// The derivatives of the angle of (x, y): x / h² in y, and -y / h² in x. They are taken as 0 at the origin.
#[inline(always)]
pub fn arctan2_slopes<L: Lanes>(y: L, x: L) -> [L; 2] {
    let h = hypot(x, y);
    let is_extreme = !h.le(L::MAX) | (h.lt(1.0) & x.abs().min(y.abs()).lt(L::MIN_NORMAL));
    patch!([x / h / h, -y / h / h], is_extreme, {
        let scale = normalising(h);
        let (x, y) = (x * scale, y * scale);
        let h = hypot(x, y).max(L::MIN_NORMAL);
        [cosine(x * scale, y, h) / h, -cosine(y * scale, x, h) / h]
    })
}

/// [`power`], and its derivatives y x^y / x and x^y ln x. Both are 0 at (0, 0).
///
/// The textbook y x^(y - 1) would magnify the rounding of y - 1 by ln x.
#[inline(always)]
pub fn power_with_slopes<L: Lanes>(x: L, y: L) -> [L; 3] {
    let value = power(x, y);
    let is_ordinary =
        value.abs().ge(L::MIN_NORMAL) & value.is_finite() & x.abs().gt(0.0) & (x * y).is_finite();
    let slopes = [times_ratio(value, y, x), value * ln(x)];
    let [in_x, in_y] =
        patch!([slopes[0], slopes[1]], !is_ordinary, outlined!([x, y, value] => extreme(x, y, value)));
    [value, in_x, in_y]
}

/// `value` y / x, in the order that overflows or vanishes only if the result does.
#[inline(always)]
fn times_ratio<L: Lanes>(value: L, y: L, x: L) -> L {
    let is_small = y.abs().min(value.abs()).lt(1.0);
    value * is_small.select(y, 1.0) / x * is_small.select(1.0, y)
}

/// The derivatives where the power is out of range, from its square root; and at zeros and infinities.
#[inline(always)]
fn extreme<L: Lanes>(x: L, y: L, value: L) -> [L; 2] {
    let is_limit = !(x.abs().gt(0.0) & x.is_finite() & y.is_finite());
    let other = power(is_limit.select(x, x.abs()), is_limit.select(y - 1.0, y * 0.5));
    let root = value.is_nan().select(NAN, other.times_sign(value));
    let at_limit = (y.eq(0.0) & x.eq(x)).select(0.0, other.eq(0.0).select(other, y * other));
    let vanishes = (is_limit & value.eq(0.0)) | (x.eq(0.0) & y.eq(0.0));
    let in_y = is_limit.select(value * ln(x), root * ln(x) * other);
    [is_limit.select(at_limit, times_ratio(root, y, x) * other), vanishes.select(0.0, in_y)]
}

/// The derivative of [`power`] in x.
#[inline(always)]
pub fn power_slope_x<L: Lanes>(x: L, y: L) -> L {
    power_with_slopes(x, y)[1]
}

/// The derivative of [`power`] in y.
#[inline(always)]
pub fn power_slope_y<L: Lanes>(x: L, y: L) -> L {
    power_with_slopes(x, y)[2]
}
