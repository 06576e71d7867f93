//! Products of matrices, and correlations. The host does them, but for those that a loop does better.
//!
//! Each may have a *factor*: the operand that is a tangent or a cotangent. Its zeros give 0, even beside a NaN.

use serde::{Deserialize, Serialize};
use stegun_ops::ops;

use super::{Primitive, Rules, check_stacks, exactly, is_hosted, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Jvp, Share, Transpose};
use crate::expr::is_inexact;
use crate::shape::{broadcast_with, check_size};
use crate::{Expr, GraphError, Reduction, Shape, Type};

/// The most multiplications for which a loop costs less than calling the host: in all, and for each matrix.
const FEW_IN_ALL: usize = 512;
const FEW_EACH: usize = 27;

/// The products of two stacks of matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MatMul {
    /// Which operand is the factor.
    pub factor: Option<usize>,
}

impl Rules for MatMul {
    fn text(&self, operands: &str) -> String {
        format!("matmul({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a, b] = exactly("matmul", operands)?;
        check_stacks("matmul", operands, 2)?;
        let (mut shape, last) = (a.shape.clone(), a.shape.len() - 1);
        if std::mem::replace(&mut shape[last], b.shape[last]) != b.shape[last - 1] {
            return Err(GraphError::Contraction(a.shape.to_vec(), b.shape.to_vec()));
        }
        check_size(&shape).map(|()| Type { dtype: a.dtype, shape })
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::LinearFrom(0, self, self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        matmul(batch.operand(0), batch.operand(1), self.factor)
    }
}

impl Jvp for MatMul {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let mut pair = [&node.operands()[0], &node.operands()[1]];
        pair[index] = tangent;
        matmul(pair[0], pair[1], Some(index)).map(Some)
    }
}

impl Transpose for MatMul {
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let other = node.operands()[1 - index].transposed()?;
        Ok(if index == 0 { matmul(cotangent, &other, Some(0)) } else { matmul(&other, cotangent, Some(1)) }?
            .into())
    }
}

/// The leading axes of two stacks of matrices, broadcast together.
pub(super) fn joint_stack(op: &'static str, a: &Expr, b: &Expr) -> Result<Shape, GraphError> {
    require(op, a.shape().len() > 1 && b.shape().len() > 1, "matrices")?;
    let mut stack = Shape::from_slice(&a.shape()[..a.axis_from_end(2)]);
    broadcast_with(&mut stack, &b.shape()[..b.axis_from_end(2)]).map(|()| stack)
}

/// A stack of matrices, repeated to fill some leading axes.
pub(super) fn stacked(x: &Expr, stack: &[usize]) -> Result<Expr, GraphError> {
    x.broadcast_to(&[stack, &x.shape()[x.axis_from_end(2)..]].concat())
}

/// Does `work`, which treats each column alone, on the columns of all the matrices of a stack as one matrix.
pub(super) fn on_all_columns(
    x: &Expr,
    work: impl FnOnce(Expr) -> Result<Expr, GraphError>,
) -> Result<Expr, GraphError> {
    let (stack, columns) = (&x.shape()[..x.axis_from_end(2)], x.len_from_end(1));
    let all = x.transposed()?.reshape(&[stack.iter().product::<usize>() * columns, x.len_from_end(2)])?;
    let result = work(all.transposed()?)?.transposed()?;
    result.reshape(&[stack, &[columns, result.len_from_end(1)]].concat())?.transposed()
}

/// Whether a loop can make the elements of a node as it needs them, so that they never take memory.
fn is_formula(mut node: &Expr) -> bool {
    while let Some(Primitive::View(_) | Primitive::Variable(_) | Primitive::Detached(_)) = node.primitive() {
        node = &node.operands()[0];
    }
    matches!(node.primitive(), Some(Primitive::Apply(_) | Primitive::Cast(_)))
}

