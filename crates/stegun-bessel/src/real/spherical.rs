//! The spherical functions of a real argument: √(π/2x) times those of order n + 1/2 (DLMF 10.47).

use stegun_math::numbers::*;

use super::edges::{at_edges, pole, power_at_zero};
use super::{closed, modified, ordinary};
use crate::methods::coefficients::SQRT_HALF_PI;
use crate::methods::{MODIFIED, ORDINARY, parity, signed};

/// Below this, three terms give j_0 and i_0, whose slopes would cancel in the product with √(π/2x).
const SMALL: f64 = 1e-5;

/// An order truncated to an integer, or NaN if it is negative.
#[inline(always)]
pub fn degree<F: Real>(n: F) -> F {
    let n = n.lead().trunc();
    n.ge(0.0).keep(F::of(n))
}

#[inline(always)]
fn weighted<F: Real>(y: Scaled<F>, x: F) -> Scaled<F> {
    outlined!([y, x] => {
        let half = (binade(x.lead()) * 0.5).floor();
        let weight = F::constant(&SQRT_HALF_PI) / x.scaled((half * -2.0).power_of_two()).sqrt();
        Scaled { factor: y.factor * weight, exponent: y.exponent - half }
    })
}

/// j_n or i_n at an x ≥ 0, from `cylindrical`, which is J or I, and from the limit at infinity.
#[inline(always)]
fn first_kind<F: Real>(n: F, x: F, sign: f64, far: f64, cylindrical: impl Fn(F, F) -> Scaled<F>) -> F {
    let y = at_edges(
        n,
        x,
        #[inline(always)]
        |n, x| weighted(cylindrical(n + 0.5, x), x),
        #[inline(always)]
        |n, x| {
            let near = power_at_zero(x, n.lead(), n.lead().eq(1.0).select(1.0 / 3.0, 1.0));
            x.lead().eq(INF).choose(x.tangent(far, far), near)
        },
    );
    patch!(y, n.lead().eq(0.0) & x.size().lt(SMALL), {
        let square = x.square().scaled(sign);
        (square / 20.0 + 1.0) * square / 6.0 + 1.0
    })
}

/// A function of |x| as one of x, with the parity of n.
#[inline(always)]
fn with_parity<F: Real>(y: F, n: F::Lanes, x: F) -> F {
    y.scaled(x.lead().is_sign_negative().select(parity(n), 1.0))
}

/// j_n(x).
#[inline(always)]
pub fn j<F: Real>(n: F, x: F) -> F {
    outlined!([n, x] => {
        let n = degree(n).lead();
        let y = closed::or_general(n, x.abs(), #[inline(always)] |n, x| closed::spherical_j(n, x), #[inline(always)] |n, x| {
            first_kind(n, x, ORDINARY, 0.0, #[inline(always)] |v, x| ordinary::first_kind(v, x))
        });
        with_parity(y, n, x)
    })
}

/// i_n(x).
#[inline(always)]
pub fn i<F: Real>(n: F, x: F) -> F {
    outlined!([n, x] => {
        let n = degree(n).lead();
        let y = closed::or_general(n, x.abs(), #[inline(always)] |n, x| closed::spherical_i(n, x), #[inline(always)] |n, x| {
            first_kind(n, x, MODIFIED, INF, #[inline(always)] |v, x| modified::first_kind(v, x, 0.0.into()))
        });
        with_parity(y, n, x)
    })
}

#[inline(always)]
fn general_y<F: Real>(n: F, x: F) -> F {
    at_edges(
        n,
        x,
        #[inline(always)]
        |n, x| weighted(ordinary::second_kind(n + 0.5, x), x),
        #[inline(always)]
        |_, x| x.lead().eq(INF).choose(x.tangent(0.0, 0.0), pole(x, (-1.0).into())),
    )
}

/// y_n(x), which is -∞ at either zero.
#[inline(always)]
pub fn y<F: Real>(n: F, x: F) -> F {
    let (n, is_negative) = (degree(n).lead(), x.lead().lt(0.0));
    let y = closed::or_general(
        n,
        is_negative.choose(-x, x),
        #[inline(always)]
        |n, x| closed::spherical_y(n, x),
        #[inline(always)]
        |n, x| general_y(n, x),
    );
    y.scaled(is_negative.select(-parity(n), 1.0))
}

/// At -x it is -π i_n(x) - (-1)^n k_n(x) (DLMF 10.47.17, 10.47.11).
#[inline(always)]
fn general_k<F: Real>(n: F, x: F) -> F {
    let is_negative = x.lead().lt(0.0);
    at_edges(
        n,
        is_negative.choose(-x, x),
        #[inline(always)]
        |n, x| {
            let y = modified::second_kind(n + 0.5, x, 0.0.into());
            let y = region!(y, is_negative, [y, n, x] => {
                -(modified::first_kind(n + 0.5, x, 0.0.into()) * F::constant(&PI) + signed(y, parity(n.lead())))
            });
            weighted(y, x)
        },
        #[inline(always)]
        |_, x| {
            let far = is_negative.choose(x.tangent(-INF, -INF), x.tangent(0.0, -0.0));
            x.lead().eq(INF).choose(far, pole(x, 1.0.into()))
        },
    )
}

/// k_n(x).
#[inline(always)]
pub fn k<F: Real>(n: F, x: F) -> F {
    closed::or_general(
        degree(n).lead(),
        x,
        #[inline(always)]
        |n, x| closed::spherical_k(n, x),
        #[inline(always)]
        |n, x| general_k(n, x),
    )
}
