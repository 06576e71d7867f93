//! 2F1 as a series in t, where z = 4t / (1 + t)² maps the unit disc onto the cut plane.
//!
//! F(a, b; c; z) is (1 + t)^2a times a solution of Heun's equation, whose coefficients obey
//! (n + 1) (n + c) g(n + 1) = 2 (2b - c) (n + a) g(n) + (n + 2a - 1) (n + 2a - c) g(n - 1) (DLMF 31.3.3).
//! It needs a third of the terms of Gauss's series or fewer, and has no logarithmic cases.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::series::{head_share, tail_share};

/// The greatest |t|, at which a connection formula is quicker. It is z = -150 or 0.993.
const RADIUS: f64 = 0.85;
/// Enough for parameters of some hundreds, beyond which the terms overflow.
const MAX_TERMS: u32 = 4096;

/// |t|, roughly.
#[inline(always)]
pub fn modulus<R: Real, Z: Argument<R>>(z: Z) -> R::Lanes {
    let w = -z + 1.0;
    let twice_root = ((w.modulus() + w.abscissa()) * 2.0).sqrt();
    z.modulus() / (w.modulus() + twice_root + 1.0)
}

#[inline(always)]
pub fn covers<R: Real, Z: Argument<R>>(z: Z) -> Mask<R::Lanes> {
    modulus(z).lt(RADIUS)
}

/// The recurrence of the terms g(n) t^n.
#[derive(Clone, Copy)]
struct Heun<Z: Field> {
    a: Z::Real,
    c: Z::Real,
    /// 2a - c.
    gap: Z::Real,
    /// 2 (2b - c) t.
    linear: Z,
    square: Z,
}

impl<Z: Field> Heun<Z> {
    #[inline(always)]
    fn rough(self) -> Heun<Z::Rough> {
        let Heun { a, c, gap, linear, square } = self;
        Heun { a: a.rough(), c: c.rough(), gap: gap.rough(), linear: linear.rough(), square: square.rough() }
    }

    /// Terms n and n + 1 from those before, and the same for bounds on them that know no cancellation.
    #[inline(always)]
    fn advance(self, n: Z::Lanes, terms: [Z; 2], bounds: [Z::Lanes; 2]) -> ([Z; 2], [Z::Lanes; 2]) {
        let inverse = ((self.c + n) * (n + 1.0)).recip();
        let near = self.linear.times((self.a + n) * inverse);
        let far = self.square.times((self.a.scaled(2.0) + (n - 1.0)) * (self.gap + n) * inverse);
        let term = terms[1] * near + terms[0] * far;
        let bound = bounds[1].fma(length(near), bounds[0] * length(far));
        (
            [terms[1], term],
            [bounds[1], if const { Z::DERIVATIVES > 0 } { bound.max(term.reach()) } else { bound }],
        )
    }
}

/// No more than the modulus of a complex number, whose `size` would compound into a useless bound.
#[inline(always)]
fn length<Z: Field>(z: Z) -> Z::Lanes {
    if const { size_of::<Z>() == size_of::<Z::Real>() } { z.size() } else { z.size() * 0.75 }
}

/// F(a, b; c; z), where this method `covers` z.
#[inline(always)]
pub fn sum<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, b, c, z] => {
        // With a ≤ b and a + b ≤ c, by Euler's transformation, the coefficients fall in the end.
        let excess = c - a - b;
        let is_unbounded = excess.lead().lt(0.0);
        let [a, b] = is_unbounded.choose([c - a, c - b], [a, b]);
        let [a, b] = b.lead().lt(a.lead()).choose([b, a], [a, b]);
        let w = -z + 1.0;
        let middle = (w.sqrt() + 1.0).scaled(0.5);
        let t = (z / middle.square()).scaled(0.25);
        let logarithm = w.quick_ln().times(is_unbounded.choose(excess, 0.0.into())) - middle.quick_ln().times(a.scaled(2.0));
        let linear = t.times(b.scaled(2.0) - c).scaled(2.0);
        let heun = Heun { a, c, gap: a.scaled(2.0) - c, linear, square: t.square() };

        // The terms may grow again after n passes -c.
        let regrowth = ((b.size() + c.size()) * t.modulus()).fma(4.0, c.size()) / (-t.modulus() + 1.0) + 2.0;
        let (least, one) = (c.lead().lt(0.0).select(regrowth, 0.0), R::Lanes::from(1.0));
        let first = linear.times(a / c);
        let (terms, bounds, head, head_mass, head_count) = repeat!(
            MAX_TERMS,
            [terms = [Z::from(1.0), first], bounds = [one, first.reach()], sum = first + 1.0, mass = first.reach(), n = one],
            while n.lt(least) | matters(terms, n, sum, head_share::<Z>()),
            |k| {
                let (terms, bounds) = heun.advance(k + 1.0, terms, bounds);
                (terms, bounds, sum + terms[1], mass + bounds[1], n + 1.0)
            },
        );
        let (rough, whole) = (heun.rough(), head.rough());
        let carried = head_count * (FINE_ROUNDING / ROUGH_ROUNDING);
        let (_, _, tail, mass, count) = repeat!(
            MAX_TERMS,
            [
                terms = [terms[0].rough(), terms[1].rough()],
                bounds = [bounds[0].fma(carried, terms[0].reach()), bounds[1].fma(carried, terms[1].reach())],
                sum = Z::Rough::from(0.0),
                mass = head_mass * carried,
                n = head_count,
            ],
            while matters(terms, n, whole, tail_share::<Z>()),
            |_| {
                let (terms, bounds) = rough.advance(n, terms, bounds);
                (terms, bounds, sum + terms[1], mass + bounds[1], n + 1.0)
            },
        );
        let sum = count.lt(f64::from(MAX_TERMS)).keep(head + Z::refined(tail));
        let mut estimate = Estimate::new(unscaled(sum), mass * ROUGH_ROUNDING, sum.reach());
        estimate.doubt = (a.size() + excess.size()).fma(quick_ln_error::<Z>(), estimate.doubt);
        estimate.times(logarithm.quick_exponential())
    })
}

const fn quick_ln_error<Z: Field>() -> f64 {
    if Z::DERIVATIVES == 0 { 1e-19 } else { FACTOR_ROUNDING }
}

/// One small term says nothing, as every other one may vanish.
#[inline(always)]
fn matters<Z: Field>(terms: [Z; 2], n: Z::Lanes, sum: Z, share: f64) -> Mask<Z::Lanes> {
    terms[0].scaled(n * 0.25).exceeds(sum, share) | terms[1].scaled(n).exceeds(sum, share)
}
