#[doc(hidden)]
#[macro_export]
macro_rules! integrals_ops {
    ($then:ident) => {
        $crate::section! { $then, error, Special { scipy: &[NAME], bounds: UNARY_BOUNDS }:
            /// Dawson's integral: exp(-x²) times the integral of exp(t²) from 0 to x.
            dawsn(x) {
                dual: stegun_integrals::error::dawsn,
                slopes: [1.0 - 2.0 * x * dawsn(x)],
                complex: stegun_integrals::error::complex_dawsn,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The imaginary error function, -i erf(ix).
            erfi(x) {
                dual: stegun_integrals::error::erfi,
                slopes: [FRAC_2_SQRT_PI * exp(square(x))],
                complex: stegun_integrals::error::complex_erfi,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -INF)],
            }
            /// Faddeeva's function, exp(-z²) erfc(-iz).
            wofz(z) {
                complex: stegun_integrals::error::wofz,
                slopes: [from_parts(0.0, FRAC_2_SQRT_PI) - 2.0 * z * wofz(z)],
            }
            /// The convolution of a normal density of deviation `sigma` with a Cauchy density of half-width `gamma`.
            voigt_profile(x, sigma, gamma) {
                dual_twice: stegun_integrals::error::voigt_profile,
                slopes: [none(), none(), none()],
                bounds: SEVERAL_BOUNDS,
                special: &[(&[0.0, 0.0, 0.0], INF), (&[1.0, 0.0, 0.0], 0.0), (&[INF, 1.0, 1.0], 0.0), (&[1.0, INF, 1.0], 0.0)],
            }
            /// Fresnel's integrals S and C, of sin(πt²/2) and cos(πt²/2) from 0 to x.
            fresnel(x) {
                parts: [fresnel_s, fresnel_c],
            }
            /// Owen's T: the integral of exp(-h² (1 + t²) / 2) / (2π (1 + t²)) from 0 to a.
            owens_t(h, a) {
                dual: stegun_integrals::error::owens_t,
                slopes: [
                    -0.5 * ndtr_slope(h) * erf(FRAC_1_SQRT_2 * a * h),
                    ndtr_slope(h) * ndtr_slope(a * h) / (1.0 + square(a)),
                ],
                bounds: SEVERAL_BOUNDS,
                special: &[(&[1.0, 0.0], 0.0), (&[0.0, INF], 0.25), (&[0.0, -INF], -0.25), (&[INF, 1.0], 0.0)],
            }
            /// The inverse of `log_ndtr`, for y <= 0.
            ndtri_exp(y) {
                routine: stegun_integrals::error::ndtri_exp,
                slopes: [select(
                    less(y, -0.5),
                    reciprocal(log_ndtr_slope(ndtri_exp(y))),
                    reciprocal(log_ndtr_slope(-ndtri_exp(y)) * absolute(expm1(-y))),
                )],
                special: &[(&[0.0], INF), (&[-0.0], INF), (&[-INF], -INF), (&[1.0], NAN)],
            }
            /// The survival function of Kolmogorov's distribution, the limit of √n times the two-sided statistic.
            kolmogorov(x) {
                dual_twice: stegun_integrals::error::kolmogorov,
                slopes: [none()],
                special: &[(&[0.0], 1.0), (&[-1.0], 1.0), (&[INF], 0.0)],
            }
            /// The inverse of `kolmogorov`, on [0, 1].
            kolmogi(p) {
                dual_twice: stegun_integrals::error::kolmogi,
                slopes: [none()],
                special: &[(&[0.0], INF), (&[1.0], 0.0), (&[-1.0], NAN), (&[2.0], NAN)],
            }
        }
        $crate::section! { $then, error, Graph { bounds: UNARY_BOUNDS }:
            /// Fresnel's sine integral.
            fresnel_s(x) {
                dual: stegun_integrals::error::fresnel[0],
                slopes: [sin(FRAC_PI_2 * square(x))],
                complex: stegun_integrals::error::complex_fresnel[0],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.5), (&[-INF], -0.5)],
            }
            /// Fresnel's cosine integral.
            fresnel_c(x) {
                dual: stegun_integrals::error::fresnel[1],
                slopes: [cos(FRAC_PI_2 * square(x))],
                complex: stegun_integrals::error::complex_fresnel[1],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.5), (&[-INF], -0.5)],
            }
        }
        $crate::section! { $then, integrals, Special { scipy: &[NAME], bounds: UNARY_BOUNDS }:
            /// The exponential integral E₁, of exp(-t) / t from x to infinity. A real x must not be negative.
            exp1(x) {
                dual: stegun_integrals::exponential::exp1,
                slopes: [-(exp(-x) / x)],
                complex: stegun_integrals::exponential::complex_exp1,
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The exponential integral Ei: the principal value of the integral of exp(t) / t up to x.
            expi(x) {
                dual: stegun_integrals::exponential::expi,
                slopes: [exp(x) / x],
                complex: stegun_integrals::exponential::complex_expi,
                special: &[(&[0.0], -INF), (&[INF], INF), (&[-INF], -0.0)],
            }
            /// The integral of exp(-xt) / t^n over t from 1, for n, x >= 0. A fractional n is truncated.
            expn(n: Order, x) {
                dual: stegun_integrals::exponential::expn,
                slopes: [select(less(n, 1.0), -(exp(-x) * (1.0 + x) / square(x)), -expn(n - 1.0, x))],
                bounds: SEVERAL_BOUNDS,
                special: &[(&[3.0, 0.0], 0.5), (&[1.0, 0.0], INF), (&[0.0, 0.0], INF), (&[2.0, INF], 0.0), (&[-1.0, 1.0], NAN), (&[1.0, -1.0], NAN)],
            }
            /// The sine and cosine integrals Si and Ci. For a negative real x, Ci is the real part of its value.
            sici(x) {
                parts: [sici_si, sici_ci],
            }
            /// The hyperbolic sine and cosine integrals Shi and Chi. For a negative real x, Chi is the real part of its value.
            shichi(x) {
                parts: [shichi_shi, shichi_chi],
            }
            /// Spence's function, the dilogarithm of 1 - x. A real x must not be negative.
            spence(x) {
                dual_twice: stegun_integrals::exponential::spence,
                slopes: [log(x) / (1.0 - x)],
                complex: stegun_integrals::exponential::complex_spence,
                special: &[(&[1.0], 0.0), (&[INF], -INF), (&[-1.0], NAN)],
            }
            /// Wright's ω, the solution of ω + ln ω = x.
            wrightomega(x) {
                routine: stegun_integrals::exponential::wrightomega,
                slopes: [select(isinf(wrightomega(x)), 1.0, wrightomega(x) / (1.0 + wrightomega(x)))],
                complex: stegun_integrals::exponential::complex_wrightomega,
                special: &[(&[INF], INF), (&[-INF], 0.0)],
            }
        }
        $crate::section! { $then, integrals, Graph { bounds: UNARY_BOUNDS }:
            /// The sine integral, of sin(t) / t from 0 to x.
            sici_si(x) {
                dual: stegun_integrals::exponential::sici[0],
                slopes: [spherical_bessel_j0(x)],
                complex: stegun_integrals::exponential::complex_sici[0],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], core::f64::consts::FRAC_PI_2)],
            }
            /// The cosine integral, of -cos(t) / t from x to infinity.
            sici_ci(x) {
                dual: stegun_integrals::exponential::sici[1],
                slopes: [cos(x) / x],
                complex: stegun_integrals::exponential::complex_sici[1],
                special: &[(&[0.0], -INF), (&[INF], 0.0)],
            }
            /// The hyperbolic sine integral, of sinh(t) / t from 0 to x.
            shichi_shi(x) {
                dual: stegun_integrals::exponential::shichi[0],
                slopes: [0.5 * (exprel(x) + exprel(-x))],
                complex: stegun_integrals::exponential::complex_shichi[0],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -INF)],
            }
            /// The hyperbolic cosine integral, whose derivative is cosh(x) / x.
            shichi_chi(x) {
                dual: stegun_integrals::exponential::shichi[1],
                slopes: [cosh(x) / x],
                complex: stegun_integrals::exponential::complex_shichi[1],
                special: &[(&[0.0], -INF), (&[INF], INF), (&[-INF], INF)],
            }
        }
    };
}
