/// The second derivative of I₁ (`$sign` 1) or J₁ (-1) for |x| < 0.1, where Bessel's equation cancels.
#[doc(hidden)]
#[macro_export]
macro_rules! order_one_curvature {
    ($x:ident, $sign:literal) => {{
        let u = $sign * square($x);
        $sign * $x * (3.0 / 8.0 + u * (5.0 / 96.0 + u * (7.0 / 3072.0 + u / 20480.0)))
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! modified_bessel_ops {
    ($then:ident) => {
        $crate::section! { $then, modified_bessel, Special { scipy: &[NAME], torch: &[NAME] }:
            /// The modified Bessel function I₀. It is finite up to |x| = 713.98, where SciPy and PyTorch
            /// overflow from 709.8.
            i0(x) {
                formula: modified_bessel::i0,
                slopes: [i1(x)],
                aliases: names![modified_bessel_i0],
                numpy: &[NAME],
                torch: &[NAME, "modified_bessel_i0"],
                special: &[(&[0.0], 1.0), (&[INF], INF), (&[-INF], INF)],
            }
            /// exp(-|x|) I₀(x).
            i0e(x) {
                formula: modified_bessel::i0e,
                slopes: [i0e_slope(x)],
                special: &[(&[0.0], 1.0), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The modified Bessel function I₁.
            i1(x) {
                formula: modified_bessel::i1,
                slopes: [i1_slope(x)],
                aliases: names![modified_bessel_i1],
                torch: &[NAME, "modified_bessel_i1"],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], INF), (&[-INF], -INF)],
            }
            /// exp(-|x|) I₁(x).
            i1e(x) {
                formula: modified_bessel::i1e,
                slopes: [i1e_slope(x)],
                special: &[(&[0.0], 0.0), (&[-0.0], -0.0), (&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The modified Bessel function K₀, for x ≥ 0.
            modified_bessel_k0(x) {
                formula: modified_bessel::k0,
                slopes: [-modified_bessel_k1(x)],
                aliases: names![k0],
                scipy: &["k0"],
                special: &[(&[0.0], INF), (&[-0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The modified Bessel function K₁, for x ≥ 0.
            modified_bessel_k1(x) {
                formula: modified_bessel::k1,
                slopes: [-modified_bessel_k0(x) - modified_bessel_k1(x) / absolute(x)],
                aliases: names![k1],
                scipy: &["k1"],
                special: &[(&[0.0], INF), (&[-0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// exp(x) K₀(x), for x ≥ 0.
            scaled_modified_bessel_k0(x) {
                formula: modified_bessel::k0e,
                slopes: [scaled_modified_bessel_k0_slope(x)],
                aliases: names![k0e],
                scipy: &["k0e"],
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// exp(x) K₁(x), for x ≥ 0.
            scaled_modified_bessel_k1(x) {
                formula: modified_bessel::k1e,
                slopes: [scaled_modified_bessel_k1_slope(x)],
                aliases: names![k1e],
                scipy: &["k1e"],
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
        }
        $crate::section! { $then, modified_bessel, Internal { bounds: SLOPE_BOUNDS }:
            /// The Kaiser window of shape `beta` at a `position` from 0 to `last`: I₀(β √(1 - t²)) / I₀(β),
            /// where t = 2 position / last - 1. A window of one point is 1.
            kaiser(position, last, beta) {
                formula: modified_bessel::kaiser,
                slopes: [none(), none(), {
                    let root = sqrt(1.0 - square((2.0 * position - last) / maximum(last, 1.0)));
                    kaiser(position, last, beta)
                        * (root * i1e(root * beta) / i0e(root * beta) - i1e(beta) / i0e(beta))
                }],
                bounds: [2.0, 2.0],
                special: &[(&[0.0, 0.0, 12.0], 1.0), (&[2.0, 4.0, INF], 1.0), (&[1.0, 4.0, INF], 0.0)],
            }
            /// The derivative of `i1`.
            i1_slope(x) {
                formula: modified_bessel::i1_slope,
                slopes: [select(
                    less(absolute(x), 0.1),
                    $crate::order_one_curvature!(x, 1.0),
                    select(isinf(i1(x)), i1(x), i1(x) + (i1(x) / x - i1_slope(x)) / x),
                )],
                slope_of: Some(("i1", "x")),
                special: &[(&[0.0], 0.5), (&[INF], INF), (&[-INF], INF)],
            }
            /// The derivative of `i0e`, taken as 0 at the kink.
            i0e_slope(x) {
                formula: modified_bessel::i0e_slope,
                slopes: [i0e_curvature(x)],
                slope_of: Some(("i0e", "x")),
                special: &[(&[0.0], 0.0), (&[INF], -0.0), (&[-INF], 0.0)],
            }
            /// The derivative of `i1e`.
            i1e_slope(x) {
                formula: modified_bessel::i1e_slope,
                slopes: [i1e_curvature(x)],
                slope_of: Some(("i1e", "x")),
                special: &[(&[0.0], 0.5), (&[INF], -0.0), (&[-INF], -0.0)],
            }
            /// The derivative of `scaled_modified_bessel_k0`.
            scaled_modified_bessel_k0_slope(x) {
                formula: modified_bessel::k0e_slope,
                slopes: [scaled_modified_bessel_k0_curvature(x)],
                slope_of: Some(("scaled_modified_bessel_k0", "x")),
                special: &[(&[0.0], -INF), (&[INF], -0.0), (&[-1.0], NAN)],
            }
            /// The derivative of `scaled_modified_bessel_k1`.
            scaled_modified_bessel_k1_slope(x) {
                formula: modified_bessel::k1e_slope,
                slopes: [scaled_modified_bessel_k1_curvature(x)],
                slope_of: Some(("scaled_modified_bessel_k1", "x")),
                special: &[(&[0.0], -INF), (&[INF], -0.0), (&[-1.0], NAN)],
            }
            /// The second derivative of `i0e`.
            i0e_curvature(x) {
                formula: modified_bessel::i0e_curvature,
                slopes: [i1e_curvature(x) - sign(x) * i0e_curvature(x)],
                slope_of: Some(("i0e_slope", "x")),
                special: &[(&[0.0], 1.5), (&[INF], 0.0), (&[-INF], 0.0)],
            }
            /// The second derivative of `i1e`, taken as 0 where it jumps.
            i1e_curvature(x) {
                formula: modified_bessel::i1e_curvature,
                slopes: [{
                    // Bessel's equation, differentiated. Near 0 it cancels, and the series of I₁ serves.
                    let u = square(x);
                    let third = 3.0 / 8.0 + u * (5.0 / 32.0 + u * (35.0 / 3072.0 + u * (7.0 / 20480.0)));
                    let second = sign(x) * $crate::order_one_curvature!(x, 1.0);
                    let near = exp(-absolute(x)) * (third - second) - i1e_slope(x);
                    let excess = i1e_slope(x) - i1e(x) / x;
                    let far = (2.0 * excess / x - i1e_curvature(x) - sign(x) * excess) / x;
                    select(less(absolute(x), 0.1), near, far) - 2.0 * sign(x) * i1e_curvature(x)
                }],
                slope_of: Some(("i1e_slope", "x")),
                special: &[(&[0.0], 0.0), (&[INF], 0.0), (&[-INF], -0.0)],
            }
            /// The second derivative of `scaled_modified_bessel_k0`.
            scaled_modified_bessel_k0_curvature(x) {
                formula: modified_bessel::k0e_curvature,
                slopes: [scaled_modified_bessel_k0_curvature(x) - scaled_modified_bessel_k1_curvature(x)],
                slope_of: Some(("scaled_modified_bessel_k0_slope", "x")),
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The second derivative of `scaled_modified_bessel_k1`.
            scaled_modified_bessel_k1_curvature(x) {
                formula: modified_bessel::k1e_curvature,
                slopes: [
                    (1.0 - 1.0 / x) * scaled_modified_bessel_k1_curvature(x)
                        - scaled_modified_bessel_k0_curvature(x)
                        + 2.0 * (scaled_modified_bessel_k1_slope(x) - scaled_modified_bessel_k1(x) / x) / x / x,
                ],
                slope_of: Some(("scaled_modified_bessel_k1_slope", "x")),
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
        }
    };
}
