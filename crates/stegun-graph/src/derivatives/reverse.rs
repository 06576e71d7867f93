//! Reverse mode: the transpose of each node's JVP, from the outputs back.

use std::slice::from_ref;

use rustc_hash::FxHashMap;

use super::total::Total;
use super::{Derivative, Jvp, Share, Signed, check_seeds, derivative, sum_to, varying, zeros_like};
use crate::functions::conjugate;
use crate::{Entry, Expr, GraphError, Listing, Primitive};

/// The gradient of the sum of all the elements of `outputs` in each of `variables`, with its shape and dtype.
///
/// Any node can be a variable. Where a cotangent is 0, as in the branch that `select` did not pick, it stays
/// exactly 0 even if a slope there is NaN or infinite.
pub fn gradients(outputs: &[Expr], variables: &[Expr]) -> Result<Vec<Expr>, GraphError> {
    let ones: Vec<_> = outputs.iter().map(|output| Expr::scalar(1.0, output.dtype())).collect();
    let or_zeros =
        |(gradient, variable): (Option<Expr>, _)| gradient.map_or_else(|| zeros_like(variable), Ok);
    pull_back(outputs, &ones, variables)?.into_iter().zip(variables).map(or_zeros).collect()
}

/// As [`gradients`], with a cotangent for each output, which broadcasts to its shape. A variable that the outputs
/// do not reach, or reach only through detached nodes and ops that are flat, as comparisons are, gets `None`.
///
/// A complex gradient, given or returned, is the slope in the real part plus i times that in the imaginary part.
pub fn pull_back(
    outputs: &[Expr],
    cotangents: &[Expr],
    variables: &[Expr],
) -> Result<Vec<Option<Expr>>, GraphError> {
    check_seeds(outputs, cotangents)?;
    let filled = |(total, variable): (Option<Signed>, &Expr)| {
        total.map(|total| conjugated(&total.resolve()).broadcast_to(variable.shape())).transpose()
    };
    sweep(&Listing::new(outputs), &cotangents.iter().map(conjugated).collect::<Vec<_>>(), variables, false)?
        .into_iter()
        .zip(variables)
        .map(filled)
        .collect()
}

fn conjugated(value: &Expr) -> Expr {
    if value.dtype().is_complex() { conjugate(value) } else { value.clone() }
}

/// The cotangent of each variable. With `is_linear`, the listing is a [`Jvp`] and the variables are its tangents.
fn sweep(
    Listing { entries, outputs }: &Listing,
    seeds: &[Expr],
    variables: &[Expr],
    is_linear: bool,
) -> Result<Vec<Option<Signed>>, GraphError> {
    let varies = varying(entries, variables)?;
    let mut found: FxHashMap<usize, Option<Signed>> =
        variables.iter().map(|node| (node.id(), None)).collect();
    let mut totals = vec![Total::default(); entries.len()];
    for (&output, seed) in outputs.iter().zip(seeds).filter(|&(&output, _)| varies[output]) {
        let node = entries[output].expr;
        totals[output].add(seed.cast(node.dtype()).into(), node)?;
    }
    for (position, &Entry { expr: node, ref operands }) in entries.iter().enumerate().rev() {
        if !varies[position] {
            continue;
        }
        let (mut total, slot) = (std::mem::take(&mut totals[position]), found.get_mut(&node.id()));
        // An element of a long slice must not cost as much as the slice.
        if let (Some(Primitive::View(view)), None) = (node.primitive(), &slot) {
            for share in total.take_through(&view.layout, node.shape()).into_iter().flatten() {
                totals[operands[0]].add(share, &node.operands()[0])?;
            }
        }
        let Some(cotangent) = total.finish(node)? else { continue };
        for (index, &operand) in operands.iter().enumerate().filter(|&(_, &operand)| varies[operand]) {
            if let Some(Share { value, layout }) = share(node, index, &cotangent.value, is_linear)? {
                let share = Share { value: value.negate_if(cotangent.is_negated), layout };
                totals[operand].add(share, entries[operand].expr)?;
            }
        }
        if let Some(slot) = slot {
            *slot = Some(cotangent);
        }
    }
    Ok(variables.iter().map(|variable| found[&variable.id()].clone()).collect())
}

/// The share of a node's cotangent that goes to one operand; `None` for zero.
fn share(node: &Expr, index: usize, cotangent: &Expr, is_linear: bool) -> Result<Option<Share>, GraphError> {
    let value = match derivative(node) {
        Derivative::Zero => None,
        Derivative::Linear(rule) => return rule.transpose(node, index, cotangent).map(Some),
        Derivative::Diagonal(rule) => {
            let scaled = if is_linear {
                rule.scale_linear(node, index, cotangent)
            } else {
                rule.scale(node, index, cotangent)
            };
            let Some(Signed { value, is_negated }) = scaled? else { return Ok(None) };
            let operand = &node.operands()[index];
            Some(Signed {
                value: sum_to(value.cast(operand.dtype()), node.shape(), operand.shape())?,
                is_negated,
            })
        }
        Derivative::LinearFrom(first, _, rule) if index >= first => {
            return rule.transpose(node, index, &cotangent.broadcast_to(node.shape())?).map(Some);
        }
        Derivative::General(rule) | Derivative::LinearFrom(_, rule, _) => {
            transposed(rule, node, index, cotangent)?
        }
    };
    Ok(value.map(|value| Share { value, layout: None }))
}

/// Builds the JVP in one operand on a tangent that stands for any, and transposes it.
fn transposed(
    rule: &dyn Jvp,
    node: &Expr,
    index: usize,
    cotangent: &Expr,
) -> Result<Option<Signed>, GraphError> {
    let operand = &node.operands()[index];
    let tangent = Expr::symbol(operand.dtype(), operand.shape())?;
    let Some(pushed) = rule.jvp(node, index, &tangent)? else { return Ok(None) };
    let listing = Listing::up_to(from_ref(&pushed), node.operands().iter().chain([node]));
    Ok(sweep(&listing, from_ref(cotangent), &[tangent], true)?.remove(0))
}
