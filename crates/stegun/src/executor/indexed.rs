//! Loads and accumulating stores at positions that are data. Every position is compared with the length.

use stegun_graph::Reduction;
use stegun_ops::{BLOCK, DType, Operand};

/// A row-major buffer.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub data: *mut u8,
    pub dtype: DType,
    pub len: usize,
}

/// # Safety
/// The operand has that lane, or is uniform.
#[inline(always)]
unsafe fn lane<T: Copy>(operand: Operand, index: usize) -> T {
    // SAFETY: the caller's promise.
    unsafe { operand.data.cast::<T>().add(if operand.uniform { 0 } else { index }).read_unaligned() }
}

/// Fills whole blocks of a register with the elements at some positions, or one block if those are uniform.
///
/// # Safety
/// The table is readable, and the positions and the register have `count` lanes, in whole blocks.
pub(super) unsafe fn gather(table: Table, positions: Operand, count: usize, register: *mut u8) {
    unsafe fn of<T: Copy + Default>(table: Table, positions: *const u8, count: usize, register: *mut u8) {
        for index in 0..count {
            // SAFETY: the promise made to `gather`.
            unsafe {
                let at = positions.cast::<u64>().add(index).read_unaligned();
                let read = || table.data.cast::<T>().add(at as usize).read_unaligned();
                register.cast::<T>().add(index).write(if at < table.len as u64 {
                    read()
                } else {
                    T::default()
                });
            }
        }
    }
    let count = if positions.uniform { BLOCK } else { count.next_multiple_of(BLOCK) };
    let of = match table.dtype.size() {
        1 => of::<u8>,
        2 => of::<u16>,
        4 => of::<u32>,
        8 => of::<u64>,
        _ => of::<[u64; 2]>,
    };
    // SAFETY: the caller's promise.
    unsafe { of(table, positions.data, count, register) }
}

/// Combines `count` values into the running values at their positions, in order.
///
/// # Safety
/// The table is aligned and this thread's own, and both operands have that many lanes.
pub(super) unsafe fn accumulate(
    reduction: Reduction,
    table: Table,
    [positions, values]: [Operand; 2],
    count: usize,
) {
    unsafe fn with<T: Copy>(
        _: T,
        combine: impl Fn(T, T) -> T,
        table: Table,
        [positions, values]: [Operand; 2],
        count: usize,
    ) {
        for index in 0..count {
            // SAFETY: the promise made to `accumulate`.
            unsafe {
                let at: u64 = lane(positions, index);
                if at < table.len as u64 {
                    let running = table.data.cast::<T>().add(at as usize);
                    *running = combine(*running, lane(values, index));
                }
            }
        }
    }
    // SAFETY: the caller's promise.
    unsafe { super::reduce::by_reduction!(reduction, table.dtype, with(table, [positions, values], count)) }
}
