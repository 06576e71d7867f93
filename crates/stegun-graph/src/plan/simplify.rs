//! Listing each distinct node once, with views brought as close to memory as they will go.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

use super::nodes::{Node, Nodes, Work};
use crate::layout::{Span, spread};
use crate::primitives::Concatenate;
use crate::{Layout, Shape, Type, c_strides};

/// How far back a chain of updates is searched for one that wrote the same places.
pub(super) const LOOK_BACK: usize = 8;

#[derive(Default)]
pub(super) struct Builder {
    pub list: Vec<Node>,
    /// By hash, which spares a second copy of each node. Of two that collide, the second is only listed again.
    known: FxHashMap<u64, usize>,
    /// For each update, the array before its chain of updates, and what the chain has written.
    chains: FxHashMap<usize, (usize, Span)>,
}

impl Builder {
    /// The position of a node with this one's value.
    pub fn add(&mut self, node: Node) -> usize {
        let Node { work, operands, value_type } = &node;
        match work {
            Work::View(layout) => self.view(operands[0], &value_type.shape, layout.clone()),
            Work::Update(layout) => {
                let (origin, written) = self.chain(operands[0]);
                let written = written.join(layout.span(self.list[operands[1]].shape()));
                let position = self.intern(node);
                self.chains.insert(position, (origin, written));
                position
            }
            _ => self.intern(node),
        }
    }

    /// Writes each piece to its place in one buffer.
    pub fn concatenate(&mut self, joining: &Concatenate, pieces: &[usize], value_type: Type) -> usize {
        let (strides, mut whole) = (c_strides(&value_type.shape, 1), None);
        for (&piece, &start) in pieces.iter().zip(&joining.starts) {
            let shape = self.list[piece].shape();
            let layout = spread(shape, start as isize * strides[joining.axis], &strides, shape);
            let (work, operands) = match whole {
                _ if *shape == value_type.shape => return piece,
                _ if shape.contains(&0) && value_type.size() > 0 => continue,
                None => (Work::Scatter(layout), smallvec![piece]),
                Some(whole) => (Work::Update(layout), smallvec![whole, piece]),
            };
            whole = Some(self.add(Node { work, operands, value_type: value_type.clone() }));
        }
        whole.expect("some piece has elements, or none is passed over")
    }

    fn intern(&mut self, node: Node) -> usize {
        let position = *self.known.entry(FxBuildHasher.hash_one(&node)).or_insert(self.list.len());
        if self.list.get(position) == Some(&node) {
            return position;
        }
        self.list.push(node);
        self.list.len() - 1
    }

    fn chain(&self, position: usize) -> (usize, Span) {
        self.chains.get(&position).copied().unwrap_or((position, Span::EMPTY))
    }

    /// Elements of `base`. Here a layout may repeat them along an axis, with a stride of 0.
    fn view(&mut self, mut base: usize, shape: &[usize], mut layout: Layout) -> usize {
        while !shape.contains(&0)
            && let Some(nearer) = self.look_through(base, shape, &layout)
        {
            (base, layout) = nearer;
        }
        let (narrow, layout) = without_repeats(shape, layout);
        let Type { dtype, shape: whole } = &self.list[base].value_type;
        let node = |work, operand, shape: &[usize]| Node {
            work,
            operands: smallvec![operand],
            value_type: Type::new(*dtype, shape),
        };
        let is_whole =
            layout == row_major(&narrow) && (*whole == narrow || (whole.is_empty() && !shape.contains(&0)));
        let (view, mut broadcast) =
            (node(Work::View(layout), base, &narrow), node(Work::Broadcast, base, shape));
        broadcast.operands[0] = if is_whole { base } else { self.intern(view) };
        if self.list[broadcast.operands[0]].shape()[..] == *shape {
            broadcast.operands[0]
        } else {
            self.intern(broadcast)
        }
    }

    /// An earlier node that has the same elements, and their layout in it.
    fn look_through(&self, base: usize, shape: &[usize], layout: &Layout) -> Option<(usize, Layout)> {
        let node = &self.list[base];
        let of_operand =
            |place: &Layout| Some((node.operands[0], layout.within(shape, node.shape(), place)?));
        match &node.work {
            Work::View(place) => of_operand(place),
            Work::Broadcast => of_operand(&broadcast_layout(&self.list[node.operands[0]], node)),
            Work::Update(_) | Work::Scatter(_) => self.written_value(base, shape, layout).or_else(|| {
                let (origin, written) = self.chain(base);
                (origin != base && !written.meets(layout.span(shape))).then(|| (origin, layout.clone()))
            }),
            _ => None,
        }
    }

