//! Folding tiles into the running values of a reduction, in an order that depends only on the loop's shape.

use std::slice;

use stegun_graph::Reduction;
use stegun_ops::{DType, Strided};

/// Expands the body with the identity and the combining function of a reduction.
macro_rules! by_reduction {
    ($reduction:expr, $dtype:expr, $function:ident($($argument:expr),*)) => {
        match ($reduction, $dtype) {
            (Reduction::Sum, DType::F64) => $function(0.0, |a: f64, b| a + b, $($argument),*),
            (Reduction::Min, DType::F64) => {
                $function(f64::INFINITY, |a: f64, b| if (a < b) | a.is_nan() { a } else { b }, $($argument),*)
            }
            (Reduction::Max, DType::F64) => {
                $function(f64::NEG_INFINITY, |a: f64, b| if (a > b) | a.is_nan() { a } else { b }, $($argument),*)
            }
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
    // SAFETY: the caller's promise.
    unsafe { by_reduction!(reduction, running.dtype, fold_runs(running, start, count, tile)) }
}

unsafe fn fold_runs<T: Copy>(
    identity: T,
    combine: impl Fn(T, T) -> T,
    running: &Strided,
    start: usize,
    count: usize,
    tile: *const u8,
) {
    // SAFETY: the promise made to `fold`.
    running.for_each_run(start, count, |run, stride, done, length| unsafe {
        let (run, values) = (run.cast::<T>(), slice::from_raw_parts(tile.cast::<T>().add(done), length));
        if stride == 0 {
            *run = combine(*run, total(identity, &combine, values));
        } else if stride == size_of::<T>() as isize {
            let pairs = slice::from_raw_parts_mut(run, length).iter_mut().zip(values);
            pairs.for_each(|(target, &value)| *target = combine(*target, value));
        } else {
            for (index, &value) in values.iter().enumerate() {
                let target = run.byte_offset(index as isize * stride);
                *target = combine(*target, value);
            }
        }
    });
}

/// Independent running values, which vectorise and shorten the chain of roundings.
const LANES: usize = 16;

#[inline(always)]
fn total<T: Copy>(identity: T, combine: &impl Fn(T, T) -> T, values: &[T]) -> T {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let rest = rest.iter().fold(identity, |total, &value| combine(total, value));
    let Some((&(mut lanes), blocks)) = blocks.split_first() else { return rest };
    for block in blocks {
        lanes = std::array::from_fn(|lane| combine(lanes[lane], block[lane]));
    }
    for half in [8, 4, 2, 1] {
        (0..half).for_each(|lane| lanes[lane] = combine(lanes[lane], lanes[lane + half]));
    }
    combine(rest, lanes[0])
}
