//! Lanes in `fearless_simd` vectors: one of f32, or two of f64, so both widths have as many lanes and the
//! long dependency chains of f64 run in pairs.
//!
//! These types are private, and only `Target::map`, whose caller vouches for the instruction set, makes them.
#![allow(clippy::needless_range_loop, reason = "an iterator adapter that is not inlined spills every vector")]

use core::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use fearless_simd::prelude::*;

use super::{MAX_LANES, Stored};
use crate::{Bits, Element, Lanes, Mask, Table};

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
    /// Whether the `scale` and `permute` methods exist.
    #[doc(hidden)]
    const AVX512: bool = false;

    /// Loads four values at each lane's address, and gives them as four vectors.
    #[doc(hidden)]
    unsafe fn transpose_single(self, rows: &[*const f32; MAX_LANES], first: usize) -> [Self::f32s; 4];
    #[doc(hidden)]
    unsafe fn transpose_double(self, rows: &[*const f64], first: usize) -> [Self::f64s; 4];

    /// Stores a vector that will be read back lane by lane.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn spill(self, vector: Self::f32s, data: *mut Self::f32s) {
        // SAFETY: the caller's promise.
        unsafe { data.write(vector) }
    }

    /// Indexes the 128 bytes at `column` by the low bits of each lane.
    #[doc(hidden)]
    unsafe fn permute_single(self, _column: *const f32, _index: Self::f32s) -> Self::f32s {
        unreachable!()
    }
    #[doc(hidden)]
    unsafe fn permute_double(self, _column: *const f64, _index: Self::f64s) -> Self::f64s {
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
#[repr(C)]
pub(super) struct Double<S: Isa>(S::f64s, S::f64s);

#[derive(Clone, Copy)]
pub(super) struct DoubleFlags<S: Isa>(S::mask64s, S::mask64s);

/// Applies an expression to both vectors inside `Self`.
macro_rules! on_both {
    ($lanes:expr, |$a:ident| $result:expr) => {
        Self(
            {
                let $a = $lanes.0;
                $result
            },
            {
                let $a = $lanes.1;
                $result
            },
        )
    };
    ($lanes:expr, $other:expr, |$a:ident, $b:ident| $result:expr) => {
        Self(
            {
                let ($a, $b) = ($lanes.0, $other.0);
                $result
            },
            {
                let ($a, $b) = ($lanes.1, $other.1);
                $result
            },
        )
    };
}

macro_rules! flag_operator {
    ($trait:ident, $method:ident) => {
        impl<S: Isa> $trait for DoubleFlags<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                on_both!(self, other, |a, b| a.$method(b))
            }
        }
    };
}
flag_operator!(BitAnd, bitand);
flag_operator!(BitOr, bitor);
flag_operator!(BitXor, bitxor);

impl<S: Isa> Not for DoubleFlags<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        on_both!(self, |a| !a)
    }
}

operators!([S: Isa] Single<S>, on_one, on_one);
operators!([S: Isa] Double<S>, on_both, on_both);

impl<S: Isa> From<f64> for Single<S> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Single(S::f32s::splat(token(), value as f32))
    }
}

impl<S: Isa> From<f64> for Double<S> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        let half = S::f64s::splat(token(), value);
        Double(half, half)
    }
}

