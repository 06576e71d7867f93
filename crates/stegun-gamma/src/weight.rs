//! The Poisson weight m^a e^-m / Γ(1 + a), of which every ratio of gamma functions here is made.
//!
//! Its logarithm is that of its peak, at m = a, less a deviance. In this form nothing large cancels.

use stegun_math::numbers::*;

use crate::coefficients::*;

/// Past this a, the quick logarithm's error times a would show.
const LARGE: f64 = 256.0;
/// Within this share of a, the deviance is summed as a series.
const NEAR: f64 = 1.0 / 1024.0;

/// The logarithm, to 2^-66.
#[inline(always)]
pub fn quick_ln<F: Real>(x: Scaled<F>) -> F {
    outlined!([x] => x.factor.quick_ln() + F::constant(&LN_2) * x.exponent)
}

/// The same for a normal number, in code that can overlap with its neighbours'.
#[inline(always)]
pub fn inlined_ln<W: Lanes>(x: Fine<W>) -> Fine<W> {
    Fine::from_two(ln_precise(x.hi) + x.lo / x.hi)
}

/// Where the peak is fitted, for this number and for a sum of two such, and the quick logarithm serves.
#[inline(always)]
pub fn is_moderate<F: Real>(a: F) -> Mask<F::Lanes> {
    a.lead().ge(LN_PEAK.range[0]) & a.lead().le(LARGE)
}

/// [`ln_peak`] where it is fitted.
#[inline(always)]
pub fn moderate_ln_peak<W: Lanes>(a: Fine<W>) -> Fine<W> {
    Fine::from_two(LN_PEAK.at_two(a.two()))
}

/// ln Γ(a) to about 2^-58, for a moderate a or a sum of two.
#[inline(always)]
pub fn moderate_ln_gamma<W: Lanes>(a: Fine<W>) -> Fine<W> {
    (a - 1.0) * inlined_ln(a) - (a + moderate_ln_peak(a))
}

/// ln(a^a e^-a / Γ(1 + a)), for a positive finite a.
#[inline(always)]
pub fn ln_peak<F: Real>(a: F) -> F {
    if const { F::DERIVATIVES > 0 } {
        return precise_ln_peak(a);
    }
    outlined!([a] => {
        let (fitted, [start, stop]) = (moderate_ln_peak(a.fine()), LN_PEAK.range);
        patch!(F::fixed(fitted), a.lead().lt(start) | a.lead().gt(stop), precise_ln_peak(a))
    })
}

#[inline(always)]
fn precise_ln_peak<F: Real>(a: F) -> F {
    outlined!([a] => {
        let ln = a.ln();
        let large = -(ln.scaled(0.5) + F::constant(&LN_SQRT_2PI) + stirling_remainder(a));
        patch!(large, a.lead().lt(STIRLING_FROM), a * (ln - 1.0) - ln_gamma(a + 1.0))
    })
}

/// m - a - a ln(m / a), where m is `mean` and m - a is `excess`.
#[inline(always)]
pub fn deviance<F: Real>(a: F, mean: Scaled<F>, excess: F) -> F {
    outlined!([a, mean, excess] => {
        let (ratio, is_large) = (mean / Scaled::of(a), a.lead().gt(LARGE));
        let ln = patch!(quick_ln(ratio), is_large, ratio.ln());
        patch!(excess - a * ln, is_large & excess.size().lt(a.lead() * NEAR), {
            let share = excess / a;
            DEVIANCE.at(share) * share * excess
        })
    })
}
