//! Turns a formula into kernels: one for each SIMD level and width.

use core::array;

use crate::Operand;

/// The arguments of [`stegun_math::Target::map`], from those of a kernel.
#[inline(always)]
pub(crate) fn addresses<const N: usize>(inputs: &[Operand]) -> [(*const u8, bool); N] {
    array::from_fn(|index| (inputs[index].data, inputs[index].uniform))
}

#[inline(always)]
pub(crate) fn each_out<const M: usize>(outs: &[*mut u8]) -> [*mut u8; M] {
    array::from_fn(|index| outs[index])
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

/// The kernel of `Real` at the current level. The wrappers, which are not generic over the formula, put each op's
/// code in that op's module, so that ops compile in parallel.
macro_rules! instance {
    ($float:ident, $out:ty, $each_out:path) => {{
        use $crate::formula::addresses;
        use $crate::{BLOCK, Operand};

        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        unsafe fn vectors<S: stegun_math::Target>(inputs: &[Operand], out: $out, blocks: usize) {
            // SAFETY: `for_level!` picks only a supported level, and the rest is the contract of a kernel.
            unsafe {
                S::map::<Real, $float, ARITY, RESULTS>(addresses(inputs), $each_out(out), blocks * BLOCK)
            }
        }
        unsafe fn lanes(inputs: &[Operand], out: $out, blocks: usize) {
            // SAFETY: the contract of a kernel.
            unsafe { portable::<$float>(addresses(inputs), $each_out(out), blocks * BLOCK) }
        }
        let kernel: unsafe fn(&[Operand], $out, usize) = stegun_math::for_level!(|S| vectors::<S>, lanes);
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

        /// The one portable copy, which kernels and scalars share.
        #[inline(never)]
        unsafe fn portable<T: stegun_math::Element>(inputs: [(*const u8, bool); ARITY], outs: [*mut u8; RESULTS], count: usize) {
            // SAFETY: the caller's promise.
            unsafe { <stegun_math::Portable as stegun_math::Target>::map::<Real, T, ARITY, RESULTS>(inputs, outs, count) }
        }
    };
}

#[inline(always)]
pub(crate) fn alone<L>(result: L) -> [L; 1] {
    [result]
}

/// Defines `real_kernel` and `scalar`, for a formula of one result.
macro_rules! kernels {
    ($params:tt $body:block) => {
        const RESULTS: usize = 1;
        $crate::formula::real_formula!($params -> L, $crate::formula::alone, $body);
        $crate::scalar::formula_scalars!($params);

        fn real_kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            match dtype {
                $crate::DType::F32 => $crate::formula::instance!(f32, *mut u8, $crate::formula::alone),
                $crate::DType::F64 => $crate::formula::instance!(f64, *mut u8, $crate::formula::alone),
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
                $crate::DType::F32 => $crate::formula::instance!(f32, &[*mut u8], $crate::formula::each_out),
                $crate::DType::F64 => $crate::formula::instance!(f64, &[*mut u8], $crate::formula::each_out),
                _ => None,
            }
        }
    };
}

pub(crate) use {argument, instance, joint_kernels, kernels, real_formula};
