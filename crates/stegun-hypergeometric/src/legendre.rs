//! Ferrers' function, and spherical harmonics.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::gauss::hyp2f1;
use crate::orthogonal::halved_gap;
use crate::recurrence;

/// A whole order up to the limit, without its sign, or else NaN.
#[inline(always)]
fn order<W: Lanes>(m: W) -> W {
    (m.floor().eq(m) & m.abs().le(f64::from(MAX_DEGREE))).select(m.abs(), NAN)
}

/// (-1)^m P_n^m(cos θ) for 0 ≤ m ≤ n (DLMF 14.7.10, 18.9.19).
#[inline(always)]
fn of_whole_degree<R: Real>(m: R::Lanes, n: R::Lanes, cos: R, sin: R) -> Scaled<R> {
    let (sin, (cos, shift)) = (Scaled::of(sin), tamed(cos, m.ge(0.0)));
    let Scaled { factor, exponent } = recurrence::gegenbauer(R::of(m + 0.5), cos).polynomial(n - m)
        * progression(sin.factor, sin.factor.scaled(2.0), m);
    Scaled { factor, exponent: m.fma(sin.exponent, n.fma(shift, exponent)) }
}

/// P_v^m(x), with Condon and Shortley's phase.
#[inline(always)]
pub fn ferrers<R: Real>(m: R, v: R, x: R) -> R {
    let (is_negative, m) = (m.lead().lt(0.0), order(m.lead()));
    let v = v.lead().lt(-0.5).choose(-v - 1.0, v);
    let is_inside = m.eq(0.0) | x.size().le(1.0);
    let (m, n) = ((is_inside & v.size().le(f64::from(MAX_DEGREE))).select(m, NAN), v.lead());
    let (square, is_end) = ((-x + 1.0) * (x + 1.0), x.size().eq(1.0) & m.gt(0.0));
    let sin = (is_end | m.eq(0.0)).choose(1.0.into(), square.sqrt());

    let is_whole = stays_integer(v);
    let has_recurrence = is_whole & n.ge(m);
    let value = of_whole_degree(has_recurrence.select(m, NAN), n, x, sin);
    // DLMF 14.9.3.
    let value =
        patch!(value, is_negative, value / rising(R::of(n - m + 1.0), has_recurrence.select(m * 2.0, NAN)));
    let vanishes = is_whole & n.lt(m) & !is_negative;
    let value = vanishes.choose(unscaled(0.0.into()), value);
    let raised = is_negative.select(0.0, m);
    let value = region!(value, m.ge(0.0) & !has_recurrence & !vanishes, [m, raised, v, x, sin] => {
        of_any_degree(m, v, x, sin).normalised() * rising(v - (m - 1.0), raised * 2.0)
    });
    let value =
        patch!(value, is_end & value.exponent.lt(BEYOND_RANGE * 0.9), value * sine_power_at_end(m, x));
    evaluated(value).scaled(is_negative.select(1.0, parity(m)))
}

/// P_v^-m(x) (DLMF 14.3.1, 15.8.1).
#[inline(always)]
fn of_any_degree<R: Real>(m: R::Lanes, v: R, x: R, sin: R) -> Scaled<R> {
    let weight = progression(sin.recip().scaled(2.0), sin.recip().scaled(2.0), m);
    hyp2f1(-v + m, v + (m + 1.0), R::of(m + 1.0), halved_gap(x)).normalised() / weight
}

/// (1 - x²)^(m/2) at x = ±1, which is 0, with its slope.
#[inline(always)]
fn sine_power_at_end<R: Real>(m: R::Lanes, x: R) -> Scaled<R> {
    let factor = x.tangent(0.0, m.le(2.0).select(x.lead() * -2.0, 0.0));
    Scaled { factor, exponent: m.eq(1.0).select(BEYOND_RANGE, 0.0) }
}

/// Y_n^m(θ, φ) (DLMF 14.30.1).
#[inline(always)]
pub fn spherical_harmonic<R: Real>(n: R, m: R, theta: R, phi: R) -> Complex<R> {
    let (size, vanishes) = (order(m.lead()), m.size().gt(n.lead()));
    let degree = vanishes.select(NAN, order(n.lead()));
    let [sin, cos] = theta.sin_cos();
    let ratio = rising(R::of(degree - size + 1.0), degree.fma(0.0, size * 2.0));
    let half = (ratio.exponent * 0.5).floor();
    let divisor = ratio.factor.scaled(half.fma(-2.0, ratio.exponent).power_of_two()) * R::constant(&PI);
    let norm = Scaled { factor: (R::of(degree.fma(0.5, 0.25)) / divisor).sqrt(), exponent: -half };
    let amplitude = of_whole_degree(degree.fma(0.0, size), degree, cos, sin.abs()).normalised() * norm;
    let amplitude = amplitude.value().scaled(m.lead().lt(0.0).select(1.0, parity(size)));
    let is_whole = (size + order(n.lead())).ge(0.0);
    is_whole.keep(vanishes.choose(0.0.into(), Complex::turned(phi * m).times(amplitude)))
}
