//! Forward mode: each node's JVP, from the variables on.

use rustc_hash::FxHashMap;

use super::{Derivative, Signed, check_seeds, derivative, varying, zeros_like};
use crate::expr::is_inexact;
use crate::{Entry, Expr, GraphError, Listing};

/// `None` is zero. An error counts only if it gets to an output, as in reverse mode.
type Tangent = Result<Option<Signed>, GraphError>;

/// The derivative of each output along `tangents`, which broadcast to the shapes of `variables`.
///
/// Any node can be a variable. An output that depends on none of them gets `None`. Where a tangent is 0, it stays
/// exactly 0 even if a slope there is NaN or infinite.
pub fn jvp(outputs: &[Expr], variables: &[Expr], tangents: &[Expr]) -> Result<Vec<Option<Expr>>, GraphError> {
    check_seeds(variables, tangents)?;
    let Listing { entries, outputs } = Listing::new(outputs);
    let varies = varying(&entries, variables)?;
    let mut seeds = FxHashMap::<usize, Signed>::default();
    for (variable, tangent) in variables.iter().zip(tangents) {
        let seed = Signed::from(tangent.cast(variable.dtype())).added_to(seeds.remove(&variable.id()));
        seeds.insert(variable.id(), seed);
    }
    let mut tangents: Vec<Tangent> = Vec::with_capacity(entries.len());
    for (entry, varies) in entries.iter().zip(varies) {
        let pushed = if varies { push_forward(entry, &tangents) } else { Ok(None) };
        tangents.push(match seeds.remove(&entry.expr.id()) {
            Some(seed) => pushed.map(|pushed| Some(seed.added_to(pushed))),
            None => pushed,
        });
    }
    outputs.iter().map(|&output| filled(&tangents[output], entries[output].expr)).collect()
}

fn filled(tangent: &Tangent, node: &Expr) -> Result<Option<Expr>, GraphError> {
    tangent.clone()?.map(|tangent| tangent.resolve().broadcast_to(node.shape())).transpose()
}

fn push_forward(&Entry { expr: node, ref operands }: &Entry, tangents: &[Tangent]) -> Tangent {
    let given = || operands.iter().map(|&operand| &tangents[operand]);
    let all_filled = || {
        let or_zeros = |(tangent, operand): (_, &Expr)| match is_inexact(operand.dtype()) {
            true => filled(tangent, operand)?.map_or_else(|| zeros_like(operand), Ok),
            false => Ok(operand.clone()),
        };
        given().zip(node.operands()).map(or_zeros)
    };
    let Some(primitive) = node.primitive().filter(|_| given().any(|it| !matches!(it, Ok(None)))) else {
        return Ok(None);
    };
    Ok(match derivative(node) {
        Derivative::Zero => None,
        Derivative::Linear(_) => {
            Some(Expr::bind_all(primitive.clone(), all_filled().collect::<Result<_, _>>()?)?.into())
        }
        Derivative::General(rule) | Derivative::LinearFrom(_, rule, _) => {
            let mut total = None;
            for (index, (tangent, operand)) in given().zip(node.operands()).enumerate() {
                match filled(tangent, operand) {
                    Ok(Some(tangent)) => {
                        if let Some(term) = rule.jvp(node, index, &tangent)? {
                            total = Some(Signed::from(term).added_to(total));
                        }
                    }
                    Err(error) if rule.jvp(node, index, operand)?.is_some() => return Err(error),
                    _ => {}
                }
            }
            total
        }
        Derivative::Diagonal(rule) => {
            let mut total = None;
            for (index, tangent) in given().enumerate() {
                match tangent {
                    Ok(Some(tangent)) => {
                        if let Some(term) = rule.scale(node, index, &tangent.value)? {
                            total = Some(term.negate_if(tangent.is_negated).added_to(total));
                        }
                    }
                    Err(error) if rule.scale(node, index, node)?.is_some() => return Err(error.clone()),
                    _ => {}
                }
            }
            total
        }
    })
}
