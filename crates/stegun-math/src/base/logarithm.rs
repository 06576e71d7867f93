//! ln x in two words (Tang 1990). With x = 2^e m, a table gives a short c near 1/m, so that r = m c - 1 is
//! exact, and ln x = e ln 2 - ln c + ln(1 + r).

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::coefficients::{
    LN_2_ON_GRID, LN_CENTRES, LN_ODD_TAIL, LN_ROWS_DOUBLE, LN_ROWS_FINE, LN_ROWS_SINGLE, LN_TAIL,
    LN_TAIL_COARSE, LN_TAIL_PRECISE,
};
use super::{INF, NAN, Two, polynomial};
use crate::{Bits, Lanes};

struct Reduced<L> {
    /// e ln 2 - ln c. The high words lie on one grid, so their sum is exact.
    base: Two<L>,
    r: L,
    /// 2c / 2^e, which is 2/x to first order.
    twice_inverse: L,
}

/// What turns an exponent field, set in the low bits of 1 / `EPSILON`, into the exponent.
#[inline(always)]
fn bias<L: Lanes>() -> f64 {
    1.0 / L::EPSILON + L::MAX_EXPONENT as f64
}

#[inline(always)]
fn exponent<L: Lanes>(positive: Bits<L>, bias: L) -> L {
    ((positive >> L::MANTISSA_BITS) | L::from(1.0 / L::EPSILON).bits()).float() - bias
}

/// Reduces a positive normal x, taken times 2^([`bias`] - `bias`). The usual tables fit a permute; the
/// `FINE` one, for f64, leaves a smaller r.
#[inline(always)]
fn reduce<L: Lanes, const FINE: bool>(x: L, bias: L) -> Reduced<L> {
    let dropped = L::MANTISSA_BITS - if FINE { 7 } else { L::by_width(3, 4) };
    let half = 1 << (dropped - 1);
    let rounded = x.bits() + half;
    let [c, ln_hi, ln_lo] = if FINE {
        L::row(&LN_ROWS_FINE, rounded >> dropped)
    } else if L::DOUBLE {
        L::row(&LN_ROWS_DOUBLE, rounded >> dropped)
    } else {
        L::row(&LN_ROWS_SINGLE, rounded >> dropped)
    };
    let m = ((rounded & ((1 << L::MANTISSA_BITS) - 1)) | Bits::<L>::ONE) - half;
    let e = exponent(rounded, bias);
    let [ln_2, ln_2_lo] = LN_2_ON_GRID[L::DOUBLE as usize];
    Reduced {
        base: Two { hi: e.fma(ln_2, ln_hi), lo: e.fma(ln_2_lo, ln_lo) },
        r: m.float().fma(c, -1.0),
        // The complement of the exponent field is 2^(1 - e), which is 0 past the last binade.
        twice_inverse: ((rounded & Bits::<L>::EXPONENT) ^ Bits::<L>::EXPONENT).float() * c,
    }
}

/// Any x as a positive normal one, and its bias for [`reduce`]. Where ln x is infinite or NaN, so is the bias.
#[inline(always)]
fn lifted<L: Lanes>(x: L) -> [L; 2] {
    let bias = bias::<L>();
    let is_rare = !(x.ge(L::MIN_NORMAL) & x.le(L::MAX));
    patch!([x, bias.into()], is_rare, {
        let is_subnormal = x.gt(0.0) & x.lt(1.0);
        let limit = x.eq(0.0).select(INF, x.gt(0.0).select(-INF, NAN));
        [is_subnormal.select(x / L::EPSILON, 1.0), is_subnormal.select(bias + L::MANTISSA_BITS as f64, limit)]
    })
}

/// Reduces any x. Where ln x is infinite or NaN, so is the high word of the base, and the rest is 0.
#[inline(always)]
fn reduce_any<L: Lanes, const FINE: bool>(x: L) -> Reduced<L> {
    let [normal, bias] = lifted(x);
    reduce::<L, FINE>(normal, bias)
}

impl<L: Lanes> Reduced<L> {
    #[inline(always)]
    fn sum(&self, small: L) -> Two<L> {
        let head = Two::<L>::ordered_sum(self.base.hi, self.r);
        Two { hi: head.hi, lo: (self.r * self.r).fma(LN_TAIL.at(self.r), small + head.lo) }
    }
}

/// ln x for any x, unnormalised, to about a tenth of a place. Where `hi` is not finite it is the answer.
#[inline(always)]
pub fn ln_two<L: Lanes>(x: L) -> Two<L> {
    let reduced = reduce_any::<L, false>(x);
    reduced.sum(reduced.base.lo)
}

/// ln x for any x.
#[inline(always)]
pub fn ln<L: Lanes>(x: L) -> L {
    log_value(ln_two(x))
}

/// Rounds a logarithm, whose low word is small unless it is the NaN beside an infinite high word.
#[inline(always)]
pub fn log_value<L: Lanes>(y: Two<L>) -> L {
    y.hi + L::from(1.0).min(y.lo)
}

