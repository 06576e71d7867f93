//! Reverse-mode differentiation, as more nodes of the same graph.

use rustc_hash::FxHashMap;
use stegun_ops::{DType, Op, ops};

use crate::functions::{chain, equal, select};
use crate::primitives::{Apply, Reduce, common_param};
use crate::slopes::{Term, slope};
use crate::{Expr, GraphError, Listing, Primitive, Reduction, Shape};

/// The gradient of the sum of all the elements of `outputs` in each of `variables`, with its shape and dtype.
///
/// Any node can be a variable. Where a cotangent is 0, as in the branch that `select` did not pick, it stays
/// exactly 0 even if a slope there is NaN or infinite.
pub fn gradients(outputs: &[Expr], variables: &[Expr]) -> Result<Vec<Expr>, GraphError> {
    let ones: Vec<_> = outputs.iter().map(|output| Expr::scalar(1.0, output.dtype())).collect();
    let or_zeros = |(gradient, variable): (Option<Expr>, &Expr)| {
        gradient.map_or_else(|| Expr::scalar(0.0, variable.dtype()).broadcast_to(variable.shape()), Ok)
    };
    pull_back(outputs, &ones, variables)?.into_iter().zip(variables).map(or_zeros).collect()
}

/// As [`gradients`], with a cotangent for each output, which has its dtype and broadcasts to its shape. A variable
/// that the outputs do not reach, or reach only through comparisons and detached nodes, gets `None`.
pub fn pull_back(
    outputs: &[Expr],
    seeds: &[Expr],
    variables: &[Expr],
) -> Result<Vec<Option<Expr>>, GraphError> {
    if let Some(variable) = variables.iter().find(|variable| !variable.dtype().is_float()) {
        return Err(GraphError::NotDifferentiable(variable.dtype()));
    }
    let Listing { entries, outputs } = Listing::new(outputs);
    let mut found: FxHashMap<usize, Option<Expr>> = variables.iter().map(|node| (node.id(), None)).collect();
    let mut varies = Vec::with_capacity(entries.len());
    for entry in &entries {
        let dtype = entry.expr.dtype();
        let reached = found.contains_key(&entry.expr.id()) || entry.operands.iter().any(|&at| varies[at]);
        if reached && dtype.is_complex() {
            return Err(GraphError::NotDifferentiable(dtype));
        }
        varies.push(reached && dtype.is_float());
    }

    // A cotangent only has to broadcast to its node's shape, so that a uniform one stays a scalar.
    let mut cotangents: Vec<Option<Signed>> = vec![None; entries.len()];
    for (&output, seed) in outputs.iter().zip(seeds).filter(|&(&output, _)| varies[output]) {
        seed.broadcast_to(entries[output].expr.shape())?;
        accumulate(&mut cotangents[output], seed.cast(entries[output].expr.dtype()).into());
    }
    for (position, entry) in entries.iter().enumerate().rev() {
        let Some(cotangent) = cotangents[position].take() else { continue };
        for (index, &operand) in entry.operands.iter().enumerate().filter(|&(_, &operand)| varies[operand]) {
            if let Some(share) = share(entry.expr, index, &cotangent.value)? {
                accumulate(&mut cotangents[operand], share.negate_if(cotangent.is_negated));
            }
        }
        if let Some(slot) = found.get_mut(&entry.expr.id()) {
            *slot = Some(cotangent.resolve());
        }
    }
    let gradient = |variable: &Expr| {
        found[&variable.id()].as_ref().map(|cotangent| cotangent.broadcast_to(variable.shape())).transpose()
    };
    variables.iter().map(gradient).collect()
}

/// A value whose negation is put off. Pulling back is linear, so most minus signs cancel or become subtractions.
#[derive(Clone)]
struct Signed {
    value: Expr,
    is_negated: bool,
}

impl From<Expr> for Signed {
    fn from(value: Expr) -> Signed {
        Signed { value, is_negated: false }
    }
}

impl Signed {
    fn negate_if(self, condition: bool) -> Signed {
        Signed { is_negated: self.is_negated != condition, ..self }
    }

    fn resolve(self) -> Expr {
        if self.is_negated { -self.value } else { self.value }
    }
}

fn accumulate(total: &mut Option<Signed>, share: Signed) {
    *total = Some(match total.take() {
        None => share,
        Some(total) => match (total.is_negated, share.is_negated) {
            (false, true) => (total.value - share.value).into(),
            (true, false) => (share.value - total.value).into(),
            _ => Signed { value: total.value + share.value, ..total },
        },
    });
}

