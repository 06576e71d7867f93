//! Which nodes are written to memory, and when.

use super::nodes::{Node, Nodes, Work};
use super::{FORMULA_COST, Request, Target};
use crate::c_strides;

/// The decisions about one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    /// The loop that computes a stored node runs after every loop of a lower level.
    pub level: usize,
    /// Whether it gets a buffer.
    pub stored: bool,
    /// Whether that buffer must be row-major, as it must if a view reads it.
    pub row_major: bool,
}

/// The dearest subexpression that a later loop computes again, where storing it would take about as much
/// memory as an input. A cheap op costs 1.
const RECOMPUTE_LIMIT: usize = 20;

/// The same, where the value is much larger than any input, as in the sum over a grid of two vectors.
const BROADCAST_RECOMPUTE_LIMIT: usize = 500;

/// The bytes of temporaries that a CPU's last-level cache can be trusted to hold. It reads them back faster than
/// it computes an `exp` of each.
const CPU_CACHE_BYTES: usize = 12 << 20;

fn is_row_major_input(node: &Node, request: &Request) -> bool {
    let Work::Input(slot) = node.work else { return false };
    let pairs = request.strides[slot].iter().zip(c_strides(node.shape(), node.dtype().size()));
    pairs.zip(node.shape()).all(|((&given, dense), &extent)| given == dense || extent == 1)
}

pub(super) fn schedule(nodes: &Nodes, request: &Request) -> Vec<Slot> {
    let mut slots = vec![Slot::default(); nodes.list.len()];
    for (position, node) in nodes.list.iter().enumerate() {
        if let Work::View(_) = node.work {
            let base = node.operands[0];
            slots[base].row_major = true;
            if !is_row_major_input(&nodes.list[base], request) {
                slots[base].stored = true;
                slots[position].level = slots[base].level + 1;
            }
            continue;
        }
        slots[position].stored = node.written().is_some();
        for &operand in &node.operands {
            let operand = nodes.source(operand);
            let read = &nodes.list[operand];
            let is_late = read.written().is_some();
            slots[position].level = slots[position].level.max(slots[operand].level + usize::from(is_late));
            slots[operand].stored |= read.is_elementwise() && nodes.domain(operand) != nodes.domain(position);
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

/// Stores the nodes that several levels need and that cost too much to compute in each. That also bounds the
/// repeated work, so that a plan is linear in the size of its graph.
fn store_costly_repeats(nodes: &Nodes, slots: &mut [Slot], mut cache_bytes: usize) {
    let mut costs = vec![0usize; nodes.list.len()];
    let mut largest_input = 0;
    for (position, Node { work, operands, value_type }) in nodes.list.iter().enumerate() {
        let own = match work {
            Work::Apply(op) => super::op_cost(op),
            Work::Cast => 1,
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
