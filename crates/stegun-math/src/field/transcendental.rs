//! The elementary functions of two-word numbers, by short Taylor series after a reduction.

use core::f64::consts::LOG2_E;

use super::coefficients::*;
use super::*;
use crate::families::elementary::arctan2;

/// The rows of `EXP_STEPS`.
const STEPS: f64 = 128.0;
/// Past this, the count of steps would not fit a word.
const EXP_LIMIT: f64 = 1e12;

/// A series in which each coefficient outweighs all that follow it, which spares the sums their ordering.
#[inline(always)]
fn dominated<W: Lanes, const HEAD: usize, const TAIL: usize>(
    series: &Series<HEAD, TAIL>,
    x: Fine<W>,
) -> Fine<W> {
    let mut sum = Two::new(polynomial(x.hi, &series.tail), 0.0);
    for index in (0..HEAD).rev() {
        let ([hi, lo], product) = (series.head[index], sum * x.two());
        let head = Two::<W>::ordered_sum(hi, product.hi);
        sum = Two { hi: head.hi, lo: product.lo + (head.lo + lo) };
    }
    Fine::as_is(sum)
}

/// e^x as 2^exponent (step + rest), where the step is 1 for an x near 0.
#[inline(always)]
fn exp_parts<W: Lanes>(x: Fine<W>) -> (W, Fine<W>, Fine<W>) {
    outlined!([x] => {
        let [first, second, third] = LN_2.0;
        let (hi, lo) = (x.hi.min(EXP_LIMIT).max(-EXP_LIMIT), x.hi.abs().lt(EXP_LIMIT).select(x.lo, 0.0));
        let rounded = hi.fma(STEPS * LOG2_E, W::ROUNDER);
        let count = (rounded - W::ROUNDER) * (1.0 / STEPS);
        let middle = Two::product(count, -second);
        let r = Two::<W>::sum(count.fma(-first, hi), lo) + Two { hi: middle.hi, lo: count.fma(-third, middle.lo) };
        let r = Fine::from_two(r);
        let [hi, lo] = W::row(&EXP_STEPS, rounded.bits());
        let step = Fine { hi, lo };
        (count.floor(), step, dominated(&EXPM1_OVER_X, r) * r * step)
    })
}

#[inline(always)]
pub(super) fn exponential<W: Lanes>(x: Fine<W>) -> Scaled<Fine<W>> {
    let (exponent, step, rest) = exp_parts(x);
    Scaled { factor: step + rest, exponent }
}

#[inline(always)]
pub(super) fn exp_m1<W: Lanes>(x: Fine<W>) -> Fine<W> {
    outlined!([x] => {
        let (exponent, step, rest) = exp_parts(x);
        let power = exponent.min(1023.0).max(-1022.0).power_of_two();
        let y = (step.scaled(power) - 1.0) + rest.scaled(power);
        exponent.gt(1023.0).choose(Fine::from(INF), y)
    })
}

#[inline(always)]
fn ln_from<W: Lanes>(base: Two<W>, r: Fine<W>) -> Fine<W> {
    outlined!([base, r] => Fine::as_is(Two::sum(base.hi, base.lo)) + dominated(&LN_1P_OVER_X, r) * r)
}

#[inline(always)]
pub(super) fn ln<W: Lanes>(x: Fine<W>) -> Fine<W> {
    outlined!([x] => {
        let [base, r] = ln_reduced(x.two());
        ln_from(base, Fine::as_is(r))
    })
}

#[inline(always)]
pub(super) fn ln_1p<W: Lanes>(x: Fine<W>) -> Fine<W> {
    outlined!([x] => {
        let [base, r] = ln_reduced((x + 1.0).two());
        let (base, r) = x.size().lt(1.0 / STEPS).choose((Two::new(0.0, 0.0), x), (base, Fine::as_is(r)));
        ln_from(base, r)
    })
}

/// An angle of any size, whose low word may itself hold many turns.
#[inline(always)]
fn radians<W: Lanes>(x: Fine<W>) -> (Bits<W>, Fine<W>) {
    let (quarters, rest) = outlined!([x] => {
        let high = Angle::radians(x.hi);
        let (quarters, rest) = (high.quarters, Fine::from_two(high.rest));
        patch!((quarters.float(), rest + x.lo), x.lo.abs().gt(1e-3), {
            let low = Angle::radians(x.lo);
            let sum = rest + Fine::from_two(low.rest);
            let carry = Angle::near(sum.hi);
            ((quarters + low.quarters + carry.quarters).float(), Fine::from_two(carry.rest) + sum.lo)
        })
    });
    (quarters.bits(), rest)
}

#[inline(always)]
fn turned<W: Lanes>(quarters: Bits<W>, [sin, cos]: [Fine<W>; 2]) -> [Fine<W>; 2] {
    let [sin, cos] = quarters.has_bit(0).choose([cos, sin], [sin, cos]);
    [sin.times_sign(quarters.bit_as_sign(1)), cos.times_sign((quarters + 1).bit_as_sign(1))]
}

#[inline(always)]
fn of_angle<W: Lanes>(quarters: Bits<W>, rest: Fine<W>) -> [Fine<W>; 2] {
    let quarters = quarters.float();
    outlined!([quarters, rest] => {
        let sin = dominated(&SIN_OVER_X, rest.square()) * rest;
        turned(quarters.bits(), [sin, (-sin.square() + 1.0).sqrt()])
    })
}

#[inline(always)]
pub(super) fn sin_cos<W: Lanes>(x: Fine<W>) -> [Fine<W>; 2] {
    let (quarters, rest) = radians(x);
    of_angle(quarters, rest)
}

#[inline(always)]
pub(super) fn quick_sin_cos<W: Lanes>(x: Fine<W>) -> [Fine<W>; 2] {
    outlined!([x] => {
        let (quarters, rest) = radians(x);
        let [sin, cos] = Angle { quarters, rest: rest.two() }.of_rest();
        turned(quarters, [Fine::from_two(sin), Fine::from_two(cos)])
    })
}

#[inline(always)]
pub(super) fn sin_cos_pi<W: Lanes>(x: Fine<W>) -> [Fine<W>; 2] {
    outlined!([x] => {
        let turn = Two::<W>::sum((x.hi * 0.5).rint().fma(-2.0, x.hi), (x.lo * 0.5).rint().fma(-2.0, x.lo));
        let rounded = turn.hi.fma(2.0, W::ROUNDER);
        let rest = Two::<W>::sum((rounded - W::ROUNDER).fma(-0.5, turn.hi), turn.lo);
        of_angle(rounded.bits(), Fine::as_is(rest) * Fine::constant(&PI))
    })
}

/// One word of the angle, corrected by the tangent of what is left.
#[inline(always)]
pub(super) fn atan2<W: Lanes>(y: Fine<W>, x: Fine<W>) -> Fine<W> {
    outlined!([y, x] => {
        let first = Fine::<W>::of(arctan2(y.hi, x.hi));
        let unit = (-binade(x.size().max(y.size()))).power_of_two();
        let (y, x, [sin, cos]) = (y.scaled(unit), x.scaled(unit), sin_cos(first));
        let along = x.hi.fma(cos.hi, y.hi * sin.hi);
        let rest = along.eq(0.0).select(-sin.hi * cos.hi, (y * cos - x * sin).hi / along);
        first.hi.eq(0.0).choose(first, first + rest)
    })
}
