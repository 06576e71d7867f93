//! Tricomi's function U.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::kummer::EXPANSION_FROM;
use crate::recurrence;
use crate::series::*;
use crate::taylor::Solution;

/// Below this product of x and the parameters, the leading terms at 0 are all that matter.
const NEAR_ZERO: f64 = 1e-40;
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
    attempt!(best, x.lead().lt(EXPANSION_FROM) & !is_integer(b), [a, b, x] => connected(a, b, x));
    attempt!(best, x.lead().gt(0.0), [a, b, x] => stepped(a, b, x));
    let mut value = best.settled();
    let growth = R::Lanes::from(BEYOND_RANGE).copysign(-a.lead());
    value.exponent = value.exponent + (is_infinite & a.size().gt(0.0)).select(growth, 0.0);
    value.value()
}

/// For an a that is a negative integer or 0 (DLMF 13.6.19).
#[inline(always)]
fn polynomial<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        let (n, (x, shift)) = (a.size(), tamed(x));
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

/// From the two solutions at 0, which cancel as b nears an integer or x grows (DLMF 13.2.42).
#[inline(always)]
fn connected<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        let (other, rest) = (a - b + 1.0, -b + 1.0);
        let regular = kummer_series(a, b).precise(x).estimate().times(rgamma(other) / rgamma(rest));
        let singular = kummer_series(other, rest + 1.0).precise(x).estimate();
        let singular = singular.times(rgamma(a) / rgamma(-rest) * power(x, rest));
        regular.plus(singular, (a.size() + b.size() + 1.0) * FACTOR_ROUNDING)
    })
}

/// By steps inwards from where the expansion at infinity is good (DLMF 13.7.3).
#[inline(always)]
fn stepped<R: Real>(a: R, b: R, x: R) -> Estimate<R> {
    outlined!([a, b, x] => {
        let (expansion, first) = (divergent_series(a, a - b + 1.0), x.lead().lt(FAR).choose(FAR.into(), x));
        let (far, series) = repeat!(
            24,
            [far = first, series = expansion.precise(-first.recip())],
            while far.lead().gt(0.0) & !series.error().le((series.sum.reach() + series.moment.reach()) * START_DOUBT),
            |_| (far * 1.25, expansion.precise(-(far * 1.25).recip())),
        );
        let equation = kummer_series(a, b);
        equation.value(equation.follow(Solution::of_series(far, series, -1.0, -a, power(far, -a)), x))
    })
}
