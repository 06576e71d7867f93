//! What all stored lanes do alike.

use super::Stored;

/// Tells the optimiser that a branch is rare, so that it spills there and not on the main path.
#[cold]
#[inline(always)]
pub(super) fn rarely() {}

#[inline(always)]
pub(super) fn merge<L: Stored, const N: usize>(flags: L::Flags, yes: [L; N], mut no: [L; N]) -> [L; N] {
    for index in 0..N {
        no[index] = L::select(flags, yes[index], no[index]);
    }
    no
}

#[inline(never)]
pub(super) fn outlined<L: Stored, const N: usize, const M: usize>(
    arguments: [L; N],
    function: impl Fn([L; N]) -> [L; M],
) -> [L; M] {
    L::enabled(
        #[inline(always)]
        || function(arguments),
    )
}

/// The control flow of `Lanes`.
macro_rules! control_flow {
    () => {
        type Pass = u32;

        #[inline(always)]
        fn patch<const N: usize>(
            values: [Self; N],
            mask: Mask<Self>,
            rare: impl FnOnce() -> [Self; N],
        ) -> [Self; N] {
            if Self::any(mask.0) {
                super::common::rarely();
                super::common::merge(mask.0, rare(), values)
            } else {
                values
            }
        }

        #[inline(always)]
        fn repeat<const N: usize>(
            cap: u32,
            mut state: [Self; N],
            active: impl Fn([Self; N]) -> Mask<Self>,
            step: impl Fn([Self; N], u32) -> [Self; N],
        ) -> [Self; N] {
            // Until a lane finishes there is nothing to freeze.
            let mut done = 0;
            while Self::COUNT > 1 && done < cap && !Self::any(!active(state).0) {
                state = step(state, done);
                done += 1;
            }
            for pass in done..cap {
                let flags = active(state).0;
                if !Self::any(flags) {
                    break;
                }
                state = super::common::merge(flags, step(state, pass), state);
            }
            state
        }

        #[inline(always)]
        fn count(pass: u32) -> Self {
            f64::from(pass).into()
        }

        #[inline(always)]
        fn entry(values: &'static [f64], pass: u32) -> Self {
            values[Ord::min(pass as usize, values.len() - 1)].into()
        }

        #[inline(always)]
        fn outlined<const N: usize, const M: usize>(
            arguments: [Self; N],
            function: impl Fn([Self; N]) -> [Self; M],
        ) -> [Self; M] {
            super::common::outlined(arguments, function)
        }
    };
}

/// The arithmetic operators of `Lanes`, from the type's `unary!` and `binary!` macros.
macro_rules! operators {
    ([$($generics:tt)*] $lanes:ty, $unary:ident, $binary:ident) => {
        impl<$($generics)*> core::ops::Neg for $lanes {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                $unary!(self, |a| -a)
            }
        }
        operators!([$($generics)*] $lanes, $binary, Add add +);
        operators!([$($generics)*] $lanes, $binary, Sub sub -);
        operators!([$($generics)*] $lanes, $binary, Mul mul *);
        operators!([$($generics)*] $lanes, $binary, Div div /);
    };
    ([$($generics:tt)*] $lanes:ty, $binary:ident, $trait:ident $method:ident $sign:tt) => {
        impl<$($generics)*> core::ops::$trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $binary!(self, other, |a, b| a $sign b)
            }
        }

        impl<$($generics)*> core::ops::$trait<f64> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self $sign Self::from(other)
            }
        }
    };
}

/// The bit operations of `Lanes`, from a type's conversions to and from integers.
macro_rules! bit_operations {
    ($bits:path, $float:path, $add:path, $sub:path) => {
        #[inline(always)]
        fn bit_and(self, other: Self) -> Self {
            on_one!(self, other, |a, b| $float($bits(a) & $bits(b)))
        }

        #[inline(always)]
        fn bit_or(self, other: Self) -> Self {
            on_one!(self, other, |a, b| $float($bits(a) | $bits(b)))
        }

        #[inline(always)]
        fn bit_xor(self, other: Self) -> Self {
            on_one!(self, other, |a, b| $float($bits(a) ^ $bits(b)))
        }

        #[inline(always)]
        fn bit_add(self, other: Self) -> Self {
            on_one!(self, other, |a, b| $float($add($bits(a), $bits(b))))
        }

        #[inline(always)]
        fn bit_sub(self, other: Self) -> Self {
            on_one!(self, other, |a, b| $float($sub($bits(a), $bits(b))))
        }

        #[inline(always)]
        fn bit_shl(self, count: u32) -> Self {
            on_one!(self, |a| $float($bits(a) << count))
        }

        #[inline(always)]
        fn bit_shr(self, count: u32) -> Self {
            on_one!(self, |a| $float($bits(a) >> count))
        }
    };
}

/// Applies an expression to the one value inside `Self`.
macro_rules! on_one {
    ($lanes:expr, |$a:ident| $result:expr) => {{
        let $a = $lanes.0;
        Self($result)
    }};
    ($lanes:expr, $other:expr, |$a:ident, $b:ident| $result:expr) => {{
        let ($a, $b) = ($lanes.0, $other.0);
        Self($result)
    }};
}
