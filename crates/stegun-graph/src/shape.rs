//! Shapes, strides and broadcasting.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use stegun_ops::DType;

use crate::GraphError;
use crate::program::bytes::dtype_by_name;

/// The length of each axis, outermost first.
pub type Shape = SmallVec<[usize; 4]>;

/// The step along each axis.
pub type Strides = SmallVec<[isize; 4]>;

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

/// Where each element lies: at `offset` plus the dot product of its index with `strides`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    /// The position of the first element.
    pub offset: isize,
    /// The step along each axis.
    pub strides: Strides,
}

impl Layout {
    /// Whether every element of `shape` lies in `0..len`.
    pub(crate) fn fits(&self, shape: &[usize], len: usize) -> bool {
        let (mut low, mut high) = (self.offset as i128, self.offset as i128);
        for (&extent, &stride) in shape.iter().zip(&self.strides) {
            let end = if stride < 0 { &mut low } else { &mut high };
            *end = end.saturating_add((extent as i128 - 1) * stride as i128);
        }
        shape.len() == self.strides.len() && (shape.contains(&0) || (low >= 0 && high < len as i128))
    }

    /// Whether the strides nest, so that no two elements of `shape` share a position.
    pub(crate) fn is_one_to_one(&self, shape: &[usize]) -> bool {
        let mut axes: Vec<_> = self.strides.iter().map(|stride| stride.unsigned_abs()).zip(shape).collect();
        axes.sort_unstable();
        let nest = |reach: usize, &(stride, &extent): &(usize, &usize)| {
            (extent == 1 || stride > reach).then(|| reach + stride * (extent - 1))
        };
        shape.contains(&0) || axes.iter().try_fold(0, nest).is_some()
    }
}

/// The strides of a row-major array whose elements are `unit` apart.
pub fn c_strides(shape: &[usize], unit: usize) -> Strides {
    dense_strides(shape, 0..shape.len(), unit)
}

/// The strides of a dense array with its axes in this order, outermost first.
pub(crate) fn dense_strides(
    shape: &[usize],
    order: impl DoubleEndedIterator<Item = usize>,
    unit: usize,
) -> Strides {
    let mut strides: Strides = smallvec![0; shape.len()];
    let mut step = unit as isize;
    for axis in order.rev() {
        strides[axis] = step;
        step *= shape[axis].max(1) as isize;
    }
    strides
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
