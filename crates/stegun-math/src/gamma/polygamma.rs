//! The derivatives of ψ: for n from 1, (-1)^(n + 1) n! ζ(n + 1, x) (DLMF 25.11.12).

use super::coefficients::*;
use super::poisson::peak;
use super::zeta::{CORRECTIONS, TERMS, corrections, hurwitz};
use super::*;

/// The product of all the powers in [`low_order`] stays in range for an x from `TINY` to this.
const MODERATE: f64 = 3e4;
/// The greatest order that it takes.
const LOW: u32 = 7;

/// The nth derivative of ψ.
#[inline(always)]
pub fn polygamma<L: Lanes>(n: L::Wide, x: L) -> L {
    let wide = x.widen();
    let is_common = is_within(n, 2.0, LOW.into()) & n.floor().eq(n) & is_within(wide, TINY, MODERATE);
    // The order is nearly always uniform, so only one of these runs.
    let y = patch!(L::Wide::from(NAN), is_common, low_order::<L>(n, wide));
    let y = patch!(y, n.eq(1.0), digamma_slope(x).widen());
    let y = patch!(y, n.eq(0.0), digamma(x).widen());
    L::narrow(patch!(y, !(is_common | n.eq(0.0) | n.eq(1.0)), any_order(n, wide)))
}

/// The derivative of [`digamma`].
#[inline(always)]
pub fn digamma_slope<L: Lanes>(x: L) -> L {
    let is_outside = !is_within(x, TRIGAMMA.start::<L>(), TRIGAMMA.stop::<L>());
    patch!(TRIGAMMA.at(x).value(), is_outside, L::narrow(trigamma_anywhere(Two::new(x.widen(), 0.0))))
}

/// By the asymptotic series, the recurrence near 0, and reflection below it (DLMF 5.15.5, 5.15.6, 5.15.8).
#[inline(always)]
pub(super) fn trigamma_anywhere<W: Lanes>(Two { hi: x, lo }: Two<W>) -> W {
    outlined!([x, lo] => {
        let y = shifted(Two { hi: x, lo });
        let positive = patch!(TRIGAMMA.double.at_two(y).value(), y.hi.gt(LARGE), {
            let inverse = y.hi.recip();
            let series = (inverse * inverse).fma(-1.0 / 30.0, 1.0 / 6.0).fma(inverse, 0.5);
            (series * inverse).fma(inverse, inverse)
        });
        [patch!(positive, x.lt(SMALL), {
            let pole = patch!(Two::recip(x), x.lt(-TINY), {
                PI.two() / reflection_angle(Two { hi: x, lo }).sin().normalised()
            });
            let sum = pole * pole + x.lt(-TINY).select(-positive, positive);
            ((is_pole(x) & lo.eq(0.0)) | (pole.hi * pole.hi).eq(INF)).select(INF, sum.value())
        })]
    })[0]
}

/// For n from 1 to `LOW`. The powers are products, and their reciprocals are summed as one fraction.
#[inline(always)]
fn low_order<L: Lanes>(n: L::Wide, x: L::Wide) -> L::Wide {
    let count = TERMS[L::DOUBLE as usize];
    // The order reached, its signed factorial, and a power of each x + k.
    let mut state = [L::Wide::from(1.0); TERMS[1] + 3];
    for k in 0..count + 1 {
        state[k + 2] = (x + k as f64) * (x + k as f64);
    }
    let [_, factorial, powers @ ..] = L::Wide::repeat(
        LOW - 1,
        state,
        #[inline(always)]
        |state| state[0].lt(n),
        #[inline(always)]
        |mut state, pass| {
            state[0] = L::Wide::count(pass) + 2.0;
            state[1] = state[1] * -state[0];
            for k in 0..count + 1 {
                state[k + 2] = state[k + 2] * (x + k as f64);
            }
            state
        },
    );
    let w = x + count as f64;
    let correction = corrections(n + 1.0, w.recip(), CORRECTIONS[L::DOUBLE as usize])[0];
    let (mut numerator, mut denominator) = (n.fma(correction + 0.5, w), n * powers[count]);
    for step in 1..count + 1 {
        numerator = numerator.fma(powers[count - step], denominator);
        denominator = denominator * powers[count - step];
    }
    numerator / denominator * factorial
}

/// For any n from 1. The factorial is n^n e^-n / `peak`(n), so it cannot overflow early.
#[inline(always)]
fn any_order<W: Lanes>(n: W, x: W) -> W {
    outlined!([n, x] => {
        let y = hurwitz(n, 1.0.into(), x).times_exp(ln_precise(n) * n - n).times(peak(n).recip()).value();
        let y = is_pole(x).select(INF, x.eq(INF).select(0.0, y));
        [is_order(n).select((n + W::ROUNDER).bits().has_bit(0).select(y, -y), NAN)]
    })[0]
}
