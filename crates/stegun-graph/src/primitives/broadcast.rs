//! Repeating a value to fill a larger shape.

use serde::{Deserialize, Serialize};

use super::{Primitive, Rules, exactly};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose, sum_to};
use crate::shape::{broadcast_with, check_size};
use crate::{Expr, GraphError, Shape, Type};

/// Its operand, repeated to fill this shape.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Broadcast(pub Shape);

impl Rules for Broadcast {
    fn text(&self, operands: &str) -> String {
        format!("broadcast({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [x] = exactly("broadcast", operands)?;
        check_size(&self.0)?;
        let mut shape = x.shape.clone();
        broadcast_with(&mut shape, &self.0)?;
        if shape != self.0 {
            return Err(GraphError::Broadcast(x.shape.to_vec(), self.0.to_vec()));
        }
        Ok(Type { dtype: x.dtype, shape })
    }

    fn is_elementwise(&self) -> bool {
        true
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.aligned(0)?.broadcast_to(&batch.shape(&self.0))
    }
}

impl Transpose for Broadcast {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        Ok(sum_to(cotangent.clone(), &self.0, node.operands()[0].shape())?.into())
    }
}

impl Expr {
    /// Repeats the value to fill `shape`.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Expr, GraphError> {
        if self.shape() == shape {
            return Ok(self.clone());
        }
        let broadcast = Broadcast(shape.into());
        if let Some(Primitive::Broadcast(_)) = self.primitive() {
            broadcast.result_type(&[self.value_type()])?;
            return Expr::bind(broadcast, [self.operands()[0].clone()]);
        }
        Expr::bind(broadcast, [self.clone()])
    }
}
