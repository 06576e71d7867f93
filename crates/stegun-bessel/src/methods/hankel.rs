//! Hankel's expansion (DLMF 10.17.5, 10.40.2) at orders μ and μ + 1, with |μ| ≤ 1/2.
//!
//! It diverges, but Weniger's δ transformation (Comput. Phys. Rep. 10, 1989) turns a fixed number of its terms
//! into a rational function of μ and z that is good from a z of a few units.

use stegun_math::numbers::*;

use super::coefficients::*;
use super::growth;

/// From here the transformed sum is good to 1e-17, for K on the real axis.
pub const MODIFIED_FROM: f64 = 2.0;
/// The same for J and Y, and for |z| + Re z in the right half-plane.
pub const FROM: f64 = 6.0;

/// Where the expansions at both orders are their first terms alone, whatever z is.
#[inline(always)]
pub fn is_elementary<F: Real>(mu: F) -> Mask<F::Lanes> {
    (mu + 0.5).reach().eq(0.0)
}

/// The sum of a_k(v) / z^k from k = 1, where `step(y, r)` is y r / z.
#[inline(always)]
fn transformed<F: Field>(v: F::Real, step: impl Fn(F, F::Real) -> F) -> F {
    let (square, zero) = (v.square(), F::from(0.0));
    let (mut term, mut partial, mut numerator, mut denominator) = (F::from(1.0), zero, zero, zero);
    #[allow(clippy::needless_range_loop, reason = "an iterator adapter may not be inlined")]
    for k in 0..WENIGER.len() {
        let middle = k as f64 + 0.5;
        let ratio = (square - middle * middle) * (0.5 / (middle + 0.5));
        numerator = step(numerator, ratio) + partial * WENIGER[k];
        denominator = step(denominator, ratio) + WENIGER[k];
        term = step(term, ratio);
        partial = partial + term;
    }
    numerator / denominator
}

#[inline(always)]
fn modified_sum<F: Field>(v: F::Real, inverse: F) -> F {
    outlined!([v, inverse] => transformed(v, #[inline(always)] |y: F, ratio| y * inverse.times(ratio)))
}

#[inline(always)]
fn ordinary_sum<F: Real>(v: F, inverse: F) -> Complex<F> {
    outlined!([v, inverse] => {
        transformed(v, #[inline(always)] |y: Complex<F>, ratio| y.times_i().times(inverse * ratio))
    })
}

/// K at both orders, as multiples of a common factor. One that a rise of `steps` does not read is meaningless.
#[inline(always)]
pub fn modified<F: Field>(mu: F::Real, steps: F::Lanes, z: F, shift: F) -> ([F; 2], Scaled<F>) {
    outlined!([mu, steps, z, shift] => {
        let sums = patch!([F::Rough::from(0.0); 2], !is_elementary(mu) & z.size().gt(0.0), {
            let (mu, inverse) = (mu.rough(), z.rough().recip());
            [
                patch!(F::Rough::from(0.0), steps.lt(1.0) | steps.gt(1.0), modified_sum(mu, inverse)),
                patch!(F::Rough::from(0.0), steps.gt(0.0), modified_sum(mu + 1.0, inverse)),
            ]
        });
        let common = growth(F::from(0.0), shift - z) * (F::constant(&SQRT_HALF_PI) / z.sqrt());
        ([F::refined(sums[0]) + 1.0, F::refined(sums[1]) + 1.0], common)
    })
}

/// J at both orders where `is_first`, and elsewhere Y.
#[inline(always)]
pub fn ordinary<F: Real>(mu: F, x: F, is_first: Mask<F::Lanes>) -> [F; 2] {
    let [sin, cos] = (x - (mu + 0.5) * F::constant(&HALF_PI)).quick_sin_cos();
    let [along, across] = is_first.choose([cos, sin], [sin, -cos]);
    let [first, second] = patch!([along, across], !is_elementary(mu) & x.lead().gt(0.0), {
        let (mu, inverse, a, b) = (mu.rough(), x.rough().recip(), along.rough(), across.rough());
        let (lower, upper) = (ordinary_sum(mu, inverse), ordinary_sum(mu + 1.0, inverse));
        [along + F::refined(lower.re * a - lower.im * b), across + F::refined(upper.re * b + upper.im * a)]
    });
    let size = (F::constant(&SQRT_HALF_PI) * x.sqrt()).recip();
    [first * size, second * size]
}
