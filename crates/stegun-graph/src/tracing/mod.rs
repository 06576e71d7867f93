//! Graphs built ahead of time, over declared integer widths and the labels Encrypted and Clear.

mod builder;
mod bytes;
mod print;
mod types;

pub use builder::{Builder, Operand};
use serde::{Deserialize, Serialize};
use stegun_ops::Op;
pub use types::{Number, ValueType};

use crate::{Expr, GraphError, Layout, Reduction};

/// A finished graph. It prints as one aligned line a node.
#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<Node>,
    input_count: usize,
    outputs: Vec<usize>,
}

/// One step of a [`Graph`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// What it computes.
    pub operation: Operation,
    /// The positions in [`Graph::nodes`] of what it reads, in order and with repeats.
    pub operands: Vec<usize>,
    /// The type of its value.
    pub value_type: ValueType,
    /// Its value in the storage type, for an executor. See [`Graph::check_runnable`].
    pub expr: Expr,
    /// The dtype that it had before it got a storage type. A plain integer has none, and in NumPy takes that of the
    /// values beside it.
    #[doc(hidden)]
    pub written_as: Option<stegun_ops::DType>,
}

/// What a [`Node`] computes.
// The byte form numbers them in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operation {
    /// The input with this name.
    Input(String),
    /// Known values, as they are printed.
    Constant(String),
    /// An op of the table.
    Apply(#[serde(with = "crate::program::bytes::op_by_name")] &'static Op),
    /// Its operand in another type.
    Cast,
    /// Its operand, repeated to fill a larger shape.
    Broadcast,
    /// Elements of its operand, picked by their row-major positions.
    View(Layout),
    /// Zeros, with its operand's elements at these row-major positions.
    Scatter(Layout),
    /// Its operand, combined along these axes.
    Reduce(Reduction, Vec<usize>),
    /// The contraction of its first operand's last axis with its second's first.
    Dot,
    /// Its first operand, with its second's elements at these row-major positions.
    Update(Layout),
}

impl Graph {
    /// The inputs as they were declared, and then each node that an output needs, after its operands.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The first nodes.
    pub fn inputs(&self) -> &[Node] {
        &self.nodes[..self.input_count]
    }

    /// The position of each output.
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    /// Refuses a graph with an integer of more than 64 bits, which can be built and printed but not run.
    pub fn check_runnable(&self) -> Result<(), GraphError> {
        match self.nodes.iter().find(|node| node.value_type.number.is_wide()) {
            Some(node) => Err(GraphError::TooWide("running a graph".into(), node.value_type.number)),
            None => Ok(()),
        }
    }
}
