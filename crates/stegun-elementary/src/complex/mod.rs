//! Elementary functions of a complex argument, with the branch cuts and special values of C99's Annex G.
//!
//! Most need only one word, and map the real and imaginary parts of the argument to those of the result.

mod coefficients;
mod exponential;
mod inverse;
mod logarithm;
mod logistic;
mod power;

use stegun_math::numbers::*;

#[inline(always)]
fn split<F: Real>(z: Complex<F>) -> [F::Lanes; 2] {
    [z.re.lead(), z.im.lead()]
}

#[inline(always)]
fn joined<F: Real>([re, im]: [F::Lanes; 2]) -> Complex<F> {
    Complex::new(F::of(re), F::of(im))
}

routines! {
    complex_exp2(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logistic::exp2(split(z))) }
    complex_expit(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logistic::expit(split(z))) }
    complex_sinc(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logistic::sinc(split(z))) }
    complex_exp(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::exp(split(z))) }
    complex_expm1(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::expm1(split(z))) }
    complex_sinh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::sinh(split(z))) }
    complex_cosh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::cosh(split(z))) }
    complex_tanh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::tanh(split(z))) }
    complex_sin(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::sin(split(z))) }
    complex_cos(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::cos(split(z))) }
    complex_tan(z: Complex) -> Complex<F> { sees_nan: true, value: joined(exponential::tan(split(z))) }
    complex_log(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logarithm::log(split(z))) }
    complex_log2(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logarithm::log2(split(z))) }
    complex_log10(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logarithm::log10(split(z))) }
    complex_log1p(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logarithm::log1p(split(z))) }
    complex_sqrt(z: Complex) -> Complex<F> { sees_nan: true, value: joined(logarithm::sqrt(split(z))) }
    complex_arcsin(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arcsin(split(z))) }
    complex_arccos(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arccos(split(z))) }
    complex_arctan(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arctan(split(z))) }
    complex_arcsinh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arcsinh(split(z))) }
    complex_arccosh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arccosh(split(z))) }
    complex_arctanh(z: Complex) -> Complex<F> { sees_nan: true, value: joined(inverse::arctanh(split(z))) }
    complex_power(z: Complex, w: Complex) -> Complex<F> { sees_nan: true, value: joined(power::power(split(z), split(w))) }
    complex_xlogy(w: Complex, z: Complex) -> Complex<F> {
        value: joined(power::times_logarithm(split(w), logarithm::log(split(z))))
    }
    complex_xlog1py(w: Complex, z: Complex) -> Complex<F> {
        value: joined(power::times_logarithm(split(w), logarithm::log1p(split(z))))
    }
}
