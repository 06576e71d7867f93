//! The Struve functions H and L (DLMF 11), by their ascending series or else their expansions at infinity.
//!
//! The series of H cancels by a factor e^λ, where λ is about ln(L / H), and the least term of the expansion is
//! about e^-λ. So in two words one of them always serves.

use stegun_math::MAX_ORDER;
use stegun_math::numbers::*;

use crate::methods::coefficients::{FRAC_2_PI, FRAC_2_SQRT_PI};
use crate::methods::{MODIFIED, ORDINARY, is_constant, series, signed, unscaled, unset};
use crate::real::edges::{at_edges, gamma_sign, mirrored, power_at_zero};
use crate::real::{modified, ordinary};

/// The λ at which the two methods are equally good.
const GREATEST_LOSS: f64 = 32.5;
/// The expansion reaches its least term, or a negligible one, well before this.
const MOST_TERMS: u32 = 200;
/// The last place of two words.
const CANCELLING_TOLERANCE: f64 = 1e-32;

routines! {
    struve(v, x) -> F {
        derivatives: 1,
        region: key(v.lead(), x.size()),
        value: of_sign(v, x, ORDINARY.into()),
    }
    modstruve(v, x) -> F {
        derivatives: 1,
        region: key(v.lead(), x.size()),
        value: of_sign(v, x, MODIFIED.into()),
    }
}

/// Elements go together by the length of the series.
#[inline(always)]
fn key<W: Lanes>(v: W, x: W) -> W {
    (x - v.max(0.0)).gt(GREATEST_LOSS).select(63.0, (x.sqrt() * 8.0).min(62.0))
}

/// λ, from the largest term of the series. At a negative order the first terms of L alternate as those of H do at
/// a positive one, and below x = -2v/e they outweigh the rest.
#[inline(always)]
fn loss<W: Lanes>(v: W, x: W, sign: W) -> W {
    let unit = (-binade(v.abs().max(x))).power_of_two();
    let (a, b) = (v.abs() * unit, x * unit);
    let s = a.fma(a, b * b).sqrt();
    let gap = x * (b / (s + a));
    let is_early = v.gt(0.0) | (sign.gt(0.0) & x.lt(v * (-2.0 / core::f64::consts::E)));
    let [linear, ratio] = is_early.choose([gap, gap / (v.abs() * 2.0)], [s / unit, (a + s) / b - 1.0]);
    linear - v.abs() * Rough { word: ratio.min(W::MAX) }.ln_1p().word
}

/// (x/2)^`power` / Γ(`a`), where a positive `a` may be of any size.
#[inline(always)]
fn leading<F: Real>(x: F, power: F, a: F) -> Scaled<F> {
    outlined!([x, power, a] => {
        let exponent = (x.ln() - F::constant(&LN_2)) * power;
        let (logarithm, divisor) = gamma_parts::<F, false>(a);
        let positive = (exponent - logarithm).exponential() * Scaled::of(divisor);
        patch!(positive, a.lead().lt(0.5), exponent.exponential() * rgamma(a))
    })
}

