//! Lanes seen as unsigned integers.

use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::{Lanes, Mask};

/// The bit patterns of lanes. Arithmetic wraps, and a `u64` operand is cut to the lanes' width.
#[derive(Clone, Copy)]
pub struct Bits<L>(pub(super) L);

impl<L: Lanes> Bits<L> {
    /// The sign bit.
    pub const SIGN: u64 = if L::DOUBLE { 1 << 63 } else { 1 << 31 };
    /// The pattern of 1.0.
    pub const ONE: u64 = L::MAX_EXPONENT << L::MANTISSA_BITS;
    /// The exponent field.
    pub const EXPONENT: u64 = Self::SIGN - (1 << L::MANTISSA_BITS);

    /// The floats with these patterns.
    #[inline(always)]
    pub fn float(self) -> L {
        self.0
    }

    /// The integers as floats. They must fit the significand.
    #[inline]
    pub fn value(self) -> L {
        together!(L, {
            let unit = L::from(1.0 / L::EPSILON);
            (self | unit.bits()).float() - unit
        })
    }

    /// Bit `index`, moved to the sign, for [`Lanes::times_sign`].
    #[inline(always)]
    pub fn bit_as_sign(self, index: u32) -> L {
        (self << (Self::SIGN.trailing_zeros() - index)).float()
    }

    /// The lanes in which bit `index` is set.
    #[inline(always)]
    pub fn has_bit(self, index: u32) -> Mask<L> {
        self.bit_as_sign(index).is_sign_negative()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $raw:ident) => {
        impl<L: Lanes> $trait for Bits<L> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                together!(L, Bits(self.0.$raw(other.0)))
            }
        }

        impl<L: Lanes> $trait<u64> for Bits<L> {
            type Output = Self;
            #[inline]
            fn $method(self, other: u64) -> Self {
                together!(L, Bits(self.0.$raw(L::from_pattern(other))))
            }
        }
    };
}
operator!(BitAnd, bitand, bit_and);
operator!(BitOr, bitor, bit_or);
operator!(BitXor, bitxor, bit_xor);
operator!(Add, add, bit_add);
operator!(Sub, sub, bit_sub);

impl<L: Lanes> Shl<u32> for Bits<L> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Bits(self.0.bit_shl(count))
    }
}

impl<L: Lanes> Shr<u32> for Bits<L> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Bits(self.0.bit_shr(count))
    }
}
