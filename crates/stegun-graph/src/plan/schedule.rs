//! Which nodes are written to memory, and when.

use super::{FORMULA_COST, OutputOrder};
use crate::{Entry, Expr, Kind, Listing, Strides, c_strides};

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

/// The shape of the loop that computes a node. Leading axes of length 1 make no difference to broadcasting.
pub(super) fn domain(expr: &Expr) -> &[usize] {
    let shape = match expr.kind() {
        Kind::Reduce(..) | Kind::Scatter(_) => expr.operands()[0].shape(),
        _ => expr.shape(),
    };
    &shape[shape.iter().take_while(|&&extent| extent == 1).count()..]
}

/// The node that supplies an operand's elements: a loop broadcasts by itself.
pub(super) fn source(entries: &[Entry], mut position: usize) -> usize {
    while let Kind::Broadcast = entries[position].expr.kind() {
        position = entries[position].operands[0];
    }
    position
}

/// Whether a loop computes the node element by element, and can use the result at once.
pub(super) fn is_elementwise(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Apply(_) | Kind::Cast)
}

fn is_row_major_input(expr: &Expr, input_strides: &impl Fn(&Expr) -> Strides) -> bool {
    matches!(expr.kind(), Kind::Input(_)) && {
        let pairs = input_strides(expr).into_iter().zip(c_strides(expr.shape(), expr.dtype().size()));
        pairs.zip(expr.shape()).all(|((given, dense), &extent)| given == dense || extent == 1)
    }
}

pub(super) fn schedule(
    listing: &Listing,
    input_strides: &impl Fn(&Expr) -> Strides,
    order: OutputOrder,
    cache_bytes: usize,
) -> Vec<Slot> {
    let entries = &listing.entries;
    let mut slots = vec![Slot::default(); entries.len()];
    for (position, Entry { expr, operands }) in entries.iter().enumerate() {
        if let Kind::View(_) = expr.kind() {
            let base = operands[0];
            slots[base].row_major = true;
            if !is_row_major_input(entries[base].expr, input_strides) {
                slots[base].stored = true;
                slots[position].level = slots[base].level + 1;
            }
            continue;
        }
        slots[position].stored = matches!(expr.kind(), Kind::Reduce(..) | Kind::Scatter(_));
        for &operand in operands {
            let operand = source(entries, operand);
            let read = entries[operand].expr;
            let is_late = matches!(read.kind(), Kind::Reduce(..) | Kind::Scatter(_));
            slots[position].level = slots[position].level.max(slots[operand].level + usize::from(is_late));
            slots[operand].stored |= is_elementwise(read) && domain(read) != domain(expr);
        }
    }
    for &output in &listing.outputs {
        slots[output].stored = true;
        slots[output].row_major |= order == OutputOrder::RowMajor;
    }
    if slots.iter().any(|slot| slot.level > 0) {
        store_costly_repeats(entries, &mut slots, cache_bytes);
    }
    slots
}

/// Stores the nodes that several levels need and that cost too much to compute in each. That also bounds the
/// repeated work, so that a plan is linear in the size of its graph.
fn store_costly_repeats(entries: &[Entry], slots: &mut [Slot], mut cache_bytes: usize) {
    let mut costs = vec![0usize; entries.len()];
    let mut largest_input = 0;
    for (position, Entry { expr, operands }) in entries.iter().enumerate() {
        let own = match expr.kind() {
            Kind::Apply(op) => super::op_cost(op),
            Kind::Cast => 1,
            Kind::Input(_) => {
                largest_input = largest_input.max(expr.size());
                continue;
            }
            _ => continue,
        };
        let computed = operands.iter().map(|&at| source(entries, at)).filter(|&at| !slots[at].stored);
        costs[position] = computed.fold(own, |cost, operand| cost.saturating_add(costs[operand]));
    }

    // The first and last level that needs each node.
    let mut needs = vec![(usize::MAX, 0); entries.len()];
    for (position, Entry { expr, operands }) in entries.iter().enumerate().rev() {
        let (slot, (mut first, mut last)) = (&mut slots[position], needs[position]);
        let bytes = expr.size() * expr.dtype().size();
        let limit = match expr.size() {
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
