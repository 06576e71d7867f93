//! ψ(a + b) - ψ(a) and ψ'(a) - ψ'(a + b), with b as a factor, so that nothing cancels however small it is.

use super::coefficients::*;
use super::*;

/// Steps of the recurrence, which bring the asymptotic series (DLMF 5.11.2, 5.15.8) to the last place.
const STEPS: u32 = 12;
/// Below this b / a, products could be subnormal before they are normal again.
const LEAST_RATIO: f64 = 1e-290;
const LIFT: f64 = (1u128 << 100) as f64;

/// The difference of ψ, or with `TRIGAMMA` that of -ψ', from a to a + b. Both of those are positive.
#[inline(always)]
pub(super) fn difference<W: Lanes, const TRIGAMMA: bool>(a: W, b: W) -> W {
    outlined!([a, b] => {
        // Where the sum would overflow, the difference is homogeneous in its arguments.
        let shrink = (a + b).is_finite().select(1.0, 0.5);
        let (a, b, sum) = (a * shrink, b * shrink, a.fma(shrink, b * shrink));
        let is_lifted = b.abs().lt(a * LEAST_RATIO);
        let lifted = is_lifted.select(b * LIFT, b);

        let (near, far) = (a + f64::from(STEPS), sum + f64::from(STEPS));
        let (u, v) = (near.recip(), far.recip());
        let mut total = if TRIGAMMA {
            lifted / far / near * divided(u, v, &TRIGAMMA_SERIES)
        } else {
            let growth = is_lifted.select(lifted / near, ln_1p(b / near).value());
            (lifted / far * u).fma(divided(u, v, &DIGAMMA_SERIES), growth)
        };
        for step in 1..STEPS + 1 {
            let k = f64::from(STEPS - step);
            let (near, far) = (a + k, sum + k);
            let gap = lifted / near.max(far) / near.min(far);
            total = total + if TRIGAMMA { gap / near + gap / far } else { gap };
        }
        [total * is_lifted.select(1.0 / LIFT, 1.0) * if TRIGAMMA { shrink } else { 1.0.into() }]
    })[0]
}

/// (p(u) - p(v)) / (u - v), for the polynomial with these coefficients.
#[inline(always)]
fn divided<W: Lanes, const N: usize>(u: W, v: W, coefficients: &[f64; N]) -> W {
    let (mut value, mut quotient) = (W::from(coefficients[N - 1]), W::from(0.0));
    for step in 2..N + 1 {
        quotient = quotient.fma(v, value);
        value = value.fma(u, coefficients[N - step]);
    }
    quotient
}
