//! The typed graph of stegun: building, printing, gradients and splitting into stages.
//!
//! An [`Expr`] is an immutable node with a dtype and a shape. [`gradients`] builds more nodes, and a
//! [`plan::Plan`] turns some into loops for an executor to run. Every pass is linear, with no recursion.
#![warn(missing_docs)]

mod constant;
mod error;
mod expr;
pub mod functions;
mod gradient;
mod listing;
pub mod plan;
mod print;
mod scalar;
mod shape;
mod shortcuts;
mod slopes;
pub mod tracing;

pub use constant::bytes_of;
pub use error::GraphError;
pub use expr::{Expr, Kind, Reduction};
pub use gradient::gradients;
pub use listing::{Entry, Listing};
pub use scalar::ScalarBits;
pub use shape::{Axes, Layout, Shape, Strides, c_strides};
