//! 2F1 at and beside its singular points 1 and infinity.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::frobenius;
use crate::series::*;

/// The greatest argument of the series about a singular point.
const RADIUS: f64 = 0.8;

/// F(a, b; c; z) from the two solutions at 1, or at infinity (DLMF 15.8.3, 15.8.4). They cancel where their exponents
/// differ by nearly an integer.
#[inline(always)]
pub fn sum<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, b, c, z] => {
        // Pfaff's transformation takes infinity to 1.
        let w = -z + 1.0;
        let is_far = w.modulus().gt(1.0);
        let (b, y) = is_far.choose((c - b, w.recip()), (b, w));
        let excess = c - a - b;
        let exponents = is_far.choose([-a, -a - excess], [0.0.into(), excess]);
        let (a, b, gap, exponents) =
            excess.lead().lt(0.0).choose((c - a, c - b, -excess, [exponents[1], exponents[0]]), (a, b, excess, exponents));
        let mut best = Estimate::wanted(z.size().is_finite());
        attempt!(best, y.modulus().lt(RADIUS) & (stays_integer(gap) | !is_integer(gap)), [a, b, c, y, gap] => {
            let ln = w.ln();
            let (early, late) = (gauss_series(a, b, -gap + 1.0), gauss_series(c - a, c - b, gap + 1.0));
            let [first, second] = frobenius::solutions(early, late, gap, y, is_far.choose(-ln, ln));
            let first = first.times(ln.times(exponents[0]).exponential().times(rgamma(c - a) * rgamma(c - b)));
            let second = second.times(ln.times(exponents[1]).exponential().times(rgamma(a) * rgamma(b)));
            first.plus(second, (a.size() + b.size() + c.size() + 1.0) * FACTOR_ROUNDING).times_real(rgamma(c).recip())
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
