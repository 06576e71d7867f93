//! Angles reduced by quarter turns, and their sines and cosines in two words.

use core::f64::consts::FRAC_2_PI;

use super::Two;
use super::coefficients::{COS_TAIL, HALF_PI, PI, SIN_TAIL, TWO_OVER_PI_ROWS};
use crate::{Bits, Lanes, Table};

/// `quarters` quarter turns plus `rest`, which is within about π/4 of 0.
#[derive(Clone, Copy)]
pub struct Angle<L> {
    /// Only the two low bits count.
    pub quarters: Bits<L>,
    pub rest: Two<L>,
}

impl<L: Lanes> Angle<L> {
    /// Up to here three words of π/2 leave every remainder its full relative accuracy.
    const NEAR: f64 = if L::DOUBLE { 1e9 } else { 3e4 };

    /// x radians, for any x. An infinite x gives NaN.
    #[inline(always)]
    pub fn radians(x: L) -> Self {
        let near = Self::near(x);
        let [quarters, hi, lo] =
            patch!([near.quarters.float(), near.rest.hi, near.rest.lo], x.abs().gt(Self::NEAR), {
                let [quarters, hi, lo] = reduce_far(x.widen());
                let rest = Two::<L>::narrow(Two { hi, lo });
                [L::narrow(quarters) + L::ROUNDER, rest.hi, rest.lo]
            });
        Angle { quarters: quarters.bits(), rest: Two { hi, lo } }
    }

    /// x radians, for |x| up to 3e4 in f32 and 1e9 in f64 (Cody and Waite's reduction).
    #[inline(always)]
    pub fn near(x: L) -> Self {
        let [first, second, third] = HALF_PI.words::<L>();
        let rounded = x.fma(FRAC_2_PI, L::ROUNDER);
        let count = rounded - L::ROUNDER;
        let middle = Two::product(count, -second);
        // The first difference is exact, and lies on a coarser grid than the middle term.
        let rest = Two::<L>::ordered_sum(count.fma(-first, x), middle.hi);
        Angle {
            quarters: rounded.bits(),
            rest: Two { hi: rest.hi, lo: count.fma(-third, middle.lo) + rest.lo },
        }
    }

    /// πx radians, for any x. The reduction is exact, and an infinite x gives NaN.
    #[inline(always)]
    pub fn half_turns(x: L) -> Self {
        let within_turn = (x * 0.5).rint().fma(-2.0, x);
        let rounded = within_turn.fma(2.0, L::ROUNDER);
        Angle { quarters: rounded.bits(), rest: PI.two() * (rounded - L::ROUNDER).fma(-0.5, within_turn) }
    }

    /// This angle less an eighth of a turn and `lag` quarter turns, plus a `shift` under 0.01: the phase of
    /// a Bessel or Airy function.
    #[inline(always)]
    pub fn lagged(self, lag: u64, shift: L) -> Self {
        let eighth = HALF_PI.two::<L>().scaled(-0.5).times_sign(self.rest.hi);
        let rest = self.rest + eighth + shift;
        let borrow = self.rest.hi.bits() >> Bits::<L>::SIGN.trailing_zeros();
        Angle { quarters: self.quarters - borrow - lag, rest: Two::sum(rest.hi, rest.lo) }
    }

    /// The sine and cosine of `rest`, unnormalised and good to about a quarter of a place.
    #[inline(always)]
    pub fn of_rest(self) -> [Two<L>; 2] {
        let Two { hi, lo } = self.rest;
        let square = Two::product(hi, hi);
        let head = Two::<L>::ordered_sum(1.0, square.hi * -0.5);
        let cos_small = (-hi).fma(lo, square.lo.fma(-0.5, head.lo));
        [
            Two { hi, lo: (square.hi * hi).fma(SIN_TAIL.at(square.hi), lo * head.hi) },
            Two { hi: head.hi, lo: (square.hi * square.hi).fma(COS_TAIL.at(square.hi), cos_small) },
        ]
    }

    /// The sine, unnormalised. The sign of a zero is unspecified.
    #[inline(always)]
    pub fn sin(self) -> Two<L> {
        let [sin, cos] = self.of_rest();
        Two::select(self.quarters.has_bit(0), cos, sin).times_sign(self.quarters.bit_as_sign(1))
    }

    /// The cosine. Beside [`Angle::sin`] it shares the polynomials.
    #[inline(always)]
    pub fn cos(self) -> Two<L> {
        Angle { quarters: self.quarters + 1, rest: self.rest }.sin()
    }
}

#[inline(always)]
fn reduce_far<W: Lanes>(x: W) -> [W; 3] {
    outlined!([x] => reduce_exactly(x, &TWO_OVER_PI_ROWS))
}

/// Quarter turns modulo 4, and the two words of the remainder in radians, for any f64 (Payne and Hanek 1983).
///
/// Say that a unit of x is c quarter turns, and x = 2^(16k) y with y an integer. The part of 2^(16k) c that
/// is a multiple of 4 adds only whole turns, so row k of the table holds the rest.
#[inline(always)]
pub fn reduce_exactly<W: Lanes>(x: W, table: &'static Table<f64, 64, 4>) -> [W; 3] {
    let integral = W::from(1.0 / W::EPSILON);
    let row = (x.abs().max(integral).bits() - integral.bits()) >> (W::MANTISSA_BITS + 4);
    let y = x.is_finite().select((x.bits() - (row << (W::MANTISSA_BITS + 4))).float(), f64::NAN);
    let words = W::row(table, row);
    let (first, second, third) =
        (Two::product(y, words[0]), Two::product(y, words[1]), Two::product(y, words[2]));

    let upper = Two::<W>::sum((first.hi * 0.25).rint().fma(-4.0, first.hi), first.lo);
    let whole = Two::<W>::sum(upper.hi, second.hi);
    let count = whole.hi.rint();
    let fraction =
        Two::new(whole.hi - count, y.fma(words[3], third.lo)) + upper.lo + whole.lo + second.lo + third.hi;
    let rest = HALF_PI.two() * Two::<W>::sum(fraction.hi, fraction.lo);
    [(count * 0.25).rint().fma(-4.0, count), rest.hi, rest.lo]
}
