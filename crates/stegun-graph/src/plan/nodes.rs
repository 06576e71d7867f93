//! A program as the planner sees it: typed, without its repeats, and with nothing that only gradients read.

use std::iter::successors;

use smallvec::{SmallVec, smallvec};
use stegun_ops::{DType, Op};

use super::simplify::{Builder, LOOK_BACK};
use super::{OutputOrder, Request, Target};
use crate::layout::spread;
use crate::primitives::Primitive;
use crate::program::{Step, Value};
use crate::{Axes, Layout, Reduction, Shape, Type};

/// How a node gets its elements.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Work {
    Input(usize),
    Scalar(usize),
    Apply(&'static Op),
    /// A copy, if the dtype stays.
    Cast,
    Broadcast,
    View(Layout),
    Scatter(Layout),
    /// It takes over the buffer of its first operand, which nothing else reads but through views.
    Update(Layout),
    Reduce(Reduction, Axes),
    Gather,
    Accumulate(Reduction),
    /// A step that is no loop.
    Call(Primitive),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub work: Work,
    pub operands: SmallVec<[usize; 3]>,
    pub value_type: Type,
}

impl Node {
    fn leaf(work: Work, value_type: Type) -> Node {
        Node { work, operands: SmallVec::new(), value_type }
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self.work, Work::Input(_) | Work::Scalar(_))
    }

    pub fn dtype(&self) -> DType {
        self.value_type.dtype
    }

    pub fn shape(&self) -> &Shape {
        &self.value_type.shape
    }

    /// Whether a loop computes it element by element, and can use the result at once.
    pub fn is_elementwise(&self) -> bool {
        matches!(self.work, Work::Apply(_) | Work::Cast)
    }

    /// The same, or a gather. Then these are the operands that the loop needs at the same index.
    pub fn lane_operands(&self) -> Option<&[usize]> {
        match self.work {
            Work::Gather => Some(&self.operands[1..]),
            _ => self.is_elementwise().then_some(&self.operands),
        }
    }

    /// Whether no loop can read it until the stage that writes it is over.
    pub fn is_late(&self) -> bool {
        self.written().is_some() || matches!(self.work, Work::Call(_))
    }

    /// The operand that its loop runs over and stores, if that is not the node itself.
    pub fn written(&self) -> Option<usize> {
        matches!(self.work, Work::Reduce(..) | Work::Accumulate(_) | Work::Scatter(_) | Work::Update(_))
            .then(|| self.operands[self.operands.len() - 1])
    }
}

/// Each node after its operands. A leaf comes just before its first reader, so as not to hold a register early.
pub(super) struct Nodes {
    pub list: Vec<Node>,
    pub outputs: Vec<usize>,
}

impl Nodes {
    pub fn new(request: &Request) -> Nodes {
        let code = &request.program.0;
        let (mut builder, mut steps) = (Builder::default(), Vec::with_capacity(code.steps.len()));
        let place = |builder: &mut Builder, steps: &[usize], value: Value| match value {
            Value::Input(slot) => {
                builder.add(Node::leaf(Work::Input(slot as usize), code.inputs[slot as usize].clone()))
            }
            Value::Scalar(index) => {
                let first = request.equal_scalars[index as usize] as usize;
                builder.add(Node::leaf(Work::Scalar(first), Type::new(code.scalars[first].0, &[])))
            }
            Value::Step(index) => steps[index as usize],
        };
        for Step { primitive, operands } in &code.steps {
            let operands: SmallVec<[usize; 3]> =
                operands.iter().map(|&it| place(&mut builder, &steps, it)).collect();
            // Equal places get equal layouts: an axis of length 1 can have any stride.
            let tidy =
                |layout: &Layout, shape: &[usize]| spread(shape, layout.offset, &layout.strides, shape);
            let last_shape = || builder.list[operands[operands.len() - 1]].shape();
            let work = match primitive {
                marker if marker.is_marker() => {
                    steps.push(operands[0]);
                    continue;
                }
                Primitive::Apply(apply) => Work::Apply(apply.0),
                Primitive::Cast(_) => Work::Cast,
                Primitive::Broadcast(_) => Work::Broadcast,
                Primitive::Reduce(reduce) => Work::Reduce(reduce.reduction, reduce.axes),
                Primitive::View(view) => Work::View(tidy(&view.layout, &view.shape)),
                Primitive::Scatter(scatter) => Work::Scatter(tidy(&scatter.layout, last_shape())),
                Primitive::Update(update) => Work::Update(tidy(&update.0, last_shape())),
                Primitive::Gather(_) => Work::Gather,
                // Threads that meet at one position need passes of their own.
                Primitive::Accumulate(it) if request.target == Target::Cpu => Work::Accumulate(it.reduction),
                call => Work::Call(call.clone()),
            };
            let types: SmallVec<[_; 4]> = operands.iter().map(|&at| &builder.list[at].value_type).collect();
            let value_type = primitive.rules().result_type(&types).expect("a program is well typed");
            drop(types);
            steps.push(match primitive {
                Primitive::Concatenate(joining) => builder.concatenate(joining, &operands, value_type),
                _ => builder.add(Node { work, operands, value_type }),
            });
        }
        let outputs = code.outputs.iter().map(|&value| place(&mut builder, &steps, value)).collect();
        let mut nodes = Nodes::needed_by(builder.list, outputs).push_views_down();
        nodes.separate_outputs(&request.orders);
        let has_updates = nodes.list.iter().any(|node| matches!(node.work, Work::Update(_)));
        if has_updates { nodes.drop_overwritten().separate_updates() } else { nodes }
    }

