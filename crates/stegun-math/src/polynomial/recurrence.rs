//! Three-term recurrences, q(k + 1) = factor(k) q(k) - lag(k) q(k - 1).
//!
//! Where the polynomial's own recurrence divides by k + 1, q is k! times the polynomial. The coefficients
//! are then exact, and the one division comes last.

use super::coefficients::*;
use super::*;

/// A family of polynomials in `x`, with a parameter `alpha` that is a small multiple of 1/2.
pub(super) trait Recurrence {
    /// Whether q is k! times the polynomial.
    const FACTORIAL: bool;
    /// Whether the factor needs its low word.
    const INEXACT: bool = true;

    fn factor<W: Lanes>(k: W, x: W, alpha: W) -> Two<W>;
    fn lag<W: Lanes>(k: W, alpha: W) -> W;
}

/// The last degree in the table of factorials.
const TABULATED: f64 = 127.0;
/// From degree 2 an x this large overflows, and yet a factor made from it does not.
const HUGE: f64 = 1e200;

#[inline(always)]
fn step<R: Recurrence, W: Lanes>([k, x, alpha]: [W; 3], q: Two<W>, before: Two<W>, precise: bool) -> Two<W> {
    let (factor, lagged) = (R::factor(k, x, alpha), before * R::lag(k, alpha));
    if precise && !R::INEXACT { q * factor.hi - lagged } else { product_less(q, factor, lagged, precise) }
}

/// `scale` times the polynomial whose degree is an integer, or infinite or NaN.
#[inline(always)]
pub(super) fn evaluate<R: Recurrence, L: Lanes>(x: L, alpha: L::Wide, degree: L::Wide, scale: L::Wide) -> L {
    let x = x.widen();
    let y = direct::<R, _>(x, alpha, degree, scale, L::DOUBLE);
    let is_common = degree.ge(0.0) & degree.le(TABULATED) & (y + x).is_finite();
    L::narrow(patch!(y, !is_common, rescaled::<R, _>(x, alpha, degree, scale)))
}

/// The polynomial, or something not finite if q overflows. Each pass takes two steps, whose coefficients all
/// lanes share, and an odd degree takes its last step alone.
#[inline(always)]
fn direct<R: Recurrence, W: Lanes>(x: W, alpha: W, degree: W, scale: W, precise: bool) -> W {
    let zero = W::from(0.0);
    let [next_odd, inverse, hi, lo, before_hi, before_lo] = W::repeat(
        TABULATED as u32 / 2,
        [1.0.into(), 1.0.into(), scale, zero, zero, zero],
        #[inline(always)]
        |state| state[0].lt(degree),
        #[inline(always)]
        |[_, _, hi, lo, before_hi, before_lo], pass| {
            let (k, q) = (W::entry(&EVEN, pass), Two { hi, lo });
            let next = step::<R, W>([k, x, alpha], q, Two { hi: before_hi, lo: before_lo }, precise);
            let last = step::<R, W>([W::entry(&ODD, pass), x, alpha], next, q, precise);
            [
                W::entry(&NEXT_ODD, pass),
                W::entry(&INVERSE_EVEN_FACTORIALS, pass),
                last.hi,
                last.lo,
                next.hi,
                next.lo,
            ]
        },
    );
    let (q, before) = (Two { hi, lo }, Two { hi: before_hi, lo: before_lo });
    let [hi, lo, inverse] = patch!([hi, lo, inverse], next_odd.eq(degree), {
        let last = step::<R, W>([degree - 1.0, x, alpha], q, before, precise);
        [last.hi, last.lo, inverse / degree]
    });
    match (R::FACTORIAL, precise) {
        (true, true) => {
            (Two { hi, lo } * Two::from(W::row(&INVERSE_FACTORIALS, (degree + W::ROUNDER).bits()))).value()
        }
        (true, false) => hi * inverse,
        (false, true) => hi + lo,
        (false, false) => hi,
    }
}

/// The exponent of a magnitude, within the range whose powers of two have reciprocals.
#[inline(always)]
fn binade<W: Lanes>(magnitude: W) -> W {
    ((magnitude.bits() >> W::MANTISSA_BITS).value() - W::MAX_EXPONENT as f64).min(1000.0).max(-1000.0)
}

/// The polynomial for any arguments. Each step first moves the terms' size into a separate exponent.
#[inline(always)]
fn rescaled<R: Recurrence, W: Lanes>(x: W, alpha: W, degree: W, scale: W) -> W {
    outlined!([x, alpha, degree, scale] => {
        let kept = degree.gt(1.0).select(x.min(HUGE).max(-HUGE), x);
        let (zero, count) = (W::from(0.0), is_order(degree).select(degree, 0.0));
        let [_, exponent, hi, lo, _, _, divisor_hi, divisor_lo] = W::repeat(
            MAX_ORDER,
            [zero, zero, scale, zero, zero, zero, 1.0.into(), zero],
            #[inline(always)]
            |state| state[0].lt(count),
            #[inline(always)]
            |[k, exponent, hi, lo, before_hi, before_lo, divisor_hi, divisor_lo], _| {
                let (size, divisor_size) = (binade(hi.abs().max(before_hi.abs())), binade(divisor_hi));
                let unit = (-size).power_of_two();
                let q = Two { hi, lo }.scaled(unit);
                let next = step::<R, W>([k, kept, alpha], q, Two { hi: before_hi, lo: before_lo }.scaled(unit), true);
                let divisor = Two { hi: divisor_hi, lo: divisor_lo }.scaled((-divisor_size).power_of_two());
                let divisor = if R::FACTORIAL { divisor * (k + 1.0) } else { divisor };
                [k + 1.0, exponent + size - divisor_size, next.hi, next.lo, q.hi, q.lo, divisor.hi, divisor.lo]
            },
        );
        let y = hi.is_finite().select((Two { hi, lo } / Two { hi: divisor_hi, lo: divisor_lo }).value(), hi);
        let size = binade(y.abs());
        [with_conventions((y * (-size).power_of_two()).scale(exponent + size), x, degree)]
    })[0]
}
