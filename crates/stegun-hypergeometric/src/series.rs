//! Hypergeometric series (DLMF 16.2.1), summed in two words for as long as the terms can cancel.

use core::f64::consts::E;

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;

/// The most terms of a series.
pub const MAX_TERMS: u32 = 1 << 16;
/// The most terms of one that may be tried at many points.
const TRIAL_TERMS: f64 = 4096.0;
/// Below this lower parameter, terms can fall out of range and then grow back, so they start high.
const DEEP: f64 = -100.0;
/// Below this one, even that is not enough.
const TOO_DEEP: f64 = -1100.0;
/// Where those terms start.
const HEADROOM: f64 = 750.0;

/// The share of a sum below which a term, times its index, needs only one word.
pub const fn head_share<Z: Field>() -> f64 {
    if Z::DERIVATIVES == 0 { 0.25 } else { 1e-8 }
}

/// The share below which it is dropped.
pub const fn tail_share<Z: Field>() -> f64 {
    if Z::DERIVATIVES == 0 { 1e-16 } else { 1e-23 }
}

/// The parameters of pFq: the first `P` of a and b above, and c below if `Q` is 1.
#[derive(Clone, Copy)]
pub struct Parameters<R, const P: usize, const Q: usize> {
    pub a: R,
    pub b: R,
    pub c: R,
}

bundle!([R: Real, const P: usize, const Q: usize] Parameters<R, P, Q>, R::Lanes { a, b, c });

/// The first terms of a series, in units of 2^`exponent`.
#[derive(Clone, Copy)]
pub struct Partial<Z: Field> {
    pub term: Z,
    pub sum: Z,
    /// The sum of the terms times their indices, which is z times the derivative.
    pub moment: Z,
    /// The sum of the sizes of the terms after the first.
    pub mass: Z::Lanes,
    /// The number of terms.
    pub count: Z::Lanes,
    pub exponent: Z::Lanes,
}

bundle!([Z: Field] Partial<Z>, Z::Lanes { term, sum, moment, mass, count, exponent });

#[inline(always)]
pub fn limit_series<R: Real>(c: R) -> Parameters<R, 0, 1> {
    Parameters { a: 1.0.into(), b: 1.0.into(), c }
}

#[inline(always)]
pub fn kummer_series<R: Real>(a: R, c: R) -> Parameters<R, 1, 1> {
    Parameters { a, b: 1.0.into(), c }
}

#[inline(always)]
pub fn gauss_series<R: Real>(a: R, b: R, c: R) -> Parameters<R, 2, 1> {
    Parameters { a, b, c }
}

/// 2F0, which is summed up to its least term.
#[inline(always)]
pub fn divergent_series<R: Real>(a: R, b: R) -> Parameters<R, 2, 0> {
    Parameters { a, b, c: 1.0.into() }
}

impl<R: Real, const P: usize, const Q: usize> Parameters<R, P, Q> {
    #[inline(always)]
    pub fn rough(self) -> Parameters<R::RoughReal, P, Q> {
        Parameters { a: self.a.rough(), b: self.b.rough(), c: self.c.rough() }
    }

    /// The product of the upper parameters, each plus k.
    #[inline(always)]
    pub fn upper(self, k: R::Lanes) -> R {
        match P {
            0 => 1.0.into(),
            1 => self.a + k,
            _ => (self.a + k) * (self.b + k),
        }
    }

    /// Term k + 1 over term k.
    #[inline(always)]
    fn ratio<Z: Field<Real = R, Lanes = R::Lanes>>(self, k: R::Lanes, z: Z) -> Z {
        z.times(if const { Q == 0 } {
            self.upper(k) / (k + 1.0)
        } else {
            self.upper(k) / ((self.c + k) * (k + 1.0))
        })
    }

