//! Derivatives, as more nodes of the same graph. Both modes follow from the JVP that each primitive states.
//!
//! A tangent or cotangent only has to broadcast to its node's shape, so that a uniform one stays a scalar.
//! A complex cotangent c pairs with a tangent t as the real part of c t, so an analytic rule needs no conjugate.

mod forward;
mod reverse;
mod signed;
mod total;

pub use forward::jvp;
pub use reverse::{gradients, pull_back};
use rustc_hash::FxHashSet;
pub(crate) use signed::Signed;
pub(crate) use total::Share;

use crate::expr::{Operands, is_inexact};
use crate::{Entry, Expr, GraphError, Reduction, Shape};

/// The JVP of a primitive, in the form that says most about it.
pub(crate) enum Derivative<'a> {
    /// The result is a constant.
    Zero,
    /// The primitive is linear in its operands together, and so is its own JVP.
    Linear(&'a dyn Transpose),
    /// The JVP is a sum of tangents times slopes, element by element. But for broadcasting, each term is its own
    /// transpose.
    Diagonal(&'a dyn Slopes),
    /// The JVP is a graph that is linear in the tangents, and reverse mode transposes that graph.
    General(&'a dyn Jvp),
    /// The same, but it is linear in each operand from this one on, and states its transpose in those.
    LinearFrom(usize, &'a dyn Jvp, &'a dyn Transpose),
}

pub(crate) trait Transpose {
    /// The share of the cotangent of `node` that goes to one operand.
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError>;
}

pub(crate) trait Slopes {
    /// `factor` times the slope of `node` in one operand, or `None` where that is flat. It is exactly 0 where the
    /// factor is, whatever the slope.
    fn scale(&self, node: &Expr, index: usize, factor: &Expr) -> Result<Option<Signed>, GraphError>;

    /// The same, for a node of a [`Jvp`], which is linear in that operand. The result must not read the operand.
    fn scale_linear(&self, node: &Expr, index: usize, factor: &Expr) -> Result<Option<Signed>, GraphError>;
}

pub(crate) trait Jvp {
    /// What the tangent of one operand, in its full shape, adds to that of `node`. `None` is zero.
    fn jvp(&self, node: &Expr, index: usize, tangent: &Expr) -> Result<Option<Expr>, GraphError>;
}

/// The node's primitive with another operand in one place: the JVP in an operand that it is linear in.
pub(crate) fn with_operand(node: &Expr, index: usize, operand: &Expr) -> Result<Expr, GraphError> {
    let mut operands: Operands = node.operands().into();
    operands[index] = operand.clone();
    Expr::bind_all(node.primitive().expect("a node with operands has a primitive").clone(), operands)
}

fn derivative(node: &Expr) -> Derivative<'_> {
    node.primitive().map_or(Derivative::Zero, |primitive| primitive.rules().derivative())
}

/// For each entry, whether a chain of floating-point nodes leads to it from one of `variables`.
fn varying(entries: &[Entry], variables: &[Expr]) -> Result<Vec<bool>, GraphError> {
    if let Some(variable) = variables.iter().find(|variable| !is_inexact(variable.dtype())) {
        return Err(GraphError::NotDifferentiable(variable.dtype()));
    }
    let variables: FxHashSet<usize> = variables.iter().map(Expr::id).collect();
    let mut varies = Vec::with_capacity(entries.len());
    for Entry { expr, operands } in entries {
        let is_reached = (operands.iter().any(|&at| varies[at])
            && !matches!(derivative(expr), Derivative::Zero))
            || variables.contains(&expr.id());
        varies.push(is_reached && is_inexact(expr.dtype()));
    }
    Ok(varies)
}

/// Refuses seeds that are not one for each node, with a shape that broadcasts to that node's.
fn check_seeds(nodes: &[Expr], seeds: &[Expr]) -> Result<(), GraphError> {
    if nodes.len() != seeds.len() {
        return Err(GraphError::Arity { op: "a derivative", expected: nodes.len(), given: seeds.len() });
    }
    nodes.iter().zip(seeds).try_for_each(|(node, seed)| seed.broadcast_to(node.shape()).map(drop))
}

/// Zeros with the dtype and shape of a node.
pub(crate) fn zeros_like(node: &Expr) -> Result<Expr, GraphError> {
    Expr::scalar(0.0, node.dtype()).broadcast_to(node.shape())
}

/// The transpose of broadcasting from `narrow` to `wide`.
pub(crate) fn sum_to(cotangent: Expr, wide: &[usize], narrow: &[usize]) -> Result<Expr, GraphError> {
    if wide == narrow {
        return Ok(cotangent);
    }
    let added = wide.len() - narrow.len();
    let axes: Shape =
        (0..wide.len()).filter(|&axis| axis < added || narrow[axis - added] != wide[axis]).collect();
    let keep_axes = axes.len() > added;
    cotangent.broadcast_to(wide)?.reduce(Reduction::Sum, &axes, keep_axes)?.reshape(narrow)
}
