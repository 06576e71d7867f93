//! Splitting a graph into what can be computed now and what must wait.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Arguments, Program};
use crate::walk::walk;
use crate::{Entry, Expr, Kind, Listing, Primitive};

/// Whether a loop reads a node's elements where its operand has them, so that storing it could only cost.
fn is_read_in_place(node: &Expr) -> bool {
    matches!(node.primitive(), Some(Primitive::Broadcast(_) | Primitive::View(_)))
}

impl Program {
    /// The part of a graph that depends on some nodes, which are its first inputs. The others are the nodes that
    /// it reads of the rest.
    pub fn depending_on(outputs: &[Expr], nodes: &[Expr]) -> (Program, Arguments) {
        let Listing { entries, outputs: positions } = Listing::up_to(outputs, nodes.iter());
        let mut depends = vec![true; nodes.len()];
        for Entry { operands, .. } in &entries[nodes.len()..] {
            depends.push(operands.iter().any(|&at| depends[at]));
        }
        let readers = entries.iter().zip(&depends).filter(|(_, depends)| **depends);
        let (mut cuts, mut seen) = (nodes.to_vec(), FxHashSet::default());
        for &read in
            readers.flat_map(|(entry, _)| &entry.operands).chain(&positions).filter(|&&at| !depends[at])
        {
            let mut cut = entries[read].expr;
            while is_read_in_place(cut) && cut.size() >= cut.operands()[0].size() {
                cut = &cut.operands()[0];
            }
            if !matches!(cut.kind(), Kind::Scalar(_)) && seen.insert(cut.id()) {
                cuts.push(cut.clone());
            }
        }
        Program::capture(outputs, &cuts)
    }
}

/// The nodes of up to `most` elements that are computed on the way to this one, and that something else holds.
/// With their values remembered, a loop that looks at a value in each step takes linear time.
pub fn worth_remembering(node: &Expr, most: usize) -> Vec<Expr> {
    let (mut computed, mut readers) = (Vec::new(), FxHashMap::<usize, usize>::default());
    let is_known = |expr: &Expr| expr.known().is_some();
    walk(std::slice::from_ref(node), std::iter::empty(), is_known, |expr, operands: &[()]| {
        if !operands.is_empty() {
            expr.operands().iter().for_each(|operand| *readers.entry(operand.id()).or_default() += 1);
            computed.push(expr);
        }
    });
    let is_worth = |expr: &&Expr| {
        // Each step of a loop over elements would keep its own copy of the array that it updates.
        let is_updated = matches!(expr.primitive(), Some(Primitive::Update(_)));
        let is_held = readers.get(&expr.id()).is_some_and(|&readers| expr.holders() > readers);
        let is_input =
            expr.primitive().is_some_and(Primitive::is_marker) && expr.operands()[0].operands().is_empty();
        is_held && expr.size() <= most && !is_updated && !is_input && !is_read_in_place(expr)
    };
    computed.into_iter().filter(is_worth).cloned().collect()
}

/// Whether a node takes so few cheap steps that computing it again costs less than storing and loading it.
pub fn is_slight(node: &Expr) -> bool {
    fn fits(node: &Expr, steps: &mut usize) -> bool {
        let cost = match node.primitive().filter(|_| node.known().is_none()) {
            None => return true,
            Some(Primitive::Broadcast(_)) => 0,
            Some(Primitive::Cast(_)) => 1,
            Some(Primitive::Apply(apply)) if crate::plan::op_cost(apply.0) == 1 => 1,
            _ => return false,
        };
        // Counting a little for each node keeps the search short.
        let Some(left) = steps.checked_sub(1 + 3 * cost) else { return false };
        *steps = left;
        node.operands().iter().all(|operand| fits(operand, steps))
    }
    fits(node, &mut 11)
}
