//! The standard normal distribution. Scaling x by 1/√2 first would cost x² places, so it has its own fits.

use super::coefficients::*;
use crate::prelude::*;

/// exp(-a²/2), for a up to the end of the fits.
#[inline(always)]
fn bell<L: Lanes>(a: L) -> Exponential<L> {
    Exponential::of_two(Two::product(a * -0.5, a))
}

/// The distribution function Φ.
#[inline(always)]
pub fn ndtr<L: Lanes>(x: L) -> L {
    let a = x.abs().min(SCALED_TAIL.stop::<L>());
    let tail = bell(a).times_fraction(SCALED_TAIL.at(a));
    x.gt(0.0).select(-tail + 1.0, tail)
}

/// The density.
#[inline(always)]
pub fn ndtr_slope<L: Lanes>(x: L) -> L {
    bell(x.abs().min(SCALED_TAIL.stop::<L>())).times_fraction(FRAC_1_SQRT_2PI.two())
}

/// ln Φ(x). Each side has a fit of what remains once its leading behaviour is taken out.
#[inline(always)]
pub fn log_ndtr<L: Lanes>(x: L) -> L {
    let a = x.abs().min(LOG_SCALED_TAIL.stop::<L>());
    let rest = LOG_SCALED_TAIL.at(a);
    let left = (Two::product(a * -0.5, a) + rest).value();
    let y = patch!(left, x.gt(0.0), bell(a).times_fraction(SCALED_LOG_NDTR.at(a)));
    patch!(y, x.lt(-LOG_SCALED_TAIL.stop::<L>()), {
        let inverse = x.recip();
        let u = inverse * inverse;
        let rest = u.fma(LOG_TAIL_FAR.at(u), -ln_normal(-x.max(-L::MAX)).value() - LN_SQRT_2PI.value());
        (x * -0.5).fma(x, rest)
    })
}

/// The derivative of [`log_ndtr`], the density over Φ.
#[inline(always)]
pub fn log_ndtr_slope<L: Lanes>(x: L) -> L {
    let a = x.abs().min(SCALED_TAIL.stop::<L>());
    let (scaled, density) = (SCALED_TAIL.at(a).value(), ndtr_slope(a));
    let is_right = x.gt(0.0);
    let below = (density * -FRAC_1_SQRT_2PI.value().recip()).fma(scaled, 1.0);
    let y = is_right.select(density, FRAC_1_SQRT_2PI.value()) / is_right.select(below, scaled);
    patch!(y, x.lt(-SCALED_TAIL.stop::<L>()), {
        let inverse = x.recip();
        (-inverse).fma(HAZARD_FAR.at(inverse * inverse), -x)
    })
}

/// The second derivative of [`log_ndtr`], -h (x + h) where h is the first. That sum cancels on the left.
#[inline(always)]
pub fn log_ndtr_curvature<L: Lanes>(x: L) -> L {
    let (x, stop) = (x.widen(), HAZARD_SLOPE.range[1]);
    let a = x.abs().min(stop);
    let y = patch!(HAZARD_SLOPE.at(a).value(), x.lt(-stop), {
        let u = (x * x).recip();
        polynomial(u, &HAZARD_SLOPE_FAR).fma(u, 1.0)
    });
    L::narrow(-patch!(y, x.gt(0.0), {
        let below = ndtr(a);
        bell(a).times(FRAC_1_SQRT_2PI.two() * ((ndtr_slope(a) / below + a) / below))
    }))
}
