//! Values that are made of lanes, which is what control flow carries.
#![allow(clippy::needless_range_loop, reason = "an iterator adapter that is not inlined spills every vector")]

use super::{Lanes, Mask};

/// Lanes, or an array, tuple or struct of bundles. [`bundle!`] implements it for a struct.
pub trait Bundle: Copy {
    /// What it is made of.
    type Lanes: Lanes;

    /// `yes` in the masked lanes and `no` in the others.
    fn blend(mask: Mask<Self::Lanes>, yes: Self, no: Self) -> Self;
    /// Visits each word, in the order in which [`Bundle::build`] takes them.
    fn each(self, visit: &mut impl FnMut(Self::Lanes));
    /// Makes one from its words.
    fn build(next: &mut impl FnMut() -> Self::Lanes) -> Self;
}

impl<L: Lanes> Bundle for L {
    type Lanes = L;

    #[inline(always)]
    fn blend(mask: Mask<L>, yes: L, no: L) -> L {
        L::select(mask.0, yes, no)
    }

    #[inline(always)]
    fn each(self, visit: &mut impl FnMut(L)) {
        visit(self)
    }

    #[inline(always)]
    fn build(next: &mut impl FnMut() -> L) -> L {
        next()
    }
}

impl<B: Bundle, const N: usize> Bundle for [B; N] {
    type Lanes = B::Lanes;

    #[inline(always)]
    fn blend(mask: Mask<B::Lanes>, yes: Self, mut no: Self) -> Self {
        for index in 0..N {
            no[index] = B::blend(mask, yes[index], no[index]);
        }
        no
    }

    #[inline(always)]
    fn each(self, visit: &mut impl FnMut(B::Lanes)) {
        for index in 0..N {
            self[index].each(visit);
        }
    }

    #[inline(always)]
    fn build(next: &mut impl FnMut() -> B::Lanes) -> Self {
        let mut items = [B::build(next); N];
        for index in 1..N {
            items[index] = B::build(next);
        }
        items
    }
}

/// `bundle!([F: Real] Name<F>, F::Lanes { first, second })` makes a struct with those fields a [`Bundle`].
#[macro_export]
macro_rules! bundle {
    ([$($generics:tt)*] $type:ty, $lanes:ty { $($field:ident),+ $(,)? }) => {
        impl<$($generics)*> $crate::Bundle for $type {
            type Lanes = $lanes;

            #[inline(always)]
            fn blend(mask: $crate::Mask<$lanes>, yes: Self, no: Self) -> Self {
                Self { $($field: $crate::Bundle::blend(mask, yes.$field, no.$field)),+ }
            }

            #[inline(always)]
            fn each(self, visit: &mut impl FnMut($lanes)) {
                $($crate::Bundle::each(self.$field, visit);)+
            }

            #[inline(always)]
            fn build(next: &mut impl FnMut() -> $lanes) -> Self {
                Self { $($field: $crate::Bundle::build(next)),+ }
            }
        }
    };
}

macro_rules! tuples {
    ([$($type:ident $index:tt)*]) => {
        impl<A: Bundle, $($type: Bundle<Lanes = A::Lanes>),*> Bundle for (A, $($type),*) {
            type Lanes = A::Lanes;

            #[inline(always)]
            fn blend(mask: Mask<A::Lanes>, yes: Self, no: Self) -> Self {
                (A::blend(mask, yes.0, no.0), $($type::blend(mask, yes.$index, no.$index)),*)
            }

            #[inline(always)]
            fn each(self, visit: &mut impl FnMut(A::Lanes)) {
                self.0.each(visit);
                $(self.$index.each(visit);)*
            }

            #[inline(always)]
            fn build(next: &mut impl FnMut() -> A::Lanes) -> Self {
                (A::build(next), $($type::build(next)),*)
            }
        }
    };
    ([$($done:tt)*] $type:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)*]);
        tuples!([$($done)* $type $index] $($rest)*);
    };
}
tuples!([] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
