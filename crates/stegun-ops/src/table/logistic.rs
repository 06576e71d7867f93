#[doc(hidden)]
#[macro_export]
macro_rules! logistic_ops {
    ($then:ident) => {
        $crate::section! { $then, logistic, Special { scipy: &[NAME], torch: &[NAME] }:
            /// 2^x.
            exp2(x) {
                formula: logistic::exp2,
                slopes: [exp2_slope(x)],
                complex: stegun_elementary::complex::complex_exp2,
                numpy: &[NAME],
                special: &[(&[0.0], 1.0), (&[10.0], 1024.0), (&[INF], INF), (&[-INF], 0.0)],
            }
            /// e^x - 1, accurate near 0.
            expm1(x) {
                formula: logistic::expm1,
                slopes: [exp(x)],
                complex: stegun_elementary::complex::complex_expm1,
                numpy: &[NAME],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -1.0)],
            }
            /// ln(1 + x), accurate near 0.
            log1p(x) {
                formula: logistic::log1p,
                slopes: [reciprocal(1.0 + x)],
                complex: stegun_elementary::complex::complex_log1p,
                numpy: &[NAME],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[-1.0], -INF), (&[INF], INF), (&[-2.0], NAN)],
            }
            /// The logistic function, 1 / (1 + e^-x).
            expit(x) {
                formula: logistic::expit,
                slopes: [expit_slope(x)],
                complex: stegun_elementary::complex::complex_expit,
                aliases: names![sigmoid],
                torch: &[NAME, "sigmoid"],
                special: &[(&[0.0], 0.5), (&[INF], 1.0), (&[-INF], 0.0)],
            }
            /// ln expit(x), accurate in both tails.
            log_expit(x) {
                formula: logistic::log_expit,
                slopes: [expit(-x)],
                torch: &[],
                special: &[(&[INF], -0.0), (&[-INF], -INF)],
            }
            /// The log-odds, ln(p / (1 - p)), on [0, 1].
            logit(p) {
                formula: logistic::logit,
                slopes: [logit_slope(p)],
                special: &[(&[0.5], 0.0), (&[0.0], -INF), (&[1.0], INF), (&[-0.5], NAN), (&[2.0], NAN)],
            }
            /// sin(πx) / (πx). It is 0 at the infinities, where NumPy and PyTorch give NaN.
            sinc(x) {
                formula: logistic::sinc,
                slopes: [sinc_slope(x)],
                complex: stegun_elementary::complex::complex_sinc,
                numpy: &[NAME],
                special: &[(&[0.0], 1.0), (&[3.0], 0.0), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// -x ln x; 0 at 0, and -inf below.
            entr(x) {
                formula: logistic::entr,
                slopes: [-1.0 - log(x)],
                special: &[(&[0.0], 0.0), (&[-1.0], -INF), (&[INF], -INF)],
            }
            /// x ln(x / y) for positive x and y; 0 for x = 0 and y >= 0; otherwise inf.
            rel_entr(x, y) {
                formula: logistic::rel_entr,
                slopes: [rel_entr_slope_x(x, y), select(logical_and(equal(x, 0.0), equal(y, 0.0)), 0.0, -x / y)],
                torch: &[],
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[0.0, 2.0], 0.0),
                    (&[2.0, 2.0], 0.0),
                    (&[2.0, 0.0], INF),
                    (&[-1.0, -2.0], INF),
                    (&[INF, 2.0], INF),
                    (&[2.0, INF], -INF),
                ],
            }
            /// x ln y, and 0 where x is 0 and y is not NaN.
            xlogy(x, y) {
                formula: logistic::xlogy,
                slopes: [
                    select(logical_and(equal(x, 0.0), less_equal(y, 0.0)), 0.0, log(y)),
                    select(logical_and(equal(x, 0.0), equal(y, 0.0)), 0.0, x / y),
                ],
                complex: stegun_elementary::complex::complex_xlogy,
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[0.0, -1.0], 0.0),
                    (&[0.0, INF], 0.0),
                    (&[2.0, 0.0], -INF),
                    (&[2.0, -1.0], NAN),
                ],
            }
            /// x ln(1 + y), and 0 where x is 0 and y is not NaN.
            xlog1py(x, y) {
                formula: logistic::xlog1py,
                slopes: [
                    select(logical_and(equal(x, 0.0), less_equal(y, -1.0)), 0.0, log1p(y)),
                    select(logical_and(equal(x, 0.0), equal(y, -1.0)), 0.0, x / (1.0 + y)),
                ],
                complex: stegun_elementary::complex::complex_xlog1py,
                special: &[
                    (&[0.0, -1.0], 0.0),
                    (&[0.0, -2.0], 0.0),
                    (&[0.0, INF], 0.0),
                    (&[2.0, -1.0], -INF),
                    (&[2.0, -2.0], NAN),
                    (&[INF, 2.0], INF),
                ],
            }
            /// Lambert's W: the solution w of w e^w = x on branch k. A complex x takes every branch. A real x has a
            /// real result: k = 0 takes x >= -1/e, k = -1 takes -1/e <= x <= 0, and elsewhere it is NaN, where SciPy's is
            /// complex. The float nearest to -1/e gives -1.
            lambertw(x, k: Order) {
                formula: logistic::lambertw,
                slopes: [lambertw_slope(x, k)],
                complex: stegun_integrals::exponential::complex_lambertw,
                scipy: &[],
                torch: &[],
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[-0.0, 0.0], -0.0),
                    (&[INF, 0.0], INF),
                    (&[0.0, -1.0], -INF),
                    (&[-1.0, 0.0], NAN),
                    (&[1.0, -1.0], NAN),
                    (&[1.0, 1.0], NAN),
                ],
            }
        }
        $crate::section! { $then, logistic, Internal { bounds: SLOPE_BOUNDS }:
            /// The derivative of `expit`.
            expit_slope(x) {
                formula: logistic::expit_slope,
                slopes: [-expit_slope(x) * tanh(0.5 * x)],
                slope_of: Some(("expit", "x")),
                special: &[(&[0.0], 0.25), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The derivative of `sinc`.
            sinc_slope(x) {
                formula: logistic::sinc_slope,
                slopes: [
                    -core::f64::consts::PI.powi(2) * sinc(x)
                        - select(equal(x, 0.0), core::f64::consts::PI.powi(2) / -1.5, 2.0 * sinc_slope(x) / x),
                ],
                slope_of: Some(("sinc", "x")),
                special: &[(&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The derivative of `rel_entr` in x.
            rel_entr_slope_x(x, y) {
                formula: logistic::rel_entr_slope_x,
                slopes: [reciprocal(x), -reciprocal(y)],
                slope_of: Some(("rel_entr", "x")),
                special: &[(&[2.0, 2.0], 1.0), (&[0.0, 2.0], -INF)],
            }
            /// The derivative of `lambertw`.
            lambertw_slope(x, k: Order) {
                formula: logistic::lambertw_slope,
                slopes: [-square(lambertw_slope(x, k)) * (2.0 + lambertw(x, k)) / (1.0 + lambertw(x, k))],
                slope_of: Some(("lambertw", "x")),
                special: &[(&[0.0, 0.0], 1.0), (&[INF, 0.0], 0.0), (&[0.0, -1.0], -INF)],
            }
            /// The derivative of `exp2`.
            exp2_slope(x) {
                formula: logistic::exp2_slope,
                // The product is finite for a while after the slope has overflowed.
                slopes: [select(greater(x, 64.0), 2.0 * LN_2 * exp2_slope(x - 1.0), LN_2 * exp2_slope(x))],
                slope_of: Some(("exp2", "x")),
                special: &[(&[INF], INF), (&[-INF], 0.0)],
            }
            /// The derivative of `logit`.
            logit_slope(p) {
                formula: logistic::logit_slope,
                slopes: [(2.0 * p - 1.0) * square(logit_slope(p))],
                slope_of: Some(("logit", "p")),
                special: &[(&[0.5], 4.0), (&[0.0], INF), (&[1.0], INF)],
            }
        }
    };
}
