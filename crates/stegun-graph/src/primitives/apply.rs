//! The ops of the table.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use stegun_ops::{DType, Op, Signature, ops};

use super::Rules;
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Signed, Slopes, Transpose, sum_to};
use crate::expr::Operands;
use crate::functions::{chain, chain_both, conjugate, select};
use crate::program::bytes::op_by_name;
use crate::shape::broadcast_with;
use crate::slopes::{Term, complex, slope};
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
        let dtype = applied_at(op, |param| operands[param].dtype);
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

    fn derivative(&self) -> Derivative<'_> {
        let is_real_linear =
            [&ops::conjugate::OP, &ops::imaginary::OP, &ops::from_parts::OP].contains(&self.0);
        if is_real_linear { Derivative::Linear(self) } else { Derivative::Diagonal(self) }
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.elementwise()
    }
}

// These are linear, though not analytic.
impl Transpose for Apply {
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let operand = &node.operands()[index];
        let share = match (self.0.name, index) {
            ("conjugate", _) => conjugate(cotangent),
            ("imaginary", _) => {
                Expr::apply(&ops::from_parts::OP, [Expr::scalar(0.0, node.dtype()), -cotangent])?
            }
            (_, 0) => cotangent.clone(),
            _ => -Expr::apply(&ops::imaginary::OP, [cotangent.clone()])?,
        };
        Ok(sum_to(share.cast(operand.dtype()), node.shape(), operand.shape())?.into())
    }
}

impl Slopes for Apply {
    fn scale(&self, node: &Expr, index: usize, factor: &Expr) -> Result<Option<Signed>, GraphError> {
        let rule = Rule { op: self.0, index, operands: node.operands() };
        let Some(term) = slope(self.0, index) else { return Ok(None) };
        if *self.0 == ops::chain_both::OP || (*self.0 == ops::chain::OP && index == 1) {
            // Where a factor is 0 the product ignores the other, at every order.
            let dtype = node.dtype();
            return Ok(Some(chain_both(factor.cast(dtype), rule.build(term, dtype)?).into()));
        }
        match node.dtype().is_complex() {
            true => rule.times_complex(&factor.cast(node.dtype())).map(Some),
            false => rule.times(factor, term).map(Some),
        }
    }

    fn scale_linear(&self, node: &Expr, index: usize, factor: &Expr) -> Result<Option<Signed>, GraphError> {
        // Of the ops that are linear in an operand, only these have a slope that reads it.
        if *self.0 == ops::chain_both::OP {
            return Ok(Some(chain_both(factor, &node.operands()[1 - index]).into()));
        }
        if *self.0 == ops::chain::OP && index == 0 {
            return Rule { op: self.0, index, operands: node.operands() }
                .times(factor, Term::Param(1))
                .map(Some);
        }
        self.scale(node, index, factor)
    }
}

/// The slope of one op in one parameter, at given operands.
struct Rule<'a> {
    op: &'static Op,
    index: usize,
    operands: &'a [Expr],
}

