//! The op table, dtypes and allocation-free out kernels of stegun.
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod dtype;
mod kernel;
mod loops;
mod op;
mod simd;
mod table;

pub use dtype::DType;
pub use kernel::{BLOCK, Kernel, Operand};
pub use op::Op;
pub use simd::SimdLevel;
pub use table::{all_ops, find_op, ops};