/// What the two widths do alike, given how to apply an expression to their vectors.
macro_rules! vector_operations {
    ($each:ident, $floats:ident, $integers:ident, $compare:ident, $scale:ident) => {
        control_flow!();
        // `to_bits` would stay a call, as `fearless_simd` does not mark it inline.
        bit_operations!(
            $each,
            $each,
            S::$floats::bitcast::<S::$integers>,
            Bytes::bitcast,
            Add::add,
            Sub::sub
        );

        #[inline(always)]
        fn sqrt(self) -> Self {
            $each!(self, |a| a.sqrt())
        }

        #[inline(always)]
        fn floor(self) -> Self {
            $each!(self, |a| a.floor())
        }

        #[inline(always)]
        fn rint(self) -> Self {
            $each!(self, |a| a.round_ties_even())
        }

        #[inline(always)]
        fn lt(self, other: impl Into<Self>) -> Mask<Self> {
            $compare!(self, other.into(), simd_lt)
        }

        #[inline(always)]
        fn le(self, other: impl Into<Self>) -> Mask<Self> {
            $compare!(self, other.into(), simd_le)
        }

        #[inline(always)]
        fn eq(self, other: impl Into<Self>) -> Mask<Self> {
            $compare!(self, other.into(), simd_eq)
        }

        #[inline(always)]
        fn min(self, limit: impl Into<Self>) -> Self {
            let limit = limit.into();
            if S::ORDERED_MIN {
                $each!(limit, self, |a, b| a.min(b))
            } else {
                limit.lt(self).select(limit, self)
            }
        }

        #[inline(always)]
        fn max(self, limit: impl Into<Self>) -> Self {
            let limit = limit.into();
            if S::ORDERED_MIN {
                $each!(limit, self, |a, b| a.max(b))
            } else {
                self.lt(limit).select(limit, self)
            }
        }

        #[inline(always)]
        fn scale(self, exponent: Self) -> Self {
            if S::AVX512 {
                $each!(self, exponent, |a, b| token::<S>().$scale(a, b))
            } else {
                crate::lanes::scale_in_steps(self, exponent)
            }
        }
    };
}

macro_rules! compare_one {
    ($a:expr, $b:expr, $test:ident) => {
        Mask($a.0.$test($b.0))
    };
}

macro_rules! compare_both {
    ($a:expr, $b:expr, $test:ident) => {{
        let b = $b;
        Mask(DoubleFlags($a.0.$test(b.0), $a.1.$test(b.1)))
    }};
}

/// The address of each lane's row. `I` is the unsigned integer of the lanes' width.
#[inline(always)]
fn row_addresses<S: Isa, L: Stored, I: Copy + Into<u64>, T, const ROWS: usize, const COLUMNS: usize>(
    table: *const T,
    index: Bits<L>,
) -> [*const T; MAX_LANES] {
    let mut indices = [S::f32s::splat(token(), 0.0); 2];
    let mut rows = [table; MAX_LANES];
    let row = index & (ROWS as u64 - 1);
    // Scaling by the power of two in the row's length is cheaper in the vector than lane by lane.
    let shift = COLUMNS.trailing_zeros();
    // SAFETY: the buffer holds the most lanes of any target, and the index is in range.
    unsafe {
        let offsets = (row << shift).float();
        for part in 0..L::BYTES / size_of::<S::f32s>() {
            token::<S>()
                .spill((&raw const offsets).cast::<S::f32s>().add(part).read(), &raw mut indices[part]);
        }
        for lane in 0..L::COUNT {
            // A volatile read stays a load, which is cheaper than extracting the lane from its register.
            let offset = indices.as_ptr().cast::<I>().add(lane).read_volatile().into() as usize;
            rows[lane] = table.add(offset * (COLUMNS >> shift));
        }
    }
    rows
}

impl<S: Isa> Lanes for Single<S> {
    type Wide = Double<S>;
    type Flags = S::mask32s;
    const DOUBLE: bool = false;

    vector_operations!(on_one, f32s, u32s, compare_one, scale_single);

