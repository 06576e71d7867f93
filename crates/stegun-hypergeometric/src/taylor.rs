//! Taylor steps along a hypergeometric differential equation (DLMF 3.7(ii)).
//!
//! They need no connection formula, so they have no logarithmic cases. They fail where another solution outgrows
//! the one that is followed. To see that, the rounding errors follow too, as a second solution in one word.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::series::*;

/// Enough to cross 200 decades with small parameters, or five with parameters of a hundred.
const MAX_STEPS: u32 = 1024;
/// A step needs about 90 terms at most.
const MAX_STEP_TERMS: u32 = 300;
/// A step goes no more than this share of the way to a singular point.
const STRIDE: f64 = 0.4;
/// Over a step, no solution grows or turns by much more than e^this.
const SWING: f64 = 3.0;
/// The series that starts a path may have this doubt.
const START_DOUBT: f64 = 1e-25;
/// The same with a negative lower parameter, where z^(1 - c) outgrows the series and a late start is better.
const LATE_START_DOUBT: f64 = 1e-20;

/// A solution at the point z, in units of 2^`exponent`.
#[derive(Clone, Copy)]
pub struct Solution<Z: Field> {
    z: Z,
    /// The value, and z times its derivative.
    pair: [Z; 2],
    errors: [Z::Rough; 2],
    exponent: Z::Lanes,
}

bundle!([Z: Field] Solution<Z>, Z::Lanes { z, pair, errors, exponent });

impl<Z: Field> Solution<Z> {
    /// `factor` z^`power` times a series in z, or in 1 / z if `direction` is -1.
    #[inline(always)]
    pub fn of_series(z: Z, series: Partial<Z>, direction: f64, power: Z::Real, factor: Scaled<Z>) -> Self {
        let pair = [series.sum, series.moment.scaled(direction) + series.sum.times(power)];
        let error = series.error();
        let errors = [error + series.sum.reach() * FINE_ROUNDING, error * (series.count + power.size())];
        let solution = Solution {
            z,
            pair: [pair[0] * factor.factor, pair[1] * factor.factor],
            errors: [Z::Rough::of(errors[0]), Z::Rough::of(-errors[1])],
            exponent: series.exponent + factor.exponent,
        };
        solution.normalised()
    }

    #[inline(always)]
    fn normalised(self) -> Self {
        let solution = self;
        outlined!([solution] => {
            let Solution { z, pair, errors, exponent } = solution;
            let shift = binade(pair[0].reach() + pair[1].reach());
            let unit = (-shift).power_of_two();
            Solution {
                z,
                pair: [pair[0].scaled(unit), pair[1].scaled(unit)],
                errors: [errors[0].scaled(unit), errors[1].scaled(unit)],
                exponent: exponent + shift,
            }
        })
    }
}

/// `error`, made larger by `more`.
#[inline(always)]
pub fn grown<Z: Field>(error: Z, more: Z::Lanes) -> Z {
    outlined!([error, more] => {
        let size = error.size();
        size.gt(more * 1e-10).choose(error + error.scaled(more / size), error + more)
    })
}

/// The equation is y'' + (c / z + g / w) y' = upper(0) y / (z w), where w is 1 - z for 2F1, and otherwise 1.
impl<R: Real, const P: usize> Parameters<R, P, 1> {
    #[inline(always)]
    fn g(self) -> R {
        match P {
            0 => 0.0.into(),
            1 => (-1.0).into(),
            _ => self.c - self.a - self.b - 1.0,
        }
    }

    /// The length of a step from z, as a share of |z|.
    #[inline(always)]
    fn stride<Z: Argument<R>>(self, z: Z) -> R::Lanes {
        let equation = self;
        outlined!([equation, z] => {
            let (c, g) = (equation.c, equation.g());
            let lever = if const { P == 2 } { z / (-z + 1.0) } else { z };
            let wave = equation.upper(0.0.into()).size().sqrt() * lever.modulus().sqrt();
            let rate = lever.times(g).plus(c).modulus() + wave + c.size().sqrt();
            if const { P == 2 } {
                let rate = g.size().sqrt().fma(lever.modulus(), rate);
                (rate / SWING).max(lever.modulus().max(1.0) / STRIDE).recip()
            } else {
                (rate / SWING).max(1.0 / STRIDE).recip()
            }
        })
    }

    /// Term k + 2 of a Taylor series, from the two before. The factors depend on the step alone.
    #[inline(always)]
    fn term<Z: Field<Real = R, Lanes = R::Lanes>>(self, k: R::Lanes, factors: [Z; 3], terms: [Z; 2]) -> Z {
        let [pull, drag, more_drag] = factors;
        (terms[0] * pull.times(self.upper(k) / (k + 1.0)) - terms[1] * (drag + more_drag * k)) / (k + 2.0)
    }

