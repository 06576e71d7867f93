//! Owen's T, and the normal quantile of a logarithm.

use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use stegun_math::families::normal::{erf, erfinv, ndtr, ndtri};
use stegun_math::numbers::*;

use super::coefficients::{LONG_SQUARES, LONG_WEIGHTS, SHORT_SQUARES, SHORT_WEIGHTS};
use crate::lift::sloped;

/// Past this exp(-t²/2) is lost beside 1, and past `UNDERFLOWS` it is 0.
const NEGLIGIBLE: f64 = 8.7;
const UNDERFLOWS: f64 = 40.0;

/// Where T(h, a) comes from T(ah, 1/a). Elsewhere the Gaussian ends the integral before its poles are felt.
#[inline(always)]
fn reflects<W: Lanes>(h: W, a: W) -> Mask<W> {
    (a.gt(1.0) & h.lt(2.0)) | (a.gt(1.5) & h.lt(NEGLIGIBLE / 1.5))
}

/// The h of the integral that is taken, where that ends, and whether it needs the long rule.
#[inline(always)]
fn integral_of<W: Lanes>(h: W, a: W) -> (W, W, Mask<W>) {
    let [h, a] = reflects(h, a).choose([h.eq(0.0).select(0.0, h * a), a.recip()], [h, a]);
    let (h, end) = (h.min(UNDERFLOWS), a.min(h.recip() * NEGLIGIBLE));
    (h, end, end.gt(1.0) | (h * end).gt(5.0))
}

#[inline(always)]
pub fn owen_region<W: Lanes>(h: W, a: W) -> W {
    integral_of(h.abs(), a.abs()).2.select(2.0, 0.0) + reflects(h.abs(), a.abs()).select(1.0, 0.0)
}

/// The mean of exp(-h²t²/2) / (1 + t²) from 0 to `end`.
#[inline(always)]
fn mean<W: Lanes>(h: W, end: W, squares: &'static [f64], weights: &'static [f64]) -> W {
    let (rate, reach) = ((h * end) * (h * end) * -0.5, end * end);
    quadrature(
        squares,
        weights,
        #[inline(always)]
        |square: W| Rough::of(Exponential::of_moderate(square * rate).value() / square.fma(reach, 1.0)),
    )
    .word
}

/// exp(-square / 2) / 2π.
#[inline(always)]
fn density<W: Lanes>(square: Fine<W>) -> Scaled<Fine<W>> {
    square.scaled(-0.5).quick_exponential() / Fine::constant(&PI).scaled(2.0)
}

#[inline(always)]
pub fn owen<F: Real>(first: F, second: F) -> F {
    let (h, a) = (first.size(), second.size());
    let (inner, end, is_long) = integral_of(h, a);
    let average = patch!(F::Lanes::from(0.0), !is_long, mean(inner, end, &SHORT_SQUARES, &SHORT_WEIGHTS));
    let average = patch!(average, is_long, mean(inner, end, &LONG_SQUARES, &LONG_WEIGHTS));
    let t =
        (density(Fine::of(inner) * inner) * Scaled::of(Fine::of(end)) * Fine::of(average)).value().rounded();
    let t = patch!(t, reflects(h, a), {
        let (near, far) = (ndtr(-h), ndtr(-inner));
        near.fma(0.5, far.fma(-near + 0.5, -t))
    });
    let (h, product) = (h.min(UNDERFLOWS), (h.eq(0.0) | a.eq(0.0)).select(0.0, h * a));
    sloped!(t.copysign(second.lead()), [
        first => {
            let bell = density(Fine::of(h) * h) * Scaled::of(Fine::of(erf(product * FRAC_1_SQRT_2)));
            (bell * Fine::constant(&SQRT_PI)).value().rounded().times_sign(first.lead()).times_sign(second.lead()) * -FRAC_1_SQRT_2
        },
        second => {
            let across = product.lt(UNDERFLOWS).choose(Fine::of(h) * a.min(F::Lanes::MAX), UNDERFLOWS.into());
            (density(Fine::of(h) * h + across.square()) * Fine::of(a.fma(a, 1.0).recip())).value().rounded()
        },
    ])
}

/// The x at which ln Φ(x) = y.
#[inline(always)]
pub fn quantile_of_log<W: Lanes>(y: W) -> W {
    /// Below this e^y is near underflow.
    const FAR: f64 = -700.0;
    let is_middle = y.gt(-2.0 * LN_2.value()) & y.lt(-0.2877);
    let shifted = Fine::of(y.max(FAR).min(1.0)) + is_middle.choose(Fine::constant(&LN_2), 0.0.into());
    let p = shifted.quick_exponential().value();
    let less_one = patch!(W::from(0.0), y.gt(-2.0), shifted.rough().exp_m1().word);
    let x = y.gt(-1.0).select(-1.0, 1.0) * ndtri(y.gt(-1.0).select(-less_one, p.rounded()));
    let x = patch!(x, is_middle, erfinv(less_one) * SQRT_2);
    patch!(x, y.lt(FAR), {
        // With s = x²/2, the tail's series gives s = -y - ln √(4πs) + .., which contracts by 1/2s (DLMF 7.12.1).
        let mut s = -y.max(-W::MAX);
        for _ in 0..5 {
            let u = s.recip() * 0.5;
            s = (ln(s) + (2.0 * LN_SQRT_2PI.value() + LN_2.value()))
                .fma(-0.5, u * polynomial(u, &[-1.0, 2.5, -37.0 / 3.0, 88.25]))
                - y.max(-W::MAX);
        }
        y.eq(-INF).select(y, -(Fine::of(s * 0.5).sqrt().rounded() * 2.0))
    })
}
