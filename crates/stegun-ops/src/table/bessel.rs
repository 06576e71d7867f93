#[doc(hidden)]
#[macro_export]
macro_rules! bessel_ops {
    ($then:ident) => {
        $crate::section! { $then, bessel, Special { torch: &[NAME] }:
            /// The Bessel function J₀. It is 0 at the infinities, where SciPy gives NaN.
            bessel_j0(x) {
                formula: bessel::j0,
                slopes: [-bessel_j1(x)],
                aliases: names![j0],
                scipy: &["j0"],
                special: &[(&[0.0], 1.0), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The Bessel function J₁. It is 0 at the infinities, where SciPy gives NaN.
            bessel_j1(x) {
                formula: bessel::j1,
                slopes: [bessel_j1_slope(x)],
                aliases: names![j1],
                scipy: &["j1"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The Bessel function Y₀, for x ≥ 0. It is 0 at infinity, where SciPy gives NaN.
            bessel_y0(x) {
                formula: bessel::y0,
                slopes: [-bessel_y1(x)],
                aliases: names![y0],
                scipy: &["y0"],
                special: &[(&[0.0], -INF), (&[-0.0], -INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The Bessel function Y₁, for x ≥ 0. It is 0 at infinity, where SciPy gives NaN.
            bessel_y1(x) {
                formula: bessel::y1,
                slopes: [select(equal(x, 0.0), -bessel_y1(x), bessel_y0(x) - bessel_y1(x) / x)],
                aliases: names![y1],
                scipy: &["y1"],
                special: &[(&[0.0], -INF), (&[-0.0], -INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The spherical Bessel function j₀(x) = sin(x) / x.
            spherical_bessel_j0(x) {
                formula: bessel::spherical_j0,
                slopes: [spherical_bessel_j0_slope(x)],
                special: &[(&[0.0], 1.0), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The Airy functions and their derivatives: Ai, Ai', Bi and Bi'. They are NaN below -1e9, and at a
            /// complex x whose modulus is over 1e9.
            airy(x) {
                parts: [airy_ai, airy_ai_prime, airy_bi, airy_bi_prime],
                scipy: &[NAME],
                torch: &[],
            }
            /// `airy`, scaled: with ζ = 2/3 x^1.5, Ai and Ai' are multiplied by e^ζ, and Bi and Bi' by e^-|Re ζ|,
            /// which is not analytic. At a negative real x the first two are not real, and are NaN. At a
            /// complex x there, the sign of the zero picks the side of their cut. All are NaN where `airy` is.
            airye(x) {
                parts: [airye_ai, airye_ai_prime, airye_bi, airye_bi_prime],
                scipy: &[NAME],
                torch: &[],
            }
            /// The Airy function Ai. It is NaN below -1e9.
            airy_ai(x) {
                formula: airy::ai,
                slopes: [airy_ai_prime(x)],
                complex: stegun_bessel::airy::complex_airy[0],
                special: &[(&[INF], 0.0), (&[-2e9], NAN), (&[-INF], NAN)],
            }
        }
        $crate::section! { $then, bessel, Graph {}:
            /// The derivative of Ai. It is NaN below -1e9.
            airy_ai_prime(x) {
                formula: airy::ai_prime,
                slopes: [airy_ai_prime_slope(x)],
                complex: stegun_bessel::airy::complex_airy[1],
                special: &[(&[INF], -0.0), (&[-2e9], NAN), (&[-INF], NAN)],
            }
            /// The Airy function Bi. It is NaN below -1e9.
            airy_bi(x) {
                formula: airy::bi,
                slopes: [airy_bi_prime(x)],
                complex: stegun_bessel::airy::complex_airy[2],
                special: &[(&[INF], INF), (&[-2e9], NAN), (&[-INF], NAN)],
            }
            /// The derivative of Bi. It is NaN below -1e9.
            airy_bi_prime(x) {
                formula: airy::bi_prime,
                slopes: [x * airy_bi(x)],
                complex: stegun_bessel::airy::complex_airy[3],
                special: &[(&[INF], INF), (&[-2e9], NAN), (&[-INF], NAN)],
            }
        }
        $crate::section! { $then, bessel, Graph { bounds: [2.0, 4.0] }:
            /// The scaled Ai of `airye`.
            airye_ai(x) {
                dual: stegun_bessel::airy::airye[0],
                slopes: [airye_ai_prime(x) + sqrt(x) * airye_ai(x)],
                complex: stegun_bessel::airy::complex_airye[0],
                special: &[(&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The scaled Ai' of `airye`.
            airye_ai_prime(x) {
                dual: stegun_bessel::airy::airye[1],
                slopes: [x * airye_ai(x) + sqrt(x) * airye_ai_prime(x)],
                complex: stegun_bessel::airy::complex_airye[1],
                special: &[(&[INF], -INF), (&[-1.0], NAN)],
            }
            /// The scaled Bi of `airye`.
            airye_bi(x) {
                dual: stegun_bessel::airy::airye[2],
                slopes: [airye_bi_prime(x) - select(less(x, 0.0), 0.0, sqrt(x)) * airye_bi(x)],
                complex: stegun_bessel::airy::complex_airye[2],
                special: &[(&[INF], 0.0), (&[-2e9], NAN)],
            }
            /// The scaled Bi' of `airye`.
            airye_bi_prime(x) {
                dual: stegun_bessel::airy::airye[3],
                slopes: [x * airye_bi(x) - select(less(x, 0.0), 0.0, sqrt(x)) * airye_bi_prime(x)],
                complex: stegun_bessel::airy::complex_airye[3],
                special: &[(&[INF], INF), (&[-2e9], NAN)],
            }
        }
        $crate::section! { $then, bessel, Internal { bounds: SLOPE_BOUNDS }:
            /// The derivative of `bessel_j1`.
            bessel_j1_slope(x) {
                formula: bessel::j1_slope,
                slopes: [select(
                    less(absolute(x), 0.1),
                    $crate::order_one_curvature!(x, -1.0),
                    (bessel_j1(x) / x - bessel_j1_slope(x)) / x - bessel_j1(x),
                )],
                slope_of: Some(("bessel_j1", "x")),
                special: &[(&[0.0], 0.5), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The derivative of `spherical_bessel_j0`.
            spherical_bessel_j0_slope(x) {
                formula: bessel::spherical_j0_slope,
                slopes: [
                    -spherical_bessel_j0(x)
                        - select(equal(x, 0.0), -2.0 / 3.0, 2.0 * spherical_bessel_j0_slope(x) / x),
                ],
                slope_of: Some(("spherical_bessel_j0", "x")),
                special: &[(&[0.0], -0.0), (&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The derivative of `airy_ai_prime`.
            airy_ai_prime_slope(x) {
                formula: airy::ai_prime_slope,
                slopes: [airy_ai(x) + chain(airy_ai_prime(x), x)],
                slope_of: Some(("airy_ai_prime", "x")),
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.0), (&[-INF], NAN)],
            }
        }
    };
}
