//! The regularised incomplete gamma functions, P(a, x) and Q(a, x) = 1 - P(a, x) (DLMF 8.2.4).

use super::poisson::weight;
use super::scaled::Scaled;
use super::tails::*;
use super::*;

/// The least positive f64.
const LEAST: f64 = f64::from_bits(1);

#[inline(always)]
fn is_interior<W: Lanes>(a: W, x: W) -> Mask<W> {
    is_within(a, LEAST, W::MAX) & is_within(x, LEAST, W::MAX)
}

/// P on the border of the domain and outside it. It has no limit at (0, 0) or (inf, inf).
#[inline(always)]
fn on_border<W: Lanes>(a: W, x: W) -> W {
    (a.ge(0.0) & x.ge(0.0) & !a.eq(x)).select(x.gt(a).select(1.0, 0.0), NAN)
}

#[inline(always)]
fn nearer_tail<L: Lanes>(a: L::Wide, x: L::Wide) -> L::Wide {
    if L::DOUBLE {
        outlined!([a, x] => {
            let (weight, ratio) = tail(a, x, true);
            [weight.times(ratio).value()]
        })[0]
    } else {
        outlined!([a, x] => {
            let (weight, ratio) = tail(a, x, false);
            [exp_coarse(weight.exponent.hi) * (weight.factor * ratio)]
        })[0]
    }
}

/// P(a, x).
#[inline(always)]
pub fn gammainc<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    let tail = nearer_tail::<L>(a, x);
    L::narrow(patch!(is_upper(a, x).select(-tail + 1.0, tail.min(1.0)), !is_interior(a, x), on_border(a, x)))
}

/// Q(a, x).
#[inline(always)]
pub fn gammaincc<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    let tail = nearer_tail::<L>(a, x);
    let y = patch!(is_upper(a, x).select(tail, -tail + 1.0), is_near_origin(a, x), upper_near_origin(a, x));
    L::narrow(patch!(y, !is_interior(a, x), -on_border(a, x) + 1.0))
}

/// The derivative of [`gammainc`] in a.
#[inline(always)]
pub fn gammainc_slope_a<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    let positive = a.eq(0.0).select(LEAST, a);
    let (weight, slope) = tail_slope(positive, x);
    L::narrow(-patch!(weight.times(slope).value().abs(), !is_interior(positive, x), on_border(a, x) * 0.0))
}

/// The density of the gamma distribution, x^(a - 1) e^-x / Γ(a), for positive finite arguments.
#[inline(always)]
pub(super) fn density<W: Lanes>(a: W, x: W) -> Scaled<W> {
    Scaled::from(outlined!([a, x] => weight(a, x, true).times_exp(ln_two(a) - ln_two(x)).words()))
}

/// The derivative of [`gammainc`] in x.
#[inline(always)]
pub fn gammainc_slope_x<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    L::narrow(patch!(density(a, x).value(), !is_interior(a, x), {
        on_border(a, x) * 0.0 + (x.eq(0.0) & a.le(1.0)).select(a.eq(1.0).select(1.0, INF), 0.0)
    }))
}
