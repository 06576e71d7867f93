//! Circuits of exact integers: sums, products with clear integers, views and lookup tables.
//!
//! That is all that a homomorphic scheme has to do. There is no cryptography here, and no kernel either, so that a
//! backend builds on this crate alone. `stegun::tracing::lower` makes a circuit from a graph.

mod bytes;
mod draft;
mod evaluate;
mod print;
pub mod schedule;
pub mod text;

pub use draft::Draft;
use serde::{Deserialize, Serialize};

/// The most elements, products and table entries that a circuit may have in all.
pub const MAX_WORK: usize = 1 << 24;

/// Why a circuit could not be made, read or run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CircuitError {
    /// A node of the graph that no circuit can compute.
    #[error("cannot lower {node}: {reason}")]
    Unsupported { node: String, reason: String },
    /// A value outside the range that was measured for its node.
    #[error("{node} is {value}, outside its range {range}")]
    OutOfRange { node: String, value: i64, range: Range },
    /// Arguments, or a set of them, that do not fit.
    #[error("{0}")]
    Arguments(String),
    /// Something past a limit.
    #[error("{0}")]
    TooLarge(String),
    /// Bytes that [`Circuit::to_bytes`] did not write.
    #[error("these bytes are not a circuit of this version of stegun: {0}")]
    Malformed(String),
}

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    /// `high - low`.
    pub fn width(self) -> u64 {
        self.high.abs_diff(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// A function of one integer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Table {
    /// The least argument.
    pub first: i64,
    /// The result at each argument from there on.
    pub values: Vec<i64>,
}

/// What a [`Node`] computes. The byte form numbers these in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    Input(String),
    Constant(Vec<i64>),
    /// Each operand of these three has the node's size, or one element.
    Add,
    Sub,
    /// At most one operand is encrypted.
    Mul,
    /// The sum along its operand's last axis.
    Sum,
    /// The contraction of its first operand's last axis with its second's first. At most one is encrypted.
    Dot,
    /// The elements at these positions, among those of all its operands in turn.
    View(Vec<u32>),
    /// Its operand through one table, or through one for each element.
    Lookup(Vec<u32>),
}

/// An array of integers, in row-major order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub step: Step,
    /// The positions of earlier nodes.
    pub operands: Vec<usize>,
    pub shape: Vec<usize>,
    /// The values that its elements took on the inputset.
    pub range: Range,
    /// An input's label. Any other node has it if an operand does.
    pub is_encrypted: bool,
}

impl Node {
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }
}

/// The parts of a circuit, which need not fit together if they came as bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Parts {
    nodes: Vec<Node>,
    tables: Vec<Table>,
    outputs: Vec<usize>,
    form: String,
}

/// A function of exact integers, with a range for each node. It prints as one aligned line a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit(Parts);

impl Circuit {
    /// The bits that tell apart the values of the widest encrypted range: 4 for -7 to 7, and for 100 to 115.
    pub fn bits(&self) -> u32 {
        let encrypted = self.nodes().iter().filter(|node| node.is_encrypted);
        encrypted.map(|node| node.range.width().max(1).ilog2() + 1).max().unwrap_or(0)
    }

    /// The distinct lookup tables.
    pub fn tables(&self) -> &[Table] {
        &self.0.tables
    }

    /// The inputs, and then each node after its operands.
    #[doc(hidden)]
    pub fn nodes(&self) -> &[Node] {
        &self.0.nodes
    }

    #[doc(hidden)]
    pub fn inputs(&self) -> &[Node] {
        &self.nodes()[..self.nodes().iter().take_while(|node| matches!(node.step, Step::Input(_))).count()]
    }

    /// The position of each output.
    #[doc(hidden)]
    pub fn outputs(&self) -> &[usize] {
        &self.0.outputs
    }

    /// How a front presents the outputs, in its own words.
    #[doc(hidden)]
    pub fn form(&self) -> &str {
        &self.0.form
    }

    #[doc(hidden)]
    pub fn with_form(self, form: String) -> Circuit {
        Circuit(Parts { form, ..self.0 })
    }
}
