//! The gamma function of a complex argument, its logarithm and their derivatives.
//!
//! Each is computed in the upper half-plane, by Stirling's series after a shift of 8 (DLMF 5.5.1, 5.11.1), and on
//! the left by reflection (DLMF 5.5.3).

use core::f64::consts::{FRAC_1_PI, TAU};

use stegun_math::numbers::*;

use crate::coefficients::*;
use crate::quotients::reciprocal_slope;
use crate::rising::is_pole;

/// Within this size, which sums those of the parts, an argument is shifted.
const SHIFTS_WITHIN: f64 = 12.0;
/// The sizes within which a series about a zero takes over.
const NEAR_ZERO_OF_LN: f64 = 0.25;
const NEAR_ZERO_OF_DIGAMMA: f64 = 0.125;
/// Past this, (z - 1/2) ln z may overflow, and is all that is left of Stirling's series.
const VAST: f64 = 1e300;

routines! {
    complex_gamma(z: Complex) -> Complex<F> {
        region: key(z),
        value: off_poles(z, with_limit(z, gamma(z, 1.0).value(), INF)),
    }
    complex_rgamma(z: Complex) -> Complex<F> {
        region: key(z),
        value: is_at_pole(z).choose(0.0.into(), with_limit(z, gamma(z, -1.0).value(), 0.0)),
    }
    complex_loggamma(z: Complex) -> Complex<F> {
        region: key(z),
        value: off_poles(z, with_limit(z, restored(z, logarithm(upper(z))), INF)),
    }
    complex_digamma(z: Complex) -> Complex<F> {
        region: key(z),
        value: off_poles(z, psi(z)),
    }
    complex_gamma_slope(z: Complex) -> Complex<F> {
        value: off_poles(z, with_limit(z, (gamma(z, 1.0) * psi(z)).value(), INF)),
    }
    complex_rgamma_slope(z: Complex) -> Complex<F> {
        value: patch!(
            (gamma(z, -1.0) * -psi(z)).value(),
            z.im.lead().eq(0.0),
            Complex::of(reciprocal_slope(z.re.lead()))
        ),
    }
    complex_digamma_slope(z: Complex) -> Complex<F> {
        value: off_poles(z, restored(z, trigamma(upper(z)))),
    }
}

#[inline(always)]
fn reflects<F: Real>(z: Complex<F>) -> Mask<F::Lanes> {
    z.re.lead().lt(-0.5)
}

#[inline(always)]
fn key<F: Real>(z: Complex<F>) -> F::Lanes {
    reflects(z).select(2.0, 0.0) + z.size().lt(SHIFTS_WITHIN).select(1.0, 0.0)
}

#[inline(always)]
fn upper<F: Real>(z: Complex<F>) -> Complex<F> {
    Complex::new(z.re, z.im.abs())
}

/// The function at z, from its value at [`upper`].
#[inline(always)]
fn restored<F: Real>(z: Complex<F>, y: Complex<F>) -> Complex<F> {
    let is_real = z.im.lead().eq(0.0) & y.im.lead().eq(0.0);
    Complex::new(y.re, is_real.choose(z.im, y.im.times_sign(z.im.lead())))
}

/// The argument of Stirling's series, before the shift.
#[inline(always)]
fn on_right<F: Real>(z: Complex<F>) -> Complex<F> {
    reflects(z).choose(-z + 1.0, z)
}

#[inline(always)]
fn is_at_pole<F: Real>(z: Complex<F>) -> Mask<F::Lanes> {
    z.im.lead().eq(0.0) & is_pole(z.re)
}

#[inline(always)]
fn off_poles<F: Real>(z: Complex<F>, y: Complex<F>) -> Complex<F> {
    (!is_at_pole(z)).keep(y)
}

/// `y`, or `limit` at the end of the positive real axis.
#[inline(always)]
fn with_limit<F: Real>(z: Complex<F>, y: Complex<F>, limit: f64) -> Complex<F> {
    (z.re.lead().eq(INF) & z.im.lead().eq(0.0)).choose(Complex::new(limit.into(), z.im), y)
}

/// sin πz and cos πz, each over e^(πy) / 2, in the upper half-plane.
#[inline(always)]
fn damped_sin_cos<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    outlined!([z] => {
        let height = z.im.lead().gt(1e3).choose(1e3.into(), z.im);
        let ([sin, cos], odd) = (z.re.sin_cos_pi(), -(height * F::constant(&PI)).scaled(-2.0).exp_m1());
        let even = -odd + 2.0;
        [Complex::new(sin * even, cos * odd), Complex::new(cos * even, -sin * odd)]
    })
}

/// z (z + 7), and two products of four factors that make up z (z + 1) .. (z + 7).
#[inline(always)]
fn shift_factors<F: Real>(z: Complex<F>) -> [Complex<F>; 3] {
    outlined!([z] => {
        let pair = z * (z + 7.0);
        [pair, pair * (pair + 12.0), (pair + 6.0) * (pair + 10.0)]
    })
}

/// A logarithm and a divisor such that Γ(z) = e^logarithm / divisor.
#[inline(always)]
fn stirling<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    outlined!([z] => {
        let [w, divisor] = patch!([z, Complex::from(1.0)], z.size().lt(SHIFTS_WITHIN), {
            let [_, outer, inner] = shift_factors(z);
            [z + 8.0, outer * inner]
        });
        let remainder = Complex::refined(stirling_remainder(w.rough())).plus(F::constant(&LN_SQRT_2PI));
        [(w - 0.5) * (w.ln() - 1.0) + (remainder - 0.5), divisor]
    })
}

