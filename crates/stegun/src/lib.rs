//! Fast, accurate special functions, alone or fused into differentiable graphs.
//!
//! | For | Use |
//! |---|---|
//! | One number | The functions of this page, such as [`erfcx`], or the same as [`methods`] |
//! | One complex number | [`complex`] |
//! | Slices and strided tensors of any dtype, in place or into an output | [`out`] |
//! | Arrays of `ndarray`, with the feature of that name | `array`, or [`out`] |
//! | A whole formula in one pass, and its gradients | [`graph`] |
//! | The same on an NVIDIA GPU, with the feature of that name | `cuda` |
//!
//! All of them give the same bits, on every processor.
//!
//! ```
//! use stegun::out::{self, Arg};
//!
//! let mut x = [1.5, 30.0, 1e300];
//! out::erfcx(Arg::Out, &mut x)?;
//! assert_eq!(x[0], stegun::erfcx(1.5));
//! # Ok::<(), out::Error>(())
//! ```
#![warn(missing_docs)]

#[cfg(feature = "ndarray")]
pub mod array;
pub mod complex;
#[cfg(feature = "cuda")]
pub mod cuda;
mod examples;
#[doc(hidden)]
pub mod executor;
pub mod graph;
pub mod methods;
mod scalar;
mod threads;
pub mod tracing;

pub use scalar::*;
pub use stegun_ops::{Category, DType, Element, Op, Signature, SimdLevel, all_ops, find_op, joint_ops, out};
pub use threads::{num_threads, set_num_threads, split, threaded};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Guide;
