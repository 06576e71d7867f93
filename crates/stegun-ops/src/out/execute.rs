//! The last step of an out kernel: arranging checked tensors in long rows, and running the op.

use core::ops::Range;
use core::{array, slice};

use super::checks::Checked;
use super::{MAX_RANK, Splitter};
use crate::{MAX_PARAMS, Strided};

/// Has `work` cover the outputs, which are not empty. The inputs come first, and the outputs from slot `MAX_PARAMS`.
/// A slot that is not needed repeats the first output.
#[inline]
pub(super) fn run<const SLOTS: usize>(
    slots: [&Checked; SLOTS],
    splitter: Option<Splitter>,
    work: impl Fn(&[Strided; SLOTS], Range<usize>) + Sync,
) {
    let count = slots[MAX_PARAMS].extent.count;
    let is_flat = |&&Checked { extent, .. }: &&Checked| {
        extent.count == 1 || (extent.contiguous && extent.count == count)
    };
    let (axes, steps);
    let (shape, strides): (&[usize], [&[isize]; SLOTS]) = if slots.iter().all(is_flat) {
        steps = slots.map(|slot| if slot.extent.count == 1 { 0 } else { slot.tensor.dtype.size() as isize });
        (slice::from_ref(&count), steps.each_ref().map(slice::from_ref))
    } else {
        axes = Axes::merged(slots);
        let rank = axes.rank.min(MAX_RANK);
        (&axes.shape[..rank], axes.strides.each_ref().map(|strides| &strides[..rank]))
    };
    let arrays = array::from_fn(|slot| {
        let tensor = &slots[slot].tensor;
        Strided { data: tensor.data.cast_mut(), dtype: tensor.dtype, shape, strides: strides[slot] }
    });
    let work = |range| work(&arrays, range);
    match splitter {
        Some(split) => split(count, &work),
        None => work(0..count),
    }
}

/// A shape, and the strides of each slot.
struct Axes<const SLOTS: usize> {
    rank: usize,
    shape: [usize; MAX_RANK],
    strides: [[isize; MAX_RANK]; SLOTS],
}

impl<const SLOTS: usize> Axes<SLOTS> {
    /// The axes in the first output's memory order, with neighbours joined wherever every tensor allows.
    fn merged(slots: [&Checked; SLOTS]) -> Self {
        let mut pending = [(1, [0; SLOTS]); MAX_RANK];
        pending
            .iter_mut()
            .zip(slots[MAX_PARAMS].tensor.axes())
            .for_each(|(axis, (length, _))| axis.0 = length);
        for (slot, Checked { tensor, .. }) in slots.into_iter().enumerate() {
            pending.iter_mut().zip(tensor.axes()).for_each(|(axis, (_, stride))| axis.1[slot] = stride);
        }
        let mut axes = Axes { rank: 0, shape: [0; MAX_RANK], strides: [[0; MAX_RANK]; SLOTS] };
        while let Some(outermost) =
            pending.iter_mut().filter(|axis| axis.0 > 1).max_by_key(|axis| axis.1[MAX_PARAMS].unsigned_abs())
        {
            let (length, strides) = (core::mem::replace(&mut outermost.0, 1), outermost.1);
            let previous = axes.rank.wrapping_sub(1) % MAX_RANK;
            let continues = |(outer, inner): (&[isize; MAX_RANK], isize)| {
                inner.checked_mul(length as isize) == Some(outer[previous])
            };
            let (axis, outer_length) = if axes.rank > 0 && axes.strides.iter().zip(strides).all(continues) {
                (previous, axes.shape[previous])
            } else {
                axes.rank += 1;
                ((axes.rank - 1) % MAX_RANK, 1)
            };
            axes.shape[axis] = outer_length * length;
            axes.strides.iter_mut().zip(strides).for_each(|(merged, stride)| merged[axis] = stride);
        }
        axes
    }
}
