//! A graph as a list of loops over buffers: plain data, for a CPU executor or a GPU code generator.

mod cache;
mod joints;
mod lower;
mod nodes;
mod request;
mod schedule;
mod simplify;

use std::any::Any;
use std::sync::OnceLock;

pub use cache::{CacheCounts, MAX_CACHED_BYTES, MAX_CACHED_PLANS, cache_counts};
pub use joints::Joint;
use request::Request;
pub use request::{OutputOrder, Target, prepare};
use smallvec::SmallVec;
use stegun_ops::{DType, Op, ops};

use crate::{Layout, Primitive, Reduction, Shape, Strides, Type};

/// The loops that compute some outputs. They are split at reductions and by shape, so that a subexpression of
/// scalars, of a row or of a column is computed once, at its own size.
#[derive(Debug, Default)]
pub struct Plan {
    /// The arrays that the stages read and write. The inputs come first, in the order of their slots, and every
    /// other one is dense.
    pub buffers: Vec<Buffer>,
    /// The loops, in the order that they must run.
    pub stages: Vec<Stage>,
    /// The buffer of each output. They are distinct, and none is an input.
    pub outputs: Vec<usize>,
}

/// An array that a plan reads or writes.
#[derive(Debug)]
pub struct Buffer {
    /// Its dtype and shape.
    pub value_type: Type,
    /// Bytes between neighbours along each axis.
    pub strides: Strides,
    /// The last stage that reads or writes it.
    pub last_stage: usize,
}

/// One loop. Its `instructions`, and its stores' `value` and `reduction`, hold no size and no scalar's value.
#[derive(Debug, Default)]
pub struct Stage {
    /// The extents of the loop, outermost first, with neighbouring axes merged where every access allows it.
    /// There is at least one.
    pub shape: Shape,
    /// What [`Action::Load`] reads.
    pub loads: Vec<Access>,
    /// What [`Action::Scalar`] reads: indices into [`crate::Arguments::scalars`].
    pub scalars: Vec<usize>,
    /// The work for one element. Each instruction is referred to by its position.
    pub instructions: Vec<Instruction>,
    /// Where results go, in the order of their values. No stage reads a place that it writes, or writes one twice.
    pub stores: Vec<Store>,
    /// On a CPU, the instructions that can share a kernel. The bits are the same whether they do or not.
    pub joints: Vec<Joint>,
    /// What is done in place of a loop. There are then no instructions: each load is an operand, with a stride for
    /// each of its own axes, and the one store is the result, which is row-major and has the stage's shape.
    pub call: Option<Box<Call>>,
    /// What an executor has worked out about it, to use at the next run.
    pub prepared: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// A step that is no loop.
#[derive(Debug)]
pub struct Call {
    /// What it does.
    pub primitive: Primitive,
    /// The shape of each operand.
    pub shapes: Vec<Shape>,
}

/// Whether the executor does a call by itself, on row-major operands. Its host does the others.
pub fn is_native(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Iota(_) | Primitive::Scan(_) | Primitive::Accumulate(_))
}

/// The place in a buffer of each element of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// An index into [`Plan::buffers`].
    pub buffer: usize,
    /// In bytes, with a stride for each axis of the loop.
    pub layout: Layout,
}

/// One value for each element of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// The dtype of the value.
    pub dtype: DType,
    /// How it is made.
    pub action: Action,
}

/// How an [`Instruction`] makes its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Reads this entry of [`Stage::loads`].
    Load(usize),
    /// Is this entry of [`Stage::scalars`].
    Scalar(usize),
    /// Converts an earlier value.
    Cast(usize),
    /// Reads a row-major buffer at a position, or gives 0 if that is outside it.
    Gather {
        /// The entry of [`Stage::loads`] that has the buffer.
        load: usize,
        /// An earlier value.
        position: usize,
    },
    /// Pairs two earlier values for a reduction's store: a row-major position, and what goes there.
    Placed([usize; 2]),
    /// Applies an op to earlier values.
    Apply {
        /// The op.
        op: &'static Op,
        /// The dtype that selects its kernel.
        dtype: DType,
        /// One value for each parameter.
        operands: SmallVec<[usize; 3]>,
    },
}

impl Action {
    /// Whether it is a formula of many operations, as `exp` is and `add` is not.
    #[inline]
    pub fn is_costly(&self) -> bool {
        matches!(self, Action::Apply { op, .. } if op_cost(op) > 1)
    }

    /// The earlier values that it reads.
    #[inline]
    pub fn operands(&self) -> &[usize] {
        match self {
            Action::Load(_) | Action::Scalar(_) => &[],
            Action::Cast(operand) | Action::Gather { position: operand, .. } => std::slice::from_ref(operand),
            Action::Placed(pair) => pair,
            Action::Apply { operands, .. } => operands,
        }
    }
}

/// A value that a loop writes to a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Store {
    /// The position of its instruction.
    pub value: usize,
    /// Where each element goes.
    pub access: Access,
    /// How elements with the same place are combined; without one, no two share a place. The buffer starts
    /// as the reduction's identity, and its dtype is bool, i64, u64 or f64.
    pub reduction: Option<Reduction>,
    /// Whether the buffer must be set to zeros before the loop, which may miss part of it.
    pub is_partial: bool,
}

impl Plan {
    fn new(request: &Request) -> Plan {
        let nodes = nodes::Nodes::new(request);
        let mut plan = lower::lower(&nodes, &schedule::schedule(&nodes, request), request);
        if request.target == Target::Cpu {
            plan.stages.iter_mut().for_each(|stage| stage.joints = joints::find(&stage.instructions));
        }
        plan
    }

    /// The buffer of each output in turn.
    pub fn output_buffers(&self) -> impl ExactSizeIterator<Item = &Buffer> {
        self.outputs.iter().map(|&buffer| &self.buffers[buffer])
    }

    /// About how much memory the plan itself holds.
    fn bytes(&self) -> usize {
        fn held<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let stage = |it: &Stage| {
            // An executor keeps about twice as much for an instruction.
            held(&it.loads)
                + held(&it.scalars)
                + 3 * held(&it.instructions)
                + held(&it.stores)
                + held(&it.joints)
        };
        held(&self.buffers) + held(&self.stages) + self.stages.iter().map(stage).sum::<usize>()
    }
}

impl Stage {
    /// A rough cost of one element, in which an addition is 1.
    pub fn cost(&self) -> usize {
        let cost =
            |step: &Instruction| if let Action::Apply { op, .. } = step.action { op_cost(op) } else { 1 };
        if self.call.is_some() { FORMULA_COST } else { self.instructions.iter().map(cost).sum() }
    }
}

/// The cost of an op that is a formula of many operations.
const FORMULA_COST: usize = 12;
const ROUTINE_COST: usize = 200;

#[inline]
pub(crate) fn op_cost(op: &Op) -> usize {
    match op.is_routine {
        true => ROUTINE_COST,
        false if op.family == ops::add::OP.family => 1,
        false => FORMULA_COST,
    }
}
