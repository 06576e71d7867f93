//! Why a node could not be built.

use stegun_ops::DType;

/// Why a node could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum GraphError {
    #[error("shapes {0:?} and {1:?} do not broadcast")]
    Broadcast(Vec<usize>, Vec<usize>),
    #[error("shape {0:?} has too many elements or axes")]
    TooLarge(Vec<usize>),
    #[error("{op} takes {expected} operands, not {given}")]
    Arity { op: &'static str, expected: usize, given: usize },
    #[error("{op} needs `{param}` to be {expected:?}, not {given:?}; graph ops never promote")]
    OperandDType { op: &'static str, param: &'static str, expected: DType, given: DType },
    #[error("{0} is not defined for {1:?}")]
    Unsupported(&'static str, DType),
    #[error("axis {axis} is repeated or out of range for shape {shape:?}")]
    Axis { axis: usize, shape: Vec<usize> },
    #[error("an empty axis has no minimum or maximum")]
    EmptyReduction,
    #[error("a view of shape {view:?} does not fit in shape {of:?}")]
    View { view: Vec<usize>, of: Vec<usize> },
    #[error("{op} cannot be differentiated in `{param}`")]
    NoDerivative { op: &'static str, param: &'static str },
    #[error("only real floating-point values can be differentiated, not {0:?}")]
    NotDifferentiable(DType),
}
