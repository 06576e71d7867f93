//! The exponential, sine and cosine integrals of a real argument (DLMF 6, 8.19).

use stegun_math::numbers::*;

use super::coefficients::*;
use crate::lift::sloped;

const START: f64 = SCALED_E1.range[0];
const STOP: f64 = SCALED_E1.range[1];
/// Below this in size, the series of the sine and cosine integrals serve.
pub const SERIES_STOP: f64 = SINE_F.range[0];

/// e^x, where x may be infinite.
#[inline(always)]
fn growth<W: Lanes>(x: W) -> Scaled<Fine<W>> {
    Fine::of(x.min(2.0 * STOP).max(-2.0 * STOP)).quick_exponential()
}

/// A number over x, which may be 0 or infinite.
#[inline(always)]
fn over<W: Lanes>(y: Scaled<Fine<W>>, x: W) -> W {
    let quotient = (y / Scaled::of(Fine::of(x.min(W::MAX).max(-W::MAX)))).value().rounded();
    x.eq(0.0)
        .select(y.factor.hi / x, (x.abs().eq(INF) & y.exponent.gt(STOP)).select(y.factor.hi * x, quotient))
}

/// Ei(x), and e^x.
#[inline(always)]
fn integral<W: Lanes>(x: W) -> (W, Scaled<Fine<W>>) {
    outlined!([x] => {
        let (size, power) = (x.abs().max(START).min(STOP), growth(x));
        let scaled = patch!(Two::new(0.0, 0.0), x.lt(0.0), -SCALED_E1.at(size));
        let scaled = patch!(scaled, x.gt(0.0), SCALED_EI.at(size));
        // Beside the zero of Ei, the second word is the larger.
        let scaled = Fine::of(scaled.hi) + scaled.lo;
        let y = patch!((power * scaled).value().rounded(), x.abs().lt(START), {
            let regular = Fine::constant(&EULER) + (ENTIRE.at(Rough::of(x)) * x).word;
            x.eq(0.0).select(-INF, (Fine::of(x.abs()).quick_ln() + regular).rounded())
        });
        (y, power)
    })
}

#[inline(always)]
pub fn ei<F: Real>(x: F) -> F {
    let (y, power) = integral(x.lead());
    sloped!(y, [x => over(power, x.lead())])
}

#[inline(always)]
pub fn e1<F: Real>(x: F) -> F {
    x.lead().ge(0.0).keep(-ei(-x.abs()))
}

/// e^x E_n(x), by its continued fraction from the given depth up, with no division (DLMF 8.19.17).
#[inline(always)]
pub fn scaled_en<F: Field>(n: F::Lanes, x: F, depth: F::Lanes) -> F {
    let unit = (-binade(x.size() + n)).power_of_two();
    let first = (x + n).scaled(unit);
    let (_, [numerator, denominator]) = repeat!(
        128,
        [k = depth, pair = [F::from(1.0), first + depth * unit * 2.0]],
        while k.gt(0.0),
        |_| (k - 1.0, [pair[1], (first + (k - 1.0) * unit * 2.0) * pair[1] - pair[0] * ((k * unit) * ((n + k - 1.0) * unit))]),
    );
    (numerator / denominator).scaled(unit)
}

/// The depth that the fraction needs, or 0 where the recurrence from E₁ is stable and shorter.
#[inline(always)]
pub fn depth<W: Lanes>(n: W, x: W) -> W {
    let by_order = n.gt(24.0).select(n.recip().fma(800.0, 12.0), INF);
    (x.lt(2.0) & n.le(24.0)).select(0.0, x.recip().fma(110.0, 8.0).min(by_order).floor())
}

