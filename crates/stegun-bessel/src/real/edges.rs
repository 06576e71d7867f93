//! Limits at 0 and at infinity, and negative arguments.

use stegun_math::numbers::*;

use crate::methods::{is_constant, parity, unset};

/// Below this x, the derivatives of ln x come near to overflow.
const STEEP: f64 = 1e-60;
/// Below this x, three terms of the series give J and I, and their derivatives.
const POLYNOMIAL: f64 = 1e-5;

/// `function(x)`. Its derivatives in a tiny x are taken in a smaller unit, and scaled back once they are formed.
#[inline(always)]
fn with_gentle_slopes<F: Real>(x: F, function: impl Fn(F) -> Scaled<F>) -> F {
    if const { F::DERIVATIVES == 0 } {
        return function(x).value();
    }
    let (value, exponent) = (F::fixed(x.fine()), binade(x.lead() / STEEP).min(0.0));
    let seeds = x - value;
    let y = function(value + seeds.scaled(exponent.power_of_two()));
    // Only the highest derivative is read, and it has one such unit for each seed in x.
    Scaled { factor: y.factor, exponent: y.exponent - exponent * seeds.reach() }.value()
}

/// `inside(v, x)` where both are finite and x > 0, and `limit(v, x)` where x is 0 or either is infinite.
/// A negative x gives NaN.
#[inline(always)]
pub fn at_edges<F: Real>(v: F, x: F, inside: impl Fn(F, F) -> Scaled<F>, limit: impl Fn(F, F) -> F) -> F {
    let is_inside = v.lead().is_finite() & x.lead().gt(0.0) & x.lead().lt(INF);
    let y = patch!(
        unset(),
        is_inside,
        with_gentle_slopes(
            is_inside.keep(x),
            #[inline(always)]
            |x| inside(is_inside.keep(v), x)
        )
    );
    patch!(y, !is_inside & x.lead().ge(0.0) & !v.lead().is_nan(), limit(v, x))
}

/// A limit at x = 0, whose second derivative in x is the infinity of the sign of `sign`, unless that is 0.
#[inline(always)]
fn bent<F: Real>(limit: F, x: F, sign: F::Lanes) -> F {
    if const { F::DERIVATIVES < 2 } {
        return limit;
    }
    let square = (x - F::fixed(x.fine())).square();
    let curved = square.tangent(limit.lead(), F::Lanes::from(f64::MAX).copysign(sign));
    (square.reach().gt(0.0) & sign.abs().gt(0.0)).choose(curved, limit)
}

/// The limit of `coefficient` x^`power` as x falls to 0.
#[inline(always)]
pub fn power_at_zero<F: Real>(x: F, power: F::Lanes, coefficient: F::Lanes) -> F {
    let value = power.gt(0.0).select(0.0, power.lt(0.0).select(INF, 1.0));
    let slope = (power.gt(1.0) | power.eq(0.0)).select(0.0, power.lt(1.0).select(power * INF, 1.0));
    let bend = power.lt(2.0).select(power * (power - 1.0) * coefficient, 0.0);
    bent(x.tangent(value * coefficient, slope * coefficient), x, bend)
}

/// An infinity with the sign of `sign`, from which the function returns as x grows.
#[inline(always)]
pub fn pole<F: Real>(x: F, sign: F::Lanes) -> F {
    bent(x.tangent(sign * INF, sign * -INF), x, sign)
}

/// The sign of Γ(a), away from its poles.
#[inline(always)]
pub fn gamma_sign<W: Lanes>(a: W) -> W {
    parity(a.floor().min(0.0))
}

/// J or I at x = 0.
#[inline(always)]
pub fn first_kind_at_zero<F: Real>(v: F, x: F, sign: f64) -> F {
    let order = v.lead();
    let is_whole = order.eq(order.floor());
    let reflection = if sign < 0.0 { parity(order.min(0.0)) } else { 1.0.into() };
    let coefficient = is_whole.select(reflection, gamma_sign(order) * order.lt(0.0).select(-1.0, 1.0));
    power_at_zero(x, is_whole.select(order.abs(), order), coefficient * order.abs().eq(1.0).select(0.5, 1.0))
}

/// Where J and I are taken as polynomials, whose derivatives do not cancel as those of e^(v ln x) do.
#[inline(always)]
pub fn is_polynomial<F: Real>(v: F, x: F) -> Mask<F::Lanes> {
    v.size().le(2.0) & v.lead().eq(v.lead().floor()) & is_constant(v) & x.size().lt(POLYNOMIAL)
}

/// J or I of order |v|, where [`is_polynomial`].
#[inline(always)]
pub fn first_terms<F: Real>(v: F, x: F, sign: F::Lanes) -> F {
    outlined!([v, x, sign] => {
        let (n, square) = (v.size(), x.square().scaled(0.25));
        let power = n.eq(0.0).choose(F::from(1.0), n.eq(1.0).choose(x, square).scaled(0.5));
        let t = square.scaled(sign);
        power * ((t / n.fma(2.0, 4.0) + 1.0) * t / (n + 1.0) + 1.0)
    })
}

/// The value at x of a function whose value at |x| is `y`, and which has the parity of an integer `power`.
/// Beside an integer it is not real at a negative x, and so has no derivative in that.
#[inline(always)]
pub fn mirrored<F: Real>(y: F, power: F, x: F) -> F {
    patch!(y, x.lead().is_sign_negative(), {
        let n = power.lead();
        let is_whole = n.eq(n.floor()) & n.is_finite() & power.fine().lo.eq(0.0);
        let has_value = (is_whole & is_constant(power)) | x.lead().eq(0.0);
        has_value.keep(y.scaled(is_whole.select(parity(n), 1.0)))
    })
}
