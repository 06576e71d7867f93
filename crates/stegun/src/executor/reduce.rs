//! Folding tiles into the running values of a reduction, in an order that depends only on the loop's shape.

use std::slice;

use stegun_graph::Reduction;
use stegun_ops::{DType, Strided};

use super::totals;
use super::vectors::with_vectors;

/// Expands the body with the identity and the combining function of a reduction.
macro_rules! by_reduction {
    ($reduction:expr, $dtype:expr, $function:ident($($argument:expr),*)) => {
        match ($reduction, $dtype) {
            (Reduction::Sum, DType::F64) => $function(0.0, |a: f64, b| a + b, $($argument),*),
            (Reduction::Min, DType::F64) => $function(f64::INFINITY, super::reduce::least, $($argument),*),
            (Reduction::Max, DType::F64) => $function(f64::NEG_INFINITY, super::reduce::greatest, $($argument),*),
            (Reduction::Min, DType::Bool) => $function(1, u8::min, $($argument),*),
            (_, DType::Bool) => $function(0, |a: u8, b| a | b.min(1), $($argument),*),
            (Reduction::Sum, _) => $function(0, u64::wrapping_add, $($argument),*),
            (Reduction::Min, DType::U64) => $function(u64::MAX, u64::min, $($argument),*),
            (Reduction::Max, DType::U64) => $function(0, u64::max, $($argument),*),
            (Reduction::Min, _) => $function(i64::MAX, i64::min, $($argument),*),
            (Reduction::Max, _) => $function(i64::MIN, i64::max, $($argument),*),
        }
    };
}

pub(super) use by_reduction;

/// Sets `count` running values to the identity.
///
/// # Safety
/// `data` is aligned and has room for them.
pub(super) unsafe fn start(reduction: Reduction, dtype: DType, data: *mut u8, count: usize) {
    unsafe fn fill<T: Copy>(identity: T, _: impl Fn(T, T) -> T, data: *mut u8, count: usize) {
        // SAFETY: the caller's promise.
        (0..count).for_each(|index| unsafe { data.cast::<T>().add(index).write(identity) });
    }
    // SAFETY: the caller's promise.
    unsafe { by_reduction!(reduction, dtype, fill(data, count)) }
}

/// Folds the `count` values of `tile` into elements `start..start + count` of `running`.
///
/// # Safety
/// Both are valid, aligned and apart, and no other thread uses those running values.
pub(super) unsafe fn fold(
    reduction: Reduction,
    running: &Strided,
    start: usize,
    count: usize,
    tile: *const u8,
) {
    if let (Some(0), Some(&row)) = (running.strides.last(), running.shape.last())
        && totals::suits(reduction, running.dtype, running.dtype, row)
    {
        // SAFETY: the caller's promise.
        return unsafe { totals::fold(reduction, running, start, count, (tile, running.dtype)) };
    }
    with_vectors(
        // SAFETY: the caller's promise.
        #[inline(always)]
        || unsafe { by_reduction!(reduction, running.dtype, fold_tile(running, start, count, tile)) },
    )
}

/// A NaN on either side is the result.
#[inline(always)]
pub(super) fn least<T: PartialOrd>(a: T, b: T) -> T {
    if (a < b) | a.partial_cmp(&a).is_none() { a } else { b }
}

#[inline(always)]
pub(super) fn greatest<T: PartialOrd>(a: T, b: T) -> T {
    if (a > b) | a.partial_cmp(&a).is_none() { a } else { b }
}

