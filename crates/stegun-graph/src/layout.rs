//! Where the elements of an array lie.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

/// The step along each axis.
pub type Strides = SmallVec<[isize; 4]>;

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

    /// From the least to the greatest position of the elements of `shape`, which fit in some array.
    pub(crate) fn span(&self, shape: &[usize]) -> Span {
        if shape.contains(&0) {
            return Span::EMPTY;
        }
        let reaches = shape.iter().zip(&self.strides).map(|(&extent, stride)| (extent as isize - 1) * stride);
        let grow = |Span(low, high), reach: isize| Span(low + reach.min(0), high + reach.max(0));
        reaches.fold(Span(self.offset, self.offset), grow)
    }

    /// Where the elements of `shape` lie, if this has their row-major positions in an array of shape `base` that
    /// lies at `place`. `None` if no layout can say, as for a reshape of a transpose.
    pub(crate) fn within(&self, shape: &[usize], base: &[usize], place: &Layout) -> Option<Layout> {
        let mut result = Layout { offset: place.offset, strides: smallvec![0; shape.len()] };
        if shape.contains(&0) {
            return Some(result);
        }
        let mut axes = base.iter().zip(&place.strides).rev().filter(|&(&extent, _)| extent > 1).peekable();
        let mut unit = 1;
        while let Some((&extent, &stride)) = axes.next() {
            let mut extent = extent as isize;
            while let Some((&outer, _)) = axes.next_if(|&(_, &step)| Some(step) == stride.checked_mul(extent))
            {
                extent *= outer as isize;
            }
            // The index along this run of the base's axes is affine in the view's if it never has to carry.
            let index = |position: isize| position / unit % extent;
            let start = index(self.offset);
            let step = |(&len, &stride): (&usize, &isize)| {
                if len > 1 { index(self.offset + stride) - start } else { 0 }
            };
            let along =
                Layout { offset: start, strides: shape.iter().zip(&self.strides).map(step).collect() };
            if !along.fits(shape, extent as usize) {
                return None;
            }
            result.offset += start * stride;
            result.strides.iter_mut().zip(along.strides).for_each(|(total, step)| *total += step * stride);
            unit *= extent;
        }
        Some(result)
    }
}

/// The positions from one to another, both included.
#[derive(Clone, Copy)]
pub(crate) struct Span(isize, isize);

impl Span {
    pub const EMPTY: Span = Span(isize::MAX, isize::MIN);
    pub const ALL: Span = Span(0, isize::MAX);

    pub fn meets(self, other: Span) -> bool {
        self.0.max(other.0) <= self.1.min(other.1)
    }

    /// The least span that holds both.
    pub fn join(self, other: Span) -> Span {
        Span(self.0.min(other.0), self.1.max(other.1))
    }
}

/// The layout, over a loop of shape `wide`, of an array that broadcasts to it.
pub(crate) fn spread(shape: &[usize], offset: isize, strides: &[isize], wide: &[usize]) -> Layout {
    let mut spread: Strides = smallvec![0; wide.len()];
    for (target, (&extent, &stride)) in spread.iter_mut().rev().zip(shape.iter().zip(strides).rev()) {
        *target = if extent == 1 { 0 } else { stride };
    }
    Layout { offset, strides: spread }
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
