//! Which nodes are written to memory, and when.

use super::nodes::{Node, Nodes, Work};
use super::{FORMULA_COST, Request, Target, is_native};
use crate::layout::{Span, spread};
use crate::{Layout, c_strides};

/// The decisions about one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    /// The loop that computes a stored node runs after every loop of a lower level.
    pub level: usize,
    /// Whether it gets a buffer.
    pub stored: bool,
    /// Whether that buffer must be row-major, as it must if a view reads it.
    pub row_major: bool,
    /// Nodes of different batches never share a loop.
    pub batch: usize,
}

/// The dearest subexpression that a later loop computes again, where storing it would take about as much
/// memory as an input. A cheap op costs 1.
const RECOMPUTE_LIMIT: usize = 20;

/// The same, where the value is much larger than any input, as in the sum over a grid of two vectors.
const BROADCAST_RECOMPUTE_LIMIT: usize = 500;

/// The bytes of temporaries that a CPU's last-level cache can be trusted to hold. It reads them back faster than
/// it computes an `exp` of each.
const CPU_CACHE_BYTES: usize = 12 << 20;

/// A kernel's parameters and the time to compile it are limited. So a program with more accesses or nodes than the
/// first number, as from a loop over elements, is cut into batches of no more than the second.
const GPU_ACCESSES: (usize, usize) = (256, 32);
const GPU_NODES: (usize, usize) = (8192, 256);

pub(super) fn schedule(nodes: &Nodes, request: &Request) -> Vec<Slot> {
    let mut slots = vec![Slot::default(); nodes.list.len()];
    if request.target == Target::Gpu {
        cut_into_batches(nodes, &mut slots);
    }
    let mut writes = writes(nodes);
    for (position, node) in nodes.list.iter().enumerate() {
        let mut operands = &node.operands[..];
        match &node.work {
            Work::View(layout) => {
                let base = operands[0];
                slots[base].row_major = true;
                if !is_readable_input(&nodes.list[base], node, layout, request) {
                    slots[base].stored = true;
                    slots[position].level = slots[base].level + 1;
                }
                slots[position].stored = is_overwritten(node, &writes);
                continue;
            }
            Work::Update(layout) => {
                let (base, span) = (operands[0], layout.span(nodes.list[operands[1]].shape()));
                (slots[base].stored, slots[base].row_major) = (true, true);
                let shares_a_loop = !matches!(nodes.list[base].work, Work::Call(_))
                    && nodes.domain(base) == nodes.domain(position)
                    && !writes[base].in_level.meets(span);
                let wait = if writes[base].has_saved_views { 2 } else { usize::from(!shares_a_loop) };
                (slots[position].level, operands) = (slots[base].level + wait, &operands[1..]);
            }
            Work::Gather => {
                slots[position].level = make_dense(nodes, &mut slots, operands[0], request);
                operands = &operands[1..];
            }
            Work::Call(primitive) => {
                for &operand in operands {
                    let (source, is_native) = (nodes.source(operand), is_native(primitive));
                    let level = match nodes.list[source].work {
                        _ if is_native => make_dense(nodes, &mut slots, operand, request),
                        Work::Input(_) | Work::View(_) => {
                            slots[source].level + usize::from(slots[source].stored)
                        }
                        _ => make_dense(nodes, &mut slots, source, request),
                    };
                    slots[position].level = slots[position].level.max(level);
                }
                (slots[position].stored, slots[position].row_major) = (true, true);
                continue;
            }
            _ => {}
        }
        slots[position].stored = node.written().is_some();
        for &operand in operands {
            let operand = nodes.source(operand);
            let read = &nodes.list[operand];
            let is_late = read.is_late();
            slots[position].level = slots[position].level.max(slots[operand].level + usize::from(is_late));
            let is_apart = nodes.domain(operand) != nodes.domain(position)
                || slots[operand].batch != slots[position].batch;
            slots[operand].stored |= read.lane_operands().is_some() && is_apart;
        }
        if let (Work::Update(layout) | Work::Scatter(layout), Some(value)) = (&node.work, node.written())
            && !writes.is_empty()
        {
            let joins_base =
                node.operands.len() > 1 && slots[node.operands[0]].level == slots[position].level;
            let before = if joins_base { writes[node.operands[0]].in_level } else { Span::EMPTY };
            writes[position].in_level = before.join(layout.span(nodes.list[value].shape()));
        }
    }
    nodes.outputs.iter().for_each(|&output| slots[output].stored = true);
    if slots.iter().any(|slot| slot.level > 0) {
        store_costly_repeats(
            nodes,
            &mut slots,
            if request.target == Target::Cpu { CPU_CACHE_BYTES } else { 0 },
        );
    }
    slots
}