    #[inline(always)]
    fn step<Z: Argument<R>>(self, from: Solution<Z>, to: Z) -> Solution<Z> {
        let h = to - from.z;
        let (u, v) = (h / from.z, if const { P == 2 } { h / (-from.z + 1.0) } else { h });
        let factors = [u * v, u.times(self.c) + v.times(self.g()), if const { P == 2 } { u - v } else { u }];
        let (rough, rough_factors) =
            (self.rough(), [factors[0].rough(), factors[1].rough(), factors[2].rough()]);
        let (terms, strays) =
            ([from.pair[0], from.pair[1] * u], [from.errors[0], from.errors[1] * u.rough()]);
        let (_, pair, _, errors, mass, left) = repeat!(
            MAX_STEP_TERMS,
            [
                terms = terms,
                pair = [terms[0] + terms[1], terms[1]],
                strays = strays,
                errors = [strays[0] + strays[1], strays[1]],
                mass = terms[1].reach(),
                left = terms[0].reach() + terms[1].reach(),
            ],
            while left.gt(mass * (FINE_ROUNDING / 64.0))
                | (strays[0].reach() + strays[1].reach()).gt((errors[0].reach() + errors[1].reach()) * 1e-6),
            |k| {
                let (term, stray) = (self.term(k, factors, terms), rough.term(k, rough_factors, strays));
                let pair = [pair[0] + term, pair[1] + term * (k + 2.0)];
                let errors = [errors[0] + stray, errors[1] + stray * (k + 2.0)];
                let left = terms[1].reach() + term.reach();
                ([terms[1], term], pair, [strays[1], stray], errors, mass + term.reach(), left)
            },
        );
        // The weights differ so that the new errors are never a multiple of the solution.
        let (rounding, lever) = (mass.fma(FINE_ROUNDING, left), to / h);
        let errors = [
            grown(errors[0], from.pair[0].reach().fma(FINE_ROUNDING, rounding)),
            grown(errors[1], rounding * 8.0) * lever.rough(),
        ];
        Solution { z: to, pair: [pair[0], pair[1] * lever], errors, exponent: from.exponent }.normalised()
    }

    /// Continues a solution along the straight line to `target`.
    #[inline(always)]
    pub fn follow<Z: Argument<R>>(self, solution: Solution<Z>, target: Z) -> Solution<Z> {
        let equation = self;
        outlined!([equation, solution, target] => {
            // No time is spent on a path that the longer of the first and last strides could not cover.
            let (gap, stride) = (target - solution.z, equation.stride(solution.z).max(equation.stride(target)));
            let reach = stride * f64::from(MAX_STEPS) * target.modulus().max(solution.z.modulus());
            let (solution, gap) = repeat!(
                MAX_STEPS,
                [solution = solution, gap = kept(!gap.modulus().gt(reach), gap)],
                while gap.size().gt(0.0) & solution.errors[0].reach().lt(1e30),
                |_| {
                    let (length, distance) = (equation.stride(solution.z) * solution.z.modulus(), gap.modulus());
                    let to = distance.le(length).choose(target, solution.z + gap / distance * length);
                    (equation.step(solution, to), target - to)
                },
            );
            Solution { pair: kept(gap.size().eq(0.0), solution.pair), ..solution }
        })
    }

    /// The solution that is regular at 0, as far towards `target` as its series is good.
    #[inline(always)]
    pub fn start<Z: Argument<R>>(self, target: Z) -> Solution<Z> {
        let equation = self;
        outlined!([equation, target] => {
            let width = equation.c.size() + 32.0;
            let radius = match P {
                0 => width * width,
                1 => width * 2.0,
                _ => 0.75.into(),
            };
            let first = target.modulus().le(radius).choose(target, target / target.modulus() * radius);
            let allowed = equation.c.lead().lt(0.0).select(LATE_START_DOUBT, START_DOUBT);
            let (z, series, _) = repeat!(
                48,
                [z = first, series = equation.trial(first), cut = R::Lanes::from(0.75)],
                while z.size().gt(0.0) & !series.error().le((series.sum.reach() + series.moment.reach()) * allowed),
                |_| (z * cut, equation.trial(z * cut), (cut * 0.875).max(0.125)),
            );
            Solution::of_series(z, series, 1.0, 0.0.into(), unscaled(1.0.into()))
        })
    }

    /// The value of a solution. Its slope says how large it is beside a zero.
    #[inline(always)]
    pub fn value<Z: Argument<R>>(self, solution: Solution<Z>) -> Estimate<Z> {
        let Solution { z, pair, errors, exponent } = solution;
        let weight = self.stride(z) / SWING;
        let error = errors[1].reach().fma(weight, errors[0].reach());
        Estimate::beside_zero(
            Scaled { factor: pair[0], exponent },
            error,
            pair[1].reach().fma(weight, pair[0].reach()),
        )
    }

    /// The solution that is regular at 0, along the straight line from there.
    #[inline(always)]
    pub fn stepped<Z: Argument<R>>(self, z: Z) -> Estimate<Z> {
        self.value(self.follow(self.start(z), z))
    }
}
