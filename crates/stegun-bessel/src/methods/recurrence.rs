//! The recurrence in the order (DLMF 10.6.1, 10.29.1). The first kind is stable downward and the second upward.

use stegun_math::MAX_ORDER;
use stegun_math::numbers::*;

use super::{MODIFIED, debye, growth, hankel, is_constant, temme, unscaled, unset};

/// Below this modulus the second kind rises from the least order, and above it from one that Debye's expansion
/// serves: there is always one by then.
pub const FROM_LEAST_ORDER: f64 = 50.0;

/// The square of this order changes K by under 1e-16.
const LEAST_ORDER: f64 = 1e-11;

/// The term `steps` after the first of `pair`, whose order is `from`. The order moves by `direction`, and each
/// term is its predecessor times that one's order and `slope`, plus the term before times `weight`, a power of 2.
#[inline(always)]
fn run<F: Field>(
    pair: [F; 2],
    from: F::Real,
    steps: F::Lanes,
    direction: F::Lanes,
    slope: F,
    weight: F::Lanes,
) -> F {
    outlined!([pair, from, steps, direction, slope, weight] => {
        let steps = steps.le(f64::from(MAX_ORDER)).select(steps, NAN);
        let (_, last, _) = repeat!(MAX_ORDER, [previous = pair[0], current = pair[1], left = steps], while left.gt(1.0), |k| {
            let factor = slope.times(from + (k + 1.0) * direction);
            (current, factor * current + previous.scaled(weight), left - 1.0)
        });
        steps.gt(0.0).choose(last, steps.eq(0.0).keep(pair[0]))
    })
}

/// An order as μ + n, with μ from -1/2 to 1/2.
#[inline(always)]
pub fn split<F: Real>(v: F) -> (F, F::Lanes) {
    let below = v.lead().floor();
    let steps = (v.lead() - below).ge(0.5).select(below + 1.0, below);
    (v - steps, steps)
}

/// The function at μ + `steps` from its values at μ and μ + 1, or if `is_folded`, from z/2 times the latter.
/// Each step is scaled by the size of a small z, so that nothing overflows.
#[inline(always)]
pub fn rise<F: Field>(
    pair: [F; 2],
    is_folded: Mask<F::Lanes>,
    mu: F::Real,
    steps: F::Lanes,
    z: F,
    sign: F::Lanes,
) -> Scaled<F> {
    let exponent = binade(z.size()).min(0.0);
    let unit = exponent.power_of_two();
    let slope = F::from(2.0) / z.scaled((-exponent).power_of_two());
    let pair = [pair[0], is_folded.choose(pair[1] * slope, pair[1].scaled(unit))];
    Scaled {
        factor: run(pair, mu, steps, 1.0.into(), slope, unit * unit * sign),
        exponent: -exponent * steps,
    }
}

/// The derivative of a function that is even in the order cancels at a tiny one. There, v² is moved out to
/// [`LEAST_ORDER`]², and keeps its derivatives. The second derivative in the order does not cancel.
#[inline(always)]
pub fn away_from_zero<F: Real>(v: F) -> F {
    if const { F::DERIVATIVES == 0 } {
        return v;
    }
    patch!(v, v.size().lt(LEAST_ORDER) & !is_constant(v), {
        let (square, varies_once) = (v.square(), (v - F::fixed(v.fine())).square().reach().eq(0.0));
        varies_once.choose((square - F::fixed(square.fine()) + LEAST_ORDER * LEAST_ORDER).sqrt(), v)
    })
}

/// K from the least order. Temme's series starts it where `nearness` is negative.
#[inline(always)]
pub fn modified_second_kind<F: Field>(v: F::Real, z: F, nearness: F::Lanes, shift: F) -> Scaled<F> {
    outlined!([v, z, nearness, shift] => {
        let (mu, steps) = split(away_from_zero(v));
        let is_small = nearness.lt(0.0) & !hankel::is_elementary(mu);
        let start = region!(unset(), is_small, [mu, z, shift] => {
            let common = patch!(unscaled(F::from(1.0)), shift.reach().gt(0.0), growth(F::from(0.0), shift));
            (temme::pair(mu, z, MODIFIED.into()), common)
        });
        let (pair, common) = patch!(start, !is_small & steps.ge(0.0), hankel::modified(mu, steps, z, shift));
        rise(pair, is_small, mu, steps, z, MODIFIED.into()) * common
    })
}

/// Crosses the turning point: downward if `direction` is -1, and upward if it is 1. `start` gives the function
/// at an order where Debye's expansion holds.
#[inline(always)]
pub fn across<F: Field>(
    v: F::Real,
    z: F,
    modulus: F::Lanes,
    direction: f64,
    sign: f64,
    start: impl Fn(F::Real) -> Scaled<F>,
) -> Scaled<F> {
    let steps = ((v.lead() - modulus) * direction + debye::margin(modulus)).floor().max(0.0) + 2.0;
    let from = v - steps * direction;
    let (first, second) = (start(from), start(from + direction));
    let pair = [first.factor, second.factor.scaled((second.exponent - first.exponent).power_of_two())];
    let factor = run(pair, from, steps, direction.into(), F::from(2.0) / z, sign.into());
    Scaled { factor, exponent: first.exponent }
}
