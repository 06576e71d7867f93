//! From a schedule to loops: instructions, buffers and the order of the axes.

use smallvec::{SmallVec, smallvec};

use super::nodes::{Nodes, Work};
use super::schedule::Slot;
use super::{Access, Action, Buffer, Call, Instruction, OutputOrder, Plan, Request, Stage, Store};
use crate::layout::{dense_strides, spread};
use crate::primitives::applied_at;
use crate::{Layout, Primitive, Shape, Strides, Type, c_strides};

pub(super) fn lower(nodes: &Nodes, slots: &[Slot], request: &Request) -> Plan {
    let places = vec![Place::default(); nodes.list.len()];
    let mut lowering = Lowering { nodes, slots, places, plan: Plan::default() };
    for (value_type, strides) in request.program.inputs().iter().zip(&request.strides) {
        lowering.add_buffer(value_type, strides.clone());
    }
    for (place, node) in lowering.places.iter_mut().zip(&nodes.list) {
        if let Work::Input(slot) = node.work {
            place.buffer = Some(slot);
        }
    }
    for (&output, order) in nodes.outputs.iter().zip(&request.orders) {
        lowering.places[output].order = Some(order);
    }

    // Within a level, a loop reads only loops that broadcast to it, and those have fewer long axes.
    let loop_of = |position: usize| {
        let shape = nodes.domain(position);
        (
            slots[position].level,
            matches!(nodes.list[position].work, Work::Call(_)).then_some(position),
            shape.iter().filter(|&&extent| extent != 1).count(),
            shape,
            slots[position].batch,
        )
    };
    let mut targets: Vec<_> = (0..slots.len()).filter(|&position| slots[position].stored).collect();
    targets.sort_by_cached_key(|&position| loop_of(position));
    for targets in targets.chunk_by(|&a, &b| loop_of(a) == loop_of(b)) {
        match &nodes.list[targets[0]].work {
            Work::Call(primitive) => lowering.add_call(targets[0], primitive),
            _ => lowering.add_stage(targets),
        }
    }
    let buffer = |&output: &usize| lowering.places[output].buffer.expect("an output is stored");
    Plan { outputs: nodes.outputs.iter().map(buffer).collect(), ..lowering.plan }
}

/// Where the value of a node can be found.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    buffer: Option<usize>,
    /// How it must lie in memory, if it is an output.
    order: Option<&'a OutputOrder>,
    /// One more than the last stage that needed it.
    needed_by: usize,
    /// Its instruction in that stage.
    value: usize,
}

struct Lowering<'a> {
    nodes: &'a Nodes,
    slots: &'a [Slot],
    places: Vec<Place<'a>>,
    plan: Plan,
}