/// DLMF 11.2.1 and 11.2.2.
#[inline(always)]
fn ascending<F: Real>(v: F, x: F, sign: F::Lanes) -> Scaled<F> {
    // Terms in which Γ may have a pole are summed over the denominator of the first term past them.
    let skipped = (-v.lead() - 1.0).floor().max(-1.0) + 1.0;
    let (a, b, t) = (skipped + 1.5, v + 1.5 + skipped, x.square().scaled(sign * 0.25));
    let is_plain = skipped.eq(0.0);
    let sum = patch!(
        unset(),
        is_plain,
        unscaled(series::sum(a, b, is_plain.keep(t)) * F::constant(&FRAC_2_SQRT_PI))
    );
    let sum = region!(sum, skipped.gt(0.0) & skipped.le(f64::from(MAX_ORDER)), [v, x, sign, skipped, a, b, t] => {
        // Those terms may cancel the rest, which so needs both words to its end.
        let rest = stegun_math::numbers::series::<F>(MAX_ORDER, CANCELLING_TOLERANCE, 0.0.into(), #[inline(always)] |k| t / ((b + k) * (a + k))).sum;
        let t = signed(Scaled::of(x) * Scaled::of(x), sign * 0.25);
        let (head, power, _) = repeat!(
            MAX_ORDER,
            [head = unscaled(F::from(0.0)), power = unscaled(F::from(1.0)), left = skipped],
            while left.gt(0.0),
            |k| ((head + power) * ((v + (k + 1.5)) * (k + 1.5)), (power * t).normalised(), left - 1.0),
        );
        (head + power * rest) * rgamma(F::of(skipped + 1.5))
    });
    sum * leading(x, v + 1.0, b)
}

/// H - Y or L - I (DLMF 11.6.1, 11.6.2), up to the least term.
#[inline(always)]
fn remainder<F: Real>(v: F, x: F, sign: F::Lanes) -> Scaled<F> {
    let (inverse, twice) = (x.recip(), v.scaled(2.0));
    let (_, sum, _) = repeat!(
        MOST_TERMS,
        [term = F::from(1.0), sum = F::from(1.0), shrinks = F::Lanes::from(0.0)],
        while term.matters_to(sum) & shrinks.lt(1.0),
        |k| {
            let odd = k.fma(2.0, 1.0);
            let ratio = ((twice - odd) * inverse * inverse * odd).scaled(-sign);
            let term = term * ratio;
            // What is left at the least term is about half of it if the signs alternate. If they do not, the share
            // depends on where between two terms the ratio passes 1.
            let size = ratio.size();
            let left = ratio.lead().lt(0.0).select(0.5, (size - 1.0) / (shrinks - size) - 1.0 / 3.0);
            (term, sum + term.scaled(size.lt(1.0).select(1.0, left)), size)
        },
    );
    leading(x, v - 1.0, v + 0.5) * (sum / F::constant(&SQRT_PI)).scaled(-sign)
}

/// Where the remainder vanishes (DLMF 11.4.3, 11.4.4).
#[inline(always)]
fn is_bessel_order<F: Real>(v: F) -> Mask<F::Lanes> {
    v.lead().lt(0.0) & (v.lead() - v.lead().floor()).eq(0.5) & is_constant(v)
}

/// H if `sign` is [`ORDINARY`], and L if it is [`MODIFIED`].
#[inline(always)]
fn inside<F: Real>(v: F, x: F, sign: F::Lanes) -> Scaled<F> {
    let is_bessel = is_bessel_order(v);
    let is_far = loss(v.lead(), x.lead(), sign).gt(GREATEST_LOSS);
    let y = region!(unset(), !is_far & !is_bessel & x.lead().gt(0.0), [v, x, sign] => ascending(v, x, sign));
    region!(y, is_far | is_bessel, [v, x, sign] => {
        let zero = unscaled(F::from(0.0));
        let bessel = region!(zero, sign.gt(0.0), [v, x] => modified::first_kind(v.abs(), x, 0.0.into()));
        // Before its turning point, Y only cancels terms of the expansion that lie past the least.
        let bessel = region!(bessel, sign.lt(0.0) & x.lead().gt(v.lead()), [v, x] => ordinary::any_second_kind(v, x));
        patch!(bessel, !is_bessel_order(v), bessel + remainder(v, x, sign))
    })
}

/// The limits at 0 and infinity.
#[inline(always)]
fn limit<F: Real>(v: F, x: F, sign: F::Lanes) -> F {
    let (order, height) = (v.lead(), F::constant(&FRAC_2_PI).lead());
    let is_bessel = order.lt(0.0) & (order - order.floor()).eq(0.5);
    let coefficient = (order.eq(0.0) | order.eq(-1.0)).select(height, gamma_sign(order + 1.5));
    let near = power_at_zero(x, is_bessel.select(-order, order + 1.0), coefficient);
    let rises = sign.gt(0.0) | order.gt(1.0);
    let slope = (sign.gt(0.0) | order.gt(2.0)).select(INF, order.eq(2.0).select(height / 3.0, 0.0));
    let far = x.tangent(rises.select(INF, order.eq(1.0).select(height, 0.0)), slope);
    let elsewhere = x.lead().eq(0.0).choose(near, x.tangent(0.0, 0.0));
    x.lead().eq(INF).choose(order.is_finite().keep(far), order.gt(-INF).keep(elsewhere))
}

#[inline(always)]
fn of_sign<F: Real>(v: F, x: F, sign: F::Lanes) -> F {
    outlined!([v, x, sign] => {
        let y = at_edges(v, x.abs(), #[inline(always)] |v, x| inside(v, x, sign), #[inline(always)] |v, x| limit(v, x, sign));
        mirrored(y, v + 1.0, x)
    })
}
