//! The noncentral t distribution, of (Z + nc) / S, where df S² is chi-squared.
//!
//! For a t with the sign of nc, each tail is a sum of two Poisson mixtures (Lenth 1989). On the other side of 0
//! those would cancel, and the tail is integrated over S.

use core::f64::consts::FRAC_1_SQRT_2;

use stegun_math::families::normal::erfcx;
use stegun_math::numbers::*;

use super::continuous::{half_product, law_of_square};
use super::mixture::{Weights, ln_mixture, smaller_tail};
use super::noncentral::length_key;
use super::search::{Distribution, Range, solve};
use crate::coefficients::NORMAL_PEAK;
use crate::incomplete::point::{Law, Point};
use crate::incomplete::quantile::{Target, with_ends};
use crate::incomplete::start::log;
use crate::incomplete::tail::{LOWER, Tail, UPPER};
use crate::weight::{ln_peak, quick_ln};

/// Under this t in size, the integral serves for both signs.
const TINY: f64 = 1e-100;
/// From this df, S is as good as 1 wherever the integral does not underflow.
const NORMAL_DF: f64 = 1e25;
/// Enough nodes on each side for a df down to 1e-100.
const MAX_NODES: u32 = 3000;
/// The share by which the nodes have spread at the integrand's knee.
const SPREAD: f64 = 1.0 / 32.0;
/// The inverse hyperbolic sine of the largest float.
const LIMIT: f64 = 710.4758600739439;

/// The normal upper tail at z, times e^(z²/2).
struct ScaledTail;

impl Function for ScaledTail {
    #[inline(always)]
    fn value<W: Lanes>(z: Fine<W>) -> Fine<W> {
        outlined!([z] => Fine::of(erfcx(z.hi * FRAC_1_SQRT_2) * 0.5))
    }

    #[inline(always)]
    fn slope<F: Real>(z: F, y: F) -> F {
        z * y - F::constant(&NORMAL_PEAK)
    }
}

#[inline(always)]
pub fn noncentral_t_key<W: Lanes>(df: W, nc: W, t: W) -> W {
    (nc * t).lt(0.0).select(df.sqrt().min(15.0) + 32.0, length_key(nc * nc * 0.5, t.abs().lt(nc.abs())))
}

#[inline(always)]
pub fn noncentral_t<F: Real>(df: F, nc: F, t: F) -> Tail<F> {
    outlined!([df, nc, t] => {
        let is_finite = df.lead().gt(0.0) & nc.lead().is_finite() & t.lead().is_finite();
        let sign = F::Lanes::from(1.0).copysign(nc.lead().eq(0.0).select(t.lead(), nc.lead()));
        let (shift, along) = (nc.scaled(sign), t.scaled(sign));
        let tail = region!(Tail::empty(NAN.into()), is_finite & along.lead().gt(TINY), [df, shift, along] => by_mixtures(df, shift, along));
        let tail = region!(tail, is_finite & along.lead().le(TINY), [df, shift, along] => {
            Tail { side: LOWER.into(), ln: ln_integral(df, shift, -along), rate: 0.0.into() }
        });
        let tail = is_finite.choose(Tail { side: tail.side * sign, ..tail }, Tail::empty(-F::Lanes::from(1.0).copysign(t.lead())));
        (is_finite | (df.lead().gt(0.0) & t.size().eq(INF))).keep(tail)
    })
}

/// For a positive t and an nc that is not negative.
#[inline(always)]
fn by_mixtures<F: Real>(df: F, nc: F, t: F) -> Tail<F> {
    let (law, mean) = (law_of_square(df), nc.square().scaled(0.5));
    let point = Point::of_load(law, half_product(t, t));
    let guess = t.lead().is_finite().keep(t.lead().lt(nc.lead()).select(LOWER, UPPER));
    // Under an infinite df, t² may overflow.
    let beyond = Tail::empty(UPPER.into());
    let tail = smaller_tail(
        guess,
        #[inline(always)]
        |side| ln_tail(law, point, [nc, mean], side),
    );
    point.y.factor.lead().eq(0.0).choose(beyond, tail)
}

#[inline(always)]
fn ln_tail<F: Real>(law: Law<F>, point: Point<F>, [nc, mean]: [F; 2], side: F::Lanes) -> F {
    outlined!([law, point, nc, mean, side] => {
        let even = ln_mixture(law, point, Weights { mean, offset: 0.0.into() }, side);
        let odd = ln_mixture(Law { a: 1.0.into(), ..law }, point, Weights { mean, offset: 0.5.into() }, side);
        // The lower tail also has the chance of a negative value.
        let negative = side.eq(LOWER).choose(nc.apply::<ScaledTail>().scaled(2.0), 0.0.into());
        let unit = F::of(side.eq(LOWER).select(even.lead().max(-mean.lead()), even.lead()).max(odd.lead()));
        let sum = (even - unit).exp() + (odd - unit).exp() * (nc * F::from(0.5).sqrt());
        let sum = patch!(sum, side.eq(LOWER), sum + negative * (-mean - unit).exp());
        unit.lead().lt(-1e15).choose(unit, unit + quick_ln(Scaled::of(sum.scaled(0.5))))
    })
}

