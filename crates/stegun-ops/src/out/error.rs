//! Why an out kernel refused a call.

use super::{MAX_ORDER, MAX_RANK, Scalar, Shape};
use crate::{DType, Op};

/// A refused call. It prints as `clamp: max: 256 does not fit uint8`.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{op}: {argument}: {problem}")]
pub struct Error {
    /// The name of the op.
    pub op: &'static str,
    /// The name of the parameter, or `out`.
    pub argument: &'static str,
    /// What is wrong with it.
    pub problem: Problem,
}

impl Error {
    #[cold]
    pub(super) fn new(op: &Op, argument: &'static str, problem: Problem) -> Error {
        Error { op: op.name, argument, problem }
    }

    #[cold]
    pub(super) fn at(op: &Op, param: usize, problem: Problem) -> Error {
        Error::new(op, op.params.get(param).unwrap_or(&"arguments"), problem)
    }
}

/// What is wrong with an argument. Each variant is explained by its message.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Problem {
    #[error("{given} given, but the op takes {taken}")]
    Count { given: usize, taken: usize },
    #[error("it must be given")]
    Missing,
    #[error("at least one must be given")]
    NoBounds,
    #[error("it must be a real scalar")]
    NotScalar,
    #[error("the data pointer is null")]
    Null,
    #[error("uint64 has no common dtype with a signed integer")]
    NoCommonDType,
    #[error("{0} is not supported")]
    Unsupported(DType),
    #[error("a result of {from} cannot be cast to {to}")]
    Cast { from: DType, to: DType },
    #[error("it is {given}, but scalar bounds need the promoted dtype, {promoted}")]
    NotPromotedDType { given: DType, promoted: DType },
    #[error("{value} does not fit {dtype}")]
    Unrepresentable { value: Scalar, dtype: DType },
    #[error("{0} is above the largest order, {MAX_ORDER}")]
    OrderTooLarge(Scalar),
    #[error("rank {0} is above the largest, {MAX_RANK}")]
    Rank(usize),
    #[error("there are {strides} strides for shape {shape}")]
    Strides { strides: usize, shape: Shape },
    #[error("the size of shape {0} overflows")]
    TooLarge(Shape),
    #[error("shape {shape} reaches outside its {length} elements")]
    OutOfBounds { shape: Shape, length: usize },
    #[error("shape {shape} does not broadcast with {others}")]
    Broadcast { shape: Shape, others: Shape },
    #[error("its shape is {given}, but the result's is {result}")]
    ShapeMismatch { given: Shape, result: Shape },
    #[error("a result of shape {result} exceeds its capacity of {capacity} elements")]
    Capacity { result: Shape, capacity: usize },
    #[error("there is no memory for a result of shape {0}")]
    Allocation(Shape),
    #[error("only a static `out` can be an input")]
    NoShape,
    #[error("this tensor of shape {0} overlaps `out` without being it")]
    Overlap(Shape),
    #[error("its strides make shape {0} overlap itself")]
    SelfOverlap(Shape),
    #[error("it overlaps another output")]
    SharedOutput,
}