/// E_n(x) for n from 0.
#[inline(always)]
fn of_order<W: Lanes>(n: W, x: W) -> W {
    outlined!([n, x] => {
        let (depth, decay) = (depth(n, x), growth(-x));
        let y = (decay * Scaled::of(Fine::refined(scaled_en(n, Rough::of(x.min(W::MAX)), depth)))).value().rounded();
        let y = patch!(y, depth.eq(0.0), {
            let (decay, first) = (decay.value().rounded(), -integral(-x).0);
            let (_, y) = repeat!(24, [k = W::from(1.0), y = first], while k.lt(n) & depth.eq(0.0), |_| (k + 1.0, (-x).fma(y, decay) / k));
            y
        });
        patch!(y, n.eq(0.0) | x.eq(0.0), n.eq(0.0).select(over(decay, x.abs()), (n - 1.0).recip()))
    })
}

#[inline(always)]
pub fn en<F: Real>(n: F::Lanes, argument: F) -> F {
    let (n, x) = (n.trunc(), argument.lead());
    let x = (n.ge(0.0) & x.ge(0.0)).keep(x);
    let y = x.is_nan().select(NAN, n.eq(INF).select(0.0, of_order(n, x)));
    sloped!(y, [argument => -n.eq(0.0).select(y.fma(x.recip(), y), of_order(n - 1.0, x))])
}

/// Shi(x) and Chi(x) - ln x, given x and x². Given -x² instead, they are Si(x) and Ci(x) - ln x.
#[inline(always)]
pub fn near_origin<F: Field>(x: F, square: F) -> [F; 2] {
    outlined!([x, square] => [SHI_OVER_X.at(square) * x, (CHI_REST.at(square) * square).plus(F::Real::constant(&EULER))])
}

#[inline(always)]
fn by_series<W: Lanes>(x: W, sign: f64) -> [Fine<W>; 2] {
    let [odd, even] = near_origin(Fine::of(x), Fine::of(x * sign) * x);
    [odd, x.eq(0.0).choose(Fine::from(-INF), even + Fine::of(x).quick_ln())]
}

/// Si(x), and Ci(|x|) as in SciPy.
#[inline(always)]
pub fn circular<F: Real>(argument: F) -> [F; 2] {
    let (x, size, stop) = (argument.lead(), argument.size(), SINE_F.range[1]);
    let [sin, cos] = Fine::of(size.min(F::Lanes::MAX)).quick_sin_cos();
    let within = size.max(SERIES_STOP).min(stop);
    let [f, g] =
        patch!([Fine::from_two(SINE_F.at(within)), Fine::from_two(SINE_G.at(within))], size.gt(stop), {
            let (inverse, u) = (size.recip(), (size * size).recip());
            let [f, g] = [[-2.0, 24.0, -720.0, 40320.0], [1.0, -6.0, 120.0, -5040.0]];
            [Fine::of((inverse * u).fma(polynomial(u, &f), inverse)), Fine::of(u * polynomial(u, &g))]
        });
    let far = [Fine::constant(&HALF_PI) - (f * cos + g * sin), f * sin - g * cos];
    let [si, ci] = patch!(far, size.lt(SERIES_STOP), by_series(size, -1.0));
    [
        sloped!(si.rounded().copysign(x), [argument => x.eq(0.0).select(1.0, sin.hi / size)]),
        sloped!(ci.rounded(), [argument => cos.hi / x]),
    ]
}

/// Shi(x), and Chi(|x|) as in SciPy.
#[inline(always)]
pub fn hyperbolic<F: Real>(argument: F) -> [F; 2] {
    let (x, size) = (argument.lead(), argument.size());
    let (within, power) = (size.max(SERIES_STOP).min(STOP), growth(size));
    let half = Scaled { factor: power.factor, exponent: power.exponent - 1.0 };
    let decay = (power.recip() * power.recip()).value();
    let (rising, falling) = (Fine::from_two(SCALED_EI.at(within)), decay * SCALED_E1.at(within).value());
    let far = [(half * (rising + falling)).value(), (half * (rising - falling)).value()];
    let [shi, chi] = patch!(far, size.lt(SERIES_STOP), by_series(size, 1.0));
    [
        sloped!(shi.rounded().copysign(x), [argument => size.lt(1e-9).select(1.0, over(half * -Fine::of(size.min(STOP) * -2.0).exp_m1(), size))]),
        sloped!(chi.rounded(), [argument => over(half * (decay + 1.0), x)]),
    ]
}
