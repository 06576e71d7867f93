//! The functions in the whole plane, as sums of I and K in the right half of it.
//!
//! Each function here is multiplied by its exponential scale if `scaling` is 1, and not if it is 0.

use stegun_math::numbers::*;

use super::half_plane::combined;
use super::upper;
use crate::methods::coefficients::FRAC_2_PI;

/// Which solution of Bessel's equation.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    First,
    Second,
    Hankel1,
    Hankel2,
}

#[inline(always)]
fn on_side<F: Real>(mut y: Scaled<Complex<F>>, side: F::Lanes) -> Scaled<Complex<F>> {
    y.factor.im = y.factor.im.scaled(side);
    y
}

/// `x` if `scaling` is 1, and 0 if it is 0, even where `x` is infinite.
#[inline(always)]
fn if_scaled<F: Real>(scaling: F::Lanes, x: Complex<F>) -> Complex<F> {
    scaling.eq(0.0).choose(Complex::from(0.0), x)
}

/// α J + β H⁽¹⁾ at iw (DLMF 10.27.2, 10.27.6, 10.27.8).
#[inline(always)]
fn rotated<F: Real>(
    alpha: Complex<F>,
    beta: Complex<F>,
    v: F,
    w: Complex<F>,
    shift: Complex<F>,
) -> Scaled<Complex<F>> {
    outlined!([alpha, beta, v, w, shift] => {
        let (turn, zero, is_negative) = (Complex::half_turns(v.scaled(0.5)), Complex::from(0.0), v.lead().lt(0.0));
        let b = patch!(zero, is_negative | beta.size().gt(0.0), {
            let [sin, cos] = v.sin_cos_pi();
            let mixed = (is_negative.choose(alpha, zero) + beta).times(sin) + beta.times_i().times(cos);
            (turn * mixed).times(-F::constant(&FRAC_2_PI))
        });
        combined([alpha * turn, b], v.abs(), w, shift)
    })
}

/// J, Y or a Hankel function.
#[inline(always)]
pub fn ordinary<F: Real>(kind: Kind, v: F, z: Complex<F>, scaling: F::Lanes) -> Scaled<Complex<F>> {
    let (above, side) = upper(z);
    let (w, one) = (-above.times_i(), Complex::from(1.0));
    let (zero, level) = (Complex::from(0.0), Complex::real(-w.re));
    let (outgoing, incoming) = ((zero, one, w), (one.scaled(2.0), -one, -w));
    let (alpha, beta, shift) = match kind {
        Kind::First => (one, zero, level),
        Kind::Second => (one.times_i(), -one.times_i(), level),
        Kind::Hankel1 => side.gt(0.0).choose(outgoing, incoming),
        Kind::Hankel2 => side.gt(0.0).choose(incoming, outgoing),
    };
    on_side(rotated(alpha, beta, v, w, if_scaled(scaling, shift)), side)
}

/// I (DLMF 10.27.2, 10.34.1).
#[inline(always)]
pub fn modified_first<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Scaled<Complex<F>> {
    outlined!([v, z, scaling] => {
        let ((above, side), is_left, is_negative) = (upper(z), z.re.lead().lt(0.0), v.lead().lt(0.0));
        let weights = patch!([Complex::from(1.0), Complex::from(0.0)], is_left | is_negative, {
            let turn = Complex::half_turns(v);
            let a = is_left.choose(turn, Complex::from(1.0));
            [a, a.times(is_negative.choose(-turn.im * F::constant(&FRAC_2_PI), F::from(0.0)))]
        });
        let w = is_left.choose(-above, above);
        on_side(combined(weights, v.abs(), w, if_scaled(scaling, Complex::real(-w.re))), side)
    })
}

/// K (DLMF 10.34.2).
#[inline(always)]
pub fn modified_second<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Scaled<Complex<F>> {
    outlined!([v, z, scaling] => {
        let ((above, side), is_left, v) = (upper(z), z.re.lead().lt(0.0), v.abs());
        let weights = patch!([Complex::from(0.0), Complex::from(1.0)], is_left, {
            [Complex::new(F::from(0.0), -F::constant(&PI)), Complex::half_turns(-v)]
        });
        on_side(combined(weights, v, is_left.choose(-above, above), if_scaled(scaling, above)), side)
    })
}
