//! Reading and adding at row-major positions that are data. A position outside the array touches no memory.

use serde::{Deserialize, Serialize};
use stegun_ops::{DType, ops};

use super::{Rules, exactly, require};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose};
use crate::shape::check_size;
use crate::walk::walk;
use crate::{Expr, GraphError, Primitive, Reduction, Shape, Type};

/// The integers from 0 up to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Iota(pub usize);

impl Rules for Iota {
    fn text(&self, operands: &str) -> String {
        format!("iota({}{operands})", self.0)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        exactly::<0>("iota", operands)?;
        check_size(&[self.0]).map(|()| Type::new(DType::I64, &[self.0]))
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

/// The elements of its first operand at the positions in its second. Outside, they are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gather;

impl Rules for Gather {
    fn text(&self, operands: &str) -> String {
        format!("gather({operands})")
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [base, positions] = exactly("gather", operands)?;
        require("gather", positions.dtype == DType::I64, "positions of type int64")?;
        Ok(Type::new(base.dtype, &positions.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        match batch.operands[0] {
            Some(ref base) => gather(base, &in_own_entry(batch, 1, batch.node.operands()[0].size())?),
            None => gather(batch.operand(0), batch.operand(1)),
        }
    }
}

impl Transpose for Gather {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let (base, positions) = (&node.operands()[0], &node.operands()[1]);
        Ok(accumulate(Reduction::Sum, base.shape(), positions, cotangent)?.into())
    }
}

/// An array in which each element of the second operand is combined into its position, which the first has.
/// The running values start as the reduction's identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Accumulate {
    pub reduction: Reduction,
    pub shape: Shape,
}

impl Rules for Accumulate {
    fn text(&self, operands: &str) -> String {
        format!("{:?}_at({operands})", self.reduction).to_lowercase()
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [positions, values] = exactly("accumulate", operands)?;
        require(
            "accumulate",
            *positions == Type::new(DType::I64, &values.shape),
            "an int64 position for each value",
        )?;
        let is_running = self.reduction.running_dtype(values.dtype)? == values.dtype;
        if !is_running || (values.dtype.is_float() && self.reduction != Reduction::Sum) {
            return Err(GraphError::Unsupported("accumulate", values.dtype));
        }
        check_size(&self.shape).map(|()| Type::new(values.dtype, &self.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        let positions = in_own_entry(batch, 0, batch.node.size())?;
        accumulate(self.reduction, &batch.shape(&self.shape), &positions, batch.operand(1))
    }
}

impl Transpose for Accumulate {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        Ok(gather(&cotangent.broadcast_to(node.shape())?, &node.operands()[0])?.into())
    }
}

/// An operand's positions, each moved to its own entry of a batch of arrays with `size` elements. One that is
/// outside its array stays outside them all.
fn in_own_entry(batch: &Batch, index: usize, size: usize) -> Result<Expr, GraphError> {
    use crate::functions::{less, select};
    let (positions, integer) = (batch.operand(index), |value: i64| Expr::integer(value, DType::I64));
    let is_inside = less(positions.cast(DType::U64), integer(size as i64).cast(DType::U64));
    let entries =
        iota(batch.len)?.reshape(&batch.shape(&vec![1; batch.node.operands()[index].shape().len()]))?;
    Ok(entries * integer(size as i64) + select(is_inside, positions, integer(i64::MIN)))
}

/// The integers from 0 up to `len`.
pub fn iota(len: usize) -> Result<Expr, GraphError> {
    Expr::bind(Iota(len), [])
}

/// The elements at some row-major positions.
pub fn gather(base: &Expr, positions: &Expr) -> Result<Expr, GraphError> {
    Expr::bind(Gather, [base.clone(), positions.clone()])
}

/// [`gather`] at positions that are all inside the array, whose last element-wise steps see only those elements.
pub fn picked(base: &Expr, positions: &Expr) -> Result<Expr, GraphError> {
    let is_single = |node: &Expr| node.shape().is_empty();
    let is_leaf = |node: &Expr| {
        let fits = |operand: &Expr| is_single(operand) || operand.shape() == base.shape();
        let is_step = matches!(node.primitive(), Some(Primitive::Apply(_) | Primitive::Cast(_)));
        !is_step || is_single(node) || node.known().is_some() || !node.operands().iter().all(fits)
    };
    if is_leaf(base) {
        return gather(base, positions);
    }
    let mut made: Vec<Result<Expr, GraphError>> = Vec::new();
    walk(std::slice::from_ref(base), std::iter::empty(), is_leaf, |node, operands: &[usize]| {
        let operands: Result<_, _> = operands.iter().map(|&at| made[at].clone()).collect();
        made.push(match node.primitive() {
            Some(step) if !is_leaf(node) => operands.and_then(|it| Expr::bind_all(step.clone(), it)),
            _ if is_single(node) => Ok(node.clone()),
            _ => gather(node, positions),
        });
        made.len() - 1
    });
    made.pop().expect("the base is visited last")
}

/// Combines values, which broadcast to the shape of their positions, into an array. The dtype is kept, though the
/// running values are 64 bits wide.
pub fn accumulate(
    reduction: Reduction,
    shape: &[usize],
    positions: &Expr,
    values: &Expr,
) -> Result<Expr, GraphError> {
    if values.dtype().is_complex() && reduction == Reduction::Sum {
        let parts = [values.cast(values.dtype().real()), Expr::apply(&ops::imaginary::OP, [values.clone()])?];
        let [re, im] = parts.map(|part| accumulate(reduction, shape, positions, &part));
        return Expr::apply(&ops::from_parts::OP, [re?, im?]);
    }
    let running = values.cast(reduction.running_dtype(values.dtype())?).broadcast_to(positions.shape())?;
    Ok(Expr::bind(Accumulate { reduction, shape: shape.into() }, [positions.clone(), running])?
        .cast(values.dtype()))
}
