//! Lanes in one `fearless_simd` vector.
//!
//! These types are private, and only `Target::map`, whose caller vouches for the instruction set, makes them.

use core::ops::{Add, Sub};

use fearless_simd::prelude::*;

use super::Stored;
use super::lookup::Lookup;
use super::pair::Pair;
use crate::{Element, Lanes, Mask, Table};

/// A `fearless_simd` level, with the few operations that it lacks.
pub trait Isa: Simd {
    /// The proof that the processor has this level.
    ///
    /// # Safety
    /// It does have it.
    unsafe fn token() -> Self;

    /// Whether `min` and `max` give their second operand when the operands are unordered or equal.
    #[doc(hidden)]
    const ORDERED_MIN: bool = false;
    /// Whether the `scale` methods exist.
    #[doc(hidden)]
    const SCALES: bool = false;
    /// The most rows that the `permute` methods can index, for f32 and for f64.
    #[doc(hidden)]
    const PERMUTED_ROWS: [usize; 2] = [0, 0];

    /// Loads four values at each lane's address, and gives them as four vectors.
    #[doc(hidden)]
    unsafe fn transpose_single(self, rows: &[*const u8], first: usize) -> [Self::f32s; 4];
    #[doc(hidden)]
    unsafe fn transpose_double(self, rows: &[*const u8], first: usize) -> [Self::f64s; 4];

    /// Stores a vector that will be read back lane by lane.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn spill(self, vector: Self::f32s, data: *mut Self::f32s) {
        // SAFETY: the caller's promise.
        unsafe { data.write(vector) }
    }

    /// Indexes the 128 bytes at `column`, which repeat after `ROWS` values, by the low bits of each lane.
    #[doc(hidden)]
    unsafe fn permute_single<const ROWS: usize>(self, _column: *const f32, _index: Self::f32s) -> Self::f32s {
        unreachable!()
    }
    #[doc(hidden)]
    unsafe fn permute_double<const ROWS: usize>(self, _column: *const f64, _index: Self::f64s) -> Self::f64s {
        unreachable!()
    }
    #[doc(hidden)]
    fn scale_single(self, _value: Self::f32s, _exponent: Self::f32s) -> Self::f32s {
        unreachable!()
    }
    #[doc(hidden)]
    fn scale_double(self, _value: Self::f64s, _exponent: Self::f64s) -> Self::f64s {
        unreachable!()
    }
}

#[inline(always)]
fn token<S: Isa>() -> S {
    // SAFETY: see the module's documentation.
    unsafe { <S as Isa>::token() }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Single<S: Isa>(S::f32s);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Double<S: Isa>(S::f64s);

/// What the two widths do alike.
macro_rules! vector_operations {
    ($floats:ident, $integers:ident, $scale:ident, $unsigned:ty) => {
        const SCALES: bool = S::SCALES;

        control_flow!();
        row_method!();
        // `to_bits` would stay a call, as `fearless_simd` does not mark it inline.
        bit_operations!(S::$floats::bitcast::<S::$integers>, Bytes::bitcast, Add::add, Sub::sub);

        #[inline]
        fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
            together!(Self, Self(self.0.mul_add_precise(factor.into().0, addend.into().0)))
        }

        #[inline]
        fn select(flags: Self::Flags, yes: Self, no: Self) -> Self {
            together!(Self, Self(flags.select(yes.0, no.0)))
        }

        #[inline]
        fn from_pattern(bits: u64) -> Self {
            together!(Self, Self(S::$integers::splat(token(), bits as $unsigned).bitcast()))
        }

        #[inline]
        fn sqrt(self) -> Self {
            together!(Self, on_one!(self, |a| a.sqrt()))
        }

        #[inline]
        fn floor(self) -> Self {
            together!(Self, on_one!(self, |a| a.floor()))
        }

        #[inline]
        fn trunc(self) -> Self {
            together!(Self, on_one!(self, |a| a.trunc()))
        }

        #[inline]
        fn rint(self) -> Self {
            together!(Self, on_one!(self, |a| a.round_ties_even()))
        }

        #[inline]
        fn lt(self, other: impl Into<Self>) -> Mask<Self> {
            together!(Self, Mask(self.0.simd_lt(other.into().0)))
        }

        #[inline]
        fn le(self, other: impl Into<Self>) -> Mask<Self> {
            together!(Self, Mask(self.0.simd_le(other.into().0)))
        }

        #[inline]
        fn eq(self, other: impl Into<Self>) -> Mask<Self> {
            together!(Self, Mask(self.0.simd_eq(other.into().0)))
        }

        #[inline]
        fn min(self, limit: impl Into<Self>) -> Self {
            together!(Self, {
                let limit = limit.into();
                if S::ORDERED_MIN {
                    on_one!(limit, self, |a, b| a.min(b))
                } else {
                    limit.lt(self).select(limit, self)
                }
            })
        }

        #[inline]
        fn max(self, limit: impl Into<Self>) -> Self {
            together!(Self, {
                let limit = limit.into();
                if S::ORDERED_MIN {
                    on_one!(limit, self, |a, b| a.max(b))
                } else {
                    self.lt(limit).select(limit, self)
                }
            })
        }

        #[inline(always)]
        fn scale(self, exponent: Self) -> Self {
            if S::SCALES {
                Self(token::<S>().$scale(self.0, exponent.0))
            } else {
                crate::lanes::scale_in_steps(self, exponent)
            }
        }
    };
}

