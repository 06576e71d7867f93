//! Nodes that change no value, and tell gradients where to start and stop.

use serde::{Deserialize, Serialize};

use super::{Rules, exactly};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Signed, Slopes};
use crate::{Expr, GraphError, Type};

/// Its operand, as a distinct node to differentiate in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variable;

impl Rules for Variable {
    fn text(&self, operands: &str) -> String {
        format!("variable({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        exactly("variable", operands).map(|[x]| x.clone())
    }

    fn is_elementwise(&self) -> bool {
        true
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Diagonal(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.elementwise()
    }
}

// It is linear too, but as its own JVP it would make a variable of the tangent.
impl Slopes for Variable {
    fn scale(&self, _: &Expr, _: usize, factor: &Expr) -> Result<Option<Signed>, GraphError> {
        Ok(Some(factor.clone().into()))
    }

    fn scale_linear(&self, node: &Expr, index: usize, factor: &Expr) -> Result<Option<Signed>, GraphError> {
        self.scale(node, index, factor)
    }
}

/// Its operand, as a constant to any gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Detached;

impl Rules for Detached {
    fn text(&self, operands: &str) -> String {
        format!("detached({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        exactly("detached", operands).map(|[x]| x.clone())
    }

    fn is_elementwise(&self) -> bool {
        true
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Zero
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.elementwise()
    }
}

impl Expr {
    /// The same value as a distinct node, so that a gradient in it counts only the uses of that node.
    pub fn variable(&self) -> Expr {
        self.mapped(Variable, self.dtype())
    }

    /// The same value, as a constant to any gradient.
    pub fn detached(&self) -> Expr {
        self.mapped(Detached, self.dtype())
    }
}
