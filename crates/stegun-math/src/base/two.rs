//! Two-word arithmetic (Dekker 1971; Joldes, Muller and Popescu 2017). An infinite word makes the other NaN.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Lanes, Mask};

/// The unevaluated sum `hi + lo`.
///
/// Operators do not renormalise, so after cancellation `lo` need not be small. Products, quotients and
/// functions of a `Two` treat `lo` to first order: give them [`Two::normalised`] values.
#[derive(Clone, Copy)]
pub struct Two<L> {
    pub hi: L,
    pub lo: L,
}

impl<L: Lanes> Two<L> {
    #[inline(always)]
    pub fn new(hi: impl Into<L>, lo: impl Into<L>) -> Self {
        Two { hi: hi.into(), lo: lo.into() }
    }

    /// `a + b`, exactly.
    #[inline]
    pub fn sum(a: impl Into<L>, b: impl Into<L>) -> Self {
        together!(L, {
            let (a, b) = (a.into(), b.into());
            let hi = a + b;
            let b_part = hi - a;
            Two { hi, lo: (a - (hi - b_part)) + (b - b_part) }
        })
    }

    /// `a + b`, exactly if `a` is a multiple of `b`'s last place, as it is when |a| >= |b| or a = 0.
    #[inline]
    pub fn ordered_sum(a: impl Into<L>, b: impl Into<L>) -> Self {
        together!(L, {
            let (a, b) = (a.into(), b.into());
            let hi = a + b;
            Two { hi, lo: (a - hi) + b }
        })
    }

    /// `a * b`, exactly unless it underflows.
    #[inline]
    pub fn product(a: L, b: impl Into<L>) -> Self {
        together!(L, {
            let b = b.into();
            let hi = a * b;
            Two { hi, lo: a.fma(b, -hi) }
        })
    }

    /// `1 / x`.
    #[inline]
    pub fn recip(x: L) -> Self {
        together!(L, {
            let hi = x.recip();
            Two { hi, lo: (-hi).fma(x, 1.0) * hi }
        })
    }

    /// `1 / √x` for a positive normal x, and 0 for an infinite one.
    #[inline(always)]
    pub fn rsqrt(x: L) -> Self {
        let hi = x.sqrt().recip();
        let root = Two::product(x.min(L::MAX), hi);
        Two { hi, lo: (-root.lo).fma(hi, (-root.hi).fma(hi, 1.0)) * (hi * 0.5) }
    }

    /// Rounds f64 lanes to this width's two words.
    #[inline(always)]
    pub fn narrow(wide: Two<L::Wide>) -> Self {
        let hi = L::narrow(wide.hi);
        Two { hi, lo: L::narrow(if L::DOUBLE { wide.lo } else { (wide.hi - hi.widen()) + wide.lo }) }
    }

    #[inline]
    pub fn select(mask: Mask<L>, yes: Self, no: Self) -> Self {
        together!(L, Two { hi: mask.select(yes.hi, no.hi), lo: mask.select(yes.lo, no.lo) })
    }

    /// The sum, rounded.
    #[inline(always)]
    pub fn value(self) -> L {
        self.hi + self.lo
    }

    /// The sum, or the high word alone where that is infinite and so has spoilt the low word.
    #[inline]
    pub fn value_or_high(self) -> L {
        together!(L, self.hi.is_finite().select(self.value(), self.hi))
    }

    #[inline(always)]
    pub fn words(self) -> [L; 2] {
        [self.hi, self.lo]
    }

    /// The same sum with `lo` under half a place of `hi`.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        Two::ordered_sum(self.hi, self.lo)
    }

    /// The product with `factor`, rounded. It needs no normalising.
    #[inline(always)]
    pub fn times(self, factor: L) -> L {
        self.hi.fma(factor, self.lo * factor)
    }

    /// Each word times `factor`, which is exact for a power of two.
    #[inline]
    pub fn scaled(self, factor: impl Into<L>) -> Self {
        together!(L, {
            let factor = factor.into();
            Two { hi: self.hi * factor, lo: self.lo * factor }
        })
    }

    #[inline]
    pub fn times_sign(self, sign: L) -> Self {
        together!(L, Two { hi: self.hi.times_sign(sign), lo: self.lo.times_sign(sign) })
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let hi = self.hi.sqrt();
        Two { hi, lo: ((-hi).fma(hi, self.hi) + self.lo) / (hi + hi).max(L::MIN_NORMAL) }
    }
}

bundle!([L: Lanes] Two<L>, L { hi, lo });

impl<L> From<[L; 2]> for Two<L> {
    #[inline(always)]
    fn from([hi, lo]: [L; 2]) -> Self {
        Two { hi, lo }
    }
}

impl<L: Lanes> Neg for Two<L> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        together!(L, Two { hi: -self.hi, lo: -self.lo })
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident: $other:ty| $result:expr) => {
        impl<L: Lanes> $trait<$other> for Two<L> {
            type Output = Self;
            #[inline]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: $other) -> Self {
                together!(L, {
                    let $a = self;
                    $result
                })
            }
        }
    };
}
operator!(Add, add, |a, b: L| {
    let sum = Two::<L>::sum(a.hi, b);
    Two { hi: sum.hi, lo: sum.lo + a.lo }
});
operator!(Add, add, |a, b: Two<L>| {
    let sum = Two::<L>::sum(a.hi, b.hi);
    Two { hi: sum.hi, lo: sum.lo + (a.lo + b.lo) }
});
operator!(Sub, sub, |a, b: L| a + -b);
operator!(Sub, sub, |a, b: Two<L>| a + -b);
operator!(Mul, mul, |a, b: L| {
    let product = Two::product(a.hi, b);
    Two { hi: product.hi, lo: a.lo.fma(b, product.lo) }
});
// Only the right-hand factor need be normalised.
operator!(Mul, mul, |a, b: Two<L>| {
    let product = Two::product(a.hi, b.hi);
    Two { hi: product.hi, lo: a.lo.fma(b.hi, a.hi.fma(b.lo, product.lo)) }
});
// One division serves both words, so the divisor's reciprocal must be normal.
operator!(Div, div, |a, b: L| {
    let inverse = b.recip();
    let hi = a.hi * inverse;
    Two { hi, lo: ((-hi).fma(b, a.hi) + a.lo) * inverse }
});
operator!(Div, div, |a, b: Two<L>| {
    let inverse = b.hi.recip();
    let hi = a.hi * inverse;
    Two { hi, lo: (-hi).fma(b.lo, (-hi).fma(b.hi, a.hi) + a.lo) * inverse }
});
