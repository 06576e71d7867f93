//! The inverse of P(a, x) in x: the quantile of the gamma distribution.

use super::coefficients::*;
use super::incomplete::density;
use super::scaled::Scaled;
use super::tails::*;
use super::*;
use crate::families::normal::{ndtri, ndtri_slope};

/// Past this a, Wilson and Hilferty's approximation is right to the last place.
const NORMAL_A: f64 = 1e12;
/// Below this ln x, P is x^a / Γ(1 + a) to the last place.
const POWER_LAW: f64 = -45.0;
const MAX_STEPS: u32 = 16;
/// Convergence is cubic, so a relative step under this is the last.
const LAST_STEP: f64 = 1e-7;

/// ln x for the x at which x^a / Γ(1 + a) is p, which is below the quantile. It is precise for a small a.
#[inline(always)]
fn ln_lower_bound<W: Lanes>(a: W, p: W) -> Two<W> {
    Two::from(outlined!([a, p] => {
        let a = a.max(TINY);
        let ratio = patch!(LN_FACTORIAL_RATIO.at(a), a.ge(SMALL_A), Two::new(gammaln(a + 1.0) / a, 0.0));
        let sum = ln_precise(p) / a + ratio;
        Two::<W>::sum(sum.hi, sum.lo).words()
    }))
}

#[inline(always)]
fn is_power_law<W: Lanes>(a: W, ln_bound: Two<W>) -> Mask<W> {
    a.lt(SMALL_A) & ln_bound.hi.lt(POWER_LAW)
}

/// Newton's step in ln x on the logarithm of a tail, which is concave there; and that function's derivative.
#[inline(always)]
fn newton<W: Lanes>(a: W, x: W, p: W) -> [W; 2] {
    outlined!([a, x, p] => {
        let (upper, (weight, ratio)) = (is_upper(a, x), tail(a, x, true));
        let ln_target = ln_precise(upper.select(-p + 1.0, p));
        let excess = (weight.exponent + ln_two(weight.factor * ratio) - ln_target).value();
        let [excess, slope] = patch!([excess, upper.select(-a, a) / ratio], is_near_origin(a, x), {
            // An error in ln P is magnified by 1/a.
            let [u, v] = origin_terms(a, x);
            let factor = Two::<W>::sum(1.0, -v.times(a));
            [(u * a + ln_of_two(factor) - ln_target).value(), a / ratio]
        });
        [-excess / slope, slope]
    })
}

/// The quantile, for a positive finite a and a p between 0 and 1.
#[inline(always)]
fn quantile<W: Lanes>(a: W, p: W) -> W {
    outlined!([a, p] => {
        let ln_bound = ln_lower_bound(a, p);
        let e = ndtri(p) / (a.sqrt() * 3.0) - a.recip() / 9.0;
        let cubed = ((e + 3.0).fma(e, 3.0) * e).fma(a, a);
        let start = a.gt(NORMAL_A).select(cubed, Exponential::of_any_two(ln_bound).value().max(cubed));
        let is_open = is_interior(a, p) & a.le(NORMAL_A) & !is_power_law(a, ln_bound);
        let [x, _] = W::repeat(
            MAX_STEPS,
            [start, is_open.select(1.0, 0.0)],
            #[inline(always)]
            |[_, step]| step.abs().gt(LAST_STEP),
            #[inline(always)]
            |[x, _], _| {
                // Halley's correction, kept within what a poor start can bear.
                let [step, slope] = newton(a, x, p);
                let step = (step / (step * 0.5).fma(a - x - slope, 1.0).min(2.0).max(0.5)).min(1.0).max(-1.0);
                [x.fma(step / step.fma(-0.5, 1.0), x), step]
            },
        );
        [x]
    })[0]
}

#[inline(always)]
fn is_interior<W: Lanes>(a: W, p: W) -> Mask<W> {
    a.gt(0.0) & a.le(W::MAX) & p.gt(0.0) & p.lt(1.0)
}

/// `inside`, or a value for the lanes whose quantile is 0 or infinite, or NaN outside the domain.
#[inline(always)]
fn with_border<W: Lanes>(a: W, p: W, inside: W, at_zero: impl Into<W>, at_infinity: impl Into<W>) -> W {
    let is_zero = p.eq(0.0) | (a.eq(0.0) & p.lt(1.0));
    let border = (a.ge(0.0) & is_within(p, 0.0, 1.0)).select(is_zero.select(at_zero, at_infinity), NAN);
    is_interior(a, p).select(inside, border)
}

/// The x at which P(a, x) is p.
#[inline(always)]
pub fn gammaincinv<L: Lanes>(a: L, p: L) -> L {
    let (a, p) = (a.widen(), p.widen());
    L::narrow(with_border(a, p, quantile(a, p), 0.0, INF))
}

/// The derivative of [`gammaincinv`] in a.
#[inline(always)]
pub fn gammaincinv_slope_a<L: Lanes>(a: L, p: L) -> L {
    let (a, p) = (a.widen(), p.widen());
    L::narrow(in_shape(a, p, quantile(a, p)))
}

/// The derivative of [`gammaincinv`] in p.
#[inline(always)]
pub fn gammaincinv_slope_p<L: Lanes>(a: L, p: L) -> L {
    let (a, p) = (a.widen(), p.widen());
    L::narrow(in_probability(a, p, quantile(a, p)))
}

/// [`gammaincinv`] and its derivatives, which share the search.
#[inline(always)]
pub fn gammaincinv_with_slopes<L: Lanes>(a: L, p: L) -> [L; 3] {
    let (a, p) = (a.widen(), p.widen());
    let x = quantile(a, p);
    [
        L::narrow(with_border(a, p, x, 0.0, INF)),
        L::narrow(in_shape(a, p, x)),
        L::narrow(in_probability(a, p, x)),
    ]
}

#[inline(always)]
fn in_shape<W: Lanes>(a: W, p: W, x: W) -> W {
    outlined!([a, p, x] => {
        let ln_x = ln_lower_bound(a, p);
        let y = patch!(x / a * tail_slope::<W, true>(a, x).2, is_power_law(a, ln_x), {
            Scaled { exponent: ln_x, factor: digamma(a + 1.0) - ln_x.hi }.times_exp(-ln_two(a)).value()
        });
        [with_border(a, p, y, 0.0, p.eq(1.0).select(INF, 1.0))]
    })[0]
}

/// The reciprocal of the density at the quantile `x`, before its rounding.
#[inline(always)]
fn in_probability<W: Lanes>(a: W, p: W, x: W) -> W {
    outlined!([a, p, x] => {
        let ln_x = ln_lower_bound(a, p);
        let density = density(a, x).times_exp(Two::new(newton(a, x, p)[0] * (a - 1.0 - x), 0.0));
        let y = Scaled { exponent: -density.exponent, factor: density.factor.recip() }.value();
        let y = patch!(y, is_power_law(a, ln_x), {
            Scaled { exponent: ln_x, factor: 1.0.into() }.times_exp(-ln_two(a) - ln_two(p)).value()
        });
        let y = patch!(y, a.gt(NORMAL_A), {
            // The derivative of the Cornish-Fisher expansion.
            let (z, root) = (ndtri(p), a.sqrt());
            ndtri_slope(p) * ((z * z).fma(3.0, -7.0) / (root * 36.0) + z.fma(2.0 / 3.0, root))
        });
        [with_border(a, p, y, a.lt(1.0).select(0.0, a.eq(1.0).select(1.0, INF)), INF)]
    })[0]
}
