//! The views and paddings that the primitives' rules are written in.

use crate::primitives::concatenate;
use crate::{Expr, GraphError, Layout, Shape, c_strides};

impl Expr {
    /// The position of the axis that is this many from the end, where 1 is the last.
    pub(crate) fn axis_from_end(&self, count: usize) -> usize {
        self.shape().len() - count
    }

    pub(crate) fn len_from_end(&self, count: usize) -> usize {
        self.shape()[self.axis_from_end(count)]
    }

    /// Its shape, with another length on one axis.
    pub(crate) fn shape_with(&self, axis: usize, len: usize) -> Shape {
        let mut shape = Shape::from_slice(self.shape());
        shape[axis] = len;
        shape
    }

    /// `len` entries along an axis, from `start` on and `step` apart.
    pub(crate) fn sliced(
        &self,
        axis: usize,
        start: usize,
        len: usize,
        step: isize,
    ) -> Result<Expr, GraphError> {
        let mut strides = c_strides(self.shape(), 1);
        let offset = start as isize * strides[axis];
        strides[axis] *= step;
        self.view(&self.shape_with(axis, len), Layout { offset, strides })
    }

    pub(crate) fn permuted(&self, axes: &[usize]) -> Result<Expr, GraphError> {
        let (shape, strides) = (self.shape(), c_strides(self.shape(), 1));
        let layout = Layout { offset: 0, strides: axes.iter().map(|&axis| strides[axis]).collect() };
        self.view(&axes.iter().map(|&axis| shape[axis]).collect::<Shape>(), layout)
    }

    /// With its last two axes exchanged.
    pub(crate) fn transposed(&self) -> Result<Expr, GraphError> {
        let mut axes: Shape = (0..self.shape().len()).collect();
        axes.swap(self.axis_from_end(1), self.axis_from_end(2));
        self.permuted(&axes)
    }

    /// With so many entries of `fill` before and after it along an axis.
    pub(crate) fn padded(
        &self,
        axis: usize,
        [before, after]: [usize; 2],
        fill: f64,
    ) -> Result<Expr, GraphError> {
        let margin = |len| Expr::scalar(fill, self.dtype()).broadcast_to(&self.shape_with(axis, len));
        concatenate(&[margin(before)?, self.clone(), margin(after)?], axis)
    }
}
