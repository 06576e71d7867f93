//! e^x as a power of two times a factor near 1, so that a caller can apply the power last.

use core::f64::consts::LOG2_E;

use super::coefficients::{EXP_COARSE, EXP_ROW_TAIL, EXP_ROWS, EXP_TAIL, LN_2};
use super::{Two, polynomial};
use crate::lanes::{Lanes, scale_either};

/// 2^`exponent` e^r, where r = `reduced` + `residue` is within ln(2)/2 of 0.
#[derive(Clone, Copy)]
pub struct Exponential<L> {
    pub exponent: L,
    pub reduced: L,
    pub residue: L,
}

impl<L: Lanes> Exponential<L> {
    /// Past this, e^x times any factor within 2^±64 overflows or vanishes.
    pub const LIMIT: f64 = if L::DOUBLE { 1400.0 } else { 170.0 };

    /// e^x, for any x.
    #[inline(always)]
    pub fn of(x: L) -> Self {
        Self::within_limit(x.min(Self::LIMIT).max(-Self::LIMIT), None)
    }

    /// e^x for an x below a million in size, or NaN.
    #[inline(always)]
    pub fn of_moderate(x: L) -> Self {
        Self::within_limit(x, None)
    }

    /// e^x for a normalised x whose high word is finite and below a million in size, or NaN.
    #[inline(always)]
    pub fn of_two(x: Two<L>) -> Self {
        Self::within_limit(x.hi, Some(x.lo))
    }

    /// e^x for any normalised x. Where the high word is infinite the low word is ignored.
    #[inline(always)]
    pub fn of_any_two(x: Two<L>) -> Self {
        let lo = x.hi.abs().lt(Self::LIMIT).select(x.lo, 0.0);
        Self::within_limit(x.hi.min(Self::LIMIT).max(-Self::LIMIT), Some(lo))
    }

    #[inline(always)]
    fn within_limit(hi: L, lo: Option<L>) -> Self {
        let [ln_2, ln_2_lo, _] = LN_2.words::<L>();
        let exponent = hi.fma(LOG2_E, L::ROUNDER) - L::ROUNDER;
        let residue = match lo {
            Some(lo) => exponent.fma(-ln_2_lo, lo),
            None => exponent * -ln_2_lo,
        };
        // The first step of Cody and Waite's reduction is exact.
        Exponential { exponent, reduced: exponent.fma(-ln_2, hi), residue }
    }

    /// e^r - 1 - `reduced`.
    #[inline(always)]
    pub fn tail(self) -> L {
        let r = self.reduced + self.residue;
        (r * r).fma(EXP_TAIL.at(r), self.residue)
    }

    /// e^r, normalised and good to about a fifth of a place.
    #[inline(always)]
    pub fn factor(self) -> Two<L> {
        let head = Two::<L>::ordered_sum(1.0, self.reduced);
        Two::ordered_sum(head.hi, head.lo + self.tail())
    }

    /// The value, rounded.
    #[inline(always)]
    pub fn value(self) -> L {
        scale_small(self.reduced + self.tail() + 1.0, self.exponent)
    }

    /// The value times a finite `factor`, which need not be normalised. Nothing overflows early.
    #[inline(always)]
    pub fn times(self, factor: Two<L>) -> L {
        scale_or_vanish(self.unscaled_times(factor), self.exponent, 1.0 - Self::LIMIT * LOG2_E)
    }

    /// [`Exponential::times`], for a factor that is under 0.7 in size wherever the exponential underflows.
    #[inline(always)]
    pub fn times_fraction(self, factor: Two<L>) -> L {
        scale_or_vanish(self.unscaled_times(factor), self.exponent, least_exponent::<L>())
    }

    #[inline(always)]
    fn unscaled_times(self, factor: Two<L>) -> L {
        let growth = self.reduced + self.tail();
        factor.hi + factor.hi.fma(growth, factor.lo.fma(growth, factor.lo))
    }
}

/// The exponent of the least subnormal.
#[inline(always)]
fn least_exponent<L: Lanes>() -> f64 {
    1.0 - L::MAX_EXPONENT as f64 - f64::from(L::MANTISSA_BITS)
}

/// `y` times 2^`exponent`, which is known to vanish below `least`. Scaling a zero there spares Intel's cores a
/// microcode assist, which costs twenty exponentials.
#[inline(always)]
fn scale_or_vanish<L: Lanes>(y: L, exponent: L, least: f64) -> L {
    scale_either(y, exponent.lt(least).select(y * 0.0, y), exponent)
}

/// `y` times 2^`exponent`, for a `y` under 2 in size. Where the result must vanish it is +0, whatever `y` holds.
#[inline(always)]
pub fn scale_small<L: Lanes>(y: L, exponent: L) -> L {
    scale_either(y, exponent.lt(least_exponent::<L>() - 1.0).select(0.0, y), exponent)
}

/// e^x in f64 lanes, to 0.52 of a place, by a table of 2^(j/16). Where the high word is infinite the low is ignored.
#[inline(always)]
pub fn exp_by_table<W: Lanes>(x: Two<W>) -> W {
    let ([ln_2, ln_2_lo, _], limit) = (LN_2.0, Exponential::<W>::LIMIT);
    let (hi, lo) = (x.hi.min(limit).max(-limit), x.hi.abs().lt(limit).select(x.lo, 0.0));
    let rounded = hi.fma(LOG2_E, W::ROUNDER / 16.0);
    let exponent = rounded - W::ROUNDER / 16.0;
    let r = exponent.fma(-ln_2, hi) + exponent.fma(-ln_2_lo, lo);
    let [power, power_lo] = W::row(&EXP_ROWS, rounded.bits());
    let growth = (r * r).fma(polynomial(r, &EXP_ROW_TAIL), r);
    (power + power.fma(growth, power_lo)).scale(exponent.floor())
}

/// e^x in f64 lanes, to 2^-32: enough for a result that will be rounded to f32. It saturates at e^±700.
#[inline(always)]
pub fn exp_coarse<W: Lanes>(x: W) -> W {
    let x = x.min(700.0).max(-700.0);
    let exponent = x.fma(LOG2_E, W::ROUNDER) - W::ROUNDER;
    let r = exponent.fma(-LN_2.value(), x);
    polynomial(r, &EXP_COARSE).fma(r, 1.0) * exponent.power_of_two()
}
