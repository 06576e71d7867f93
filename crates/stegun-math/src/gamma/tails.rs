//! The tail of the gamma distribution on the side where x lies, as a multiple of the Poisson weight.

use super::coefficients::*;
use super::poisson::weight;
use super::scaled::Scaled;
use super::*;
use crate::families::normal::erfcx;

/// Below this x, Legendre's fraction is too slow, and the lower tail is computed whatever a is.
const SMALL_X: f64 = 1.4;
/// Below this a, a lower tail up to `SMALL_X` may be too near 1 to be subtracted from it.
pub(super) const SMALL_A: f64 = 1.5;
/// Past this a, the fractions are too slow within `TRANSITION` times a of x = a.
const LARGE_A: f64 = 32.0;
const TRANSITION: f64 = 0.4;
/// Depths of the fractions: for f32, for f64, and for f64 where Legendre's has an x below `SLOW_X`.
const DEPTHS: [u32; 3] = [24, 42, 68];
const SLOW_X: f64 = 2.2;

/// Whether the tail that is computed is Q, not P.
#[inline(always)]
pub(super) fn is_upper<W: Lanes>(a: W, x: W) -> Mask<W> {
    x.gt(a) & x.gt(SMALL_X)
}

#[inline(always)]
pub(super) fn is_near_origin<W: Lanes>(a: W, x: W) -> Mask<W> {
    a.lt(SMALL_A) & x.le(SMALL_X)
}

#[inline(always)]
fn is_transition<W: Lanes>(a: W, x: W) -> Mask<W> {
    a.gt(LARGE_A) & (x - a).abs().lt(a * TRANSITION)
}

/// The Poisson weight, and the tail over it. Unless `precise`, they serve only for an f32 result.
#[inline(always)]
pub(super) fn tail<W: Lanes>(a: W, x: W, precise: bool) -> (Scaled<W>, W) {
    let weight = weight(a, x, precise);
    let mut ratio = fraction(a, x, DEPTHS[precise as usize])[0];
    if precise {
        ratio = patch!(ratio, is_slow(a, x), outlined!([a, x] => [fraction(a, x, DEPTHS[2])[0]])[0]);
    }
    (weight, through_transition(a, x, weight, ratio))
}

#[inline(always)]
fn is_slow<W: Lanes>(a: W, x: W) -> Mask<W> {
    is_upper(a, x) & x.lt(SLOW_X)
}

/// The tail over the weight: the fraction's `ratio`, or else Temme's expansion.
#[inline(always)]
pub(super) fn through_transition<W: Lanes>(a: W, x: W, weight: Scaled<W>, ratio: W) -> W {
    let (exponent, peak) = (weight.exponent.hi, weight.factor);
    patch!(ratio, is_transition(a, x), {
        outlined!([a, x, exponent, peak] => {
            let series = temme::<W, false>(a, x, exponent);
            [erfcx((-exponent).abs().sqrt()) * 0.5 / peak + is_upper(a, x).select(series, -series)]
        })[0]
    })
}

/// The Poisson weight, the fraction that [`tail`] has, and the derivative of Q in a over the weight.
#[inline(always)]
pub(super) fn tail_slope<W: Lanes, const PRECISE: bool>(a: W, x: W) -> (Scaled<W>, W, W) {
    let [hi, lo, factor, ratio, slope] = outlined!([a, x] => {
        let weight = weight(a, x, PRECISE);
        let [ratio, ratio_slope] = fraction(a, x, DEPTHS[PRECISE as usize]);
        let [deep, ratio_slope] =
            patch!([ratio, ratio_slope], is_slow(a, x), outlined!([a, x] => fraction(a, x, DEPTHS[2])));
        let slope = (ln_two(x) - psi(Two::<W>::sum(1.0, a))).value().fma(deep, ratio_slope);
        let slope = is_upper(a, x).select(slope, -slope);
        let slope = patch!(slope, is_transition(a, x), temme::<W, true>(a, x, weight.exponent.hi));
        [weight.exponent.hi, weight.exponent.lo, weight.factor, if PRECISE { deep } else { ratio }, slope]
    });
    (Scaled::from([hi, lo, factor]), ratio, slope)
}