/// Sees to it that a node's elements are in a row-major buffer, and gives the first level that can read them.
fn make_dense(nodes: &Nodes, slots: &mut [Slot], position: usize, request: &Request) -> usize {
    let node = &nodes.list[position];
    if let Work::Input(slot) = node.work {
        let dense = c_strides(node.shape(), node.dtype().size());
        let place = |strides| spread(node.shape(), 0, strides, node.shape());
        if place(&dense) == place(&request.strides[slot]) {
            return 0;
        }
    }
    (slots[position].stored, slots[position].row_major) = (true, true);
    slots[position].level + 1
}

/// Whether a view can read an input where it lies, whatever its strides.
fn is_readable_input(base: &Node, view: &Node, layout: &Layout, request: &Request) -> bool {
    let Work::Input(slot) = base.work else { return false };
    let place = Layout { offset: 0, strides: request.strides[slot].clone() };
    layout.within(view.shape(), base.shape(), &place).is_some()
}

/// What updates do to the buffer of one node.
#[derive(Clone, Copy)]
struct Writes {
    /// What the updates that take it over write.
    later: Span,
    /// Whether some of that is in views, which must be stored first.
    has_saved_views: bool,
    /// What has been written to it in the node's own level.
    in_level: Span,
}

/// One for each node, or none if there are no updates.
fn writes(nodes: &Nodes) -> Vec<Writes> {
    let mut writes = Vec::new();
    for (position, node) in nodes.list.iter().enumerate().rev() {
        if let Work::Update(layout) = &node.work {
            writes.resize(
                nodes.list.len(),
                Writes { later: Span::EMPTY, has_saved_views: false, in_level: Span::ALL },
            );
            let span = layout.span(nodes.list[node.operands[1]].shape());
            writes[node.operands[0]].later = writes[position].later.join(span);
        }
    }
    for node in &nodes.list {
        if is_overwritten(node, &writes) {
            writes[node.operands[0]].has_saved_views = true;
        }
    }
    writes
}

/// Whether a node is a view of elements that an update may overwrite.
fn is_overwritten(node: &Node, writes: &[Writes]) -> bool {
    let Work::View(layout) = &node.work else { return false };
    writes.get(node.operands[0]).is_some_and(|base| base.later.meets(layout.span(node.shape())))
}

fn cut_into_batches(nodes: &Nodes, slots: &mut [Slot]) {
    let is_access = |node: &Node| matches!(node.work, Work::Input(_) | Work::View(_) | Work::Update(_));
    if nodes.list.len() <= GPU_NODES.0
        && nodes.list.iter().filter(|node| is_access(node)).count() <= GPU_ACCESSES.0
    {
        return;
    }
    // Counting accesses tends to cut a loop at the same point of its body, so that batches share their kernels.
    let (mut batch, mut accesses, mut count) = (0, 0, 0);
    for (node, slot) in nodes.list.iter().zip(slots) {
        (slot.batch, accesses, count) = (batch, accesses + usize::from(is_access(node)), count + 1);
        if accesses == GPU_ACCESSES.1 || count == GPU_NODES.1 {
            (batch, accesses, count) = (batch + 1, 0, 0);
        }
    }
}

/// Stores the nodes that several levels need and that cost too much to compute in each. That also bounds the
/// repeated work, so that a plan is linear in the size of its graph.
fn store_costly_repeats(nodes: &Nodes, slots: &mut [Slot], mut cache_bytes: usize) {
    let mut costs = vec![0usize; nodes.list.len()];
    let mut largest_input = 0;
    for (position, Node { work, operands, value_type }) in nodes.list.iter().enumerate() {
        let own = match work {
            Work::Apply(op) => super::op_cost(op),
            Work::Cast => 1,
            Work::Gather => 2,
            Work::Input(_) => {
                largest_input = largest_input.max(value_type.size());
                continue;
            }
            _ => continue,
        };
        let computed = operands.iter().map(|&at| nodes.source(at)).filter(|&at| !slots[at].stored);
        costs[position] = computed.fold(own, |cost, operand| cost.saturating_add(costs[operand]));
    }

    // The first and last level that needs each node.
    let mut needs = vec![(usize::MAX, 0); nodes.list.len()];
    for (position, Node { operands, value_type, .. }) in nodes.list.iter().enumerate().rev() {
        let (slot, (mut first, mut last)) = (&mut slots[position], needs[position]);
        let bytes = value_type.bytes();
        let limit = match value_type.size() {
            _ if bytes <= cache_bytes => FORMULA_COST - 1,
            size if size / 2 > largest_input => BROADCAST_RECOMPUTE_LIMIT,
            _ => RECOMPUTE_LIMIT,
        };
        if !slot.stored && first < last && costs[position] > limit {
            cache_bytes = cache_bytes.checked_sub(bytes).unwrap_or(cache_bytes);
            *slot = Slot { stored: true, level: first, ..*slot };
        }
        if slot.stored {
            (first, last) = (slot.level, slot.level);
        }
        for &operand in operands {
            needs[operand] = (needs[operand].0.min(first), needs[operand].1.max(last));
        }
    }
}
