//! Limits at 0 and at infinity, and negative arguments.

use stegun_math::numbers::*;

use crate::methods::{is_constant, parity, unset};

/// `inside(v, x)` where both are finite and x > 0, and `limit(v, x)` where x is 0 or either is infinite.
/// A negative x gives NaN.
#[inline(always)]
pub fn at_edges<F: Real>(v: F, x: F, inside: impl Fn(F, F) -> F, limit: impl Fn(F, F) -> F) -> F {
    let is_inside = v.lead().is_finite() & x.lead().gt(0.0) & x.lead().lt(INF);
    let y = patch!(unset(), is_inside, inside(is_inside.keep(v), is_inside.keep(x)));
    patch!(y, !is_inside & x.lead().ge(0.0) & !v.lead().is_nan(), limit(v, x))
}

/// The limit of `coefficient` x^`power` as x falls to 0.
#[inline(always)]
pub fn power_at_zero<F: Real>(x: F, power: F::Lanes, coefficient: F::Lanes) -> F {
    let value = power.gt(0.0).select(0.0, power.lt(0.0).select(INF, 1.0));
    let slope = (power.gt(1.0) | power.eq(0.0)).select(0.0, power.lt(1.0).select(power * INF, 1.0));
    x.tangent(value * coefficient, slope * coefficient)
}

/// An infinity with the sign of `sign`, from which the function returns as x grows.
#[inline(always)]
pub fn pole<F: Real>(x: F, sign: F::Lanes) -> F {
    x.tangent(sign * INF, sign * -INF)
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