impl<S: Isa> Lanes for Single<S> {
    type Wide = Pair<Double<S>>;
    type Flags = S::mask32s;
    const DOUBLE: bool = false;

    vector_operations!(f32s, u32s, scale_single, u32);

    #[inline]
    fn widen(self) -> Self::Wide {
        together!(Self, {
            let (low, high) = self.0.widen();
            Pair(Double(low), Double(high))
        })
    }

    #[inline]
    fn narrow(Pair(low, high): Self::Wide) -> Self {
        together!(Self, Single(low.0.narrow(high.0)))
    }
}

impl<S: Isa> Lanes for Double<S> {
    type Wide = Self;
    type Flags = S::mask64s;
    const DOUBLE: bool = true;

    vector_operations!(f64s, u64s, scale_double, u64);

    #[inline]
    fn widen(self) -> Self {
        together!(Self, self)
    }

    #[inline]
    fn narrow(wide: Self) -> Self {
        together!(Self, wide)
    }
}

macro_rules! stored {
    ($lanes:ident, $floats:ident, $float:ty, $permute:ident, $transpose:ident) => {
        operators!([S: Isa] $lanes<S>, on_one, on_one);

        impl<S: Isa> From<f64> for $lanes<S> {
            #[inline]
            fn from(value: f64) -> Self {
                together!(Self, Self(S::$floats::splat(token(), value as $float)))
            }
        }

        impl<S: Isa> Stored for $lanes<S> {
            const COUNT: usize = size_of::<Self>() / size_of::<$float>();

            #[inline(always)]
            fn any(flags: Self::Flags) -> bool {
                flags.any_true()
            }

            #[inline(always)]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                token::<S>().vectorize(body)
            }
        }

        impl<S: Isa> Lookup for $lanes<S> {
            const PERMUTED_ROWS: usize = S::PERMUTED_ROWS[Self::DOUBLE as usize];

            #[inline(always)]
            fn permuted<T: Element, const ROWS: usize, const COLUMNS: usize>(
                table: &Table<T, ROWS, COLUMNS>,
                column: usize,
                index: Self,
            ) -> Self {
                let entries = (&raw const table.columns[column]).cast();
                // SAFETY: a column has at least 128 bytes.
                Self(unsafe { token::<S>().$permute::<ROWS>(entries, index.0) })
            }

            #[inline(always)]
            unsafe fn spill(self, data: *mut Self) {
                // SAFETY: the caller's promise; vectors of both widths have one size.
                unsafe { token::<S>().spill(self.0.bitcast(), data.cast()) }
            }

            #[inline(always)]
            unsafe fn transposed(rows: &[*const u8], first: usize) -> [Self; 4] {
                // SAFETY: the caller's promise.
                let [a, b, c, d] = unsafe { token::<S>().$transpose(rows, first) };
                [Self(a), Self(b), Self(c), Self(d)]
            }
        }
    };
}
stored!(Single, f32s, f32, permute_single, transpose_single);
stored!(Double, f64s, f64, permute_double, transpose_double);
