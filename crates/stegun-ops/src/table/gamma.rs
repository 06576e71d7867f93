/// The derivative of `gammainc` in both its arguments. For a tiny a the density underflows before this does.
#[doc(hidden)]
#[macro_export]
macro_rules! gammainc_mixed_slope {
    ($a:ident, $x:ident) => {
        select(
            logical_and(less($a, 1.0), greater($x, 1.0)),
            chain(gammainc_slope_x($a + 1.0, $x), ($a * gamma_score($a + 1.0, $x) + 1.0) / $x),
            chain(gammainc_slope_x($a, $x), gamma_score($a, $x)),
        )
    };
}

/// The derivatives in a and in p of `gammaincinv_slope_p`.
///
/// The implicit rule needs the quantile x, and x - a. Where the first may underflow, P is x^a / Γ(1 + a). Where
/// rounding x would spoil the second, the Cornish-Fisher expansion in z = `ndtri(p)` serves.
#[doc(hidden)]
#[macro_export]
macro_rules! gammaincinv_curvatures {
    ($a:ident, $p:ident) => {{
        let (a, p) = ($a, $p);
        let (x, slope, z, root) = (gammaincinv(a, p), gammaincinv_slope_p(a, p), ndtri(p), sqrt(a));
        let (is_small, is_normal) = (less(x, 1e-20), less(absolute(z) + 3.0, 0.02 * root));

        let excess = select(less(a, 2.0), x + (1.0 - a), x - a + 1.0) / x;
        let implicit = [gammaincinv_slope_a(a, p) * excess - gamma_score(a, x), slope * excess];
        let small = [
            (digamma(a + 1.0) - 1.0 - (log(p) + gammaln(a + 1.0)) / a) / a,
            slope + chain(1.0 - a, reciprocal(a * p)),
        ];
        let u = square(z);
        let mixed =
            (z * (12.0 * u + 14.0) / 810.0 - ((45.0 * u + 768.0) * u - 433.0) / 25920.0 / root) / root;
        let pure = ((36.0 * u + 14.0) / 810.0 - z * (180.0 * u + 1536.0) / 38880.0 / root) / root;
        let normal = [
            (0.5 + (mixed - (3.0 * u - 7.0) / 72.0) / a) / root,
            z * slope + ndtri_slope(p) * (2.0 / 3.0 + (z / 6.0 - pure) / root),
        ];
        [0, 1].map(|param| {
            let elsewhere = chain(slope, select(is_small, small[param], implicit[param]));
            select(is_normal, ndtri_slope(p) * normal[param], elsewhere)
        })
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! gamma_ops {
    ($then:ident) => {
        $crate::section! { $then, gamma_family, Special { scipy: &[NAME], torch: &[NAME] }:
            /// Γ(x). It is NaN at the negative integers.
            gamma(x) {
                formula: gamma::gamma,
                slopes: [gamma_slope(x)],
                complex: stegun_gamma::complex::complex_gamma,
                torch: &[],
                special: &[
                    (&[1.0], 1.0),
                    (&[5.0], 24.0),
                    (&[0.0], INF),
                    (&[-0.0], -INF),
                    (&[-1.0], NAN),
                    (&[INF], INF),
                    (&[-INF], NAN),
                ],
            }
            /// ln |Γ(x)|. It is inf at -inf, where SciPy gives -inf.
            gammaln(x) {
                formula: gamma::gammaln,
                slopes: [digamma(x)],
                torch: &[NAME, "lgamma"],
                special: &[(&[1.0], 0.0), (&[2.0], 0.0), (&[0.0], INF), (&[-3.0], INF), (&[INF], INF), (&[-INF], INF)],
            }
            /// ln |Γ(a) Γ(b) / Γ(a + b)|.
            betaln(a, b) {
                formula: gamma::betaln,
                slopes: [betaln_slope_a(a, b), betaln_slope_a(b, a)],
                torch: &[],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[1.0, 1.0], 0.0),
                    (&[-1.0, 1.0], 0.0),
                    (&[0.0, 1.0], INF),
                    (&[-1.0, 2.0], INF),
                    (&[-2.0, -1.0], INF),
                    (&[-1.5, 0.5], -INF),
                    (&[INF, 1.0], -INF),
                    (&[INF, INF], -INF),
                ],
            }
            /// ψ(x), the derivative of `gammaln`. It is NaN at the negative integers.
            digamma(x) {
                formula: gamma::digamma,
                slopes: [digamma_slope(x)],
                complex: stegun_gamma::complex::complex_digamma,
                aliases: names![psi],
                scipy: &[NAME, "psi"],
                torch: &[NAME, "psi"],
                special: &[(&[0.0], -INF), (&[-0.0], INF), (&[-1.0], NAN), (&[INF], INF), (&[-INF], NAN)],
            }
            /// The nth derivative of `digamma`, for an integer n from 0 to 2^20. For n from 1, a pole gives inf if n
            /// is odd and -inf if it is even.
            polygamma(n: Order, x) {
                formula: gamma::polygamma,
                slopes: [polygamma(n + 1.0, x)],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[0.0, 0.0], -INF),
                    (&[1.0, -1.0], INF),
                    (&[2.0, 0.0], -INF),
                    (&[1.0, INF], 0.0),
                    (&[2.0, INF], -0.0),
                    (&[-1.0, 1.0], NAN),
                    (&[1.5, 1.0], NAN),
                    (&[1048577.0, 1.0], NAN),
                ],
            }
            /// The Hurwitz zeta function: the sum of (q + k)^-s over k from 0, for s >= 1. A negative q needs an
            /// integer s.
            zeta(s, q) {
                formula: gamma::zeta,
                slopes: [zeta_slope_s(s, q), zeta_slope_q(s, q)],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[1.0, 2.0], INF),
                    (&[0.5, 2.0], NAN),
                    (&[3.0, -1.0], INF),
                    (&[2.5, -1.5], NAN),
                    (&[2.0, INF], 0.0),
                    (&[INF, 0.5], INF),
                    (&[INF, 1.0], 1.0),
                    (&[INF, 2.0], 0.0),
                ],
            }
            /// The regularised lower incomplete gamma function P(a, x): the integral of t^(a - 1) e^-t / Γ(a)
            /// from 0 to x, for a >= 0 and x >= 0.
            gammainc(a, x) {
                formula: gamma::gammainc,
                slopes: [gammainc_slope_a(a, x), gammainc_slope_x(a, x)],
                torch: &[NAME, "igamma"],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[1.0, 0.0], 0.0),
                    (&[1.0, INF], 1.0),
                    (&[0.0, 1.0], 1.0),
                    (&[INF, 1.0], 0.0),
                    (&[0.0, 0.0], NAN),
                    (&[INF, INF], NAN),
                    (&[-1.0, 1.0], NAN),
                ],
            }
            /// The regularised upper incomplete gamma function, Q(a, x) = 1 - P(a, x).
            gammaincc(a, x) {
                formula: gamma::gammaincc,
                slopes: [-gammainc_slope_a(a, x), -gammainc_slope_x(a, x)],
                torch: &[NAME, "igammac"],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[1.0, 0.0], 1.0),
                    (&[1.0, INF], 0.0),
                    (&[0.0, 1.0], 0.0),
                    (&[INF, 1.0], 1.0),
                    (&[0.0, 0.0], NAN),
                    (&[1.0, -1.0], NAN),
                ],
            }
            /// The chi-squared distribution function of v degrees of freedom. As in SciPy, halving a subnormal
            /// argument can round it. That affects the value only in f64, and the derivatives at both widths.
            chdtr(v, x) {
                composed: gammainc(v * 0.5, x * 0.5),
                torch: &[],
                bounds: PARAMETRIC_BOUNDS,
                special: &[(&[2.0, 0.0], 0.0), (&[2.0, INF], 1.0), (&[2.0, -1.0], NAN), (&[-1.0, 1.0], NAN)],
            }
            /// The chi-squared survival function, 1 - `chdtr(v, x)`.
            chdtrc(v, x) {
                composed: gammaincc(v * 0.5, x * 0.5),
                torch: &[],
                bounds: PARAMETRIC_BOUNDS,
                special: &[(&[2.0, 0.0], 1.0), (&[2.0, INF], 0.0), (&[2.0, -1.0], NAN), (&[-1.0, 1.0], NAN)],
            }
            /// The x at which `gammainc(a, x)` is p. At a = 0 and a = inf it is the limit, where SciPy gives NaN.
            gammaincinv(a, p) {
                formula: gamma::gammaincinv,
                slopes: [gammaincinv_slope_a(a, p), gammaincinv_slope_p(a, p)],
                torch: &[],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[2.0, 0.0], 0.0),
                    (&[2.0, 1.0], INF),
                    (&[0.0, 0.5], 0.0),
                    (&[INF, 0.5], INF),
                    (&[2.0, 1.5], NAN),
                    (&[-1.0, 0.5], NAN),
                ],
            }
            /// The logarithm of the gamma function of dimension d: d (d - 1) ln(π) / 4 plus the sum of
            /// ln Γ(a - j/2) over j below d. Below a = (d - 1)/2 it is NaN, where SciPy raises an error.
            multigammaln(a, d: Order) {
                formula: gamma::multigammaln,
                slopes: [multigammaln_slope(a, d)],
                torch: &[NAME, "mvlgamma"],
                bounds: PARAMETRIC_BOUNDS,
                special: &[
                    (&[2.0, 1.0], 0.0),
                    (&[1.0, 3.0], INF),
                    (&[INF, 3.0], INF),
                    (&[0.75, 3.0], NAN),
                    (&[2.0, 1.5], NAN),
                ],
            }
        }
        $crate::section! { $then, gamma_family, Internal { bounds: PARAMETRIC_SLOPE_BOUNDS }:
            /// The derivative of `gamma`.
            gamma_slope(x) {
                formula: gamma::gamma_slope,
                slopes: [gamma_slope(x) * digamma(x) + gamma(x) * digamma_slope(x)],
                complex: stegun_gamma::complex::complex_gamma_slope,
                slope_of: Some(("gamma", "x")),
                bounds: SLOPE_BOUNDS,
                special: &[(&[0.0], -INF), (&[INF], INF)],
            }
            /// The derivative of `betaln` in a.
            betaln_slope_a(a, b) {
                formula: gamma::betaln_slope_a,
                slopes: [betaln_curvature_a(a, b), -digamma_slope(a + b)],
                slope_of: Some(("betaln", "a")),
                special: &[(&[0.0, 1.0], -INF), (&[1.0, INF], -INF)],
            }
            /// The derivative of `digamma`.
            digamma_slope(x) {
                formula: gamma::digamma_slope,
                slopes: [polygamma(2.0, x)],
                complex: stegun_gamma::complex::complex_digamma_slope,
                slope_of: Some(("digamma", "x")),
                bounds: SLOPE_BOUNDS,
                special: &[(&[0.0], INF), (&[-2.0], INF), (&[INF], 0.0)],
            }
            /// The derivative of `zeta` in s.
            zeta_slope_s(s, q) {
                formula: gamma::zeta_slope_s,
                slopes: [none(), -zeta(s + 1.0, q) - s * zeta_slope_s(s + 1.0, q)],
                slope_of: Some(("zeta", "s")),
                special: &[(&[1.0, 2.0], -INF), (&[2.0, INF], -0.0), (&[2.0, -1.5], NAN)],
            }
            /// The derivative of `zeta` in q.
            zeta_slope_q(s, q) {
                formula: gamma::zeta_slope_q,
                slopes: [-zeta(s + 1.0, q) - s * zeta_slope_s(s + 1.0, q), -s * zeta_slope_q(s + 1.0, q)],
                slope_of: Some(("zeta", "q")),
                special: &[(&[2.0, 0.0], -INF), (&[2.0, INF], -0.0)],
            }
            /// The derivative of `gammainc` in a.
            gammainc_slope_a(a, x) {
                formula: gamma::gammainc_slope_a,
                slopes: [gammainc_curvature_a(a, x), $crate::gammainc_mixed_slope!(a, x)],
                slope_of: Some(("gammainc", "a")),
                special: &[(&[1.0, 0.0], -0.0), (&[1.0, INF], -0.0)],
            }
            /// The derivative of `gammainc` in x: the density of the gamma distribution.
            gammainc_slope_x(a, x) {
                formula: gamma::gammainc_slope_x,
                slopes: [
                    $crate::gammainc_mixed_slope!(a, x),
                    // The density can underflow where its quotient by a small x does not.
                    select(
                        less(x, 1.0),
                        select(
                            greater(a, 1.0),
                            gammainc_slope_x(a - 1.0, x) * ((a - 1.0 - x) / (a - 1.0)),
                            gammainc_slope_x(a, x) * (chain(a - 1.0, reciprocal(x)) - 1.0),
                        ),
                        chain(gammainc_slope_x(a, x), (a - x - 1.0) / x),
                    ),
                ],
                slope_of: Some(("gammainc", "x")),
                special: &[(&[0.5, 0.0], INF), (&[1.0, 0.0], 1.0), (&[2.0, 0.0], 0.0), (&[2.0, INF], 0.0)],
            }
            /// The derivative of `gammaincinv` in a.
            gammaincinv_slope_a(a, p) {
                formula: gamma::gammaincinv_slope_a,
                slopes: [gammaincinv_curvature_a(a, p), $crate::gammaincinv_curvatures!(a, p)[0]],
                slope_of: Some(("gammaincinv", "a")),
                special: &[(&[2.0, 0.0], 0.0), (&[INF, 0.5], 1.0)],
            }
            /// The derivative of `gammaincinv` in p.
            gammaincinv_slope_p(a, p) {
                formula: gamma::gammaincinv_slope_p,
                slopes: [$crate::gammaincinv_curvatures!(a, p)[0], $crate::gammaincinv_curvatures!(a, p)[1]],
                slope_of: Some(("gammaincinv", "p")),
                special: &[(&[0.5, 0.0], 0.0), (&[1.0, 0.0], 1.0), (&[2.0, 0.0], INF), (&[2.0, 1.0], INF)],
            }
            /// The derivative of `multigammaln`.
            multigammaln_slope(a, d: Order) {
                formula: gamma::multigammaln_slope,
                // The sum of trigammas telescopes, as ψ'(c) is the difference of ψ + (c - 1) ψ' from c to c + 1.
                slopes: [{
                    let (low, middle) = (2.0 * a - (d - 1.0), a - (0.5 * d - 1.0));
                    let sum = 2.0 * (d * digamma_slope(low) - betaln_slope_a(low, d))
                        - (4.0 * a - 2.0) * betaln_curvature_a(low, d)
                        - 0.5 * betaln_curvature_a(middle, 0.5 * d);
                    // From here the curvature could underflow, and the leading term is all that is left.
                    select(greater(a, 1e18), d / a, sum)
                }],
                slope_of: Some(("multigammaln", "a")),
                special: &[(&[1.0, 3.0], -INF), (&[INF, 3.0], INF)],
            }
            /// The second derivative of `betaln` in a.
            betaln_curvature_a(a, b) {
                formula: gamma::betaln_curvature_a,
                slopes: [polygamma(2.0, a) - polygamma(2.0, a + b), -polygamma(2.0, a + b)],
                slope_of: Some(("betaln_slope_a", "a")),
                special: &[(&[0.0, 1.0], INF), (&[1.0, 0.0], 0.0), (&[INF, 1.0], 0.0)],
            }
            /// ln x - ψ(a), for a >= 0: the derivative in a of the logarithm of the gamma density.
            gamma_score(a, x) {
                formula: gamma::gamma_score,
                slopes: [-digamma_slope(a), reciprocal(x)],
                bounds: PARAMETRIC_BOUNDS,
                special: &[(&[1.0, 0.0], -INF), (&[0.0, 1.0], INF), (&[1.0, INF], INF), (&[-1.5, 1.0], NAN)],
            }
            /// `gammainc` and its derivative in x, for a loop that is spared the costlier one in a.
            gammainc_with_density(a, x) {
                parts: [gammainc, gammainc_slope_x],
                joint: gamma::gammainc_with_density,
            }
            /// The same for `gammaincc`.
            gammaincc_with_density(a, x) {
                parts: [gammaincc, gammainc_slope_x],
                joint: gamma::gammaincc_with_density,
            }
            /// `gammainc` and its derivatives.
            gammainc_with_slopes(a, x) {
                parts: [gammainc, gammainc_slope_a, gammainc_slope_x],
                joint: gamma::gammainc_with_slopes,
            }
            /// `gammaincc`, and minus its derivatives.
            gammaincc_with_slopes(a, x) {
                parts: [gammaincc, gammainc_slope_a, gammainc_slope_x],
                joint: gamma::gammaincc_with_slopes,
            }
            /// `gammaincinv` and its derivatives.
            gammaincinv_with_slopes(a, p) {
                parts: [gammaincinv, gammaincinv_slope_a, gammaincinv_slope_p],
                joint: gamma::gammaincinv_with_slopes,
            }
        }
    };
}
