//! The operations that a formula may use. Each is exactly specified, so every target gives the same bits.

#[macro_use]
mod control;
mod bits;
#[macro_use]
mod bundle;
mod mask;
mod table;

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

pub use bits::Bits;
pub use bundle::Bundle;
pub use control::counted;
pub use mask::Mask;
pub use table::{Element, Table};

/// Some f32 or f64 values that go through a formula together.
///
/// An `f64` operand is a constant, rounded to the lanes' width; write it on the right (`-x + 1.0`).
/// A formula never branches on a lane's value: it selects, patches or repeats.
pub trait Lanes:
    Copy
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// As many lanes of f64.
    type Wide: Lanes<Wide = Self::Wide>;
    /// What a [`Mask`] holds.
    type Flags: Copy
        + BitAnd<Output = Self::Flags>
        + BitOr<Output = Self::Flags>
        + BitXor<Output = Self::Flags>
        + Not<Output = Self::Flags>;
    /// The number of a pass of [`Lanes::iterate`], which all lanes share.
    type Pass: Copy;

    /// Whether the lanes are f64.
    const DOUBLE: bool;
    /// Whether [`Lanes::scale`] is one instruction.
    const SCALES: bool = false;
    /// Stored bits of the significand.
    const MANTISSA_BITS: u32 = if Self::DOUBLE { 52 } else { 23 };
    /// The exponent of the last binade, which is also the bias.
    const MAX_EXPONENT: u64 = if Self::DOUBLE { 1023 } else { 127 };
    /// The gap between 1 and the next value.
    const EPSILON: f64 = if Self::DOUBLE { f64::EPSILON } else { f32::EPSILON as f64 };
    /// The least positive normal value.
    const MIN_NORMAL: f64 = if Self::DOUBLE { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE as f64 };
    /// The greatest finite value.
    const MAX: f64 = if Self::DOUBLE { f64::MAX } else { f32::MAX as f64 };
    /// Adding this to a value under a third of it rounds that to an integer, left in the sum's low bits.
    const ROUNDER: f64 = 1.5 / Self::EPSILON;

    /// `self * factor + addend`, rounded once.
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self;
    /// The correctly rounded square root.
    fn sqrt(self) -> Self;
    /// Rounds down to an integer.
    fn floor(self) -> Self;
    /// Rounds to the nearest integer, ties to even.
    fn rint(self) -> Self;

    /// `self < other`. Like every comparison it is false for NaN.
    fn lt(self, other: impl Into<Self>) -> Mask<Self>;
    /// `self <= other`.
    fn le(self, other: impl Into<Self>) -> Mask<Self>;
    /// `self == other`.
    fn eq(self, other: impl Into<Self>) -> Mask<Self>;
    /// The operation behind [`Mask::select`].
    fn select(flags: Self::Flags, yes: Self, no: Self) -> Self;

    /// Lanes with this bit pattern.
    fn from_pattern(bits: u64) -> Self;
    /// The operations behind [`Bits`], on the lanes' patterns as unsigned integers.
    fn bit_and(self, other: Self) -> Self;
    /// See [`Lanes::bit_and`].
    fn bit_or(self, other: Self) -> Self;
    /// See [`Lanes::bit_and`].
    fn bit_xor(self, other: Self) -> Self;
    /// See [`Lanes::bit_and`]. It wraps.
    fn bit_add(self, other: Self) -> Self;
    /// See [`Lanes::bit_and`]. It wraps.
    fn bit_sub(self, other: Self) -> Self;
    /// See [`Lanes::bit_and`].
    fn bit_shl(self, count: u32) -> Self;
    /// See [`Lanes::bit_and`].
    fn bit_shr(self, count: u32) -> Self;

    /// The same values as f64.
    fn widen(self) -> Self::Wide;
    /// Rounds f64 values to this width.
    fn narrow(wide: Self::Wide) -> Self;

    /// Each lane's row of a table of this width. The index is taken modulo `ROWS`.
    fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &'static Table<T, ROWS, COLUMNS>,
        index: Bits<Self>,
    ) -> [Self; COLUMNS];

    /// Replaces the masked lanes of `values` by those of `rare()`, which runs only if a lane needs it.
    /// It then sees the other lanes too, whatever they hold. Formulas use `patch!`.
    fn patch<B: Bundle<Lanes = Self>>(values: B, mask: Mask<Self>, rare: impl FnOnce() -> B) -> B;

    /// Applies `step` to each lane while it is `active`, at most `cap` times. A finished lane is frozen.
    /// Mark both closures `#[inline(always)]`. A `SHORT` step is worth a second copy, which freezes nothing
    /// and runs until a lane finishes.
    fn iterate<B: Bundle<Lanes = Self>, const SHORT: bool>(
        cap: u32,
        state: B,
        active: impl Fn(B) -> Mask<Self>,
        step: impl Fn(B, Self::Pass) -> B,
    ) -> B;
    /// The number of a pass, from 0.
    fn count(pass: Self::Pass) -> Self;
    /// `values[pass]` in every lane, or the last value once they run out.
    fn entry(values: &'static [f64], pass: Self::Pass) -> Self;

    /// `function(arguments)`, compiled once however many formulas use it. Formulas use `outlined!`.
    fn outlined<A: Bundle<Lanes = Self>, R: Bundle<Lanes = Self>>(
        arguments: A,
        function: impl Fn(A) -> R,
    ) -> R;

    /// A few operations as one function. Formulas use `together!`.
    fn together<R>(body: impl FnOnce() -> R) -> R;

    /// [`Lanes::iterate`], with a short step on bare lanes.
    #[inline(always)]
    fn repeat<const N: usize>(
        cap: u32,
        state: [Self; N],
        active: impl Fn([Self; N]) -> Mask<Self>,
        step: impl Fn([Self; N], Self::Pass) -> [Self; N],
    ) -> [Self; N] {
        Self::iterate::<_, true>(cap, state, active, step)
    }

    /// The value for this width.
    #[inline(always)]
    fn by_width<T>(single: T, double: T) -> T {
        if Self::DOUBLE { double } else { single }
    }

    /// `self > other`.
    #[inline]
    fn gt(self, other: impl Into<Self>) -> Mask<Self> {
        together!(Self, other.into().lt(self))
    }

    /// `self >= other`.
    #[inline]
    fn ge(self, other: impl Into<Self>) -> Mask<Self> {
        together!(Self, other.into().le(self))
    }

    /// The lanes that are NaN.
    #[inline]
    fn is_nan(self) -> Mask<Self> {
        together!(Self, !self.eq(self))
    }

    /// The lanes that are neither infinite nor NaN.
    #[inline]
    fn is_finite(self) -> Mask<Self> {
        together!(Self, self.abs().le(Self::MAX))
    }

    /// The lanes whose sign bit is set, as in -0.
    #[inline]
    fn is_sign_negative(self) -> Mask<Self> {
        together!(Self, Self::from(1.0).copysign(self).lt(0.0))
    }

    /// `limit` where it is below `self`, else `self`: a NaN in `self` stays, and one in `limit` is ignored.
    #[inline(always)]
    fn min(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        limit.lt(self).select(limit, self)
    }

    /// `limit` where it is above `self`, else `self`.
    #[inline(always)]
    fn max(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        self.lt(limit).select(limit, self)
    }

    /// The bit patterns.
    #[inline(always)]
    fn bits(self) -> Bits<Self> {
        Bits(self)
    }

    /// The magnitude.
    #[inline]
    fn abs(self) -> Self {
        together!(Self, (self.bits() & (Bits::<Self>::SIGN - 1)).float())
    }

    /// `self`, negated where the sign bit of `sign` is set.
    #[inline]
    fn times_sign(self, sign: Self) -> Self {
        together!(Self, (self.bits() ^ (sign.bits() & Bits::<Self>::SIGN)).float())
    }

    /// The magnitude of `self` with the sign of `sign`.
    #[inline]
    fn copysign(self, sign: Self) -> Self {
        together!(Self, self.abs().times_sign(sign))
    }

    /// Rounds toward zero.
    #[inline(always)]
    fn trunc(self) -> Self {
        self.abs().floor().times_sign(self)
    }

    /// `1 / self`.
    #[inline]
    fn recip(self) -> Self {
        together!(Self, Self::from(1.0) / self)
    }

    /// 2^`self`, for an integer in the range of normal exponents.
    #[inline]
    fn power_of_two(self) -> Self {
        together!(
            Self,
            ((self + (Self::ROUNDER + Self::MAX_EXPONENT as f64)).bits() << Self::MANTISSA_BITS).float()
        )
    }

    /// `self` times 2^`exponent`, rounded once. The exponent is a finite integer (or NaN where `self` is),
    /// and goes past twice the normal range only where `self` is within 2^±64. Zero takes -inf too.
    #[inline(always)]
    fn scale(self, exponent: Self) -> Self {
        scale_in_steps(self, exponent)
    }
}

/// [`Lanes::scale`] where no instruction does it.
#[inline(always)]
pub(crate) fn scale_in_steps<L: Lanes>(value: L, exponent: L) -> L {
    scale_either(value, value, exponent)
}

/// [`Lanes::scale`] of `extreme`, which is `value` wherever 2^`exponent` is normal. So unless an instruction
/// scales, what makes `extreme` is off the main path.
#[inline(always)]
pub(crate) fn scale_either<L: Lanes>(value: L, extreme: L, exponent: L) -> L {
    if L::SCALES {
        return extreme.scale(exponent);
    }
    let limit = (L::MAX_EXPONENT - 1) as f64;
    patch!(value * exponent.power_of_two(), exponent.abs().gt(limit), {
        let last = exponent.min(limit).max(-limit);
        extreme * (exponent - last).min(limit).max(-limit).power_of_two() * last.power_of_two()
    })
}
