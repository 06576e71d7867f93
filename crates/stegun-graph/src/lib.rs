//! The typed graph of stegun: building, printing, gradients and splitting into stages.
//!
//! An [`Expr`] is an immutable node with a dtype and a shape, and [`gradients`] builds more nodes. A [`Program`] is
//! a graph without its data, and a [`plan::Plan`] is a program as loops for an executor to run. Every pass is
//! linear, with no recursion.
#![warn(missing_docs)]

mod arranging;
mod batching;
mod constant;
mod derivatives;
mod error;
mod expr;
pub mod functions;
mod layout;
mod listing;
mod methods;
pub mod plan;
pub mod primitives;
mod print;
mod program;
mod scalar;
mod shape;
mod shortcuts;
mod slopes;
mod statistics;
pub mod tracing;
mod walk;

pub use batching::batch;
pub use constant::bytes_of;
pub use derivatives::{gradients, jvp, pull_back};
pub use error::GraphError;
pub use expr::{Expr, Kind};
pub use layout::{Layout, Strides, c_strides};
pub use listing::{Entry, Listing};
pub use primitives::{Primitive, Reduction};
pub use program::{Arguments, Program, is_slight, worth_remembering};
pub use scalar::ScalarBits;
pub use shape::{Axes, Shape, Type};
