//! The complete integrals, as functions of p = 1 - m, and the arithmetic-geometric mean.

use stegun_math::numbers::*;

use super::coefficients::{FIRST_KIND, SECOND_KIND};

/// For a small p, K - L is the sum of weight (L - shift) p^n from n = 1, where L is ln(4 / √p).
const BESIDE_POLE: [(f64, f64); 5] = [
    (1.0 / 4.0, 1.0),
    (9.0 / 64.0, 7.0 / 6.0),
    (25.0 / 256.0, 37.0 / 30.0),
    (1225.0 / 16384.0, 533.0 / 420.0),
    (3969.0 / 65536.0, 1627.0 / 1260.0),
];

/// 1 - m, even for an infinite m.
#[inline(always)]
pub fn complement<F: Real>(m: F) -> F {
    m.lead().is_finite().choose(-m + 1.0, -m)
}

/// The mean of positive numbers, and the sum of 2^(n-1) c² over its steps from n = 1 (DLMF 19.8.6).
#[inline(always)]
fn gauss<F: Real>(a: F, b: F) -> (F, F) {
    /// A mean is settled when the square of the difference is lost.
    const SETTLED: f64 = 1e-13;
    outlined!([a, b] => {
        let (a, b, sum, _) = repeat!(
            16,
            [a = a, b = b, sum = F::from(0.0), weight = F::Lanes::from(1.0)],
            while (a - b).exceeds(a, SETTLED),
            |_| (a.scaled(0.5) + b.scaled(0.5), a.sqrt() * b.sqrt(), sum + (a - b).scaled(0.5).square().scaled(weight), weight * 2.0),
        );
        (a.scaled(0.5) + b.scaled(0.5), sum)
    })
}

/// K and E, for a positive finite p.
#[inline(always)]
fn by_mean<F: Real>(p: F) -> [F; 2] {
    outlined!([p] => {
        // The larger start is 1, so that no square overflows.
        let (root, is_negative) = (p.sqrt(), p.lead().gt(1.0));
        let (unit, small) = is_negative.choose((root, root.recip()), (F::from(1.0), root));
        let (mean, sum) = gauss(F::from(1.0), small);
        let first = F::constant(&HALF_PI) / mean;
        [first / unit, first * ((small.square() + 1.0).scaled(0.5) - sum) * unit]
    })
}

/// Where a fit gives the value. A derivative always comes from the mean.
#[inline(always)]
fn is_fitted<F: Real>(p: F) -> Mask<F::Lanes> {
    let [low, high] = if F::DERIVATIVES == 0 { FIRST_KIND.range } else { [NAN; 2] };
    p.lead().ge(low) & p.lead().le(high)
}

#[inline(always)]
pub fn first_kind<F: Real>(p: F) -> F {
    outlined!([p] => {
        let is_small = p.lead().gt(0.0) & p.lead().lt(FIRST_KIND.range[0]);
        let k = patch!(F::fixed(Fine::from_two(FIRST_KIND.at_two(p.fine().two()))), is_small, {
            // DLMF 19.12.1.
            let (ln, p) = (F::constant(&LN_2).scaled(2.0) - p.quick_ln().scaled(0.5), p.rough());
            let mut rest = F::Rough::from(0.0);
            for (weight, shift) in BESIDE_POLE.into_iter().rev() {
                rest = (rest + (ln.rough() - shift) * weight) * p;
            }
            let k = ln + F::refined(rest);
            p.size().lt(1e-300).choose(F::refined(p).tangent(k.fine().rounded(), F::Lanes::from(-0.5) / p.lead()), k)
        });
        patch!(k, !(is_small | is_fitted(p)), {
            let limit = p.lead().eq(0.0).choose(p.tangent(INF, -INF), p.tangent(0.0, -0.0));
            (p.lead().eq(0.0) | p.lead().eq(INF)).choose(limit, by_mean(p)[0])
        })
    })
}

#[inline(always)]
pub fn second_kind<F: Real>(p: F) -> F {
    outlined!([p] => patch!(F::fixed(Fine::from_two(SECOND_KIND.at_two(p.fine().two()))), !is_fitted(p), {
        let limit = p.lead().eq(0.0).choose(p.tangent(1.0, INF), p.tangent(INF, 0.0));
        (p.lead().eq(0.0) | p.lead().eq(INF)).choose(limit, by_mean(p)[1])
    }))
}

/// The mean of two numbers of one sign.
#[inline(always)]
pub fn mean<F: Real>(a: F, b: F) -> F {
    let (x, y) = (a.lead(), b.lead());
    let (least, most) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    let exponent = binade(most).min(0.0);
    let unit = (-exponent).power_of_two();
    let mean =
        gauss(a.abs().scaled(unit), b.abs().scaled(unit)).0.scaled(exponent.power_of_two()).times_sign(x);
    let mean =
        patch!(mean, least.eq(0.0) | most.eq(INF), F::of(least.eq(0.0).select(most * 0.0, most.copysign(x))));
    (!((x.lt(0.0) & y.gt(0.0)) | (x.gt(0.0) & y.lt(0.0)))).keep(mean)
}
