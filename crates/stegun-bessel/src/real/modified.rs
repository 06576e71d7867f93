//! I and K of a real argument, their logarithms, and the ratio of neighbouring orders.

use stegun_math::numbers::*;

use super::closed;
use super::edges::{at_edges, first_kind_at_zero, first_terms, is_polynomial, mirrored, pole};
use crate::methods::coefficients::FRAC_2_PI;
use crate::methods::debye::{self, Expansion};
use crate::methods::{MODIFIED, hankel, is_constant, magnitude, recurrence, series, unscaled, unset};

/// An exponent of 2 beyond this may come from an exponential that has saturated.
const SATURATED: f64 = 1e12;
/// Perron's fraction is slowest at a low order near x = 20, where a derivative takes about 80 terms.
const MOST_PERRON_TERMS: u32 = 200;

/// Below this order, and between these x, the part of I that is odd in the order is far smaller than I, and yet
/// shows in the derivative in that.
const ODD_PART_SHOWS: (f64, [f64; 2]) = (0.25, [2.0, 400.0]);

#[inline(always)]
fn needs_odd_part<F: Real>(v: F, x: F) -> Mask<F::Lanes> {
    let (order, [least, greatest]) = ODD_PART_SHOWS;
    v.size().lt(order) & x.lead().gt(least) & x.lead().lt(greatest) & !is_constant(v)
}

/// I e^`shift`, for a finite v ≥ 0 and x > 0.
#[inline(always)]
pub fn first_kind<F: Real>(v: F, x: F, shift: F) -> Scaled<F> {
    outlined!([v, x, shift] => {
        let (holds, is_split) = (debye::holds_modified(v.lead(), x.lead()), needs_odd_part(v, x));
        let u = if const { F::DERIVATIVES == 0 } { v } else { is_split.choose(recurrence::away_from_zero(v), v) };
        let y = patch!(unset(), holds, Expansion::new(u, x, MODIFIED.into()).first_kind(x, shift));
        let y = region!(y, !holds & x.lead().gt(0.0), [u, x, shift] => series::first_kind(u, x, MODIFIED.into(), shift));
        if const { F::DERIVATIVES == 0 } {
            return y;
        }
        // The odd part is -K sin(πv) / π (DLMF 10.27.2). Debye's expansion lacks it, and the series has that of u.
        patch!(y, is_split, {
            let included = holds.choose(F::from(0.0), u.sin_cos_pi()[0]);
            y + second_kind(v, x, shift) * ((included - v.sin_cos_pi()[0]) / F::constant(&PI))
        })
    })
}

/// K e^`shift`, for a finite v ≥ 0 and x > 0.
#[inline(always)]
pub fn second_kind<F: Real>(v: F, x: F, shift: F) -> Scaled<F> {
    outlined!([v, x, shift] => {
        let holds = debye::holds_modified(v.lead(), x.lead());
        let y = patch!(unset(), holds, Expansion::new(v, x, MODIFIED.into()).second_kind(x, shift));
        region!(y, !holds & x.lead().gt(0.0), [v, x, shift] => {
            recurrence::modified_second_kind(v, x, x.lead() - hankel::MODIFIED_FROM, shift)
        })
    })
}

/// [`first_kind`] at any finite order (DLMF 10.27.2).
#[inline(always)]
fn any_first_kind<F: Real>(v: F, x: F, shift: F) -> Scaled<F> {
    let y = first_kind(magnitude(v), x, shift);
    region!(y, v.lead().lt(0.0), [y, v, x, shift] => {
        let weight = Scaled::of((-v).sin_cos_pi()[0]) * F::constant(&FRAC_2_PI);
        y + second_kind(-v, x, shift) * weight
    })
}