/// [`ln_two`] for a positive normal x.
#[inline(always)]
pub fn ln_normal<L: Lanes>(x: L) -> Two<L> {
    let reduced = reduce::<L, false>(x, bias::<L>().into());
    reduced.sum(reduced.base.lo)
}

/// [`ln_two`] for a normalised two-word x that is positive and normal. It keeps its relative accuracy near 1.
#[inline(always)]
pub fn ln_of_two<L: Lanes>(x: Two<L>) -> Two<L> {
    let reduced = reduce::<L, false>(x.hi, bias::<L>().into());
    reduced.sum((x.lo * reduced.twice_inverse).fma(reduced.r.fma(-0.5, 0.5), reduced.base.lo))
}

/// ln(1 + x) for a finite x above -1, unnormalised. The sum is exact until its 1 no longer matters.
#[inline(always)]
pub fn ln_1p<L: Lanes>(x: L) -> Two<L> {
    ln_of_two(Two::ordered_sum(1.0, x))
}

/// [`ln_normal`] plus a term as small as a rounding error.
#[inline(always)]
pub fn ln_plus<L: Lanes>(x: L, small: L) -> Two<L> {
    let reduced = reduce::<L, false>(x, bias::<L>().into());
    reduced.sum(reduced.base.lo + small)
}

/// ln x for any x in f64 lanes, normalised and good to 2^-67: enough to go into an exponent.
/// Where ln x is not finite, both words are NaN.
#[inline(always)]
pub fn ln_precise<W: Lanes>(x: W) -> Two<W> {
    let Reduced { base, r, .. } = reduce_any::<W, true>(x);
    let head = Two::<W>::ordered_sum(base.hi, r);
    let square = Two::product(r * -0.5, r);
    let sum = Two::<W>::ordered_sum(head.hi, square.hi);
    let small = (base.lo + head.lo) + (square.lo + sum.lo);
    Two::ordered_sum(sum.hi, (square.hi * r).fma(polynomial(r, &LN_TAIL_PRECISE), small))
}

/// As [`ln_precise`], but to 2^-65, which is all that a finite power needs. With x = 2^e m and c the nearest
/// sixteenth to m, ln(m / c) is 2 artanh(u/2) for u = 2 (m - c) / (m + c), so the table fits a permute.
#[inline(always)]
pub fn ln_for_power<W: Lanes>(x: W) -> Two<W> {
    let [x, bias] = lifted(x);
    let dropped = W::MANTISSA_BITS - 4;
    let half = 1 << (dropped - 1);
    let rounded = x.bits() + half;
    let above = (rounded & ((1 << W::MANTISSA_BITS) - 1)) | Bits::<W>::ONE;
    let centre = (above & (u64::MAX << dropped)).float();
    let gap = (above - half).float() - centre;
    let half_gap = gap * 0.5;
    let inverse = (centre + half_gap).recip();
    let u = gap * inverse;
    let u_lo = (-u).fma(half_gap, (-u).fma(centre, gap)) * inverse;

    let ([ln_hi, ln_lo], e) = (W::row(&LN_CENTRES, rounded >> dropped), exponent(rounded, bias));
    let [ln_2, ln_2_lo] = LN_2_ON_GRID[1];
    let head = Two::<W>::ordered_sum(e.fma(ln_2, ln_hi), u);
    let square = u * u;
    let tail = u.fma(polynomial(square, &LN_ODD_TAIL), u_lo * 0.25);
    Two::ordered_sum(head.hi, square.fma(tail, e.fma(ln_2_lo, ln_lo) + u_lo + head.lo))
}

/// For any normalised x in f64 lanes, a base and an r within 2^-7 of 0, such that ln x = base + ln(1 + r).
#[inline(always)]
pub(crate) fn ln_reduced<W: Lanes>(x: Two<W>) -> [Two<W>; 2] {
    let Reduced { base, r, .. } = reduce_any::<W, true>(x.hi);
    // The low word goes through the same scaling, which is (1 + r) / hi.
    let share = x.lo / x.hi;
    let share_lo = (-share).fma(x.hi, x.lo) / x.hi;
    let r = Two::<W>::sum(r, share) + share.fma(r, share_lo);
    [base, Two::sum(r.hi, r.lo)]
}

/// ln x for a positive normal x in f64 lanes, to 2^-36: enough for a result that will be rounded to f32.
/// At this precision a longer polynomial costs less than a table.
#[inline(always)]
pub fn ln_coarse<W: Lanes>(x: W) -> W {
    let least = FRAC_1_SQRT_2.to_bits();
    let shifted = x.bits() + (Bits::<W>::ONE - least);
    let r = ((shifted & ((1 << W::MANTISSA_BITS) - 1)) + least).float() - 1.0;
    (r * r).fma(polynomial(r, &LN_TAIL_COARSE), exponent(shifted, bias::<W>().into()).fma(LN_2, r))
}
