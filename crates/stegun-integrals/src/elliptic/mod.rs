//! Elliptic integrals and functions.

mod carlson;
mod coefficients;
mod complete;
mod incomplete;
mod jacobi;
mod symmetric;

use stegun_math::numbers::*;

routines! {
    ellipk(m) -> F { derivatives: 1, value: complete::first_kind(complete::complement(m)) }
    ellipkm1(p) -> F { derivatives: 1, value: complete::first_kind(p) }
    ellipe(m) -> F { derivatives: 1, value: complete::second_kind(complete::complement(m)) }
    agm(a, b) -> F { derivatives: 2, value: complete::mean(a, b) }
    ellipkinc(phi, m) -> F { derivatives: 2, value: incomplete::first_kind(phi, m) }
    ellipeinc(phi, m) -> F { derivatives: 2, value: incomplete::second_kind(phi, m) }
    ellipj(u, m) -> [F; 4] {
        derivatives: 1,
        prepare: moduli = jacobi::Moduli::new(m),
        value: jacobi::functions(u, m, moduli),
    }
    elliprc(x, y) -> F { derivatives: 2, value: symmetric::rc(x, y) }
    elliprd(x, y, z) -> F { derivatives: 2, value: symmetric::rd(x, y, z) }
    elliprf(x, y, z) -> F { derivatives: 1, value: symmetric::rf(x, y, z) }
    elliprg(x, y, z) -> F { derivatives: 1, value: symmetric::rg(x, y, z) }
    elliprj(x, y, z, p) -> F { derivatives: 2, value: symmetric::rj(x, y, z, p) }
}
