//! Means, and sums of exponentials. They work in 64 bits and round once, and integers give f64.

use stegun_ops::DType;

use crate::expr::is_inexact;
use crate::functions::select;
use crate::{Expr, GraphError, Reduction, Shape};

/// An element is dominant if every other is this far below it. Nearer, 1 - p loses no more than five bits.
const DOMINANT: f64 = -3.0;

impl Expr {
    /// The mean of all the elements.
    pub fn mean(&self) -> Result<Expr, GraphError> {
        self.mean_along(&(0..self.shape().len()).collect::<Shape>(), false)
    }

    /// The mean along `axes`, which stay with length 1 if `keep_axes`. That of no elements is NaN.
    pub fn mean_along(&self, axes: &[usize], keep_axes: bool) -> Result<Expr, GraphError> {
        let wide = self.cast(if self.dtype().is_complex() { DType::C128 } else { DType::F64 });
        let total = wide.reduce(Reduction::Sum, axes, keep_axes)?;
        let count: usize = axes.iter().map(|&axis| self.shape()[axis]).product();
        Ok(self.rounded(total / count as f64))
    }

    /// log(sum(exp(x))) along `axes`, with no overflow. That of no elements is -inf.
    pub fn logsumexp(&self, axes: &[usize], keep_axes: bool) -> Result<Expr, GraphError> {
        let (shifted, shift) = self.shifted("logsumexp", axes)?;
        let result = self.rounded(log_sum(&shifted, axes)? + shift);
        let kept = (0..self.shape().len()).filter(|axis| keep_axes || !axes.contains(axis));
        result.reshape(&kept.map(|axis| result.shape()[axis]).collect::<Shape>())
    }

    /// exp(x) / sum(exp(x)) along `axes`, with no overflow.
    pub fn softmax(&self, axes: &[usize]) -> Result<Expr, GraphError> {
        let terms = self.shifted("softmax", axes)?.0.exp();
        Ok(self.rounded(&terms / total(&terms, axes)?))
    }

    /// x - logsumexp(x) along `axes`.
    pub fn log_softmax(&self, axes: &[usize]) -> Result<Expr, GraphError> {
        let (shifted, _) = self.shifted("log_softmax", axes)?;
        Ok(self.rounded(&shifted - log_sum(&shifted, axes)?))
    }

    fn rounded(&self, wide: Expr) -> Expr {
        if is_inexact(self.dtype()) { wide.cast(self.dtype()) } else { wide }
    }

    /// The elements less the largest, if that is finite, and what was taken away.
    ///
    /// A gradient too sees a dominant element as the origin. Its slope is then a sum of the others' small shares,
    /// and not 1 less its own.
    fn shifted(&self, name: &'static str, axes: &[usize]) -> Result<(Expr, Expr), GraphError> {
        if self.dtype().is_complex() {
            return Err(GraphError::Unsupported(name, self.dtype()));
        }
        let x = self.cast(DType::F64);
        let peak =
            x.detached().reduce(if x.size() > 0 { Reduction::Max } else { Reduction::Sum }, axes, true)?;
        let shift = select(peak.isfinite(), &peak, 0.0);
        let shifted = x - &shift;
        let rivals = total(&shifted.greater(DOMINANT).cast(DType::F64), axes)?;
        let is_pivot = shifted.equal(0.0).logical_and(rivals.equal(1.0));
        let pivot = total(&select(&is_pivot, &shifted, 0.0), axes)?;
        Ok((select(is_pivot, 0.0, shifted - &pivot), shift + pivot))
    }
}

fn total(x: &Expr, axes: &[usize]) -> Result<Expr, GraphError> {
    x.reduce(Reduction::Sum, axes, true)
}

/// Taking the 1 of each largest term out of the sum keeps a tiny remainder.
fn log_sum(shifted: &Expr, axes: &[usize]) -> Result<Expr, GraphError> {
    let is_peak = shifted.equal(0.0).cast(DType::F64);
    Ok((total(&(shifted.exp() - &is_peak), axes)? + (total(&is_peak, axes)? - 1.0)).log1p())
}
