//! A Poisson mixture of tails whose first shapes go up in steps of 1.
//!
//! Neighbouring tails differ by a term t(j) with a rational ratio (DLMF 8.17.20), so the mixture is a double sum
//! of positive terms. Horner's rule runs down the indices that matter, and only one tail is computed in full.

use stegun_math::numbers::*;

use crate::incomplete::point::{Law, Point};
use crate::incomplete::tail::{LOWER, Tail, ln_decrement, tail};
use crate::weight::{deviance, ln_peak, quick_ln};

/// Past this index of the largest term, the sum is too long.
const MAX_PEAK: f64 = 1e6;
const MAX_TERMS: u32 = 24_000;
/// Up to this last index the largest term is among the first 26, and one word loses few places in reaching it.
const SHORT: f64 = 85.0;
/// Under this shape, the first upper tail may be too small a unit for the sum.
const TINY_SHAPE: f64 = 1e-30;
/// Below this logarithm of its largest term, a sum of any length underflows.
const VANISHED: f64 = -1200.0;
/// Above this logarithm of a tail, its complement is computed instead.
const MOST: f64 = -0.3;

/// The weights e^-mean mean^j / Γ(j + 1 + offset), for an offset of 0 or 1/2.
#[derive(Clone, Copy)]
pub struct Weights<F: Real> {
    pub mean: F,
    pub offset: F::Lanes,
}

bundle!([F: Real] Weights<F>, F::Lanes { mean, offset });

impl<F: Real> Weights<F> {
    #[inline(always)]
    fn ln(self, j: F::Lanes) -> F {
        let Weights { mean, offset } = self;
        let ln_half_factorial = F::constant(&LN_SQRT_2PI) - F::constant(&LN_2) * 1.5;
        patch!(-mean - ln_half_factorial.scaled(offset * 2.0), j.gt(0.0), {
            let (order, scaled) = (F::of(j + offset), Scaled::of(mean));
            ln_peak(order) - deviance(order, scaled, mean - order) - quick_ln(scaled) * offset
        })
    }
}

/// The logarithm of the weighted sum of the tails on this side, for a point inside the distribution.
#[inline(always)]
pub fn ln_mixture<F: Real>(law: Law<F>, point: Point<F>, weights: Weights<F>, side: F::Lanes) -> F {
    outlined!([law, point, weights, side] => {
        // t(j + 1) / t(j) is (pull + x j) / (a + j + 1).
        let (pull, x) = ((point.x * law.total()).value(), law.is_gamma().choose(0.0.into(), point.x.value()));
        let (is_lower, Weights { mean, offset }) = (side.eq(LOWER), side.is_finite().keep(weights));
        let peak = peak_index([law.a.lead(), pull.lead(), x.lead(), mean.lead()], is_lower);
        // The terms fall away at least as fast as Poisson weights, which have dropped by e^-depth at these ends.
        let depth = if const { F::DERIVATIVES > 0 } { 60.0 } else { 42.0 };
        let (reach, is_too_long) = ((peak * (2.0 * depth)).sqrt(), peak.gt(MAX_PEAK));
        let ends = [(peak - reach - 1.0).max(0.0).floor(), (peak + reach + depth / 3.0).floor()];
        let [first, last] = is_too_long.choose([peak.floor(); 2], ends);

        let anchor = Law { a: law.a + is_lower.select(last, first), b: law.b };
        let [ln_anchor, rate] = tail(anchor, point).toward(side);
        // `inner` is the lower tail over t(j), or else the weights after j over that of j.
        let start = is_lower.choose(anchor.a / rate, 0.0.into());
        let (terms, is_short) = ([law.a, pull, x, mean, start], last.le(SHORT));
        let [inner, sum] = if const { F::DERIVATIVES > 0 } {
            horner(terms, offset, [first, last], is_lower)
        } else {
            let rough = [law.a.rough(), pull.rough(), x.rough(), mean.rough(), start.rough()];
            let [inner, sum] = horner(rough, offset, [first, is_short.keep(last)], is_lower);
            let short = [F::refined(inner), F::refined(sum)];
            patch!(short, last.gt(SHORT), horner(terms, offset, [first, (!is_short).keep(last)], is_lower))
        };
        let ln_unit = patch!(ln_anchor, is_lower, ln_decrement(Law { a: law.a + first, b: law.b }, point));
        let total = Scaled::of(is_lower.choose(sum, rate / anchor.a * sum + inner + 1.0));
        let total = patch!(total, !is_lower & anchor.a.lead().lt(TINY_SHAPE), {
            Scaled::of(rate) / Scaled::of(anchor.a) * Scaled::of(sum) + Scaled::of(inner + 1.0)
        });
        let ln = weights.ln(first) + ln_unit + quick_ln(total);
        let ln = ln_anchor.lead().eq(-INF).choose(ln_anchor, ln);
        (!is_too_long | ln.lead().lt(VANISHED)).keep(ln)
    })
}

/// The inner sum and the whole one, from the index `last` down to `first`.
#[inline(always)]
fn horner<F: Real>(
    [a, pull, x, mean, start]: [F; 5],
    offset: F::Lanes,
    [first, last]: [F::Lanes; 2],
    is_lower: Mask<F::Lanes>,
) -> [F; 2] {
    let (_, inner, sum) = repeat!(MAX_TERMS, [j = last, inner = start, sum = start], while j.gt(first), |_| {
        let (term, weight) = ((pull + x * (j - 1.0)) / (a + j), mean / (j + offset));
        let [factor, addend] = is_lower.choose([term, 1.0.into()], [weight, weight]);
        let inner = factor * inner + addend;
        (j - 1.0, inner, term * weight * sum + inner)
    });
    [inner, sum]
}

/// About the index of the largest term: where the weights peak, or else their product with t(j).
#[inline(always)]
fn peak_index<W: Lanes>([a, pull, x, mean]: [W; 4], is_lower: Mask<W>) -> W {
    // The positive root of j (a + j) = mean (pull + x j), in a unit that keeps squares finite.
    let (half, middle) = (mean.fma(x, -a) * 0.5, mean.sqrt() * pull.sqrt());
    let unit = half.abs().max(middle).max(1e-150);
    let radius = (half / unit).fma(half / unit, (middle / unit) * (middle / unit)).sqrt() * unit;
    let root = half.lt(0.0).select(middle * (middle / (radius - half)), half + radius);
    is_lower.select(root.min(mean), root.max(mean))
}

/// The tail that `ln(side)` gives: on the side of `guess`, unless that holds nearly everything.
#[inline(always)]
pub fn smaller_tail<F: Real>(guess: F::Lanes, ln: impl Fn(F::Lanes) -> F) -> Tail<F> {
    let first = Tail { side: guess, ln: ln(guess), rate: 0.0.into() };
    patch!(
        first,
        first.ln.lead().gt(MOST),
        Tail { side: -guess, ln: ln(first.ln.lead().gt(MOST).keep(-guess)), ..first }
    )
}
