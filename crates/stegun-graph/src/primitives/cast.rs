//! Conversion between dtypes.

use serde::{Deserialize, Serialize};
use stegun_ops::DType;

use super::{Rules, exactly};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose};
use crate::program::bytes::dtype_by_name;
use crate::{Expr, GraphError, Kind, Type};

/// Its operand in this dtype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cast(#[serde(with = "dtype_by_name")] pub DType);

impl Rules for Cast {
    fn text(&self, operands: &str) -> String {
        format!("cast({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        exactly("cast", operands).map(|[x]| Type::new(self.0, &x.shape))
    }

    fn is_elementwise(&self) -> bool {
        true
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.elementwise()
    }
}

impl Transpose for Cast {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        Ok(cotangent.cast(node.operands()[0].dtype()).into())
    }
}

impl Expr {
    /// Converts to another dtype. Floats are truncated toward zero, and integers wrap.
    pub fn cast(&self, dtype: DType) -> Expr {
        match self.kind() {
            _ if dtype == self.dtype() => self.clone(),
            Kind::Scalar(bits) => Expr::from_bits(bits.cast(self.dtype(), dtype), dtype),
            _ => self.mapped(Cast(dtype), dtype),
        }
    }
}
