//! Factorisations of Hermitian matrices, of which the lower triangle is read. The host does them.
//!
//! The JVPs are from I. Murray, "Differentiation of the Cholesky decomposition" (2016), and M. Giles, "An extended
//! collection of matrix derivative results" (2008).

use serde::{Deserialize, Serialize};
use stegun_ops::DType;

use super::{Rules, Triangle, concatenate, exactly, iota, matmul, side, solve};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp};
use crate::functions::{absolute, chain, conjugate, equal, greater, reciprocal, select};
use crate::{Expr, GraphError, Reduction, Type};

const LOWER: Triangle = Triangle { is_lower: true, is_strict: false };
const BELOW: Triangle = Triangle { is_lower: true, is_strict: true };

/// The conjugate transposes.
fn adjoint(x: &Expr) -> Result<Expr, GraphError> {
    x.transposed().map(|it| if x.dtype().is_complex() { conjugate(it) } else { it })
}

/// The Hermitian matrices that have these lower triangles. The diagonal's imaginary part is not read.
fn hermitian(x: &Expr) -> Result<Expr, GraphError> {
    let below = BELOW.of(x)?;
    let lower = match x.dtype() {
        dtype if dtype.is_complex() => {
            select(is_diagonal(x.len_from_end(1))?, x.cast(dtype.real()).cast(dtype), &below)
        }
        _ => LOWER.of(x)?,
    };
    Ok(lower + adjoint(&below)?)
}

fn is_diagonal(len: usize) -> Result<Expr, GraphError> {
    Ok(equal(iota(len)?.reshape(&[len, 1])?, iota(len)?))
}

/// The lower triangular L for which L Lᴴ is the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cholesky;

impl Rules for Cholesky {
    fn text(&self, operands: &str) -> String {
        format!("cholesky({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a] = exactly("cholesky", operands)?;
        side("cholesky", a).map(|_| a.clone())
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

impl Jvp for Cholesky {
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let divided = |x: &Expr| solve(node, x, Some(LOWER), true);
        let inner = LOWER.of(&divided(&adjoint(&divided(&hermitian(tangent)?)?)?)?)?;
        let halved = select(is_diagonal(node.len_from_end(1))?, &inner * 0.5, &inner);
        LOWER.of(&matmul(node, &halved, Some(1))?).map(Some)
    }
}

/// The eigenvalues in rising order as the first row, and under each its eigenvector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Eigh;

impl Rules for Eigh {
    fn text(&self, operands: &str) -> String {
        format!("eigh({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a] = exactly("eigh", operands)?;
        let (len, mut result) = (side("eigh", a)?, a.clone());
        result.shape[a.shape.len() - 2] = len + 1;
        Ok(result)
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

impl Jvp for Eigh {
    // The vectors of a repeated eigenvalue have no derivative, and get NaN. That reaches only what uses them.
    fn jvp(&self, node: &Expr, _: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let (rows, len) = (node.axis_from_end(2), node.len_from_end(1));
        if len == 0 {
            return Ok(None);
        }
        let real = node.dtype().real();
        let (values, vectors) = (node.sliced(rows, 0, 1, 1)?.cast(real), node.sliced(rows, 1, len, 1)?);
        let rotated =
            matmul(&adjoint(&vectors)?, &matmul(&hermitian(tangent)?, &vectors, Some(0))?, Some(1))?;
        let (gaps, is_own) = (&values - values.transposed()?, is_diagonal(len)?);
        let rounding = if real == DType::F32 { f64::from(f32::EPSILON) } else { f64::EPSILON };
        let noise = absolute(&values).reduce(Reduction::Max, &[rows + 1], true)? * (4.0 * rounding);
        let mixing =
            select(&is_own, 0.0, select(greater(absolute(&gaps), noise), reciprocal(&gaps), f64::NAN));
        let of_values = select(is_own, &rotated, 0.0).reduce(Reduction::Sum, &[rows], true)?;
        let mut of_vectors = matmul(&vectors, &chain(rotated, mixing.cast(node.dtype())), Some(1))?;
        if node.dtype().is_complex() {
            // LAPACK keeps each first component real. Where that is about 0 the phase jumps, and is left alone.
            let first = vectors.sliced(rows, 0, 1, 1)?.cast(real);
            let scale = select(greater(absolute(&first), rounding.sqrt()), reciprocal(first), 0.0);
            let drift = of_vectors.sliced(rows, 0, 1, 1)?;
            let drift = &drift - drift.cast(real).cast(node.dtype());
            of_vectors = of_vectors - chain(drift, scale.cast(node.dtype()) * &vectors);
        }
        concatenate(&[of_values, of_vectors], rows).map(Some)
    }
}
