//! 2^z, the logistic function and sinc, in single words. Each scales by a power of two last.

use core::f64::consts;

use stegun_math::families::{elementary, logistic};
use stegun_math::numbers::*;

use super::coefficients::*;
use super::exponential::{EXPONENT_LIMIT, scale_part};

/// 2^z.
#[inline(always)]
pub fn exp2<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let [quarters, hi, lo] = reduce_exactly(y, &LN_2_QUARTER_TURNS);
    let angle = Angle { quarters: (quarters + W::ROUNDER).bits(), rest: Two { hi, lo } };
    let clamped = x.min(EXPONENT_LIMIT).max(-EXPONENT_LIMIT);
    let exponent = clamped.rint();
    let size = logistic::exp2(clamped - exponent);
    let sin = y.abs().lt(1e-100).select(y * consts::LN_2, angle.sin().value());
    let (re, im) = (scale_part(angle.cos().value() * size, exponent), scale_part(sin * size, exponent));
    let vanishes = x.eq(-INF) & y.abs().eq(INF);
    [vanishes.select(0.0, re), y.eq(0.0).select(y, vanishes.select(0.0, im))]
}

/// 1 / (1 + e^-z). With d = e^-|x| the squared modulus of the denominator is (1 - d)² + 4d cos²(y/2),
/// in which nothing cancels at the poles.
#[inline(always)]
pub fn expit<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let half = Angle::radians(y * 0.5);
    let (sin, cos) = (half.sin().value(), half.cos().value());
    let (decay, rise) = (Exponential::of(-x.abs()).value(), -logistic::expm1(-x.abs()));
    let twice_square = cos * cos * 2.0;
    let norm = rise.fma(rise, decay * twice_square * 2.0);
    let re = x.lt(0.0).select((twice_square - rise) / norm * decay, decay.fma(twice_square, rise) / norm);
    // A part that underflows keeps its sign, which the half angle can lose.
    let re = patch!(re, x.lt(-700.0), Angle::radians(y).cos().value() * decay);
    let whole_sin = y.abs().lt(1e-100).select(y, sin * cos * 2.0);
    [re, y.eq(0.0).select(y, whole_sin / norm * decay)]
}

/// sin(πz) / (πz), from sin πz = sin πx cosh πy + i cos πx sinh πy.
#[inline(always)]
pub fn sinc<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    // The imaginary part is linear in a tiny x, and would underflow before it is scaled up.
    let lift = (x.abs().lt(1e-200) & y.abs().gt(1.0)).select(300.0, 0.0);
    let x = x.scale(lift);
    let angle = Angle::half_turns(x.abs().eq(INF).select(0.0, x));
    // From |y| = 700 on, not even the largest x prevents overflow.
    let growth = Exponential::of_two(PI.two() * y.abs().min(700.0));
    let [sinh, cosh] = elementary::scaled_sinh_cosh(growth);
    let (re, im) = (angle.sin().value() * cosh, angle.cos().value() * sinh.times_sign(y));

    let size = x.abs().max(y.abs()).min(W::MAX);
    let binade =
        ((size.bits() >> W::MANTISSA_BITS).value() - W::MAX_EXPONENT as f64).min(1022.0).max(-1022.0);
    let unscale = (-binade).power_of_two();
    let (a, b) = (x.min(W::MAX).max(-W::MAX) * unscale, y.min(W::MAX).max(-W::MAX) * unscale);
    let norm = a.fma(a, b * b) * consts::TAU;
    let exponent = growth.exponent - binade;
    let (re, im) = (re.fma(a, im * b) / norm, im.fma(a, -re * b) / norm);
    let (re, im) = (scale_part(re, exponent), scale_part(im, exponent - lift));

    let is_tiny = x.abs().lt(1e-9) & y.abs().lt(1e-9);
    let vanishes = x.abs().eq(INF) & y.is_finite();
    [
        is_tiny.select(1.0, vanishes.select(0.0, re)),
        is_tiny.select(x * y * (consts::PI * consts::PI / -3.0), vanishes.select(0.0, im)),
    ]
}
