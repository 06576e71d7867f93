//! Tricomi's function U.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::frobenius;
use crate::kummer::EXPANSION_FROM;
use crate::laplace;
use crate::recurrence;
use crate::series::*;
use crate::taylor::Solution;

/// Below this product of x and the parameters, the leading terms at 0 are all that matter.
const NEAR_ZERO: f64 = 1e-40;
/// From here the recurrence in a is quicker than the solutions at 0.
const DOWNWARD_FROM: f64 = 10.0;
/// With more terms, other methods are quicker than that recurrence.
const MAX_DOWNWARD: u32 = 4096;
/// From here the expansion at infinity can reach two words.
const FAR: f64 = 72.0;
/// The expansion that starts a path may have this doubt.
const START_DOUBT: f64 = 1e-26;

/// U(a, b, x).
#[inline(always)]
pub fn hyperu<R: Real>(a: R, b: R, x: R) -> R {
    let (x, is_infinite) = finite(x);
    let is_regular = (a.size() + b.size()).is_finite() & x.lead().ge(0.0);
    let other = a - b + 1.0;
    let mut best = Estimate::wanted(is_regular);
    attempt!(best, degree(a).lt(INF), [a, b, x] => polynomial(a, b, x));
    let is_near_zero = (x.lead() * (a.size() + 1.0)).lt(NEAR_ZERO) & (b.size().gt(2.0) | x.lead().eq(0.0));
    // Kummer's transformation (DLMF 13.2.40).
    attempt!(best, degree(other).lt(INF) & x.lead().gt(0.0), [other, b, x] => {
        polynomial(other, -b + 2.0, x).times(power(x, -b + 1.0))
    });
    attempt!(best, is_near_zero, [a, b, x] => Estimate::sure(near_zero(a, b, x)));
    attempt!(best, x.lead().gt(EXPANSION_FROM), [a, other, x] => {
        divergent_series(a, other).sum(-x.recip()).times(power(x, -a))
    });
    let is_positive = x.lead().gt(0.0);
    attempt!(best, is_positive & x.lead().lt(DOWNWARD_FROM), [a, b, x] => connected(a, b, x));
    attempt!(best, is_positive, [a, other, x] => downward(a, other, x));
    attempt!(best, x.lead().ge(DOWNWARD_FROM) & x.lead().lt(FAR), [a, b, x] => connected(a, b, x));
    attempt!(best, is_positive, [a, other, x] => laplace::integral(a, other, x).times(power(x, -a)));
    attempt!(best, is_positive, [a, b, x] => stepped(a, b, x));
    let mut value = best.settled();
    let growth = R::Lanes::from(BEYOND_RANGE).copysign(-a.lead());
    value.exponent = value.exponent + (is_infinite & a.size().gt(0.0)).select(growth, 0.0);
    evaluated(value)
}

/// For an a that is a negative integer or 0 (DLMF 13.6.19).
#[inline(always)]
fn polynomial<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        let n = a.size();
        let (x, shift) = tamed(x, is_moderate(b));
        recurrence::laguerre(b - 1.0, x).checked(n).times(Scaled { factor: R::of(parity(n)), exponent: n * shift })
    })
}

/// At x = 0, or beside it if |b| > 2 (DLMF 13.2(iii)).
#[inline(always)]
fn near_zero<R: Real>(a: R, b: R, x: R) -> Scaled<R> {
    outlined!([a, b, x] => {
        let line = b.lead().lt(0.0).choose(x * a / b + 1.0, 1.0.into());
        let regular = rgamma(a - b + 1.0) / rgamma(-b + 1.0) * line;
        // The 1 matters if a is tiny.
        let singular = rgamma(a) / rgamma(b - 1.0) * power(x, -b + 1.0) + unscaled(R::from(1.0));
        let sign = rgamma(a).factor.lead();
        let singular = x.lead().eq(0.0).choose(infinity(sign, a + b + x), singular);
        let value = b.lead().lt(1.0).choose(regular, singular);
        let is_steep = b.lead().ge(0.0) & b.lead().lt(1.0) & x.reach().gt(x.size());
        is_steep.choose(unscaled(x.tangent(value.value().lead(), -sign * INF)), value)
    })
}

