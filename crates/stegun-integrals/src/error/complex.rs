//! The error functions of a complex argument, all from Faddeeva's (DLMF 7.2, 7.4, 7.5).

use stegun_math::numbers::*;

use super::coefficients::*;
use super::faddeeva::{exponential, minus_square, upper};

#[inline(always)]
pub fn swapped<F: Real>(z: Complex<F>) -> Complex<F> {
    Complex::new(z.im, z.re)
}

#[inline(always)]
fn is_infinite<F: Real>(z: Complex<F>) -> Mask<F::Lanes> {
    z.re.size().eq(INF) | z.im.size().eq(INF)
}

#[inline(always)]
fn as_is<F: Real>(re: impl Into<F::Lanes>, im: impl Into<F::Lanes>) -> Scaled<Complex<F>> {
    Scaled { factor: Complex::new(F::of(re.into()), F::of(im.into())), exponent: 0.0.into() }
}

#[inline(always)]
pub fn faddeeva<F: Real>(z: Complex<F>) -> Complex<F> {
    outlined!([z] => {
        let (x, y) = (z.re.lead(), z.im.lead());
        let w = upper(y.lt(0.0).choose(-z, z));
        let w = patch!(w, y.lt(0.0), {
            let Scaled { factor, exponent } = exponential(minus_square(z));
            let twice = Scaled { factor, exponent: exponent + 1.0 };
            exponent.gt(200.0).choose(twice.value(), twice.value() - w)
        });
        let w = is_infinite(z).choose(as_is(y.eq(-INF).select(x.eq(0.0).select(INF, NAN), 0.0), y.eq(-INF).select(NAN, 0.0)).factor, w);
        Complex::new(w.re, x.eq(0.0).choose(z.re, w.im))
    })
}

/// erfc of z or of -z, whichever is in the right half-plane.
#[inline(always)]
fn right_tail<F: Real>(z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([z] => {
        let z = z.scaled(F::Lanes::from(1.0).copysign(z.re.lead()));
        let tail = exponential(minus_square(z)) * upper(z.times_i());
        patch!(tail, is_infinite(z), {
            let (x, y) = (z.re.lead(), z.im.lead());
            y.is_finite().choose(as_is(0.0, 0.0), as_is(x.eq(0.0).select(1.0, NAN), x.eq(0.0).select(-y, NAN)))
        })
    })
}

/// `whole` less a tail, which may be infinite.
#[inline(always)]
fn rest_of<F: Real>(whole: f64, tail: Scaled<Complex<F>>) -> Scaled<Complex<F>> {
    let difference = Scaled { factor: -tail.value() + whole, exponent: 0.0.into() };
    tail.exponent.gt(200.0).choose(-tail, difference)
}

/// Sets the parts that are known exactly on the axes.
#[inline(always)]
fn on_axes<F: Real>(w: Complex<F>, z: Complex<F>, at_origin: Complex<F>) -> Complex<F> {
    Complex::new(
        z.re.lead().eq(0.0).choose(at_origin.re, w.re),
        z.im.lead().eq(0.0).choose(at_origin.im, w.im),
    )
}

#[inline(always)]
fn is_small<F: Real>(z: Complex<F>) -> Mask<F::Lanes> {
    z.rough().norm().lead().lt(1.0)
}

#[inline(always)]
pub fn scaled_erf<F: Real>(z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([z] => {
        let Scaled { factor, exponent } = rest_of(1.0, right_tail(z));
        let w = Scaled { factor: factor.scaled(F::Lanes::from(1.0).copysign(z.re.lead())), exponent };
        patch!(w, is_small(z), Scaled::of(z) * ERF_OVER_Z.at(z.square()))
    })
}

#[inline(always)]
pub fn erf<F: Real>(z: Complex<F>) -> Complex<F> {
    on_axes(scaled_erf(z).value(), z, z)
}

/// erfc(z) times 2^`shift`.
#[inline(always)]
pub fn erfc<F: Real>(z: Complex<F>, shift: f64) -> Complex<F> {
    let tail = right_tail(z);
    let Scaled { factor, exponent } = z.re.lead().is_sign_negative().choose(rest_of(2.0, tail), tail);
    let at_origin = Complex::new(F::of(F::Lanes::from(shift).power_of_two()), -z.im);
    on_axes(Scaled { factor, exponent: exponent + shift }.value(), z, at_origin)
}

/// (√π/2) exp(-z²) erfi z.
#[inline(always)]
pub fn dawson<F: Real>(z: Complex<F>) -> Complex<F> {
    let folded = Complex::new(z.re, z.im.abs());
    let (bell, half_root) = (exponential(minus_square(folded)), F::constant(&SQRT_PI).scaled(0.5));
    let d = (bell - Scaled::of(upper(folded))) * Complex::new(0.0.into(), half_root);
    let d =
        patch!(d, is_small(z), bell * Scaled::of(folded) * ERF_OVER_Z.at(-folded.square()).times(half_root))
            .value();
    let (x, y) = (z.re.lead(), z.im.lead());
    let far =
        as_is(y.is_finite().select(x.recip(), NAN), y.is_finite().select(0.0, x.eq(0.0).select(INF, NAN)));
    let d = is_infinite(z).choose(far.factor, d);
    Complex::new(x.eq(0.0).choose(z.re, d.re), y.eq(0.0).choose(z.im, d.im.times_sign(y)))
}

/// -z / √2.
#[inline(always)]
fn standardised<F: Real>(z: Complex<F>) -> Complex<F> {
    -is_infinite(z).choose(z, z.times(F::constant(&FRAC_1_SQRT_2)))
}

#[inline(always)]
pub fn ndtr<F: Real>(z: Complex<F>) -> Complex<F> {
    erfc(standardised(z), -1.0)
}

/// The principal logarithm of [`ndtr`].
#[inline(always)]
pub fn log_ndtr<F: Real>(z: Complex<F>) -> Complex<F> {
    let (is_right, u) = (z.re.lead().gt(0.0), standardised(z));
    let (power, w) = (minus_square(z).scaled(0.5), upper(is_right.choose(-u, u).times_i()).scaled(0.5));
    // On the right it is 1 less a tail, unless that tail dwarfs 1.
    let is_sum = is_right & power.re.lead().lt(200.0);
    let tail = (exponential(Complex::new(is_sum.choose(power.re, 0.0.into()), power.im)) * w).value();
    let ln = is_sum.choose(-tail + 1.0, is_right.choose(-tail, tail)).ln();
    let re = is_sum.choose(ln.re, power.re.lead().is_finite().choose(ln.re + power.re, power.re));
    let ln = (is_sum & tail.size().lt(1e-9)).choose(
        -tail.size().lt(1e-20).choose(tail, tail * (tail.scaled(0.5) + 1.0)),
        Complex::new(re, ln.im),
    );
    let far = as_is(
        z.im.lead().is_finite().select(z.re.lead().min(0.0), NAN),
        (is_right | z.im.lead().eq(0.0)).select(0.0, NAN),
    );
    is_infinite(z).choose(far.factor, ln)
}
