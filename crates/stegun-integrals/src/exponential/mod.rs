//! Exponential, sine and cosine integrals, the dilogarithm, and the inverses of w e^w.

mod coefficients;
mod complex;
mod dilogarithm;
mod lambert;
mod real;

use stegun_math::numbers::*;

routines! {
    exp1(x) -> F { derivatives: 1, value: real::e1(x) }
    expi(x) -> F { derivatives: 1, value: real::ei(x) }
    expn(n, x) -> F {
        derivatives: 1,
        region: real::depth(n.lead(), x.lead()) * 0.25,
        value: real::en(n.lead(), x),
    }
    sici(x) -> [F; 2] { derivatives: 1, value: real::circular(x) }
    shichi(x) -> [F; 2] { derivatives: 1, value: real::hyperbolic(x) }
    spence(x) -> F { derivatives: 2, value: dilogarithm::real(x) }
    wrightomega(x) -> F { value: F::of(lambert::real_omega(x.lead())) }

    complex_exp1(z: Complex) -> Complex<F> { region: complex::region(z), value: complex::e1(z).value() }
    complex_expi(z: Complex) -> Complex<F> { region: complex::region(-z), value: complex::ei(z) }
    complex_sici(z: Complex) -> [Complex<F>; 2] { value: complex::circular(z) }
    complex_shichi(z: Complex) -> [Complex<F>; 2] { value: complex::hyperbolic(z) }
    complex_spence(z: Complex) -> Complex<F> { value: dilogarithm::complex(z) }
    complex_lambertw(z: Complex, k) -> Complex<F> { value: lambert::branch(z, k.lead()) }
    complex_wrightomega(z: Complex) -> Complex<F> { value: lambert::omega(z) }
}
