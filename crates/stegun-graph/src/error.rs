//! Why a node could not be built.

use stegun_ops::DType;

use crate::print::Tuple;
use crate::tracing::Number;

/// Why a node could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GraphError {
    #[error("shapes {} and {} do not broadcast", Tuple(.0), Tuple(.1))]
    Broadcast(Vec<usize>, Vec<usize>),
    #[error("shapes {} and {} do not contract", Tuple(.0), Tuple(.1))]
    Contraction(Vec<usize>, Vec<usize>),
    #[error("shape {} has too many elements or axes", Tuple(.0))]
    TooLarge(Vec<usize>),
    #[error("{op} takes {expected} operands, not {given}")]
    Arity { op: &'static str, expected: usize, given: usize },
    #[error("{op} needs `{param}` to be {expected:?}, not {given:?}; graph ops never promote")]
    OperandDType { op: &'static str, param: &'static str, expected: DType, given: DType },
    #[error("{0} is not defined for {1}")]
    Unsupported(&'static str, DType),
    #[error("axis {axis} is repeated or out of range for shape {}", Tuple(.shape))]
    Axis { axis: usize, shape: Vec<usize> },
    #[error("an empty axis has no minimum or maximum")]
    EmptyReduction,
    #[error("a view of shape {} does not fit in shape {}", Tuple(.view), Tuple(.of))]
    View { view: Vec<usize>, of: Vec<usize> },
    #[error("{op} cannot be differentiated in `{param}`")]
    NoDerivative { op: &'static str, param: &'static str },
    #[error("only floating-point values can be differentiated, not {0}")]
    NotDifferentiable(DType),
    #[error("{op} needs {needs}")]
    Operands { op: &'static str, needs: &'static str },
    #[error("the arguments do not fit the program: {0}")]
    Arguments(&'static str),
    #[error("these bytes are not a program of this version of stegun: {0}")]
    Malformed(String),
    #[error("no op is named {0:?}")]
    UnknownOp(String),
    #[error("{0} is not an integer of at least 1 bit, or a float of 16, 32 or 64")]
    Undeclarable(String),
    #[error("an input was not declared with this builder")]
    Undeclared,
    #[error("{0} is not implemented for {1}: past 64 bits, + - * on integers can be traced, and nothing run")]
    TooWide(String, Number),
}
