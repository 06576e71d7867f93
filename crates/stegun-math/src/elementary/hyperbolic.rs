//! Hyperbolic functions and their inverses.

use super::coefficients::*;
use crate::prelude::*;

/// sinh and cosh of the non-negative argument of `growth`, each over 2^(`growth.exponent` - 1).
#[inline(always)]
pub fn scaled_sinh_cosh<L: Lanes>(growth: Exponential<L>) -> [L; 2] {
    let up = growth.factor();
    let down = (Two::new(1.0, 0.0) / up).scaled((growth.exponent * -2.0).max(-64.0).power_of_two());
    [(up - down).value(), (up + down).value()]
}

/// The hyperbolic sine.
#[inline(always)]
pub fn sinh<L: Lanes>(x: L) -> L {
    let growth = Exponential::of(x.abs());
    scaled_sinh_cosh(growth)[0].scale(growth.exponent - 1.0).copysign(x)
}

/// The hyperbolic cosine.
#[inline(always)]
pub fn cosh<L: Lanes>(x: L) -> L {
    let growth = Exponential::of(x.abs());
    scaled_sinh_cosh(growth)[1].scale(growth.exponent - 1.0)
}

/// The hyperbolic tangent.
#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let a = x.abs().min(TANH_OVER_X.stop::<L>());
    TANH_OVER_X.at(a).times(a).times_sign(x)
}

/// ln(a + √(a² + `sign`)) for a >= 0 (DLMF 4.37.16 and 4.37.19).
#[inline(always)]
fn area<L: Lanes>(a: L, sign: f64) -> L {
    let square = Two::product(a, a);
    // Up to the limit of the patch, the larger term of each sum is a multiple of the other's last place.
    let radicand = Two::<L>::ordered_sum(sign, square.hi);
    let radicand = Two { hi: radicand.hi, lo: radicand.lo + square.lo };
    let radicand = if sign < 0.0 { radicand.normalised() } else { radicand };
    let root = radicand.hi.sqrt();
    let sum = if sign < 0.0 { Two::<L>::ordered_sum(a, root) } else { Two::<L>::ordered_sum(root, a) };
    // The root's low word needs only a few bits of 1 / (2 root), which its pattern and a step of Newton's give.
    let guess = (L::from_pattern(2 * Bits::<L>::ONE - (1 << L::MANTISSA_BITS)).bits() - root.bits()).float();
    let residual = (-root).fma(root, radicand.hi) + radicand.lo;
    let lo = residual.fma((-root).fma(guess, 1.0) * (guess + guess), sum.lo);
    patch!(ln_of_two(Two { hi: sum.hi, lo }).value(), !a.lt(L::by_width(4096.0, 67108864.0)), {
        let inverse = a.recip();
        let y = ln_two(a) + LN_2.two::<L>();
        a.le(L::MAX).select(y.hi + (inverse * inverse).fma(0.25 * sign, y.lo), a)
    })
}

/// The inverse hyperbolic sine.
#[inline(always)]
pub fn arcsinh<L: Lanes>(x: L) -> L {
    area(x.abs(), 1.0).copysign(x)
}

/// The inverse hyperbolic cosine.
#[inline(always)]
pub fn arccosh<L: Lanes>(x: L) -> L {
    x.ge(1.0).select(area(x, -1.0), NAN)
}

/// The inverse hyperbolic tangent. Its two logarithms differ in sign, so nothing cancels.
#[inline(always)]
pub fn arctanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let twice = ln_1p(a) - ln_1p(-a);
    a.lt(1.0).select(twice.value() * 0.5, a.eq(1.0).select(INF, NAN)).copysign(x)
}

/// The derivative of [`arctanh`].
#[inline(always)]
pub fn arctanh_slope<L: Lanes>(x: L) -> L {
    (-x).fma(x, 1.0).recip()
}
