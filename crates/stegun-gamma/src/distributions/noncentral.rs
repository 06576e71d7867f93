//! The noncentral chi-squared and F distributions.

use stegun_math::numbers::*;

use super::continuous::half_product;
use super::is_positive;
use super::mixture::{Weights, ln_mixture, smaller_tail};
use super::search::{Distribution, Range, solve};
use crate::incomplete::point::{Law, Point};
use crate::incomplete::quantile::{LIMIT, Target, slope_at_end, with_ends};
use crate::incomplete::start::{log, start};
use crate::incomplete::tail::{LOWER, Tail, UPPER, tail};

/// A key under 32, by the side and the length of a mixture's sum.
#[inline(always)]
pub fn length_key<W: Lanes>(mean: W, is_lower: Mask<W>) -> W {
    (mean.sqrt() * 2.0).min(15.0).floor() + is_lower.select(16.0, 0.0)
}

#[inline(always)]
fn mixed_tail<F: Real>(law: Law<F>, mean: F, load: Scaled<F>) -> Tail<F> {
    outlined!([law, mean, load] => {
        let (point, weights) = (Point::of_load(law, load), Weights { mean, offset: 0.0.into() });
        let is_inside = point.is_inside() & is_positive(law.a) & mean.lead().lt(INF);
        let guess = is_inside.keep(load.value().lead().lt(law.a.lead() + mean.lead()).select(LOWER, UPPER));
        let inside = smaller_tail(
            guess,
            #[inline(always)]
            |side| ln_mixture(law, point, weights, side),
        );
        patch!(inside, !is_inside, {
            // At 0 only the first term has a slope.
            let central = tail(law, point);
            let first = Tail { rate: central.rate * F::of((-mean.fine()).exp().hi), ..central };
            let pushed = point.y.factor.lead().gt(0.0).keep(Tail::empty(LOWER.into()));
            mean.lead().eq(INF).choose(pushed, central.rate.reach().is_finite().choose(first, central))
        })
    })
}

/// As in SciPy, df may be 0 or infinite only where nc is.
#[inline(always)]
pub fn noncentral_chi_squared<F: Real>(x: F, df: F, nc: F, side: f64) -> F {
    let [v, shift] = [df.lead(), nc.lead()];
    let is_valid =
        (is_positive(df) & shift.ge(0.0)) | (v.ge(0.0) & shift.eq(0.0)) | (v.eq(INF) & shift.eq(INF));
    let law = Law::gamma(is_valid.keep(df.scaled(0.5)));
    is_valid.keep(mixed_tail(law, nc.scaled(0.5), half_product(x, 1.0.into())).probability(side))
}

#[inline(always)]
fn is_valid<F: Real>(dfn: F, dfd: F, nc: F) -> Mask<F::Lanes> {
    is_positive(dfn) & dfd.lead().gt(0.0) & nc.lead().ge(0.0)
}

#[inline(always)]
pub fn noncentral_f<F: Real>(dfn: F, dfd: F, nc: F, f: F, side: f64) -> F {
    let (law, is_valid) = (Law { a: dfn.scaled(0.5), b: dfd.scaled(0.5) }, is_valid(dfn, dfd, nc));
    is_valid.keep(mixed_tail(is_valid.keep(law), nc.scaled(0.5), half_product(dfn, f)).probability(side))
}

/// The unknown is the logarithm of the load, and the parameters are the shapes and the weights' mean.
struct Mixed;

impl Distribution for Mixed {
    #[inline(always)]
    fn tail<F: Real>([a, b, mean]: [F; 3], unknown: F) -> Tail<F> {
        mixed_tail(Law { a, b }, mean, unknown.exponential())
    }
}

/// The quantile, as twice the load over `divisor`.
#[inline(always)]
pub fn noncentral_quantile<F: Real>(dfn: F, dfd: F, nc: F, p: F, divisor: F) -> F {
    outlined!([dfn, dfd, nc, p, divisor] => {
        let is_valid = is_valid(dfn, dfd, nc) & nc.lead().lt(INF);
        let ([a, b, mean], target) = ([dfn.scaled(0.5), dfd.scaled(0.5), nc.scaled(0.5)], is_valid.keep(Target::new(LOWER, p)));
        // A multiple of a central variable has the same first two moments (Patnaik 1949).
        let multiple = mean.lead() / (a.lead() + mean.lead()) + 1.0;
        let central = Law { a: Fine::of((a.lead() + mean.lead()) / multiple), b: b.fine() };
        let aim = Target { side: target.side, probability: target.probability.fine() };
        let range = Range {
            start: start(central, aim, log(aim.probability.hi)).min(700.0).max(-700.0) + log(multiple),
            scale: (central.a.hi.recip() + b.lead().recip()).sqrt(),
            limits: [(-LIMIT).into(), LIMIT.into()],
        };
        let load = solve::<Mixed, F>([a, b, mean], target, range).exponential();
        let slope = slope_at_end(a.lead(), (-mean.fine()).exp().hi * divisor.lead() * 0.5);
        let ends = [[0.0.into(), slope], [INF.into(), INF.into()]];
        with_ends((load / half_product(divisor, 1.0.into())).value(), p, ends, is_valid)
    })
}
