//! The Poisson, binomial and negative binomial distributions, and the real counts at which they reach a probability.

use stegun_math::numbers::*;

use super::is_positive;
use super::search::{Distribution, Range, solve};
use crate::incomplete::point::{Law, Point};
use crate::incomplete::quantile::Target;
use crate::incomplete::start::log;
use crate::incomplete::tail::{LOWER, Tail, UPPER, tail};
use crate::incomplete::{beta_quantile, beta_tail};

/// The logarithm of the largest count that is searched for.
const LN_MOST: f64 = 709.0;
/// What is counted: Poisson events, successes in n trials, or failures before the nth success.
const EVENTS: f64 = 0.0;
const SUCCESSES: f64 = 1.0;
const FAILURES: f64 = 2.0;

/// The shape of the gamma distribution that gives the chance of up to k events.
#[inline(always)]
pub fn poisson_shape<W: Lanes>(k: W) -> W {
    k.ge(0.0).keep(k.floor() + 1.0)
}

/// A finite count that is not negative once it is rounded toward zero.
#[inline(always)]
pub fn truncated<F: Real>(k: F) -> F {
    F::of((k.lead().gt(-1.0) & k.lead().lt(INF)).keep(k.lead().trunc()))
}

/// The same, from 1.
#[inline(always)]
pub fn successes<F: Real>(n: F) -> F {
    n.lead().ge(1.0).keep(truncated(n))
}

/// A tail in the chance p, whose upper side is the chance of up to k successes (DLMF 8.17.5).
#[inline(always)]
pub fn binomial<F: Real>(k: F, n: F, p: F) -> Tail<F> {
    outlined!([k, n, p] => {
        let (k, n) = (k.lead().floor(), truncated(n));
        let inside = beta_tail(F::of(k) + 1.0, n - k, p);
        let is_valid = k.le(n.lead()) & p.lead().ge(0.0) & p.lead().le(1.0);
        let certain = Tail::empty(k.lt(0.0).select(UPPER, LOWER));
        is_valid.keep((k.lt(0.0) | k.eq(n.lead())).choose(certain, inside))
    })
}

#[inline(always)]
pub fn binomial_chance<F: Real>(k: F, n: F, y: F) -> F {
    let (k, n) = (k.lead().floor(), truncated(n));
    beta_quantile((k.ge(0.0) & k.lt(n.lead())).keep(F::of(k) + 1.0), n - k, UPPER, y)
}

/// The unknown is ln(k + 1). The parameters are a chance or a mean, n, and what is counted.
struct Count;

impl Distribution for Count {
    #[inline(always)]
    fn tail<F: Real>([chance, n, kind]: [F; 3], unknown: F) -> Tail<F> {
        outlined!([chance, n, kind, unknown] => {
            let (a, kind) = (unknown.exp(), kind.lead());
            let b = kind.eq(SUCCESSES).choose(n - (a - 1.0), n);
            let law = Law { a, b: b.lead().lt(0.0).choose(0.0.into(), b) };
            let share = Point::of_share(chance);
            let point = kind.eq(FAILURES).choose(Point { x: share.y, y: share.x }, share);
            let tail = tail(law, patch!(point, kind.eq(EVENTS), Point::of_load(law, share.x)));
            Tail { side: -tail.side, ..tail }
        })
    }
}

/// The count at which the distribution function is y, or 0 if that is negative. `moments` are the mean, the
/// standard deviation, and the third central moment over the variance, for a start by the Cornish-Fisher expansion.
#[inline(always)]
fn count<F: Real>(parameters: [F; 3], y: F, moments: [F::Lanes; 3], ln_most: F::Lanes) -> F {
    outlined!([parameters, y, moments, ln_most] => {
        let (target, [mean, deviation, skew]) = (Target::new(LOWER, y), moments);
        let z = target.score();
        let shape = (z.fma(deviation, mean) + z.fma(z, -1.0) * skew / 6.0 + 0.5).max(1.0);
        let range = Range { start: log(shape), scale: deviation / shape, limits: [0.0.into(), ln_most] };
        let unknown = solve::<Count, F>(parameters, target, range);
        let k = unknown.lead().ge(LN_MOST).choose(INF.into(), unknown.exp_m1());
        y.lead().eq(0.0).choose(0.0.into(), k)
    })
}

#[inline(always)]
pub fn poisson_count<F: Real>(y: F, mean: F) -> F {
    let m = mean.lead();
    m.ge(0.0).keep(count([mean, INF.into(), EVENTS.into()], y, [m, m.sqrt(), 1.0.into()], LN_MOST.into()))
}

#[inline(always)]
fn are_trials<F: Real>(n: F, p: F) -> Mask<F::Lanes> {
    is_positive(n) & p.lead().ge(0.0) & p.lead().le(1.0)
}

#[inline(always)]
pub fn binomial_count<F: Real>(y: F, n: F, p: F) -> F {
    let (mean, q) = (n.lead() * p.lead(), -p.lead() + 1.0);
    let ln_most = log(n.lead() + 1.0).fma(1.0 + 1e-15, 1e-15);
    let k = count([p, n, SUCCESSES.into()], y, [mean, (mean * q).sqrt(), q - p.lead()], ln_most);
    are_trials(n, p).keep((y.lead().eq(1.0) | k.lead().gt(n.lead())).choose(n, k))
}

#[inline(always)]
pub fn failure_count<F: Real>(y: F, n: F, p: F) -> F {
    let odds = (-p.lead() + 1.0) / p.lead();
    let moments = [n.lead() * odds, (n.lead() * odds).sqrt() / p.lead().sqrt(), odds.fma(2.0, 1.0)];
    are_trials(n, p).keep(count([p, n, FAILURES.into()], y, moments, LN_MOST.into()))
}
