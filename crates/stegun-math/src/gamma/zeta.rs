//! The Hurwitz zeta function, the sum of (q + k)^-s over k from 0, by Euler-Maclaurin summation (DLMF 25.11.43).
//!
//! After N terms and J corrections the relative error is about ((2J + 1) / (2πeN))^(2J + 1) / π at worst.

use super::coefficients::*;
use super::scaled::Scaled;
use super::*;

/// N and J for an f32 result, and for an f64 one.
pub(super) const TERMS: [usize; 2] = [3, 7];
pub(super) const CORRECTIONS: [usize; 2] = [7, BERNOULLI_WEIGHTS.len()];
/// Products of s and 1/q with logarithms stay finite below this, and larger values change no result.
const HUGE: f64 = 1e300;

/// The Euler-Maclaurin corrections at w = 1/`inverse`, relative to w^-s, and their derivative in s.
#[inline(always)]
pub(super) fn corrections<W: Lanes>(s: W, inverse: W, count: usize) -> [W; 2] {
    // Past the limit the corrections multiply a negligible power, and might overflow.
    let rate = (s * inverse).min(64.0);
    let (mut sum, mut slope) = (W::from(BERNOULLI_WEIGHTS[count - 1]), W::from(0.0));
    for step in 1..count {
        let j = count - step;
        let (odd, even) = (inverse.fma((2 * j - 1) as f64, rate), inverse.fma((2 * j) as f64, rate));
        slope = slope.fma(odd * even, (odd + even) * inverse * sum);
        sum = sum.fma(odd * even, BERNOULLI_WEIGHTS[j - 1]);
    }
    [rate * sum, rate.fma(slope, inverse * sum)]
}

/// ζ(s + `raise`, q), or its derivative in s, for a positive finite q. `raise` is 0 or 1.
///
/// Terms are taken relative to the first, so only that one needs a precise logarithm.
#[inline(always)]
fn positive<W: Lanes, const SLOPE: bool>(s: W, raise: W, q: W) -> Scaled<W> {
    Scaled::from(outlined!([s, raise, q] => {
        let s = s.min(HUGE);
        let (power, inverse, count) = (s + raise, q.recip().min(HUGE), TERMS[1] as f64);
        let (mut sum, mut slope) = (W::from(0.0), W::from(0.0));
        for step in 1..TERMS[1] {
            let ln = ln_1p(inverse * (TERMS[1] - step) as f64).normalised();
            let term = if SLOPE { Exponential::of_any_two(ln * -power) } else { Exponential::of(ln.hi * -power) };
            sum = sum + term.value();
            slope = (-ln.hi).fma(term.value(), slope);
        }
        // The integral is q / (s - 1) times the first term, so a large q moves into the exponent.
        let is_large = q.gt(1.0);
        let unit = is_large.select(inverse, 1.0);
        let pole = (s + (raise - 1.0)).recip();
        let integral = is_large.select(inverse.fma(count, 1.0), q + count) * pole;
        let [correction, correction_slope] = corrections(power, (q + count).recip(), CORRECTIONS[1]);
        let ln = ln_1p(inverse * count).normalised();
        let (last, tail) = (Exponential::of_any_two(ln * -power).value(), (correction + 0.5).fma(unit, integral));
        let factor = last.fma(tail, sum * unit) + unit;

        let ln_q = ln_precise(q);
        let exponent = (ln_q * -Two::<W>::sum(s, raise - is_large.select(1.0, 0.0))).normalised();
        let tail_slope = (-ln.hi).fma(tail, (-integral).fma(pole, correction_slope * unit));
        let slope = -ln_q.hi.fma(factor, -last.fma(tail_slope, slope * unit));
        Scaled { exponent, factor: if SLOPE { slope } else { factor } }.words()
    }))
}

/// ζ(s + `raise`, q) for a finite q that is not a pole. Where q is negative, s is an integer.
#[inline(always)]
pub(super) fn hurwitz<W: Lanes>(s: W, raise: W, q: W) -> Scaled<W> {
    let [hi, lo, factor] = positive::<W, false>(s, raise, q).words();
    Scaled::from(patch!(
        [hi, lo, factor],
        q.lt(0.0),
        outlined!([s, raise, q] => negative(s, raise, q).words())
    ))
}

