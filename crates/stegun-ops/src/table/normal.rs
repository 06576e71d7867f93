#[doc(hidden)]
#[macro_export]
macro_rules! normal_ops {
    ($then:ident) => {
        $crate::section! { $then, normal, Special { scipy: &[NAME], torch: &[NAME] }:
            /// The error function: 2/√π times the integral of exp(-t²) from 0 to x.
            erf(x) {
                formula: normal::erf,
                slopes: [erf_slope(x)],
                complex: stegun_integrals::error::complex_erf,
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 1.0), (&[-INF], -1.0)],
            }
            /// The complementary error function, 1 - erf(x).
            erfc(x) {
                formula: normal::erfc,
                slopes: [-erf_slope(x)],
                complex: stegun_integrals::error::complex_erfc,
                special: &[(&[0.0], 1.0), (&[INF], 0.0), (&[-INF], 2.0)],
            }
            /// The scaled complementary error function, exp(x²) erfc(x).
            erfcx(x) {
                formula: normal::erfcx,
                slopes: [erfcx_slope(x)],
                complex: stegun_integrals::error::complex_erfcx,
                special: &[(&[0.0], 1.0), (&[INF], 0.0), (&[-INF], INF)],
            }
            /// The inverse of `erf`, on [-1, 1].
            erfinv(y) {
                formula: normal::erfinv,
                slopes: [erfinv_slope(y)],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[1.0], INF), (&[-1.0], -INF), (&[1.5], NAN)],
            }
            /// The inverse of `erfc`, on [0, 2].
            erfcinv(z) {
                formula: normal::erfcinv,
                slopes: [erfcinv_slope(z)],
                torch: &[],
                special: &[(&[1.0], 0.0), (&[0.0], INF), (&[2.0], -INF), (&[-0.5], NAN), (&[2.5], NAN)],
            }
            /// The standard normal distribution function, Φ(x).
            ndtr(x) {
                formula: normal::ndtr,
                slopes: [ndtr_slope(x)],
                complex: stegun_integrals::error::complex_ndtr,
                special: &[(&[0.0], 0.5), (&[INF], 1.0), (&[-INF], 0.0)],
            }
            /// The inverse of `ndtr`, on [0, 1].
            ndtri(p) {
                formula: normal::ndtri,
                slopes: [ndtri_slope(p)],
                special: &[(&[0.5], 0.0), (&[0.0], -INF), (&[1.0], INF), (&[-0.5], NAN), (&[1.5], NAN)],
            }
            /// ln Φ(x), accurate in both tails.
            log_ndtr(x) {
                formula: normal::log_ndtr,
                slopes: [log_ndtr_slope(x)],
                complex: stegun_integrals::error::complex_log_ndtr,
                special: &[(&[INF], -0.0), (&[-INF], -INF)],
            }
        }
        $crate::section! { $then, normal, Internal { bounds: SLOPE_BOUNDS }:
            /// The derivative of `erf`.
            erf_slope(x) {
                formula: normal::erf_slope,
                slopes: [-2.0 * chain(erf_slope(x), x)],
                slope_of: Some(("erf", "x")),
                special: &[(&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The derivative of `erfcx`.
            erfcx_slope(x) {
                formula: normal::erfcx_slope,
                slopes: [erfcx_curvature(x)],
                slope_of: Some(("erfcx", "x")),
                special: &[(&[INF], -0.0), (&[-INF], -INF)],
            }
            /// The derivative of `erfinv`.
            erfinv_slope(y) {
                formula: normal::erfinv_slope,
                slopes: [2.0 * erfinv(y) * square(erfinv_slope(y))],
                slope_of: Some(("erfinv", "y")),
                special: &[(&[1.0], INF), (&[-1.0], INF), (&[2.0], NAN)],
            }
            /// The derivative of `erfcinv`.
            erfcinv_slope(z) {
                formula: normal::erfcinv_slope,
                slopes: [2.0 * erfcinv(z) * square(erfcinv_slope(z))],
                slope_of: Some(("erfcinv", "z")),
                special: &[(&[0.0], -INF), (&[2.0], -INF), (&[3.0], NAN)],
            }
            /// The standard normal density.
            ndtr_slope(x) {
                formula: normal::ndtr_slope,
                slopes: [-chain(ndtr_slope(x), x)],
                slope_of: Some(("ndtr", "x")),
                special: &[(&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The derivative of `ndtri`.
            ndtri_slope(p) {
                formula: normal::ndtri_slope,
                slopes: [ndtri(p) * square(ndtri_slope(p))],
                slope_of: Some(("ndtri", "p")),
                special: &[(&[0.0], INF), (&[1.0], INF), (&[2.0], NAN)],
            }
            /// The derivative of `log_ndtr`.
            log_ndtr_slope(x) {
                formula: normal::log_ndtr_slope,
                slopes: [log_ndtr_curvature(x)],
                slope_of: Some(("log_ndtr", "x")),
                special: &[(&[INF], 0.0), (&[-INF], INF)],
            }
            /// The second derivative of `erfcx`.
            erfcx_curvature(x) {
                formula: normal::erfcx_curvature,
                slopes: [4.0 * erfcx_slope(x) + 2.0 * chain(erfcx_curvature(x), x)],
                slope_of: Some(("erfcx_slope", "x")),
                special: &[(&[0.0], 2.0), (&[INF], 0.0), (&[-INF], INF)],
            }
            /// The second derivative of `log_ndtr`.
            log_ndtr_curvature(x) {
                formula: normal::log_ndtr_curvature,
                slopes: [-chain(log_ndtr_curvature(x), x + 2.0 * log_ndtr_slope(x)) - log_ndtr_slope(x)],
                slope_of: Some(("log_ndtr_slope", "x")),
                special: &[(&[INF], -0.0), (&[-INF], -1.0)],
            }
        }
    };
}
