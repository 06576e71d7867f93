//! The gamma function and its relatives.
//!
//! Rare regions, and functions of several arguments, are computed in f64 lanes at both widths. The type
//! parameter `W` stands for such lanes.

mod beta;
mod coefficients;
mod difference;
mod digamma;
mod function;
mod incomplete;
mod inverse;
mod logarithm;
mod multivariate;
mod poisson;
mod polygamma;
mod scaled;
mod tails;
mod zeta;

pub use beta::*;
pub use digamma::*;
pub use function::*;
pub use incomplete::*;
pub use inverse::*;
pub use logarithm::*;
pub use multivariate::*;
pub use polygamma::*;
pub use zeta::*;

use crate::prelude::*;

/// The ends of the f64 tables, past which series about 0 and asymptotic series take over.
const SMALL: f64 = coefficients::LN_GAMMA.double.range[0];
const LARGE: f64 = coefficients::LN_GAMMA.double.range[1];
/// Below this in size, sin(πx) / π and tan(πx) / π are x.
const TINY: f64 = 1e-30;

#[inline(always)]
fn is_within<L: Lanes>(x: L, low: f64, high: f64) -> Mask<L> {
    x.ge(low) & x.le(high)
}

/// Zero, the negative integers and -inf.
#[inline(always)]
fn is_pole<L: Lanes>(x: L) -> Mask<L> {
    x.le(0.0) & x.floor().eq(x)
}

/// `x` with a low word of 0 where its high word is not finite, so that the sum keeps an infinity.
#[inline(always)]
fn keep_infinite<L: Lanes>(x: Two<L>) -> Two<L> {
    Two { hi: x.hi, lo: x.hi.is_finite().select(x.lo, 0.0) }
}

/// The argument in the tables' range that a small or negative x is carried to: 1 + |x|. Others stay.
#[inline(always)]
fn shifted<W: Lanes>(x: Two<W>) -> Two<W> {
    let sum = Two::<W>::sum(1.0, x.hi.abs());
    Two::select(x.hi.lt(SMALL), Two { hi: sum.hi, lo: sum.lo + x.lo.times_sign(x.hi) }, x)
}

/// πx, less a whole number of half turns.
#[inline(always)]
fn reflection_angle<W: Lanes>(x: Two<W>) -> Angle<W> {
    Angle::half_turns((x.hi - x.hi.rint()) + x.lo)
}
