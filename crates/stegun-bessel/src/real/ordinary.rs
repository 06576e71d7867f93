//! J and Y of a real argument.

use stegun_math::numbers::*;

use super::edges::{at_edges, first_kind_at_zero, first_terms, is_polynomial, mirrored, pole};
use crate::methods::coefficients::FRAC_2_PI;
use crate::methods::debye::{self, Expansion};
use crate::methods::recurrence::{self, FROM_LEAST_ORDER};
use crate::methods::{ORDINARY, hankel, is_constant, parity, series, temme, unscaled, unset};

/// J where `kind` is 0 and Y where it is 1, by recurrence from the least order.
#[inline(always)]
fn risen<F: Real>(v: F, x: F, kind: F::Lanes) -> Scaled<F> {
    outlined!([v, x, kind] => {
        let (mu, steps) = recurrence::split(v);
        let is_small = x.lead().lt(hankel::FROM) & !hankel::is_elementary(mu);
        let pair = region!(unset(), is_small, [mu, x] => {
            let ([lower, upper], weight) = (temme::pair(mu, x, ORDINARY.into()), -F::constant(&FRAC_2_PI));
            [lower * weight, upper * weight]
        });
        let pair = patch!(pair, !is_small & steps.ge(0.0), hankel::ordinary(mu, x, kind.eq(0.0)));
        recurrence::rise(pair, is_small, mu, steps, x, ORDINARY.into())
    })
}

/// J before its turning point, where Debye's expansion holds.
#[inline(always)]
fn decaying<F: Real>(v: F, x: F) -> Scaled<F> {
    outlined!([v, x] => Expansion::new(v, x, ORDINARY.into()).first_kind(x, 0.0.into()))
}

/// Where J comes from the least order, which is stable only while it oscillates.
#[inline(always)]
pub fn first_kind_rises<W: Lanes>(v: W, x: W) -> Mask<W> {
    let least = (v - v.floor()).eq(0.5).select(0.0, hankel::FROM + 2.0);
    x.ge(v.max(least)) & x.lt(FROM_LEAST_ORDER)
}

/// J, for a finite v ≥ 0 and x > 0.
#[inline(always)]
pub fn first_kind<F: Real>(v: F, x: F) -> Scaled<F> {
    outlined!([v, x] => {
        let (order, at) = (v.lead(), x.lead());
        let is_smooth = at.lt(hankel::FROM) & !is_constant(v);
        let (rises, holds) = (first_kind_rises(order, at) & !is_smooth, debye::holds_ordinary(order, at));
        let y = region!(unset(), rises, [v, x] => risen(v, x, 0.0.into()));
        let y = region!(y, !rises & holds & at.gt(order), [v, x] => unscaled(debye::wave(v, x).re));
        let y = region!(y, holds & at.lt(order), [v, x] => decaying(v, x));
        let is_left = !rises & (!holds | at.eq(order));
        let y = region!(y, is_left & at.lt(series::LIMIT), [v, x] => {
            series::first_kind(v, x, ORDINARY.into(), 0.0.into())
        });
        region!(y, is_left & at.ge(series::LIMIT), [v, x] => {
            recurrence::across(v, x, x.lead(), -1.0, ORDINARY, #[inline(always)] |v| decaying(v, x))
        })
    })
}

/// Y, for a finite v ≥ 0 and x > 0.
#[inline(always)]
pub fn second_kind<F: Real>(v: F, x: F) -> Scaled<F> {
    outlined!([v, x] => {
        let (order, at) = (v.lead(), x.lead());
        let holds = debye::holds_ordinary(order, at);
        let (is_steep, is_near) = (holds & at.lt(order), at.lt(FROM_LEAST_ORDER));
        let y = region!(unset(), is_near & !is_steep, [v, x] => risen(v, x, 1.0.into()));
        let y = region!(y, is_steep, [v, x] => {
            Expansion::new(v, x, ORDINARY.into()).second_kind(x, 0.0.into()) * -F::constant(&FRAC_2_PI)
        });
        let y = region!(y, !is_near & holds & at.gt(order), [v, x] => unscaled(debye::wave(v, x).im));
        region!(y, at.ge(FROM_LEAST_ORDER) & !holds, [v, x] => {
            recurrence::across(v, x, x.lead(), 1.0, ORDINARY, #[inline(always)] |v| unscaled(debye::wave(v, x).im))
        })
    })
}

/// a J + b Y at the order v. A term whose weight is 0 is not computed.
#[inline(always)]
fn combined<F: Real>(a: F, b: F, v: F, x: F) -> Scaled<F> {
    outlined!([a, b, v, x] => {
        let zero = unscaled(F::from(0.0));
        let first = region!(zero, !a.reach().eq(0.0), [a, v, x] => first_kind(v, x) * Scaled::of(a));
        first + region!(zero, !b.reach().eq(0.0), [b, v, x] => second_kind(v, x) * Scaled::of(b))
    })
}

/// Y of any finite order, for a finite x > 0 (DLMF 10.4.8).
#[inline(always)]
pub fn any_second_kind<F: Real>(v: F, x: F) -> Scaled<F> {
    let y = region!(unset(), v.lead().ge(0.0), [v, x] => second_kind(v, x));
    region!(y, v.lead().lt(0.0), [v, x] => {
        let [sin, cos] = (-v).sin_cos_pi();
        combined(sin, cos, -v, x)
    })
}

/// J_v(x).
#[inline(always)]
pub fn j<F: Real>(v: F, x: F) -> F {
    outlined!([v, x] => {
        let y = at_edges(v, x.abs(), #[inline(always)] |v, x| {
            let y = region!(unset(), v.lead().ge(0.0), [v, x] => first_kind(v, x));
            // DLMF 10.4.7.
            region!(y, v.lead().lt(0.0), [v, x] => {
                let [sin, cos] = (-v).sin_cos_pi();
                combined(cos, -sin, -v, x)
            })
        }, #[inline(always)] |v, x| {
            let far = x.tangent(v.lead().gt(-INF).select(0.0, NAN), 0.0);
            x.lead().eq(0.0).choose(first_kind_at_zero(v, x, ORDINARY), far)
        });
        let y = if const { F::DERIVATIVES == 0 } { y } else {
            patch!(y, is_polynomial(v, x), first_terms(v, x.abs(), ORDINARY.into()).scaled(parity(v.lead().min(0.0))))
        };
        mirrored(y, v, x)
    })
}

/// Y_v(x).
#[inline(always)]
pub fn y<F: Real>(v: F, x: F) -> F {
    outlined!([v, x] => at_edges(v, x, #[inline(always)] |v, x| any_second_kind(v, x), #[inline(always)] |v, x| {
        let (order, at) = (v.lead(), x.lead());
        let [sin, cos] = Rough { word: -order.min(0.0) }.sin_cos_pi();
        // At a negative half-integer order, Y is ±J.
        let regular = first_kind_at_zero(-v, x, ORDINARY).scaled(sin.word);
        let singular = cos.word.eq(0.0).choose(regular, pole(x, -cos.word));
        at.eq(INF).choose(order.is_finite().keep(x.tangent(0.0, 0.0)), singular)
    }))
}
