/// The density of Student's t distribution.
#[doc(hidden)]
#[macro_export]
macro_rules! student_density {
    ($df:expr, $t:expr) => {
        exp(-0.5 * (($df + 1.0) * log1p(square($t) / $df) + log($df)) - betaln(0.5 * $df, 0.5))
    };
}

/// The density of the F ratio.
#[doc(hidden)]
#[macro_export]
macro_rules! ratio_density {
    ($dfn:expr, $dfd:expr, $x:expr) => {{
        let (a, b) = (0.5 * $dfn, 0.5 * $dfd);
        let odds = $x * (a / b);
        exp(xlogy(a - 1.0, odds) - (a + b) * log1p(odds) - betaln(a, b)) * (a / b)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! distributions_ops {
    ($then:ident) => {
        $crate::section! { $then, distributions, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
            /// Student's t distribution function of df > 0 degrees of freedom. An infinite df gives the normal
            /// one.
            stdtr(df, t) {
                dual_twice: stegun_gamma::distributions::stdtr,
                slopes: [none(), $crate::student_density!(df, t)],
                special: &[
                    (&[2.0, 0.0], 0.5),
                    (&[1.0, 1.0], 0.75),
                    (&[2.0, -INF], 0.0),
                    (&[2.0, INF], 1.0),
                    (&[INF, 0.0], 0.5),
                    (&[0.0, 1.0], NAN),
                ],
            }
            /// The t at which `stdtr(df, t)` is p. At p = 0 it is -inf, where SciPy gives inf.
            stdtrit(df, p) {
                dual_twice: stegun_gamma::distributions::stdtrit,
                slopes: [none(), reciprocal($crate::student_density!(df, stdtrit(df, p)))],
                special: &[
                    (&[2.0, 0.5], 0.0),
                    (&[1.0, 0.75], 1.0),
                    (&[2.0, 0.0], -INF),
                    (&[2.0, 1.0], INF),
                    (&[2.0, 1.5], NAN),
                    (&[0.0, 0.5], NAN),
                ],
            }
            /// The x at which `chdtrc(v, x)` is p.
            chdtri(v, p) {
                dual_twice: stegun_gamma::distributions::chdtri,
                slopes: [none(), -2.0 / gammainc_slope_x(0.5 * v, 0.5 * chdtri(v, p))],
                special: &[(&[2.0, 0.0], INF), (&[2.0, 1.0], 0.0), (&[2.0, 1.5], NAN), (&[-1.0, 0.5], NAN)],
            }
            /// The distribution function of the F ratio, for positive degrees of freedom and x >= 0. One of those
            /// may be infinite, where SciPy gives NaN.
            fdtr(dfn, dfd, x) {
                dual_twice: stegun_gamma::distributions::fdtr,
                slopes: [none(), none(), $crate::ratio_density!(dfn, dfd, x)],
                special: &[
                    (&[2.0, 3.0, 0.0], 0.0),
                    (&[3.0, 3.0, 1.0], 0.5),
                    (&[2.0, 3.0, INF], 1.0),
                    (&[2.0, 3.0, -1.0], NAN),
                    (&[0.0, 3.0, 1.0], NAN),
                    (&[INF, INF, 1.0], NAN),
                ],
            }
            /// 1 - `fdtr(dfn, dfd, x)`.
            fdtrc(dfn, dfd, x) {
                dual_twice: stegun_gamma::distributions::fdtrc,
                slopes: [none(), none(), -$crate::ratio_density!(dfn, dfd, x)],
                special: &[
                    (&[2.0, 3.0, 0.0], 1.0),
                    (&[2.0, 3.0, INF], 0.0),
                    (&[2.0, 3.0, -1.0], NAN),
                    (&[2.0, 0.0, 1.0], NAN),
                ],
            }
            /// The x at which `fdtr(dfn, dfd, x)` is p.
            fdtri(dfn, dfd, p) {
                dual_twice: stegun_gamma::distributions::fdtri,
                slopes: [none(), none(), reciprocal($crate::ratio_density!(dfn, dfd, fdtri(dfn, dfd, p)))],
                special: &[
                    (&[2.0, 3.0, 0.0], 0.0),
                    (&[3.0, 3.0, 0.5], 1.0),
                    (&[2.0, 3.0, 1.0], INF),
                    (&[2.0, 3.0, 1.5], NAN),
                    (&[0.0, 3.0, 0.5], NAN),
                ],
            }
            /// The gamma distribution function of rate a and shape b: `gammainc(b, a x)`, with an exact product.
            /// No argument may be negative.
            gdtr(a, b, x) {
                dual_twice: stegun_gamma::distributions::gdtr,
                slopes: [x * gammainc_slope_x(b, a * x), none(), a * gammainc_slope_x(b, a * x)],
                special: &[
                    (&[1.0, 2.0, 0.0], 0.0),
                    (&[1.0, 2.0, INF], 1.0),
                    (&[1.0, 0.0, 1.0], 1.0),
                    (&[1.0, 2.0, -1.0], NAN),
                    (&[-1.0, 2.0, 1.0], NAN),
                ],
            }
            /// 1 - `gdtr(a, b, x)`.
            gdtrc(a, b, x) {
                dual_twice: stegun_gamma::distributions::gdtrc,
                slopes: [-x * gammainc_slope_x(b, a * x), none(), -a * gammainc_slope_x(b, a * x)],
                special: &[(&[1.0, 2.0, 0.0], 1.0), (&[1.0, 2.0, INF], 0.0), (&[1.0, 2.0, -1.0], NAN)],
            }
            /// The x at which `gdtr(a, b, x)` is p, for a positive finite rate.
            gdtrix(a, b, p) {
                dual_twice: stegun_gamma::distributions::gdtrix,
                slopes: [-gdtrix(a, b, p) / a, none(), gammaincinv_slope_p(b, p) / a],
                special: &[
                    (&[1.0, 2.0, 0.0], 0.0),
                    (&[1.0, 2.0, 1.0], INF),
                    (&[1.0, 2.0, 1.5], NAN),
                    (&[0.0, 2.0, 0.5], NAN),
                    (&[-1.0, 2.0, 0.5], NAN),
                ],
            }
            /// The chance of at most k Poisson events of mean m. k is rounded down, and may not be negative.
            pdtr(k, m) {
                routine: stegun_gamma::distributions::pdtr,
                slopes: [flat(), -gammainc_slope_x(floor(k) + 1.0, m)],
                special: &[
                    (&[2.0, 0.0], 1.0),
                    (&[2.0, INF], 0.0),
                    (&[INF, 1.0], 1.0),
                    (&[-0.5, 1.0], NAN),
                    (&[2.0, -1.0], NAN),
                ],
            }
            /// The chance of more than k: 1 - `pdtr(k, m)`.
            pdtrc(k, m) {
                routine: stegun_gamma::distributions::pdtrc,
                slopes: [flat(), gammainc_slope_x(floor(k) + 1.0, m)],
                special: &[(&[2.0, 0.0], 0.0), (&[2.0, INF], 1.0), (&[INF, 1.0], 0.0), (&[-0.5, 1.0], NAN)],
            }
            /// The mean m at which `pdtr(k, m)` is y, with k rounded toward zero. At y = 1 it is 0, where SciPy
            /// gives NaN.
            pdtri(k, y) {
                dual_twice: stegun_gamma::distributions::pdtri,
                slopes: [flat(), -reciprocal(gammainc_slope_x(trunc(k) + 1.0, pdtri(k, y)))],
                special: &[(&[2.0, 0.0], INF), (&[2.0, 1.0], 0.0), (&[2.0, 1.5], NAN), (&[-1.0, 0.5], NAN)],
            }
            /// The chance of at most k successes in n trials of chance p. k is rounded down and n toward zero. It
            /// is NaN unless k is from 0 to n.
            bdtr(k, n, p) {
                dual_twice: stegun_gamma::distributions::bdtr,
                slopes: [flat(), flat(), -$crate::beta_density!(floor(k) + 1.0, trunc(n) - floor(k), p)],
                special: &[
                    (&[1.0, 2.0, 0.5], 0.75),
                    (&[1.0, 2.0, 0.0], 1.0),
                    (&[1.0, 2.0, 1.0], 0.0),
                    (&[2.0, 2.0, 1.0], 1.0),
                    (&[3.0, 2.0, 0.5], NAN),
                    (&[-1.0, 2.0, 0.5], NAN),
                    (&[1.0, INF, 0.5], NAN),
                ],
            }
            /// The chance of more than k: 1 - `bdtr(k, n, p)`, and 1 for a negative k.
            bdtrc(k, n, p) {
                dual_twice: stegun_gamma::distributions::bdtrc,
                slopes: [flat(), flat(), $crate::beta_density!(floor(k) + 1.0, trunc(n) - floor(k), p)],
                special: &[
                    (&[1.0, 2.0, 0.5], 0.25),
                    (&[2.0, 2.0, 1.0], 0.0),
                    (&[-1.0, 2.0, 0.5], 1.0),
                    (&[3.0, 2.0, 0.5], NAN),
                    (&[1.0, 2.0, 1.5], NAN),
                ],
            }
            /// The p at which `bdtr(k, n, p)` is y, for a k from 0 to n - 1.
            bdtri(k, n, y) {
                dual_twice: stegun_gamma::distributions::bdtri,
                slopes: [
                    flat(),
                    flat(),
                    -reciprocal($crate::beta_density!(floor(k) + 1.0, trunc(n) - floor(k), bdtri(k, n, y))),
                ],
                special: &[
                    (&[1.0, 3.0, 0.5], 0.5),
                    (&[1.0, 3.0, 0.0], 1.0),
                    (&[1.0, 3.0, 1.0], 0.0),
                    (&[3.0, 3.0, 0.5], NAN),
                    (&[-1.0, 3.0, 0.5], NAN),
                ],
            }
            /// The chance of at most k failures before the nth success, in trials of chance p. Both k and n are
            /// rounded toward zero, and must then be at least 0 and 1.
            nbdtr(k, n, p) {
                dual_twice: stegun_gamma::distributions::nbdtr,
                slopes: [flat(), flat(), $crate::beta_density!(trunc(n), trunc(k) + 1.0, p)],
                special: &[
                    (&[0.0, 2.0, 0.5], 0.25),
                    (&[1.0, 2.0, 0.0], 0.0),
                    (&[1.0, 2.0, 1.0], 1.0),
                    (&[-1.0, 2.0, 0.5], NAN),
                    (&[1.0, 0.0, 0.5], NAN),
                ],
            }
            /// The chance of more than k: 1 - `nbdtr(k, n, p)`.
            nbdtrc(k, n, p) {
                dual_twice: stegun_gamma::distributions::nbdtrc,
                slopes: [flat(), flat(), -$crate::beta_density!(trunc(n), trunc(k) + 1.0, p)],
                special: &[
                    (&[0.0, 2.0, 0.5], 0.75),
                    (&[1.0, 2.0, 0.0], 1.0),
                    (&[1.0, 2.0, 1.0], 0.0),
                    (&[1.0, 2.0, 1.5], NAN),
                ],
            }
            /// The p at which `nbdtr(k, n, p)` is y.
            nbdtri(k, n, y) {
                dual_twice: stegun_gamma::distributions::nbdtri,
                slopes: [
                    flat(),
                    flat(),
                    reciprocal($crate::beta_density!(trunc(n), trunc(k) + 1.0, nbdtri(k, n, y))),
                ],
                special: &[
                    (&[0.0, 2.0, 0.25], 0.5),
                    (&[1.0, 2.0, 0.0], 0.0),
                    (&[1.0, 2.0, 1.0], 1.0),
                    (&[-1.0, 2.0, 0.5], NAN),
                ],
            }
            /// The real k at which `gammaincc(k + 1, m)`, which extends `pdtr`, is p; or 0 if that k is negative.
            /// It is NaN at p = 1. Errors count in ULPs of at least 1.
            pdtrik(p, m) {
                dual_twice: stegun_gamma::distributions::pdtrik,
                slopes: [none(), none()],
                special: &[
                    (&[0.0, 2.0], 0.0),
                    (&[0.5, 0.0], 0.0),
                    (&[0.5, 0.25], 0.0),
                    (&[1.0, 2.0], NAN),
                    (&[0.5, -1.0], NAN),
                ],
            }
            /// The same for `betaincc(k + 1, n - k, p)`, which extends `bdtr`, and a real n > 0. It is n at y =
            /// 1.
            bdtrik(y, n, p) {
                dual_twice: stegun_gamma::distributions::bdtrik,
                slopes: [none(), none(), none()],
                special: &[
                    (&[0.0, 5.0, 0.5], 0.0),
                    (&[1.0, 5.0, 0.5], 5.0),
                    (&[0.5, 5.0, 0.0], 0.0),
                    (&[0.5, 5.0, 1.0], 5.0),
                    (&[0.5, INF, 0.5], NAN),
                    (&[0.5, 5.0, 1.5], NAN),
                ],
            }
            /// The same for `betainc(n, k + 1, p)`, which extends `nbdtr`, and a real n > 0. It is NaN at y = 1.
            /// At p = 0 and p = 1 it is inf and 0, where SciPy gives 0 and 1e100.
            nbdtrik(y, n, p) {
                dual_twice: stegun_gamma::distributions::nbdtrik,
                slopes: [none(), none(), none()],
                special: &[
                    (&[0.0, 5.0, 0.5], 0.0),
                    (&[0.5, 5.0, 1.0], 0.0),
                    (&[0.5, 5.0, 0.0], INF),
                    (&[1.0, 5.0, 0.5], NAN),
                    (&[0.5, INF, 0.5], NAN),
                ],
            }
        }
        $crate::section! { $then, distributions, Special { scipy: &[NAME], bounds: [2.0, 256.0], declines: true }:
            /// The noncentral chi-squared distribution function, for x >= 0, a finite df > 0 and a noncentrality
            /// nc >= 0. Beyond nc = 1e6 it may be NaN, unless a tail underflows.
            chndtr(x, df, nc) {
                dual_twice: stegun_gamma::distributions::chndtr,
                slopes: [none(), none(), 0.5 * (chndtr(x, df + 2.0, nc) - chndtr(x, df, nc))],
                special: &[
                    (&[0.0, 2.0, 1.0], 0.0),
                    (&[INF, 2.0, 1.0], 1.0),
                    (&[1.0, 2.0, INF], 0.0),
                    (&[1.0, 0.0, 0.0], 1.0),
                    (&[1.0, 0.0, 1.0], NAN),
                    (&[-1.0, 2.0, 1.0], NAN),
                    (&[1.0, 2.0, -1.0], NAN),
                ],
            }
            /// The x at which `chndtr(x, df, nc)` is p. Beyond nc = 1e6 it may be NaN.
            chndtrix(p, df, nc) {
                dual_twice: stegun_gamma::distributions::chndtrix,
                slopes: [none(), none(), none()],
                special: &[
                    (&[0.0, 2.0, 1.0], 0.0),
                    (&[1.0, 2.0, 1.0], INF),
                    (&[1.5, 2.0, 1.0], NAN),
                    (&[0.5, 0.0, 1.0], NAN),
                    (&[0.5, 2.0, INF], NAN),
                ],
            }
            /// The noncentral F distribution function, for a finite dfn > 0, dfd > 0, nc >= 0 and f >= 0. Beyond
            /// nc = 1e6 it may be NaN, unless a tail underflows.
            ncfdtr(dfn, dfd, nc, f) {
                dual_twice: stegun_gamma::distributions::ncfdtr,
                slopes: [none(), none(), none(), none()],
                special: &[
                    (&[2.0, 3.0, 1.0, 0.0], 0.0),
                    (&[2.0, 3.0, 1.0, INF], 1.0),
                    (&[3.0, 3.0, 0.0, 1.0], 0.5),
                    (&[2.0, 3.0, 1.0, -1.0], NAN),
                    (&[2.0, 3.0, -1.0, 1.0], NAN),
                    (&[0.0, 3.0, 1.0, 1.0], NAN),
                ],
            }
            /// The f at which `ncfdtr(dfn, dfd, nc, f)` is p. Beyond nc = 1e6 it may be NaN.
            ncfdtri(dfn, dfd, nc, p) {
                dual_twice: stegun_gamma::distributions::ncfdtri,
                slopes: [none(), none(), none(), none()],
                special: &[
                    (&[2.0, 3.0, 1.0, 0.0], 0.0),
                    (&[2.0, 3.0, 1.0, 1.0], INF),
                    (&[2.0, 3.0, 1.0, 1.5], NAN),
                    (&[2.0, 0.0, 1.0, 0.5], NAN),
                ],
            }
            /// The noncentral t distribution function, for df > 0 and a finite noncentrality nc. Where |nc| is
            /// over 1,000 or df is under 1e-100 it may be NaN.
            nctdtr(df, nc, t) {
                dual_twice: stegun_gamma::distributions::nctdtr,
                slopes: [none(), none(), none()],
                special: &[
                    (&[2.0, 0.0, 0.0], 0.5),
                    (&[2.0, 1.0, -INF], 0.0),
                    (&[2.0, 1.0, INF], 1.0),
                    (&[0.0, 1.0, 1.0], NAN),
                    (&[2.0, INF, 1.0], NAN),
                ],
            }
            /// The t at which `nctdtr(df, nc, t)` is p, over the same domain. At p = 0 it is -inf, where SciPy
            /// gives inf. Errors count in ULPs of at least 1.
            nctdtrit(df, nc, p) {
                dual_twice: stegun_gamma::distributions::nctdtrit,
                slopes: [none(), none(), none()],
                special: &[
                    (&[2.0, 1.0, 0.0], -INF),
                    (&[2.0, 1.0, 1.0], INF),
                    (&[2.0, 1.0, 1.5], NAN),
                    (&[0.0, 1.0, 0.5], NAN),
                ],
            }
        }
        $crate::section! { $then, distributions, Internal { bounds: [2.0, 256.0], declines: true }:
            /// 1 - `chndtr(x, df, nc)`.
            chndtrc(x, df, nc) {
                dual_twice: stegun_gamma::distributions::chndtrc,
                slopes: [none(), none(), 0.5 * (chndtrc(x, df + 2.0, nc) - chndtrc(x, df, nc))],
                special: &[(&[0.0, 2.0, 1.0], 1.0), (&[INF, 2.0, 1.0], 0.0), (&[-1.0, 2.0, 1.0], NAN)],
            }
            /// 1 - `ncfdtr(dfn, dfd, nc, f)`.
            ncfdtrc(dfn, dfd, nc, f) {
                dual_twice: stegun_gamma::distributions::ncfdtrc,
                slopes: [none(), none(), none(), none()],
                special: &[(&[2.0, 3.0, 1.0, 0.0], 1.0), (&[2.0, 3.0, 1.0, INF], 0.0), (&[2.0, 3.0, -1.0, 1.0], NAN)],
            }
        }
    };
}
