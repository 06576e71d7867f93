//! A single lane. `libm` supplies only operations that IEEE 754 specifies exactly.

use super::Stored;
use crate::{Bits, Element, Lanes, Mask, Table};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct One<T>(T);

macro_rules! one_lane {
    ($float:ident, $unsigned:ident, $fma:ident, $sqrt:ident, $floor:ident, $rint:ident) => {
        operators!([] One<$float>, on_one, on_one);

        impl From<f64> for One<$float> {
            #[inline(always)]
            fn from(value: f64) -> Self {
                One(value as $float)
            }
        }

        impl Lanes for One<$float> {
            type Wide = One<f64>;
            type Flags = bool;
            const DOUBLE: bool = <$float as Element>::DOUBLE;

            control_flow!();
            bit_operations!($float::to_bits, $float::from_bits, $unsigned::wrapping_add, $unsigned::wrapping_sub);

            #[inline(always)]
            fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
                One(libm::$fma(self.0, factor.into().0, addend.into().0))
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                One(libm::$sqrt(self.0))
            }

            #[inline(always)]
            fn floor(self) -> Self {
                One(libm::$floor(self.0))
            }

            #[inline(always)]
            fn rint(self) -> Self {
                One(libm::$rint(self.0))
            }

            #[inline(always)]
            fn lt(self, other: impl Into<Self>) -> Mask<Self> {
                Mask(self.0 < other.into().0)
            }

            #[inline(always)]
            fn le(self, other: impl Into<Self>) -> Mask<Self> {
                Mask(self.0 <= other.into().0)
            }

            #[inline(always)]
            fn eq(self, other: impl Into<Self>) -> Mask<Self> {
                Mask(self.0 == other.into().0)
            }

            #[inline(always)]
            fn select(flags: bool, yes: Self, no: Self) -> Self {
                if flags { yes } else { no }
            }

            #[inline(always)]
            fn from_pattern(bits: u64) -> Self {
                One($float::from_bits(bits as $unsigned))
            }

            #[inline(always)]
            fn widen(self) -> One<f64> {
                One(self.0.into())
            }

            #[inline(always)]
            fn narrow(wide: One<f64>) -> Self {
                wide.0.into()
            }

            #[inline(always)]
            fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
                table: &'static Table<T, ROWS, COLUMNS>,
                index: Bits<Self>,
            ) -> [Self; COLUMNS] {
                table.row(index.float().0.to_bits() as usize).map(|value| Self::from(value.into()))
            }
        }

        impl Stored for One<$float> {
            const COUNT: usize = 1;

            #[inline(always)]
            fn any(flags: bool) -> bool {
                flags
            }

            #[inline(always)]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }
    };
}
one_lane!(f32, u32, fmaf, sqrtf, floorf, roundevenf);
one_lane!(f64, u64, fma, sqrt, floor, roundeven);
