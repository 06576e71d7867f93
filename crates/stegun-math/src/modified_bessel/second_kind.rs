//! K₀ and K₁. Below the tables they follow the series of DLMF 10.31.

use super::coefficients::*;
use super::far::{extended, extended_slope};
use crate::prelude::*;

#[inline(always)]
fn small_k0<L: Lanes>(x: L) -> Two<L> {
    let (log, u) = (ln_two(x), x * x);
    Two { hi: -log.hi, lo: (-log.value() * u).fma(K0_LOG_FACTOR.at(u), K0_REGULAR.at(u) - log.lo) }
}

#[inline(always)]
fn small_k1<L: Lanes>(x: L) -> Two<L> {
    let (pole, u) = (Two::recip(x.lt(0.0).select(NAN, x.abs())), x * x);
    Two { hi: pole.hi, lo: x.fma(ln(x).fma(K1_LOG_FACTOR.at(u), K1_REGULAR.at(u)), pole.lo) }
}

/// e^x times `small`.
#[inline(always)]
fn grown<L: Lanes>(small: Two<L>, x: L) -> L {
    small.hi.is_finite().select(Exponential::of_moderate(x).times(small), small.hi)
}

#[inline(always)]
fn is_small<L: Lanes>(x: L) -> Mask<L> {
    x.lt(K0E.start::<L>())
}

/// K₀(x).
#[inline(always)]
pub fn k0<L: Lanes>(x: L) -> L {
    let a = x.min(Exponential::<L>::LIMIT);
    let y = Exponential::of_moderate(-a).times(extended(K0E.at(a), a, &K_LEADING, &K0E_FAR));
    patch!(y, is_small(x), small_k0(x).value_or_high())
}

/// K₁(x).
#[inline(always)]
pub fn k1<L: Lanes>(x: L) -> L {
    let a = x.min(Exponential::<L>::LIMIT);
    let y = Exponential::of_moderate(-a).times(extended(K1E.at(a), a, &K_LEADING, &K1E_FAR));
    patch!(y, is_small(x), small_k1(x).value_or_high())
}

/// exp(x) K₀(x).
#[inline(always)]
pub fn k0e<L: Lanes>(x: L) -> L {
    patch!(extended(K0E.at(x), x, &K_LEADING, &K0E_FAR).value(), is_small(x), grown(small_k0(x), x))
}

/// exp(x) K₁(x).
#[inline(always)]
pub fn k1e<L: Lanes>(x: L) -> L {
    patch!(extended(K1E.at(x), x, &K_LEADING, &K1E_FAR).value(), is_small(x), grown(small_k1(x), x))
}

/// The derivative of [`k0e`].
#[inline(always)]
pub fn k0e_slope<L: Lanes>(x: L) -> L {
    patch!(extended_slope(K0E_SLOPE.at(x).value(), x, &K0E_SLOPE_FAR), is_small(x), {
        let pole = -small_k1(x);
        grown(Two { hi: pole.hi, lo: pole.lo + small_k0(x).value() }, x)
    })
}

/// The derivative of [`k1e`].
#[inline(always)]
pub fn k1e_slope<L: Lanes>(x: L) -> L {
    patch!(extended_slope(K1E_SLOPE.at(x).value(), x, &K1E_SLOPE_FAR), is_small(x), {
        let k1 = small_k1(x).value_or_high();
        grown(Two { hi: -k1 / x.abs(), lo: k1 - small_k0(x).value() }, x)
    })
}
