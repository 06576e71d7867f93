//! erf, erfc and erfcx (DLMF 7.2).

use core::f64::consts::FRAC_2_SQRT_PI;

use super::coefficients::*;
use crate::prelude::*;

/// The error function. Fitting erf(x)/x keeps the relative accuracy at 0.
#[inline(always)]
pub fn erf<L: Lanes>(x: L) -> L {
    let size = if L::DOUBLE {
        let a = x.abs().min(ERF_OVER_X.range[1]);
        ERF_OVER_X.at(a).times(a)
    } else {
        // Two short polynomials cost less than loading the rows of one.
        let ([seam, stop], [excess_centre, root_centre]) = (ERF_ENDS, ERF_CENTRES);
        let a = x.abs().min(stop);
        let near = polynomial(a.fma(a, -excess_centre), &ERF_EXCESS).fma(a, a);
        let root = polynomial(a - root_centre, &ERFC_ROOT);
        let square = root * root;
        a.lt(seam).select(near, (-square).fma(square, 1.0))
    };
    size.times_sign(x)
}

/// The derivative of [`erf`].
#[inline(always)]
pub fn erf_slope<L: Lanes>(x: L) -> L {
    let a = x.abs().min(ERFCX.stop::<L>());
    Exponential::of_two(Two::product(-a, a)).times(FRAC_1_SQRT_PI.two().scaled(2.0))
}

/// 1 - erf(x), as erfcx(|x|) times the exponential of the exact square.
#[inline(always)]
pub fn erfc<L: Lanes>(x: L) -> L {
    let a = x.abs().min(ERFCX.stop::<L>());
    let tail = Exponential::of_two(Two::product(-a, a)).times_fraction(ERFCX.at(a));
    x.lt(0.0).select(-tail + 2.0, tail)
}

/// exp(x²) erfc(x).
#[inline(always)]
pub fn erfcx<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let y = erfcx_of_positive(a);
    patch!(y, x.lt(0.0), {
        // The difference is formed before scaling, so that it is rounded once.
        let a = a.min(ERFCX.stop::<L>());
        let growth = Exponential::of_two(Two::product(a, a));
        let head = Two::<L>::ordered_sum(2.0, growth.reduced * 2.0);
        let unscale = (-growth.exponent).max(-64.0).power_of_two();
        (head.hi + (-y).fma(unscale, growth.tail().fma(2.0, head.lo))).scale(growth.exponent)
    })
}

#[inline(always)]
pub(super) fn erfcx_of_positive<L: Lanes>(a: L) -> L {
    patch!(ERFCX.at(a).value(), a.gt(ERFCX.stop::<L>()), {
        // DLMF 7.12.1, with the remainder of the leading quotient put back.
        let (leading, inverse, finite) = (FRAC_1_SQRT_PI.two::<L>(), a.recip(), a.min(L::MAX));
        let (quotient, u) = (leading.hi / a, inverse * inverse);
        let remainder = (-quotient).fma(finite, leading.hi) + leading.lo;
        (u * leading.hi).fma(ERFCX_FAR.at(u), remainder).fma(inverse, quotient)
    })
}

/// The derivative of [`erfcx`], 2x erfcx(x) - 2/√π, which cancels for positive x.
#[inline(always)]
pub fn erfcx_slope<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let y = patch!(ERFCX_SLOPE.at(a).value(), a.gt(ERFCX_SLOPE.stop::<L>()), {
        let inverse = a.recip();
        ERFCX_FAR.at(inverse * inverse) * FRAC_2_SQRT_PI / a / a
    });
    patch!(y, x.lt(0.0), {
        let a = a.min(ERFCX.stop::<L>());
        y + Exponential::of_two(Two::product(a, a)).times(Two::new(a * -4.0, 0.0))
    })
}

/// The second derivative of [`erfcx`]. To the left it follows from erfcx(x) + erfcx(-x) = 2 exp(x²).
#[inline(always)]
pub fn erfcx_curvature<L: Lanes>(x: L) -> L {
    let (x, stop) = (x.widen(), ERFCX_CURVATURE.range[1]);
    let a = x.abs();
    let y = patch!(ERFCX_CURVATURE.at(a).value(), a.gt(stop), {
        polynomial((a * a).recip(), &ERFCX_CURVATURE_FAR) / a / a / a
    });
    L::narrow(patch!(y, x.lt(0.0), {
        let square = Two::product(a.min(stop), a.min(stop));
        Exponential::of_two(square).times(square.scaled(8.0) + L::Wide::from(4.0)) - y
    }))
}
