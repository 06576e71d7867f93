/// The density of the beta distribution.
#[doc(hidden)]
#[macro_export]
macro_rules! beta_density {
    ($a:expr, $b:expr, $x:expr) => {
        exp($crate::beta_density!(ln $a, $b, $x))
    };
    (ln $a:expr, $b:expr, $x:expr) => {
        xlogy($a - 1.0, $x) + xlog1py($b - 1.0, -$x) - betaln($a, $b)
    };
}

/// The logarithm of the density of the gamma distribution.
#[doc(hidden)]
#[macro_export]
macro_rules! ln_gamma_density {
    ($a:expr, $x:expr) => {
        xlogy($a - 1.0, $x) - $x - gammaln($a)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! beta_ops {
    ($then:ident) => {
        $crate::section! { $then, beta_family, Special { scipy: &[NAME], bounds: [2.0, 16.0] }:
            /// The beta function, Γ(a) Γ(b) / Γ(a + b). A pole gives inf. Where the poles of Γ(a) and Γ(a + b)
            /// cancel, it is the limit in a.
            beta(a, b) {
                dual: stegun_gamma::quotients::beta,
                slopes: [beta(a, b) * betaln_slope_a(a, b), beta(a, b) * betaln_slope_a(b, a)],
                special: &[
                    (&[1.0, 1.0], 1.0),
                    (&[-2.0, 1.0], -0.5),
                    (&[0.0, 1.0], INF),
                    (&[-1.0, 2.0], INF),
                    (&[-2.0, -1.0], INF),
                    (&[INF, 1.0], 0.0),
                    (&[INF, -0.5], -INF),
                    (&[INF, INF], 0.0),
                ],
            }
            /// Pochhammer's symbol, Γ(z + m) / Γ(z), which is z (z + 1) .. (z + m - 1) for a whole m. A pole gives
            /// inf. Where both are poles it is the limit in z, and has no derivative in m.
            poch(z, m) {
                dual: stegun_gamma::quotients::poch,
                slopes: [-poch(z, m) * betaln_slope_a(z, m), poch(z, m) * digamma(z + m)],
                special: &[
                    (&[2.0, 3.0], 24.0),
                    (&[0.0, 0.0], 1.0),
                    (&[-2.0, 2.0], 2.0),
                    (&[-2.0, 3.0], 0.0),
                    (&[1.0, -1.0], INF),
                    (&[INF, 0.5], INF),
                    (&[INF, -1.0], 0.0),
                    (&[1.0, INF], INF),
                ],
            }
            /// The binomial coefficient of real arguments, Γ(n + 1) / (Γ(k + 1) Γ(n - k + 1)). It is NaN where n is
            /// a negative integer.
            binom(n, k) {
                dual: stegun_gamma::quotients::binom,
                slopes: [
                    binom(n, k) * betaln_slope_a(n + 1.0, -k),
                    binom(n, k) * (digamma(n - k + 1.0) - digamma(k + 1.0)),
                ],
                special: &[
                    (&[5.0, 2.0], 10.0),
                    (&[-1.5, 0.0], 1.0),
                    (&[2.0, 3.0], 0.0),
                    (&[2.0, -1.0], 0.0),
                    (&[-2.0, 1.0], NAN),
                    (&[INF, 1.0], INF),
                    (&[1.0, INF], 0.0),
                ],
            }
        }
        $crate::section! { $then, beta_family, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
            /// The regularised incomplete beta function I(x; a, b): the integral of t^(a - 1) (1 - t)^(b - 1) /
            /// B(a, b) from 0 to x, for a >= 0, b >= 0 and x from 0 to 1. A shape of 0 or inf gives the limit.
            betainc(a, b, x) {
                dual_twice: stegun_gamma::incomplete::betainc,
                slopes: [none(), none(), $crate::beta_density!(a, b, x)],
                special: &[
                    (&[2.0, 3.0, 0.0], 0.0),
                    (&[2.0, 3.0, 1.0], 1.0),
                    (&[3.0, 3.0, 0.5], 0.5),
                    (&[0.0, 2.0, 0.5], 1.0),
                    (&[INF, 2.0, 0.5], 0.0),
                    (&[0.0, 0.0, 0.5], NAN),
                    (&[INF, INF, 0.5], NAN),
                    (&[-1.0, 2.0, 0.5], NAN),
                    (&[2.0, 3.0, 1.5], NAN),
                ],
            }
            /// 1 - `betainc(a, b, x)`.
            betaincc(a, b, x) {
                dual_twice: stegun_gamma::incomplete::betaincc,
                slopes: [none(), none(), -$crate::beta_density!(a, b, x)],
                special: &[
                    (&[2.0, 3.0, 0.0], 1.0),
                    (&[2.0, 3.0, 1.0], 0.0),
                    (&[2.0, 0.0, 0.5], 1.0),
                    (&[2.0, INF, 0.5], 0.0),
                    (&[2.0, 3.0, -0.5], NAN),
                ],
            }
            /// The logarithm of `betainc(a, b, x)`, which keeps its digits where that underflows or is near 1.
            log_betainc(a, b, x) {
                dual_twice: stegun_gamma::incomplete::log_betainc,
                slopes: [none(), none(), exp($crate::beta_density!(ln a, b, x) - log_betainc(a, b, x))],
                scipy: &[],
                special: &[(&[2.0, 3.0, 0.0], -INF), (&[2.0, 3.0, 1.0], 0.0), (&[2.0, 3.0, 1.5], NAN)],
            }
            /// The x at which `betainc(a, b, x)` is y. A shape of 0 or inf gives the limit, where SciPy gives NaN.
            betaincinv(a, b, y) {
                dual_twice: stegun_gamma::incomplete::betaincinv,
                slopes: [none(), none(), exp(-$crate::beta_density!(ln a, b, betaincinv(a, b, y)))],
                special: &[
                    (&[2.0, 3.0, 0.0], 0.0),
                    (&[2.0, 3.0, 1.0], 1.0),
                    (&[3.0, 3.0, 0.5], 0.5),
                    (&[0.0, 3.0, 0.5], 0.0),
                    (&[INF, 3.0, 0.5], 1.0),
                    (&[2.0, 3.0, 1.5], NAN),
                    (&[-1.0, 3.0, 0.5], NAN),
                ],
            }
            /// The x at which `betaincc(a, b, x)` is y, with the same limits.
            betainccinv(a, b, y) {
                dual_twice: stegun_gamma::incomplete::betainccinv,
                slopes: [none(), none(), -exp(-$crate::beta_density!(ln a, b, betainccinv(a, b, y)))],
                special: &[(&[2.0, 3.0, 0.0], 1.0), (&[2.0, 3.0, 1.0], 0.0), (&[2.0, 3.0, -0.5], NAN)],
            }
        }
        $crate::section! { $then, beta_family, Internal { bounds: [2.0, 64.0] }:
            /// The logarithm of `betaincc(a, b, x)`.
            log_betaincc(a, b, x) {
                dual_twice: stegun_gamma::incomplete::log_betaincc,
                slopes: [none(), none(), -exp($crate::beta_density!(ln a, b, x) - log_betaincc(a, b, x))],
                special: &[(&[2.0, 3.0, 0.0], 0.0), (&[2.0, 3.0, 1.0], -INF), (&[2.0, 3.0, 1.5], NAN)],
            }
        }
        $crate::section! { $then, gamma_family, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
            /// The logarithm of `gammainc(a, x)`, which keeps its digits where that underflows or is near 1.
            log_gammainc(a, x) {
                dual_twice: stegun_gamma::incomplete::log_gammainc,
                slopes: [none(), exp($crate::ln_gamma_density!(a, x) - log_gammainc(a, x))],
                scipy: &[],
                special: &[(&[2.0, 0.0], -INF), (&[2.0, INF], 0.0), (&[0.0, 0.0], NAN), (&[2.0, -1.0], NAN)],
            }
            /// The same for `gammaincc(a, x)`.
            log_gammaincc(a, x) {
                dual_twice: stegun_gamma::incomplete::log_gammaincc,
                slopes: [none(), -exp($crate::ln_gamma_density!(a, x) - log_gammaincc(a, x))],
                scipy: &[],
                special: &[(&[2.0, 0.0], 0.0), (&[1.0, 1024.0], -1024.0), (&[2.0, INF], -INF), (&[-1.0, 1.0], NAN)],
            }
            /// The x at which `gammaincc(a, x)` is y. At a = 0 and a = inf it is the limit, where SciPy gives NaN.
            gammainccinv(a, y) {
                dual_twice: stegun_gamma::incomplete::gammainccinv,
                slopes: [none(), -reciprocal(gammainc_slope_x(a, gammainccinv(a, y)))],
                special: &[
                    (&[2.0, 0.0], INF),
                    (&[2.0, 1.0], 0.0),
                    (&[0.0, 0.5], 0.0),
                    (&[INF, 0.5], INF),
                    (&[2.0, 1.5], NAN),
                    (&[-1.0, 0.5], NAN),
                ],
            }
        }
        $crate::section! { $then, gamma_family, Special { scipy: &[NAME], bounds: [2.0, 4.0] }:
            /// 1 / Γ(x), which is 0 at the poles of Γ and, as in SciPy, at -inf.
            rgamma(x) {
                routine: stegun_gamma::quotients::rgamma,
                slopes: [rgamma_slope(x)],
                complex: stegun_gamma::complex::complex_rgamma,
                special: &[(&[1.0], 1.0), (&[0.0], 0.0), (&[-0.0], -0.0), (&[-2.0], 0.0), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The sign of Γ(x). It is NaN at the negative integers.
            gammasgn(x) {
                routine: stegun_gamma::quotients::gammasgn,
                slopes: [flat()],
                special: &[
                    (&[0.0], 1.0),
                    (&[-0.0], -1.0),
                    (&[-0.5], -1.0),
                    (&[-1.5], 1.0),
                    (&[-1.0], NAN),
                    (&[INF], 1.0),
                    (&[-INF], NAN),
                ],
            }
            /// The principal branch of ln Γ(x), which is analytic off the negative real axis. There the sign of a
            /// zero imaginary part picks the side, and a real x gives NaN.
            loggamma(x) {
                routine: stegun_gamma::quotients::loggamma,
                slopes: [digamma(x)],
                complex: stegun_gamma::complex::complex_loggamma,
                special: &[(&[1.0], 0.0), (&[2.0], 0.0), (&[0.0], INF), (&[INF], INF), (&[-0.5], NAN)],
            }
            /// Riemann's zeta function, for every real s. `zeta(s)` is this.
            riemann_zeta(s) {
                dual_twice: stegun_gamma::riemann::riemann_zeta,
                slopes: [none()],
                scipy: &[],
                special: &[(&[0.0], -0.5), (&[1.0], INF), (&[-2.0], 0.0), (&[INF], 1.0), (&[-INF], NAN)],
            }
            /// Riemann's zeta function less 1.
            zetac(s) {
                dual_twice: stegun_gamma::riemann::zetac,
                slopes: [none()],
                special: &[(&[0.0], -1.5), (&[1.0], INF), (&[-2.0], -1.0), (&[INF], 0.0), (&[-INF], NAN)],
            }
        }
        $crate::section! { $then, gamma_family, Internal { bounds: PARAMETRIC_SLOPE_BOUNDS }:
            /// The derivative of `rgamma`.
            rgamma_slope(x) {
                routine: stegun_gamma::quotients::rgamma_slope,
                slopes: [-rgamma_slope(x) * digamma(x) - rgamma(x) * digamma_slope(x)],
                complex: stegun_gamma::complex::complex_rgamma_slope,
                slope_of: Some(("rgamma", "x")),
                bounds: SLOPE_BOUNDS,
                special: &[(&[0.0], 1.0), (&[-1.0], -1.0), (&[-3.0], -6.0)],
            }
            /// The second derivative of `gammainc` in a.
            gammainc_curvature_a(a, x) {
                routine: stegun_gamma::incomplete::gammainc_curvature_a,
                slopes: [none(), chain(gammainc_slope_x(a, x), square(gamma_score(a, x)) - digamma_slope(a))],
                special: &[(&[2.0, 0.0], 0.0), (&[-1.0, 1.0], NAN)],
            }
            /// The second derivative of `gammaincinv` in a.
            gammaincinv_curvature_a(a, p) {
                routine: stegun_gamma::incomplete::gammaincinv_curvature_a,
                slopes: [none(), none()],
                special: &[(&[2.0, 0.0], 0.0), (&[2.0, 1.5], NAN)],
            }
        }
    };
}