/// The tail over the weight, and the derivative of that in a: a/t for Q, and 1 + x/t for P.
///
/// t = b(0) + c(1) / (b(1) + c(2) / ..). For Q it is Legendre's fraction, with b(k) = 1 + x - a + 2k and
/// c(k) = k (a - k). For P it is Perron's, with b(k) = 1 + a - x + k and c(k) = k x (Cuyt et al., Handbook of
/// Continued Fractions for Special Functions, section 12.6). Running backward damps rounding errors.
#[inline(always)]
fn fraction<W: Lanes>(a: W, x: W, depth: u32) -> [W; 2] {
    let upper = is_upper(a, x);
    // With t in this unit, the numerators and denominators stay in range.
    let size = (a.max(x) * 0.25).max(1.0).bits() & Bits::<W>::EXPONENT;
    let unit = (W::from_pattern(2 * Bits::<W>::ONE).bits() - size).float();
    let (first, stride) = ((upper.select(x - a, a - x) + 1.0) * unit, upper.select(unit + unit, unit));
    let (linear, quadratic) = (upper.select(a, x) * unit * unit, upper.select(-unit * unit, 0.0));
    let first_slope = upper.select(-unit, unit);

    // Deep down the terms change slowly, so the rest of the fraction is near a fixed point.
    let mut k = f64::from(depth);
    let half = stride.fma(k, first) * 0.5;
    let mut numerator = half + half.fma(half, quadratic.fma(k + 0.5, linear) * (k + 0.5)).max(0.0).sqrt();
    let (mut denominator, mut numerator_slope, mut denominator_slope) =
        (W::from(1.0), first_slope, W::from(0.0));
    for _ in 0..depth {
        let (b, c) = (stride.fma(k - 1.0, first), quadratic.fma(k, linear) * k);
        let direct = first_slope.fma(numerator, quadratic * -k * denominator);
        (numerator_slope, denominator_slope) =
            (b.fma(numerator_slope, c.fma(denominator_slope, direct)), numerator_slope);
        (numerator, denominator) = (b.fma(numerator, c * denominator), numerator);
        k -= 1.0;
    }
    let inverse = denominator / numerator;
    let inverse_slope = (-inverse).fma(numerator_slope, denominator_slope) / numerator;
    let top = upper.select(a, x) * unit;
    [top.fma(inverse, upper.select(0.0, 1.0)), top.fma(inverse_slope, upper.select(inverse * unit, 0.0))]
}

/// The series in η of Temme's uniform expansion (Gil, Segura and Temme 2012, section 2.5), which Q adds to
/// erfc(η √(a/2)) / 2. With `SLOPE` the integrand has a factor ln t - ψ(a), and there is no erfc term.
#[inline(always)]
fn temme<W: Lanes, const SLOPE: bool>(a: W, x: W, exponent: W) -> W {
    let eta = (exponent.abs() * 2.0).sqrt() / a.sqrt();
    let (eta, inverse, shift) = (x.gt(a).select(eta, -eta), a.recip(), digamma_remainder(a));
    let (mut sum, mut next, mut after) = (W::from(0.0), W::from(0.0), W::from(0.0));
    for step in 1..TEMME.len() {
        let m = TEMME.len() - step;
        let coefficient = match SLOPE {
            true => shift.fma(TEMME[m], if m == 1 { 1.0 } else { -0.5 * TEMME[m - 2] }),
            false => TEMME[m].into(),
        };
        (next, after) = ((inverse * (m + 1) as f64).fma(after, coefficient), next);
        sum = sum.fma(eta, next);
    }
    sum
}

/// Near the origin, P = exp(a u) (1 - a v). This gives u and v (DLMF 8.7.1).
#[inline(always)]
pub(super) fn origin_terms<W: Lanes>(a: W, x: W) -> [Two<W>; 2] {
    let [u_hi, u_lo, v_hi, v_lo] = outlined!([a, x] => {
        let mut rest = W::from(0.0);
        for step in 0..19 {
            let n = f64::from(21 - step);
            rest = ((a + n).recip() - rest) * (x * n.recip());
        }
        let second = (Two::new(1.0, 0.0) / Two::<W>::sum(2.0, a) - rest) * (x * 0.5);
        let v = (Two::new(1.0, 0.0) / Two::<W>::sum(1.0, a) - second) * x;
        let u = ln_precise(x) - LN_FACTORIAL_RATIO.at(a);
        let u = Two::<W>::sum(u.hi, u.lo);
        [u.hi, u.lo, v.hi, v.lo]
    });
    [Two { hi: u_hi, lo: u_lo }, Two { hi: v_hi, lo: v_lo }]
}

/// Q near the origin. It is proportional to a tiny a, whose products would underflow.
#[inline(always)]
pub(super) fn upper_near_origin<W: Lanes>(a: W, x: W) -> W {
    outlined!([a, x] => {
        let kept = a.max(TINY);
        let [u, v] = origin_terms(kept, x);
        let growth = Exponential::of_two(u * kept);
        let power = growth.exponent.max(-100.0).power_of_two();
        let expm1 = Two::<W>::sum(power, -1.0) + Two::<W>::sum(growth.reduced, growth.tail()).scaled(power);
        let upper = (v * kept * growth.factor().scaled(power) - expm1).value();
        [upper * (a / kept)]
    })[0]
}
