//! Dawson's integral and the imaginary error function, of a real argument.

use stegun_math::numbers::*;

use super::coefficients::*;
use crate::lift::sloped;

const STOP: f64 = DAWSON_OVER_X.range[1];

/// The derivative past the fits.
#[inline(always)]
fn far_slope<W: Lanes>(x: W) -> W {
    let inverse = x.recip();
    polynomial(inverse * inverse, &DAWSON_FAR) * inverse * -0.5 * inverse
}

#[inline(always)]
pub fn dawson<F: Real>(argument: F) -> F {
    let (x, size) = (argument.lead(), argument.size());
    let value =
        patch!(DAWSON_OVER_X.at(size.min(STOP)).times(x), size.gt(STOP), far_slope(x).fma(-0.5, 0.5) / x);
    sloped!(value.copysign(x), [argument => size.gt(STOP).select(far_slope(x), DAWSON_SLOPE.at(size.min(STOP)).value())])
}

#[inline(always)]
pub fn erfi<F: Real>(argument: F) -> F {
    let (x, size) = (argument.lead(), argument.size().min(STOP));
    let slope = (Fine::of(size) * size).quick_exponential() * Fine::constant(&FRAC_2_SQRT_PI);
    let value = (slope * Fine::from_two(DAWSON_OVER_X.at(size)) * Scaled::of(Fine::of(size))).value();
    sloped!(value.rounded().copysign(x), [argument => slope.value().rounded()])
}
