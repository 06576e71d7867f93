//! The exponential, hyperbolic and circular functions. Each scales by a power of two last.

use stegun_math::families::{elementary, logistic};
use stegun_math::numbers::*;

/// Past this power of two even a subnormal part overflows.
pub const EXPONENT_LIMIT: f64 = 2200.0;
/// The same, as a power of e.
const LIMIT: f64 = 1520.0;

/// A part of any size times 2^`exponent`, which may lie past what one `scale` takes.
#[inline(always)]
pub fn scale_part<W: Lanes>(part: W, exponent: W) -> W {
    let first = exponent.min(1000.0).max(-2040.0);
    part.scale(first).scale((exponent.min(EXPONENT_LIMIT) - first).max(0.0))
}

#[inline(always)]
fn sin_cos<W: Lanes>(y: W) -> [W; 2] {
    let angle = Angle::radians(y);
    [y.eq(0.0).select(y, angle.sin().value()), angle.cos().value()]
}

#[inline(always)]
pub fn exp<W: Lanes>(z: [W; 2]) -> [W; 2] {
    outlined!([z] => {
        let ([x, y], [sin, cos]) = (z, sin_cos(z[1]));
        let growth = Exponential::of_moderate(x.min(LIMIT).max(-LIMIT));
        let size = growth.factor().hi;
        let w = [scale_part(cos * size, growth.exponent), scale_part(sin * size, growth.exponent)];
        patch!(w, !(x.is_finite() & y.is_finite()), {
            let unturned = x.eq(-INF).choose([0.0.into(), W::from(0.0).copysign(y)], [x.eq(INF).select(INF, NAN), NAN.into()]);
            y.is_finite().choose([w[0], y.eq(0.0).select(y, w[1])], unturned)
        })
    })
}

/// e^z - 1, whose real part is (e^x - 1) cos y - 2 sin²(y/2).
#[inline(always)]
pub fn expm1<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let ([re, im], [sin, _]) = (exp([x, y]), sin_cos(y * 0.5));
    let drop = sin * sin * 2.0;
    [x.abs().lt(1.0).select(logistic::expm1(x).fma(-drop + 1.0, -drop), re - 1.0), im]
}

/// sinh x cos y, cosh x sin y, cosh x cos y and sinh x sin y.
#[inline(always)]
fn hyperbolic<W: Lanes>(z: [W; 2]) -> [W; 4] {
    outlined!([z] => {
        let ([x, y], [sin, cos]) = (z, sin_cos(z[1]));
        let growth = Exponential::of_moderate(x.abs().min(LIMIT));
        let ([sinh, cosh], exponent) = (elementary::scaled_sinh_cosh(growth), growth.exponent - 1.0);
        let sinh = sinh.copysign(x);
        let w = [
            scale_part(sinh * cos, exponent),
            scale_part(cosh * sin, exponent),
            scale_part(cosh * cos, exponent),
            scale_part(sinh * sin, exponent),
        ];
        // A factor that is exactly 0 or infinite outweighs one that is unknown.
        patch!(w, x.is_nan() | !y.is_finite(), {
            let (zero, is_infinite) = (x.eq(0.0).select(x, NAN), x.abs().eq(INF));
            let flat = y.eq(0.0).select(y, NAN);
            [is_infinite.select(INF, zero), flat, is_infinite.select(INF, NAN), x.eq(0.0).select(0.0, flat.abs())]
        })
    })
}

#[inline(always)]
pub fn sinh<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [re, im, ..] = hyperbolic(z);
    [re, im]
}

#[inline(always)]
pub fn cosh<W: Lanes>(z: [W; 2]) -> [W; 2] {
    let [.., re, im] = hyperbolic(z);
    [re, im]
}

/// With d = e^-2|x|, the squared modulus of the denominator is (1 - d)² + 4d cos² y, in which nothing cancels.
#[inline(always)]
pub fn tanh<W: Lanes>(z: [W; 2]) -> [W; 2] {
    outlined!([z] => {
        let ([x, y], [sin, cos]) = (z, sin_cos(z[1]));
        let (decay, rise) = (Exponential::of(x.abs() * -2.0).value(), -logistic::expm1(x.abs() * -2.0));
        let norm = rise.fma(rise, decay * cos * cos * 4.0);
        let (re, im) = ((rise * (decay + 1.0) / norm).copysign(x), sin * cos * 4.0 / norm * decay);
        let is_flat = x.abs().eq(INF) & !y.is_finite();
        [
            x.eq(0.0).select(x, is_flat.select(W::from(1.0).copysign(x), re)),
            y.eq(0.0).select(y, is_flat.select(W::from(0.0).copysign(y), im)),
        ]
    })
}

#[inline(always)]
pub fn sin<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let [im, re] = sinh([y, x]);
    [re, im]
}

#[inline(always)]
pub fn cos<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    cosh([-y, x])
}

#[inline(always)]
pub fn tan<W: Lanes>([x, y]: [W; 2]) -> [W; 2] {
    let [im, re] = tanh([y, x]);
    [re, im]
}