    /// The nodes of a list that some outputs need.
    pub fn needed_by(mut list: Vec<Node>, mut outputs: Vec<usize>) -> Nodes {
        let mut is_needed = vec![false; list.len()];
        outputs.iter().for_each(|&output| is_needed[output] = true);
        for (position, node) in list.iter().enumerate().rev() {
            if is_needed[position] {
                node.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        let (mut moved_to, mut count) = (Vec::with_capacity(list.len()), 0);
        list.retain_mut(|node| {
            let is_needed = is_needed[moved_to.len()];
            node.operands.iter_mut().for_each(|operand| *operand = moved_to[*operand]);
            moved_to.push(count);
            count += usize::from(is_needed);
            is_needed
        });
        outputs.iter_mut().for_each(|output| *output = moved_to[*output]);
        Nodes { list, outputs }
    }

    /// Drops each update whose places are written again soon after, with nothing read in between.
    fn drop_overwritten(mut self) -> Nodes {
        let mut readers = vec![0; self.list.len()];
        self.list
            .iter()
            .flat_map(|node| &node.operands)
            .chain(&self.outputs)
            .for_each(|&read| readers[read] += 1);
        for position in 0..self.list.len() {
            let list = &self.list;
            let written = |at: usize| match &list[at].work {
                Work::Update(layout) => Some((layout, list[list[at].operands[1]].shape())),
                _ => None,
            };
            let base = |at: usize| list[at].operands[0];
            let earlier =
                |&at: &usize| Some(base(at)).filter(|&base| readers[base] == 1 && written(base).is_some());
            let chain = successors(written(position).map(|_| position), earlier).take(LOOK_BACK);
            if let Some(next) =
                chain.filter(|at| earlier(at).is_some()).find(|&at| written(base(at)) == written(position))
            {
                self.list[next].operands[0] = base(base(next));
            }
        }
        Nodes::needed_by(self.list, self.outputs)
    }

    /// Gives each update a copy of its array, unless the array can be overwritten.
    fn separate_updates(self) -> Nodes {
        let mut whole_readers = vec![0; self.list.len()];
        let readers = self.list.iter().filter(|node| !matches!(node.work, Work::View(_)));
        readers
            .flat_map(|node| &node.operands)
            .chain(&self.outputs)
            .for_each(|&read| whole_readers[read] += 1);
        let (mut list, mut moved_to) = (Vec::<Node>::with_capacity(self.list.len() + 1), Vec::new());
        for mut node in self.list {
            let updated = matches!(node.work, Work::Update(_)).then(|| node.operands[0]);
            node.operands.iter_mut().for_each(|operand| *operand = moved_to[*operand]);
            if updated.is_some_and(|base| whole_readers[base] > 1 || list[moved_to[base]].is_leaf()) {
                node.operands[0] = push_copy(&mut list, node.operands[0]);
            }
            moved_to.push(list.len());
            list.push(node);
        }
        Nodes { list, outputs: self.outputs.iter().map(|&output| moved_to[output]).collect() }
    }

    /// Copies each output that cannot share a buffer with its node: an input, a repeat, or one that is addressed
    /// by row-major positions and wanted in another order.
    fn separate_outputs(&mut self, orders: &[OutputOrder]) {
        let (mut is_taken, mut is_row_major) = (vec![false; self.list.len()], vec![false; self.list.len()]);
        for (position, node) in self.list.iter().enumerate() {
            match node.work {
                Work::Input(_) | Work::Scalar(_) => is_taken[position] = true,
                Work::View(_) => is_row_major[node.operands[0]] = true,
                Work::Gather => is_row_major[node.operands[0]] = true,
                Work::Scatter(_) | Work::Update(_) | Work::Accumulate(_) => is_row_major[position] = true,
                Work::Call(_) => {
                    node.operands.iter().chain([&position]).for_each(|&at| is_row_major[at] = true);
                }
                _ => {}
            }
        }
        for (output, order) in self.outputs.iter_mut().zip(orders) {
            if (is_row_major[*output] && matches!(order, OutputOrder::Axes(_)))
                || std::mem::replace(&mut is_taken[*output], true)
            {
                *output = push_copy(&mut self.list, *output);
            }
        }
    }

    /// The shape of the loop that computes a node. Leading axes of length 1 make no difference to broadcasting.
    pub fn domain(&self, position: usize) -> &[usize] {
        let shape = self.list[self.list[position].written().unwrap_or(position)].shape();
        &shape[shape.iter().take_while(|&&extent| extent == 1).count()..]
    }

    /// The node that supplies an operand's elements: a loop broadcasts by itself.
    pub fn source(&self, mut position: usize) -> usize {
        while let Work::Broadcast = self.list[position].work {
            position = self.list[position].operands[0];
        }
        position
    }
}

fn push_copy(list: &mut Vec<Node>, original: usize) -> usize {
    let value_type = list[original].value_type.clone();
    list.push(Node { work: Work::Cast, operands: smallvec![original], value_type });
    list.len() - 1
}
