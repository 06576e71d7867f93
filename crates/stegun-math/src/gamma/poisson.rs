//! The Poisson weight x^a e^-x / Γ(1 + a), which is the common factor of the incomplete gamma functions.
//!
//! It is its own peak value, at x = a, times exp(a ln(x/a) + a - x). In this form nothing large cancels.

use super::coefficients::*;
use super::scaled::Scaled;
use super::*;

/// Between this and its reciprocal, a quotient and its remainder are normal.
const LEAST: f64 = 1e-280;
/// Past this a, the precise logarithm's error times a would show.
const HUGE: f64 = 5e5;
/// An exponent at which everything has underflowed.
const VANISHED: f64 = -2000.0;

/// a^a e^-a / Γ(1 + a), from a = `SMALL`.
#[inline(always)]
pub(super) fn peak<W: Lanes>(a: W) -> W {
    patch!(POISSON_PEAK.at(a).value(), a.gt(LARGE), {
        let exponent = -LN_SQRT_2PI.two() - stirling_remainder(a);
        Exponential::of_two(exponent).value() / a.sqrt()
    })
}

/// The weight for positive finite arguments. Unless `precise`, it serves only for an f32 result.
#[inline(always)]
pub(super) fn weight<W: Lanes>(a: W, x: W, precise: bool) -> Scaled<W> {
    let ratio = x / a;
    let exponent = if precise {
        let ln = ln_precise(ratio);
        let sum = Two { hi: ln.hi, lo: ln.lo + (-ratio).fma(a, x) / x } * a + Two::<W>::sum(a, -x);
        Two::<W>::sum(sum.hi, sum.lo)
    } else {
        Two::new(ln_coarse(ratio).fma(a, a - x), 0.0)
    };
    let is_rare = !(is_within(a, SMALL, LARGE) & is_within(x, LEAST, 1.0 / LEAST));
    Scaled::from(patch!([exponent.hi, exponent.lo, POISSON_PEAK.at(a).value()], is_rare, anywhere(a, x)))
}

#[inline(always)]
fn anywhere<W: Lanes>(a: W, x: W) -> [W; 3] {
    outlined!([a, x] => {
        let (ratio, is_small) = (x / a, a.lt(SMALL));
        let divides = !is_small & x.ge(LEAST) & is_within(ratio, LEAST, 1.0 / LEAST);
        let less = patch!(Two::new(ratio.fma(a, -x) / x, 0.0), !divides, {
            Two::select(is_small, LN_FACTORIAL_RATIO.at(a), ln_precise(a))
        });
        let ln = ln_precise(divides.select(ratio, x)) - less;
        let sum = ln * a + Two::<W>::sum(is_small.select(0.0, a), -x);
        let sum = patch!(sum, a.gt(HUGE) & (x - a).abs().lt(a / 16.0), near_peak(a, x));
        let exponent = Two::<W>::sum(sum.hi, sum.lo);
        let exponent = Two::select(exponent.hi.ge(-W::MAX), exponent, Two::new(VANISHED, 0.0));
        [exponent.hi, exponent.lo, is_small.select(1.0, peak(a))]
    })
}

/// The exponent, -a (μ - ln(1 + μ)) for μ = x/a - 1, by its series.
#[inline(always)]
fn near_peak<W: Lanes>(a: W, x: W) -> Two<W> {
    let distance = x - a;
    let hi = distance / a;
    let mu = Two { hi, lo: (-hi).fma(a, distance) / a };
    let series = Two::new(0.5, hi * hi * polynomial(hi, &DEVIANCE_TAIL)) - mu * THIRD.two();
    series * mu * -distance
}