/// The share of a node's cotangent that goes to one operand; `None` for zero.
fn share(node: &Expr, index: usize, cotangent: &Expr) -> Result<Option<Signed>, GraphError> {
    let operand = &node.operands()[index];
    let filled = || cotangent.broadcast_to(node.shape());
    let Some(primitive) = node.primitive() else { return Ok(None) };
    let share = match primitive {
        Primitive::Detached(_) => return Ok(None),
        Primitive::Variable(_) | Primitive::Cast(_) => cotangent.cast(operand.dtype()),
        Primitive::Broadcast(_) => sum_to(cotangent.clone(), node.shape(), operand.shape())?,
        Primitive::View(it) => filled()?.scatter(operand.shape(), it.layout.clone())?,
        Primitive::Scatter(it) => filled()?.view(operand.shape(), it.layout.clone())?,
        Primitive::Reduce(Reduce { reduction, axes, .. }) => {
            let kept = axes.collapse(operand.shape());
            let spread =
                if cotangent.shape().is_empty() { cotangent.clone() } else { filled()?.reshape(&kept)? };
            if *reduction == Reduction::Sum {
                return Ok(Some(spread.into()));
            }
            // Tied extremes share the cotangent equally. A NaN extreme equals nothing, and gives NaN.
            let picked = equal(operand, node.reshape(&kept)?).cast(node.dtype());
            let axes: Shape = axes.iter().collect();
            let weight = &picked / picked.reduce(Reduction::Sum, &axes, true)?;
            select(equal(&weight, 0.0), 0.0, chain(spread, weight))
        }
        Primitive::Apply(Apply(op)) => {
            let Some(term) = slope(op, index) else { return Ok(None) };
            let rule = Rule { op, index, operands: node.operands() };
            let mut share = rule.times(cotangent, term)?;
            if **op == ops::chain::OP && index == 1 {
                // Where the first factor is 0 the product ignores the second, at every order.
                share.value = select(equal(&node.operands()[0], 0.0), 0.0, share.value);
            }
            return Ok(Some(Signed { value: sum_to(share.value, node.shape(), operand.shape())?, ..share }));
        }
    };
    Ok(Some(share.into()))
}

/// The adjoint of broadcasting from `narrow` to `wide`.
fn sum_to(cotangent: Expr, wide: &[usize], narrow: &[usize]) -> Result<Expr, GraphError> {
    if wide == narrow {
        return Ok(cotangent);
    }
    let added = wide.len() - narrow.len();
    let axes: Shape =
        (0..wide.len()).filter(|&axis| axis < added || narrow[axis - added] != wide[axis]).collect();
    let keep_axes = axes.len() > added;
    cotangent.broadcast_to(wide)?.reduce(Reduction::Sum, &axes, keep_axes)?.reshape(narrow)
}

/// The slope of one op in one parameter, at given operands.
struct Rule<'a> {
    op: &'static Op,
    index: usize,
    operands: &'a [Expr],
}

impl Rule<'_> {
    fn times(&self, cotangent: &Expr, slope: Term) -> Result<Signed, GraphError> {
        let dtype = cotangent.dtype();
        let product = match slope {
            Term::Number(-1.0) => return Ok(Signed { value: cotangent.clone(), is_negated: true }),
            Term::Call(op, &[term]) if *op == ops::negative::OP => {
                return Ok(self.times(cotangent, term)?.negate_if(true));
            }
            Term::Number(0.0) => Expr::scalar(0.0, dtype),
            Term::Number(1.0) => cotangent.clone(),
            Term::Number(factor) => cotangent * factor,
            // Choosing between products, not slopes, keeps an infinite cotangent out of a slope that is 0.
            Term::Call(op, &[mask, a, b]) if *op == ops::select::OP => {
                let (a, b) = (self.times(cotangent, a)?, self.times(cotangent, b)?);
                select(self.build(mask, DType::Bool)?, a.resolve(), b.resolve())
            }
            _ => {
                let slope = self.build(slope, dtype)?;
                match (cotangent.as_f64(), slope.as_f64()) {
                    (Some(1.0), _) => slope,
                    (_, Some(1.0)) => cotangent.clone(),
                    _ => chain(cotangent, slope),
                }
            }
        };
        Ok(product.into())
    }

    /// Builds a term as `wanted`: the op's dtype, bool for a mask, or f64 for an order.
    fn build(&self, term: Term, wanted: DType) -> Result<Expr, GraphError> {
        let own = self.operands[common_param(self.op)].dtype();
        Ok(match term {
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
            Term::NotOffered => {
                return Err(GraphError::NoDerivative { op: self.op.name, param: self.op.params[self.index] });
            }
        })
    }
}
