//! Each formula and routine on one number, in one lane, with the bits that its kernels give.
//!
//! An op's module has `scalar`, which takes each argument as f64 and gives an array of its results. It is inlined,
//! so that the conversions of an f32 cancel, and calls code that this crate or a family's has compiled.

use stegun_math::routine::{Job, MAX_PLANES, Numbers, Planar, Planes};
use stegun_math::{Element, Native};

use crate::routine::Picks;

/// Defines `scalar`, for the formula `Real`.
macro_rules! formula_scalars {
    ($params:tt) => {
        $crate::scalar::formula_scalars!(@width single f32 $params);
        $crate::scalar::formula_scalars!(@width double f64 $params);
        $crate::scalar::formula_scalars!(@either $params);
    };
    (@either ($($param:ident $(: $kind:ident)?),+)) => {
        #[doc(hidden)]
        #[inline(always)]
        pub fn scalar<T: stegun_math::Element>($($param: f64),+) -> [T; RESULTS] {
            match T::DOUBLE {
                true => double($($param),+).map(T::rounded),
                false => single($($param as _),+).map(|result| T::rounded(result.into())),
            }
        }
    };
    (@width $name:ident $float:ident ($($param:ident $(: $kind:ident)?),+)) => {
        #[inline(never)]
        fn $name($($param: $crate::scalar::number!($float $($kind)?)),+) -> [$float; RESULTS] {
            use stegun_math::{Native, Target};

            stegun_math::with_native! {
                #[inline(never)]
                unsafe fn native($($param: $crate::scalar::number!($float $($kind)?)),+) -> [$float; RESULTS] {
                    let (inputs, mut results) = ([$(((&raw const $param).cast(), true)),+], [0.0; RESULTS]);
                    if const { Native::EXISTS } {
                        // SAFETY: the caller vouches for the instructions, and each pointer has one element.
                        unsafe { Native::map::<Real, $float, ARITY, RESULTS>(inputs, $crate::scalar::places(&mut results), 1) };
                    }
                    results
                }
            }

            #[cold]
            #[inline(never)]
            fn anywhere($($param: $crate::scalar::number!($float $($kind)?)),+) -> [$float; RESULTS] {
                let (inputs, mut results) = ([$(((&raw const $param).cast(), true)),+], [0.0; RESULTS]);
                // SAFETY: each pointer has one element.
                unsafe { portable::<$float>(inputs, $crate::scalar::places(&mut results), 1) };
                results
            }

            // SAFETY: it is active.
            if Native::is_active() { unsafe { native($($param),+) } } else { anywhere($($param),+) }
        }
    };
}

/// The type of an argument.
macro_rules! number {
    ($float:ident) => {
        $float
    };
    ($float:ident Order) => {
        f64
    };
}

/// Defines `scalar`, for an op that is one result of a real routine.
macro_rules! routine_scalar {
    (($($param:ident $(: $kind:ident)?),+)) => {
        #[doc(hidden)]
        #[inline]
        pub fn scalar<T: stegun_math::Element>($($param: f64),+) -> [T; 1] {
            $crate::scalar::routine::<Picks, T, 1>(&[$($param),+])
        }
    };
}

/// Defines `scalar`, for a public special function of several results, which may have a formula.
macro_rules! joint_scalar {
    ((arithmetic $($section:tt)*) $($entry:tt)*) => {};
    (($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
    ($section:tt [$code:expr] $params:tt $($entry:tt)*) => {
        $crate::scalar::formula_scalars!($params);
    };
    ($section:tt [] ($($param:ident $(: $kind:ident)?),+) $params:tt [$first:ident $($part:ident)*]) => {
        const RESULTS: usize = [stringify!($first) $(, stringify!($part))*].len();

        #[doc(hidden)]
        #[inline]
        pub fn scalar<T: stegun_math::Element>($($param: f64),+) -> [T; RESULTS] {
            if const { $crate::routine::gives(super::$first::REAL, RESULTS) } {
                return $crate::scalar::routine::<super::$first::Picks, T, RESULTS>(&[$($param),+]);
            }
            [$crate::scalar::joint_scalar!(@part $first $params) $(, $crate::scalar::joint_scalar!(@part $part $params))*]
        }
    };
    (@part $part:ident ($($param:ident $(: $kind:ident)?),+)) => {
        super::$part::scalar::<T>($($param),+)[0]
    };
}

pub(crate) use {formula_scalars, joint_scalar, number, routine_scalar};

#[inline(always)]
pub(crate) fn places<T, const M: usize>(results: &mut [T; M]) -> [*mut u8; M] {
    results.each_mut().map(|result| (&raw mut *result).cast())
}

/// `M` results of an op's real routine, from its own on.
#[inline(always)]
pub(crate) fn routine<P: Picks, T: Element, const M: usize>(values: &[f64]) -> [T; M] {
    // Only these parts of the routine are named, so that no derivative is linked.
    let (native, Some(value), first) = (const {
        match P::REAL {
            Some(pick) => (pick.routine.native, pick.routine.kernels[0], pick.result),
            None => (None, None, 0),
        }
    }) else {
        unreachable!("the op has a real routine")
    };
    let (mut arguments, mut results) = ([0.0; MAX_PLANES], [0.0; MAX_PLANES]);
    arguments[..values.len()].copy_from_slice(values);
    match native {
        // SAFETY: it is active.
        Some(native) if Native::is_active() => unsafe { native(&arguments, &mut results) },
        _ => results = through_planes(value, &arguments),
    }
    core::array::from_fn(|index| T::rounded(results[first + index]))
}

#[cold]
#[inline(never)]
fn through_planes(kernel: Planar, values: &Numbers) -> Numbers {
    let [arguments, results] = &mut [Planes::ZERO, Planes::ZERO];
    arguments.0.iter_mut().zip(values).for_each(|(plane, &value)| plane[0] = value);
    kernel(arguments, results, &Job::LONE);
    results.0.each_ref().map(|plane| plane[0])
}
