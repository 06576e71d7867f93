//! The op table, dtypes and allocation-free out kernels of stegun.
#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod call;
mod cast;
mod dtype;
mod formula;
mod joint_call;
mod kernel;
mod loops;
mod op;
pub mod out;
mod promote;
mod routine;
mod scalar;
mod strided;
mod table;

pub use call::{Call, MAX_PARAMS};
pub use cast::cast_kernel;
pub use dtype::{Category, DType, Element};
pub use joint_call::{JointCall, MAX_RESULTS};
pub use kernel::{BLOCK, JointKernel, Kernel, Operand};
#[doc(hidden)]
pub use loops::merged::merged_kernel;
pub use op::{Op, Signature};
pub use promote::{Kind, Promotion};
#[doc(hidden)]
pub use routine::Pick;
#[doc(hidden)]
pub use stegun_math::Element as Width;
pub use stegun_math::SimdLevel;
#[cfg(feature = "std")]
#[doc(hidden)]
pub use stegun_math::interrupt;
pub use strided::{Strided, pad};
#[doc(hidden)]
pub use table::{Derived, Entry, Facts, Visibility, derived_ops, entries};
pub use table::{all_ops, find_op, joint_ops, ops};
