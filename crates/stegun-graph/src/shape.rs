//! Types, shapes and broadcasting.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use stegun_ops::DType;

use crate::GraphError;
use crate::program::bytes::dtype_by_name;

/// The length of each axis, outermost first.
pub type Shape = SmallVec<[usize; 4]>;

/// The dtype and shape of an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Type {
    /// The type of its elements.
    #[serde(with = "dtype_by_name")]
    pub dtype: DType,
    /// The length of each axis.
    pub shape: Shape,
}

impl Type {
    #[inline]
    pub(crate) fn new(dtype: DType, shape: &[usize]) -> Type {
        Type { dtype, shape: Shape::from_slice(shape) }
    }

    /// The number of elements.
    #[inline]
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The bytes of all the elements.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.size() * self.dtype.size()
    }
}

/// A set of axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Axes(u64);

impl Axes {
    /// Distinct axes of `shape`.
    pub(crate) fn of(axes: &[usize], shape: &[usize]) -> Result<Axes, GraphError> {
        axes.iter().try_fold(Axes(0), |Axes(set), &axis| {
            let is_new = axis < shape.len() && set >> axis & 1 == 0;
            if is_new {
                Ok(Axes(set | 1 << axis))
            } else {
                Err(GraphError::Axis { axis, shape: shape.to_vec() })
            }
        })
    }

    /// The axes, outermost first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..MAX_RANK - self.0.leading_zeros() as usize).filter(move |axis| self.0 >> axis & 1 == 1)
    }

    /// `shape`, with length 1 on these axes.
    pub(crate) fn collapse(self, shape: &[usize]) -> Shape {
        let mut shape = Shape::from_slice(shape);
        self.iter().for_each(|axis| shape[axis] = 1);
        shape
    }
}

/// [`Axes`] has a bit for each.
const MAX_RANK: usize = u64::BITS as usize;

/// Few enough that a byte offset cannot overflow in the widest dtype.
const MAX_ELEMENTS: usize = isize::MAX as usize / 16;

pub(crate) fn check_size(shape: &[usize]) -> Result<(), GraphError> {
    match shape.iter().try_fold(1usize, |len, &extent| len.checked_mul(extent.max(1))) {
        Some(len) if len <= MAX_ELEMENTS && shape.len() <= MAX_RANK => Ok(()),
        _ => Err(GraphError::TooLarge(shape.to_vec())),
    }
}

/// Grows `shape` to its broadcast with `other`.
pub(crate) fn broadcast_with(shape: &mut Shape, other: &[usize]) -> Result<(), GraphError> {
    if other.is_empty() || shape.as_slice() == other {
        return Ok(());
    }
    if shape.is_empty() {
        *shape = Shape::from_slice(other);
        return Ok(());
    }
    let (long, short) = if shape.len() > other.len() { (&shape[..], other) } else { (other, &shape[..]) };
    let mut result = Shape::from_slice(long);
    for (extent, &given) in result.iter_mut().rev().zip(short.iter().rev()) {
        if *extent == 1 {
            *extent = given;
        } else if given != 1 && given != *extent {
            return Err(GraphError::Broadcast(shape.to_vec(), other.to_vec()));
        }
    }
    *shape = result;
    check_size(shape)
}
