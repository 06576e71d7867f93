//! Runs stegun's plans on NVIDIA GPUs. Each stage becomes CUDA C++, which NVRTC compiles at first use.
//!
//! This crate is an implementation detail of `stegun`, and promises no stable interface.
#![warn(missing_docs)]

mod calls;
mod compile;
mod driver;
mod error;
mod kernel;
mod launch;
mod library;
mod nvrtc;
mod source;

pub use compile::{compile, offer_compiler};
pub use driver::{Address, Device, kernels_compiled};
pub use error::CudaError;
pub use launch::{Queue, run, sources};
pub use nvrtc::Compiled;
