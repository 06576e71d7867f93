//! The point at which a tail of a beta or gamma distribution holds a given probability.
//!
//! The unknown is s, the logarithm of the load. The logarithm of either tail is concave in it.

use stegun_math::families::normal::{ndtri, ndtri_slope};
use stegun_math::numbers::*;

use super::point::{Law, Point};
use super::start::start;
use super::tail::{LOWER, tail};

/// Past this s in size, every quantile has underflowed or overflowed.
pub const LIMIT: f64 = 4000.0;
/// From this size of both shapes, s is normal to the last place.
pub const NORMAL_SHAPE: f64 = 1e20;
/// Enough to halve the whole range down to the last place. Two steps are usual.
const MAX_STEPS: u32 = 80;
/// A step has the fourth order, so one under this share of the scale on which the slope changes is the last.
const LAST_STEP: f64 = 1e-4;
/// A tail's logarithm is not known any closer than this.
const NOISE: f64 = 1e-19;
/// Below this logarithm of a tail, the curvature may be lost, and halving the bracket is quicker.
const FAR_OUT: f64 = -1e6;

/// A probability on one side, turned so that it is at most 1/2.
#[derive(Clone, Copy)]
pub struct Target<F: Real> {
    pub side: F::Lanes,
    pub probability: F,
}

bundle!([F: Real] Target<F>, F::Lanes { side, probability });

impl<F: Real> Target<F> {
    /// It is NaN unless the probability is strictly between 0 and 1.
    #[inline(always)]
    pub fn new(side: impl Into<F::Lanes>, probability: F) -> Self {
        let side = side.into();
        outlined!([side, probability] => {
            let other = Target { side: -side, probability: -probability + 1.0 };
            let target = probability.lead().gt(0.5).choose(other, Target { side, probability });
            target.probability.lead().gt(0.0).keep(target)
        })
    }

    /// The standard normal quantile.
    #[inline(always)]
    pub fn score(self) -> F::Lanes {
        let p = self.probability.lead();
        outlined!([p] => ndtri(p)) * self.side
    }
}

/// `inside`, or for a p of 0 or 1, the quantile and its slope that `ends` has for that. NaN unless `is_valid`.
#[inline(always)]
pub fn with_ends<F: Real>(inside: F, p: F, ends: [[F::Lanes; 2]; 2], is_valid: Mask<F::Lanes>) -> F {
    let [value, slope] = p.lead().eq(0.0).choose(ends[0], ends[1]);
    is_valid.keep(patch!(inside, p.lead().eq(0.0) | p.lead().eq(1.0), p.tangent(value, slope)))
}

/// The slope of a quantile at an end where the tail is (`rate` times the distance)^`shape`.
#[inline(always)]
pub fn slope_at_end<W: Lanes>(shape: W, rate: W) -> W {
    shape.eq(1.0).select(rate.recip(), shape.lt(1.0).select(0.0, INF))
}

/// The load at which the tail on this side is p.
#[inline(always)]
pub fn quantile<F: Real>(law: Law<F>, side: impl Into<F::Lanes>, p: F) -> Scaled<F> {
    let target = Target::new(side, p);
    outlined!([law, target] => {
        let ([low, high], least) = (law.collapses(), law.a.lead().min(law.b.lead()));
        let is_valid = law.is_valid() & target.side.is_finite();
        let is_open = is_valid & !low & !high;
        let is_normal = is_open & least.ge(NORMAL_SHAPE);
        let (fixed, ln_target) = (Law { a: law.a.fine(), b: law.b.fine() }, target.probability.ln());
        let aim = Target { side: target.side, probability: target.probability.fine() };
        let root = search((is_open & !is_normal).keep(fixed), aim, ln_target.fine());
        let s = implicit(
            root,
            #[inline(always)]
            |s: F| {
                let (ln, slope) = local(law, target.side, s);
                (ln - ln_target) / slope
            },
        );
        let s = patch!(s, is_normal, {
            let p = target.probability;
            let z = p.tangent(target.score(), ndtri_slope(p.lead()) * target.side);
            law.a.ln() + z * (law.a.recip() + law.is_gamma().choose(0.0.into(), law.b.recip())).sqrt()
        });
        let end = F::of(low.select(-LIMIT, high.select(LIMIT, root.hi)));
        is_valid.keep((!is_open | root.size().ge(LIMIT)).choose(end, s)).exponential()
    })
}

