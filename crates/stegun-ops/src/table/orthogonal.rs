#[doc(hidden)]
#[macro_export]
macro_rules! orthogonal_ops {
    ($then:ident) => {
        $crate::section! { $then, orthogonal, Special { scipy: &[NAME], bounds: [2.0, 64.0], declines: true }:
            /// The generalised Laguerre polynomial, orthogonal under the weight x^alpha exp(-x) for x > 0.
            /// It is NaN unless alpha > -1, and 0 for a negative integer degree.
            /// In this family a fractional degree gives the hypergeometric function that continues the polynomial,
            /// which may decline as `hyp1f1` and `hyp2f1` do. A degree above 2^20 gives NaN.
            eval_genlaguerre(n: Order, alpha, x) {
                dual: stegun_hypergeometric::real::eval_genlaguerre,
                slopes: [none(), -eval_genlaguerre(n - 1.0, alpha + 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_genlaguerre,
                special: &[
                    (&[2.0, 1.0, 0.0], 3.0),
                    (&[3.0, 0.5, INF], -INF),
                    (&[-1.0, 0.5, 2.0], 0.0),
                    (&[2.0, -1.0, 2.0], NAN),
                ],
            }
            /// Gegenbauer's polynomial, orthogonal under the weight (1 - x²)^(alpha - 1/2).
            /// It is 0 for a negative integer degree, and for a positive one if alpha is 0.
            eval_gegenbauer(n: Order, alpha, x) {
                dual: stegun_hypergeometric::real::eval_gegenbauer,
                slopes: [none(), 2.0 * alpha * eval_gegenbauer(n - 1.0, alpha + 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_gegenbauer,
                special: &[
                    (&[3.0, 1.0, 1.0], 4.0),
                    (&[0.0, 0.0, 0.5], 1.0),
                    (&[3.0, 1.5, -INF], -INF),
                    (&[-1.0, 1.5, 0.5], 0.0),
                ],
            }
            /// Jacobi's polynomial, orthogonal under the weight (1 - x)^alpha (1 + x)^beta.
            /// It is 0 for a negative integer degree. If alpha or beta is -1 or less, it is NaN where its recurrence
            /// is unstable.
            eval_jacobi(n: Order, alpha, beta, x) {
                dual: stegun_hypergeometric::real::eval_jacobi,
                slopes: [
                    none(),
                    none(),
                    0.5 * (n + alpha + beta + 1.0) * eval_jacobi(n - 1.0, alpha + 1.0, beta + 1.0, x),
                ],
                complex: stegun_hypergeometric::complex::complex_eval_jacobi,
                special: &[
                    (&[3.0, 1.0, 2.0, 1.0], 4.0),
                    (&[3.0, 1.0, 2.0, -1.0], -10.0),
                    (&[3.0, 1.0, 2.0, -INF], -INF),
                    (&[-1.0, 0.5, 0.5, 0.5], 0.0),
                ],
            }
            /// The monic Jacobi polynomial that is orthogonal on [0, 1] under the weight (1 - x)^(p - q) x^(q - 1).
            eval_sh_jacobi(n: Order, p, q, x) {
                dual: stegun_hypergeometric::real::eval_sh_jacobi,
                slopes: [none(), none(), n * eval_sh_jacobi(select(equal(n, 0.0), 0.0, n - 1.0), p + 2.0, q + 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_sh_jacobi,
                special: &[(&[1.0, 3.0, 2.0, 2.0], 1.5), (&[0.0, 3.0, 2.0, INF], 1.0), (&[3.0, 3.0, 2.0, -INF], -INF)],
            }
            /// `eval_legendre` at 2x - 1, without rounding that.
            eval_sh_legendre(n: Order, x) {
                dual: stegun_hypergeometric::real::eval_sh_legendre,
                slopes: [2.0 * eval_gegenbauer(absolute(n + 0.5) - 1.5, 1.5, 2.0 * x - 1.0)],
                complex: stegun_hypergeometric::complex::complex_eval_sh_legendre,
                special: &[(&[44.0, 1.0], 1.0), (&[-3.0, 2.0], 13.0), (&[3.0, -INF], -INF)],
            }
            /// Chebyshev's polynomial of the first kind on [-2, 2]: twice `eval_chebyt` at x / 2.
            eval_chebyc(n: Order, x) {
                dual: stegun_hypergeometric::real::eval_chebyc,
                slopes: [n * eval_chebys(n - 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_chebyc,
                special: &[(&[0.0, INF], 2.0), (&[-2.0, 4.0], 14.0), (&[3.0, -INF], -INF)],
            }
            /// Chebyshev's polynomial of the second kind on [-2, 2]: `eval_chebyu` at x / 2.
            eval_chebys(n: Order, x) {
                dual: stegun_hypergeometric::real::eval_chebys,
                slopes: [sign(n + 1.0) * eval_gegenbauer(absolute(n + 1.0) - 2.0, 2.0, 0.5 * x)],
                complex: stegun_hypergeometric::complex::complex_eval_chebys,
                special: &[(&[-1.0, 4.0], 0.0), (&[-3.0, 2.0], -2.0), (&[3.0, -INF], -INF)],
            }
            /// Ferrers' associated Legendre function of whole order m and real degree v, with the phase (-1)^m of
            /// Condon and Shortley. It is NaN for |x| > 1 unless m is 0, and where |m| or |v| is above 2^20.
            lpmv(m: Order, v, x) {
                dual: stegun_hypergeometric::real::lpmv,
                slopes: [
                    none(),
                    -(m * x * lpmv(m, v, x) / sqrt((1.0 - x) * (1.0 + x)) + lpmv(m + 1.0, v, x))
                        / sqrt((1.0 - x) * (1.0 + x)),
                ],
                special: &[
                    (&[0.0, 2.5, 1.0], 1.0),
                    (&[2.0, 2.0, 0.5], 2.25),
                    (&[-2.0, 2.0, 0.5], 0.09375),
                    (&[4.0, 2.0, 0.5], 0.0),
                    (&[0.0, 0.5, -1.0], -INF),
                    (&[0.5, 2.0, 0.5], NAN),
                    (&[1.0, 2.0, 1.5], NAN),
                ],
            }
            /// The spherical harmonic of degree n and order m, at the polar angle theta and the azimuth phi, with
            /// the phase of Condon and Shortley. It is 0 where |m| > n.
            sph_harm_y(n: Order, m: Order, theta, phi) {
                complex: stegun_hypergeometric::complex::complex_sph_harm_y,
                slopes: [
                    copysign(0.5, sin(theta))
                        * (sqrt(absolute((n - m) * (n + m + 1.0))) * sph_harm_y(n, m + 1.0, theta, 0.0)
                            - sqrt(absolute((n + m) * (n - m + 1.0))) * sph_harm_y(n, m - 1.0, theta, 0.0))
                        * from_parts(cos(m * phi), sin(m * phi)),
                    from_parts(0.0, m) * sph_harm_y(n, m, theta, phi),
                ],
                scipy: &[],
                declines: false,
            }
        }
    };
}
