//! Keys that put together the elements that take one path, in the order of the length of its loop.

use stegun_math::numbers::*;

use super::closed;
use super::ordinary::first_kind_rises;
use crate::methods::recurrence::FROM_LEAST_ORDER;
use crate::methods::{debye, hankel};

/// From 0 to 15, by the length of an ascending series.
#[inline(always)]
pub fn by_terms<W: Lanes>(x: W) -> W {
    (x.abs().sqrt() * 2.8).min(15.0)
}

/// From 0 to 11, by the length of a recurrence from the least order.
#[inline(always)]
fn by_steps<W: Lanes>(v: W) -> W {
    (v.abs() * 0.5).min(11.0)
}

/// [`by_steps`], after 0 where Temme's series starts the recurrence, 12 for Hankel's, and 24 for a closed form.
#[inline(always)]
pub fn by_start<W: Lanes>(v: W, is_small: Mask<W>) -> W {
    (v - v.floor()).eq(0.5).select(24.0, is_small.select(0.0, 12.0)) + by_steps(v)
}

#[inline(always)]
fn by_expansion<W: Lanes>(v: W, x: W) -> W {
    debye::holds_ordinary(v, x).select(x.gt(v).select(60.0, 61.0), 62.0)
}

#[inline(always)]
pub fn j<W: Lanes>(v: W, x: W) -> W {
    let x = x.abs();
    let is_far = x.ge(FROM_LEAST_ORDER) | debye::holds_ordinary(v, x);
    let key = first_kind_rises(v, x)
        .select(by_start(v, x.lt(0.0)) + 4.0, is_far.select(by_expansion(v, x), by_terms(x)));
    v.lt(0.0).select(63.0, key)
}

#[inline(always)]
pub fn y<W: Lanes>(v: W, x: W) -> W {
    let is_far = x.ge(FROM_LEAST_ORDER) | (debye::holds_ordinary(v, x) & x.lt(v));
    v.lt(0.0).select(63.0, is_far.select(by_expansion(v, x), by_start(v, x.lt(hankel::FROM))))
}

#[inline(always)]
pub fn i<W: Lanes>(v: W, x: W) -> W {
    debye::holds_modified(v, x).select(by_reach(v, x), by_terms(x)) + v.lt(0.0).select(32.0, 0.0)
}

#[inline(always)]
pub fn k<W: Lanes>(v: W, x: W) -> W {
    debye::holds_modified(v, x).select(by_reach(v, x) + 32.0, by_start(v, x.lt(hankel::MODIFIED_FROM)))
}

/// 16 where Debye's expansion of I or K takes all its terms, and 17 where it takes few.
#[inline(always)]
fn by_reach<W: Lanes>(v: W, x: W) -> W {
    let square = v.fma(v, x * x);
    debye::takes_all_terms(v * v / square, square.recip()).select(16.0, 17.0)
}

/// By the length of Perron's fraction, which grows with the ratio of its first terms.
#[inline(always)]
pub fn ratio<W: Lanes>(v: W, x: W) -> W {
    let (x, base) = (x.abs(), (v + x.abs()).fma(2.0, 12.0));
    ((v.fma(2.0, 22.0) * x).sqrt() / base * 60.0).min(63.0)
}

/// By a whole order where its recurrence serves, and after those by the side of the turning point.
#[inline(always)]
pub fn whole<W: Lanes>(n: W, x: W) -> W {
    closed::serves(n, x).select(n, by_expansion(n, x))
}

/// [`whole`] for j_n or i_n, which may take a series.
#[inline(always)]
pub fn spherical_first_kind<W: Lanes>(n: W, x: W, sign: f64) -> W {
    let by_series = by_terms(x * 0.25).floor().min(8.0).fma(2.0, n.lt(10.0).select(42.0, 43.0));
    (closed::serves(n, x) & !closed::first_kind_rises(n, x, sign)).select(by_series, whole(n, x))
}