/// The products of two stacks of matrices with one dtype, whose leading axes broadcast.
pub fn matmul(a: &Expr, b: &Expr, factor: Option<usize>) -> Result<Expr, GraphError> {
    let stack = joint_stack("matmul", a, b)?;
    let (rows, inner, columns) = (a.len_from_end(2), a.len_from_end(1), b.len_from_end(1));
    if inner != b.len_from_end(2) {
        return Err(GraphError::Contraction(a.shape().to_vec(), b.shape().to_vec()));
    }
    let each = rows.saturating_mul(inner).saturating_mul(columns);
    let count: usize = stack.iter().product();
    let is_shared = a.shape().len() == 2 || b.shape().len() == 2;
    let is_small = each.saturating_mul(count) <= FEW_IN_ALL || (each <= FEW_EACH && !is_shared);
    let is_thin = inner == 1
        || rows * columns == 1
        || (count == 1 && columns == 1 && is_formula(a))
        || (count == 1 && rows == 1 && is_formula(b));
    if !is_hosted(a.dtype()) || is_small || (is_thin && (count == 1 || inner == 1 || !is_shared)) {
        return looped(a, b, factor);
    }
    let product = |a: &Expr, b: &Expr| Expr::bind(MatMul { factor }, [a.clone(), b.clone()]);
    match (a.shape().len(), b.shape().len()) {
        (3.., 2) => {
            product(&a.reshape(&[count * rows, inner])?, b)?.reshape(&[&stack[..], &[rows, columns]].concat())
        }
        (2, 3..) if columns == 1 => on_all_columns(b, |all| {
            matmul(&all.transposed()?, &a.transposed()?, factor.map(|at| 1 - at))?.transposed()
        }),
        _ => product(&stacked(a, &stack)?, &stacked(b, &stack)?),
    }
}

fn looped(a: &Expr, b: &Expr, factor: Option<usize>) -> Result<Expr, GraphError> {
    let op = if factor.is_some() && is_inexact(a.dtype()) { &ops::chain::OP } else { &ops::multiply::OP };
    let products = |mut pair: [Expr; 2]| {
        pair.rotate_left(factor.unwrap_or(0));
        Expr::apply(op, pair.map(|x| x.cast(x.dtype().widened())))
    };
    let sum =
        |x: Expr, axis: usize, keep_axes: bool| x.reduce(Reduction::Sum, &[x.axis_from_end(axis)], keep_axes);
    let with_axis = |x: &Expr, at: usize| x.reshape(&[&x.shape()[..at], &[1], &x.shape()[at..]].concat());
    // A matrix that meets a vector keeps its shape, so that its formula stays in the loop.
    let result = match (a.len_from_end(2), a.len_from_end(1), b.len_from_end(1)) {
        (_, 1, _) => products([a.clone(), b.clone()]),
        (_, _, 1) => sum(products([a.clone(), b.transposed()?])?, 1, true),
        (1, _, _) => sum(products([a.transposed()?, b.clone()])?, 2, true),
        _ => sum(products([with_axis(a, a.shape().len())?, with_axis(b, b.axis_from_end(2))?])?, 2, false),
    };
    Ok(result?.cast(a.dtype()))
}

/// For rows a and v, the sums over k of a[i + k] v[k], at each i where all of v meets a.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Correlate {
    /// Which operand is the factor.
    pub factor: Option<usize>,
}

impl Rules for Correlate {
    fn text(&self, operands: &str) -> String {
        format!("correlate({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [a, v] = exactly("correlate", operands)?;
        check_stacks("correlate", operands, 1)?;
        let (mut result, last) = (a.clone(), a.shape.len() - 1);
        require("correlate", (1..=a.shape[last]).contains(&v.shape[last]), "a window that fits in its row")?;
        result.shape[last] -= v.shape[last] - 1;
        Ok(result)
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::LinearFrom(0, self, self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.stacked()
    }
}

impl Jvp for Correlate {
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError> {
        let mut pair = [node.operands()[0].clone(), node.operands()[1].clone()];
        pair[index] = tangent.clone();
        Expr::bind(Correlate { factor: Some(index) }, pair).map(Some)
    }
}

impl Transpose for Correlate {
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let (a, v, last) = (&node.operands()[0], &node.operands()[1], node.axis_from_end(1));
        let reach = v.shape()[last] - 1;
        let pair = match index {
            0 => [cotangent.padded(last, [reach; 2], 0.0)?, v.sliced(last, reach, reach + 1, -1)?],
            _ => [a.clone(), cotangent.clone()],
        };
        Ok(Expr::bind(Correlate { factor: Some(index) }, pair)?.into())
    }
}