#[inline(always)]
unsafe fn fold_tile<T: Copy>(
    identity: T,
    combine: impl Fn(T, T) -> T,
    running: &Strided,
    start: usize,
    count: usize,
    tile: *const u8,
) {
    let (data, size) = (running.data.cast::<T>(), size_of::<T>() as isize);
    // SAFETY: the promise made to `fold`.
    unsafe {
        let values = slice::from_raw_parts(tile.cast::<T>(), count);
        if let (&[_, width @ ..=SHORT_ROW], &[row_stride, stride]) = (running.shape, running.strides)
            && start.is_multiple_of(width)
            && count.is_multiple_of(width)
        {
            if (row_stride, stride) == (size, 0) {
                let totals = slice::from_raw_parts_mut(data.add(start / width), count / width);
                return match width {
                    2 => fold_rows_of::<T, 2>(&combine, totals, values),
                    3 => fold_rows_of::<T, 3>(&combine, totals, values),
                    4 => fold_rows_of::<T, 4>(&combine, totals, values),
                    8 => fold_rows_of::<T, 8>(&combine, totals, values),
                    _ => fold_each_row(&combine, totals, values, width),
                };
            }
            if (row_stride, stride) == (0, size) {
                return fold_each_column(identity, &combine, slice::from_raw_parts_mut(data, width), values);
            }
        }
        running.for_each_run(
            start,
            count,
            #[inline(always)]
            |run, stride, done, length| {
                let (run, values) = (run.cast::<T>(), &values[done..done + length]);
                if stride == 0 {
                    *run = combine(*run, total(identity, &combine, values));
                } else if stride == size {
                    fold_pairs(&combine, slice::from_raw_parts_mut(run, length), values);
                } else {
                    for (index, &value) in values.iter().enumerate() {
                        let target = run.byte_offset(index as isize * stride);
                        *target = combine(*target, value);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn fold_pairs<T: Copy>(combine: &impl Fn(T, T) -> T, running: &mut [T], values: &[impl Copy + Into<T>]) {
    for (target, &value) in running.iter_mut().zip(values) {
        *target = combine(*target, value.into());
    }
}

/// Rows no longer than this are folded several at once, since one alone does not fill the lanes twice.
pub(super) const SHORT_ROW: usize = 2 * LANES - 1;

/// Folds each row of `values` into its total, from left to right.
#[inline(always)]
fn fold_each_row<T: Copy>(combine: &impl Fn(T, T) -> T, totals: &mut [T], values: &[T], width: usize) {
    let (fours, rest) = totals.as_chunks_mut::<4>();
    let (in_fours, in_rest) = values.split_at(4 * fours.len() * width);
    for (totals, values) in fours.iter_mut().zip(in_fours.chunks_exact(4 * width)) {
        let [mut w, mut x, mut y, mut z] = *totals;
        let row = |index: usize| &values[index * width..][..width];
        for (((&a, &b), &c), &d) in row(0).iter().zip(row(1)).zip(row(2)).zip(row(3)) {
            [w, x, y, z] = [combine(w, a), combine(x, b), combine(y, c), combine(z, d)];
        }
        *totals = [w, x, y, z];
    }
    for (total, row) in rest.iter_mut().zip(in_rest.chunks_exact(width)) {
        *total = row.iter().fold(*total, |total, &value| combine(total, value));
    }
}

/// [`fold_each_row`] at a common width, where the compiler puts a row in each lane.
#[inline(always)]
fn fold_rows_of<T: Copy, const WIDTH: usize>(combine: &impl Fn(T, T) -> T, totals: &mut [T], values: &[T]) {
    for (total, row) in totals.iter_mut().zip(values.as_chunks::<WIDTH>().0) {
        *total = row.iter().fold(*total, |total, &value| combine(total, value));
    }
}

/// Folds all the rows of `values` into one.
#[inline(always)]
fn fold_each_column<T: Copy>(identity: T, combine: &impl Fn(T, T) -> T, totals: &mut [T], values: &[T]) {
    let mut lanes = [identity; 4 * LANES];
    let lanes = &mut lanes[..(4 * LANES / totals.len() * totals.len()).min(values.len())];
    for rows in values.chunks(lanes.len()) {
        fold_pairs(combine, lanes, rows);
    }
    for row in lanes.chunks(totals.len()) {
        fold_pairs(combine, totals, row);
    }
}

/// Independent running values, which vectorise and shorten the chain of roundings.
const LANES: usize = 16;

#[inline(always)]
pub(super) fn total<T: Copy, V: Copy + Into<T>>(
    identity: T,
    combine: &impl Fn(T, T) -> T,
    values: &[V],
) -> T {
    // Bools can be taken in any order, so the compiler fills whole vectors with them.
    let (blocks, rest) = if size_of::<T>() == 1 { (&[][..], values) } else { values.as_chunks::<LANES>() };
    let rest = rest.iter().fold(identity, |total, &value| combine(total, value.into()));
    let Some((first, blocks)) = blocks.split_first() else { return rest };
    let mut lanes: [T; LANES] = std::array::from_fn(|lane| first[lane].into());
    for block in blocks {
        fold_pairs(combine, &mut lanes, block);
    }
    for half in [8, 4, 2, 1] {
        let (low, high) = lanes.split_at_mut(half);
        fold_pairs(combine, low, &*high);
    }
    combine(rest, lanes[0])
}