impl Rule<'_> {
    fn refusal(&self) -> GraphError {
        GraphError::NoDerivative { op: self.op.name, param: self.op.params[self.index] }
    }

    fn times_complex(&self, factor: &Expr) -> Result<Signed, GraphError> {
        let product = match complex::slope(self.op, self.index, self.operands) {
            complex::Slope::Stated(term) => self.times(factor, term),
            complex::Slope::Own(slope) => Ok(chain(factor, slope).into()),
        };
        product.map_err(|_| self.refusal())
    }

    fn times(&self, factor: &Expr, slope: Term) -> Result<Signed, GraphError> {
        let dtype = factor.dtype();
        let product = match slope {
            Term::Number(-1.0) => return Ok(Signed { value: factor.clone(), is_negated: true }),
            Term::Call(op, &[term]) if *op == ops::negative::OP => {
                return Ok(self.times(factor, term)?.negate_if(true));
            }
            Term::Number(0.0) => Expr::scalar(0.0, dtype),
            Term::Number(1.0) => factor.clone(),
            Term::Number(number) => factor * number,
            // Choosing between products, not slopes, keeps an infinite factor out of a slope that is 0.
            Term::Call(op, &[mask, a, b]) if *op == ops::select::OP => {
                let (a, b) = (self.times(factor, a)?, self.times(factor, b)?);
                select(self.build(mask, DType::Bool)?, a.resolve(), b.resolve())
            }
            _ => {
                let slope = self.build(slope, dtype)?;
                match (factor.as_f64(), slope.as_f64()) {
                    (Some(1.0), _) => slope,
                    (_, Some(1.0)) => factor.clone(),
                    _ => chain(factor, slope),
                }
            }
        };
        Ok(product.into())
    }

    fn reads_complex(&self, term: Term) -> bool {
        match term {
            Term::Param(index) => self.operands[index].dtype().is_complex(),
            Term::Call(op, terms) => {
                op.signature == Signature::Complex || terms.iter().any(|&term| self.reads_complex(term))
            }
            Term::Number(_) | Term::NotOffered => false,
        }
    }

    /// Builds a term as `wanted`: the op's dtype, bool for a mask, or f64 for an order.
    fn build(&self, term: Term, wanted: DType) -> Result<Expr, GraphError> {
        let own = applied_at(self.op, |param| self.operands[param].dtype());
        // What is made of orders alone may use ops that have no complex kernel.
        let is_real = own.is_complex() && !self.reads_complex(term);
        let own = if is_real { own.real() } else { own };
        Ok(match term {
            Term::Call(..) if is_real && wanted.is_complex() => self.build(term, wanted.real())?.cast(wanted),
            Term::Param(index) => self.operands[index].cast(wanted),
            Term::Number(number) => Expr::scalar(number, wanted),
            Term::Call(op, terms) => {
                let dtype = match op.name {
                    name if name.starts_with("logical_") => DType::Bool,
                    _ if op.result_dtype(own) == DType::Bool || wanted == DType::Bool => own,
                    _ => wanted,
                };
                let build = |(index, &term)| self.build(term, op.operand_dtype(index, dtype));
                Expr::apply(op, terms.iter().enumerate().map(build).collect::<Result<Vec<_>, _>>()?)?
                    .cast(wanted)
            }
            Term::NotOffered => return Err(self.refusal()),
        })
    }
}

fn check_arity(op: &'static Op, given: usize) -> Result<(), GraphError> {
    let expected = op.params.len();
    if given == expected { Ok(()) } else { Err(GraphError::Arity { op: op.name, expected, given }) }
}

fn check_dtype(op: &Op, index: usize, expected: DType, operand: &Type) -> Result<(), GraphError> {
    if operand.dtype == expected {
        return Ok(());
    }
    Err(GraphError::OperandDType { op: op.name, param: op.params[index], expected, given: operand.dtype })
}

/// The dtype that an op computes in, given that of each operand.
#[inline]
pub(crate) fn applied_at(op: &Op, dtype_of: impl Fn(usize) -> DType) -> DType {
    let promoting = || (0..op.params.len()).filter(|&param| op.promotes(param));
    let dtype =
        dtype_of(promoting().find(|&param| !op.stays_real(param)).or(promoting().next()).unwrap_or(0));
    if op.signature == Signature::Complex { dtype.complex() } else { dtype }
}

impl Expr {
    /// Applies an op to operands that broadcast and share one dtype. A condition is bool, and an order may
    /// have any real dtype. Half types are computed in 32 bits and rounded once.
    pub fn apply(op: &'static Op, operands: impl IntoIterator<Item = Expr>) -> Result<Expr, GraphError> {
        let mut operands: Operands = operands.into_iter().collect();
        check_arity(op, operands.len())?;
        let dtype = applied_at(op, |param| operands[param].dtype());
        let working = op.compute_dtype(dtype).ok_or(GraphError::Unsupported(op.name, dtype))?;
        for (index, operand) in operands.iter_mut().enumerate() {
            let is_lifted = op.signature == Signature::Complex && operand.dtype().complex() == dtype;
            let is_lifted = is_lifted && !(op.stays_real(index) && operand.dtype().is_complex());
            if operand.dtype() != op.operand_dtype(index, dtype) && !op.is_order(index) && !is_lifted {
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
