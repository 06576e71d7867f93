//! Circular functions of an angle in degrees, and cos x - 1.

use stegun_math::numbers::*;

/// Up to here a count of turns times 360 is exact inside a fused multiply-add, and is off by at most one.
const EXACT: f64 = 1e15;

/// x less whole turns, exactly.
#[inline(always)]
fn within_turn<W: Lanes>(x: W) -> W {
    // Each step takes off a multiple of 360 that agrees with x in some fifty bits.
    let (x,) = repeat!(24, [x = x], while x.abs().gt(EXACT), |_| ((x / 360.0).rint().fma(-360.0, x),));
    (x / 360.0).rint().fma(-360.0, x)
}

/// The sine and cosine. Their zeros are exact, and have the sign of x for the sine.
#[inline(always)]
pub fn sin_cos<F: Real>(x: F) -> [F; 2] {
    outlined!([x] => {
        let [sin, cos] = (x.tangent(within_turn(x.lead()), 1.0) / 180.0).sin_cos_pi();
        let zero = F::Lanes::from(0.0);
        patch!([with_zero(sin, zero.copysign(x.lead())), with_zero(cos, zero)], x.size().lt(1e-100), {
            let degree = F::constant(&PI) / 180.0;
            let bend = degree.lead() * degree.lead();
            [with_zero(x * degree, zero.copysign(x.lead())), x.tangent(1.0, x.lead() * -bend)]
        })
    })
}

#[inline(always)]
fn with_zero<F: Real>(y: F, zero: F::Lanes) -> F {
    y.lead().eq(0.0).choose(y.tangent(zero, 1.0), y)
}

/// The tangent, or the cotangent if `is_inverted`. As in SciPy, a pole is inf.
#[inline(always)]
pub fn quotient<F: Real>(x: F, is_inverted: bool) -> F {
    let [sin, cos] = sin_cos(x);
    let (above, below, slope) = if is_inverted { (cos, sin, -INF) } else { (sin, cos, INF) };
    let pole = if is_inverted {
        x.size().lt(1.0).select(F::Lanes::from(INF).copysign(x.lead()), INF)
    } else {
        INF.into()
    };
    below.lead().eq(0.0).choose(x.tangent(pole, slope), with_zero(above / below, above.lead()))
}

/// Degrees, minutes and seconds, in radians.
#[inline(always)]
pub fn radian<F: Real>(d: F, m: F, s: F) -> F {
    let degree = F::constant(&PI) / 180.0;
    let exact = d * degree + m * (degree / 60.0) + s * (degree / 3600.0);
    exact.lead().is_nan().choose(F::of(d.lead() + m.lead() + s.lead()), exact)
}

/// cos x - 1, which is -2 sin²(x/2).
#[inline(always)]
pub fn cosm1<W: Lanes>(x: W) -> W {
    let sin = Fine::from_two(Angle::radians(x * 0.5).sin());
    x.eq(0.0).select(0.0, (sin * sin.scaled(-2.0)).rounded())
}