/// The logarithm of the tail on this side, and its derivative in s.
#[inline(always)]
fn local<F: Real>(law: Law<F>, side: F::Lanes, s: F) -> (F, F) {
    outlined!([law, side, s] => {
        let [ln, rate] = tail(law, Point::of_load(law, s.exponential())).toward(side);
        (ln, rate.times_sign(side))
    })
}

/// Steps of the fourth order inside a bracket, which is halved where they fail.
#[inline(always)]
fn search<W: Lanes>(law: Law<Fine<W>>, target: Target<Fine<W>>, ln_target: Fine<W>) -> Fine<W> {
    outlined!([law, target, ln_target] => {
        let first = start(law, target, ln_target.hi).min(LIMIT).max(-LIMIT);
        let (s, _, is_done) = repeat!(
            MAX_STEPS,
            [s = Fine::of(first), bracket = [W::from(-LIMIT), W::from(LIMIT)], is_done = first * 0.0],
            while is_done.eq(0.0),
            |_| {
                let (ln, slope) = local(law, target.side, s);
                let shortfall = ln.hi.is_finite().select((ln_target - ln).hi, INF);
                let rises = !(shortfall.gt(0.0) ^ target.side.eq(LOWER));
                let [low, high] = rises.choose([s.hi, bracket[1]], [bracket[0], s.hi]);
                let [step, size] = step(law, s.hi, shortfall / slope.hi, slope.hi);
                let is_noise = shortfall.abs().lt(NOISE);
                let next = is_noise.choose(s, s + step);
                let next = next.size().gt(LIMIT).choose(Fine::of(W::from(LIMIT).copysign(next.hi)), next);
                let is_done = is_noise | size.lt(LAST_STEP) | low.eq(high);
                let stays = is_done | (next.hi.gt(low) & next.hi.lt(high) & ln.hi.gt(FAR_OUT));
                let is_first_at_limit = next.size().eq(LIMIT) & (next.hi.eq(low) | next.hi.eq(high)) & step.abs().gt(1.0);
                let next = (stays | is_first_at_limit).choose(next, Fine::of((low + high) * 0.5));
                (low.eq(high).choose(s, next), [low, high], is_done.select(1.0, 0.0))
            },
        );
        is_done.eq(1.0).keep(s)
    })
}

/// Improves Newton's step on a tail's logarithm, and gives its size on the scale of the curvature.
///
/// It fits an exponential, as the logarithm is one far out in a light tail, and a line in a heavy one.
#[inline(always)]
fn step<W: Lanes>(law: Law<Fine<W>>, s: W, newton: W, slope: W) -> [W; 2] {
    let (a, b, load) = (law.a.hi, law.b.hi, Rough { word: s }.exp().word.min(W::MAX));
    let (x, y) = ((b / load + 1.0).recip(), (load / b + 1.0).recip());
    let mean = x.gt(0.5).select(b * x, load * y);
    // The second and third derivatives, over the first, are `bend` and `bend² - twist`.
    let bend = a.fma(y, -mean) - slope;
    let twist = slope.fma(bend, a.fma(x, mean) * y);
    let growth = bend * newton;
    let damping = Rough { word: growth.max(-0.9) }.ln_1p().word / growth.max(-0.9);
    let correction = (twist * newton * newton / 6.0).min(0.1).max(-0.1);
    let size = newton.abs() * (bend.abs() + twist.abs().sqrt() + 1.0);
    [newton * growth.eq(0.0).select(1.0, damping) * (correction + 1.0), size]
}
