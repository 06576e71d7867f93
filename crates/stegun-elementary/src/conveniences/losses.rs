//! Loss functions of convex optimisation.

use stegun_math::numbers::*;

use super::coefficients::DEVIANCE;
use super::exponential::SMALL;

/// x ln(x/y) - x + y. It is y at x = 0, and inf outside x >= 0, y > 0.
#[inline(always)]
pub fn kl_div<F: Real>(x: F, y: F) -> F {
    let (a, b) = (x.lead(), y.lead());
    let (ratio, t) = (Scaled::of(x) / Scaled::of(y), (x - y) / y);
    let value = patch!(x * (ratio.ln() - 1.0) + y, t.size().lt(SMALL), DEVIANCE.at(t) * t * (x - y));
    patch!(value, !(a.gt(0.0) & b.gt(0.0)) | !value.lead().is_finite(), {
        let at_zero = x.varies().choose(x.tangent(b, -INF), y);
        (a.eq(0.0) & b.ge(0.0)).choose(at_zero, F::of((a.eq(INF) & b.eq(INF)).select(NAN, INF)))
    })
}

/// r²/2 up to |r| = δ, and linear beyond.
#[inline(always)]
pub fn huber<W: Lanes>(delta: W, r: W) -> W {
    let linear = delta.eq(0.0).select(0.0, delta * delta.fma(-0.5, r.abs()));
    delta.lt(0.0).select(INF, r.abs().le(delta).select(r * 0.5 * r, linear))
}

/// δ² (√(1 + (r/δ)²) - 1), as r² / (1 + √(1 + (r/δ)²)) or the like in δ/r.
#[inline(always)]
pub fn pseudo_huber<F: Real>(delta: F, r: F) -> F {
    let (d, size) = (delta.lead(), r.size());
    let is_inner = size.le(d);
    let (small, large) = is_inner.choose((r.abs(), delta), (delta, r.abs()));
    let ratio = large.lead().eq(INF).choose(F::from(0.0), small / large);
    let divisor = (ratio.square() + 1.0).sqrt() + is_inner.choose(F::from(1.0), ratio);
    let value = (Scaled::of(small) * Scaled::of(r.abs()) / divisor).value();
    patch!(value, d.le(0.0) | size.eq(INF), {
        let flat = delta.tangent(0.0, size);
        d.eq(0.0).choose(flat, r.tangent(INF, d.lt(0.0).select(NAN, d.copysign(r.lead()))))
    })
}