/// The logarithm of the mean over S of the normal upper tail at `shift` + t S, by the trapezoid rule in ln S.
///
/// The integrand is log-concave. Toward S = 0 it is only a power, so there the nodes spread exponentially.
#[inline(always)]
fn ln_integral<F: Real>(df: F, shift: F, t: F) -> F {
    let a = df.lead().gt(NORMAL_DF).choose(NORMAL_DF.into(), df).scaled(0.5);
    let shift = shift.lead().gt(1e6).choose(1e6.into(), shift);
    // The knee is the root of (df + t²) S² + t shift S = df + 1, with t taken out where it is large.
    let (v, unit) = (a.lead() * 2.0, t.lead().max(1.0));
    let (slope, linear) = (t.lead() / unit, t.lead() / unit * (shift.lead() + 0.5) * 0.5);
    let root = linear.fma(linear, slope.fma(slope, v / unit / unit) * (v + 1.0)).sqrt();
    let knee = log((v + 1.0) / (linear + root)) - log(unit);
    // The rule's error is about |Γ(a + iπ / step)| / Γ(a).
    let step = a.lead().fma(100.0, 1000.0).sqrt().recip() * PI.value();
    let (ln_unit, _) = node([a, shift, t], Fine::of(knee));
    let ln_unit = ln_unit.fine();

    let (_, _, sum) = repeat!(2, [direction = F::Lanes::from(1.0), first = F::Lanes::from(0.0), sum = F::from(0.0)], while step.gt(0.0), |_| {
        let (term, sum) = repeat!(MAX_NODES, [term = F::from(1.0), sum = sum], while term.exceeds(sum, F::TOLERANCE * 0.1) | sum.size().eq(0.0), |k| {
            let along = Fine::of(step) * (k + first) * direction;
            let lag = (-along).exp_m1().scaled(SPREAD);
            let (ln, factor) = node([a, shift, t], along - lag + knee);
            let term = (ln - F::fixed(ln_unit)).exp() * factor * F::fixed(lag + (1.0 + SPREAD));
            (term, sum + term)
        });
        (-direction, first + 1.0, (!term.exceeds(sum, F::TOLERANCE)).keep(sum))
    });
    let ln = F::fixed(ln_unit) + ln_peak(a) + quick_ln(Scaled::of(sum) * Scaled::of(a) * F::of(step * 2.0));
    ln_unit.hi.lt(-1e6).choose(F::fixed(ln_unit), ln)
}

/// The integrand at this ln S, as a logarithm and a factor, without the density's value at its peak.
#[inline(always)]
fn node<F: Real>(parameters: [F; 3], ln_s: Fine<F::Lanes>) -> (F, F) {
    outlined!([parameters, ln_s] => {
        let ([a, shift, t], s) = (parameters, ln_s.exponential());
        let excess = patch!(s.value().square() - 1.0, ln_s.size().lt(1e-4), ln_s.scaled(2.0).exp_m1());
        let z = shift + (Scaled { factor: F::fixed(s.factor), exponent: s.exponent } * t.scaled(0.25)).value().scaled(4.0);
        (a * F::fixed(ln_s.scaled(2.0) - excess) - z.square().scaled(0.5), z.apply::<ScaledTail>())
    })
}

/// The unknown is the inverse hyperbolic sine of t, and the parameters are df and nc.
struct Student;

impl Distribution for Student {
    #[inline(always)]
    fn tail<F: Real>([df, nc, _]: [F; 3], unknown: F) -> Tail<F> {
        noncentral_t(df, nc, sinh(unknown))
    }
}

#[inline(always)]
fn sinh<F: Real>(u: F) -> F {
    outlined!([u] => {
        let growth = u.abs().scaled(0.5).exp_m1();
        let half = (growth + growth / (growth + 1.0)).scaled(0.5);
        (half * (growth + 1.0 + (growth + 1.0).recip())).times_sign(u.lead())
    })
}

#[inline(always)]
pub fn noncentral_t_quantile<F: Real>(df: F, nc: F, p: F) -> F {
    let is_valid = df.lead().gt(0.0) & nc.lead().is_finite();
    let (target, shift) = (is_valid.keep(Target::new(LOWER, p)), nc.lead());
    // Z - t S is nearly normal, and the variance of S is about 1 / 2df.
    let (z, variance) = (target.score(), (df.lead() * 2.0).recip());
    let leading = (z * z).fma(-variance, 1.0).max(0.25);
    let deviation = (shift * shift).fma(variance, leading).sqrt();
    let t = z.fma(deviation, shift) / leading;
    let radius = t.fma(t, 1.0).sqrt();
    let range = Range {
        start: log(t.abs() + radius).copysign(t),
        scale: (t * t).fma(variance, 1.0).sqrt() / radius,
        limits: [(-LIMIT).into(), LIMIT.into()],
    };
    let u = solve::<Student, F>([df, nc, nc], target, range);
    let t = u.size().ge(LIMIT).choose(F::of(u.lead() * INF), sinh(u));
    with_ends(t, p, [[(-INF).into(), INF.into()], [INF.into(), INF.into()]], is_valid)
}
