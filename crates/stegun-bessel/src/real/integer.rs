//! Y and K of integer order. Where they can, they rise from the fits at orders 0 and 1.

use stegun_math::families::{bessel, modified_bessel};
use stegun_math::numbers::*;

use super::{modified, ordinary};
use crate::methods::{MODIFIED, ORDINARY, parity, recurrence, unset};

/// Up to this order the recurrence is quicker than Debye's expansions.
const GREATEST_ORDER: f64 = 40.0;
/// Between these the functions of orders 0 and 1 are normal numbers.
const RANGE: [f64; 2] = [1e-300, 700.0];

/// `general(n, x)`, unless there is no derivative to carry and `start` gives a usable pair.
#[inline(always)]
fn risen<F: Real>(
    n: F::Lanes,
    x: F,
    sign: f64,
    start: impl Fn(F::Lanes) -> [F::Lanes; 2],
    general: impl Fn(F, F) -> F,
) -> F {
    if const { F::DERIVATIVES > 0 } {
        return general(F::of(n), x);
    }
    let at = x.lead();
    let rises = n.le(GREATEST_ORDER) & at.gt(RANGE[0]) & at.lt(RANGE[1]);
    let y = patch!(unset(), rises, {
        let [lower, upper] = start(at);
        let (pair, steps) = ([F::of(lower), F::of(upper)], rises.keep(n));
        recurrence::rise(pair, at.lt(0.0), 0.0.into(), steps, x, sign.into()).value()
    });
    patch!(y, !rises, general((!rises).keep(F::of(n)), x))
}

/// Y_n(x), with n truncated.
#[inline(always)]
pub fn y<F: Real>(n: F, x: F) -> F {
    let n = n.lead().trunc();
    let y = risen(
        n.abs(),
        x,
        ORDINARY,
        #[inline(always)]
        |x| [bessel::y0(x), bessel::y1(x)],
        #[inline(always)]
        |n, x| ordinary::y(n, x),
    );
    y.scaled(parity(n.min(0.0)))
}

/// K_n(x), with n truncated.
#[inline(always)]
pub fn k<F: Real>(n: F, x: F) -> F {
    risen(
        n.lead().trunc().abs(),
        x,
        MODIFIED,
        #[inline(always)]
        |x| [modified_bessel::k0(x), modified_bessel::k1(x)],
        #[inline(always)]
        |n, x| modified::k(n, x, 0.0.into()),
    )
}
