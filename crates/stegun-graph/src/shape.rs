//! Shapes, strides and broadcasting.

use smallvec::{SmallVec, smallvec};

use crate::GraphError;

/// The length of each axis, outermost first.
pub type Shape = SmallVec<[usize; 4]>;

/// The step along each axis.
pub type Strides = SmallVec<[isize; 4]>;

/// Where each element lies: at `offset` plus the dot product of its index with `strides`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    let mut strides: Strides = smallvec![0; shape.len()];
    let mut step = unit as isize;
    for (stride, &extent) in strides.iter_mut().zip(shape).rev() {
        *stride = step;
        step *= extent.max(1) as isize;
    }
    strides
}

/// A set of axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes(u64);

impl Axes {
    /// Adds an axis, and says whether it is new.
    pub(crate) fn insert(&mut self, axis: usize) -> bool {
        let before = self.0;
        self.0 |= 1 << axis;
        self.0 != before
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
