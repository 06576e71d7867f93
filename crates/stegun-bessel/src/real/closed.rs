//! Values at a low whole or half-whole order, by recurrence from fits or from elementary functions.
//!
//! These carry no derivatives and no exponent, which makes them several times quicker than the general methods.

use stegun_math::families::{bessel, modified_bessel};
use stegun_math::numbers::*;

use crate::methods::coefficients::SQRT_HALF_PI;
use crate::methods::{MODIFIED, ORDINARY, series};

/// Up to this order the recurrence is quicker than Debye's expansions.
const GREATEST_ORDER: u32 = 40;
/// Between these, no term overflows or underflows.
const RANGE: [f64; 2] = [1e-5, 690.0];
/// The recurrence of i_n loses a factor of e^(n²/x), of which two words can spare this exponent.
const GREATEST_LOSS: f64 = 25.0;

/// Where this module serves, for an n that is not negative.
#[inline(always)]
pub fn serves<W: Lanes>(n: W, x: W) -> Mask<W> {
    n.le(f64::from(GREATEST_ORDER)) & x.gt(RANGE[0]) & x.lt(RANGE[1])
}

/// Where j_n, if `sign` is [`ORDINARY`], or else i_n comes from the recurrence and not from its series.
#[inline(always)]
pub fn first_kind_rises<W: Lanes>(n: W, x: W, sign: f64) -> Mask<W> {
    x.ge(if sign == ORDINARY { n } else { n.max(n * n / GREATEST_LOSS).max(1.0) })
}

/// The last term after `steps` from `pair`. Step k takes (`first` + 2k) `inverse` times the last term, plus `sign`
/// times the one before. The low words only collect rounding errors, so the high ones never wait for them.
#[inline(always)]
fn climb<W: Lanes>(pair: [Two<W>; 2], first: W, steps: W, inverse: Two<W>, sign: W) -> Two<W> {
    outlined!([pair, first, steps, inverse, sign] => {
        let end = steps.fma(2.0, first);
        let [_, _, hi, lo, _] = W::repeat(
            GREATEST_ORDER,
            [pair[0].hi, pair[0].lo, pair[1].hi, pair[1].lo, first],
            #[inline(always)]
            |[.., multiple]| multiple.lt(end),
            #[inline(always)]
            |[before_hi, before_lo, hi, lo, multiple], _| {
                let next = Two { hi, lo } * (inverse * multiple) + Two { hi: before_hi, lo: before_lo }.scaled(sign);
                [hi, lo, next.hi, next.lo, multiple + 2.0]
            },
        );
        Two::sum(hi, lo)
    })
}

#[inline(always)]
fn cylindrical<W: Lanes>(n: W, x: W, [lower, upper]: [W; 2], sign: f64) -> Fine<W> {
    let pair = [Two::new(lower, 0.0), Two::new(upper, 0.0)];
    Fine::of(n.eq(0.0).select(lower, climb(pair, 2.0.into(), n - 1.0, Two::recip(x), sign.into()).hi))
}

/// Y_n(x).
#[inline(always)]
pub fn y<W: Lanes>(n: W, x: W) -> Fine<W> {
    cylindrical(n, x, [bessel::y0(x), bessel::y1(x)], ORDINARY)
}

/// K_n(x).
#[inline(always)]
pub fn k<W: Lanes>(n: W, x: W) -> Fine<W> {
    cylindrical(n, x, [modified_bessel::k0(x), modified_bessel::k1(x)], MODIFIED)
}

/// A spherical function, from x times its values at orders -1 and 0 (DLMF 10.51.1, 10.51.4).
#[inline(always)]
fn spherical<W: Lanes>(n: W, x: W, [lower, upper]: [Fine<W>; 2], slope: f64, sign: f64) -> Fine<W> {
    let inverse = Two::recip(x);
    Fine::from_two(
        climb([lower.two(), upper.two()], 1.0.into(), n, inverse.scaled(slope), sign.into()) * inverse,
    )
}