impl Lowering<'_> {
    fn add_buffer(&mut self, value_type: &Type, strides: Strides) -> usize {
        self.plan.buffers.push(Buffer { value_type: value_type.clone(), strides, last_stage: 0 });
        self.plan.buffers.len() - 1
    }

    fn add_call(&mut self, position: usize, primitive: &Primitive) {
        let (nodes, node) = (self.nodes, &self.nodes.list[position]);
        let load = |&operand: &usize| {
            let source = if self.places[operand].buffer.is_some() { operand } else { nodes.source(operand) };
            self.access(source, nodes.list[operand].shape()).expect("an operand of a call is in memory")
        };
        let loads = node.operands.iter().map(load).collect();
        let strides = c_strides(node.shape(), node.dtype().size());
        let buffer = self.add_buffer(&node.value_type, strides.clone());
        self.places[position].buffer = Some(buffer);
        let access = Access { buffer, layout: Layout { offset: 0, strides } };
        let shapes = node.operands.iter().map(|&operand| nodes.list[operand].shape().clone()).collect();
        self.push(Stage {
            shape: node.shape().clone(),
            loads,
            stores: vec![Store { value: 0, access, reduction: None, is_partial: false }],
            call: Some(Box::new(Call { primitive: primitive.clone(), shapes })),
            ..Stage::default()
        });
    }

    fn push(&mut self, stage: Stage) {
        for access in stage.loads.iter().chain(stage.stores.iter().map(|store| &store.access)) {
            self.plan.buffers[access.buffer].last_stage = self.plan.stages.len();
        }
        self.plan.stages.push(stage);
    }

    /// Where a loop of this shape finds a node's elements, if they are in memory.
    fn access(&self, position: usize, shape: &[usize]) -> Option<Access> {
        let node = &self.nodes.list[position];
        Some(match (self.places[position].buffer, &node.work) {
            (Some(buffer), _) => {
                Access { buffer, layout: spread(node.shape(), 0, &self.plan.buffers[buffer].strides, shape) }
            }
            (None, Work::View(layout)) => {
                let buffer = self.places[node.operands[0]].buffer.expect("a view comes after its base");
                Access { buffer, layout: self.in_bytes(layout, node.shape(), buffer, shape) }
            }
            _ => return None,
        })
    }

    fn add_stage(&mut self, targets: &[usize]) {
        let nodes = self.nodes;
        let shape = nodes.domain(targets[0]);
        let stored_value = |position: usize| nodes.source(nodes.list[position].written().unwrap_or(position));
        let placing = |position: usize| {
            let node = &nodes.list[position];
            matches!(node.work, Work::Accumulate(_)).then(|| nodes.source(node.operands[0]))
        };
        let needed =
            self.needed(targets.iter().flat_map(|&at| placing(at).into_iter().chain([stored_value(at)])));
        let mut stage = Stage { instructions: Vec::with_capacity(needed.len()), ..Stage::default() };
        for position in needed {
            self.places[position].value = self.add_value(position, shape, &mut stage);
        }
        let order = self.axis_order(shape, &stage.loads, targets);
        stage.stores.reserve_exact(targets.len());
        for &position in targets {
            let mut value = self.places[stored_value(position)].value;
            if let Some(positions) = placing(position) {
                let action = Action::Placed([self.places[positions].value, value]);
                value = stage.instructions.len();
                stage.instructions.push(Instruction { dtype: nodes.list[position].dtype(), action });
            }
            let store = self.store(position, value, &order);
            self.places[position].buffer = Some(store.access.buffer);
            stage.stores.push(store);
        }
        stage.stores.sort_by_key(|store| store.value);
        stage.loads.shrink_to_fit();
        arrange_axes(&mut stage, shape, &order);
        self.push(stage);
    }

    /// The nodes that the next stage reads or computes to get `values`, operands first.
    fn needed(&mut self, values: impl Iterator<Item = usize>) -> Vec<usize> {
        let stamp = self.plan.stages.len() + 1;
        let mut needed = Vec::with_capacity(32);
        let mut stack: SmallVec<[usize; 32]> = values.collect();
        while let Some(position) = stack.pop() {
            let (place, node) = (&mut self.places[position], &self.nodes.list[position]);
            if std::mem::replace(&mut place.needed_by, stamp) != stamp {
                needed.push(position);
                if let (None, Some(operands)) = (place.buffer, node.lane_operands()) {
                    stack.extend(operands.iter().map(|&operand| self.nodes.source(operand)));
                }
            }
        }
        needed.sort_unstable();
        needed
    }

    /// Gives the instruction that has a node's value, which is a new one unless the node is a copy.
    fn add_value(&self, position: usize, shape: &[usize], stage: &mut Stage) -> usize {
        let (list, node) = (&self.nodes.list, &self.nodes.list[position]);
        let value = |&operand: &usize| self.places[self.nodes.source(operand)].value;
        let mut load = |access| {
            stage.loads.push(access);
            stage.loads.len() - 1
        };
        let action = match (&node.work, self.access(position, shape)) {
            (Work::Scalar(index), _) => {
                stage.scalars.push(*index);
                Action::Scalar(stage.scalars.len() - 1)
            }
            (_, Some(access)) => Action::Load(load(access)),
            (Work::Gather, None) => {
                let buffer = self.places[node.operands[0]].buffer.expect("a gather comes after its base");
                let load = load(Access { buffer, layout: spread(&[], 0, &[], shape) });
                Action::Gather { load, position: value(&node.operands[1]) }
            }
            (Work::Apply(op), None) => {
                let dtype = applied_at(op, |param| list[node.operands[param]].dtype());
                Action::Apply { op, dtype, operands: node.operands.iter().map(value).collect() }
            }
            (Work::Cast, None) if list[node.operands[0]].dtype() == node.dtype() => {
                return value(&node.operands[0]);
            }
            (Work::Cast, None) => Action::Cast(value(&node.operands[0])),
            (_, None) => unreachable!("any other node is stored before it is read"),
        };
        stage.instructions.push(Instruction { dtype: node.dtype(), action });
        stage.instructions.len() - 1
    }

    /// The long axes, outermost first: in the memory order of the first load that spans them all, or else in the
    /// order that an output asks for.
    fn axis_order(&self, shape: &[usize], loads: &[Access], targets: &[usize]) -> Shape {
        let mut order: Shape = (0..shape.len()).filter(|&axis| shape[axis] != 1).collect();
        let asked = |&position: &usize| match (self.places[position].order?, &self.nodes.list[position]) {
            (OutputOrder::Axes(axes), node) if node.written().is_none() => {
                Some(spread(node.shape(), 0, &dense_strides(node.shape(), axes.iter().copied(), 1), shape))
            }
            _ => None,
        };
        let full = loads.iter().find(|load| order.iter().all(|&axis| load.layout.strides[axis] != 0));
        if let Some(layout) = full.map(|load| load.layout.clone()).or_else(|| targets.iter().find_map(asked))
        {
            order.sort_by_key(|&axis| std::cmp::Reverse(layout.strides[axis].unsigned_abs()));
        }
        order
    }

    /// The strides of a new buffer, which a loop with its long axes in `order` fills.
    fn new_strides(&self, position: usize, order: &[usize]) -> Strides {
        let node = &self.nodes.list[position];
        let (shape, unit) = (node.shape(), node.dtype().size());
        match self.places[position].order {
            Some(OutputOrder::Axes(axes)) => dense_strides(shape, axes.iter().copied(), unit),
            Some(OutputOrder::RowMajor) => c_strides(shape, unit),
            _ if self.slots[position].row_major || node.written().is_some() || order.is_sorted() => {
                c_strides(shape, unit)
            }
            _ => {
                let leading = shape.len() - self.nodes.domain(position).len();
                let short = (0..shape.len()).filter(|&axis| shape[axis] == 1);
                dense_strides(shape, short.chain(order.iter().map(|&axis| leading + axis)), unit)
            }
        }
    }

    fn store(&mut self, position: usize, value: usize, order: &[usize]) -> Store {
        let (list, node, shape) = (&self.nodes.list, &self.nodes.list[position], self.nodes.domain(position));
        let buffer = match node.work {
            Work::Update(_) => self.places[node.operands[0]].buffer.expect("an update comes after its array"),
            _ => self.add_buffer(&node.value_type, self.new_strides(position, order)),
        };
        let (strides, written) =
            (&self.plan.buffers[buffer].strides, list[node.written().unwrap_or(position)].shape());
        let (layout, reduction) = match &node.work {
            Work::Reduce(reduction, axes) => {
                let mut kept = strides.clone();
                if kept.len() < written.len() {
                    axes.iter().for_each(|axis| kept.insert(axis, 0));
                }
                (spread(&axes.collapse(written), 0, &kept, shape), Some(*reduction))
            }
            Work::Accumulate(reduction) => (spread(&[], 0, &[], shape), Some(*reduction)),
            Work::Scatter(layout) | Work::Update(layout) => {
                (self.in_bytes(layout, written, buffer, shape), None)
            }
            _ => (spread(written, 0, strides, shape), None),
        };
        Store {
            value,
            access: Access { buffer, layout },
            reduction,
            is_partial: matches!(node.work, Work::Scatter(_)),
        }
    }

    /// The place in a buffer, over a loop of shape `wide`, of the elements at some row-major positions.
    fn in_bytes(&self, layout: &Layout, shape: &[usize], buffer: usize, wide: &[usize]) -> Layout {
        let Buffer { value_type, strides, .. } = &self.plan.buffers[buffer];
        let place = layout.within(shape, &value_type.shape, &Layout { offset: 0, strides: strides.clone() });
        let Layout { offset, strides } = place.expect("the schedule made any other buffer row-major");
        spread(shape, offset, &strides, wide)
    }
}

/// Puts the axes of the loop in `order`, and merges neighbours that every access steps through evenly.
fn arrange_axes(stage: &mut Stage, shape: &[usize], order: &[usize]) {
    let stores = stage.stores.iter_mut().map(|store| &mut store.access);
    let mut all: SmallVec<[_; 16]> =
        stage.loads.iter_mut().chain(stores).map(|at| &mut at.layout.strides).collect();
    let mut kept = Shape::new();
    for &axis in order {
        let continues = |outer: usize| {
            all.iter().all(|strides| strides[axis].checked_mul(shape[axis] as isize) == Some(strides[outer]))
        };
        match (kept.last_mut(), stage.shape.last_mut()) {
            (Some(outer), Some(extent)) if continues(*outer) => {
                (*outer, *extent) = (axis, *extent * shape[axis])
            }
            _ => {
                kept.push(axis);
                stage.shape.push(shape[axis]);
            }
        }
    }
    for strides in &mut all {
        **strides =
            if kept.is_empty() { smallvec![0] } else { kept.iter().map(|&axis| strides[axis]).collect() };
    }
    if kept.is_empty() {
        stage.shape.push(1);
    }
}
