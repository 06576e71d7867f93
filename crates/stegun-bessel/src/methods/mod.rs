//! The methods that the functions share, for an order v ≥ 0 and a finite z ≠ 0 in the first quadrant.
//!
//! | Method | Where |
//! |---|---|
//! | [`debye`] | v or z is large, away from the turning point z = iv |
//! | [`series`] | The first kind, at a small z |
//! | [`temme`], [`hankel`] | The second kind, at an order under 3/2 |
//! | [`recurrence`] | The rest, from the nearest order that one of those serves |
//!
//! A `sign` of [`MODIFIED`] gives I as the first kind and K as the second. One of [`ORDINARY`] gives J and -πY/2,
//! whose formulas differ from those only in the sign of z². A result is multiplied by e^`shift`, which is how the
//! scaled functions avoid forming an exponential only to cancel it.

pub mod coefficients;
pub mod debye;
pub mod hankel;
pub mod recurrence;
pub mod series;
pub mod temme;

use stegun_math::numbers::*;

pub const MODIFIED: f64 = 1.0;
pub const ORDINARY: f64 = -1.0;

/// The range of `quick_exponential`.
const QUICK_EXPONENT: f64 = 1e6;

/// e^(`rest` + `large`), where `large` may be so large that the sum drops digits of `rest`.
#[inline(always)]
pub fn growth<F: Field>(rest: F, large: F) -> Scaled<F> {
    outlined!([rest, large] => {
        let sum = rest + large;
        region!(sum.quick_exponential(), sum.size().gt(QUICK_EXPONENT), [rest, large, sum] => {
            let dropped = (large - sum) + rest;
            sum.exponential() * dropped.size().lt(QUICK_EXPONENT).choose(dropped, F::from(0.0)).exponential()
        })
    })
}

/// NaN, for the lanes that a region has yet to fill.
#[inline(always)]
pub fn unset<B: Bundle>() -> B {
    let nan = B::Lanes::from(NAN);
    B::build(&mut || nan)
}

/// Where a number has no derivative, so that a formula may rely on its exact value.
#[inline(always)]
pub fn is_constant<F: Real>(x: F) -> Mask<F::Lanes> {
    (x - F::fixed(x.fine())).reach().eq(0.0)
}

/// 1 for an even integer, and -1 for an odd one.
#[inline(always)]
pub fn parity<W: Lanes>(n: W) -> W {
    (n * 0.5).floor().fma(-2.0, n).fma(-2.0, 1.0)
}

/// The product with ±2^n.
#[inline(always)]
pub fn signed<F: Field>(x: Scaled<F>, sign: impl Into<F::Lanes>) -> Scaled<F> {
    Scaled { factor: x.factor.scaled(sign), exponent: x.exponent }
}

/// A number that is in range.
#[inline(always)]
pub fn unscaled<F: Field>(factor: F) -> Scaled<F> {
    Scaled { factor, exponent: 0.0.into() }
}

/// |v|, whose derivative is 1 at either zero.
#[inline(always)]
pub fn magnitude<F: Real>(v: F) -> F {
    v.lead().lt(0.0).choose(-v, v)
}
