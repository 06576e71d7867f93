//! Joining arrays along an axis.

use serde::{Deserialize, Serialize};

use super::{Rules, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose};
use crate::shape::check_size;
use crate::{Expr, GraphError, Type};

/// Its operands, one after another along an axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Concatenate {
    pub(crate) axis: usize,
    /// Where each operand starts, so that the transpose in one need not add up those before it.
    pub(crate) starts: Vec<usize>,
}

impl Rules for Concatenate {
    fn text(&self, operands: &str) -> String {
        format!("concatenate({operands}, axis={})", self.axis)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let has_axis = !operands.is_empty() && operands.iter().all(|it| self.axis < it.shape.len());
        require(
            "concatenate",
            has_axis && operands.len() == self.starts.len(),
            "operands that have its axis",
        )?;
        let (mut result, mut end) = (operands[0].clone(), 0usize);
        for (operand, &start) in operands.iter().zip(&self.starts) {
            result.shape[self.axis] = operand.shape[self.axis];
            require(
                "concatenate",
                **operand == result && start == end,
                "operands that differ only along its axis",
            )?;
            end = end.saturating_add(operand.shape[self.axis]);
        }
        result.shape[self.axis] = end;
        check_size(&result.shape).map(|()| result)
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        let operands = (0..batch.operands.len()).map(|index| batch.filled(index));
        concatenate(&operands.collect::<Result<Vec<_>, _>>()?, self.axis + 1)
    }
}

impl Transpose for Concatenate {
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let len = node.operands()[index].shape()[self.axis];
        Ok(cotangent.broadcast_to(node.shape())?.sliced(self.axis, self.starts[index], len, 1)?.into())
    }
}

/// Joins arrays of one dtype along an axis.
pub fn concatenate(arrays: &[Expr], axis: usize) -> Result<Expr, GraphError> {
    let start = |end: &mut usize, array: &Expr| {
        Some(std::mem::replace(end, end.saturating_add(*array.shape().get(axis)?)))
    };
    let starts = arrays.iter().scan(0, start).collect();
    Expr::bind_all(Concatenate { axis, starts }.into(), arrays.into())
}
