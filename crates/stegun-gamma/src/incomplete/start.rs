//! A first guess at the logarithm of a quantile's load.

use stegun_math::numbers::*;

use super::point::Law;
use super::quantile::{NORMAL_SHAPE, Target};
use super::tail::LOWER;
use crate::weight::ln_peak;

/// Where a power law's logarithmic error is under e^this, it is the better guess.
const POWER_LAW_HOLDS: f64 = -1.2;

#[inline(always)]
pub fn log<W: Lanes>(x: W) -> W {
    outlined!([x] => ln(x))
}

/// The cube root of the F ratio is nearly normal (Paulson 1942), and near either end a tail is a power of the odds.
#[inline(always)]
pub fn start<W: Lanes>(law: Law<Fine<W>>, target: Target<Fine<W>>, ln_target: W) -> W {
    outlined!([law, target, ln_target] => {
        let is_student = law.a.hi.eq(0.5) & law.b.hi.ge(1.0) & law.b.hi.lt(NORMAL_SHAPE);
        let near = patch!(W::from(NAN), is_student, student_guess(law.b.hi, target));
        patch!(near, near.is_nan() & !law.a.hi.is_nan(), guess(law, target, ln_target))
    })
}

/// The load is half the square of Student's t, and w² = (df - 1/2) ln(1 + t² / df) is nearly that of a normal
/// variable (Hill 1970). It is NaN where the correction to that is large.
#[inline(always)]
fn student_guess<W: Lanes>(b: W, target: Target<Fine<W>>) -> W {
    let (p, reduced) = (target.probability.hi, b.fma(2.0, -0.5));
    let half = target.side.eq(LOWER).select(p.fma(-0.5, 0.5), p * 0.5);
    let (z, scale) =
        (Target { side: target.side, probability: Fine::of(half) }.score(), reduced * reduced * 48.0);
    let mut square = z * z;
    for _ in 0..3 {
        let second = polynomial(square, &[85.5, 24.0, 3.3, 0.4]) / (square * square).fma(0.8, scale + 100.0);
        let w = z / ((square + 3.0 - second) / scale + 1.0);
        square = w * w;
    }
    let odds = Rough { word: square / reduced }.exp_m1().word;
    (half.lt(0.5 - 1e-9) & (z * z * 12.0).lt(scale)).keep(log(b * odds))
}

#[inline(always)]
fn guess<W: Lanes>(law: Law<Fine<W>>, target: Target<Fine<W>>, ln_target: W) -> W {
    let (a, b, is_gamma) = (law.a.hi, law.b.hi, law.is_gamma());
    let (ln_a, z) = (log(a), target.score());
    let (spread_a, spread_b) = ((a * 9.0).recip(), (b * 9.0).recip());
    let (centre_a, centre_b) = (-spread_a + 1.0, -spread_b + 1.0);
    let leading = centre_b.fma(centre_b, -(z * z * spread_b));
    let variance = (centre_a * centre_a).fma(spread_b, leading * spread_a);
    let cube_root = z.fma(variance.sqrt(), centre_a * centre_b) / leading;
    let normal = log(cube_root).fma(3.0, ln_a);

    let ln_other = log(-target.probability.hi + 1.0);
    let [ln_lower, ln_upper] = target.side.eq(LOWER).choose([ln_target, ln_other], [ln_other, ln_target]);
    let (ln_b, ln_total) = (log(b), log(a + b));
    let ln_share = is_gamma.select(0.0, ln_b - ln_total);
    let peaks = ln_peak(law.a).hi + is_gamma.select(0.0, (ln_peak(law.b) - ln_peak(law.a + law.b)).hi);
    // b ln((a + b) / b), and its mirror image.
    let gain_b = (a * 1e8).lt(b).select(a, -b * ln_share);
    let gain_a = (b * 1e8).lt(a).select(b, a * (ln_total - ln_a));
    let least = (ln_lower - peaks - ln_share - gain_b) / a + ln_a + ln_share;
    let most = ln_total - (ln_upper - peaks - (ln_a - ln_total) - gain_a) / b;
    let lower_error = least - ln_share - log(a + 1.0);
    let upper_error = is_gamma.select(INF, ln_b + ln_total - most - log(b + 1.0));

    let error = lower_error.min(upper_error);
    let shift = Rough { word: error.min(0.0) }.exp().word;
    let shift = shift.fma(shift, shift);
    let power_law = lower_error.le(upper_error).select(least + shift, most - shift);
    let is_normal = normal.is_finite() & centre_a.gt(0.0) & centre_b.gt(0.0) & !error.lt(POWER_LAW_HOLDS);
    is_normal.select(normal.max(least).min(is_gamma.select(INF, most)), power_law)
}
