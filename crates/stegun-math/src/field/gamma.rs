//! The gamma function of any kind of number, by Stirling's series after a shift (DLMF 5.5.1, 5.11.1).

use super::coefficients::*;
use super::*;

/// From this size Stirling's series is good to 2^-100.
pub const STIRLING_FROM: f64 = 24.0;

/// ln Γ(x) - (x - 1/2) ln x + x - ln √(2π), for a large x in the right half-plane.
#[inline(always)]
pub fn stirling_remainder<F: Field>(x: F) -> F {
    outlined!([x] => {
        let inverse = x.recip();
        STIRLING.at(inverse.square()) * inverse
    })
}

/// x (x + 1) .. (x + 7), by pairs of factors that differ by constants.
#[inline(always)]
fn eight_factors<F: Field>(x: F) -> F {
    outlined!([x] => {
        let pair = x * (x + 7.0);
        (pair * (pair + 12.0)) * ((pair + 6.0) * (pair + 10.0))
    })
}

/// A logarithm and a divisor such that Γ(x) = e^logarithm / divisor, for a finite x in the right half-plane.
/// They are good to 2^-90 of the logarithm, or if `QUICK`, to 2^-57 for an x under 100.
#[inline(always)]
pub fn gamma_parts<F: Field, const QUICK: bool>(x: F) -> (F, F) {
    if const { QUICK && F::DERIVATIVES > 0 } {
        return gamma_parts::<F, false>(x);
    }
    outlined!([x] => {
        let is_small = x.size().lt(if QUICK { 12.0 } else { 1.5 * STIRLING_FROM });
        let (y, divisor) = patch!((x, F::from(1.0)), is_small, {
            let first = eight_factors(x);
            if const { QUICK } { (x + 8.0, first) } else { (x + 24.0, first * eight_factors(x + 8.0) * eight_factors(x + 16.0)) }
        });
        let (ln, remainder) = if const { QUICK } {
            (y.quick_ln(), F::refined(stirling_remainder(y.rough())))
        } else {
            (y.ln(), stirling_remainder(y))
        };
        (((y - 0.5) * ln - y + remainder).plus(F::Real::constant(&LN_SQRT_2PI)), divisor)
    })
}

/// ln Γ(x) for a positive x under 1e305, to 2^-88 or so of the larger of 1 and itself.
#[inline(always)]
pub fn ln_gamma<F: Real>(x: F) -> F {
    outlined!([x] => {
        let (logarithm, divisor) = gamma_parts::<F, false>(x);
        logarithm - divisor.ln()
    })
}

/// 1 / Γ(x), normalised, for any x under 1e10 in size. At a pole it is 0, with the right derivatives.
#[inline(always)]
pub fn rgamma<F: Real>(x: F) -> Scaled<F> {
    outlined!([x] => {
        let reflects = x.lead().lt(-0.5);
        let (logarithm, divisor) = gamma_parts::<F, false>(reflects.choose(-x + 1.0, x));
        let right = (-logarithm).exponential() * Scaled::of(divisor);
        // DLMF 5.5.3.
        patch!(right, reflects, right.recip() * (x.sin_cos_pi()[0] / F::constant(&PI))).normalised()
    })
}

/// ψ(x), for a finite x in the right half-plane that is not 0 (DLMF 5.5.2, 5.11.2).
#[inline(always)]
pub fn digamma<F: Field>(x: F) -> F {
    outlined!([x] => {
        // The reciprocals are summed as one fraction.
        let (y, numerator, denominator) = repeat!(
            40,
            [y = x, numerator = F::from(0.0), denominator = F::from(1.0)],
            while y.size().lt(STIRLING_FROM + 6.0),
            |_| (y + 1.0, numerator * y + denominator, denominator * y),
        );
        let inverse = y.recip();
        y.ln() - inverse.scaled(0.5) - DIGAMMA_TAIL.at(inverse.square()) * inverse.square() - numerator / denominator
    })
}
