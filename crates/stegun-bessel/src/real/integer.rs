//! Y and K of an order that is truncated to an integer.

use stegun_math::numbers::*;

use super::{closed, modified, ordinary};
use crate::methods::parity;

/// Y_n(x).
#[inline(always)]
pub fn y<F: Real>(n: F, x: F) -> F {
    let n = n.lead().trunc();
    let y = closed::or_general(
        n.abs(),
        x,
        #[inline(always)]
        |n, x| closed::y(n, x),
        #[inline(always)]
        |n, x| ordinary::y(n, x),
    );
    y.scaled(parity(n.min(0.0)))
}

/// K_n(x).
#[inline(always)]
pub fn k<F: Real>(n: F, x: F) -> F {
    let n = n.lead().trunc().abs();
    closed::or_general(
        n,
        x,
        #[inline(always)]
        |n, x| closed::k(n, x),
        #[inline(always)]
        |n, x| modified::k(n, x, 0.0.into()),
    )
}
