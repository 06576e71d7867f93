#[doc(hidden)]
#[macro_export]
macro_rules! polynomial_ops {
    ($then:ident) => {
        $crate::section! { $then, polynomials, Special { torch: &[NAME], bounds: PARAMETRIC_BOUNDS }:
            /// The Chebyshev polynomial of the first kind: cos(nθ) at x = cos θ.
            /// Under PyTorch's names a degree is truncated toward zero, a negative one gives 0, and one above
            /// 2^20 gives NaN. The polynomials' bounds hold up to degree 100.
            chebyshev_polynomial_t(x, n: Order) {
                formula: polynomial::chebyshev_t,
                slopes: [trunc(n) * chebyshev_polynomial_u(x, trunc(n) - 1.0)],
                special: &[
                    (&[1.0, 3.0], 1.0),
                    (&[-INF, 3.0], -INF),
                    (&[INF, 0.0], 1.0),
                    (&[2.0, 2.75], 7.0),
                    (&[2.0, -0.75], 1.0),
                    (&[2.0, -1.0], 0.0),
                    (&[1.0, 1048576.0], 1.0),
                    (&[1.0, 1048577.0], NAN),
                ],
            }
            /// The Chebyshev polynomial of the second kind: sin((n + 1)θ) / sin θ at x = cos θ.
            chebyshev_polynomial_u(x, n: Order) {
                formula: polynomial::chebyshev_u,
                slopes: [gegenbauer_slope(x, 1.0, n)],
                special: &[(&[1.0, 3.0], 4.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// The Chebyshev polynomial of the third kind: cos((n + 1/2)θ) / cos(θ/2) at x = cos θ.
            chebyshev_polynomial_v(x, n: Order) {
                formula: polynomial::chebyshev_v,
                slopes: [
                    (trunc(n) + 1.0) * chebyshev_polynomial_u(x, trunc(n) - 1.0)
                        + chain(gegenbauer_slope(x, 1.0, trunc(n) - 1.0), x - 1.0),
                ],
                special: &[(&[1.0, 3.0], 1.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// The Chebyshev polynomial of the fourth kind: sin((n + 1/2)θ) / sin(θ/2) at x = cos θ.
            chebyshev_polynomial_w(x, n: Order) {
                formula: polynomial::chebyshev_w,
                slopes: [
                    (trunc(n) + 1.0) * chebyshev_polynomial_u(x, trunc(n) - 1.0)
                        + chain(gegenbauer_slope(x, 1.0, trunc(n) - 1.0), x + 1.0),
                ],
                special: &[(&[1.0, 3.0], 7.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// `chebyshev_polynomial_t` at 2x - 1, without rounding that.
            shifted_chebyshev_polynomial_t(x, n: Order) {
                formula: polynomial::shifted_t,
                slopes: [2.0 * trunc(n) * shifted_chebyshev_polynomial_u(x, trunc(n) - 1.0)],
                special: &[(&[1.0, 3.0], 1.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// `chebyshev_polynomial_u` at 2x - 1, without rounding that.
            shifted_chebyshev_polynomial_u(x, n: Order) {
                formula: polynomial::shifted_u,
                slopes: [shifted_gegenbauer_slope(x, 1.0, n)],
                special: &[(&[1.0, 3.0], 4.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// `chebyshev_polynomial_v` at 2x - 1, without rounding that.
            shifted_chebyshev_polynomial_v(x, n: Order) {
                formula: polynomial::shifted_v,
                slopes: [
                    2.0 * (trunc(n) + 1.0) * shifted_chebyshev_polynomial_u(x, trunc(n) - 1.0)
                        + 2.0 * chain(shifted_gegenbauer_slope(x, 1.0, trunc(n) - 1.0), x - 1.0),
                ],
                special: &[(&[1.0, 3.0], 1.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// `chebyshev_polynomial_w` at 2x - 1, without rounding that.
            shifted_chebyshev_polynomial_w(x, n: Order) {
                formula: polynomial::shifted_w,
                slopes: [
                    2.0 * (trunc(n) + 1.0) * shifted_chebyshev_polynomial_u(x, trunc(n) - 1.0)
                        + 2.0 * chain(shifted_gegenbauer_slope(x, 1.0, trunc(n) - 1.0), x),
                ],
                special: &[(&[1.0, 3.0], 7.0), (&[-INF, 3.0], -INF), (&[INF, 0.0], 1.0)],
            }
            /// The physicists' Hermite polynomial, orthogonal under the weight exp(-x²).
            hermite_polynomial_h(x, n: Order) {
                formula: polynomial::hermite_h,
                slopes: [2.0 * trunc(n) * hermite_polynomial_h(x, trunc(n) - 1.0)],
                special: &[
                    (&[1.0, 3.0], -4.0),
                    (&[0.0, 273.0], 0.0),
                    (&[-INF, 3.0], -INF),
                    (&[2.0, -1.0], 0.0),
                    (&[1.0, 1048577.0], NAN),
                ],
            }
            /// The probabilists' Hermite polynomial, orthogonal under the weight exp(-x²/2).
            hermite_polynomial_he(x, n: Order) {
                formula: polynomial::hermite_he,
                slopes: [trunc(n) * hermite_polynomial_he(x, trunc(n) - 1.0)],
                special: &[(&[1.0, 3.0], -2.0), (&[-INF, 2.0], INF), (&[INF, 0.0], 1.0)],
            }
            /// The Laguerre polynomial, orthogonal under the weight exp(-x) for x > 0.
            laguerre_polynomial_l(x, n: Order) {
                formula: polynomial::laguerre,
                slopes: [laguerre_slope(x, 0.0, n)],
                special: &[(&[0.0, 44.0], 1.0), (&[INF, 1.0], -INF), (&[INF, 3.0], -INF)],
            }
            /// The Legendre polynomial, orthogonal on [-1, 1].
            legendre_polynomial_p(x, n: Order) {
                formula: polynomial::legendre,
                slopes: [gegenbauer_slope(x, 0.5, n)],
                special: &[(&[1.0, 44.0], 1.0), (&[-1.0, 1001.0], -1.0), (&[-INF, 3.0], -INF)],
            }
        }
        $crate::section! { $then, polynomials, Special { scipy: &[NAME], bounds: PARAMETRIC_BOUNDS }:
            /// `chebyshev_polynomial_t(x, n)`, where degree -n stands for n.
            /// Under SciPy's names, but for Hermite's polynomials, a fractional degree gives the hypergeometric
            /// function that continues the polynomial. That may decline as `hyp1f1` and `hyp2f1` do, and is NaN for
            /// a real x on its branch cut.
            eval_chebyt(n: Order, x) {
                routine: stegun_hypergeometric::real::eval_chebyt,
                slopes: [n * eval_chebyu(n - 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_chebyt,
                declines: true,
                special: &[(&[-2.0, 2.0], 7.0), (&[2.5, 1.0], 1.0), (&[2.5, -2.0], NAN)],
            }
            /// `chebyshev_polynomial_u(x, n)`, where degree -n gives minus that of degree n - 2.
            eval_chebyu(n: Order, x) {
                routine: stegun_hypergeometric::real::eval_chebyu,
                slopes: [2.0 * sign(n + 1.0) * eval_gegenbauer(absolute(n + 1.0) - 2.0, 2.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_chebyu,
                declines: true,
                special: &[(&[-1.0, 2.0], 0.0), (&[-3.0, 1.0], -2.0), (&[2.5, 1.0], 3.5)],
            }
            /// `shifted_chebyshev_polynomial_t(x, n)`, where degree -n stands for n.
            eval_sh_chebyt(n: Order, x) {
                routine: stegun_hypergeometric::real::eval_sh_chebyt,
                slopes: [2.0 * n * eval_sh_chebyu(n - 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_sh_chebyt,
                declines: true,
                special: &[(&[-2.0, 2.0], 17.0), (&[2.5, 1.0], 1.0)],
            }
            /// `shifted_chebyshev_polynomial_u(x, n)`, where degree -n gives minus that of degree n - 2.
            eval_sh_chebyu(n: Order, x) {
                dual: stegun_hypergeometric::real::eval_sh_chebyu,
                slopes: [4.0 * sign(n + 1.0) * eval_gegenbauer(absolute(n + 1.0) - 2.0, 2.0, 2.0 * x - 1.0)],
                complex: stegun_hypergeometric::complex::complex_eval_sh_chebyu,
                declines: true,
                special: &[(&[-1.0, 2.0], 0.0), (&[-3.0, 1.0], -2.0), (&[2.5, 1.0], 3.5)],
            }
            /// `hermite_polynomial_h(x, n)`, where a negative degree gives NaN.
            eval_hermite(n: Order, x) {
                formula: polynomial::eval_hermite,
                slopes: [2.0 * n * eval_hermite(select(equal(n, 0.0), 0.0, n - 1.0), x)],
                special: &[(&[3.0, 1.0], -4.0), (&[-1.0, 1.0], NAN), (&[2.5, 1.0], NAN)],
            }
            /// `hermite_polynomial_he(x, n)`, where a negative degree gives NaN.
            eval_hermitenorm(n: Order, x) {
                formula: polynomial::eval_hermitenorm,
                slopes: [n * eval_hermitenorm(select(equal(n, 0.0), 0.0, n - 1.0), x)],
                special: &[(&[3.0, 1.0], -2.0), (&[-1.0, 1.0], NAN), (&[2.5, 1.0], NAN)],
            }
            /// `laguerre_polynomial_l(x, n)`.
            eval_laguerre(n: Order, x) {
                routine: stegun_hypergeometric::real::eval_laguerre,
                slopes: [-eval_genlaguerre(n - 1.0, 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_eval_laguerre,
                declines: true,
                special: &[(&[1.0, 3.0], -2.0), (&[-1.0, 1.0], 0.0), (&[2.5, 0.0], 1.0)],
            }
            /// `legendre_polynomial_p(x, n)`, where degree -n stands for n - 1.
            eval_legendre(n: Order, x) {
                routine: stegun_hypergeometric::real::eval_legendre,
                slopes: [eval_gegenbauer(absolute(n + 0.5) - 1.5, 1.5, x)],
                complex: stegun_hypergeometric::complex::complex_eval_legendre,
                declines: true,
                special: &[(&[-3.0, 3.0], 13.0), (&[2.5, 1.0], 1.0), (&[0.5, -1.0], -INF)],
            }
        }
        $crate::section! { $then, polynomials, Internal { bounds: PARAMETRIC_BOUNDS }:
            /// The derivative of Gegenbauer's polynomial, for a positive multiple alpha of 1/2 up to 16.
            gegenbauer_slope(x, alpha, n: Order) {
                formula: polynomial::gegenbauer_slope,
                slopes: [2.0 * alpha * gegenbauer_slope(x, alpha + 1.0, trunc(n) - 1.0), none()],
                special: &[(&[1.0, 0.5, 4.0], 10.0), (&[1.0, 0.5, 0.0], 0.0), (&[1.0, 0.25, 4.0], NAN)],
            }
            /// The derivative in x of Gegenbauer's polynomial at 2x - 1.
            shifted_gegenbauer_slope(x, alpha, n: Order) {
                formula: polynomial::shifted_gegenbauer_slope,
                slopes: [4.0 * alpha * shifted_gegenbauer_slope(x, alpha + 1.0, trunc(n) - 1.0), none()],
                special: &[(&[1.0, 0.5, 4.0], 20.0)],
            }
            /// The derivative of the generalised Laguerre polynomial, for a multiple alpha of 1/2 from 0 to 16.
            laguerre_slope(x, alpha, n: Order) {
                formula: polynomial::laguerre_slope,
                slopes: [-laguerre_slope(x, alpha + 1.0, trunc(n) - 1.0), none()],
                special: &[(&[0.0, 0.0, 4.0], -4.0)],
            }
        }
    };
}
