//! The ops of the table.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use stegun_ops::Op;

use super::Rules;
use crate::expr::Operands;
use crate::program::bytes::op_by_name;
use crate::shape::broadcast_with;
use crate::{Expr, GraphError, Shape, Type};

/// An op of the table, on operands that broadcast, in a dtype that it has a kernel for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Apply(#[serde(with = "op_by_name")] pub &'static Op);

impl Hash for Apply {
    // Each op is one static, and its address is much quicker to hash than its name.
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl Rules for Apply {
    fn text(&self, operands: &str) -> String {
        format!("{}({operands})", self.0.name)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let op = self.0;
        check_arity(op, operands.len())?;
        let dtype = operands[common_param(op)].dtype;
        if (op.kernel)(dtype).is_none() {
            return Err(GraphError::Unsupported(op.name, dtype));
        }
        let mut shape = Shape::new();
        for (index, operand) in operands.iter().enumerate() {
            check_dtype(op, index, op.operand_dtype(index, dtype), operand)?;
            broadcast_with(&mut shape, &operand.shape)?;
        }
        Ok(Type { dtype: op.result_dtype(dtype), shape })
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

fn check_arity(op: &'static Op, given: usize) -> Result<(), GraphError> {
    let expected = op.params.len();
    if given == expected { Ok(()) } else { Err(GraphError::Arity { op: op.name, expected, given }) }
}

fn check_dtype(op: &Op, index: usize, expected: stegun_ops::DType, operand: &Type) -> Result<(), GraphError> {
    if operand.dtype == expected {
        return Ok(());
    }
    Err(GraphError::OperandDType { op: op.name, param: op.params[index], expected, given: operand.dtype })
}

/// A parameter whose dtype is the one that the op computes in.
pub(crate) fn common_param(op: &Op) -> usize {
    (0..op.params.len()).find(|&index| op.promotes(index)).unwrap_or(0)
}

impl Expr {
    /// Applies an op to operands that broadcast and share one dtype. A condition is bool, and an order may
    /// have any real dtype. Half types are computed in 32 bits and rounded once.
    pub fn apply(op: &'static Op, operands: impl IntoIterator<Item = Expr>) -> Result<Expr, GraphError> {
        let mut operands: Operands = operands.into_iter().collect();
        check_arity(op, operands.len())?;
        let dtype = operands[common_param(op)].dtype();
        let working = op.compute_dtype(dtype).ok_or(GraphError::Unsupported(op.name, dtype))?;
        for (index, operand) in operands.iter_mut().enumerate() {
            if operand.dtype() != op.operand_dtype(index, dtype) && !op.is_order(index) {
                check_dtype(op, index, op.operand_dtype(index, dtype), operand.value_type())?;
            }
            if operand.dtype() != op.operand_dtype(index, working) {
                *operand = operand.cast(op.operand_dtype(index, working));
            }
        }
        let result = Expr::bind_all(Apply(op).into(), operands)?;
        Ok(if working == dtype { result } else { result.cast(op.result_dtype(dtype)) })
    }
}
