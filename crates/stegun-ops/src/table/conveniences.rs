#[doc(hidden)]
#[macro_export]
macro_rules! conveniences_ops {
    ($then:ident) => {
        $crate::section! { $then, conveniences, Special { scipy: &[NAME], bounds: UNARY_BOUNDS }:
            /// (e^x - 1) / x.
            exprel(x) {
                dual_twice: stegun_elementary::conveniences::exprel,
                slopes: [none()],
                special: &[(&[0.0], 1.0), (&[INF], INF), (&[-INF], 0.0)],
            }
            /// 10^x.
            exp10(x) {
                dual: stegun_elementary::conveniences::exp10,
                slopes: [LN_10 * exp10(x)],
                special: &[(&[0.0], 1.0), (&[3.0], 1000.0), (&[INF], INF), (&[-INF], 0.0)],
            }
            /// cos x - 1.
            cosm1(x) {
                routine: stegun_elementary::conveniences::cosm1,
                slopes: [-sin(x)],
                special: &[(&[0.0], 0.0), (&[INF], NAN)],
            }
            /// ln(1 + e^x).
            softplus(x) {
                composed: -log_expit(-x),
                scipy: &[],
                special: &[(&[INF], INF), (&[-INF], 0.0)],
            }
            /// The sine of an angle in degrees.
            sindg(x) {
                dual: stegun_elementary::conveniences::sindg,
                slopes: [PI / 180.0 * cosdg(x)],
                special: &[(&[-0.0], -0.0), (&[30.0], 0.5), (&[180.0], 0.0), (&[INF], NAN)],
            }
            /// The cosine of an angle in degrees.
            cosdg(x) {
                dual: stegun_elementary::conveniences::cosdg,
                slopes: [-PI / 180.0 * sindg(x)],
                special: &[(&[60.0], 0.5), (&[90.0], 0.0), (&[INF], NAN)],
            }
            /// The tangent of an angle in degrees. It is inf at a pole.
            tandg(x) {
                dual: stegun_elementary::conveniences::tandg,
                slopes: [PI / 180.0 / square(cosdg(x))],
                special: &[(&[-0.0], -0.0), (&[45.0], 1.0), (&[90.0], INF), (&[INF], NAN)],
            }
            /// The cotangent of an angle in degrees. It is inf at a pole.
            cotdg(x) {
                dual: stegun_elementary::conveniences::cotdg,
                slopes: [-PI / 180.0 / square(sindg(x))],
                special: &[(&[0.0], INF), (&[45.0], 1.0), (&[90.0], 0.0), (&[INF], NAN)],
            }
        }
        $crate::section! { $then, conveniences, Special { scipy: &[NAME], bounds: SEVERAL_BOUNDS }:
            /// The Box-Cox transform (x^λ - 1) / λ, for x >= 0. At λ = 0 it is ln x.
            boxcox(x, lmbda) {
                dual_twice: stegun_elementary::conveniences::boxcox,
                slopes: [power(x, lmbda - 1.0), none()],
                special: &[(&[1.0, 2.0], 0.0), (&[0.0, 2.0], -0.5), (&[0.0, 0.0], -INF), (&[INF, -2.0], 0.5), (&[-1.0, 2.0], NAN)],
            }
            /// `boxcox` of 1 + x.
            boxcox1p(x, lmbda) {
                dual_twice: stegun_elementary::conveniences::boxcox1p,
                slopes: [exp((lmbda - 1.0) * log1p(x)), none()],
                special: &[(&[0.0, 2.0], 0.0), (&[-1.0, 2.0], -0.5), (&[-1.0, 0.0], -INF), (&[-2.0, 2.0], NAN)],
            }
            /// The inverse of `boxcox` in x.
            inv_boxcox(y, lmbda) {
                dual_twice: stegun_elementary::conveniences::inv_boxcox,
                slopes: [power(inv_boxcox(y, lmbda), 1.0 - lmbda), none()],
                special: &[(&[0.0, 2.0], 1.0), (&[-0.5, 2.0], 0.0), (&[-INF, 0.0], 0.0), (&[-1.0, 2.0], NAN)],
            }
            /// The inverse of `boxcox1p` in x.
            inv_boxcox1p(y, lmbda) {
                dual_twice: stegun_elementary::conveniences::inv_boxcox1p,
                slopes: [power(inv_boxcox(y, lmbda), 1.0 - lmbda), none()],
                special: &[(&[0.0, 2.0], 0.0), (&[-0.5, 2.0], -1.0), (&[-1.0, 2.0], NAN)],
            }
            /// x^y - 1, accurate where the power is near 1. A negative x needs a whole y.
            powm1(x, y) {
                routine: stegun_elementary::conveniences::powm1,
                slopes: [power_slope_x(x, y), power_slope_y(x, y)],
                special: &[(&[1.0, INF], 0.0), (&[0.0, 0.0], 0.0), (&[0.0, 2.0], -1.0), (&[0.0, -1.0], INF), (&[-2.0, 3.0], -9.0), (&[-2.0, 0.5], NAN), (&[-2.0, INF], NAN)],
            }
            /// x ln(x / y) - x + y for positive x and y; y for x = 0 and y >= 0; otherwise inf.
            kl_div(x, y) {
                dual: stegun_elementary::conveniences::kl_div,
                slopes: [rel_entr_slope_x(x, y) - 1.0, (y - x) / y],
                special: &[(&[0.0, 2.0], 2.0), (&[2.0, 2.0], 0.0), (&[2.0, 0.0], INF), (&[-1.0, 2.0], INF)],
            }
            /// Huber's loss: r² / 2 up to |r| = δ, and δ (|r| - δ/2) beyond. It is inf for a negative δ.
            huber(delta, r) {
                routine: stegun_elementary::conveniences::huber,
                slopes: [
                    select(less_equal(absolute(r), delta), 0.0, absolute(r) - delta),
                    select(less_equal(absolute(r), delta), r, delta * sign(r)),
                ],
                special: &[(&[2.0, 1.0], 0.5), (&[2.0, -3.0], 4.0), (&[INF, 1.0], 0.5), (&[-1.0, 1.0], INF)],
            }
            /// δ² (√(1 + (r/δ)²) - 1). It is inf for a negative δ.
            pseudo_huber(delta, r) {
                dual: stegun_elementary::conveniences::pseudo_huber,
                slopes: [square(square(r) / (hypot(delta, r) + delta)) / hypot(delta, r), delta * hypot_slope_y(delta, r)],
                special: &[(&[0.0, 1.0], 0.0), (&[1.0, 0.0], 0.0), (&[INF, 1.0], 0.5), (&[1.0, INF], INF), (&[-1.0, 1.0], INF)],
            }
            /// An angle of degrees, minutes and seconds, in radians.
            radian(d, m, s) {
                routine: stegun_elementary::conveniences::radian,
                slopes: [PI / 180.0, PI / 10800.0, PI / 648000.0],
                special: &[(&[180.0, 0.0, 0.0], core::f64::consts::PI), (&[INF, 0.0, 0.0], INF)],
            }
        }
    };
}
