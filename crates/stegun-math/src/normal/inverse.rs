//! The inverses of erf, erfc and Φ. Each folds its argument exactly onto a tail mass q in [0, 1].

use super::coefficients::*;
use super::error::erfcx_of_positive;
use crate::prelude::*;

/// erfcinv(q) times `factor`, where `centred` is 1 - q. It is NaN for a negative q.
///
/// Pieces that shrink toward 0 fit erfcinv(q) / (1 - q) directly, so only the far tail needs a logarithm.
#[inline(always)]
fn quantile<L: Lanes>(q: L, centred: Two<L>, factor: Option<&Constant>) -> L {
    let (ratio, centred) = match factor {
        Some(factor) => (ERFCINV_RATIO.at(q), factor.two() * centred),
        None => (ERFCINV_RATIO.at(q), centred),
    };
    let y = ratio.hi.fma(centred.hi, ratio.lo.fma(centred.hi, ratio.hi * centred.lo));
    patch!(y, q.lt(ERFCINV_RATIO.start::<L>()), {
        let far = ERFCINV_OF_LOG.at_two(-ln_two(q).normalised());
        let far = match factor {
            Some(factor) => (far * factor.two()).value(),
            None => far.value(),
        };
        q.eq(0.0).select(INF, far)
    })
}

/// The inverse of erf.
#[inline(always)]
pub fn erfinv<L: Lanes>(y: L) -> L {
    let a = y.abs();
    quantile(-a + 1.0, Two::new(a, 0.0), None).times_sign(y)
}

/// The tail mass of an argument of erfcinv.
#[inline(always)]
fn folded<L: Lanes>(z: L) -> L {
    z.min(-z + 2.0)
}

/// The inverse of erfc.
#[inline(always)]
pub fn erfcinv<L: Lanes>(z: L) -> L {
    let q = folded(z);
    quantile(q, Two::ordered_sum(1.0, -q), None).times_sign(-z + 1.0)
}

/// The inverse of Φ.
#[inline(always)]
pub fn ndtri<L: Lanes>(p: L) -> L {
    let q = folded(p + p);
    quantile(q, Two::ordered_sum(1.0, -q), Some(&SQRT_2)).times_sign(p - 0.5)
}

/// `factor` exp(x²) at x = erfcinv(q). As erfcx(x) / q it does not magnify the error of x.
#[inline(always)]
fn growth<L: Lanes>(q: L, factor: f64) -> L {
    let [scaled] = outlined!([q] => [erfcx_of_positive(quantile(q, Two::ordered_sum(1.0, -q), None))]);
    q.eq(0.0).select(INF, scaled * factor / q)
}

/// The derivative of [`erfinv`].
#[inline(always)]
pub fn erfinv_slope<L: Lanes>(y: L) -> L {
    growth(-y.abs() + 1.0, HALF_SQRT_PI.value())
}

/// The derivative of [`erfcinv`].
#[inline(always)]
pub fn erfcinv_slope<L: Lanes>(z: L) -> L {
    -growth(folded(z), HALF_SQRT_PI.value())
}

/// The derivative of [`ndtri`].
#[inline(always)]
pub fn ndtri_slope<L: Lanes>(p: L) -> L {
    growth(folded(p + p), FRAC_1_SQRT_2PI.value().recip())
}
