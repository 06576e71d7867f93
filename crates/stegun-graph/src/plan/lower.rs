//! From a schedule to loops: instructions, buffers and the order of the axes.

use smallvec::{SmallVec, smallvec};

use super::schedule::{Slot, domain, is_elementwise, source};
use super::{Access, Action, Buffer, Instruction, Plan, Stage, Store};
use crate::expr::common_param;
use crate::{Entry, Expr, Kind, Layout, Listing, Shape, Strides, c_strides};

pub(super) fn lower<'a>(
    listing: &Listing<'a>,
    slots: &[Slot],
    input_strides: &impl Fn(&Expr) -> Strides,
) -> Plan<'a> {
    let entries = &listing.entries[..];
    let mut lowering =
        Lowering { entries, slots, places: vec![Place::default(); entries.len()], plan: Plan::default() };
    lowering.plan.buffers.reserve(8);
    for (position, Entry { expr, .. }) in entries.iter().enumerate() {
        if let Kind::Input(_) = expr.kind() {
            lowering.places[position].buffer = Some(lowering.plan.buffers.len());
            lowering.plan.buffers.push(Buffer { expr, is_input: true, strides: input_strides(expr) });
        }
    }

    // Within a level, a loop reads only loops that broadcast to it, and those have fewer long axes.
    let loop_of = |position: usize| {
        let shape = domain(entries[position].expr);
        (slots[position].level, shape.iter().filter(|&&extent| extent != 1).count(), shape)
    };
    let mut targets: Vec<_> =
        listing.outputs.iter().enumerate().map(|(index, &at)| (at, Some(index))).collect();
    listing.outputs.iter().for_each(|&output| lowering.places[output].is_output = true);
    targets.extend(
        (0..entries.len())
            .filter(|&at| slots[at].stored && !lowering.places[at].is_output)
            .map(|at| (at, None)),
    );
    targets.sort_by_key(|&(position, _)| (loop_of(position), position));

    lowering.plan.outputs = vec![0; listing.outputs.len()];
    for targets in targets.chunk_by(|a, b| loop_of(a.0) == loop_of(b.0)) {
        lowering.add_stage(targets);
    }
    lowering.plan
}

/// A node to store, and which output it is, if any.
type Target = (usize, Option<usize>);

/// Where the value of a node can be found.
#[derive(Clone, Copy, Default)]
struct Place {
    buffer: Option<usize>,
    is_output: bool,
    /// One more than the last stage that needed it.
    needed_by: usize,
    /// Its instruction in that stage.
    value: usize,
}

struct Lowering<'a, 'b> {
    entries: &'b [Entry<'a>],
    slots: &'b [Slot],
    places: Vec<Place>,
    plan: Plan<'a>,
}

impl Lowering<'_, '_> {
    fn add_stage(&mut self, targets: &[Target]) {
        let entries = self.entries;
        let shape = domain(entries[targets[0].0].expr);
        let stored_value = |position: usize| match entries[position].expr.kind() {
            Kind::Reduce(..) | Kind::Scatter(_) => source(entries, entries[position].operands[0]),
            _ => source(entries, position),
        };
        let needed = self.needed(targets.iter().map(|&(position, _)| stored_value(position)));
        let mut stage = Stage { instructions: Vec::with_capacity(needed.len()), ..Stage::default() };
        for position in needed {
            let action = self.action(position, shape, &mut stage);
            self.places[position].value = stage.instructions.len();
            stage.instructions.push(Instruction { dtype: entries[position].expr.dtype(), action });
        }
        let order = axis_order(shape, &stage.loads);
        for &(position, output) in targets {
            let store = self.store(position, self.places[stored_value(position)].value, &order);
            self.places[position].buffer = Some(store.access.buffer);
            if let Some(output) = output {
                self.plan.outputs[output] = store.access.buffer;
            }
            stage.stores.push(store);
        }
        stage.stores.sort_by_key(|store| store.value);
        arrange_axes(&mut stage, shape, &order);
        self.plan.stages.push(stage);
    }

    /// The nodes that the next stage reads or computes to get `values`, operands first.
    fn needed(&mut self, values: impl Iterator<Item = usize>) -> Vec<usize> {
        let stamp = self.plan.stages.len() + 1;
        let mut needed = Vec::with_capacity(32);
        let mut stack: SmallVec<[usize; 32]> = values.collect();
        while let Some(position) = stack.pop() {
            let (place, entry) = (&mut self.places[position], &self.entries[position]);
            if std::mem::replace(&mut place.needed_by, stamp) != stamp {
                needed.push(position);
                if place.buffer.is_none() && is_elementwise(entry.expr) {
                    stack.extend(entry.operands.iter().map(|&operand| source(self.entries, operand)));
                }
            }
        }
        needed.sort_unstable();
        needed
    }

