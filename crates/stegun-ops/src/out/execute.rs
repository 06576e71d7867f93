//! The last step of an out kernel: arranging checked tensors in long rows, and running the op.

use core::{array, slice};

use super::tensor::Extent;
use super::{MAX_RANK, Splitter, Tensor};
use crate::{Call, MAX_PARAMS, Strided};

/// # Safety
/// As for [`Call::run`], once the inputs are broadcast to `out`, which is not empty.
#[inline]
pub(super) unsafe fn run(
    call: &Call,
    inputs: &[(Tensor, Extent)],
    out: (&Tensor, &Extent),
    splitter: Option<Splitter>,
) {
    let count = out.1.count;
    let is_flat = |extent: &Extent| extent.count == 1 || (extent.contiguous && extent.count == count);
    let (axes, steps);
    let (shape, strides): (&[usize], [&[isize]; MAX_PARAMS + 1]) =
        if is_flat(out.1) && inputs.iter().all(|(_, extent)| is_flat(extent)) {
            steps = array::from_fn::<_, { MAX_PARAMS + 1 }, _>(|slot| match inputs.get(slot) {
                Some((_, extent)) if extent.count == 1 => 0,
                Some((tensor, _)) => tensor.dtype.size() as isize,
                None => out.0.dtype.size() as isize,
            });
            (slice::from_ref(&count), steps.each_ref().map(slice::from_ref))
        } else {
            axes = Axes::merged(inputs, out.0);
            let rank = axes.rank.min(MAX_RANK);
            (&axes.shape[..rank], axes.strides.each_ref().map(|strides| &strides[..rank]))
        };
    let arrays: [_; MAX_PARAMS + 1] = array::from_fn(|slot| {
        let tensor = inputs.get(slot).map_or(out.0, |(tensor, _)| tensor);
        Strided { data: tensor.data.cast_mut(), dtype: tensor.dtype, shape, strides: strides[slot] }
    });
    let (inputs, out) = (&arrays[..inputs.len().min(MAX_PARAMS)], &arrays[MAX_PARAMS]);
    // SAFETY: the caller's promise. A splitter's ranges are disjoint.
    let work = |range| unsafe { call.run(inputs, out, range) };
    match splitter {
        Some(split) => split(count, &work),
        None => work(0..count),
    }
}

/// A shape, and the strides of each input. The slots after the inputs hold those of the output.
#[derive(Default)]
struct Axes {
    rank: usize,
    shape: [usize; MAX_RANK],
    strides: [[isize; MAX_RANK]; MAX_PARAMS + 1],
}

impl Axes {
    /// The axes in the output's memory order, with neighbours joined wherever every tensor allows.
    fn merged(inputs: &[(Tensor, Extent)], out: &Tensor) -> Axes {
        let mut pending = [(1, [0; MAX_PARAMS + 1]); MAX_RANK];
        pending.iter_mut().zip(out.axes()).for_each(|(axis, (length, _))| axis.0 = length);
        for slot in 0..=MAX_PARAMS {
            let tensor = inputs.get(slot).map_or(out, |(tensor, _)| tensor);
            pending.iter_mut().zip(tensor.axes()).for_each(|(axis, (_, stride))| axis.1[slot] = stride);
        }
        let mut axes = Axes::default();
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