/// From the two solutions at 0, which cancel as x grows, and as b nears an integer (DLMF 13.2.42).
#[inline(always)]
fn connected<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        // Kummer's transformation exchanges the two.
        let (other, ln, is_low) = (a - b + 1.0, x.ln(), b.lead().lt(1.0));
        let (a, other, gap) = is_low.choose((other, a, -b + 1.0), (a, other, b - 1.0));
        let [first, second] = frobenius::solutions(kummer_series(other, -gap + 1.0), kummer_series(a, gap + 1.0), gap, x, ln);
        let (power, one) = ((ln * (-b + 1.0)).exponential(), unscaled(R::from(1.0)));
        let powers = is_low.choose([one, power], [power, one]);
        let (first, second) = (first.times(rgamma(a) * powers[0]), second.times(rgamma(other) * powers[1]));
        first.plus(second, (a.size() + b.size() + 1.0) * FACTOR_ROUNDING)
    })
}

/// By the recurrence in a, run downwards (DLMF 13.3.7), where `other` is a - b + 1.
///
/// The terms (a)_k (`other`)_k U(a + k, b, x) / k! add up to x^-a, and fall as e^-2√(kx) in the end.
#[inline(always)]
fn downward<R: Real>(a: R, other: R, x: R) -> Estimate<R> {
    outlined!([a, other, x] => {
        let (growth, folds) = ((a.lead() + other.lead() - 1.5).max(0.0), if R::DERIVATIVES == 0 { 44.0 } else { 60.0 });
        let reach = growth.sqrt().fma(8.0, growth) + x.lead().fma(0.5, folds);
        let count = (reach * reach / (x.lead() * 4.0) - a.lead().min(other.lead()).min(0.0)).floor();
        let (count, middle) = (count.le(f64::from(MAX_DOWNWARD)).select(count, NAN), x + a + other - 1.0);
        // The start is wholly wrong, so the errors also say whether it was far enough.
        let (_, _, sum, [_, error], _) = repeat!(
            MAX_DOWNWARD,
            [
                ratio = R::of(count.recip()),
                product = (a + count) * (other + count),
                sum = R::of(count * 0.0),
                errors = [R::Lanes::from(1.0), count],
                k = count,
            ],
            while k.gt(0.0),
            |_| {
                let carried = product * ratio;
                let (ratio, product) = ((middle + k * 2.0 - carried).recip(), (a + (k - 1.0)) * (other + (k - 1.0)));
                let drift = (carried.size() * ratio.size()).fma(errors[0] + FINE_ROUNDING, FINE_ROUNDING);
                let factor = product * ratio / k;
                let error = factor.reach().fma(sum.reach().fma(drift, errors[1]), FINE_ROUNDING);
                (ratio, product, factor * sum + 1.0, [drift, error], k - 1.0)
            },
        );
        Estimate::new(unscaled(sum.recip()), error / sum.size(), 1.0.into()).times(power(x, -a))
    })
}

/// By steps inwards from where the expansion at infinity is good (DLMF 13.7.3).
#[inline(always)]
fn stepped<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        let (expansion, first) = (divergent_series(a, a - b + 1.0), x.lead().lt(FAR).choose(FAR.into(), x));
        let (far, series) = repeat!(
            24,
            [far = first, series = expansion.trial(-first.recip())],
            while far.lead().gt(0.0) & !series.error().le((series.sum.reach() + series.moment.reach()) * START_DOUBT),
            |_| (far * 1.25, expansion.trial(-(far * 1.25).recip())),
        );
        let equation = kummer_series(a, b);
        equation.value(equation.follow(Solution::of_series(far, series, -1.0, -a, power(far, -a)), x))
    })
}

/// A key by the method and the length of its sum.
#[inline(always)]
pub fn region<R: Real>(b: R, x: R::Lanes) -> R::Lanes {
    let near = x.sqrt().fma(4.0, is_integer(b).select(16.0, 0.0));
    x.lt(DOWNWARD_FROM).select(near, x.fma(0.5, 32.0).min(63.0))
}
