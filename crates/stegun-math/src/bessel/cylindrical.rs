//! J and Y, laid out as by Harrison (2009): pieces beside a zero are expanded about it, and past the tables
//! each function is a modulus times one cosine, so that all cancellation happens in the phase.

use super::coefficients::*;
use crate::prelude::*;

/// `near`, or past the tables the modulus times cos(x - π/4 - `lag` π/2 + a small phase) (DLMF 10.18).
#[inline(always)]
fn extended<L: Lanes>(near: L, x: L, [modulus, phase]: [&Polynomial<2, 5>; 2], lag: u64) -> L {
    patch!(near, x.gt(J0.stop::<L>()), {
        let root = Two::rsqrt(x);
        let inverse = root.hi * root.hi;
        let u = inverse * inverse;
        let size = SQRT_FRAC_2_PI.two() * Two { hi: root.hi, lo: (root.hi * u).fma(modulus.at(u), root.lo) };
        let wave = Angle::radians(x.min(L::MAX)).lagged(lag, inverse * phase.at(u)).cos();
        (wave * size.normalised()).value() + 0.0
    })
}

const ORDER_0: [&Polynomial<2, 5>; 2] = [&ORDER_0_MODULUS, &ORDER_0_PHASE];
const ORDER_1: [&Polynomial<2, 5>; 2] = [&ORDER_1_MODULUS, &ORDER_1_PHASE];

/// J₀(x).
#[inline(always)]
pub fn j0<L: Lanes>(x: L) -> L {
    let a = x.abs();
    extended(J0.at(a).value(), a, ORDER_0, 0)
}

/// J₁(x).
#[inline(always)]
pub fn j1<L: Lanes>(x: L) -> L {
    let a = x.abs();
    extended(J1.at(a).value(), a, ORDER_1, 1).times_sign(x)
}

/// The derivative of [`j1`].
#[inline(always)]
pub fn j1_slope<L: Lanes>(x: L) -> L {
    let a = x.abs().max(L::EPSILON);
    j0(a) - j1(a) / a
}

/// 2/π times `y`, whose low word is meaningless where the high word is not finite.
#[inline(always)]
fn times_frac_2_pi<L: Lanes>(y: Two<L>) -> L {
    y.hi.is_finite().select((y * FRAC_2_PI.two()).value(), y.hi)
}

/// Y₀(x). Below the tables it follows DLMF 10.8.2.
#[inline(always)]
pub fn y0<L: Lanes>(x: L) -> L {
    patch!(extended(Y0.at(x).value(), x, ORDER_0, 1), x.lt(Y0.start::<L>()), {
        let (log, u) = (ln_two(x), x * x);
        let rest = (log.value() * u).fma(Y0_LOG_FACTOR.at(u), Y0_REGULAR.at(u) + log.lo);
        times_frac_2_pi(Two { hi: log.hi, lo: rest })
    })
}

/// Y₁(x). Below the tables it follows DLMF 10.8.1.
#[inline(always)]
pub fn y1<L: Lanes>(x: L) -> L {
    patch!(extended(Y1.at(x).value(), x, ORDER_1, 2), x.lt(Y1.start::<L>()), {
        // Half the pole, since 1/x overflows before 2/(πx) does.
        let (pole, u) = (Two::recip(x.lt(0.0).select(NAN, x.abs() * 2.0)), x * x);
        let rest = (x * 0.5).fma(ln(x).fma(Y1_LOG_FACTOR.at(u), Y1_REGULAR.at(u)), -pole.lo);
        times_frac_2_pi(Two { hi: -pole.hi, lo: rest }) * 2.0
    })
}
