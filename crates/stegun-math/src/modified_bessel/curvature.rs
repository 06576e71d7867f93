//! Second derivatives of the scaled functions. Bessel's equation would lose a factor of x² to cancellation.

use super::coefficients::*;
use super::second_kind::{k0e, k1e};
use crate::prelude::*;

/// `near`, or past the tables `series`(1/x) / (x² √x).
#[inline(always)]
fn extended<W: Lanes>(near: Two<W>, x: W, series: &[f64; 12]) -> W {
    patch!(near.value(), x.gt(I0E_CURVATURE.range[1]), polynomial(x.recip(), series) / x.sqrt() / x / x)
}

/// The second derivative of exp(-|x|) I₀(x). At the kink it is the limit.
#[inline(always)]
pub fn i0e_curvature<L: Lanes>(x: L) -> L {
    let a = x.abs().widen();
    L::narrow(extended(I0E_CURVATURE.at(a), a, &I0E_CURVATURE_FAR))
}

/// The second derivative of exp(-|x|) I₁(x), taken as 0 where it jumps.
#[inline(always)]
pub fn i1e_curvature<L: Lanes>(x: L) -> L {
    let a = x.abs().widen();
    x.eq(0.0).select(0.0, L::narrow(extended(I1E_CURVATURE.at(a), a, &I1E_CURVATURE_FAR)).times_sign(x))
}

/// exp(x) K₀(x) and exp(x) K₁(x), for an x below the tables.
#[inline(always)]
fn small<W: Lanes>(x: W) -> [W; 2] {
    outlined!([x] => [k0e(x), k1e(x)])
}

/// The second derivative of exp(x) K₀(x).
#[inline(always)]
pub fn k0e_curvature<L: Lanes>(x: L) -> L {
    let x = x.widen();
    let y = extended(K0E_CURVATURE.at(x), x, &K0E_CURVATURE_FAR);
    L::narrow(patch!(y, x.lt(K0E_CURVATURE.range[0]), {
        let [k0, k1] = small(x);
        k1.fma(x.abs().recip() - 2.0, k0 * 2.0)
    }))
}

/// The second derivative of exp(x) K₁(x).
#[inline(always)]
pub fn k1e_curvature<L: Lanes>(x: L) -> L {
    let x = x.widen();
    let y = extended(K1E_CURVATURE.at(x), x, &K1E_CURVATURE_FAR);
    L::narrow(patch!(y, x.lt(K1E_CURVATURE.range[0]), {
        let ([k0, k1], inverse) = (small(x), x.abs().recip());
        (k1 * 2.0).fma(inverse.fma(inverse - 1.0, 1.0), k0 * (inverse - 2.0))
    }))
}
