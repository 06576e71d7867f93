//! The reciprocal of the gamma function, its sign, and the quotients that have names.

use stegun_math::families::gamma::gammaln;
use stegun_math::numbers::*;

use crate::rising::{Product, is_pole, reciprocal_gamma, rising, sine_over_pi};
use crate::weight::{is_moderate, moderate_ln_gamma};

/// Past this step, logarithms overflow, and every quotient is far out of range.
const VAST: f64 = 1e300;
/// Past this in size, 1 / Γ and its derivative overflow or vanish.
const SATURATED: f64 = 1e4;
/// Past this k, the logarithms of the two factorials under a binomial coefficient may cancel too much.
const LARGE_COUNT: f64 = 1e6;

/// `quick` for a value in the lanes where that serves, and `general` in the others and for derivatives.
macro_rules! hastened {
    ($serves:expr, $quick:expr, $general:ident($x:ident, $y:ident)) => {
        if const { F::DERIVATIVES > 0 } {
            $general($x, $y)
        } else {
            let serves = $serves;
            region!(patch!(F::from(NAN), serves, $quick), !serves, [$x, $y] => $general($x, $y))
        }
    };
}

routines! {
    rgamma(x) -> F {
        region: is_moderate(x).select(0.0, 1.0),
        value: {
            let quick = F::fixed((-moderate_ln_gamma(x.fine())).exp());
            region!(quick, !is_moderate(x), [x] => reciprocal(x))
        },
    }
    rgamma_slope(x) -> F {
        value: F::of(reciprocal_slope(x.lead())),
    }
    gammasgn(x) -> F {
        value: F::of(sign_of_gamma(x.lead())),
    }
    loggamma(x) -> F {
        value: F::of(x.lead().ge(0.0).keep(gammaln(x.lead()))),
    }
    beta(a, b) -> F {
        derivatives: 1,
        value: hastened!(is_moderate(a) & is_moderate(b), moderate_quotient(a + b, a, b, -1.0), complete_beta(a, b)),
    }
    poch(z, m) -> F {
        derivatives: 1,
        value: hastened!(
            is_moderate(z) & is_moderate(z + m),
            F::fixed((moderate_ln_gamma((z + m).fine()) - moderate_ln_gamma(z.fine())).exp()),
            pochhammer(z, m)
        ),
    }
    binom(n, k) -> F {
        derivatives: 1,
        region: is_moderate_row(n, k).select(0.0, 1.0),
        value: hastened!(
            is_moderate_row(n, k),
            moderate_quotient(n + 1.0, k + 1.0, n - k + 1.0, 1.0),
            binomial(n, k)
        ),
    }
}

/// Γ(top) / (Γ(first) Γ(second)) to the power `sign`, where [`moderate_ln_gamma`] serves.
#[inline(always)]
fn moderate_quotient<F: Real>(top: F, first: F, second: F, sign: f64) -> F {
    let ([top, first, second], sign) = ([top.fine(), first.fine(), second.fine()], F::Lanes::from(sign));
    F::fixed(outlined!([top, first, second, sign] => {
        (moderate_ln_gamma(top) - (moderate_ln_gamma(first) + moderate_ln_gamma(second))).scaled(sign).exp()
    }))
}

#[inline(always)]
fn is_moderate_row<F: Real>(n: F, k: F) -> Mask<F::Lanes> {
    is_moderate(n + 1.0) & is_moderate(k + 1.0) & is_moderate(n - k + 1.0)
}

#[inline(always)]
fn reciprocal<F: Real>(x: F) -> F {
    let (lead, product) = (x.lead(), reciprocal_gamma(x));
    let y = Product { ln: lead.lt(-SATURATED).choose(SATURATED.into(), product.ln), ..product }.value();
    let y = (lead.gt(SATURATED) | lead.eq(-INF)).choose(0.0.into(), y);
    if const { F::DERIVATIVES > 0 } { y } else { lead.eq(0.0).choose(x, is_pole(x).choose(0.0.into(), y)) }
}

/// The derivative of 1 / Γ.
#[inline(always)]
pub(crate) fn reciprocal_slope<W: Lanes>(x: W) -> W {
    outlined!([x] => {
        let slope = reciprocal(Dual::<Fine<W>>::variable(x, [W::from(1.0); 2])).slope.rounded();
        // Where the value has overflowed, the slope is that times -ψ(x), which is π cot πx less ln(1 - x).
        let slope = patch!(slope, x.lt(-SATURATED), {
            let [sin, cos] = Fine::of(x).sin_cos_pi();
            (cos.hi * PI.value() - sin.hi * Fine::of(-x).ln().hi) * INF
        });
        x.abs().lt(1e-30).select(1.0, x.gt(SATURATED).select(-0.0, slope))
    })
}