/// The terms with positive bases, and those with negative ones as the difference of two sums.
#[inline(always)]
fn negative<W: Lanes>(s: W, raise: W, q: W) -> Scaled<W> {
    let fraction = Two::<W>::ordered_sum(-q.floor(), q);
    let distance = q.floor() + 1.0 - q;
    let above = positive::<W, false>(s, raise, fraction.hi)
        .times_exp(Two::new(-(s + raise).min(HUGE) * fraction.lo / fraction.hi, 0.0));
    let (below, beyond) =
        (positive::<W, false>(s, raise, distance), positive::<W, false>(s, raise, -q + 1.0));

    let is_odd = (s * 0.5).floor().lt(s * 0.5) ^ raise.eq(1.0);
    let cancels = is_odd & distance.eq(0.5);
    let nearest = Two::select(distance.lt(0.5), below.exponent, above.exponent);
    let exponent = Two::select(cancels, beyond.exponent, nearest);
    let sign = is_odd.select(-1.0, 1.0);
    let pair = relative(below, exponent).fma(sign, relative(above, exponent));
    Scaled { exponent, factor: (-sign).fma(relative(beyond, exponent), cancels.select(0.0, pair)) }
}

#[inline(always)]
fn relative<W: Lanes>(term: Scaled<W>, exponent: Two<W>) -> W {
    let difference = (term.exponent.hi - exponent.hi) + (term.exponent.lo - exponent.lo);
    Exponential::of(difference).value() * term.factor
}

#[inline(always)]
fn is_ordinary<L: Lanes>(s: L, q: L) -> Mask<L> {
    s.gt(1.0) & q.gt(0.0) & q.le(L::MAX)
}

/// `y`, or what poles, limits and the domain make of ζ(s, q).
#[inline(always)]
fn with_limits<W: Lanes>(y: W, s: W, q: W) -> W {
    let y = (q.lt(0.0) & s.floor().lt(s)).select(NAN, q.eq(INF).select(0.0, y));
    (s.ge(1.0) & q.eq(q)).select((s.eq(1.0) | is_pole(q)).select(INF, y), NAN)
}

/// ζ(s, q).
#[inline(always)]
pub fn zeta<L: Lanes>(s: L, q: L) -> L {
    let is_rare = !(is_ordinary(s, q) & s.le(L::MAX));
    let (s, q, zero) = (s.widen(), q.widen(), L::Wide::from(0.0));
    let y = if L::DOUBLE { positive::<_, false>(s, zero, q).value() } else { coarse(s, q) };
    patch!(L::narrow(y), is_rare, {
        L::narrow(outlined!([s, q] => [with_limits(hurwitz(s, 0.0.into(), q).value(), s, q)])[0])
    })
}

/// ζ(s, q) for arguments and a result in f32's range.
#[inline(always)]
fn coarse<W: Lanes>(s: W, q: W) -> W {
    let w = q + TERMS[0] as f64;
    let both = (w * (s - 1.0)).recip();
    let tail = (w * w).fma(both, corrections(s, both * (s - 1.0), CORRECTIONS[0])[0] + 0.5);
    let mut sum = exp_coarse(ln_coarse(w) * -s) * tail;
    for k in 0..TERMS[0] {
        sum = sum + exp_coarse(ln_coarse(q + k as f64) * -s);
    }
    sum
}

/// The derivative of [`zeta`] in s. It is NaN for a negative q, where s can only be an integer.
#[inline(always)]
pub fn zeta_slope_s<L: Lanes>(s: L, q: L) -> L {
    let (s, q) = (s.widen(), q.widen());
    let y = positive::<_, true>(s, 0.0.into(), q).value();
    let y = s.eq(1.0).select(-INF, q.eq(INF).select(-0.0, q.eq(0.0).select(INF, y)));
    L::narrow((s.ge(1.0) & q.ge(0.0)).select(y, NAN))
}

/// The derivative of [`zeta`] in q, -s ζ(s + 1, q). The rounding of s + 1 would be magnified by ln q.
#[inline(always)]
pub fn zeta_slope_q<L: Lanes>(s: L, q: L) -> L {
    let (s, q) = (s.widen(), q.widen());
    let [y] = outlined!([s, q] => {
        // A larger factor changes only results that overflow or vanish, or the one at q = 1.
        let limit = 1e19;
        let y = hurwitz(s, 1.0.into(), q).times(s.min(limit)).value();
        [-with_limits((q.eq(1.0) & s.gt(limit)).select(s, y), s, q)]
    });
    L::narrow(y)
}
