//! The regularised incomplete beta and gamma functions, their logarithms and their inverses.
//!
//! The gamma distribution is the beta distribution's limit as b grows, so one method serves both.

pub(crate) mod everyday;
mod origin;
pub(crate) mod point;
pub(crate) mod quantile;
mod ratio;
pub(crate) mod start;
pub(crate) mod tail;

use everyday::{beta_key, gamma_key, is_everyday_target};
use point::{Law, Point};
use quantile::{quantile, slope_at_end, with_ends};
use stegun_math::numbers::*;
use tail::{LOWER, Tail, UPPER, tail};

routines! {
    betainc(a, b, x) -> F {
        derivatives: 2,
        region: beta_key(a.lead(), b.lead(), x.lead()),
        value: beta_tail(a, b, x).probability(LOWER),
    }
    betaincc(a, b, x) -> F {
        derivatives: 2,
        region: beta_key(a.lead(), b.lead(), x.lead()),
        value: beta_tail(a, b, x).probability(UPPER),
    }
    log_betainc(a, b, x) -> F {
        derivatives: 2,
        region: beta_key(a.lead(), b.lead(), x.lead()),
        value: beta_tail(a, b, x).ln_probability(LOWER),
    }
    log_betaincc(a, b, x) -> F {
        derivatives: 2,
        region: beta_key(a.lead(), b.lead(), x.lead()),
        value: beta_tail(a, b, x).ln_probability(UPPER),
    }
    log_gammainc(a, x) -> F {
        derivatives: 2,
        region: gamma_key(a.lead(), x.lead()),
        value: ln_gamma_tail(a, x, LOWER),
    }
    log_gammaincc(a, x) -> F {
        derivatives: 2,
        region: gamma_key(a.lead(), x.lead()),
        value: ln_gamma_tail(a, x, UPPER),
    }
    betaincinv(a, b, p) -> F {
        derivatives: 2,
        value: beta_quantile(a, b, LOWER, p),
    }
    betainccinv(a, b, p) -> F {
        derivatives: 2,
        value: beta_quantile(a, b, UPPER, p),
    }
    gammainccinv(a, p) -> F {
        derivatives: 2,
        value: gamma_quantile(a, UPPER, p, 1.0.into()),
    }
    gammainc_curvature_a(a, x) -> F {
        value: F::of(gamma_tail(twice(a), Scaled::of(Field::of(x.lead()))).probability(LOWER).rounded()),
    }
    gammaincinv_curvature_a(a, p) -> F {
        value: F::of(gamma_quantile(twice(a), LOWER, Field::of(p.lead()), 1.0.into()).rounded()),
    }
}

/// An argument in which a second derivative is taken.
#[inline(always)]
fn twice<F: Real>(x: F) -> Dual<Dual<Fine<F::Lanes>>> {
    Real::variable(x.lead(), [F::Lanes::from(1.0); 2])
}

#[inline(always)]
pub(crate) fn beta_tail<F: Real>(a: F, b: F, x: F) -> Tail<F> {
    outlined!([a, b, x] => tail(Law::beta(a, b), Point::of_share(x)))
}

/// It has no limit where a and x are both 0 or both infinite.
#[inline(always)]
pub(crate) fn gamma_tail<F: Real>(a: F, x: Scaled<F>) -> Tail<F> {
    outlined!([a, x] => {
        let (shape, size) = (a.lead(), x.factor.lead());
        let law = Law::gamma((!(shape.eq(size) & (shape.eq(0.0) | shape.eq(INF)))).keep(a));
        tail(law, Point::of_load(law, x))
    })
}

#[inline(always)]
fn ln_gamma_tail<F: Real>(a: F, x: F, side: f64) -> F {
    if const { F::DERIVATIVES > 0 } {
        return gamma_tail(a, Scaled::of(x)).ln_probability(side);
    }
    let quick = F::fixed(everyday::ln_gamma_tail(a.lead(), x.lead(), side.into()));
    let is_rare = quick.lead().is_nan();
    patch!(quick, is_rare, gamma_tail(is_rare.keep(a), Scaled::of(x)).ln_probability(side))
}

#[inline(always)]
pub(crate) fn beta_quantile<F: Real>(a: F, b: F, side: impl Into<F::Lanes>, p: F) -> F {
    let side = side.into();
    outlined!([a, b, side, p] => {
        let (law, [a, b]) = (Law::beta(a, b), [a.lead(), b.lead()]);
        // A collapsed distribution has its quantiles at an end whatever its shapes are.
        let finite = Law { a: law.a, b: law.collapses()[1].choose(1.0.into(), law.b) };
        let point = Point::of_load(finite, quantile(law, side, p));
        // Beside 1, only y has the derivatives to their own precision.
        let (x, y) = (point.x.value(), point.y.value());
        let x = y.lead().lt(0.5).choose(-y + 1.0, x);
        let [start, end] = [[0.0.into(), slope_at_end(a, b) * side], [1.0.into(), slope_at_end(b, a) * side]];
        with_ends(x, p, side.eq(LOWER).choose([start, end], [end, start]), law.is_valid())
    })
}

#[inline(always)]
fn gamma_load<F: Real>(a: F, side: F::Lanes, p: F) -> Scaled<F> {
    if const { F::DERIVATIVES > 0 } {
        return quantile(Law::gamma(a), side, p);
    }
    let (shape, chance, is_quick) = (a.lead(), p.fine(), is_everyday_target(a.fine(), p.fine()));
    let quick = region!(Fine::from(NAN), is_quick, [shape, side, chance] => everyday::gamma_quantile(shape, side, chance));
    patch!(Scaled::of(F::fixed(quick)), !is_quick, quantile(Law::gamma((!is_quick).keep(a)), side, p))
}

/// The quantile of the gamma distribution that has this positive `rate`.
#[inline(always)]
pub(crate) fn gamma_quantile<F: Real>(a: F, side: impl Into<F::Lanes>, p: F, rate: F) -> F {
    let side = side.into();
    outlined!([a, side, p, rate] => {
        let x = (gamma_load(a, side, p) / Scaled::of(rate)).value();
        let start = [0.0.into(), slope_at_end(a.lead(), rate.lead()) * side];
        let end = [INF.into(), side * INF];
        with_ends(x, p, side.eq(LOWER).choose([start, end], [end, start]), a.lead().ge(0.0))
    })
}
