#[doc(hidden)]
#[macro_export]
macro_rules! elliptic_ops {
    ($then:ident) => {
        $crate::section! { $then, elliptic, Special { scipy: &[NAME], bounds: UNARY_BOUNDS }:
            /// The complete elliptic integral of the first kind, K, of the parameter m = k² <= 1.
            ellipk(m) {
                dual: stegun_integrals::elliptic::ellipk,
                slopes: [elliprd(0.0, 1.0, 1.0 - m) / 6.0],
                special: &[(&[0.0], core::f64::consts::FRAC_PI_2), (&[1.0], INF), (&[-INF], 0.0), (&[2.0], NAN)],
            }
            /// K(1 - p), which keeps its digits for a small p.
            ellipkm1(p) {
                dual: stegun_integrals::elliptic::ellipkm1,
                slopes: [elliprd(0.0, 1.0, p) / -6.0],
                special: &[(&[0.0], INF), (&[INF], 0.0), (&[-1.0], NAN)],
            }
            /// The complete elliptic integral of the second kind, E, of m <= 1.
            ellipe(m) {
                dual: stegun_integrals::elliptic::ellipe,
                slopes: [elliprd(0.0, 1.0 - m, 1.0) / -6.0],
                special: &[(&[0.0], core::f64::consts::FRAC_PI_2), (&[1.0], 1.0), (&[-INF], INF), (&[2.0], NAN)],
            }
        }
        $crate::section! { $then, elliptic, Special { scipy: &[NAME], bounds: SEVERAL_BOUNDS }:
            /// The integral of 1 / √(1 - m sin² t) from 0 to `phi`. An m above 1 is allowed while the root stays real.
            ellipkinc(phi, m) {
                dual_twice: stegun_integrals::elliptic::ellipkinc,
                slopes: [reciprocal(sqrt(square(cos(phi)) + (1.0 - m) * square(sin(phi)))), none()],
                special: &[(&[-0.0, 0.5], -0.0), (&[INF, 0.5], INF), (&[2.0, 1.0], INF), (&[1.0, -INF], 0.0), (&[1.0, 4.0], NAN)],
            }
            /// The integral of √(1 - m sin² t) from 0 to `phi`. An m above 1 is allowed while the root stays real.
            ellipeinc(phi, m) {
                dual_twice: stegun_integrals::elliptic::ellipeinc,
                slopes: [sqrt(square(cos(phi)) + (1.0 - m) * square(sin(phi))), none()],
                special: &[(&[-0.0, 0.5], -0.0), (&[INF, 0.5], INF), (&[1.0, -INF], INF), (&[1.0, 4.0], NAN)],
            }
            /// Jacobi's sn, cn and dn, and the amplitude, for m from 0 to 1. Unless m is 0 or 1, they are NaN past |u| = 1e18.
            ellipj(u, m) {
                parts: [ellipj_sn, ellipj_cn, ellipj_dn, ellipj_ph],
            }
            /// The arithmetic-geometric mean of two numbers of one sign.
            agm(a, b) {
                dual_twice: stegun_integrals::elliptic::agm,
                slopes: [none(), none()],
                special: &[(&[2.0, 2.0], 2.0), (&[0.0, 2.0], 0.0), (&[INF, 2.0], INF), (&[0.0, INF], NAN), (&[-1.0, 2.0], NAN)],
            }
            /// Carlson's degenerate integral R_C, for x >= 0. For a negative y it is the principal value.
            elliprc(x, y) {
                dual_twice: stegun_integrals::elliptic::elliprc,
                slopes: [none(), none()],
                special: &[(&[4.0, 4.0], 0.5), (&[INF, 1.0], 0.0), (&[1.0, 0.0], NAN), (&[-1.0, 1.0], NAN)],
            }
            /// Carlson's integral of the first kind, R_F, of arguments that are not negative.
            elliprf(x, y, z) {
                dual: stegun_integrals::elliptic::elliprf,
                slopes: [elliprd(y, z, x) / -6.0, elliprd(z, x, y) / -6.0, elliprd(x, y, z) / -6.0],
                special: &[(&[4.0, 4.0, 4.0], 0.5), (&[0.0, 0.0, 1.0], INF), (&[1.0, 1.0, INF], 0.0), (&[-1.0, 1.0, 1.0], NAN)],
            }
        }
        $crate::section! { $then, elliptic, Special { scipy: &[NAME], bounds: SEVERAL_BOUNDS, declines: true }:
            /// Carlson's integral of the second kind, R_D. It may be NaN where the arguments differ by a factor over 1e480.
            elliprd(x, y, z) {
                dual_twice: stegun_integrals::elliptic::elliprd,
                slopes: [none(), none(), none()],
                special: &[(&[4.0, 4.0, 4.0], 0.125), (&[1.0, 1.0, 0.0], INF), (&[1.0, 1.0, INF], 0.0), (&[-1.0, 1.0, 1.0], NAN)],
            }
            /// Carlson's symmetric integral of the second kind, R_G, over the domain of `elliprd`.
            elliprg(x, y, z) {
                dual: stegun_integrals::elliptic::elliprg,
                slopes: [
                    (chain(y, elliprd(z, x, y)) + chain(z, elliprd(x, y, z))) / 12.0,
                    (chain(z, elliprd(x, y, z)) + chain(x, elliprd(y, z, x))) / 12.0,
                    (chain(x, elliprd(y, z, x)) + chain(y, elliprd(z, x, y))) / 12.0,
                ],
                special: &[(&[0.0, 0.0, 4.0], 1.0), (&[0.0, 0.0, 0.0], 0.0), (&[1.0, 1.0, INF], INF), (&[-1.0, 1.0, 1.0], NAN)],
            }
            /// Carlson's integral of the third kind, R_J, over the domain of `elliprd`. For a negative p it is the principal
            /// value, whose error counts against its largest term.
            elliprj(x, y, z, p) {
                dual_twice: stegun_integrals::elliptic::elliprj,
                slopes: [none(), none(), none(), none()],
                special: &[(&[4.0, 4.0, 4.0, 4.0], 0.125), (&[1.0, 1.0, 1.0, INF], 0.0), (&[1.0, 1.0, 1.0, 0.0], NAN)],
            }
        }
        $crate::section! { $then, elliptic, Graph { bounds: SEVERAL_BOUNDS }:
            /// Jacobi's sn.
            ellipj_sn(u, m) {
                dual: stegun_integrals::elliptic::ellipj[0],
                slopes: [ellipj_cn(u, m) * ellipj_dn(u, m), none()],
                special: &[(&[-0.0, 0.5], -0.0), (&[INF, 1.0], 1.0), (&[1.0, 2.0], NAN), (&[1.0, -1.0], NAN)],
            }
            /// Jacobi's cn.
            ellipj_cn(u, m) {
                dual: stegun_integrals::elliptic::ellipj[1],
                slopes: [-(ellipj_sn(u, m) * ellipj_dn(u, m)), none()],
                special: &[(&[0.0, 0.5], 1.0), (&[INF, 1.0], 0.0), (&[1.0, 2.0], NAN), (&[1.0, -1.0], NAN)],
            }
            /// Jacobi's dn.
            ellipj_dn(u, m) {
                dual: stegun_integrals::elliptic::ellipj[2],
                slopes: [-(m * ellipj_sn(u, m) * ellipj_cn(u, m)), none()],
                special: &[(&[3.0, 0.0], 1.0), (&[INF, 1.0], 0.0), (&[1.0, 2.0], NAN), (&[1.0, -1.0], NAN)],
            }
            /// Jacobi's amplitude, whose sine is sn.
            ellipj_ph(u, m) {
                dual: stegun_integrals::elliptic::ellipj[3],
                slopes: [ellipj_dn(u, m), none()],
                special: &[(&[-0.0, 0.5], -0.0), (&[1.0, 2.0], NAN), (&[1.0, -1.0], NAN)],
            }
        }
    };
}