    fn action(&self, position: usize, shape: &[usize], stage: &mut Stage) -> Action {
        let Entry { expr, operands } = &self.entries[position];
        let value = |&operand: &usize| self.places[source(self.entries, operand)].value;
        let access = match (expr.kind(), self.places[position].buffer) {
            (Kind::Scalar(bits), _) => {
                stage.scalars.push(*bits);
                return Action::Scalar(stage.scalars.len() - 1);
            }
            (_, Some(buffer)) => {
                Access { buffer, layout: spread(expr.shape(), 0, &self.plan.buffers[buffer].strides, shape) }
            }
            (Kind::View(layout), None) => {
                let buffer = self.places[operands[0]].buffer.expect("a view comes after its base");
                Access { buffer, layout: in_bytes(layout, expr.shape(), expr, shape) }
            }
            (Kind::Apply(op), None) => {
                let dtype = expr.operands()[common_param(op)].dtype();
                return Action::Apply { op, dtype, operands: operands.iter().map(value).collect() };
            }
            (Kind::Cast, None) => return Action::Cast(value(&operands[0])),
            (kind, None) => unreachable!("{kind:?} is stored before it is read"),
        };
        stage.loads.push(access);
        Action::Load(stage.loads.len() - 1)
    }

    fn store(&mut self, position: usize, value: usize, order: &[usize]) -> Store {
        let expr = self.entries[position].expr;
        let (shape, unit) = (domain(expr), expr.dtype().size());
        let mut strides = c_strides(expr.shape(), unit);
        let (layout, reduction) = match expr.kind() {
            Kind::Reduce(reduction, axes) => {
                let kept = axes.collapse(expr.operands()[0].shape());
                (spread(&kept, 0, &c_strides(&kept, unit), shape), Some(*reduction))
            }
            Kind::Scatter(layout) => (in_bytes(layout, expr.operands()[0].shape(), expr, shape), None),
            _ => {
                if !self.slots[position].row_major && !order.is_sorted() {
                    let ordered: Shape = order.iter().map(|&axis| shape[axis]).collect();
                    let leading = strides.len() - shape.len();
                    for (&axis, stride) in order.iter().zip(c_strides(&ordered, unit)) {
                        strides[leading + axis] = stride;
                    }
                }
                (spread(expr.shape(), 0, &strides, shape), None)
            }
        };
        self.plan.buffers.push(Buffer { expr, is_input: false, strides });
        let access = Access { buffer: self.plan.buffers.len() - 1, layout };
        Store { value, access, reduction, is_partial: matches!(expr.kind(), Kind::Scatter(_)) }
    }
}

/// The layout, over a loop of shape `wide`, of an array that broadcasts to it.
fn spread(shape: &[usize], offset: isize, strides: &[isize], wide: &[usize]) -> Layout {
    let mut spread: Strides = smallvec![0; wide.len()];
    for (target, (&extent, &stride)) in spread.iter_mut().rev().zip(shape.iter().zip(strides).rev()) {
        *target = if extent == 1 { 0 } else { stride };
    }
    Layout { offset, strides: spread }
}

/// [`spread`], for a layout that counts elements of the dtype of `expr`.
fn in_bytes(layout: &Layout, shape: &[usize], expr: &Expr, wide: &[usize]) -> Layout {
    let unit = expr.dtype().size() as isize;
    // A stride that is never taken can have any value.
    let strides: Strides = layout.strides.iter().map(|stride| stride.wrapping_mul(unit)).collect();
    spread(shape, layout.offset.wrapping_mul(unit), &strides, wide)
}

/// The long axes, outermost first: in the memory order of the first load that spans them all.
fn axis_order(shape: &[usize], loads: &[Access]) -> Shape {
    let mut order: Shape = (0..shape.len()).filter(|&axis| shape[axis] != 1).collect();
    if let Some(full) = loads.iter().find(|load| order.iter().all(|&axis| load.layout.strides[axis] != 0)) {
        order.sort_by_key(|&axis| std::cmp::Reverse(full.layout.strides[axis].unsigned_abs()));
    }
    order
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
