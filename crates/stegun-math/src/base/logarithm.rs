//! ln x in two words (Tang 1990). With x = 2^e m, a table gives a short c near 1/m, so that r = m c - 1 is
//! exact, and ln x = e ln 2 - ln c + ln(1 + r).

use super::coefficients::{
    LN_2_ON_GRID, LN_ROWS_DOUBLE, LN_ROWS_SINGLE, LN_TAIL, LN_TAIL_COARSE, LN_TAIL_PRECISE,
};
use super::{INF, NAN, Two, polynomial};
use crate::{Bits, Lanes};

struct Reduced<L> {
    /// e ln 2 - ln c. The high words lie on one grid, so their sum is exact.
    base: Two<L>,
    r: L,
    /// c / 2^e, which is 1/x to first order.
    inverse: L,
}

/// Reduces a positive normal x, taken times 2^(`MAX_EXPONENT` - bias).
#[inline(always)]
fn reduce<L: Lanes>(x: L, bias: L) -> Reduced<L> {
    let dropped = L::MANTISSA_BITS - L::by_width(5, 7);
    let rounded = x.bits() + (1 << (dropped - 1));
    let [c, ln_hi, ln_lo] = if L::DOUBLE {
        L::row(&LN_ROWS_DOUBLE, rounded >> dropped)
    } else {
        L::row(&LN_ROWS_SINGLE, rounded >> dropped)
    };
    let unscale = L::from(1.0).bits() - (rounded & Bits::<L>::EXPONENT);
    let e = (rounded >> L::MANTISSA_BITS).value() - bias;
    let [ln_2, ln_2_lo] = LN_2_ON_GRID[L::DOUBLE as usize];
    Reduced {
        base: Two { hi: e.fma(ln_2, ln_hi), lo: e.fma(ln_2_lo, ln_lo) },
        r: (x.bits() + unscale).float().fma(c, -1.0),
        // In the last binade the power of two wraps to a negative value.
        inverse: (unscale + Bits::<L>::ONE).float().max(0.0) * c,
    }
}

/// Reduces any x. Where ln x is infinite or NaN, so is the high word of the base, and the rest is 0.
#[inline(always)]
fn reduce_any<L: Lanes>(x: L) -> Reduced<L> {
    let bias = L::MAX_EXPONENT as f64;
    let is_rare = !(x.ge(L::MIN_NORMAL) & x.le(L::MAX));
    let [normal, bias] = patch!([x, bias.into()], is_rare, {
        let is_subnormal = x.gt(0.0) & x.lt(1.0);
        let limit = x.eq(0.0).select(INF, x.gt(0.0).select(-INF, NAN));
        [is_subnormal.select(x / L::EPSILON, 1.0), is_subnormal.select(bias + L::MANTISSA_BITS as f64, limit)]
    });
    reduce(normal, bias)
}

impl<L: Lanes> Reduced<L> {
    #[inline(always)]
    fn sum(&self, small: L) -> Two<L> {
        let head = Two::<L>::ordered_sum(self.base.hi, self.r);
        Two { hi: head.hi, lo: (self.r * self.r).fma(LN_TAIL.at(self.r), small) + head.lo }
    }
}

/// ln x for any x, unnormalised, to about a thirtieth of a place. Where `hi` is not finite it is the answer.
#[inline(always)]
pub(crate) fn ln_two<L: Lanes>(x: L) -> Two<L> {
    let reduced = reduce_any(x);
    reduced.sum(reduced.base.lo)
}

/// ln x for any x.
#[inline(always)]
pub(crate) fn ln<L: Lanes>(x: L) -> L {
    log_value(ln_two(x))
}

/// Rounds a logarithm, whose low word is small unless it is the NaN beside an infinite high word.
#[inline(always)]
pub(crate) fn log_value<L: Lanes>(y: Two<L>) -> L {
    y.hi + L::from(1.0).min(y.lo)
}

/// [`ln_two`] for a positive normal x.
#[inline(always)]
pub(crate) fn ln_normal<L: Lanes>(x: L) -> Two<L> {
    let reduced = reduce(x, (L::MAX_EXPONENT as f64).into());
    reduced.sum(reduced.base.lo)
}

/// [`ln_two`] for a normalised two-word x that is positive and normal. It keeps its relative accuracy near
/// 1, so `ln_of_two(Two::sum(1.0, x))` is ln(1 + x).
#[inline(always)]
pub(crate) fn ln_of_two<L: Lanes>(x: Two<L>) -> Two<L> {
    let reduced = reduce(x.hi, (L::MAX_EXPONENT as f64).into());
    let ratio = x.lo * reduced.inverse;
    reduced.sum((-ratio).fma(reduced.r, ratio) + reduced.base.lo)
}

/// ln x for any x in f64 lanes, normalised and good to 2^-67: enough to go into an exponent.
/// Where ln x is not finite, both words are NaN.
#[inline(always)]
pub(crate) fn ln_precise<W: Lanes>(x: W) -> Two<W> {
    let Reduced { base, r, .. } = reduce_any(x);
    let head = Two::<W>::ordered_sum(base.hi, r);
    let square = Two::product(r * -0.5, r);
    let sum = Two::<W>::ordered_sum(head.hi, square.hi);
    let small = (base.lo + head.lo) + (square.lo + sum.lo);
    Two::ordered_sum(sum.hi, (square.hi * r).fma(polynomial(r, &LN_TAIL_PRECISE), small))
}

/// ln x for a positive normal x in f64 lanes, to 2^-42: enough for a result that will be rounded to f32.
#[inline(always)]
pub(crate) fn ln_coarse<W: Lanes>(x: W) -> W {
    let Reduced { base, r, .. } = reduce(x, (W::MAX_EXPONENT as f64).into());
    (r * r).fma(polynomial(r, &LN_TAIL_COARSE), base.value() + r)
}
