//! Determinants. The host does them.

use serde::{Deserialize, Serialize};

use super::{Inverse, Primitive, Rules, exactly, require, side};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp, Share, Transpose, with_operand};
use crate::functions::chain;
use crate::{Expr, GraphError, Reduction, Type};

/// For each matrix, the sum of its tangent's elements times their slopes.
fn paired(tangent: &Expr, slopes: Expr) -> Result<Expr, GraphError> {
    chain(tangent, slopes).reduce(
        Reduction::Sum,
        &[tangent.axis_from_end(2), tangent.axis_from_end(1)],
        false,
    )
}

/// The determinant of each matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Determinant;

impl Rules for Determinant {
    fn text(&self, operands: &str) -> String {
        format!("det({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a] = exactly("det", operands)?;
        side("det", a).map(|_| Type::new(a.dtype, &a.shape[..a.shape.len() - 2]))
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

impl Jvp for Determinant {
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        paired(tangent, Primitive::from(Cofactors).on(node.operands())?).map(Some)
    }
}

/// The gradient of the determinant at its first operand, differentiated along each of the others. It needs no
/// inverse, and so holds at a singular matrix too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cofactors;

impl Rules for Cofactors {
    fn text(&self, operands: &str) -> String {
        format!("cofactors({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let are_alike = !operands.is_empty() && operands.iter().all(|it| *it == operands[0]);
        require("cofactors", are_alike, "operands of one type")?;
        side("cofactors", operands[0]).map(|_| operands[0].clone())
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::LinearFrom(1, self, self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

impl Jvp for Cofactors {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        match index {
            0 => Primitive::from(Cofactors).on(&[node.operands(), std::slice::from_ref(tangent)].concat()),
            _ => with_operand(node, index, tangent),
        }
        .map(Some)
    }
}

impl Transpose for Cofactors {
    // A higher derivative is symmetric in its directions.
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        Ok(with_operand(node, index, cotangent)?.into())
    }
}

/// For each matrix, the sign of its determinant and the logarithm of the magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LogDeterminant;

impl Rules for LogDeterminant {
    fn text(&self, operands: &str) -> String {
        format!("slogdet({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a] = exactly("slogdet", operands)?;
        side("slogdet", a).map(|_| Type::new(a.dtype, &[&a.shape[..a.shape.len() - 2], &[2]].concat()))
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

impl Jvp for LogDeterminant {
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let slopes = Primitive::from(Inverse { is_checked: false }).on(node.operands())?.transposed()?;
        let last = node.axis_from_end(1);
        let of_log = paired(tangent, slopes)?.reshape(&node.shape_with(last, 1))?;
        if !node.dtype().is_complex() {
            return of_log.padded(last, [1, 0], 0.0).map(Some);
        }
        let of_size = of_log.cast(node.dtype().real()).cast(node.dtype());
        let of_sign = crate::functions::chain(of_log - &of_size, node.sliced(last, 0, 1, 1)?);
        super::concatenate(&[of_sign, of_size], last).map(Some)
    }
}