    /// The value that a recent update or scatter put at just these positions.
    fn written_value(&self, mut base: usize, shape: &[usize], layout: &Layout) -> Option<(usize, Layout)> {
        for _ in 0..LOOK_BACK {
            let node = &self.list[base];
            let (Work::Update(place) | Work::Scatter(place)) = &node.work else { return None };
            let value = node.written()?;
            let written = self.list[value].shape();
            if place == layout && written[..] == *shape {
                return Some((value, row_major(shape)));
            }
            if place.span(written).meets(layout.span(shape)) || matches!(node.work, Work::Scatter(_)) {
                return None;
            }
            base = node.operands[0];
        }
        None
    }
}

fn row_major(shape: &[usize]) -> Layout {
    spread(shape, 0, &c_strides(shape, 1), shape)
}

/// Where each element of `wide` is in an operand that broadcasts to it.
fn broadcast_layout(operand: &Node, wide: &Node) -> Layout {
    spread(operand.shape(), 0, &c_strides(operand.shape(), 1), wide.shape())
}

/// A view, with length 1 on the axes along which it repeats.
fn without_repeats(shape: &[usize], layout: Layout) -> (Shape, Layout) {
    let extent = |(&extent, &stride): (&usize, &isize)| if stride == 0 { extent.min(1) } else { extent };
    let narrow: Shape = shape.iter().zip(&layout.strides).map(extent).collect();
    let layout = spread(&narrow, layout.offset, &layout.strides, &narrow);
    (narrow, layout)
}

/// What the readers of a node want of it.
#[derive(Clone, PartialEq)]
enum Want {
    Nothing,
    View(Box<(Shape, Layout)>),
    More,
}

/// What one view of an element-wise node wants of an operand, if that is a view too.
fn of_operand(operand: &Node, node: &Node, (shape, layout): &(Shape, Layout)) -> Option<(Shape, Layout)> {
    Some(without_repeats(shape, layout.within(shape, node.shape(), &broadcast_layout(operand, node))?))
}

impl Nodes {
    /// Where element-wise work is read only through one view, does it on views of its operands instead, so that
    /// its result need not be stored.
    pub(super) fn push_views_down(self) -> Nodes {
        let list = &self.list;
        let is_pushable = |node: &Node| {
            matches!(node.work, Work::View(_))
                && list[node.operands[0]].is_elementwise()
                && node.value_type.size() > 0
        };
        if !list.iter().any(is_pushable) {
            return self;
        }
        let mut wants = vec![Want::Nothing; list.len()];
        self.outputs.iter().for_each(|&output| wants[output] = Want::More);
        for (position, node) in list.iter().enumerate().rev() {
            for &operand in &node.operands {
                let view = match (&node.work, &wants[position]) {
                    (Work::View(layout), _) if is_pushable(node) => {
                        Some((node.shape().clone(), layout.clone()))
                    }
                    (_, Want::View(view)) if node.is_elementwise() => of_operand(&list[operand], node, view),
                    _ => None,
                };
                let want = view.map_or(Want::More, |view| Want::View(Box::new(view)));
                let agrees = wants[operand] == Want::Nothing || wants[operand] == want;
                wants[operand] = if agrees { want } else { Want::More };
            }
        }

        // Each node is listed whole, and as its view where that can be done. What goes unread is dropped.
        let (mut builder, mut whole) = (Builder::default(), Vec::with_capacity(list.len()));
        let mut viewed: Vec<Option<usize>> = vec![None; list.len()];
        for (position, node) in list.iter().enumerate() {
            let operands = node.operands.iter().map(|&operand| whole[operand]).collect();
            let pushed = if is_pushable(node) { viewed[node.operands[0]] } else { None };
            whole.push(pushed.unwrap_or_else(|| builder.add(Node { operands, ..node.clone() })));
            let (Want::View(view), true) = (&wants[position], node.is_elementwise()) else { continue };
            let of_operand = |&operand: &usize| {
                let (shape, layout) = of_operand(&list[operand], node, view)?;
                // To view one that is computed in the same loop would only move the store to it.
                let is_fused =
                    list[operand].is_elementwise() && self.domain(operand) == self.domain(position);
                viewed[operand].or_else(|| (!is_fused).then(|| builder.view(whole[operand], &shape, layout)))
            };
            viewed[position] = node.operands.iter().map(of_operand).collect::<Option<_>>().map(|operands| {
                builder.add(Node {
                    work: node.work.clone(),
                    operands,
                    value_type: Type::new(node.dtype(), &view.0),
                })
            });
        }
        Nodes::needed_by(builder.list, self.outputs.iter().map(|&output| whole[output]).collect())
    }
}
