//! Turns a formula into kernels: one for each SIMD level and width.

use stegun_math::{ComplexFormula, Element, Formula, Target};

use crate::{BLOCK, Operand};

#[inline(always)]
pub(crate) unsafe fn real<S: Target, F: Formula, T: Element, const N: usize>(
    inputs: &[Operand],
    out: *mut u8,
    blocks: usize,
) {
    let inputs = core::array::from_fn(|index| (inputs[index].data, inputs[index].uniform));
    // SAFETY: `for_level!` picks only a supported level, and the rest is the contract of `Kernel`.
    unsafe { S::map::<F, T, N>(inputs, out, blocks * BLOCK) }
}

#[inline(always)]
pub(crate) unsafe fn complex<S: Target, F: ComplexFormula, T: Element>(
    inputs: &[Operand],
    out: *mut u8,
    blocks: usize,
) {
    // SAFETY: as for `real`.
    unsafe { S::map_complex::<F, T>((inputs[0].data, inputs[0].uniform), out, blocks * BLOCK) }
}

macro_rules! argument {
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
    ($driver:ident::<$($parameter:tt),+>) => {{
        unsafe fn run<S: stegun_math::Target>(inputs: &[$crate::Operand], out: *mut u8, blocks: usize) {
            // SAFETY: the caller's promise.
            unsafe { $crate::formula::$driver::<S, $($parameter),+>(inputs, out, blocks) }
        }
        Some($crate::simd::for_level!(|S| run::<S>, run::<stegun_math::Portable>))
    }};
}

/// Defines `Real`, the formula as a type, and `kernel`.
macro_rules! kernels {
    ($code:path, [$($complex:ident)?], $($param:ident $(: $order:ident)?),+) => {
        #[doc(hidden)]
        pub struct Real;

        impl stegun_math::Formula for Real {
            #[inline(always)]
            fn eval<L: stegun_math::Lanes>(arguments: &mut impl stegun_math::Arguments<L>) -> L {
                use stegun_math::families::*;
                $code($($crate::formula::argument!(arguments $($order)?)),+)
            }
        }

        $(
            #[doc(hidden)]
            pub struct Complex;

            impl stegun_math::ComplexFormula for Complex {
                #[inline(always)]
                fn eval<L: stegun_math::Lanes>(z: [L; 2]) -> [L; 2] {
                    stegun_math::families::complex::$complex(z)
                }
            }
        )?

        fn kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            const ARITY: usize = [$(stringify!($param)),+].len();
            match dtype {
                $crate::DType::F32 => $crate::formula::instance!(real::<Real, f32, ARITY>),
                $crate::DType::F64 => $crate::formula::instance!(real::<Real, f64, ARITY>),
                _ => $crate::formula::complex_kernel!(dtype $($complex)?),
            }
        }
    };
}

macro_rules! complex_kernel {
    ($dtype:ident) => {
        None
    };
    ($dtype:ident $name:ident) => {
        match $dtype {
            $crate::DType::C64 => $crate::formula::instance!(complex::<Complex, f32>),
            $crate::DType::C128 => $crate::formula::instance!(complex::<Complex, f64>),
            _ => None,
        }
    };
}

pub(crate) use {argument, complex_kernel, instance, kernels};
