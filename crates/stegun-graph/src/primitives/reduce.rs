//! Sums and extremes along axes.

use serde::{Deserialize, Serialize};
use stegun_ops::{DType, ops};

use super::{Rules, exactly};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp, Share, Transpose};
use crate::functions::{chain, equal, select};
use crate::{Axes, Expr, GraphError, Shape, Type};

/// How a reduction combines elements. On bool, `Min` is "all" and `Max` is "any".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reduction {
    /// The sum. Integers wrap.
    Sum,
    /// The least element, or NaN if any is.
    Min,
    /// The greatest element, or NaN if any is.
    Max,
}

impl Reduction {
    /// The dtype of the running value: bool, or 64 bits wide.
    pub(super) fn running_dtype(self, dtype: DType) -> Result<DType, GraphError> {
        Ok(match dtype {
            DType::Bool if self != Reduction::Sum => DType::Bool,
            DType::U64 => DType::U64,
            _ if dtype.is_float() => DType::F64,
            _ if dtype.is_complex() => return Err(GraphError::Unsupported("a reduction", dtype)),
            _ => DType::I64,
        })
    }
}

/// Its operand, combined along some axes, in the dtype of a running value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Reduce {
    pub reduction: Reduction,
    pub axes: Axes,
    pub keep_axes: bool,
}

impl Rules for Reduce {
    fn text(&self, operands: &str) -> String {
        let axes: Vec<_> = self.axes.iter().collect();
        format!("{:?}({operands}, axes={axes:?})", self.reduction).to_lowercase()
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [x] = exactly("a reduction", operands)?;
        if self.reduction.running_dtype(x.dtype)? != x.dtype {
            return Err(GraphError::Unsupported("a running value", x.dtype));
        }
        for axis in self.axes.iter() {
            match x.shape.get(axis) {
                None => return Err(GraphError::Axis { axis, shape: x.shape.to_vec() }),
                Some(0) if self.reduction != Reduction::Sum && x.dtype != DType::Bool => {
                    return Err(GraphError::EmptyReduction);
                }
                Some(_) => {}
            }
        }
        let mut shape = self.axes.collapse(&x.shape);
        if !self.keep_axes {
            self.axes.iter().rev().for_each(|axis| _ = shape.remove(axis));
        }
        Ok(Type { dtype: x.dtype, shape })
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        if self.reduction == Reduction::Sum { Derivative::Linear(self) } else { Derivative::General(self) }
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        let axes: Shape = self.axes.iter().map(|axis| axis + 1).collect();
        batch.operand(0).reduce(self.reduction, &axes, self.keep_axes)
    }
}

impl Transpose for Reduce {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        if cotangent.shape().is_empty() {
            return Ok(cotangent.clone().into());
        }
        let kept = self.axes.collapse(node.operands()[0].shape());
        Ok(cotangent.broadcast_to(node.shape())?.reshape(&kept)?.into())
    }
}

impl Jvp for Reduce {
    // Tied extremes have equal weights. A NaN extreme equals nothing, and gives NaN.
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let (x, axes) = (&node.operands()[0], self.axes.iter().collect::<Shape>());
        let picked = equal(x, node.reshape(&self.axes.collapse(x.shape()))?).cast(node.dtype());
        let weight = &picked / picked.reduce(Reduction::Sum, &axes, true)?;
        weighted(tangent, &weight).reduce(Reduction::Sum, &axes, self.keep_axes).map(Some)
    }
}

/// A tangent times a weight, and 0 where either is, whatever the other.
pub(super) fn weighted(tangent: &Expr, weight: &Expr) -> Expr {
    chain(select(equal(weight, 0.0), 0.0, tangent), weight)
}

impl Expr {
    /// Combines the elements along `axes`, which stay with length 1 if `keep_axes`. The dtype is kept, though
    /// the running value is 64 bits wide.
    pub fn reduce(&self, reduction: Reduction, axes: &[usize], keep_axes: bool) -> Result<Expr, GraphError> {
        if self.dtype().is_complex() && reduction == Reduction::Sum {
            let wide = self.cast(self.dtype().widened());
            let [re, im] = [wide.cast(wide.dtype().real()), Expr::apply(&ops::imaginary::OP, [wide])?]
                .map(|part| part.reduce(reduction, axes, keep_axes));
            return Ok(Expr::apply(&ops::from_parts::OP, [re?, im?])?.cast(self.dtype()));
        }
        let running = self.cast(reduction.running_dtype(self.dtype())?);
        let axes = Axes::of(axes, self.shape())?;
        Ok(Expr::bind(Reduce { reduction, axes, keep_axes }, [running])?.cast(self.dtype()))
    }

    /// The sum of all the elements.
    pub fn sum(&self) -> Result<Expr, GraphError> {
        self.reduce(Reduction::Sum, &(0..self.shape().len()).collect::<Shape>(), false)
    }

    /// Sums the products along the last axis of `self` and the first of `other`, a vector or a matrix.
    pub fn dot(&self, other: &Expr) -> Result<Expr, GraphError> {
        let (left, right) = (self.shape(), other.shape());
        if !(1..=2).contains(&right.len()) || left.last() != right.first() {
            return Err(GraphError::Contraction(left.to_vec(), right.to_vec()));
        }
        let rows = if right.len() == 2 { self.reshape(&[left, &[1]].concat())? } else { self.clone() };
        let widened = |factor: &Expr| factor.cast(factor.dtype().widened());
        let products = Expr::apply(&ops::multiply::OP, [widened(&rows), widened(other)])?;
        Ok(products.reduce(Reduction::Sum, &[left.len() - 1], false)?.cast(self.dtype()))
    }
}