/// DLMF 10.53.1 and 10.53.3.
#[inline(always)]
fn ascending<W: Lanes>(n: W, x: W, sign: W) -> Fine<W> {
    outlined!([n, x, sign] => {
        let (one, last) = (Two::<W>::new(1.0, 0.0), n.fma(2.0, 1.0));
        let (power, divisor, _) = repeat!(GREATEST_ORDER, [power = one, divisor = one, odd = W::from(3.0)], while odd.le(last), |_| {
            (power * x, divisor * odd, odd + 2.0)
        });
        let sum = series::sum(1.0.into(), Fine::of(n + 1.5), Fine::of(x).square().scaled(sign * 0.25));
        sum * Fine::from_two(power / divisor)
    })
}

/// j_n(x).
#[inline(always)]
pub fn spherical_j<W: Lanes>(n: W, x: W) -> Fine<W> {
    let rises = first_kind_rises(n, x, ORDINARY);
    let y = patch!(Fine::from(NAN), rises, {
        let [sin, cos] = Fine::of(x).quick_sin_cos();
        spherical(rises.keep(n), x, [cos, sin], 1.0, ORDINARY)
    });
    let is_left = !rises & x.gt(0.0);
    patch!(y, is_left, ascending(is_left.keep(n), is_left.keep(x), ORDINARY.into()))
}

/// y_n(x).
#[inline(always)]
pub fn spherical_y<W: Lanes>(n: W, x: W) -> Fine<W> {
    let [sin, cos] = Fine::of(x).quick_sin_cos();
    spherical(n, x, [sin, -cos], 1.0, ORDINARY)
}

/// i_n(x).
#[inline(always)]
pub fn spherical_i<W: Lanes>(n: W, x: W) -> Fine<W> {
    let rises = first_kind_rises(n, x, MODIFIED);
    let y = patch!(Fine::from(NAN), rises, {
        let growth = Fine::of(x).quick_exponential().value();
        let (rising, falling) = (growth.scaled(0.5), growth.recip().scaled(0.5));
        spherical(rises.keep(n), x, [rising + falling, rising - falling], -1.0, MODIFIED)
    });
    let is_left = !rises & x.gt(0.0);
    patch!(y, is_left, ascending(is_left.keep(n), is_left.keep(x), MODIFIED.into()))
}

/// k_n(x).
#[inline(always)]
pub fn spherical_k<W: Lanes>(n: W, x: W) -> Fine<W> {
    let size = Fine::constant(&HALF_PI);
    (Fine::of(-x).quick_exponential() * spherical(n, x, [size, size], 1.0, MODIFIED)).value()
}

/// K_(n + 1/2)(x), times e^x if `IS_SCALED` (DLMF 10.39.2, 10.29.1).
#[inline(always)]
pub fn half_k<W: Lanes, const IS_SCALED: bool>(n: W, x: W) -> Fine<W> {
    let (size, root) = (SQRT_HALF_PI.two::<W>(), Two::rsqrt(x));
    let scaled = Fine::from_two(climb([size, size], 1.0.into(), n, Two::recip(x), MODIFIED.into()) * root);
    if IS_SCALED { scaled } else { (Fine::of(-x).quick_exponential() * scaled).value() }
}

/// `quick(n, x)` where this module serves and there is no derivative to carry, and `general(n, x)` elsewhere.
#[inline(always)]
pub fn or_general<F: Real>(
    n: F::Lanes,
    x: F,
    quick: impl Fn(F::Lanes, F::Lanes) -> Fine<F::Lanes>,
    general: impl Fn(F, F) -> F,
) -> F {
    if const { F::DERIVATIVES > 0 } {
        return general(F::of(n), x);
    }
    let is_quick = serves(n, x.lead());
    let y = patch!(F::from(NAN), is_quick, F::fixed(quick(is_quick.keep(n), is_quick.keep(x.lead()))));
    patch!(y, !is_quick, general((!is_quick).keep(F::of(n)), x))
}
