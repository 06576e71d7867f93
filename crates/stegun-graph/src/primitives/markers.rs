//! Nodes that change no value, and tell gradients where to start and stop.

use serde::{Deserialize, Serialize};

use super::{Rules, exactly};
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
