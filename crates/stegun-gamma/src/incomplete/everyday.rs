//! Shorter ways to a value, without derivatives, where no argument is extreme.

use stegun_math::families::gamma::{gammainc, gammainc_slope_x, gammaincc, gammaincinv};
use stegun_math::numbers::*;

use super::point::Law;
use super::ratio::{Outlook, by_fraction};
use super::tail::{LOWER, Tail, UPPER};
use crate::weight::{inlined_ln, is_moderate, moderate_ln_peak};

/// From this distance to an end, or this size of a tail, every product has two normal words.
const LEAST: f64 = 1e-200;
/// A gamma distribution's median is about this far below its shape.
const MEDIAN_LAG: f64 = 0.3;
/// Above this, a logarithm or a complement would magnify the error of a tail.
const MOST: f64 = 0.6;
/// From this tail, the rounding of its complement is corrected to the last place by one of Newton's steps.
const LEAST_TARGET: f64 = 1e-7;

/// Where [`beta_tail`] serves.
#[inline(always)]
pub fn is_everyday<W: Lanes>(law: Law<Fine<W>>, x: Fine<W>, y: Fine<W>) -> Mask<W> {
    is_moderate(law.a) & is_moderate(law.b) & x.hi.gt(LEAST) & y.hi.gt(LEAST)
}

/// The general method, less its scaling and its rare regions.
#[inline(always)]
pub fn beta_tail<W: Lanes>(Law { a, b }: Law<Fine<W>>, x: Fine<W>, y: Fine<W>) -> Tail<Fine<W>> {
    let (total, load, counterload) = (a + b, b * x, a * y);
    let gap = counterload - load;
    let is_lower = (gap.hi + 1.0).gt(x.hi * 2.0);
    let outlook = is_lower.choose(
        Outlook { shape: a, x, y, load, gap },
        Outlook { shape: b, x: y, y: x, load: counterload, gap: -gap },
    );
    let peaks = moderate_ln_peak(a) + moderate_ln_peak(b) - moderate_ln_peak(total);
    let ln_weight = peaks + (a * inlined_ln(x * total / a) + b * inlined_ln(y * total / b));
    let (fraction, next) = (by_fraction(outlook), outlook.shape + 1.0);
    Tail {
        side: is_lower.select(LOWER, UPPER),
        ln: ln_weight + inlined_ln(is_lower.choose(b, a) * next / (total * fraction)),
        rate: fraction * (outlook.shape / next),
    }
}

/// A key under 32, by the side and the distance from the mean, which sets the length of the fraction.
#[inline(always)]
pub fn beta_key<W: Lanes>(a: W, b: W, x: W) -> W {
    let y = -x + 1.0;
    let score = (a + 1.0).fma(y, -(b + 1.0) * x) / ((a + b) * x * y).sqrt();
    (score * 4.0).max(-16.0).min(15.0) + 16.0
}

#[inline(always)]
fn is_below_median<W: Lanes>(a: W, x: W) -> Mask<W> {
    x.lt(a - MEDIAN_LAG)
}

/// A key by the side, and by the regions that `gammainc` treats apart.
#[inline(always)]
pub fn gamma_key<W: Lanes>(a: W, x: W) -> W {
    is_below_median(a, x).select(0.0, 3.0) + x.lt(2.2).select(0.0, a.lt(32.0).select(1.0, 2.0))
}

/// The logarithm of a gamma distribution's tail on this side, or NaN where the other method must serve.
#[inline(always)]
pub fn ln_gamma_tail<W: Lanes>(a: W, x: W, side: W) -> Fine<W> {
    outlined!([a, x, side] => {
        let is_lower = is_below_median(a, x);
        let lower = patch!(W::from(NAN), is_lower, gammainc(a, x));
        let smaller = Fine::of(patch!(lower, !is_lower, gammaincc(a, x)));
        let own = (is_lower ^ side.eq(UPPER)).choose(smaller, -smaller + 1.0);
        (smaller.hi.gt(LEAST) & smaller.hi.lt(MOST)).keep(inlined_ln(own))
    })
}

/// Where [`gamma_quantile`] serves.
#[inline(always)]
pub fn is_everyday_target<W: Lanes>(a: Fine<W>, p: Fine<W>) -> Mask<W> {
    is_moderate(a) & a.lo.eq(0.0) & p.hi.gt(LEAST_TARGET) & p.hi.lt(1.0)
}

#[inline(always)]
pub fn gamma_quantile<W: Lanes>(a: W, side: W, p: Fine<W>) -> Fine<W> {
    let below = side.eq(LOWER).choose(p, -p + 1.0);
    let x = gammaincinv(a, below.hi);
    patch!(Fine::of(x), below.lo.abs().gt(0.0), Fine::of(x) + below.lo / gammainc_slope_x(a, x))
}
