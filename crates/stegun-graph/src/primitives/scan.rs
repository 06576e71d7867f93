//! Running sums, products and extremes, and the linear recurrence that their derivatives obey.

use serde::{Deserialize, Serialize};
use stegun_ops::DType;

use super::reduce::weighted;
use super::{Rules, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp, Share, Transpose, with_operand};
use crate::functions::{chain, equal, greater, less, select};
use crate::{Expr, GraphError, Type};

/// How each entry of a scan follows from the one before, y, and from its operands' entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ScanKind {
    /// y + x.
    Sum,
    /// y x.
    Product,
    /// The smaller of y and x, or NaN if either is.
    Min,
    /// The larger of y and x, or NaN if either is.
    Max,
    /// a y + x, for operands a and x. It is just x where a or y is 0.
    Linear,
}

/// A running value along an axis, whose first entry is that of the last operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Scan {
    pub kind: ScanKind,
    /// Counted from the end, where 1 is the last.
    pub axis: usize,
    pub is_reversed: bool,
}

impl Rules for Scan {
    fn text(&self, operands: &str) -> String {
        let direction = if self.is_reversed { ", reversed" } else { "" };
        format!("running_{:?}({operands}, axis=-{}{direction})", self.kind, self.axis).to_lowercase()
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let arity = if self.kind == ScanKind::Linear { 2 } else { 1 };
        let are_alike = operands.len() == arity && operands[0] == operands[arity - 1];
        require(
            "a scan",
            are_alike && (1..=operands[0].shape.len()).contains(&self.axis),
            "operands of one type",
        )?;
        match (self.kind, operands[0].dtype) {
            (_, DType::F64)
            | (ScanKind::Sum | ScanKind::Product | ScanKind::Linear, DType::C128)
            | (ScanKind::Sum | ScanKind::Product | ScanKind::Min | ScanKind::Max, DType::I64) => {
                Ok(operands[0].clone())
            }
            (_, dtype) => Err(GraphError::Unsupported("a scan", dtype)),
        }
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        match self.kind {
            ScanKind::Sum => Derivative::Linear(self),
            ScanKind::Linear => Derivative::LinearFrom(1, self, self),
            _ => Derivative::General(self),
        }
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

impl Jvp for Scan {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let x = &node.operands()[0];
        // A product is never divided by a factor, so zeros need no care.
        let operands = match (self.kind, index) {
            (ScanKind::Sum, _) | (ScanKind::Linear, 1) => {
                return with_operand(node, index, tangent).map(Some);
            }
            (ScanKind::Linear, _) => [x.clone(), chain(tangent, self.previous(node, 0.0)?)],
            (ScanKind::Product, _) => [x.clone(), chain(tangent, self.previous(node, 1.0)?)],
            (kind, _) => {
                let before = self
                    .previous(node, if kind == ScanKind::Max { f64::NEG_INFINITY } else { f64::INFINITY })?;
                let wins = if kind == ScanKind::Max { greater(x, &before) } else { less(x, &before) };
                let weight = select(wins, 1.0, equal(x, &before).cast(x.dtype()) * 0.5);
                [1.0 - &weight, weighted(tangent, &weight)]
            }
        };
        Expr::bind(Scan { kind: ScanKind::Linear, ..*self }, operands).map(Some)
    }
}

impl Transpose for Scan {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let (back, cotangent) =
            (Scan { is_reversed: !self.is_reversed, ..*self }, cotangent.broadcast_to(node.shape())?);
        Ok(match self.kind {
            ScanKind::Linear => Expr::bind(back, [back.previous(&node.operands()[0], 0.0)?, cotangent])?,
            _ => Expr::bind(back, [cotangent])?,
        }
        .into())
    }
}

impl Scan {
    /// For each entry the one before it in this direction, and `first` for the first.
    fn previous(&self, x: &Expr, first: f64) -> Result<Expr, GraphError> {
        let (axis, start) = (x.axis_from_end(self.axis), usize::from(self.is_reversed));
        let Some(len) = x.shape()[axis].checked_sub(1) else { return Ok(x.clone()) };
        x.sliced(axis, start, len, 1)?.padded(axis, [1 - start, start], first)
    }
}

/// The running value along an axis. The dtype is kept, though that value is 64 bits wide.
pub fn scan(kind: ScanKind, x: &Expr, axis: usize) -> Result<Expr, GraphError> {
    let running = match x.dtype() {
        dtype if dtype.is_complex() => DType::C128,
        dtype if dtype.is_float() => DType::F64,
        DType::U64 if matches!(kind, ScanKind::Min | ScanKind::Max) => DType::U64,
        _ => DType::I64,
    };
    let scan = Scan { kind, axis: x.shape().len().saturating_sub(axis), is_reversed: false };
    Ok(Expr::bind(scan, [x.cast(running)])?.cast(x.dtype()))
}
