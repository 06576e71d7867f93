//! A graph as a list in which operands come first, with or without its repeats.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use stegun_ops::DType;

use crate::walk::walk;
use crate::{Expr, Kind, Primitive, ScalarBits};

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

/// What, with the same operands, makes two nodes equal.
#[derive(PartialEq, Eq, Hash)]
enum Recipe<'a> {
    Scalar(ScalarBits, DType),
    Primitive(&'a Primitive),
}

/// `None` for a node that equals only itself.
#[inline]
fn recipe(expr: &Expr) -> Option<Recipe<'_>> {
    Some(match expr.kind() {
        Kind::Input(_) => return None,
        Kind::Primitive(primitive) if primitive.is_marker() => return None,
        Kind::Scalar(bits) => Recipe::Scalar(*bits, expr.dtype()),
        Kind::Primitive(primitive) => Recipe::Primitive(primitive),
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
        Self::up_to(outputs, std::iter::empty())
    }

    /// Lists the `cuts` as if they had no operands, and then every node that the outputs need besides.
    pub(crate) fn up_to(outputs: &'a [Expr], cuts: impl Iterator<Item = &'a Expr> + Clone) -> Self {
        let mut entries: Vec<_> =
            cuts.clone().map(|expr| Entry { expr, operands: SmallVec::new() }).collect();
        let outputs = walk(
            outputs,
            cuts.zip(0..),
            |_| false,
            |expr, operands| {
                entries.push(Entry { expr, operands: SmallVec::from_slice(operands) });
                entries.len() - 1
            },
        );
        Listing { entries, outputs }
    }

    /// Lists each distinct computation once, and leaves out what only gradients read. No value changes by a bit.
    pub fn simplified(outputs: &'a [Expr]) -> Self {
        let (mut entries, mut known) = (Vec::new(), FxHashMap::default());
        let outputs = walk(
            outputs,
            std::iter::empty(),
            |_| false,
            |expr, operands| {
                if expr.primitive().is_some_and(Primitive::is_marker) {
                    return operands[0];
                }
                let (operands, next) = (SmallVec::from_slice(operands), entries.len());
                let position =
                    recipe(expr).map_or(next, |it| *known.entry((it, operands.clone())).or_insert(next));
                if position == next {
                    entries.push(Entry { expr, operands });
                }
                position
            },
        );
        Listing { entries, outputs }
    }
}
