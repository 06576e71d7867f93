//! Faddeeva's w in the first quadrant, by the trapezoidal rule and the residue at its pole (Al Azah and
//! Chandler-Wilde, SIAM J. Numer. Anal. 59, 2021). Its real part is a sum of positive terms.

use stegun_math::numbers::*;

use super::coefficients::*;

/// Above this the pole is outside the contour.
const POLE_HEIGHT: f64 = core::f64::consts::PI / STEP;
/// Past this real part the residue underflows, whatever it is divided by.
const POLE_REACH: f64 = 40.0;
/// An exponent past which nothing is left, or finite.
const EXPONENT_LIMIT: f64 = 3000.0;

/// -z², whose real part keeps its digits near the diagonals.
#[inline(always)]
pub fn minus_square<F: Real>(Complex { re: x, im: y }: Complex<F>) -> Complex<F> {
    Complex::new((y - x) * (y + x), x * y.scaled(-2.0))
}

/// e^z of any size.
#[inline(always)]
pub fn exponential<F: Real>(z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([z] => {
        let limit = F::of(F::Lanes::from(EXPONENT_LIMIT).copysign(z.re.lead()));
        let re = z.re.size().gt(EXPONENT_LIMIT).choose(limit, z.re);
        let im = (z.re.lead().lt(-EXPONENT_LIMIT) & !z.im.lead().is_finite()).choose(F::from(0.0), z.im);
        Complex::new(re, im).quick_exponential()
    })
}

/// Whether the nodes are the odd multiples of h/2: whichever keeps them h/4 or more from x.
#[inline(always)]
fn is_midpoint<W: Lanes>(x: W) -> Mask<W> {
    let steps = x * STEP.recip();
    (steps - steps.rint()).abs().lt(0.25)
}

/// The rule's share of w((x + iy) / s) / s, and the power of two that it must still be multiplied by.
#[inline(always)]
fn rule<F: Real>(z: Complex<F>, s: F, ratio: F::Lanes) -> Scaled<Complex<F>> {
    outlined!([z, s, ratio] => {
        let exponent = -binade(z.re.size().max(z.im.size()).max(s.size()));
        let (Complex { re: x, im: y }, step) = (z.scaled(exponent.power_of_two()), s.scaled(exponent.power_of_two()) * STEP);
        let (is_midpoint, height) = (is_midpoint(ratio), y.square());
        let (mut plain, mut moment) = (F::from(0.0), F::from(0.0));
        for k in (0..TRAPEZOID.len()).rev() {
            let node = step * is_midpoint.select(k as f64 + 0.5, k as f64);
            let distances = ((x - node).square() + height) * ((x + node).square() + height);
            let term = F::of(is_midpoint.select(TRAPEZOID[k][1], TRAPEZOID[k][0])) / distances;
            (plain, moment) = (plain + term, moment + term * node.square());
        }
        let plain = plain * (x.square() + height);
        Scaled { factor: Complex::new((plain + moment) * y, (plain - moment) * x), exponent }
    })
}

#[inline(always)]
fn has_residue<F: Real>(z: Complex<F>) -> Mask<F::Lanes> {
    z.im.lead().lt(POLE_HEIGHT) & z.re.lead().lt(POLE_REACH)
}

/// 2 exp(-z²) q / (1 + q), where q is ±exp(2πiz / h).
#[inline(always)]
fn residue<F: Real>(z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([z] => {
        let nearest = (z.re.lead() * (2.0 / STEP)).rint() * (0.5 * STEP);
        let ln_q = Complex::new(-z.im, z.re - nearest).times(F::constant(&PI) / (0.5 * STEP));
        let Scaled { factor, exponent } = exponential(minus_square(z) + ln_q);
        let q = exponential(ln_q).value();
        Scaled { factor: Complex::refined(factor.rough() / (q.rough() + 1.0)), exponent: exponent + 1.0 }
    })
}

/// w(z) for a finite z whose imaginary part is not negative.
#[inline(always)]
pub fn upper<F: Real>(z: Complex<F>) -> Complex<F> {
    outlined!([z] => {
        let folded = Complex::new(z.re.abs(), z.im);
        let sum = Complex::<F>::refined(rule(folded.rough(), 1.0.into(), folded.re.lead()).value());
        let w = patch!(sum, has_residue(folded), sum + residue(folded).value());
        Complex::new(w.re, w.im.times_sign(z.re.lead()))
    })
}

/// Re w((x + iγ) / σ√2) / σ√(2π). Its terms are Lorentzians, so σ may be 0.
#[inline(always)]
pub fn voigt<F: Real>(x: F, sigma: F, gamma: F) -> F {
    let (s, unscaled) = (sigma.abs() / F::constant(&FRAC_1_SQRT_2), Complex::new(x.abs(), gamma.abs()));
    let (width, frac_1_sqrt_pi) = (Scaled::of(sigma.abs()), F::constant(&FRAC_2_SQRT_PI).scaled(0.5));
    let unit = (-width.exponent).power_of_two();
    let z = unscaled.scaled(unit).times(F::constant(&FRAC_1_SQRT_2) / width.factor);
    let height = F::constant(&FRAC_1_SQRT_2) / width.factor;
    let Scaled { factor, exponent } = rule(unscaled.rough(), s.rough(), z.re.lead());
    let sum = Scaled { factor: F::refined(factor.re), exponent };
    let sum = patch!(sum, has_residue(z), {
        let Scaled { factor, exponent } = residue(z);
        sum + Scaled { factor: factor.re * height, exponent: exponent - width.exponent }
    });
    // SciPy continues the formula to negative widths, where w is in the lower half-plane.
    let is_lower = gamma.lead().times_sign(sigma.lead()).lt(0.0) & s.lead().gt(0.0);
    let sum = patch!(sum, is_lower, {
        let Scaled { factor, exponent } = exponential(minus_square(z));
        Scaled { factor: factor.re * height, exponent: exponent - width.exponent + 1.0 } - sum
    });
    let sign = sigma.lead().eq(0.0).select(gamma.lead(), sigma.lead());
    let (largest, widest) = (x.size().max(sigma.size()).max(gamma.size()), sigma.size().max(gamma.size()));
    let limit = F::of(largest.eq(0.0).select(INF, 0.0));
    (largest.eq(INF) | widest.eq(0.0)).choose(limit, (sum * frac_1_sqrt_pi).value().times_sign(sign))
}
