//! Relatives of the error function.

mod coefficients;
mod complex;
mod dawson;
mod faddeeva;
mod kolmogorov_law;
mod normal;
mod spiral;

use stegun_math::numbers::*;

routines! {
    dawsn(x) -> F { derivatives: 1, value: dawson::dawson(x) }
    erfi(x) -> F { derivatives: 1, value: dawson::erfi(x) }
    voigt_profile(x, sigma, gamma) -> F { derivatives: 2, value: faddeeva::voigt(x, sigma, gamma) }
    fresnel(x) -> [F; 2] { derivatives: 1, value: spiral::real(x) }
    owens_t(h, a) -> F {
        derivatives: 1,
        region: normal::owen_region(h.lead(), a.lead()),
        value: normal::owen(h, a),
    }
    ndtri_exp(y) -> F { value: F::of(normal::quantile_of_log(y.lead())) }
    kolmogorov(x) -> F { derivatives: 2, value: kolmogorov_law::tail(x) }
    kolmogi(p) -> F { derivatives: 2, value: kolmogorov_law::quantile(p) }

    wofz(z: Complex) -> Complex<F> { value: complex::faddeeva(z) }
    complex_erf(z: Complex) -> Complex<F> { value: complex::erf(z) }
    complex_erfc(z: Complex) -> Complex<F> { value: complex::erfc(z, 0.0) }
    complex_erfcx(z: Complex) -> Complex<F> { value: complex::faddeeva(z.times_i()) }
    complex_erfi(z: Complex) -> Complex<F> { value: complex::swapped(complex::erf(complex::swapped(z))) }
    complex_dawsn(z: Complex) -> Complex<F> { value: complex::dawson(z) }
    complex_ndtr(z: Complex) -> Complex<F> { value: complex::ndtr(z) }
    complex_log_ndtr(z: Complex) -> Complex<F> { value: complex::log_ndtr(z) }
    complex_fresnel(z: Complex) -> [Complex<F>; 2] { value: spiral::complex(z) }
}
