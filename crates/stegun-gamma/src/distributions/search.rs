//! The root of a distribution function whose derivative is not at hand, by secants inside a bracket.

use stegun_math::numbers::*;

use crate::incomplete::quantile::Target;
use crate::incomplete::tail::Tail;

/// Enough for halving, on every other step, to narrow the whole range down to `RESOLUTION`. Six are usual.
const MAX_STEPS: u32 = 170;
/// From this step on, every other one halves the bracket.
const PATIENCE: f64 = 14.0;
/// No step is more than this many times the last, or the scale.
const MAX_GROWTH: f64 = 8.0;
/// Neither the unknown nor a tail's logarithm need be any closer than this.
const RESOLUTION: f64 = 1e-18;

/// A distribution over an unknown whose absolute error is what matters, such as a logarithm.
pub trait Distribution {
    fn tail<F: Real>(parameters: [F; 3], unknown: F) -> Tail<F>;
}

/// Where to search.
#[derive(Clone, Copy)]
pub struct Range<W> {
    pub start: W,
    /// About a standard deviation of the unknown.
    pub scale: W,
    /// A root beyond one of these is put there, and has no derivatives.
    pub limits: [W; 2],
}

bundle!([W: Lanes] Range<W>, W { start, scale, limits });

/// The unknown at which a tail holds the target.
#[inline(always)]
pub fn solve<D: Distribution, F: Real>(parameters: [F; 3], target: Target<F>, range: Range<F::Lanes>) -> F {
    outlined!([parameters, target, range] => {
        let (side, ln_target) = (target.side, target.probability.ln());
        let fixed = [parameters[0].fine(), parameters[1].fine(), parameters[2].fine()];
        let root = search::<D, F::Lanes>(fixed, side, ln_target.fine(), range);
        let mut unknown = F::fixed(root);
        if const { F::DERIVATIVES > 0 } {
            let moving = Dual { value: root, slope: Fine::from(1.0) };
            let constant = [Dual::fixed(fixed[0]), Dual::fixed(fixed[1]), Dual::fixed(fixed[2])];
            let slope = F::fixed(D::tail(constant, moving).ln_probability(side).slope);
            // With the slope at the root, each of Newton's steps makes one more derivative right.
            for _ in 0..F::DERIVATIVES {
                unknown = unknown - (D::tail(parameters, unknown).ln_probability(side) - ln_target) / slope;
            }
        }
        (root.hi.le(range.limits[0]) | root.hi.ge(range.limits[1])).choose(F::fixed(root), unknown)
    })
}

#[inline(always)]
fn search<D: Distribution, W: Lanes>(
    parameters: [Fine<W>; 3],
    side: W,
    ln_target: Fine<W>,
    range: Range<W>,
) -> Fine<W> {
    outlined!([parameters, side, ln_target, range] => {
        let [least, most] = range.limits;
        let scale = range.scale.is_nan().select(1.0, range.scale).min(1.0).max(1e-14);
        let start = range.start.is_nan().select(0.0, range.start).min(most).max(least);
        let (root, _, _, is_done) = repeat!(
            MAX_STEPS,
            [u = Fine::of(start), last = [W::from(NAN); 2], bracket = [Fine::of(least - 1.0), Fine::of(most + 1.0)], is_done = side * 0.0],
            while is_done.eq(0.0),
            |k| {
                let [last_step, last_excess] = last;
                let ln = D::tail(parameters, u).ln_probability(side);
                let excess = ln.hi.is_finite().select((ln - ln_target).hi, ln.hi) * side;
                let is_past = excess.gt(0.0);
                let [low, high] = is_past.choose([bracket[0], u], [u, bracket[1]]);
                let direction = is_past.select(-1.0, 1.0);

                // The first step takes the tail to be a normal one.
                let rate = k.eq(0.0).select(ln_target.hi.fma(-2.0, -0.7).sqrt() / scale, (excess - last_excess) / last_step);
                let longest = last_step.abs().is_nan().select(scale, last_step.abs()).max(scale) * MAX_GROWTH;
                let is_sound = rate.gt(0.0) & rate.lt(INF) & excess.is_finite();
                let step = is_sound.select((excess / rate).abs().min(longest), longest) * direction;
                // A secant's error is about the product of those at its two points.
                let has_converged = is_sound
                    & (excess * last_excess).abs().lt(RESOLUTION * 0.1)
                    & (step * last_step).abs().lt(scale * scale * RESOLUTION);

                let next = u + step;
                let next = next.hi.le(least).choose(Fine::of(least), next.hi.ge(most).choose(Fine::of(most), next));
                let is_closed = low.hi.ge(least) & high.hi.le(most);
                let halves = k.ge(PATIENCE) & (k * 0.5).floor().eq(k * 0.5) & is_closed;
                let stays = has_converged | ((next - low).hi.gt(0.0) & (high - next).hi.gt(0.0) & !halves);
                let next = stays.choose(next, (low + high).scaled(0.5));
                let is_stuck = is_past.select(u.hi - least, most - u.hi).le(0.0);
                let is_here = is_stuck | excess.abs().lt(RESOLUTION * 0.01) | (high - low).hi.lt(RESOLUTION);
                let is_done = excess.is_nan().select(NAN, (is_here | has_converged).select(1.0, 0.0));
                (is_here.choose(u, next), [(next - u).hi, excess], [low, high], is_done)
            },
        );
        is_done.eq(1.0).keep(root)
    })
}
