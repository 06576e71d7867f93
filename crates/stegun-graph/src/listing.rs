//! A graph as a list in which operands come first, with or without its repeats.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use stegun_ops::DType;

use crate::{Axes, Expr, Kind, Layout, Reduction, ScalarBits};

/// The nodes that some outputs need, in a fixed topological order. It prints as one line a node.
pub struct Listing<'a> {
    /// Each node after its operands.
    pub entries: Vec<Entry<'a>>,
    /// The position of each output.
    pub outputs: Vec<usize>,
}

/// One node of a [`Listing`].
pub struct Entry<'a> {
    /// The node.
    pub expr: &'a Expr,
    /// The positions of its operands.
    pub operands: SmallVec<[usize; 3]>,
}

/// Room for a typical formula, so that a small graph does not grow its tables.
const TYPICAL_NODES: usize = 56;

/// What, with the same operands, makes two nodes equal.
#[derive(PartialEq, Eq, Hash)]
enum Recipe<'a> {
    Scalar(ScalarBits, DType),
    Apply(*const stegun_ops::Op),
    Cast(DType),
    Broadcast(&'a [usize]),
    View(&'a Layout, &'a [usize]),
    Scatter(&'a Layout, &'a [usize]),
    Reduce(Reduction, Axes, &'a [usize]),
}

/// `None` for a node that equals only itself.
#[inline]
fn recipe(expr: &Expr) -> Option<Recipe<'_>> {
    Some(match expr.kind() {
        Kind::Input(_) | Kind::Variable | Kind::Detached => return None,
        Kind::Scalar(bits) => Recipe::Scalar(*bits, expr.dtype()),
        Kind::Apply(op) => Recipe::Apply(*op),
        Kind::Cast => Recipe::Cast(expr.dtype()),
        Kind::Broadcast => Recipe::Broadcast(expr.shape()),
        Kind::View(layout) => Recipe::View(layout, expr.shape()),
        Kind::Scatter(layout) => Recipe::Scatter(layout, expr.shape()),
        Kind::Reduce(reduction, axes) => Recipe::Reduce(*reduction, *axes, expr.shape()),
    })
}

impl Expr {
    /// Whether both are the same computation, where `same_inputs` judges distinct inputs. Only the nodes that
    /// they do not share are visited.
    #[doc(hidden)]
    pub fn is_same_as(&self, other: &Expr, mut same_inputs: impl FnMut(&Expr, &Expr) -> bool) -> bool {
        let (mut pairs, mut seen) = (vec![(self, other)], FxHashSet::default());
        while let Some((a, b)) = pairs.pop() {
            if a.id() != b.id() && seen.insert((a.id(), b.id())) {
                if recipe(a) != recipe(b) || (recipe(a).is_none() && !same_inputs(a, b)) {
                    return false;
                }
                pairs.extend(a.operands().iter().zip(b.operands()));
            }
        }
        true
    }
}

impl<'a> Listing<'a> {
    /// Lists every node once.
    pub fn new(outputs: &'a [Expr]) -> Self {
        Self::walk(outputs, |entries, entry| {
            entries.push(entry);
            entries.len() - 1
        })
    }

    /// Lists each distinct computation once, and leaves out what only gradients read. No value changes by a bit.
    pub fn simplified(outputs: &'a [Expr]) -> Self {
        let mut known = FxHashMap::with_capacity_and_hasher(TYPICAL_NODES, FxBuildHasher);
        Self::walk(outputs, |entries, entry| {
            let (expr, next) = (entry.expr, entries.len());
            if let Kind::Variable | Kind::Detached = expr.kind() {
                return entry.operands[0];
            }
            let position = recipe(expr).map_or(next, |recipe| {
                *known.entry((recipe, SmallVec::<[usize; 3]>::from_slice(&entry.operands))).or_insert(next)
            });
            if position == next {
                entries.push(entry);
            }
            position
        })
    }

    /// Visits each node after its operands; `place` says where it is listed.
    fn walk(outputs: &'a [Expr], mut place: impl FnMut(&mut Vec<Entry<'a>>, Entry<'a>) -> usize) -> Self {
        let mut positions = FxHashMap::with_capacity_and_hasher(TYPICAL_NODES, FxBuildHasher);
        let mut entries = Vec::with_capacity(TYPICAL_NODES);
        // A node is opened, its operands leave their positions on `finished`, and then it is closed.
        let mut finished = Vec::with_capacity(TYPICAL_NODES);
        let mut stack = Vec::with_capacity(TYPICAL_NODES);
        stack.extend(outputs.iter().rev().map(|output| (output, false)));
        while let Some((expr, opened)) = stack.pop() {
            if opened {
                let first = finished.len() - expr.operands().len();
                let position =
                    place(&mut entries, Entry { expr, operands: SmallVec::from_slice(&finished[first..]) });
                positions.insert(expr.id(), position);
                finished.truncate(first);
                finished.push(position);
            } else if let Some(&position) = positions.get(&expr.id()) {
                finished.push(position);
            } else {
                stack.push((expr, true));
                stack.extend(expr.operands().iter().rev().map(|operand| (operand, false)));
            }
        }
        Listing { entries, outputs: finished }
    }
}
