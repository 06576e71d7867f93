//! Turns a formula into kernels: one for each SIMD level and width.

use core::array;

use stegun_math::{Element, Formula, Target};

use crate::{BLOCK, Operand};

#[inline(always)]
pub(crate) unsafe fn real<S: Target, F: Formula<1>, T: Element, const N: usize>(
    inputs: &[Operand],
    out: *mut u8,
    blocks: usize,
) {
    // SAFETY: the caller's promise.
    unsafe { joint::<S, F, T, N, 1>(inputs, &[out], blocks) }
}

#[inline(always)]
pub(crate) unsafe fn joint<S: Target, F: Formula<M>, T: Element, const N: usize, const M: usize>(
    inputs: &[Operand],
    outs: &[*mut u8],
    blocks: usize,
) {
    let inputs = array::from_fn(|index| (inputs[index].data, inputs[index].uniform));
    // SAFETY: `for_level!` picks only a supported level, and the rest is the contract of `JointKernel`.
    unsafe { S::map::<F, T, N, M>(inputs, array::from_fn(|index| outs[index]), blocks * BLOCK) }
}

macro_rules! argument {
    (type $lanes:ident) => {
        $lanes
    };
    (type $lanes:ident Order) => {
        <$lanes as stegun_math::Lanes>::Wide
    };
    ($arguments:ident) => {
        $arguments.real()
    };
    ($arguments:ident Order) => {
        $arguments.order()
    };
}

/// The kernel of a driver above at the current level. The wrapper, which is not generic over the formula,
/// puts each op's code in that op's module, so that ops compile in parallel.
macro_rules! instance {
    ($driver:ident::<$($parameter:tt),+>, $out:ty) => {{
        unsafe fn run<S: stegun_math::Target>(inputs: &[$crate::Operand], out: $out, blocks: usize) {
            // SAFETY: the caller's promise.
            unsafe { $crate::formula::$driver::<S, $($parameter),+>(inputs, out, blocks) }
        }
        let kernel: unsafe fn(&[$crate::Operand], $out, usize) =
            stegun_math::for_level!(|S| run::<S>, run::<stegun_math::Portable>);
        Some(kernel)
    }};
}

/// Defines `formula`, a function over lanes `L`, and `Real`, which is that as a type with `RESULTS` results.
macro_rules! real_formula {
    (($($param:ident $(: $kind:ident)?),+) -> $result:ty, $as_array:path, $body:block) => {
        const ARITY: usize = [$(stringify!($param)),+].len();

        #[inline(always)]
        pub(crate) fn formula<L: stegun_math::Lanes>($($param: $crate::formula::argument!(type L $($kind)?)),+) -> $result $body

        #[doc(hidden)]
        pub struct Real;

        impl stegun_math::Formula<RESULTS> for Real {
            #[inline(always)]
            fn eval<L: stegun_math::Lanes>(arguments: &mut impl stegun_math::Arguments<L>) -> [L; RESULTS] {
                $as_array(formula::<L>($($crate::formula::argument!(arguments $($kind)?)),+))
            }
        }
    };
}

#[inline(always)]
pub(crate) fn alone<L>(result: L) -> [L; 1] {
    [result]
}

/// Defines `real_kernel`, for a formula of one result.
macro_rules! kernels {
    ($params:tt $body:block) => {
        const RESULTS: usize = 1;
        $crate::formula::real_formula!($params -> L, $crate::formula::alone, $body);

        fn real_kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            match dtype {
                $crate::DType::F32 => $crate::formula::instance!(real::<Real, f32, ARITY>, *mut u8),
                $crate::DType::F64 => $crate::formula::instance!(real::<Real, f64, ARITY>, *mut u8),
                _ => None,
            }
        }
    };
}

/// Defines `joint_kernel`, for an op with these parts and perhaps a formula.
macro_rules! joint_kernels {
    ([], $params:tt, $parts:expr, $first:ident) => {
        fn joint_kernel(dtype: $crate::DType) -> Option<$crate::JointKernel> {
            $crate::routine::joint_kernel::<super::$first::Picks, { $parts.len() }>(dtype)
        }
    };
    ([$code:expr], ($($param:ident $(: $kind:ident)?),+), $parts:expr, $first:ident) => {
        const RESULTS: usize = $parts.len();
        $crate::formula::real_formula!(($($param $(: $kind)?),+) -> [L; RESULTS], core::convert::identity, {
            use stegun_math::families::*;
            $code($($param),+)
        });

        fn joint_kernel(dtype: $crate::DType) -> Option<$crate::JointKernel> {
            match dtype {
                $crate::DType::F32 => $crate::formula::instance!(joint::<Real, f32, ARITY, RESULTS>, &[*mut u8]),
                $crate::DType::F64 => $crate::formula::instance!(joint::<Real, f64, ARITY, RESULTS>, &[*mut u8]),
                _ => None,
            }
        }
    };
}

pub(crate) use {argument, instance, joint_kernels, kernels, real_formula};
