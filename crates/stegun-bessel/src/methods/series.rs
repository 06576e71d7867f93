//! The ascending series of the first kind (DLMF 10.2.2, 10.25.2).

use stegun_math::MAX_ORDER;
use stegun_math::numbers::*;

use super::growth;

/// Below this modulus, two words absorb what the series can cancel, which is a factor of e^|z|.
pub const LIMIT: f64 = 30.0;
/// Once terms are under this share of the sum, the rest need only one word.
pub const FINE_SHARE: f64 = 0.125;

/// The sum of t^k / (a)_k (b)_k, for a positive a and b.
#[inline(always)]
pub fn sum<F: Field>(a: F::Lanes, b: F::Real, t: F) -> F {
    outlined!([a, b, t] => {
        // A NaN in t must reach the first term, to end the loop.
        let one = F::of(t.size() * 0.0 + 1.0);
        let (term, head, steps) = repeat!(MAX_ORDER, [term = one, sum = one, steps = F::Lanes::from(0.0)], while term.exceeds(sum, FINE_SHARE), |k| {
            let term = term * t.times(((b + k) * (a + k)).recip());
            (term, sum + term, k + 1.0)
        });
        let (a, b, t) = (a + steps, (b + steps).rough(), t.rough());
        let (next, rough_head) = (term.rough() * t.times((b * a).recip()), head.rough());
        let (_, tail) = repeat!(MAX_ORDER, [term = next, tail = next], while term.exceeds(rough_head, F::TOLERANCE), |k| {
            let term = term * t.times(((b + (k + 1.0)) * (a + (k + 1.0))).recip());
            (term, tail + term)
        });
        head + F::refined(tail)
    })
}

/// An exponent and a factor, such that the first kind is the factor times e^exponent, for an order under 99.
#[inline(always)]
pub fn parts<F: Field>(v: F::Real, z: F, sign: F::Lanes) -> (F, F) {
    outlined!([v, z, sign] => {
        let (logarithm, divisor) = gamma_parts::<F::Real, true>(v + 1.0);
        let exponent = z.quick_ln().plus(-F::Real::constant(&LN_2)).times(v).plus(-logarithm);
        (exponent, sum(1.0.into(), v + 1.0, z.square().scaled(sign * 0.25)).times(divisor))
    })
}

/// The first kind, for an order under 99.
#[inline(always)]
pub fn first_kind<F: Field>(v: F::Real, z: F, sign: F::Lanes, shift: F) -> Scaled<F> {
    let (exponent, factor) = parts(v, z, sign);
    growth(exponent, shift) * factor
}
