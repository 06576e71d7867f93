//! Linear systems and inverses. The host does them.

use serde::{Deserialize, Serialize};

use super::products::{joint_stack, on_all_columns, stacked};
use super::{Rules, check_stacks, exactly, iota, matmul, require, side};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp, Share, Transpose};
use crate::functions::{greater, greater_equal, select};
use crate::{Expr, GraphError, Type};

/// The part of a square matrix on one side of its diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Triangle {
    /// Whether it is the part below.
    pub is_lower: bool,
    /// Whether it leaves out the diagonal, which a system then takes to be ones.
    pub is_strict: bool,
}

impl Triangle {
    /// This part of each matrix, with zeros in the rest.
    pub(super) fn of(self, x: &Expr) -> Result<Expr, GraphError> {
        let columns = iota(x.len_from_end(1))?;
        let rows = columns.reshape(&[columns.size(), 1])?;
        let [a, b] = if self.is_lower { [rows, columns] } else { [columns, rows] };
        Ok(select(if self.is_strict { greater(a, b) } else { greater_equal(a, b) }, x, 0.0))
    }
}

/// The x for which a x = b, in stacks of matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Solve {
    /// The part of a that is read, if not all is.
    pub triangle: Option<Triangle>,
    /// Whether b is a tangent or a cotangent. A column of zeros then gives zeros, even if a has a NaN.
    pub has_factor: bool,
}

impl Rules for Solve {
    fn text(&self, operands: &str) -> String {
        format!("solve({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a, b] = exactly("solve", operands)?;
        check_stacks("solve", operands, 2)?;
        require("solve", side("solve", a)? == b.shape[b.shape.len() - 2], "a row of b for each of a")?;
        Ok(b.clone())
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::LinearFrom(1, self, self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        solve(batch.operand(0), batch.operand(1), self.triangle, self.has_factor)
    }
}

impl Jvp for Solve {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let a = &node.operands()[0];
        if index == 1 {
            return solve(a, tangent, self.triangle, true).map(Some);
        }
        let read = self.triangle.map_or(Ok(tangent.clone()), |triangle| triangle.of(tangent))?;
        Ok(Some(-solve(a, &matmul(&read, node, Some(0))?, self.triangle, true)?))
    }
}

impl Transpose for Solve {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let mirrored = self.triangle.map(|triangle| Triangle { is_lower: !triangle.is_lower, ..triangle });
        Ok(solve(&node.operands()[0].transposed()?, cotangent, mirrored, true)?.into())
    }
}

/// Solves a x = b for stacks of matrices with one dtype, whose leading axes broadcast.
pub fn solve(a: &Expr, b: &Expr, triangle: Option<Triangle>, has_factor: bool) -> Result<Expr, GraphError> {
    let stack = joint_stack("solve", a, b)?;
    if a.shape().len() == 2 && b.shape().len() > 2 && b.size() > 0 {
        return on_all_columns(b, |all| solve(a, &all, triangle, has_factor));
    }
    Expr::bind(Solve { triangle, has_factor }, [stacked(a, &stack)?, stacked(b, &stack)?])
}

/// The inverse of each matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inverse {
    /// Whether a singular matrix is an error. If not, its inverse is NaN.
    pub is_checked: bool,
}

impl Rules for Inverse {
    fn text(&self, operands: &str) -> String {
        format!("inverse({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a] = exactly("inverse", operands)?;
        side("inverse", a).map(|_| a.clone())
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

impl Jvp for Inverse {
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        Ok(Some(-matmul(node, &matmul(tangent, node, Some(0))?, Some(1))?))
    }
}
