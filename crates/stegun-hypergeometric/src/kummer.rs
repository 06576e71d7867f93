//! Kummer's function M, or 1F1.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::recurrence;
use crate::series::*;

/// From this modulus the expansions at infinity can reach one word.
pub const EXPANSION_FROM: f64 = 38.0;

/// M(a, c, z).
#[inline(always)]
pub fn hyp1f1<R: Real, Z: Argument<R>>(a: R, c: R, z: Z) -> Scaled<Z> {
    outlined!([a, c, z] => {
        let ((z, is_infinite), degree) = (finite(z), degree(a));
        let is_polynomial = degree.lt(INF);
        let is_singular = is_pole(c) & !(degree.le(c.size()) & degree.gt(0.0));
        let is_regular = (a.size() + c.size()).is_finite() & z.size().is_finite() & !is_singular;
        // Kummer's transformation (DLMF 13.2.39) makes the late terms positive.
        let is_short = (z.size() * (a.size() + 1.0)).lt(c.lead());
        let reflects = z.abscissa().lt(0.0) & !is_polynomial & !is_short;
        let (upper, w) = reflects.choose((c - a, -z), (a, z));
        let shift = reflects.choose(z, 0.0.into());

        let mut best = Estimate::wanted(is_regular);
        let is_far = z.modulus().gt(EXPANSION_FROM) & !is_polynomial & !is_short;
        attempt!(best, is_far, [upper, c, w, shift] => expansion(upper, c, w, shift));
        attempt!(best, is_regular, [upper, c, w] => {
            let (w, tamed_by) = is_polynomial.choose(tamed(w, is_moderate(c)), (w, 0.0.into()));
            let mut sum = kummer_series(upper, c).sum(w);
            sum.value.exponent = degree.min(R::Lanes::MAX).fma(tamed_by, sum.value.exponent);
            patch!(sum, reflects, sum.times(shift.quick_exponential()))
        });
        attempt!(best, is_regular, [upper, c, w, shift] => after_cancellation(upper, c, w).times(shift.exponential()));
        attempt!(best, reflects, [a, c, z] => kummer_series(a, c).sum(z));

        let mut value = best.settled();
        let growth = (z.abscissa().gt(0.0) | a.lead().lt(0.0)).select(BEYOND_RANGE, -BEYOND_RANGE);
        value.exponent = value.exponent + (is_infinite & degree.gt(0.0)).select(growth, 0.0);
        patch!(value, !is_regular, {
            let is_finite = a.lead().is_finite() & z.size().is_finite();
            let pole = (is_singular & c.lead().is_finite()).keep(infinity(1.0.into(), a + c + z.complex().re));
            is_finite.keep((c.lead().eq(INF) & !is_infinite).choose(unscaled(1.0.into()), pole))
        })
    })
}

/// M(a, c, w) e^`shift` for a large w in the right half-plane (DLMF 13.7.2).
#[inline(always)]
fn expansion<R: Real, Z: Argument<R>>(a: R, c: R, w: Z, shift: Z) -> Estimate<Z> {
    outlined!([a, c, w, shift] => {
        let (rest, small) = (c - a, w.recip());
        let (first, second) = (divergent_series(rest, -a + 1.0).sum(small), divergent_series(a, -rest + 1.0).sum(-small));
        // Gamma functions cost more than the series that failed.
        patch!(Estimate::wanted(w.size().gt(0.0)), (first.doubt + second.doubt).lt(1.0), {
            let turn = Z::nearest(Complex::half_turns(a.times_sign(w.side())));
            let rising = first.times(((w + shift).exponential() * power(w, -rest)).times(rgamma(a)));
            let falling = second.times((shift.exponential() * power(w, -a) * turn).times(rgamma(rest)));
            let waves = w.complex().im.size().gt((a.size() + c.size()) * 2.0).select(1.0, 0.0);
            let sum = rising.superposed(falling, (a.size() + c.size()) * FACTOR_ROUNDING, waves);
            sum.times_real(rgamma(c).recip())
        })
    })
}

/// M(a, c, z) where its series cancels.
#[inline(always)]
fn after_cancellation<R: Real, Z: Argument<R>>(a: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, c, z] => {
        let (degree, is_given) = (degree(a), z.size().is_finite());
        let mut best = Estimate::wanted(is_given);
        attempt!(best, degree.lt(INF), [c, z, degree] => {
            let divisor = rising(c, degree).normalised().recip();
            recurrence::laguerre(c - 1.0, z).checked(degree).times_real(divisor)
        });
        attempt!(best, is_given, [a, c, z] => kummer_series(a, c).stepped(z));
        best
    })
}

/// A key by the method and the length of the series.
#[inline(always)]
pub fn region<R: Real>(a: R, c: R, x: R::Lanes, size: R::Lanes) -> R::Lanes {
    let upper = x.lt(0.0).select(c.lead() - a.lead(), a.lead());
    let peak = (size - c.lead()).max(0.0) + (size * upper.abs() / (c.size() + size + 1.0)).min(size * 4.0);
    let length = size.gt(EXPANSION_FROM).select(63.0, (peak + size.sqrt() * 3.0 + 4.0).min(62.0));
    let degree = degree(a).min(x.lt(0.0).select(degree(c - a), INF));
    degree.lt(INF).select(degree.min(62.0) * 0.25, length)
}
