/// The derivative of `arctan2` in both its arguments, (y² - x²) / h⁴, with the difference taken first.
#[doc(hidden)]
#[macro_export]
macro_rules! arctan2_mixed_slope {
    ($y:ident, $x:ident) => {{
        let h = hypot($x, $y);
        (($y - $x) / h / h) * (($y + $x) / h / h)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! elementary_ops {
    ($then:ident) => {
        $crate::section! { $then, elementary, Graph { numpy: &[NAME], torch: &[NAME] }:
            /// The exponential, e^x.
            exp(x) {
                formula: elementary::exp,
                slopes: [exp(x)],
                complex: stegun_elementary::complex::complex_exp,
                special: &[(&[0.0], 1.0), (&[INF], INF), (&[-INF], 0.0)],
            }
            /// The natural logarithm.
            log(x) {
                formula: elementary::log,
                slopes: [reciprocal(x)],
                complex: stegun_elementary::complex::complex_log,
                special: &[(&[1.0], 0.0), (&[0.0], -INF), (&[-0.0], -INF), (&[INF], INF), (&[-1.0], NAN)],
            }
            /// The logarithm to base 2.
            log2(x) {
                formula: elementary::log2,
                slopes: [core::f64::consts::LOG2_E / x],
                complex: stegun_elementary::complex::complex_log2,
                special: &[(&[1.0], 0.0), (&[8.0], 3.0), (&[0.0], -INF), (&[INF], INF), (&[-1.0], NAN)],
            }
            /// The logarithm to base 10.
            log10(x) {
                formula: elementary::log10,
                slopes: [core::f64::consts::LOG10_E / x],
                complex: stegun_elementary::complex::complex_log10,
                special: &[(&[1.0], 0.0), (&[1000.0], 3.0), (&[0.0], -INF), (&[INF], INF), (&[-1.0], NAN)],
            }
            /// ln(e^x + e^y).
            logaddexp(x, y) {
                formula: logistic::logaddexp,
                slopes: [logaddexp_slope_x(x, y), logaddexp_slope_x(y, x)],
                special: &[
                    (&[INF, INF], INF),
                    (&[-INF, -INF], -INF),
                    (&[-INF, 2.0], 2.0),
                    (&[INF, -INF], INF),
                ],
            }
            /// x to the power y, with the special cases of C99.
            power(x, y) {
                formula: elementary::power,
                slopes: [power_slope_x(x, y), power_slope_y(x, y)],
                complex: stegun_elementary::complex::complex_power,
                numpy: &[NAME, "float_power"],
                torch: &["pow", "__pow__"],
                special: &[
                    (&[10.0, 2.0], 100.0),
                    (&[-2.0, 3.0], -8.0),
                    (&[-8.0, 0.5], NAN),
                    (&[NAN, 0.0], 1.0),
                    (&[1.0, NAN], 1.0),
                    (&[-1.0, INF], 1.0),
                    (&[0.0, -1.0], INF),
                    (&[-0.0, -3.0], -INF),
                    (&[-0.0, 3.0], -0.0),
                    (&[-0.0, 0.5], 0.0),
                    (&[-INF, 0.5], INF),
                    (&[-INF, -3.0], -0.0),
                    (&[0.5, INF], 0.0),
                    (&[0.5, -INF], INF),
                ],
            }
            /// The real cube root.
            cbrt(x) {
                formula: elementary::cbrt,
                slopes: [reciprocal(3.0 * square(cbrt(x)))],
                visibility: Special,
                scipy: &[NAME],
                torch: &[],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[27.0], 3.0), (&[-INF], -INF)],
            }
            /// √(x² + y²). It is infinite if either argument is, even beside a NaN.
            hypot(x, y) {
                formula: elementary::hypot,
                slopes: [hypot_slope_x(x, y), hypot_slope_y(x, y)],
                special: &[(&[3.0, -4.0], 5.0), (&[0.0, -0.0], 0.0), (&[-INF, NAN], INF), (&[NAN, INF], INF)],
            }
            /// The sine.
            sin(x) {
                formula: elementary::sin,
                slopes: [cos(x)],
                complex: stegun_elementary::complex::complex_sin,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], NAN)],
            }
            /// The cosine.
            cos(x) {
                formula: elementary::cos,
                slopes: [-sin(x)],
                complex: stegun_elementary::complex::complex_cos,
                special: &[(&[0.0], 1.0), (&[INF], NAN)],
            }
            /// The tangent.
            tan(x) {
                formula: elementary::tan,
                slopes: [1.0 + square(tan(x))],
                complex: stegun_elementary::complex::complex_tan,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], NAN)],
            }
            /// The inverse sine, on [-1, 1].
            arcsin(x) {
                formula: elementary::arcsin,
                slopes: [arcsin_slope(x)],
                complex: stegun_elementary::complex::complex_arcsin,
                torch: &[NAME, "asin"],
                special: &[
                    (&[0.0], 0.0),
                    (&[-0.0], -0.0),
                    (&[1.0], core::f64::consts::FRAC_PI_2),
                    (&[2.0], NAN),
                ],
            }
            /// The inverse cosine, on [-1, 1].
            arccos(x) {
                formula: elementary::arccos,
                slopes: [-arcsin_slope(x)],
                complex: stegun_elementary::complex::complex_arccos,
                torch: &[NAME, "acos"],
                special: &[(&[1.0], 0.0), (&[-1.0], core::f64::consts::PI), (&[2.0], NAN)],
            }
            /// The inverse tangent.
            arctan(x) {
                formula: elementary::arctan,
                slopes: [reciprocal(hypot(x, 1.0)) / hypot(x, 1.0)],
                complex: stegun_elementary::complex::complex_arctan,
                torch: &[NAME, "atan"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], core::f64::consts::FRAC_PI_2)],
            }
            /// The angle of the point (x, y), in [-π, π].
            arctan2(y, x) {
                formula: elementary::arctan2,
                slopes: [arctan2_slope_y(y, x), arctan2_slope_x(y, x)],
                torch: &[NAME, "atan2"],
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[-0.0, 1.0], -0.0),
                    (&[0.0, -0.0], core::f64::consts::PI),
                    (&[INF, INF], core::f64::consts::FRAC_PI_4),
                    (&[1.0, INF], 0.0),
                    (&[1.0, 0.0], core::f64::consts::FRAC_PI_2),
                ],
            }
            /// The hyperbolic sine.
            sinh(x) {
                formula: elementary::sinh,
                slopes: [cosh(x)],
                complex: stegun_elementary::complex::complex_sinh,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -INF)],
            }
            /// The hyperbolic cosine.
            cosh(x) {
                formula: elementary::cosh,
                slopes: [sinh(x)],
                complex: stegun_elementary::complex::complex_cosh,
                special: &[(&[0.0], 1.0), (&[-INF], INF)],
            }
            /// The hyperbolic tangent.
            tanh(x) {
                formula: elementary::tanh,
                slopes: [4.0 * expit_slope(2.0 * x)],
                complex: stegun_elementary::complex::complex_tanh,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 1.0), (&[-INF], -1.0)],
            }
            /// The inverse hyperbolic sine.
            arcsinh(x) {
                formula: elementary::arcsinh,
                slopes: [reciprocal(hypot(x, 1.0))],
                complex: stegun_elementary::complex::complex_arcsinh,
                torch: &[NAME, "asinh"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -INF)],
            }
            /// The inverse hyperbolic cosine, from 1.
            arccosh(x) {
                formula: elementary::arccosh,
                slopes: [reciprocal(sqrt(x - 1.0)) / sqrt(x + 1.0)],
                complex: stegun_elementary::complex::complex_arccosh,
                torch: &[NAME, "acosh"],
                special: &[(&[1.0], 0.0), (&[INF], INF), (&[0.5], NAN), (&[-INF], NAN)],
            }
            /// The inverse hyperbolic tangent, on [-1, 1].
            arctanh(x) {
                formula: elementary::arctanh,
                slopes: [arctanh_slope(x)],
                complex: stegun_elementary::complex::complex_arctanh,
                torch: &[NAME, "atanh"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[1.0], INF), (&[-1.0], -INF), (&[2.0], NAN)],
            }
            /// Degrees to radians.
            deg2rad(x) {
                formula: elementary::deg2rad,
                slopes: [deg2rad(1.0)],
                aliases: names![radians],
                numpy: &[NAME, "radians"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF)],
            }
            /// Radians to degrees.
            rad2deg(x) {
                formula: elementary::rad2deg,
                slopes: [rad2deg(1.0)],
                aliases: names![degrees],
                numpy: &[NAME, "degrees"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF)],
            }
        }
        $crate::section! { $then, elementary, Internal { bounds: SLOPE_BOUNDS }:
            /// The derivative of `logaddexp` in x. It is 1/2 at equal infinities.
            logaddexp_slope_x(x, y) {
                formula: logistic::logaddexp_slope_x,
                slopes: [
                    logaddexp_slope_x(x, y) * logaddexp_slope_x(y, x),
                    -(logaddexp_slope_x(x, y) * logaddexp_slope_x(y, x)),
                ],
                slope_of: Some(("logaddexp", "x")),
                special: &[(&[-INF, -INF], 0.5), (&[INF, INF], 0.5), (&[-INF, 2.0], 0.0), (&[INF, -INF], 1.0)],
            }
            /// `power` and its derivatives.
            power_with_slopes(x, y) {
                parts: [power, power_slope_x, power_slope_y],
                joint: elementary::power_with_slopes,
            }
            /// The derivative of `power` in x.
            power_slope_x(x, y) {
                formula: elementary::power_slope_x,
                slopes: [
                    // For a small y, x^(y - 2) can overflow when the product does not.
                    select(
                        logical_and(less(absolute(y), 1.0), not_equal(x, 0.0)),
                        (y - 1.0) * power_slope_x(x, y) / x,
                        chain(y, power_slope_x(x, y - 1.0)),
                    ),
                    power(x, y - 1.0) + chain(power_slope_x(x, y), log(x)),
                ],
                slope_of: Some(("power", "x")),
                special: &[(&[0.0, 0.0], 0.0), (&[0.0, 0.5], INF), (&[0.0, 1.0], 1.0), (&[0.0, 2.5], 0.0)],
            }
            /// The derivative of `power` in y. It is 0 at (0, 0), as in PyTorch.
            power_slope_y(x, y) {
                formula: elementary::power_slope_y,
                slopes: [
                    power(x, y - 1.0) + chain(power_slope_x(x, y), log(x)),
                    chain(power_slope_y(x, y), log(x)),
                ],
                slope_of: Some(("power", "y")),
                special: &[(&[0.0, 0.0], 0.0), (&[0.0, 2.5], 0.0), (&[0.0, -1.0], -INF), (&[-2.0, 2.0], NAN)],
            }
            /// `hypot` and its derivatives.
            hypot_with_slopes(x, y) {
                parts: [hypot, hypot_slope_x, hypot_slope_y],
                joint: elementary::hypot_with_slopes,
            }
            /// The derivative of `hypot` in x, taken as 0 at the origin.
            hypot_slope_x(x, y) {
                formula: elementary::hypot_slope_x,
                slopes: [
                    -(hypot_slope_y(x, y) * arctan2_slope_x(y, x)),
                    -(hypot_slope_y(x, y) * arctan2_slope_y(y, x)),
                ],
                slope_of: Some(("hypot", "x")),
                special: &[(&[0.0, 0.0], 0.0), (&[-INF, 1.0], -1.0), (&[1.0, INF], 0.0)],
            }
            /// The derivative of `hypot` in y, taken as 0 at the origin.
            hypot_slope_y(x, y) {
                formula: elementary::hypot_slope_y,
                slopes: [hypot_slope_x(x, y) * arctan2_slope_x(y, x), hypot_slope_x(x, y) * arctan2_slope_y(y, x)],
                slope_of: Some(("hypot", "y")),
                special: &[(&[0.0, 0.0], 0.0), (&[1.0, -INF], -1.0), (&[INF, 1.0], 0.0)],
            }
            /// The derivatives of `arctan2`.
            arctan2_slopes(y, x) {
                formula: elementary::arctan2_slopes,
                results: {
                    /// The derivative of `arctan2` in y, taken as 0 at the origin.
                    arctan2_slope_y {
                        slopes: [
                            2.0 * chain(arctan2_slope_x(y, x), arctan2_slope_y(y, x)),
                            $crate::arctan2_mixed_slope!(y, x),
                        ],
                        slope_of: Some(("arctan2", "y")),
                        bounds: SLOPE_BOUNDS,
                        special: &[(&[0.0, 0.0], 0.0), (&[0.0, 2.0], 0.5), (&[1.0, INF], 0.0)],
                    }
                    /// The derivative of `arctan2` in x, taken as 0 at the origin.
                    arctan2_slope_x {
                        slopes: [
                            $crate::arctan2_mixed_slope!(y, x),
                            -2.0 * chain(arctan2_slope_x(y, x), arctan2_slope_y(y, x)),
                        ],
                        slope_of: Some(("arctan2", "x")),
                        bounds: SLOPE_BOUNDS,
                        special: &[(&[0.0, 0.0], -0.0), (&[2.0, 0.0], -0.5), (&[INF, 1.0], -0.0)],
                    }
                },
            }
            /// The derivative of `arcsin`.
            arcsin_slope(x) {
                formula: elementary::arcsin_slope,
                slopes: [x * arcsin_slope(x) * arctanh_slope(x)],
                slope_of: Some(("arcsin", "x")),
                special: &[(&[0.0], 1.0), (&[-1.0], INF), (&[2.0], NAN)],
            }
            /// The derivative of `arctanh`.
            arctanh_slope(x) {
                formula: elementary::arctanh_slope,
                slopes: [2.0 * x * square(arctanh_slope(x))],
                slope_of: Some(("arctanh", "x")),
                special: &[(&[0.0], 1.0), (&[-1.0], INF)],
            }
        }
    };
}
