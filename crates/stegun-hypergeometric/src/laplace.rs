//! Tricomi's function as a Laplace integral (DLMF 13.4.4), which suits large parameters.
//!
//! In the logarithm of its variable the integrand is positive, has one peak and falls fast on both sides, so the
//! trapezoidal rule converges geometrically.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;

/// With a lower power, the left tail is too long.
const LEAST_POWER: f64 = 2.0;
/// The exponent of the integrand is good to one word up to here.
const GREATEST_POWER: f64 = 1e9;
/// The most nodes on each side of the peak.
const MAX_NODES: u32 = 2048;
/// The step, in widths of the peak. Twice that leaves an error of 1e-13 in a Gaussian.
const STEP: f64 = 0.4;
/// Added to the curvature, so that a wide peak still resolves the edge of e^-s.
const LEAST_CURVATURE: f64 = 25.0;
/// The share of the sum at which the tails end.
const TAIL: f64 = 1e-26;

/// x^a U(a, b, x), where `other` is a - b + 1. It is the integral of e^-s s^(p - 1) (1 + s / x)^-q / Γ(p), where
/// p and q are those two in either order.
#[inline(always)]
pub fn integral<R: Real>(a: R, other: R, x: R) -> Estimate<R> {
    outlined!([a, other, x] => {
        let [p, q] = a.lead().lt(other.lead()).choose([other, a], [a, other]);
        let is_suited = p.lead().gt(LEAST_POWER) & p.size().max(q.size()).lt(GREATEST_POWER);
        let [peak, step] = grid(is_suited.select(p.lead(), NAN), q.lead(), x.lead());
        let (centre, one) = (Fine::<R::Lanes>::of(peak).ln(), R::from(1.0));
        let top = logarithm(p, q, x, centre);
        let (last, sum, alternating, count) = repeat!(
            MAX_NODES,
            [last = top.size() * 0.0 + 1.0, sum = one, alternating = one, count = R::Lanes::from(1.0)],
            while last.gt(sum.reach() * TAIL),
            |_| {
                let offset = Fine::of(step) * count;
                let left = evaluated((logarithm(p, q, x, centre - offset) - top).exponential());
                let right = evaluated((logarithm(p, q, x, centre + offset) - top).exponential());
                (left.reach() + right.reach(), sum + left + right, left + right - alternating, count + 1.0)
            },
        );
        // The alternating sum is the error of twice the step, and halving a step at least squares that.
        let coarse = alternating.reach() / sum.reach();
        let size = (p.size() + q.size()) * (centre.size() + top.size() / p.size() + 1.0) + peak;
        let doubt = coarse.fma(coarse, size.fma(FACTOR_ROUNDING, last / sum.reach() * count));
        Estimate { value: unscaled(sum * step), doubt }.times(top.exponential() * rgamma(p))
    })
}

/// The s at which the integrand peaks, and a step in ln s.
#[inline(always)]
fn grid<W: Lanes>(p: W, q: W, x: W) -> [W; 2] {
    outlined!([p, q, x] => {
        // It is the positive root of s² + 2 half s = p x.
        let half = (x + q - p) * 0.5;
        let root = half.fma(half, p * x).sqrt();
        let peak = half.gt(0.0).select(p * x / (root + half), root - half);
        let share = peak / (x + peak);
        let curvature = (q.abs() * share).fma(-share + 1.0, peak);
        [peak, (curvature + LEAST_CURVATURE).sqrt().recip() * STEP]
    })
}

/// The logarithm of s times the integrand, at s = e^u.
#[inline(always)]
fn logarithm<R: Real>(p: R, q: R, x: R, u: Fine<R::Lanes>) -> R {
    outlined!([p, q, x, u] => {
        let s = R::fixed(u.exp());
        p * R::fixed(u) - s - q * (s / x).ln_1p()
    })
}
