//! The derivatives of ψ: for n from 1, (-1)^(n + 1) n! ζ(n + 1, x) (DLMF 25.11.12).

use super::coefficients::*;
use super::poisson::peak;
use super::zeta::{CORRECTIONS, TERMS, corrections, hurwitz};
use super::*;

/// The product of all the powers in [`low_order`] stays in range for an x from `TINY` to this.
const MODERATE: f64 = 3e4;

/// The nth derivative of ψ.
#[inline(always)]
pub fn polygamma<L: Lanes>(n: L::Wide, x: L) -> L {
    let wide = x.widen();
    let is_common = is_within(n, 1.0, 7.0) & n.floor().eq(n) & is_within(wide, TINY, MODERATE);
    let y = patch!(
        low_order::<L>(n, wide),
        !is_common,
        patch!(digamma(x).widen(), !n.eq(0.0), any_order(n, wide))
    );
    L::narrow(y)
}

/// The derivative of [`digamma`].
#[inline(always)]
pub fn digamma_slope<L: Lanes>(x: L) -> L {
    let (n, x) = (L::Wide::from(1.0), x.widen());
    L::narrow(patch!(low_order::<L>(n, x), !is_within(x, TINY, MODERATE), any_order(n, x)))
}

/// For n of three bits. The powers are products, and their reciprocals are summed as one fraction.
#[inline(always)]
fn low_order<L: Lanes>(n: L::Wide, x: L::Wide) -> L::Wide {
    let bits = (n + L::Wide::ROUNDER).bits();
    let [factorial, inverse] = L::Wide::row(&LOW_ORDERS, bits);
    let digits = [bits.has_bit(0), bits.has_bit(1), bits.has_bit(2)];
    let count = TERMS[L::DOUBLE as usize];
    let w = x + count as f64;
    let correction = corrections(n + 1.0, w.recip(), CORRECTIONS[L::DOUBLE as usize])[0];
    let (mut numerator, mut denominator) = (w.fma(inverse, correction + 0.5), power_after(w, digits));
    for step in 1..count + 1 {
        let power = power_after(x + (count - step) as f64, digits);
        numerator = numerator.fma(power, denominator);
        denominator = denominator * power;
    }
    numerator / denominator * digits[0].select(factorial, -factorial)
}

/// y^(n + 1), given the binary digits of n.
#[inline(always)]
fn power_after<W: Lanes>(y: W, digits: [Mask<W>; 3]) -> W {
    let square = y * y;
    digits[0].select(square, y) * digits[1].select(square, 1.0) * digits[2].select(square * square, 1.0)
}

/// For any n but 0. The factorial is n^n e^-n / `peak`(n), so it cannot overflow early.
#[inline(always)]
fn any_order<W: Lanes>(n: W, x: W) -> W {
    outlined!([n, x] => {
        let y = hurwitz(n, 1.0.into(), x).times_exp(ln_precise(n) * n - n).times(peak(n).recip()).value();
        let y = is_pole(x).select(INF, x.eq(INF).select(0.0, y));
        [is_order(n).select((n + W::ROUNDER).bits().has_bit(0).select(y, -y), NAN)]
    })[0]
}
