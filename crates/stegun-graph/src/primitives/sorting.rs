//! Sorting and searching along the last axis, with NaN after every number. The host does them.

use serde::{Deserialize, Serialize};
use stegun_ops::DType;

use super::{Rules, exactly, gather, iota, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp};
use crate::{Expr, GraphError, Type};

fn check_rows(op: &'static str, rows: &Type) -> Result<(), GraphError> {
    if rows.dtype.is_complex() || rows.dtype == DType::BF16 {
        return Err(GraphError::Unsupported(op, rows.dtype));
    }
    require(op, !rows.shape.is_empty(), "an axis")
}

/// Each row, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sort;

impl Rules for Sort {
    fn text(&self, operands: &str) -> String {
        format!("sort({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [rows] = exactly("sort", operands)?;
        check_rows("sort", rows).map(|()| rows.clone())
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::General(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

impl Jvp for Sort {
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let (len, order) =
            (node.len_from_end(1), Expr::bind(ArgSort { is_stable: true }, [node.operands()[0].clone()])?);
        let rows = node.shape_with(node.axis_from_end(1), 1);
        let starts = iota(rows.iter().product())?.reshape(&rows)? * Expr::integer(len as i64, DType::I64);
        gather(tangent, &(starts + order)).map(Some)
    }
}

/// The indices that sort each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ArgSort {
    /// Whether equal elements keep their order.
    pub is_stable: bool,
}

impl Rules for ArgSort {
    fn text(&self, operands: &str) -> String {
        format!("argsort({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [rows] = exactly("argsort", operands)?;
        check_rows("argsort", rows).map(|()| Type::new(DType::I64, &rows.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Zero
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

/// For each element of the second operand, how many come before it in that row of the first, which is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Search {
    /// Whether those that equal it count too.
    pub counts_equal: bool,
}

impl Rules for Search {
    fn text(&self, operands: &str) -> String {
        format!("searchsorted({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [sorted, values] = exactly("searchsorted", operands)?;
        [sorted, values].into_iter().try_for_each(|rows| check_rows("searchsorted", rows))?;
        let stack = |rows: &Type| (rows.dtype, rows.shape[..rows.shape.len() - 1].to_vec());
        require("searchsorted", stack(sorted) == stack(values), "a sorted row for each row of values")?;
        Ok(Type::new(DType::I64, &values.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Zero
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}
