//! Kernels for exact operations, as plain loops that the compiler vectorises.
//!
//! Each function here picks the kernel of one op for a dtype. Bool operands are read as bytes, of which any
//! but 0 is true. Where the sign makes no difference, signed integers share the unsigned kernel.

pub(crate) mod arithmetic;
pub(crate) mod division;
pub(crate) mod floating;
pub(crate) mod logic;
pub(crate) mod merged;
pub(crate) mod order;

use crate::{BLOCK, Operand};

/// An input as a stream of blocks. A uniform one never advances.
pub(crate) struct Blocks<T> {
    next: *const [T; BLOCK],
    step: usize,
}

impl<T: Copy> Blocks<T> {
    #[inline(always)]
    pub(crate) fn new(operand: Option<&Operand>) -> Option<Self> {
        operand.map(|operand| Blocks { next: operand.data.cast(), step: usize::from(!operand.uniform) })
    }

    /// # Safety
    /// The operand has another block.
    #[inline(always)]
    pub(crate) unsafe fn read(&mut self) -> [T; BLOCK] {
        // SAFETY: the caller's promise.
        let block = unsafe { self.next.read_unaligned() };
        self.next = self.next.wrapping_add(self.step);
        block
    }

    /// # Safety
    /// The operand has the block that holds this element.
    #[inline(always)]
    pub(crate) unsafe fn element(&self, index: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.next.cast::<T>().add(index * self.step).read_unaligned() }
    }
}

/// The kernel of an element-wise closure with typed parameters.
///
/// `simd` compiles it for every level, `baseline` once with the target's own vectors, and `scalar` once as a
/// plain loop, for work that has no vector form.
macro_rules! kernel {
    (simd, $($closure:tt)*) => {{
        #[allow(dead_code, reason = "some targets have no vector level")]
        unsafe fn vector<S: stegun_math::Isa>(inputs: &[$crate::Operand], out: *mut u8, blocks: usize) {
            // SAFETY: `for_level` picks this instance only on a processor that has the level.
            let token = unsafe { <S as stegun_math::Isa>::token() };
            token.vectorize(
                #[inline(always)]
                move || $crate::loops::kernel!(@blocks inputs, out, blocks, $($closure)*),
            )
        }
        stegun_math::for_level!(|Token| vector::<Token> as $crate::Kernel, $crate::loops::kernel!(scalar, $($closure)*))
    }};
    (baseline, $($closure:tt)*) => {{
        unsafe fn baseline(inputs: &[$crate::Operand], out: *mut u8, blocks: usize) {
            $crate::loops::kernel!(@blocks inputs, out, blocks, $($closure)*)
        }
        // A microcontroller has no vectors, and the plain loop is smaller.
        if cfg!(all(target_os = "none", target_arch = "arm")) {
            $crate::loops::kernel!(scalar, $($closure)*)
        } else {
            baseline as $crate::Kernel
        }
    }};
    (scalar, |$($arg:ident: $type:ty),+| $body:expr) => {{
        unsafe fn scalar(inputs: &[$crate::Operand], out: *mut u8, blocks: usize) {
            let mut inputs = inputs.iter();
            $(let Some($arg) = $crate::loops::Blocks::<$type>::new(inputs.next()) else { return };)+
            for index in 0..blocks * $crate::BLOCK {
                // SAFETY: the contract of `Kernel`.
                $(let $arg = unsafe { $arg.element(index) };)+
                let result = $body;
                // SAFETY: the contract of `Kernel`.
                unsafe { $crate::loops::put(out, index, result) };
            }
        }
        scalar as $crate::Kernel
    }};
    (@blocks $inputs:ident, $out:ident, $blocks:ident, |$($arg:ident: $type:ty),+| $body:expr) => {{
        let mut inputs = $inputs.iter();
        $(let Some(mut $arg) = $crate::loops::Blocks::<$type>::new(inputs.next()) else { return };)+
        for block in 0..$blocks {
            // Reading whole blocks before any store lets `out` be an input and still be vectorised.
            // SAFETY: the contract of `Kernel`.
            $(let $arg = unsafe { $arg.read() };)+
            for lane in 0..$crate::BLOCK {
                $(let $arg = $arg[lane];)+
                let result = $body;
                // SAFETY: the contract of `Kernel`.
                unsafe { $crate::loops::put($out, block * $crate::BLOCK + lane, result) };
            }
        }
    }};
}
pub(crate) use kernel;

/// # Safety
/// `out` has room for this element.
#[inline(always)]
pub(crate) unsafe fn put<T>(out: *mut u8, index: usize, value: T) {
    // SAFETY: the caller's promise.
    unsafe { out.cast::<T>().add(index).write_unaligned(value) }
}

/// Evaluates the expression of the first group that holds the dtype, with `T` as the element type.
macro_rules! by_dtype {
    ($dtype:expr, $($group:ident => $kernel:expr),+ $(,)?) => {
        'found: {
            $($crate::loops::by_dtype!(@$group 'found, $dtype, $kernel);)+
            None
        }
    };
    (@bool $($rest:tt)*) => { $crate::loops::by_dtype!(@each [Bool: u8] $($rest)*) };
    (@signed $($rest:tt)*) => {
        $crate::loops::by_dtype!(@each [I8: i8, I16: i16, I32: i32, I64: i64] $($rest)*)
    };
    (@unsigned $($rest:tt)*) => {
        $crate::loops::by_dtype!(@each [U8: u8, U16: u16, U32: u32, U64: u64] $($rest)*)
    };
    (@integer $($rest:tt)*) => {
        $crate::loops::by_dtype!(@signed $($rest)*);
        $crate::loops::by_dtype!(@unsigned $($rest)*)
    };
    (@bits $($rest:tt)*) => {
        $crate::loops::by_dtype!(@each [I8 | U8: u8, I16 | U16: u16, I32 | U32: u32, I64 | U64: u64] $($rest)*)
    };
    (@float $($rest:tt)*) => { $crate::loops::by_dtype!(@each [F32: f32, F64: f64] $($rest)*) };
    (@complex $($rest:tt)*) => {
        $crate::loops::by_dtype!(@each [C64: num_complex::Complex<f32>, C128: num_complex::Complex<f64>] $($rest)*)
    };
    (@each [$($($variant:ident)|+: $type:ty),+] $found:lifetime, $dtype:expr, $kernel:expr) => {
        $(if matches!($dtype, $($crate::DType::$variant)|+) {
            #[allow(dead_code)]
            type T = $type;
            break $found Some($kernel);
        })+
    };
}
pub(crate) use by_dtype;

/// Defines, for each op, the function that picks its kernel by dtype.
macro_rules! loops {
    ($($name:ident { $($group:ident => $mode:ident |$($arg:ident $(: $type:ty)?),+| $body:expr,)+ })+) => {$(
        pub(crate) fn $name(dtype: $crate::DType) -> Option<$crate::Kernel> {
            $crate::loops::by_dtype!(dtype, $($group => $crate::loops::kernel!(
                $mode,
                |$($arg: $crate::loops::loops!(@type $($type)?)),+| $body
            )),+)
        }
    )+};
    (@type) => { T };
    (@type $type:ty) => { $type };
}
pub(crate) use loops;
