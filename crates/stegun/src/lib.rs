//! Fast, accurate special functions, alone or fused into differentiable graphs.
#![warn(missing_docs)]

pub mod executor;
pub mod graph;
mod threads;

pub use stegun_ops::{DType, Element};
pub use threads::{num_threads, set_num_threads};