/// I_v(x) e^(-`scaling` |x|), where `scaling` is 0 or 1.
#[inline(always)]
pub fn i<F: Real>(v: F, x: F, scaling: F::Lanes) -> F {
    outlined!([v, x, scaling] => {
        let y = at_edges(v, x.abs(), #[inline(always)] |v, x| any_first_kind(v, x, x.scaled(-scaling)), #[inline(always)] |v, x| {
            let (order, at) = (v.lead(), x.lead());
            let size = (at.eq(INF) & scaling.eq(0.0)).select(INF, 0.0);
            let has_limit = order.is_finite() | (order.eq(INF) & size.eq(0.0));
            at.eq(0.0).choose(first_kind_at_zero(v, x, MODIFIED), has_limit.keep(x.tangent(size, size)))
        });
        let y = if const { F::DERIVATIVES == 0 } { y } else {
            // At 0 the scale has a corner, which counts as level.
            let slope = x.lead().eq(0.0).select(0.0, -scaling);
            patch!(y, is_polynomial(v, x), first_terms(v, x.abs(), MODIFIED.into()) * x.abs().scaled(slope).exp())
        };
        mirrored(y, v, x)
    })
}

/// K_v(x) e^(`scaling` x), where `scaling` is 0 or 1.
#[inline(always)]
pub fn k<F: Real>(v: F, x: F, scaling: F::Lanes) -> F {
    outlined!([v, x, scaling] => at_edges(magnitude(v), x, #[inline(always)] |v, x| second_kind(v, x, x.scaled(scaling)), #[inline(always)] |v, x| {
        x.lead().eq(INF).choose(v.lead().is_finite().keep(x.tangent(0.0, -0.0)), pole(x, 1.0.into()))
    }))
}

/// [`k`] of an order that is one word, and which at a half-whole one is elementary.
#[inline(always)]
pub fn quick_k<F: Real, const IS_SCALED: bool>(v: F, x: F) -> F {
    let scaling = f64::from(IS_SCALED).into();
    if const { F::DERIVATIVES > 0 } {
        return k(v, x, scaling);
    }
    let n = v.size() - 0.5;
    let is_half = n.eq(n.floor()) & closed::serves(n, x.lead());
    let y = patch!(F::from(NAN), is_half, {
        F::fixed(closed::half_k::<_, IS_SCALED>(is_half.keep(n), is_half.keep(x.lead())))
    });
    patch!(y, !is_half, k((!is_half).keep(v), x, scaling))
}

/// A logarithm from Debye's expansion, which is infinite where its exponent has overflowed.
#[inline(always)]
fn unless_overflowed<F: Real>(logarithm: F, excess: F, x: F, limit: f64) -> F {
    patch!(logarithm, excess.lead().eq(debye::OVERFLOWED), x.tangent(limit, NAN))
}

#[inline(always)]
fn log_first_kind<F: Real>(v: F, x: F) -> F {
    let (order, at) = (v.lead(), x.lead());
    let holds = debye::holds_modified(order, at);
    // From x = -2v, the share of K in a negative order is negligible.
    let is_direct = holds & at.ge(order * -2.0) & !needs_odd_part(v, x);
    let is_series = !holds & order.ge(0.0) & !needs_odd_part(v, x);
    let y = region!(unset(), is_direct, [v, x] => {
        let Expansion { excess, factors } = Expansion::new(magnitude(v), x, MODIFIED.into());
        unless_overflowed(x + excess + factors[0].quick_ln(), excess, x, -INF)
    });
    let y = region!(y, is_series, [v, x] => {
        let (exponent, factor) = series::parts(v, x, MODIFIED.into());
        exponent + factor.quick_ln()
    });
    region!(y, !is_direct & !is_series & at.gt(0.0), [v, x] => {
        let y = any_first_kind(v, x, 0.0.into());
        (y.factor.lead().gt(0.0) & y.exponent.abs().lt(SATURATED)).keep(y.ln())
    })
}

