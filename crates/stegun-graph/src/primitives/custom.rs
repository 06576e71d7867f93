//! A derivative that the user states.

use std::slice::from_ref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Rules, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp};
use crate::{Expr, GraphError, Program, ScalarBits, Type};

/// Its first operand, whose tangent gains a term from that of the second. The rule is a program on that tangent
/// and the other operands. Without one, as after a trip through bytes, the term is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Custom {
    #[serde(skip)]
    rule: Option<Arc<(Program, Vec<ScalarBits>)>>,
}

impl Rules for Custom {
    fn text(&self, operands: &str) -> String {
        format!("custom_jvp({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        require("custom_jvp", operands.len() > 1, "a value and an argument")?;
        Ok(operands[0].clone())
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::General(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        with_jvp(&batch.filled(0)?, batch.operand(1), None)
    }
}

impl Jvp for Custom {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        match (index, self.rule.as_deref()) {
            (0, _) => Ok(Some(tangent.clone())),
            (1, Some((rule, scalars))) => {
                Ok(rule.instantiate(&[from_ref(tangent), &node.operands()[2..]].concat(), scalars)?.pop())
            }
            (1, None) => Err(GraphError::NoDerivative { op: "a custom rule", param: "this order" }),
            _ => Ok(None),
        }
    }
}

/// A value that also depends on an argument. The rule is a symbol for the argument's tangent, and what that adds
/// to the value's.
pub fn with_jvp(value: &Expr, argument: &Expr, rule: Option<[&Expr; 2]>) -> Result<Expr, GraphError> {
    let mut operands = vec![value.clone(), argument.clone()];
    let Some([tangent, term]) = rule else {
        return Expr::bind_all(Custom { rule: None }.into(), operands.into());
    };
    let fits = tangent.value_type() == argument.value_type() && term.value_type() == value.value_type();
    require("custom_jvp", fits, "tangents with the dtypes and shapes of their values")?;
    let (program, arguments) = Program::depending_on(from_ref(term), from_ref(tangent));
    operands.extend(arguments.inputs.into_iter().skip(1));
    Expr::bind_all(Custom { rule: Some(Arc::new((program, arguments.scalars))) }.into(), operands.into())
}