    /// The degree of the series, which is infinite unless it is a polynomial.
    #[inline(always)]
    pub fn degree(self) -> R::Lanes {
        match P {
            0 => INF.into(),
            1 => degree(self.a),
            _ => degree(self.a).min(degree(self.b)),
        }
    }

    /// The index past which small terms do not grow again, and the last index, at an argument of this modulus.
    /// The first is NaN if the series is of no use there.
    #[inline(always)]
    pub fn span(self, modulus: R::Lanes) -> [R::Lanes; 2] {
        span::<_, P, Q>([self.a.lead(), self.b.lead(), self.c.lead()], self.degree(), modulus)
    }

    /// The terms that need two words: all of them, and their moment too, if the sum is to be `PRECISE`.
    #[inline(always)]
    fn head<Z: Argument<R>, const PRECISE: bool>(self, z: Z, [least, last]: [R::Lanes; 2]) -> Partial<Z> {
        let lift = self.c.lead().lt(DEEP).select(HEADROOM, 0.0);
        let (first, ceiling) =
            (least.is_nan().select(NAN, lift.power_of_two()), (lift + 100.0).power_of_two());
        let (term, zero) = (Z::of(first), R::Lanes::from(0.0));
        let start =
            Partial { term, sum: term, moment: 0.0.into(), mass: zero, count: zero + 1.0, exponent: -lift };
        let (partial,) = repeat!(
            MAX_TERMS,
            [it = start],
            while {
                let weighted = it.term.scaled(it.count);
                let matters = if const { PRECISE } {
                    weighted.exceeds(it.sum, FINE_ROUNDING) | weighted.exceeds(it.moment, FINE_ROUNDING)
                } else {
                    weighted.exceeds(it.sum, head_share::<Z>())
                };
                it.count.le(last) & (matters | (it.count.le(least) & it.term.reach().gt(0.0)))
            },
            |k| {
                let term = it.term * self.ratio(k, z);
                let moment = if const { PRECISE } { it.moment + term * it.count } else { it.moment };
                let (sum, mass) = (it.sum + term, it.mass + term.reach());
                let it = Partial { term, sum, moment, mass, count: it.count + 1.0, exponent: it.exponent };
                (patch!(it, mass.gt(ceiling), it.lowered(binade(mass) - lift)),)
            },
        );
        partial.count.le(f64::from(MAX_TERMS)).keep(partial)
    }

    /// The whole series in two words, with its moment.
    #[inline(always)]
    pub fn precise<Z: Argument<R>>(self, z: Z) -> Partial<Z> {
        self.up_to(z, INF.into())
    }

    /// The same, with a NaN error if it is long. It bounds the time of a search for a point where the series is good.
    #[inline(always)]
    pub fn trial<Z: Argument<R>>(self, z: Z) -> Partial<Z> {
        let partial = self.up_to(z, TRIAL_TERMS.into());
        Partial { mass: partial.count.le(TRIAL_TERMS).select(partial.mass, NAN), ..partial }
    }

    /// The series in two words, up to the term whose index is `end`.
    #[inline(always)]
    pub fn up_to<Z: Argument<R>>(self, z: Z, end: R::Lanes) -> Partial<Z> {
        let series = self;
        outlined!([series, z, end] => {
            let [least, last] = series.span(z.modulus());
            let partial = series.head::<Z, true>(z, [least.min(end), last.min(end)]);
            let has_ended = partial.count.gt(series.degree().min(end));
            Partial { term: has_ended.choose(0.0.into(), partial.term), ..partial }
        })
    }

