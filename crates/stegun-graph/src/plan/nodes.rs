//! A program as the planner sees it: typed, without its repeats, and with nothing that only gradients read.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use stegun_ops::{DType, Op};

use super::{OutputOrder, Request};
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
    Reduce(Reduction, Axes),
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

    /// The operand that its loop runs over and stores, if that is not the node itself.
    pub fn written(&self) -> Option<usize> {
        matches!(self.work, Work::Reduce(..) | Work::Scatter(_)).then(|| self.operands[0])
    }
}

/// Lists each distinct node once.
#[derive(Default)]
pub(super) struct Builder {
    pub list: Vec<Node>,
    known: FxHashMap<Node, usize>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> usize {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.list.push(node.clone());
            self.list.len() - 1
        })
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
            let work = match primitive {
                Primitive::Variable(_) | Primitive::Detached(_) => {
                    steps.push(operands[0]);
                    continue;
                }
                Primitive::Apply(apply) => Work::Apply(apply.0),
                Primitive::Cast(_) => Work::Cast,
                Primitive::Broadcast(_) => Work::Broadcast,
                Primitive::Reduce(reduce) => Work::Reduce(reduce.reduction, reduce.axes),
                Primitive::View(view) => Work::View(view.layout.clone()),
                Primitive::Scatter(scatter) => Work::Scatter(scatter.layout.clone()),
            };
            let types: SmallVec<[_; 4]> = operands.iter().map(|&at| &builder.list[at].value_type).collect();
            let value_type = primitive.rules().result_type(&types).expect("a program is well typed");
            drop(types);
            steps.push(builder.add(Node { work, operands, value_type }));
        }
        let outputs = code.outputs.iter().map(|&value| place(&mut builder, &steps, value)).collect();
        let mut nodes = Nodes { list: builder.list, outputs };
        nodes.separate_outputs(&request.orders);
        nodes
    }

    /// Copies each output that cannot share a buffer with its node: an input, a repeat, or one that is addressed
    /// by row-major positions and wanted in another order.
    fn separate_outputs(&mut self, orders: &[OutputOrder]) {
        let (mut is_taken, mut is_row_major) = (vec![false; self.list.len()], vec![false; self.list.len()]);
        for (position, node) in self.list.iter().enumerate() {
            match node.work {
                Work::Input(_) | Work::Scalar(_) => is_taken[position] = true,
                Work::View(_) => is_row_major[node.operands[0]] = true,
                Work::Scatter(_) => is_row_major[position] = true,
                _ => {}
            }
        }
        for (output, order) in self.outputs.iter_mut().zip(orders) {
            if (is_row_major[*output] && matches!(order, OutputOrder::Axes(_)))
                || std::mem::replace(&mut is_taken[*output], true)
            {
                let value_type = self.list[*output].value_type.clone();
                self.list.push(Node { work: Work::Cast, operands: smallvec![*output], value_type });
                *output = self.list.len() - 1;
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
