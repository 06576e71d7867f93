//! The inverse circular and hyperbolic functions (Kahan, Branch Cuts for Complex Elementary Functions, 1987).

use core::f64::consts::FRAC_PI_2;

use stegun_math::families::{elementary, logistic};
use stegun_math::numbers::*;

use super::logarithm::{angle, ln_modulus, sqrt};

/// From this size, 1 is lost beside the square of the argument.
const LARGE: f64 = 1e9;

#[inline(always)]
fn is_large<W: Lanes>(x: W, y: W) -> Mask<W> {
    x.abs().gt(LARGE) | y.abs().gt(LARGE)
}

/// The real parts of arcsin z and of arccos z, and the imaginary part of the first.
#[inline(always)]
fn arcs<W: Lanes>(z: [W; 2]) -> [W; 3] {
    outlined!([z] => {
        let [x, y] = z;
        let ([a, b], [c, d]) = (sqrt([-x + 1.0, -y]), sqrt([x + 1.0, y]));
        let sine = x.eq(0.0).select(x, angle(x, a.fma(c, -b * d)));
        let near = [sine, x.eq(0.0).select(FRAC_PI_2, angle(a, c) * 2.0), elementary::arcsinh(a.fma(d, -b * c))];
        let [sine, cosine, height] = patch!(near, is_large(x, y), {
            [angle(x, y.abs()), angle(y.abs(), x), ln_modulus(Fine::of(x), y) + LN_2.value()]
        });
        [sine, cosine, height.copysign(y)]
    })
}

#[inline(always)]
pub fn arcsin<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [re, _, im] = arcs(z);
    [re, im]
}

#[inline(always)]
pub fn arccos<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [_, re, im] = arcs(z);
    [re, -im]
}

#[inline(always)]
pub fn arcsinh<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let [im, re] = arcsin([y, x]);
    [re, im]
}

#[inline(always)]
pub fn arccosh<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [_, im, re] = arcs(z);
    [re.abs(), im.copysign(z[1])]
}

#[inline(always)]
pub fn arctanh<W: Lanes>(z: [W; 2]) -> [W; 2] {
    outlined!([z] => {
        let (x, y) = (z[0].abs(), z[1].abs());
        let gap = -x + 1.0;
        let re = logistic::log1p(x * 4.0 / gap.fma(gap, y * y)) * 0.25;
        // At the pole the square of y may underflow.
        let re = patch!(re, x.eq(1.0) & y.lt(1.0 / LARGE), (-ln(y) + LN_2.value()) * 0.5);
        let inside = -Complex::new(Fine::of(x), Fine::of(y)).norm() + 1.0;
        let [re, im] = patch!([re, angle(y * 2.0, inside.hi) * 0.5], is_large(x, y), {
            let size = elementary::hypot(x * 0.5, y * 0.5);
            let [re, lag] = size.eq(INF).choose([0.0.into(); 2], [x / size * 0.25 / size, y / size * 0.25 / size]);
            [re, y.is_nan().select(y, -lag + FRAC_PI_2)]
        });
        [x.eq(0.0).select(0.0, re).copysign(z[0]), im.copysign(z[1])]
    })
}

#[inline(always)]
pub fn arctan<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let [im, re] = arctanh([y, x]);
    [re, im]
}
