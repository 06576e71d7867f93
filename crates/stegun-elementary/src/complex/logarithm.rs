//! Logarithms and the square root, which are cut along the negative real axis.

use core::f64::consts::{LOG2_E, LOG10_E};

use stegun_math::families::elementary::arctan2;
use stegun_math::numbers::*;

/// ln |x + iy|. The square of the modulus is formed in two words, so it keeps its digits near the unit circle.
#[inline(always)]
pub fn ln_modulus<W: Lanes>(x: Fine<W>, y: W) -> W {
    outlined!([x, y] => {
        let size = x.size().max(y.abs());
        let exponent = binade(size);
        let exponent = exponent.abs().lt(100.0).select(0.0, exponent);
        let norm = Complex::new(x, Fine::of(y)).scaled((-exponent).power_of_two()).norm();
        let ln = exponent.fma(LN_2.value(), ln_precise(norm.hi).hi.fma(0.5, norm.lo / (norm.hi + norm.hi)));
        (x.size().eq(INF) | y.abs().eq(INF)).select(INF, (x.hi.eq(0.0) & y.eq(0.0)).select(-INF, ln))
    })
}

#[inline(always)]
pub fn angle<W: Lanes>(y: W, x: W) -> W {
    outlined!([y, x] => arctan2(y, x))
}

#[inline(always)]
pub fn log<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    [ln_modulus(Fine::of(x), y), angle(y, x)]
}

#[inline(always)]
pub fn log2<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [re, im] = log(z);
    [re * LOG2_E, im * LOG2_E]
}

#[inline(always)]
pub fn log10<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [re, im] = log(z);
    [re * LOG10_E, im * LOG10_E]
}

#[inline(always)]
pub fn log1p<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let shifted = x.is_finite().choose(Fine::of(x) + 1.0, Fine::of(x));
    let re = patch!(ln_modulus(shifted, y), x.abs().lt(0.25) & y.abs().lt(0.25), {
        ((shifted + 1.0) * x + Fine::of(y) * y).rough().ln_1p().word * 0.5
    });
    [re, angle(y, shifted.hi)]
}

#[inline(always)]
pub fn sqrt<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let root = Complex::new(Rough::of(x), Rough::of(y)).sqrt();
    patch!([root.re.word, root.im.word], x.abs().eq(INF) | y.abs().eq(INF), {
        let vanishing = y * 0.0;
        let along = x.gt(0.0).choose([x, vanishing], [vanishing.abs(), x.copysign(y)]);
        y.abs().eq(INF).choose([INF.into(), y], along)
    })
}
