//! Kolmogorov's limiting distribution: a theta function, and near 0 its modular transform (DLMF 20.7.32).

use stegun_math::numbers::*;

use super::coefficients::FRAC_1_SQRT_2;

/// Near the median, where the two series change places.
const MEDIAN: f64 = 0.83;
/// The tail is 1 below this range, and 0 above it.
const RANGE: [f64; 2] = [0.03, 20.0];

/// 1 - u³ + u⁸ - u¹⁵ + u²⁴. With u = exp(-2x²), the tail is 2u times that.
#[inline(always)]
fn theta<F: Real>(u: F) -> F {
    outlined!([u] => {
        let (square, cube) = (u.square(), u.square() * u);
        let (fifth, seventh) = (cube * square, cube * square.square());
        -cube * (-fifth * (-seventh * (-seventh * square + 1.0) + 1.0) + 1.0) + 1.0
    })
}

/// 1 + v⁸ + v²⁴. With v = exp(-t) and t = π² / 8x², the distribution is 4v √(t/π) times that.
#[inline(always)]
fn transformed<F: Real>(v: F) -> F {
    let eighth = v.square().square().square();
    eighth * (eighth.square() + 1.0) + 1.0
}

#[inline(always)]
pub fn tail<F: Real>(x: F) -> F {
    let within = x.lead().max(RANGE[0]).min(RANGE[1]);
    let (x, is_left) = (x.tangent(within, 1.0), within.lt(MEDIAN));
    let ratio = F::constant(&PI) / x;
    let decay = is_left.choose(ratio.square().scaled(-0.125), x.square().scaled(-2.0)).quick_exponential();
    let base = decay.value().rough();
    let right = (decay * F::refined(theta(base)).scaled(2.0)).value();
    patch!(right, is_left, {
        let height = ratio / (F::constant(&SQRT_PI) * F::constant(&FRAC_1_SQRT_2));
        -(decay * (height * F::refined(transformed(base)))).value() + 1.0
    })
}

#[inline(always)]
pub fn quantile<F: Real>(p: F) -> F {
    let (half, chance) = (p.rough().scaled(0.5), p.lead());
    // Each step is Newton's, with the leading terms of the derivative.
    let (u,) = repeat!(6 + 3 * F::DERIVATIVES as u32, [u = half], while chance.le(0.5), |_| {
        let cube = u.square() * u;
        (u - (u * theta(u) - half) / (cube * (cube * u.square() * 9.0 - 4.0) + 1.0),)
    });
    let right = (F::constant(&LN_2) - p.ln() + F::refined(theta(u).ln())).scaled(0.5).sqrt();
    let x = region!(right, chance.gt(0.5), [p] => {
        let goal = -((-p + 1.0) * F::constant(&SQRT_PI).scaled(0.25)).ln().rough();
        let (t,) = repeat!(5 + 2 * F::DERIVATIVES as u32, [t = goal + 0.3], while !t.lead().is_nan(), |_| {
            let excess = t - t.ln().scaled(0.5) - transformed((-t).exp()).ln() - goal;
            (t - excess * t / (t - 0.5),)
        });
        F::constant(&PI) / F::refined(t).scaled(8.0).sqrt()
    });
    let x = patch!(x, chance.lt(1e-300), {
        let x = chance.eq(0.0).select(INF, x.fine().rounded());
        p.tangent(x, (x.min(100.0).recip() * -0.25) / chance)
    });
    chance.eq(1.0).choose(p.tangent(0.0, -INF), x)
}
