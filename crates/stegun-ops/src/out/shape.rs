//! Shapes that live on the stack.

use core::fmt;

use super::Problem;

/// The most axes that a tensor has.
pub const MAX_RANK: usize = 16;

/// The length of each axis. It dereferences to a slice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// Right-aligned as broadcasting is, with 1 in the unused axes.
    lengths: [usize; MAX_RANK],
    rank: u8,
}

impl Shape {
    pub(super) const SCALAR: Shape = Shape { lengths: [1; MAX_RANK], rank: 0 };

    /// The last [`MAX_RANK`] of these lengths.
    #[inline]
    pub(super) fn truncated(lengths: &[usize]) -> Shape {
        let mut shape = Shape { rank: lengths.len().min(MAX_RANK) as u8, ..Shape::SCALAR };
        // A loop of fixed length unrolls, and then a result is built in its place and not copied there.
        for axis in 0..MAX_RANK {
            shape.lengths[axis] = *lengths.get((lengths.len() + axis).wrapping_sub(MAX_RANK)).unwrap_or(&1);
        }
        shape
    }

    #[inline]
    pub(super) fn broadcast(&mut self, other: &[usize]) -> Result<(), Problem> {
        if other.len() > MAX_RANK {
            return Err(Problem::Rank(other.len()));
        }
        if self.lengths.iter().rev().zip(other.iter().rev()).any(|(&a, &b)| a != b && a != 1 && b != 1) {
            return Err(Problem::Broadcast { shape: Shape::truncated(other), others: *self });
        }
        for (own, &length) in self.lengths.iter_mut().rev().zip(other.iter().rev()) {
            if length != 1 {
                *own = length;
            }
        }
        self.rank = self.rank.max(other.len() as u8);
        Ok(())
    }
}

/// The number of elements, unless it overflows.
#[inline]
pub(super) fn count(lengths: &[usize]) -> Result<usize, Problem> {
    match lengths.iter().try_fold(1usize, |count, &length| count.checked_mul(length)) {
        Some(count) if count <= isize::MAX as usize => Ok(count),
        _ if lengths.contains(&0) => Ok(0),
        _ => Err(Problem::TooLarge(Shape::truncated(lengths))),
    }
}

impl core::ops::Deref for Shape {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.lengths[MAX_RANK.saturating_sub(self.rank.into())..]
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
