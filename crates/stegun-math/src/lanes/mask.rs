//! One truth value a lane.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Bundle, Lanes};

/// The result of a comparison.
#[derive(Clone, Copy)]
pub struct Mask<L: Lanes>(pub L::Flags);

impl<L: Lanes> Mask<L> {
    /// `yes` in the masked lanes and `no` in the others.
    #[inline]
    pub fn select(self, yes: impl Into<L>, no: impl Into<L>) -> L {
        together!(L, L::select(self.0, yes.into(), no.into()))
    }

    /// [`Mask::select`], for any bundle.
    #[inline(always)]
    pub fn choose<B: Bundle<Lanes = L>>(self, yes: B, no: B) -> B {
        B::blend(self, yes, no)
    }

    /// `value` in the masked lanes, and NaN in the others.
    #[inline(always)]
    pub fn keep<B: Bundle<Lanes = L>>(self, value: B) -> B {
        let nan = L::from(f64::NAN);
        B::blend(self, value, B::build(&mut || nan))
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<L: Lanes> $trait for Mask<L> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                together!(L, Mask(self.0.$method(other.0)))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        together!(L, Mask(!self.0))
    }
}