    #[inline(always)]
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Single(self.0.mul_add_precise(factor.into().0, addend.into().0))
    }

    #[inline(always)]
    fn select(flags: S::mask32s, yes: Self, no: Self) -> Self {
        Single(flags.select(yes.0, no.0))
    }

    #[inline(always)]
    fn from_pattern(bits: u64) -> Self {
        Single(S::f32s::splat(token(), f32::from_bits(bits as u32)))
    }

    #[inline(always)]
    fn widen(self) -> Double<S> {
        let (low, high) = self.0.widen();
        Double(low, high)
    }

    #[inline(always)]
    fn narrow(wide: Double<S>) -> Self {
        Single(wide.0.narrow(wide.1))
    }

    #[inline(always)]
    fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &'static Table<T, ROWS, COLUMNS>,
        index: Bits<Self>,
    ) -> [Self; COLUMNS] {
        assert!(!T::DOUBLE);
        let (isa, mut result) = (token::<S>(), [index.float(); COLUMNS]);
        if const { S::AVX512 && ROWS <= 32 } {
            for column in 0..COLUMNS {
                let entries = (&raw const table.columns[column]).cast();
                // SAFETY: a column has 32 entries.
                result[column].0 = unsafe { isa.permute_single(entries, index.float().0) };
            }
        } else {
            let rows = row_addresses::<S, Self, u32, f32, ROWS, COLUMNS>((&raw const *table).cast(), index);
            for block in 0..COLUMNS.div_ceil(4) {
                // SAFETY: a table has room for a load that runs past its last row.
                let columns = unsafe { isa.transpose_single(&rows, 4 * block) };
                for column in 4 * block..Ord::min(4 * block + 4, COLUMNS) {
                    result[column] = Single(columns[column % 4]);
                }
            }
        }
        result
    }
}

impl<S: Isa> Lanes for Double<S> {
    type Wide = Self;
    type Flags = DoubleFlags<S>;
    const DOUBLE: bool = true;

    vector_operations!(on_both, f64s, u64s, compare_both, scale_double);

    #[inline(always)]
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        let (factor, addend) = (factor.into(), addend.into());
        Double(self.0.mul_add_precise(factor.0, addend.0), self.1.mul_add_precise(factor.1, addend.1))
    }

    #[inline(always)]
    fn select(flags: DoubleFlags<S>, yes: Self, no: Self) -> Self {
        Double(flags.0.select(yes.0, no.0), flags.1.select(yes.1, no.1))
    }

    #[inline(always)]
    fn from_pattern(bits: u64) -> Self {
        f64::from_bits(bits).into()
    }

    #[inline(always)]
    fn widen(self) -> Self {
        self
    }

    #[inline(always)]
    fn narrow(wide: Self) -> Self {
        wide
    }

    #[inline(always)]
    fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &'static Table<T, ROWS, COLUMNS>,
        index: Bits<Self>,
    ) -> [Self; COLUMNS] {
        assert!(T::DOUBLE);
        let (isa, mut result) = (token::<S>(), [index.float(); COLUMNS]);
        if const { S::AVX512 && ROWS <= 16 } {
            for column in 0..COLUMNS {
                let entries = (&raw const table.columns[column]).cast();
                // SAFETY: a column has more than 16 entries.
                result[column] = on_both!(index.float(), |a| unsafe { isa.permute_double(entries, a) });
            }
        } else {
            let rows = row_addresses::<S, Self, u64, f64, ROWS, COLUMNS>((&raw const *table).cast(), index);
            for block in 0..COLUMNS.div_ceil(4) {
                // SAFETY: a table has room for a load that runs past its last row.
                let low = unsafe { isa.transpose_double(&rows, 4 * block) };
                // SAFETY: as above.
                let high = unsafe { isa.transpose_double(&rows[Self::COUNT / 2..], 4 * block) };
                for column in 4 * block..Ord::min(4 * block + 4, COLUMNS) {
                    result[column] = Double(low[column % 4], high[column % 4]);
                }
            }
        }
        result
    }
}

macro_rules! stored {
    ($lanes:ident, |$flags:ident| $merged:expr) => {
        impl<S: Isa> Stored for $lanes<S> {
            const COUNT: usize = size_of::<S::f32s>() / 4;

            #[inline(always)]
            unsafe fn load(data: *const u8) -> Self {
                // SAFETY: the caller's promise; a vector is laid out as its elements.
                unsafe { data.cast::<Self>().read_unaligned() }
            }

            #[inline(always)]
            unsafe fn store(self, data: *mut u8) {
                // SAFETY: as for `load`.
                unsafe { data.cast::<Self>().write_unaligned(self) }
            }

            #[inline(always)]
            fn any($flags: Self::Flags) -> bool {
                $merged.any_true()
            }

            #[inline(always)]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                token::<S>().vectorize(body)
            }
        }
    };
}
stored!(Single, |flags| flags);
stored!(Double, |flags| flags.0 | flags.1);