    /// The sum, to about one word.
    #[inline(always)]
    pub fn sum<Z: Argument<R>>(self, z: Z) -> Estimate<Z> {
        let series = self;
        outlined!([series, z] => {
            let [least, last] = series.span(z.modulus());
            let head = series.head::<Z, false>(z, [least, last]);
            let (rough, z, whole) = (series.rough(), z.rough(), head.sum.rough());
            let (term, tail, mass, count) = repeat!(
                MAX_TERMS,
                [term = head.term.rough(), tail = Z::Rough::from(0.0), mass = R::Lanes::from(0.0), count = head.count],
                while count.le(last) & term.scaled(count).exceeds(whole, tail_share::<Z>()),
                |_| {
                    let term = term * rough.ratio(count - 1.0, z);
                    (term, tail + term, mass + term.reach(), count + 1.0)
                },
            );
            let dropped = count.gt(series.degree()).select(0.0, term.reach() * count);
            let error = head.rounding() + mass * ROUGH_ROUNDING + dropped;
            let factor = head.sum + Z::refined(tail);
            Estimate::new(Scaled { factor, exponent: head.exponent }, error, factor.reach())
        })
    }
}

/// For a negative lower parameter, a number whose powers bound the terms from index -c / 2 on, but for the one
/// small divisor. It follows from k! / |(c)_k| < 2^k and k! > (k / e)^k.
#[inline(always)]
fn late_ratio<W: Lanes, const P: usize>(a: W, b: W, c: W, modulus: W) -> W {
    let inverse = (c.abs() * 0.5).recip();
    let first = if const { P > 0 } { a.abs().fma(inverse, 1.0) } else { inverse };
    let second = if const { P > 1 } { b.abs().fma(inverse, 1.0) } else { inverse };
    modulus * first * second * (2.0 * E * E)
}

/// [`Parameters::span`], which is the same for every kind of number.
#[inline(always)]
fn span<W: Lanes, const P: usize, const Q: usize>([a, b, c]: [W; 3], degree: W, modulus: W) -> [W; 2] {
    outlined!([a, b, c, degree, modulus] => {
        let c = patch!(c, c.lt(4.0 * DEEP), late_ratio::<W, P>(a, b, c, modulus).lt(0.5).select(c * -0.5, c));
        let (least, last) = match (P, Q) {
            (0, _) => (-c + 1.0, degree),
            (1, _) => (modulus - c + 1.0, degree),
            (_, 1) => {
                let least = a.abs().max(b.abs()).fma(modulus, -c) / (-modulus + 1.0) + 1.0;
                (modulus.lt(1.0).select(least, INF), degree)
            }
            _ => {
                // The terms fall between the roots of (a + k) (b + k) |z| = k + 1.
                let far = modulus.recip().min(1e150);
                let middle = (far - a - b) * 0.5;
                let last = middle + middle.fma(middle, far - a * b).sqrt();
                let first = last.gt(0.0).select(((a * b - far) / last).max(-a).max(-b) + 1.0, NAN);
                degree.lt(INF).choose((degree, degree), (first, last))
            }
        };
        let least = least.min(last);
        let is_too_deep = c.lt(TOO_DEEP) & (last * 2.0 + c).gt(0.0);
        let is_too_long = least.gt(f64::from(MAX_TERMS)) & modulus.gt(1e-3);
        [(is_too_deep | is_too_long).select(NAN, least), last]
    })
}

impl<Z: Field> Partial<Z> {
    #[inline(always)]
    fn lowered(self, shift: Z::Lanes) -> Self {
        let unit = (-shift).power_of_two();
        Partial {
            term: self.term.scaled(unit),
            sum: self.sum.scaled(unit),
            moment: self.moment.scaled(unit),
            mass: self.mass * unit,
            count: self.count,
            exponent: self.exponent + shift,
        }
    }

    #[inline(always)]
    fn rounding(self) -> Z::Lanes {
        self.mass * self.count * FINE_ROUNDING
    }

    /// The error of the sum, if no more terms are added.
    #[inline(always)]
    pub fn error(self) -> Z::Lanes {
        self.term.reach().fma(self.count, self.rounding())
    }

    #[inline(always)]
    pub fn estimate(self) -> Estimate<Z> {
        Estimate::new(Scaled { factor: self.sum, exponent: self.exponent }, self.error(), self.sum.reach())
    }
}
