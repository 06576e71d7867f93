//! A single lane. `libm` and `std` supply only operations that IEEE 754 specifies exactly.

use super::Stored;
use crate::{Bits, Element, Lanes, Mask, Table};

/// If `NATIVE`, every operation is an instruction, and only [`super::Native`] may make one on x86.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct One<T, const NATIVE: bool>(T);

/// `std`'s method if the lane is native, and otherwise `libm`'s function.
macro_rules! exact {
    ($float:ident::$method:ident or $function:ident($($argument:expr),+)) => {{
        #[cfg(feature = "std")]
        if const { NATIVE } {
            return One($float::$method($($argument),+));
        }
        One(libm::$function($($argument),+))
    }};
}

macro_rules! one_lane {
    ($float:ident, $unsigned:ident, $fma:ident, $sqrt:ident, $floor:ident, $rint:ident) => {
        operators!([const NATIVE: bool] One<$float, NATIVE>, on_one, on_one);

        impl<const NATIVE: bool> From<f64> for One<$float, NATIVE> {
            #[inline(always)]
            fn from(value: f64) -> Self {
                One(value as $float)
            }
        }

        impl<const NATIVE: bool> Lanes for One<$float, NATIVE> {
            type Wide = One<f64, NATIVE>;
            type Flags = bool;
            const DOUBLE: bool = <$float as Element>::DOUBLE;

            control_flow!();
            bit_operations!($float::to_bits, $float::from_bits, $unsigned::wrapping_add, $unsigned::wrapping_sub);

            #[inline(always)]
            fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
                exact!($float::mul_add or $fma(self.0, factor.into().0, addend.into().0))
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                exact!($float::sqrt or $sqrt(self.0))
            }

            #[inline(always)]
            fn floor(self) -> Self {
                exact!($float::floor or $floor(self.0))
            }

            #[inline(always)]
            fn rint(self) -> Self {
                exact!($float::round_ties_even or $rint(self.0))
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
            fn widen(self) -> Self::Wide {
                One(self.0.into())
            }

            #[inline(always)]
            fn narrow(wide: Self::Wide) -> Self {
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

        impl<const NATIVE: bool> Stored for One<$float, NATIVE> {
            const COUNT: usize = 1;

            #[inline(always)]
            fn any(flags: bool) -> bool {
                flags
            }

            #[inline(always)]
            fn enabled<R>(body: impl FnOnce() -> R) -> R {
                #[cfg(target_arch = "x86_64")]
                if const { NATIVE } {
                    // SAFETY: see `One`.
                    return unsafe { with_fma(body) };
                }
                body()
            }
        }
    };
}
one_lane!(f32, u32, fmaf, sqrtf, floorf, roundevenf);
one_lane!(f64, u64, fma, sqrt, floor, roundeven);

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "fma")]
#[inline]
fn with_fma<R>(body: impl FnOnce() -> R) -> R {
    body()
}