/// Γ(z) to the power 1 or -1.
#[inline(always)]
fn gamma<F: Real>(z: Complex<F>, power: f64) -> Scaled<Complex<F>> {
    let power = F::Lanes::from(power);
    outlined!([z, power] => {
        let (w, pi) = (upper(z), F::constant(&PI));
        let right = on_right(w);
        let [ln, divisor] = stirling(patch!(right, right.size().gt(VAST), right.scaled(1.0 / 4096.0)));
        let (ln, divisor) = patch!((ln, Scaled::of(divisor)), reflects(w), {
            let height = w.im.lead().gt(VAST).choose(VAST.into(), w.im);
            (-ln.plus(height * pi), Scaled::of(damped_sin_cos(w)[0]) / divisor.times(pi.scaled(2.0)))
        });
        let factor = patch!(divisor, power.gt(0.0), divisor.recip());
        let y = (ln.scaled(power).exponential() * factor).normalised();
        Scaled { factor: restored(z, y.factor), ..y }
    })
}

/// The principal ln Γ(z) in the upper half-plane.
#[inline(always)]
fn logarithm<F: Real>(z: Complex<F>) -> Complex<F> {
    let (right, pi) = (on_right(z), F::constant(&PI));
    let [ln, divisor] = stirling(right);
    let ln = patch!(ln, right.size().lt(SHIFTS_WITHIN), {
        // The sum of the angles of the eight factors, to within 2.3.
        let (x, y) = (right.re.lead(), right.im.lead());
        let angle = (y / (y.abs() + x + 3.5)).fma(2.0 * TAU, F::Lanes::from(1.5).copysign(y));
        ln - ln_near_angle(divisor, angle)
    });
    let ln = patch!(ln, reflects(z), {
        let sine = ln_near_angle(damped_sin_cos(z)[0], (-z.re.lead() + 0.5) * PI.value());
        (-(ln + sine)).plus(F::constant(&LN_2PI) - z.im * pi)
    });
    let ln = patch!(ln, z.size().gt(VAST), {
        let leading = (z.ln() - 1.0) * z.scaled(1.0 / 4096.0);
        leading.scaled(4096.0)
    });
    let centre = z.re.lead().lt(1.5).select(1.0, 2.0);
    region!(ln, (z - centre).size().lt(NEAR_ZERO_OF_LN), [z, centre] => {
        let w = z - centre;
        let step = Complex::new((w.re.scaled(2.0) + w.norm()).ln_1p().scaled(0.5), z.im.atan2(z.re));
        LN_GAMMA_NEAR_TWO.at(w) * w - centre.eq(1.0).choose(step, 0.0.into())
    })
}

/// The logarithm whose imaginary part is nearest to `angle`.
#[inline(always)]
fn ln_near_angle<F: Real>(z: Complex<F>, angle: F::Lanes) -> Complex<F> {
    outlined!([z, angle] => {
        let ln = z.ln();
        let turns = ((angle - ln.im.lead()) * (0.5 * FRAC_1_PI)).rint();
        Complex::new(ln.re, ln.im + F::constant(&PI) * (turns * 2.0))
    })
}

/// DLMF 5.5.2, 5.5.4 and 5.11.2.
#[inline(always)]
fn psi<F: Real>(z: Complex<F>) -> Complex<F> {
    outlined!([z] => {
        let w = upper(z);
        let right = on_right(w);
        let [far, steps] = patch!([right, Complex::from(0.0)], right.size().lt(SHIFTS_WITHIN), {
            let [pair, outer, inner] = shift_factors(right);
            [right + 8.0, (right + 3.5).scaled(4.0) * ((pair + 6.0) / outer + (pair + 8.0) / inner)]
        });
        let inverse = far.rough().recip();
        let remainder = (DIGAMMA_FAR.at(inverse.square()) * inverse + 0.5) * inverse;
        let y = far.ln() - Complex::refined(remainder) - steps;
        let y = patch!(y, reflects(w), {
            let [sin, cos] = damped_sin_cos(w);
            y - (cos / sin).times(F::constant(&PI))
        });
        let offset = w.plus(-F::constant(&DIGAMMA_ROOT)) - DIGAMMA_ROOT.0[2];
        let y = patch!(y, offset.size().lt(NEAR_ZERO_OF_DIGAMMA), DIGAMMA_NEAR_ROOT.at(offset) * offset);
        let y = patch!(y, w.size().lt(1.0 / VAST), -Scaled::of(w).recip().value());
        let y = patch!(y, w.re.lead().eq(INF) | w.im.lead().eq(INF), {
            Complex::new(INF.into(), F::refined(w.im.rough().atan2(w.re.rough())))
        });
        restored(z, y)
    })
}

/// ψ'(z) in the upper half-plane (DLMF 5.15.5, 5.15.6, 5.15.8).
#[inline(always)]
fn trigamma<F: Real>(z: Complex<F>) -> Complex<F> {
    let (far, steps) = repeat!(
        16,
        [far = on_right(z), steps = Complex::<F>::from(0.0)],
        while far.size().lt(SHIFTS_WITHIN),
        |_| (far + 1.0, steps + far.recip().square()),
    );
    let inverse = far.recip();
    let rough = inverse.rough();
    let y =
        Complex::refined((TRIGAMMA_FAR.at(rough.square()) * rough + 0.5) * rough.square()) + inverse + steps;
    patch!(y, reflects(z), {
        let pi = F::constant(&PI);
        (Complex::real((-(z.im * pi)).exp() * pi.scaled(2.0)) / damped_sin_cos(z)[0]).square() - y
    })
}
