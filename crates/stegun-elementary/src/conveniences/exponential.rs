//! The Box-Cox transforms and their relatives, which are all e^t - 1 or ln(1 + t) over something small.

use stegun_math::families::elementary::power;
use stegun_math::numbers::*;

use super::coefficients::*;

/// Below this in size the short series serve, which stay smooth through 0.
pub const SMALL: f64 = 0.01;
/// Past this, e^t - 1 is e^t.
const LARGE: f64 = 80.0;
/// A product is held within this, where it would overflow.
const HUGE: f64 = 1e300;

/// a b, unless that overflows.
#[inline(always)]
fn bounded_product<F: Real>(a: F, b: F) -> F {
    let lead = a.lead() * b.lead();
    lead.abs().gt(HUGE).choose(F::of(F::Lanes::from(HUGE).copysign(lead)), a * b)
}

/// (e^(λu) - 1) / λ, for finite arguments.
#[inline(always)]
fn stretched<F: Real>(u: F, lambda: F) -> F {
    outlined!([u, lambda] => {
        let t = bounded_product(u, lambda);
        let y = patch!(t.exp_m1() / lambda, t.size().lt(SMALL), EXPREL.at(t) * u);
        patch!(y, t.lead().gt(LARGE), (t.exponential() / Scaled::of(lambda)).value())
    })
}

/// (x^λ - 1) / λ, of 1 + x if `shifts`.
#[inline(always)]
pub fn boxcox<F: Real>(x: F, lambda: F, shifts: bool) -> F {
    let (ln, base, l) =
        if shifts { (x.ln_1p(), x.lead() + 1.0, lambda.lead()) } else { (x.ln(), x.lead(), lambda.lead()) };
    let y = stretched(ln, lambda);
    // Where the logarithm or λ is infinite, the power is 0 or infinite.
    patch!(y, !(base.gt(0.0) & base.is_finite() & l.is_finite()), {
        let side = base.gt(1.0).select(INF, -INF);
        let vanishes = (side * l).lt(0.0);
        let limit = x.tangent(vanishes.select(-l.recip(), side), power(base, l - 1.0));
        let in_lambda = lambda.tangent(limit.lead(), vanishes.select((l * l).recip(), INF));
        let limit = lambda.varies().choose(in_lambda, limit);
        base.ge(0.0).keep(ln.lead().eq(0.0).choose(ln, limit))
    })
}

/// (1 + λy)^(1/λ), less 1 if `shifts`.
#[inline(always)]
pub fn inverse_boxcox<F: Real>(y: F, lambda: F, shifts: bool) -> F {
    let (ln, base) = outlined!([y, lambda] => {
        let t = bounded_product(y, lambda);
        let ln = patch!(t.ln_1p() / lambda, t.size().lt(SMALL), LOGREL.at(t) * y);
        let ln = patch!(ln, t.lead().ge(HUGE), (y.abs().ln() + lambda.abs().ln()) / lambda);
        (ln, lambda.lead().eq(0.0).select(1.0, (t + 1.0).lead()))
    });
    let x = if shifts { ln.exp_m1() } else { ln.exp() };
    patch!(x, base.eq(0.0) | y.size().eq(INF), {
        let least = if shifts { -1.0 } else { 0.0 };
        base.ge(0.0).keep(F::of(y.lead().gt(0.0).select(INF, least)))
    })
}

/// (e^x - 1) / x.
#[inline(always)]
pub fn exprel<F: Real>(x: F) -> F {
    let limit = x.lead().max(0.0);
    x.lead().is_finite().choose(stretched(F::from(1.0), x), x.tangent(limit, limit))
}

/// 10^x. It is exact where the result is a float.
#[inline(always)]
pub fn exp10<F: Real>(x: F) -> F {
    let within = x.size().gt(400.0).choose(F::of(F::Lanes::from(400.0).copysign(x.lead())), x);
    let y = (within * F::constant(&LN_10)).exp();
    x.lead().gt(400.0).choose(x.tangent(INF, INF), y)
}

/// x^y - 1.
#[inline(always)]
pub fn powm1<W: Lanes>(x: W, y: W) -> W {
    let whole = (x.lt(0.0) & !(y - y.floor()).eq(0.0)).select(NAN, power(x, y));
    patch!(whole - 1.0, whole.gt(0.25) & whole.lt(4.0) & !(y.eq(0.0) | x.abs().eq(1.0)), {
        (Fine::of(x.abs()).ln() * y).exp_m1().rounded()
    })
}
