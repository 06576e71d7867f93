//! 2F1 at and beside its singular points 1 and infinity.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::series::*;

/// The greatest argument of the series about a singular point.
const RADIUS: f64 = 0.8;

/// F(a, b; c; z) from the two solutions at 1, or at infinity, which cancel as their exponents come to differ by
/// an integer (DLMF 15.8.3, 15.8.4).
#[inline(always)]
pub fn sum<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, b, c, z] => {
        // Pfaff's transformation takes infinity to 1.
        let w = -z + 1.0;
        let is_far = w.modulus().gt(1.0);
        let (b, y) = is_far.choose((c - b, w.recip()), (b, w));
        let excess = c - a - b;
        let mut best = Estimate::wanted(z.size().is_finite());
        attempt!(best, y.modulus().lt(RADIUS) & !is_integer(excess), [a, b, c, y, excess] => {
            let exponents = is_far.choose([-a, -a - excess], [0.0.into(), excess]);
            let regular = gauss_series(a, b, -excess + 1.0).precise(y).estimate();
            let regular = regular.times(power(w, exponents[0]).times(coefficient(c, excess, c - a, c - b)));
            let singular = gauss_series(c - a, c - b, excess + 1.0).precise(y).estimate();
            let singular = singular.times(power(w, exponents[1]).times(coefficient(c, -excess, a, b)));
            regular.plus(singular, (a.size() + b.size() + c.size() + 1.0) * FACTOR_ROUNDING)
        });
        best
    })
}

/// Γ(p) Γ(q) / (Γ(r) Γ(s)).
#[inline(always)]
fn coefficient<R: Real>(p: R, q: R, r: R, s: R) -> Scaled<R> {
    outlined!([p, q, r, s] => rgamma(r) * rgamma(s) / (rgamma(p) * rgamma(q)))
}

/// The limit as w = 1 - z falls to 0 (DLMF 15.4(ii)). If it is a polynomial, a says so.
#[inline(always)]
pub fn at_one<R: Real, Z: Argument<R>>(a: R, b: R, c: R, w: Z) -> Scaled<Z> {
    outlined!([a, b, c, w] => {
        let (excess, w, degree) = (c - a - b, w.complex().re, degree(a));
        let is_smooth = excess.lead().gt(1.0);
        let line = is_smooth.choose(-(w * a * b / (excess - 1.0)) + 1.0, 1.0.into());
        let bounded = coefficient(c, excess, c - a, c - b) * line;
        let sign = coefficient(c, 1.0.into(), a, b).factor.lead();
        let steep = unscaled(w.tangent(bounded.value().lead(), -sign * INF));
        let bounded = (w.reach().gt(0.0) & !is_smooth).choose(steep, bounded);
        let value = excess.lead().gt(0.0).choose(bounded, infinity(sign, a + b + c + w));
        let Scaled { factor, exponent } = patch!(value, degree.lt(INF), rising(c - b, degree) / rising(c, degree));
        Scaled { factor: Z::real(factor), exponent }
    })
}

/// The limit at a real infinity, from the value `far` out on that side.
#[inline(always)]
pub fn at_infinity<R: Real, Z: Argument<R>>(a: R, b: R, c: R, far: Scaled<Z>) -> Scaled<Z> {
    outlined!([a, b, c, far] => {
        // It goes as z^-a or z^-b, unless a gamma function removes that term.
        let [low, high] = b.lead().lt(a.lead()).choose([b, a], [a, b]);
        let is_removed = is_pole(c - low) | (is_pole(high) & !is_pole(low));
        let decay = degree(a).lt(INF).select(a.lead(), is_removed.select(high.lead(), low.lead()));
        let growth = decay.eq(0.0).select(0.0, R::Lanes::from(BEYOND_RANGE).copysign(-decay));
        Scaled { factor: far.factor, exponent: far.exponent + growth }
    })
}
