/// The derivative of a spherical function: n f(n - 1) and (n + 1) f(n + 1), over 2n + 1 (DLMF 10.51.2, 10.51.5).
#[doc(hidden)]
#[macro_export]
macro_rules! spherical_slope {
    ($f:ident($n:ident, $x:ident), $sign:tt) => {
        (trunc($n) * $f(absolute(trunc($n) - 1.0), $x) $sign (trunc($n) + 1.0) * $f(trunc($n) + 1.0, $x))
            / (2.0 * trunc($n) + 1.0)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! any_order_ops {
    ($then:ident) => {
        $crate::section! { $then, any_order, Special { scipy: &[NAME], bounds: [2.0, 16.0], declines: true }:
            /// The Bessel function J of a real order. A negative real x needs a whole order. It is 0 at infinity.
            /// For a complex x, every Bessel function takes its value on the negative axis from above, whatever
            /// the sign of the zero. All are NaN where they oscillate at an order over 1e18, and may be beside
            /// the turning point at an order over 1e14.
            jv(v, x) {
                dual: stegun_bessel::real::jv,
                slopes: [none(), 0.5 * (jv(v - 1.0, x) - jv(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_jv,
                aliases: names![jn],
                scipy: &["jv", "jn"],
                special: &[
                    (&[0.0, 0.0], 1.0),
                    (&[1.0, 0.0], 0.0),
                    (&[1.0, -0.0], -0.0),
                    (&[-0.5, 0.0], INF),
                    (&[-1.5, 0.0], -INF),
                    (&[2.5, INF], 0.0),
                    (&[INF, 2.0], 0.0),
                    (&[0.5, -1.0], NAN),
                ],
            }
            /// `jv` times e^-|Im x|, which is not analytic. For a real x it is `jv`.
            jve(v, x) {
                dual: stegun_bessel::real::jv,
                slopes: [none(), 0.5 * (jve(v - 1.0, x) - jve(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_jve,
                special: &[(&[0.0, 0.0], 1.0), (&[2.5, INF], 0.0), (&[0.5, -1.0], NAN)],
            }
            /// The Bessel function Y of a real order. A real x must not be negative. It is 0 at infinity, and has
            /// the limits on its order that `jv` has.
            yv(v, x) {
                dual: stegun_bessel::real::yv,
                slopes: [none(), 0.5 * (yv(v - 1.0, x) - yv(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_yv,
                special: &[
                    (&[0.0, 0.0], -INF),
                    (&[2.5, -0.0], -INF),
                    (&[-1.0, 0.0], INF),
                    (&[-0.5, 0.0], 0.0),
                    (&[2.5, INF], 0.0),
                    (&[1.0, -1.0], NAN),
                ],
            }
            /// `yv` times e^-|Im x|, which is not analytic. For a real x it is `yv`.
            yve(v, x) {
                dual: stegun_bessel::real::yv,
                slopes: [none(), 0.5 * (yve(v - 1.0, x) - yve(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_yve,
                special: &[(&[0.0, 0.0], -INF), (&[2.5, INF], 0.0), (&[1.0, -1.0], NAN)],
            }
            /// The modified Bessel function I of a real order. A negative real x needs a whole order. A complex x
            /// has the limits on the order that `jv` has.
            iv(v, x) {
                dual_twice: stegun_bessel::real::iv,
                slopes: [none(), 0.5 * (iv(v - 1.0, x) + iv(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_iv,
                special: &[
                    (&[0.0, 0.0], 1.0),
                    (&[-1.0, 0.0], 0.0),
                    (&[1.0, -0.0], -0.0),
                    (&[-0.5, 0.0], INF),
                    (&[2.5, INF], INF),
                    (&[3.0, -INF], -INF),
                    (&[0.5, -1.0], NAN),
                ],
            }
            /// `iv` times e^-|Re x|, which is not analytic.
            ive(v, x) {
                dual_twice: stegun_bessel::real::ive,
                slopes: [none(), 0.5 * (ive(v - 1.0, x) + ive(v + 1.0, x)) - sign(x) * ive(v, x)],
                complex: stegun_bessel::complex::complex_ive,
                special: &[(&[0.0, 0.0], 1.0), (&[1.0, 0.0], 0.0), (&[2.5, INF], 0.0), (&[0.5, -1.0], NAN)],
            }
            /// The modified Bessel function K of a real order. A real x must not be negative. A complex x has the
            /// limits on the order that `jv` has.
            kv(v, x) {
                dual_twice: stegun_bessel::real::kv,
                slopes: [none(), -0.5 * (kv(v - 1.0, x) + kv(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_kv,
                special: &[(&[0.0, 0.0], INF), (&[-2.5, -0.0], INF), (&[2.5, INF], 0.0), (&[1.0, -1.0], NAN)],
            }
            /// `kv` times e^x.
            kve(v, x) {
                dual_twice: stegun_bessel::real::kve,
                slopes: [none(), kve(v, x) - 0.5 * (kve(v - 1.0, x) + kve(v + 1.0, x))],
                complex: stegun_bessel::complex::complex_kve,
                special: &[(&[0.0, 0.0], INF), (&[2.5, INF], 0.0), (&[1.0, -1.0], NAN)],
            }
            /// The Hankel function J + iY of a real order. It is NaN at 0, and has the limits on its order that
            /// `jv` has.
            hankel1(v, z) {
                complex: stegun_bessel::complex::complex_hankel1,
                slopes: [none(), 0.5 * (hankel1(v - 1.0, z) - hankel1(v + 1.0, z))],
            }
            /// `hankel1` times e^-iz.
            hankel1e(v, z) {
                complex: stegun_bessel::complex::complex_hankel1e,
                slopes: [
                    none(),
                    0.5 * (hankel1e(v - 1.0, z) - hankel1e(v + 1.0, z)) - from_parts(0.0, 1.0) * hankel1e(v, z),
                ],
            }
            /// The Hankel function J - iY of a real order. It is NaN at 0, with an infinite imaginary part at order
            /// 0 as in SciPy, and has the limits on its order that `jv` has.
            hankel2(v, z) {
                complex: stegun_bessel::complex::complex_hankel2,
                slopes: [none(), 0.5 * (hankel2(v - 1.0, z) - hankel2(v + 1.0, z))],
            }
            /// `hankel2` times e^iz.
            hankel2e(v, z) {
                complex: stegun_bessel::complex::complex_hankel2e,
                slopes: [
                    none(),
                    0.5 * (hankel2e(v - 1.0, z) - hankel2e(v + 1.0, z)) + from_parts(0.0, 1.0) * hankel2e(v, z),
                ],
            }
            /// The Struve function H of a real order. A negative x needs a whole order. It may be NaN at an order
            /// below -2^20 or over 1e18.
            struve(v, x) {
                dual: stegun_bessel::struve::struve,
                slopes: [none(), struve(v - 1.0, x) - v * struve(v, x) / x],
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[0.0, -0.0], -0.0),
                    (&[-1.0, 0.0], core::f64::consts::FRAC_2_PI),
                    (&[-1.25, 0.0], INF),
                    (&[0.5, INF], 0.0),
                    (&[1.0, INF], core::f64::consts::FRAC_2_PI),
                    (&[1.5, INF], INF),
                    (&[0.5, -1.0], NAN),
                ],
            }
            /// The modified Struve function L of a real order. A negative x needs a whole order. It may be NaN at
            /// an order below -2^20 or over 1e300.
            modstruve(v, x) {
                dual: stegun_bessel::struve::modstruve,
                slopes: [none(), modstruve(v - 1.0, x) - v * modstruve(v, x) / x],
                special: &[
                    (&[0.0, 0.0], 0.0),
                    (&[-1.0, 0.0], core::f64::consts::FRAC_2_PI),
                    (&[0.5, INF], INF),
                    (&[0.0, -INF], -INF),
                    (&[0.5, -1.0], NAN),
                ],
            }
        }
        $crate::section! { $then, any_order, Special { scipy: &[NAME], bounds: [2.0, 16.0] }:
            /// The Bessel function Y of a whole order, for x ≥ 0. The order is truncated toward zero.
            yn(n: Order, x) {
                dual: stegun_bessel::real::yn,
                slopes: [0.5 * (yn(trunc(n) - 1.0, x) - yn(trunc(n) + 1.0, x))],
                special: &[(&[2.0, 0.0], -INF), (&[-1.0, 0.0], INF), (&[2.0, INF], 0.0), (&[2.0, -1.0], NAN)],
            }
            /// The modified Bessel function K of a whole order, for x ≥ 0. The order is truncated toward zero.
            kn(n: Order, x) {
                dual: stegun_bessel::real::kn,
                slopes: [-0.5 * (kn(trunc(n) - 1.0, x) + kn(trunc(n) + 1.0, x))],
                special: &[(&[2.0, 0.0], INF), (&[-1.0, 0.0], INF), (&[2.0, INF], 0.0), (&[2.0, -1.0], NAN)],
            }
        }
        $crate::section! { $then, any_order, Special { bounds: [2.0, 16.0] }:
            /// The logarithm of `iv`, for x ≥ 0, which keeps its digits where that overflows or underflows. It is
            /// NaN where a negative order makes I negative. Beside its zero, errors count in ULPs of 1.
            log_iv(v, x) {
                dual_twice: stegun_bessel::real::log_iv,
                slopes: [none(), v / x + iv_ratio(v + 1.0, x)],
                special: &[(&[0.0, 0.0], 0.0), (&[2.5, 0.0], -INF), (&[2.5, INF], INF), (&[2.0, -1.0], NAN)],
            }
            /// The logarithm of `kv`, for x ≥ 0, which keeps its digits where that overflows or underflows.
            /// Beside its zero, errors count in ULPs of 1.
            log_kv(v, x) {
                dual_twice: stegun_bessel::real::log_kv,
                slopes: [none(), v / x - exp(log_kv(v + 1.0, x) - log_kv(v, x))],
                special: &[(&[0.0, 0.0], INF), (&[2.5, INF], -INF), (&[2.0, -1.0], NAN)],
            }
            /// `iv(v, x) / iv(v - 1, x)`, for v ≥ 0. It is odd in x. At v = p/2 it is the mean resultant length of
            /// the von Mises-Fisher distribution in p dimensions.
            iv_ratio(v, x) {
                dual_twice: stegun_bessel::real::iv_ratio,
                slopes: [none(), 1.0 - iv_ratio(v, x) * (iv_ratio(v, x) + (2.0 * v - 1.0) / x)],
                special: &[
                    (&[1.0, 0.0], 0.0),
                    (&[1.0, -0.0], -0.0),
                    (&[2.5, INF], 1.0),
                    (&[INF, 2.0], 0.0),
                    (&[INF, INF], NAN),
                    (&[-1.0, 2.0], NAN),
                ],
            }
            /// The spherical Bessel function jₙ(x) = √(π/2x) J(n + 1/2, x). The order of a spherical function is
            /// truncated toward zero, and a negative one gives NaN.
            spherical_jn(n: Order, x) {
                dual: stegun_bessel::real::spherical_jn,
                slopes: [$crate::spherical_slope!(spherical_jn(n, x), -)],
                complex: stegun_bessel::complex::complex_spherical_jn,
                special: &[(&[0.0, 0.0], 1.0), (&[1.0, -0.0], -0.0), (&[2.0, INF], 0.0), (&[-1.0, 2.0], NAN)],
            }
            /// The spherical Bessel function yₙ(x) = √(π/2x) Y(n + 1/2, x). It is NaN at a complex 0.
            spherical_yn(n: Order, x) {
                dual: stegun_bessel::real::spherical_yn,
                slopes: [$crate::spherical_slope!(spherical_yn(n, x), -)],
                complex: stegun_bessel::complex::complex_spherical_yn,
                special: &[(&[0.0, 0.0], -INF), (&[2.0, INF], 0.0), (&[-1.0, 2.0], NAN)],
            }
            /// The modified spherical Bessel function iₙ(x) = √(π/2x) I(n + 1/2, x).
            spherical_in(n: Order, x) {
                dual: stegun_bessel::real::spherical_in,
                slopes: [$crate::spherical_slope!(spherical_in(n, x), +)],
                complex: stegun_bessel::complex::complex_spherical_in,
                special: &[(&[0.0, 0.0], 1.0), (&[2.0, INF], INF), (&[1.0, -INF], -INF), (&[-1.0, 2.0], NAN)],
            }
            /// The modified spherical Bessel function kₙ(x) = √(π/2x) K(n + 1/2, x). It is NaN at a complex 0.
            spherical_kn(n: Order, x) {
                dual: stegun_bessel::real::spherical_kn,
                slopes: [-$crate::spherical_slope!(spherical_kn(n, x), +)],
                complex: stegun_bessel::complex::complex_spherical_kn,
                special: &[(&[0.0, 0.0], INF), (&[2.0, INF], 0.0), (&[2.0, -INF], -INF), (&[-1.0, 2.0], NAN)],
            }
        }
    };
}
