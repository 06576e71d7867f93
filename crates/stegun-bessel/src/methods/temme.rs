//! Temme's series for the second kind at orders μ and μ + 1, with |μ| ≤ 1/2 (J. Comput. Phys. 19, 1975, and 21,
//! 1976). It is smooth through μ = 0, where the formula by I_μ - I_-μ is 0/0.

use stegun_math::numbers::*;

use super::coefficients::*;
use super::series::FINE_SHARE;

/// Enough for |z| ≤ 6.
const MOST_TERMS: u32 = 40;
/// Below this, three terms of the series of sinh σ / σ are better than the quotient.
const SMALL_EXPONENT: f64 = 1e-3;

/// Temme's f, p and q, each times t^k / k!, the two sums, and k.
type State<F> = ([F; 3], [F; 2], <F as Bundle>::Lanes);

/// Adds terms until one word will do. If `LAST`, it sums all the rest apart instead.
#[inline(always)]
fn advance<F: Field, const LAST: bool>(mu: F::Real, t: F, state: State<F>) -> State<F> {
    let share = if LAST { F::TOLERANCE } else { FINE_SHARE };
    let ((terms, heads, k), square) = (state, mu.square());
    repeat!(
        MOST_TERMS,
        [terms = terms, sums = if LAST { [F::from(0.0); 2] } else { heads }, k = k],
        while {
            let [first, second] = if LAST { heads } else { sums };
            terms[0].exceeds(first, share) | terms[0].exceeds(second, share) | terms[1].exceeds(second, share)
        },
        |_| {
            let ([f, p, q], k) = (terms, k + 1.0);
            let step = t.times(((-square + k * k) * k).recip());
            let (f, p, q) = ((f * k + p + q) * step, p.times(mu + k) * step, q.times(-mu + k) * step);
            ([f, p, q], [sums[0] + f, sums[1] + (p - f * k)], k)
        },
    )
}

/// The second kind at μ, and z/2 times that at μ + 1.
#[inline(always)]
pub fn pair<F: Field>(mu: F::Real, z: F, sign: F::Lanes) -> [F; 2] {
    outlined!([mu, z, sign] => {
        let square = mu.square();
        let (even, odd) = (RGAMMA_EVEN.at(square), RGAMMA_ODD.at(square));
        let (above, below) = (even + odd * mu, even - odd * mu);
        let gammas = (above * below).recip();

        let logarithm = (-z.quick_ln()).plus(F::Real::constant(&LN_2));
        let exponent = logarithm.times(mu);
        let power = exponent.exp();
        let (rising, falling) = (power.scaled(0.5), power.recip().scaled(0.5));
        let small = exponent.rough().square();
        let near_zero = F::refined(small * ((small * (1.0 / 5040.0) + 1.0 / 120.0) * small + 1.0 / 6.0)) + 1.0;
        let sinhc = exponent.size().lt(SMALL_EXPONENT).choose(near_zero, (rising - falling) / exponent);

        let f = ((sinhc * logarithm).times(even) - (rising + falling).times(odd)).times(gammas);
        let (p, q) = (rising.times(below * gammas), falling.times(above * gammas));
        // Y sums f + q (1 - cos πμ) / μ, which obeys the recurrence of f with q cos πμ for q.
        let [f, q] = patch!([f, q], sign.lt(0.0), {
            let extra = q.times(VERSINE.at(square) * mu);
            [f + extra, q - extra.times(mu)]
        });

        let t = z.square().scaled(sign * 0.25);
        let ([f, p, q], [first, second], k) = advance::<F, false>(mu, t, ([f, p, q], [f, p], 0.0.into()));
        let rough = ([f.rough(), p.rough(), q.rough()], [first.rough(), second.rough()], k);
        let (_, tails, _) = advance::<F::Rough, true>(mu.rough(), t.rough(), rough);
        [first + F::refined(tails[0]), second + F::refined(tails[1])]
    })
}
