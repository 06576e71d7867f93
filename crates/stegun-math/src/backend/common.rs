//! What all stored lanes do alike.

use core::mem::MaybeUninit;

use super::Stored;

/// Tells the optimiser that a branch is rare, so that it spills there and not on the main path.
#[cold]
#[inline(always)]
pub(super) fn rarely() {}

/// It lacks the instruction set, so a copy made here would be in halves, which stalls the loads that follow.
#[inline(never)]
pub(super) fn outlined<L: Stored, A: Copy, R, F: Fn(A) -> R>(arguments: &A, function: F) -> R {
    const { assert!(size_of::<F>() == 0, "an outlined body must capture nothing") };
    L::enabled(
        #[inline(always)]
        move || function(*arguments),
    )
}

/// A small result goes through memory, as LLVM inlines no call that returns a pair across instruction sets.
#[inline(always)]
pub(super) fn together<L: Stored, R>(body: impl FnOnce() -> R) -> R {
    if const { L::COUNT == 1 } {
        return body();
    }
    if const { size_of::<R>() > 16 } {
        return L::enabled(body);
    }
    let mut result = MaybeUninit::uninit();
    L::enabled(
        #[inline(always)]
        || {
            result.write(body());
        },
    );
    // SAFETY: it has just been written.
    unsafe { result.assume_init() }
}

/// The control flow of `Lanes`.
macro_rules! control_flow {
    () => {
        type Pass = u32;

        #[inline(always)]
        fn patch<B: crate::Bundle<Lanes = Self>>(values: B, mask: Mask<Self>, rare: impl FnOnce() -> B) -> B {
            if Self::any(mask.0) {
                super::common::rarely();
                B::blend(mask, rare(), values)
            } else {
                values
            }
        }

        #[inline(always)]
        fn iterate<B: crate::Bundle<Lanes = Self>, const SHORT: bool>(
            cap: u32,
            mut state: B,
            active: impl Fn(B) -> Mask<Self>,
            step: impl Fn(B, u32) -> B,
        ) -> B {
            let mut done = 0;
            if const { SHORT && Self::COUNT > 1 } {
                while done < cap && !Self::any(!active(state).0) && !super::common::must_stop(cap, done) {
                    state = step(state, done);
                    done += 1;
                }
            }
            for pass in done..cap {
                let mask = active(state);
                if !Self::any(mask.0) || super::common::must_stop(cap, pass) {
                    break;
                }
                state = B::blend(mask, step(state, pass), state);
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
        fn together<R>(body: impl FnOnce() -> R) -> R {
            super::common::together::<Self, R>(body)
        }

        #[inline(always)]
        fn outlined<A: crate::Bundle<Lanes = Self>, R: crate::Bundle<Lanes = Self>>(
            arguments: A,
            function: impl Fn(A) -> R,
        ) -> R {
            super::common::outlined::<Self, A, R, _>(&arguments, function)
        }
    };
}

/// The arithmetic operators of `Lanes`, from the type's `unary!` and `binary!` macros.
macro_rules! operators {
    ([$($generics:tt)*] $lanes:ty, $unary:ident, $binary:ident) => {
        impl<$($generics)*> core::ops::Neg for $lanes {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                together!(Self, $unary!(self, |a| -a))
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
            #[inline]
            fn $method(self, other: Self) -> Self {
                together!(Self, $binary!(self, other, |a, b| a $sign b))
            }
        }

        impl<$($generics)*> core::ops::$trait<f64> for $lanes {
            type Output = Self;
            #[inline]
            fn $method(self, other: f64) -> Self {
                together!(Self, self $sign Self::from(other))
            }
        }
    };
}

/// The bit operations of `Lanes`, from a type's conversions to and from integers.
macro_rules! bit_operations {
    ($bits:path, $float:path, $add:path, $sub:path) => {
        #[inline]
        fn bit_and(self, other: Self) -> Self {
            together!(Self, on_one!(self, other, |a, b| $float($bits(a) & $bits(b))))
        }

        #[inline]
        fn bit_or(self, other: Self) -> Self {
            together!(Self, on_one!(self, other, |a, b| $float($bits(a) | $bits(b))))
        }

        #[inline]
        fn bit_xor(self, other: Self) -> Self {
            together!(Self, on_one!(self, other, |a, b| $float($bits(a) ^ $bits(b))))
        }

        #[inline]
        fn bit_add(self, other: Self) -> Self {
            together!(Self, on_one!(self, other, |a, b| $float($add($bits(a), $bits(b)))))
        }

        #[inline]
        fn bit_sub(self, other: Self) -> Self {
            together!(Self, on_one!(self, other, |a, b| $float($sub($bits(a), $bits(b)))))
        }

        #[inline]
        fn bit_shl(self, count: u32) -> Self {
            together!(Self, on_one!(self, |a| $float($bits(a) << count)))
        }

        #[inline]
        fn bit_shr(self, count: u32) -> Self {
            together!(Self, on_one!(self, |a| $float($bits(a) >> count)))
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

/// Whether a loop that may be long has been interrupted.
#[inline(always)]
pub(super) fn must_stop(cap: u32, pass: u32) -> bool {
    const PASSES_A_POLL: u32 = 4096;
    cap >= PASSES_A_POLL && pass % PASSES_A_POLL == PASSES_A_POLL - 1 && crate::is_interrupted()
}