#[inline(always)]
fn sign_of_gamma<W: Lanes>(x: W) -> W {
    let is_odd = (x * 0.5).floor().fma(2.0, 1.0).eq(x.floor()) | x.gt(-1.0);
    let negative = x.floor().eq(x).select(NAN, is_odd.select(-1.0, 1.0));
    x.lt(0.0).select(negative, W::from(1.0).copysign(x))
}

/// Puts a logarithm that may have overflowed far on the side where a vast step takes it.
#[inline(always)]
fn saturated<F: Real>(product: Product<F>, step: F) -> Product<F> {
    Product {
        ln: step.size().gt(VAST).choose(F::of(F::Lanes::from(1e9).copysign(step.lead())), product.ln),
        ..product
    }
}

/// The argument of larger size is paired with the sum.
#[inline(always)]
fn complete_beta<F: Real>(a: F, b: F) -> F {
    let is_first = a.size().gt(b.size()) | (a.size().eq(b.size()) & a.lead().lt(0.0));
    let ([large, small], sum) = (is_first.choose([a, b], [b, a]), a + b);
    let y = saturated(rising(sum, large, small).times(reciprocal_gamma(small)), small).recip().value();
    patch!(y, large.lead().le(0.0) | small.lead().le(0.0) | large.lead().gt(VAST), {
        let vanishes = small.lead().gt(VAST) | (small.lead().gt(0.0) & large.lead().eq(INF));
        let y = large.lead().eq(INF).choose(F::of(sign_of_gamma(small.lead()) * INF), y);
        let y = (is_pole(small) | (is_pole(large) & !is_pole(sum))).choose((a + b).tangent(INF, NAN), y);
        (vanishes & large.lead().gt(0.0)).choose(0.0.into(), y)
    })
}

#[inline(always)]
fn pochhammer<F: Real>(z: F, m: F) -> F {
    let top = z + m;
    let y = saturated(rising(top, z, m), m).value();
    patch!(y, z.lead().le(0.0) | !top.lead().gt(0.0) | z.lead().eq(INF) | m.lead().eq(INF), {
        let (base, step) = (z.lead(), m.lead());
        let y = (is_pole(top) & !is_pole(z)).choose(top.tangent(INF, NAN), y);
        let of_step = is_pole(z).select(0.0, sign_of_gamma(base) * INF);
        let is_whole = step.floor().eq(step) & step.is_finite();
        let sign = base
            .gt(0.0)
            .select(1.0, is_whole.select((step * 0.5).floor().fma(-2.0, step).fma(-2.0, 1.0), NAN));
        let of_base = step.eq(0.0).select(1.0, step.gt(0.0).select(INF, 0.0) * sign);
        let limit = step.eq(-INF).select(NAN, base.is_finite().select(of_step, of_base));
        (base.is_finite() & step.is_finite()).choose(y, F::of(limit))
    })
}

/// Of k and n - k, the one of larger size is paired with n.
#[inline(always)]
fn binomial<F: Real>(n: F, k: F) -> F {
    let (rest, next) = (n - k, n + 1.0);
    let [large, small] = k.size().gt(rest.size()).choose([k, rest], [rest, k]);
    let product = saturated(rising(next, large + 1.0, small).times(reciprocal_gamma(small + 1.0)), small);
    let product = patch!(product, small.size().gt(n.size().max(LARGE_COUNT)), {
        // One is negative, and reflecting it pairs it with the other.
        let [high, low] = k.lead().gt(0.0).choose([k, rest], [rest, k]);
        let inverse = saturated(rising(high + 1.0, -low, next).times(reciprocal_gamma(next)), next).recip();
        Product { factor: -inverse.factor * sine_over_pi(low), ..inverse }
    });
    let y = product.value();
    let y = if const { F::DERIVATIVES > 0 } {
        y
    } else {
        product.factor.factor.lead().eq(0.0).choose(0.0.into(), y)
    };
    let y = patch!(y, !(n.lead().is_finite() & k.lead().is_finite()), {
        let (n, k) = (n.lead(), k.lead());
        let of_n = k.eq(0.0).select(1.0, k.gt(0.0).select(INF, 0.0));
        F::of(k.is_finite().select(of_n, (n.gt(-1.0) & n.lt(INF)).select(0.0, NAN)))
    });
    (!(is_pole(n) & n.lead().lt(0.0))).keep(y)
}
