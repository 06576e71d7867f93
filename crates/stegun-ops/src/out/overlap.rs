//! Whether strided tensors share memory.
//!
//! Sharing a byte is a bounded linear equation in the indices, and a search solves it exactly, so the columns of one
//! matrix count as apart. The problem is hard in general: a layout that outlasts the search counts as overlapping.

use super::checks::Checked;
use super::{MAX_RANK, Tensor};

const SEARCH_STEPS: u32 = 100_000;

/// `stride * index`, for any index up to `last`.
#[derive(Clone, Copy, Default)]
struct Term {
    stride: usize,
    last: usize,
}

/// A sum of terms, largest stride first.
#[derive(Default)]
struct Sum {
    terms: [Term; 2 * MAX_RANK],
    length: usize,
}

impl Sum {
    /// Returns false if the stride was already there, or is 0.
    fn add(&mut self, (length, stride): (usize, isize)) -> bool {
        let mut new = Term { stride: stride.unsigned_abs(), last: length.saturating_sub(1) };
        if new.last == 0 || new.stride == 0 {
            return new.last == 0;
        }
        for term in &mut self.terms {
            if term.stride == new.stride && new.stride != 0 {
                term.last += new.last;
                return false;
            } else if term.stride < new.stride {
                core::mem::swap(term, &mut new);
            }
        }
        self.length += 1;
        true
    }

    fn terms(&mut self) -> &mut [Term] {
        self.terms.get_mut(..self.length).unwrap_or_default()
    }
}

fn greatest(terms: &[Term]) -> usize {
    terms.iter().map(|term| term.stride * term.last).sum()
}

/// Whether the terms can add up to something in `low..=high`.
fn reaches(terms: &[Term], low: usize, high: usize, steps: &mut u32) -> bool {
    let Some((first, rest)) = terms.split_first() else { return low == 0 };
    let divisor = terms.iter().fold(0, |mut a, term| {
        let mut b = term.stride;
        while let Some(remainder) = usize::checked_rem(a, b) {
            (a, b) = (b, remainder);
        }
        a
    });
    if high - high % divisor.max(1) < low {
        return false;
    }
    let stride = first.stride.max(1);
    (low.saturating_sub(greatest(rest)).div_ceil(stride)..=first.last.min(high / stride)).any(|index| {
        *steps = steps.saturating_sub(1);
        *steps == 0 || reaches(rest, low.saturating_sub(index * stride), high - index * stride, steps)
    })
}

/// Whether two indices of a valid, non-empty tensor name one element.
pub(super) fn with_itself(tensor: &Tensor) -> bool {
    let mut sum = Sum::default();
    if !tensor.axes().all(|axis| sum.add(axis)) {
        return true;
    }
    // Let the indices first differ on one axis. On each later one they differ by -last to last, here shifted up.
    let (mut terms, mut steps) = (sum.terms(), SEARCH_STEPS);
    terms.iter_mut().for_each(|term| term.last *= 2);
    while let [first, rest @ ..] = terms {
        first.last = first.last / 2 - 1;
        let target = (greatest(rest) / 2).checked_sub(first.stride);
        if target.is_some_and(|target| reaches(terms, target, target, &mut steps)) {
            return true;
        }
        terms = terms.get_mut(1..).unwrap_or_default();
    }
    false
}

/// Whether a valid input shares memory with a valid, non-empty output without being exactly it.
#[inline]
pub(super) fn in_part(input: &Checked, out: &Checked) -> bool {
    may_meet(input, out) && !is_same(input, out) && meet(input, out)
}

/// Whether a valid tensor shares any memory with a valid, non-empty output.
pub(super) fn at_all(other: &Checked, out: &Checked) -> bool {
    may_meet(other, out) && meet(other, out)
}

#[inline(always)]
fn may_meet(a: &Checked, b: &Checked) -> bool {
    let (a, b) = (a.extent.bytes(), b.extent.bytes());
    a.start < b.end && b.start < a.end
}

fn meet(input: &Checked, out: &Checked) -> bool {
    let mut sum = Sum::default();
    input.tensor.axes().chain(out.tensor.axes()).for_each(|axis| _ = sum.add(axis));
    // Count the input's elements up from its lowest byte, and the output's down from its highest.
    let high = out.extent.bytes().end - 1 - input.extent.bytes().start;
    let low = high.saturating_sub(input.tensor.dtype.size() + out.tensor.dtype.size() - 2);
    reaches(sum.terms(), low, high, &mut { SEARCH_STEPS })
}

fn is_same(input: &Checked, out: &Checked) -> bool {
    let place = |it: &Checked| (it.tensor.data, it.tensor.dtype, it.extent.count);
    place(input) == place(out) && input.tensor.axes().zip(out.tensor.axes()).all(|(a, b)| a == b)
}
