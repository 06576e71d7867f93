//! Numbers that may be far outside the range of floats.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::*;

/// The exponents whose powers of two, and their reciprocals, are normal.
const LIMIT: f64 = 1022.0;

/// The exponent of a magnitude, within ±1022.
#[inline]
pub fn binade<W: Lanes>(size: W) -> W {
    together!(
        W,
        ((size.abs().bits() >> W::MANTISSA_BITS).value() - W::MAX_EXPONENT as f64).min(LIMIT).max(-LIMIT)
    )
}

/// `factor` times 2^`exponent`. Products and quotients do not renormalise, so they suit factors near 1.
#[derive(Clone, Copy)]
pub struct Scaled<F: Field> {
    pub factor: F,
    pub exponent: F::Lanes,
}

bundle!([F: Field] Scaled<F>, F::Lanes { factor, exponent });

impl<F: Field> Scaled<F> {
    /// A finite number, with its factor near 1.
    #[inline(always)]
    pub fn of(x: F) -> Self {
        Scaled { factor: x, exponent: 0.0.into() }.normalised()
    }

    /// The same number with its factor near 1. A zero counts by its derivatives.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        let size = self.factor.size().eq(0.0).select(self.factor.reach(), self.factor.size());
        let shift = size.eq(0.0).select(0.0, binade(size));
        Scaled { factor: self.factor.scaled((-shift).power_of_two()), exponent: self.exponent + shift }
    }

    /// The number, which may overflow or underflow.
    #[inline(always)]
    pub fn value(self) -> F {
        let last = self.exponent.min(LIMIT).max(-LIMIT);
        let (factor, rest) = (self.factor, self.exponent - last);
        let factor = patch!(factor, rest.abs().gt(0.0), {
            let half = (rest * 0.5).floor();
            let [first, second] = [half.min(LIMIT).max(-LIMIT), (rest - half).min(LIMIT).max(-LIMIT)];
            factor.scaled(first.power_of_two()).scaled(second.power_of_two())
        });
        factor.scaled(last.power_of_two())
    }

    /// The principal logarithm.
    #[inline(always)]
    pub fn ln(self) -> F {
        self.factor.ln().plus(F::Real::constant(&LN_2) * self.exponent)
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        Scaled { factor: self.factor.recip(), exponent: -self.exponent }
    }

    /// The product with a real number of the same kind.
    #[inline(always)]
    pub fn times(self, other: Scaled<F::Real>) -> Self {
        Scaled { factor: self.factor.times(other.factor), exponent: self.exponent + other.exponent }
    }
}

impl<F: Field> Neg for Scaled<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Scaled { factor: -self.factor, exponent: self.exponent }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident: $other:ty| $result:expr) => {
        impl<F: Field> $trait<$other> for Scaled<F> {
            type Output = Self;
            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                $result
            }
        }
    };
}
operator!(Mul, mul, |a, b: F| Scaled { factor: a.factor * b, exponent: a.exponent });
operator!(Div, div, |a, b: F| Scaled { factor: a.factor / b, exponent: a.exponent });
operator!(Mul, mul, |a, b: Scaled<F>| Scaled {
    factor: a.factor * b.factor,
    exponent: a.exponent + b.exponent
});
operator!(Div, div, |a, b: Scaled<F>| Scaled {
    factor: a.factor / b.factor,
    exponent: a.exponent - b.exponent
});
operator!(Sub, sub, |a, b: Scaled<F>| a + -b);
operator!(Add, add, |a, b: Scaled<F>| outlined!([a, b] => {
    let (a, b) = (a.normalised(), b.normalised());
    let keeps_first = b.factor.reach().eq(0.0) | (a.exponent.ge(b.exponent) & !a.factor.reach().eq(0.0));
    let (large, small) = keeps_first.choose((a, b), (b, a));
    let shift = (small.exponent - large.exponent).min(0.0).max(-LIMIT - 1.0);
    Scaled { factor: large.factor + small.factor.scaled(shift.power_of_two()), exponent: large.exponent }
}));
