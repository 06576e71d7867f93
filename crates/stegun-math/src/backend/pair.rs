//! Two sets of lanes in step. A formula is a long dependency chain, and a second one fills its stalls.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::Stored;
use super::lookup::Lookup;
use crate::{Element, Lanes, Mask, Table};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Pair<L>(pub L, pub L);

/// Applies an expression to both halves.
macro_rules! on_both {
    ($pair:expr, |$a:ident| $result:expr) => {
        on_both!($pair, $pair, |$a, _same| $result)
    };
    ($pair:expr, $other:expr, |$a:ident, $b:ident| $result:expr) => {{
        let (Pair(first, second), other) = ($pair, $other);
        Pair(
            {
                let ($a, $b) = (first, other.0);
                $result
            },
            {
                let ($a, $b) = (second, other.1);
                $result
            },
        )
    }};
}

macro_rules! flag_operators {
    ($($trait:ident $method:ident),+) => {$(
        impl<F: $trait<Output = F>> $trait for Pair<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                on_both!(self, other, |a, b| a.$method(b))
            }
        }
    )+};
}
flag_operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<F: Not<Output = F>> Not for Pair<F> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Pair(!self.0, !self.1)
    }
}

operators!([L: Lookup<Wide: Lookup>] Pair<L>, on_both, on_both);

impl<L: Lookup<Wide: Lookup>> From<f64> for Pair<L> {
    #[inline]
    fn from(value: f64) -> Self {
        together!(Self, {
            let half = L::from(value);
            Pair(half, half)
        })
    }
}

/// Methods of `Lanes` that each half does for itself.
macro_rules! by_halves {
    (
        unary: $($unary:ident),+; binary: $($binary:ident),+; limit: $($limit:ident),+;
        shift: $($shift:ident),+; compare: $($compare:ident),+;
    ) => {
        $(#[inline]
        fn $unary(self) -> Self {
            together!(Self, on_both!(self, |a| a.$unary()))
        })+
        $(#[inline]
        fn $binary(self, other: Self) -> Self {
            together!(Self, on_both!(self, other, |a, b| a.$binary(b)))
        })+
        $(#[inline]
        fn $limit(self, limit: impl Into<Self>) -> Self {
            together!(Self, on_both!(self, limit.into(), |a, b| a.$limit(b)))
        })+
        $(#[inline]
        fn $shift(self, count: u32) -> Self {
            together!(Self, on_both!(self, |a| a.$shift(count)))
        })+
        $(#[inline]
        fn $compare(self, other: impl Into<Self>) -> Mask<Self> {
            together!(Self, Mask(on_both!(self, other.into(), |a, b| a.$compare(b).0)))
        })+
    };
}

impl<L: Lookup<Wide: Lookup>> Lanes for Pair<L> {
    type Wide = Pair<L::Wide>;
    type Flags = Pair<L::Flags>;
    const DOUBLE: bool = L::DOUBLE;
    const SCALES: bool = L::SCALES;

    control_flow!();
    row_method!();
    by_halves! {
        unary: sqrt, floor, trunc, rint;
        binary: bit_and, bit_or, bit_xor, bit_add, bit_sub;
        limit: min, max;
        shift: bit_shl, bit_shr;
        compare: lt, le, eq;
    }

    #[inline]
    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        together!(Self, {
            let (factor, addend) = (factor.into(), addend.into());
            Pair(self.0.fma(factor.0, addend.0), self.1.fma(factor.1, addend.1))
        })
    }

    #[inline]
    fn select(flags: Self::Flags, yes: Self, no: Self) -> Self {
        together!(Self, Pair(L::select(flags.0, yes.0, no.0), L::select(flags.1, yes.1, no.1)))
    }

    #[inline]
    fn from_pattern(bits: u64) -> Self {
        together!(Self, Pair(L::from_pattern(bits), L::from_pattern(bits)))
    }

    #[inline]
    fn widen(self) -> Self::Wide {
        together!(Self, on_both!(self, |a| a.widen()))
    }

    #[inline]
    fn narrow(wide: Self::Wide) -> Self {
        together!(Self, on_both!(wide, |a| L::narrow(a)))
    }

    #[inline(always)]
    fn scale(self, exponent: Self) -> Self {
        if L::SCALES {
            on_both!(self, exponent, |a, b| a.scale(b))
        } else {
            crate::lanes::scale_in_steps(self, exponent)
        }
    }
}

impl<L: Lookup<Wide: Lookup>> Stored for Pair<L> {
    const COUNT: usize = 2 * L::COUNT;

    #[inline(always)]
    fn any(flags: Self::Flags) -> bool {
        L::any(flags.0 | flags.1)
    }

    #[inline(always)]
    fn enabled<R>(body: impl FnOnce() -> R) -> R {
        L::enabled(body)
    }
}

impl<L: Lookup<Wide: Lookup>> Lookup for Pair<L> {
    const PERMUTED_ROWS: usize = L::PERMUTED_ROWS;

    #[inline(always)]
    fn permuted<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &Table<T, ROWS, COLUMNS>,
        column: usize,
        index: Self,
    ) -> Self {
        on_both!(index, |a| L::permuted(table, column, a))
    }

    #[inline(always)]
    unsafe fn spill(self, data: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe {
            self.0.spill(&raw mut (*data).0);
            self.1.spill(&raw mut (*data).1);
        }
    }

    #[inline(always)]
    unsafe fn transposed(rows: &[*const u8], first: usize) -> [Self; 4] {
        // SAFETY: the caller's promise.
        let (a, b) = unsafe { (L::transposed(rows, first), L::transposed(&rows[L::COUNT..], first)) };
        [Pair(a[0], b[0]), Pair(a[1], b[1]), Pair(a[2], b[2]), Pair(a[3], b[3])]
    }
}
