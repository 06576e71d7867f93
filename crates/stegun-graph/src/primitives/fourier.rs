//! Discrete Fourier transforms along the last axis, with no scaling. The host does them.

use serde::{Deserialize, Serialize};

use super::{Rules, check_stacks, exactly, iota, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose};
use crate::functions::{conjugate, equal, logical_or, select};
use crate::shape::check_size;
use crate::{Expr, GraphError, Type};

/// The sums over j of x[j] exp(∓2 π i j k / n).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fourier {
    /// With the minus sign, on complex rows.
    Forward,
    /// With the plus sign, on complex rows.
    Backward,
    /// The first n / 2 + 1 entries of `Forward`, on real rows.
    FromReal,
    /// The real rows of this length that `Backward` makes of the spectra which start with its operand.
    ToReal(usize),
}

impl Rules for Fourier {
    fn text(&self, operands: &str) -> String {
        format!("fourier({operands}, {self:?})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [x] = exactly("fourier", operands)?;
        check_stacks("fourier", operands, 1)?;
        let (mut shape, last) = (x.shape.clone(), x.shape.len() - 1);
        let (fits, len, dtype) = match *self {
            Fourier::FromReal => (x.dtype.is_float(), shape[last] / 2 + 1, x.dtype.complex()),
            Fourier::ToReal(len) => (x.dtype.is_complex() && shape[last] == len / 2 + 1, len, x.dtype.real()),
            _ => (x.dtype.is_complex(), shape[last], x.dtype),
        };
        require("fourier", fits && len > 0 && shape[last] > 0, "rows of its own dtype and length")?;
        shape[last] = len;
        check_size(&shape).map(|()| Type { dtype, shape })
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

impl Transpose for Fourier {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let (x, cotangent) = (&node.operands()[0], cotangent.broadcast_to(node.shape())?);
        // The entries of half a spectrum stand for two each, but for those that are their own mirror images.
        let counts = |len: usize| {
            let index = iota(len / 2 + 1)?.cast(stegun_ops::DType::F64);
            let is_single = logical_or(equal(&index, 0.0), equal(&index, len as f64 / 2.0));
            Ok::<_, GraphError>(select(is_single, 1.0, 2.0).cast(x.dtype().real()))
        };
        Ok(match *self {
            Fourier::FromReal => {
                let halved = conjugate(cotangent) * (1.0 / counts(x.len_from_end(1))?).cast(node.dtype());
                Expr::bind(Fourier::ToReal(x.len_from_end(1)), [halved])?
            }
            Fourier::ToReal(len) => {
                conjugate(Expr::bind(Fourier::FromReal, [cotangent])?) * counts(len)?.cast(x.dtype())
            }
            symmetric => Expr::bind(symmetric, [cotangent])?,
        }
        .into())
    }
}
