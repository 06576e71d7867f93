//! Visiting each node of a graph once, with no recursion.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Expr;

/// Room for a typical formula, so that a small graph does not grow its tables.
pub(crate) const TYPICAL_NODES: usize = 56;

/// Calls `visit` on each node that `outputs` need, with what it gave for the node's operands, and returns what it
/// gave for the outputs. The walk stops at the `known` nodes, and does not enter the operands of a leaf.
#[inline]
pub(crate) fn walk<'a, 'b, T: Copy>(
    outputs: &'a [Expr],
    known: impl Iterator<Item = (&'b Expr, T)>,
    is_leaf: impl Fn(&Expr) -> bool,
    mut visit: impl FnMut(&'a Expr, &[T]) -> T,
) -> Vec<T> {
    let mut seen = FxHashMap::with_capacity_and_hasher(TYPICAL_NODES, FxBuildHasher);
    seen.extend(known.map(|(expr, result)| (expr.id(), result)));
    // A node is opened, its operands leave their results on `finished`, and then it is closed.
    let mut finished = Vec::with_capacity(TYPICAL_NODES);
    let mut opened: Vec<(&Expr, usize, std::slice::Iter<Expr>)> = Vec::with_capacity(TYPICAL_NODES);
    let mut waiting = outputs.iter();
    let has_known = !seen.is_empty();
    let operands = |expr: &'a Expr| if is_leaf(expr) { &[] } else { expr.operands() };
    loop {
        if let Some(expr) = waiting.next() {
            // Most nodes have one owner, so that no second path leads to them and the table is spared.
            match (has_known || expr.is_shared()).then(|| seen.get(&expr.id())).flatten() {
                Some(&result) => finished.push(result),
                None => {
                    let siblings = std::mem::replace(&mut waiting, operands(expr).iter());
                    opened.push((expr, finished.len(), siblings));
                }
            }
            continue;
        }
        let Some((expr, first, siblings)) = opened.pop() else { return finished };
        let result = visit(expr, &finished[first..]);
        if expr.is_shared() {
            seen.insert(expr.id(), result);
        }
        finished.truncate(first);
        finished.push(result);
        waiting = siblings;
    }
}
