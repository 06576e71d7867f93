//! Running a graph on many values of some of its nodes at once, by each primitive's rule.
//!
//! A node that depends on them gains a first axis, with an entry for each value.

use crate::{Entry, Expr, GraphError, Layout, Listing, Shape};

/// A node's operands, some of which have gained the axis.
pub(crate) struct Batch<'a> {
    pub node: &'a Expr,
    /// `None` for an operand that is the same for every entry.
    pub operands: &'a [Option<Expr>],
    pub len: usize,
}

impl Batch<'_> {
    /// A shape with the axis.
    pub fn shape(&self, shape: &[usize]) -> Shape {
        [&[self.len], shape].concat().into()
    }

    /// The same positions in each entry, of an array whose entries have `size` elements.
    pub fn layout(&self, layout: &Layout, size: usize) -> Layout {
        Layout { offset: layout.offset, strides: [&[size as isize], &layout.strides[..]].concat().into() }
    }

    /// An operand, with the axis only if it has gained it.
    pub fn operand(&self, index: usize) -> &Expr {
        self.operands[index].as_ref().unwrap_or(&self.node.operands()[index])
    }

    /// An operand with the axis, repeated along it if need be.
    pub fn filled(&self, index: usize) -> Result<Expr, GraphError> {
        self.operand(index).broadcast_to(&self.shape(self.node.operands()[index].shape()))
    }

    /// An operand that broadcasts to the batched node as it did to the node.
    pub fn aligned(&self, index: usize) -> Result<Expr, GraphError> {
        let shape = self.node.operands()[index].shape();
        let Some(operand) = &self.operands[index] else { return Ok(self.operand(index).clone()) };
        let ones = vec![1; self.node.shape().len().saturating_sub(shape.len())];
        operand.reshape(&self.shape(&[&ones, shape].concat()))
    }

    /// The rule of a primitive whose operands broadcast.
    pub fn elementwise(&self) -> Result<Expr, GraphError> {
        self.rebound(Batch::aligned)
    }

    /// The rule of a primitive that counts axes from the last, and whose operands share those before.
    pub fn stacked(&self) -> Result<Expr, GraphError> {
        self.rebound(Batch::filled)
    }

    fn rebound(&self, operand: fn(&Self, usize) -> Result<Expr, GraphError>) -> Result<Expr, GraphError> {
        let primitive = self.node.primitive().expect("a node with operands has a primitive");
        let operands = (0..self.operands.len()).map(|index| operand(self, index));
        Expr::bind_all(primitive.clone(), operands.collect::<Result<_, _>>()?)
    }
}

/// The outputs for each of `len` values of `nodes`, which `batches` hold along their first axis.
pub fn batch(
    outputs: &[Expr],
    nodes: &[Expr],
    batches: &[Expr],
    len: usize,
) -> Result<Vec<Expr>, GraphError> {
    let with_axis = |node: &Expr| [&[len], node.shape()].concat();
    let fits =
        |(node, batch): (&Expr, &Expr)| batch.dtype() == node.dtype() && batch.shape() == with_axis(node);
    if nodes.len() != batches.len() || !nodes.iter().zip(batches).all(fits) {
        return Err(GraphError::Arguments("a batch must be its node with a first axis"));
    }
    let Listing { entries, outputs } = Listing::up_to(outputs, nodes.iter());
    let mut batched: Vec<_> = batches.iter().cloned().map(Some).collect();
    for Entry { expr: node, operands } in &entries[nodes.len()..] {
        let operands: Vec<_> = operands.iter().map(|&at| batched[at].clone()).collect();
        let primitive = node.primitive().filter(|_| operands.iter().any(Option::is_some));
        batched.push(
            primitive.map(|it| it.rules().batch(&Batch { node, operands: &operands, len })).transpose()?,
        );
    }
    let filled = |&at: &usize| {
        batched[at].as_ref().unwrap_or(entries[at].expr).broadcast_to(&with_axis(entries[at].expr))
    };
    outputs.iter().map(filled).collect()
}