/// ln I_v(x).
#[inline(always)]
pub fn log_i<F: Real>(v: F, x: F) -> F {
    let y = at_edges(
        v,
        x,
        #[inline(always)]
        |v, x| unscaled(log_first_kind(v, x)),
        #[inline(always)]
        |v, x| {
            let (order, at) = (v.lead(), x.lead());
            let value = first_kind_at_zero(v, x, MODIFIED).lead();
            let near = value.eq(1.0).choose(x.tangent(0.0, 0.0), value.ge(0.0).keep(pole(x, value - 0.5)));
            at.eq(INF).choose(order.is_finite().keep(x.tangent(INF, 1.0)), order.gt(-INF).keep(near))
        },
    );
    // ln I₀ is about x²/4, and keeps its relative accuracy there.
    region!(y, v.lead().eq(0.0) & is_constant(v) & x.lead().ge(0.0) & x.lead().lt(2.0), [x] => {
        let t = x.square().scaled(0.25);
        (series::sum(2.0.into(), F::from(2.0), t) * t).ln_1p()
    })
}

#[inline(always)]
fn log_second_kind<F: Real>(v: F, x: F) -> F {
    let holds = debye::holds_modified(v.lead(), x.lead());
    let y = region!(unset(), holds, [v, x] => {
        let Expansion { excess, factors } = Expansion::new(v, x, MODIFIED.into());
        unless_overflowed(factors[1].quick_ln() - excess - x, excess, x, INF)
    });
    region!(y, !holds & x.lead().gt(0.0), [v, x] => {
        let y = second_kind(v, x, 0.0.into());
        y.factor.quick_ln() + F::constant(&LN_2) * y.exponent
    })
}

/// ln K_v(x).
#[inline(always)]
pub fn log_k<F: Real>(v: F, x: F) -> F {
    at_edges(
        magnitude(v),
        x,
        #[inline(always)]
        |v, x| unscaled(log_second_kind(v, x)),
        #[inline(always)]
        |v, x| x.lead().eq(INF).choose(v.lead().is_finite().keep(x.tangent(-INF, -1.0)), pole(x, 1.0.into())),
    )
}

/// Perron's fraction (Gautschi and Slavik, Math. Comp. 32, 1978):
/// x / (2v + x - (2v + 1) x / (2v + 1 + 2x - (2v + 3) x / (2v + 2 + 2x - ..))).
#[inline(always)]
fn perron<F: Real>(v: F, x: F) -> F {
    outlined!([v, x] => {
        let unit = (-binade(v.lead().max(x.lead()).max(1.0))).power_of_two();
        let (twice, x) = (v.scaled(unit * 2.0), x.scaled(unit));
        let base = twice + x.scaled(2.0);
        let (rough_twice, rough_x, rough_base) = (twice.rough(), x.rough(), base.rough());
        let tail = fraction(MOST_PERRON_TERMS, F::TOLERANCE, rough_base + unit * 2.0, #[inline(always)] |k| {
            [-(rough_twice + k.fma(2.0, 3.0) * unit) * rough_x, rough_base + (k + 2.0) * unit]
        });
        let second = base + unit - (twice + unit * 3.0) * x / F::refined(tail);
        // The first level is cleared of its fraction, since x cancels there.
        let rest = second - twice - unit;
        x / (twice + x * (rest / second))
    })
}

/// I_v(x) / I_(v-1)(x), for v ≥ 0.
#[inline(always)]
pub fn ratio<F: Real>(v: F, x: F) -> F {
    let y = at_edges(
        v.lead().ge(0.0).keep(v),
        x.abs(),
        #[inline(always)]
        |v, x| {
            let y = perron(v, x);
            if const { F::DERIVATIVES == 0 } {
                return unscaled(y);
            }
            // This is tanh x, whose slope falls exponentially.
            unscaled(patch!(y, v.lead().eq(0.5) & is_constant(v) & x.lead().gt(1.0), {
                let decay = x.scaled(-2.0).exp();
                -(decay / (decay + 1.0)).scaled(2.0) + 1.0
            }))
        },
        #[inline(always)]
        |v, x| {
            let (order, at) = (v.lead(), x.lead());
            let linear = order.eq(INF).choose(x.tangent(0.0, 0.0), (x / v).scaled(0.5));
            let near = order.eq(0.0).choose(pole(x, 1.0.into()), linear);
            at.eq(INF).choose(order.is_finite().keep(x.tangent(1.0, 0.0)), near)
        },
    );
    y.times_sign(x.lead())
}
