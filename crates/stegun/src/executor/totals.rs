//! Reductions along long rows, which read elements in their own dtype and widen only each row's result.

use std::ops::Add;
use std::slice;

use stegun_graph::Reduction;
use stegun_ops::{DType, Strided};

use super::reduce::{SHORT_ROW, greatest, least, total};
use super::vectors::with_vectors;

/// Whether [`fold`] takes values of one dtype for running values of another, in rows of this length.
pub(super) fn suits(reduction: Reduction, from: DType, to: DType, row: usize) -> bool {
    let (is_narrow, is_sum) = (from.is_integer() && from.size() < 8, reduction == Reduction::Sum);
    row > SHORT_ROW
        && match to {
            DType::F64 => from == DType::F32 || (from == to && !is_sum),
            DType::I64 => is_narrow || (from == DType::Bool && is_sum),
            DType::U64 => is_narrow && is_sum,
            _ => false,
        }
}

/// The least or the greatest of some floats, which are compared as integers: that takes vectors no shuffling of
/// masks, and gives one result in any order.
macro_rules! extreme {
    ($values:expr, $float:ty, $bits:ty, $pick:ident, $start:ident) => {{
        let ordered = |bits: $bits| bits ^ ((bits >> (<$bits>::BITS - 1)) & <$bits>::MAX);
        let (mut found, mut size) = (<$bits>::$start, 0);
        for bits in $values.iter().map(|value| value.to_bits() as $bits) {
            (found, size) = (found.$pick(ordered(bits)), (bits & <$bits>::MAX).max(size));
        }
        if size > <$float>::INFINITY.to_bits() as $bits {
            <$float>::NAN
        } else {
            <$float>::from_bits(ordered(found) as _)
        }
    }};
}

/// As [`super::reduce::fold`] after a cast from `dtype`, with the same bits.
///
/// # Safety
/// As for that. Each row of `running` has one value, and [`suits`] holds.
pub(super) unsafe fn fold(
    reduction: Reduction,
    running: &Strided,
    start: usize,
    count: usize,
    (tile, dtype): (*const u8, DType),
) {
    macro_rules! rows {
        ($narrow:ty => $wide:ty, $combine:expr, |$values:ident| $total:expr) => {
            with_vectors(
                #[inline(always)]
                || {
                    running.for_each_run(
                        start,
                        count,
                        // SAFETY: the caller's promise.
                        #[inline(always)]
                        |run, _, done, length| unsafe {
                            let $values = slice::from_raw_parts(tile.cast::<$narrow>().add(done), length);
                            *run.cast::<$wide>() = $combine(*run.cast::<$wide>(), <$wide>::from($total));
                        },
                    )
                },
            )
        };
    }
    // A tile is too short for its sum to overflow the type that is named for it.
    macro_rules! integers {
        ($own:ty, $sum:ty) => {
            match reduction {
                Sum => rows!($own => i64, i64::wrapping_add, |it| it.iter().map(|&x| x as $sum).sum::<$sum>()),
                Min => rows!($own => i64, i64::min, |it| it.iter().fold(<$own>::MAX, |a, &b| a.min(b))),
                Max => rows!($own => i64, i64::max, |it| it.iter().fold(<$own>::MIN, |a, &b| a.max(b))),
            }
        };
    }
    use Reduction::{Max, Min, Sum};
    match (dtype, reduction) {
        (DType::F32, Sum) => rows!(f32 => f64, f64::add, |it| total(0.0, &f64::add, it)),
        (DType::F32, Min) => rows!(f32 => f64, least, |it| extreme!(it, f32, i32, min, MAX)),
        (DType::F32, Max) => rows!(f32 => f64, greatest, |it| extreme!(it, f32, i32, max, MIN)),
        (DType::F64, Min) => rows!(f64 => f64, least, |it| extreme!(it, f64, i64, min, MAX)),
        (DType::F64, _) => rows!(f64 => f64, greatest, |it| extreme!(it, f64, i64, max, MIN)),
        (DType::Bool, _) => {
            rows!(u8 => i64, i64::add, |it| it.iter().map(|&x| u16::from(x != 0)).sum::<u16>())
        }
        (DType::I8, _) => integers!(i8, i32),
        (DType::U8, _) => integers!(u8, i32),
        (DType::I16, _) => integers!(i16, i32),
        (DType::U16, _) => integers!(u16, i32),
        (DType::I32, _) => integers!(i32, i64),
        _ => integers!(u32, i64),
    }
}
