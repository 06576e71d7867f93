//! The tail of a distribution whose shape is so small that nearly all its mass is at the end.

use stegun_math::numbers::*;

use super::point::Law;

/// From this shape, the tail that is computed leaves at least 2% to its complement.
pub const SMALL_SHAPE: f64 = 0.125;
/// x is at most about 1/2, and a derivative takes 80 bits.
const MAX_TERMS: u32 = 128;
/// Under this step, the difference of two of Stirling's remainders is noise, and is in proportion to the step.
const LEAST_STEP: f64 = 1e-13;
/// Under this r, ln(1 + r) is r.
const NEGLIGIBLE: f64 = 1e-40;

/// ln I(x; a, b), to a precision in proportion to a. Each term of the logarithm of DLMF 8.17.7 has that factor.
#[inline(always)]
pub fn ln_tail_near_origin<F: Real>(law: Law<F>, distance: Scaled<F>) -> F {
    let Law { a, b } = law;
    let (load, x) = ((distance * law.unit()).value(), law.is_gamma().choose(0.0.into(), distance.value()));
    let first = x - load;
    let (_, _, sum) = repeat!(
        MAX_TERMS,
        [power = first, term = first, sum = first / (a + 1.0)],
        while term.matters_to(sum.scaled(1.0 / 64.0)),
        |k| {
            let n = k + 2.0;
            let power = power * (x - load / n);
            let term = power / (a + n);
            (power, term, sum + term)
        },
    );
    let ln = a * distance.ln() + (a * sum).ln_1p() - ln_rising(1.0.into(), a);
    patch!(ln, b.lead().lt(INF), ln + ln_rising(b + 1.0, a) - (a / b).ln_1p())
}

/// ln Γ(b + a) - ln Γ(b), for a small a and a b from 1.
#[inline(always)]
fn ln_rising<F: Real>(b: F, a: F) -> F {
    outlined!([b, a] => {
        // 1 + growth is the product of the factors 1 + a / y by which the shift changes the ratio.
        let (y, growth) = repeat!(
            STIRLING_FROM as u32,
            [y = b, growth = F::from(0.0)],
            while y.lead().lt(STIRLING_FROM),
            |_| (y + 1.0, growth + (growth + 1.0) * (a / y)),
        );
        let (share, step) = (a / y, a.lead().lt(LEAST_STEP).choose(LEAST_STEP.into(), a));
        let bend = share.lead().lt(NEGLIGIBLE).choose(share.scaled(-0.5), (y - 0.5) * share.ln_1p() - a);
        let remainders = (stirling_remainder(y + step) - stirling_remainder(y)) * (a / step);
        a * (y + a).ln() + bend + remainders - growth.ln_1p()
    })
}
