//! A buffer as one loop sees it.

use stegun_graph::plan::{Access, Plan, Stage};
use stegun_graph::{Shape, Strides};
use stegun_ops::{BLOCK, DType, Operand, Strided};

/// An access with its own axes merged, which can go further than the whole loop's.
pub(super) struct Array {
    pub data: *mut u8,
    dtype: DType,
    shape: Shape,
    strides: Strides,
    /// Bytes an element.
    size: usize,
    /// Whether the loop goes through it one element after another.
    is_flat: bool,
}

impl Array {
    pub(super) fn new(plan: &Plan, stage: &Stage, data: &[*mut u8], access: &Access) -> Array {
        let (mut shape, mut strides) = (Shape::new(), Strides::new());
        for (&extent, &stride) in stage.shape.iter().zip(&access.layout.strides) {
            match (shape.last_mut(), strides.last_mut()) {
                (Some(outer), Some(step)) if Some(*step) == stride.checked_mul(extent as isize) => {
                    (*outer, *step) = (*outer * extent, stride);
                }
                _ => {
                    shape.push(extent);
                    strides.push(stride);
                }
            }
        }
        let data = data[access.buffer].wrapping_offset(access.layout.offset);
        let dtype = plan.buffers[access.buffer].expr.dtype();
        let (size, is_flat) = (dtype.size(), strides[..] == [dtype.size() as isize]);
        Array { data, dtype, shape, strides, size, is_flat }
    }

    #[inline]
    pub(super) fn at(&self, data: *mut u8) -> Strided<'_> {
        Strided { data, dtype: self.dtype, shape: &self.shape, strides: &self.strides }
    }

    /// The address of a range, if its elements are adjacent and make whole blocks.
    #[inline]
    pub(super) fn in_place(&self, start: usize, count: usize) -> Option<*mut u8> {
        if self.is_flat {
            return count.is_multiple_of(BLOCK).then(|| self.data.wrapping_add(start * self.size));
        }
        self.at(self.data).in_place(start, count, self.dtype)
    }

    /// # Safety
    /// As for [`Strided::read`].
    #[inline]
    pub(super) unsafe fn read(&self, start: usize, count: usize, register: *mut u8) -> Operand {
        if let Some(data) = self.in_place(start, count) {
            return Operand { data, uniform: false };
        }
        // SAFETY: the caller's promise.
        unsafe {
            if let (&[.., _, width], &[.., 0]) = (&self.shape[..], &self.strides[..])
                && start % width + count <= width
            {
                self.at(self.data).load(start, 1, self.dtype, register);
                return Operand { data: register, uniform: true };
            }
            self.at(self.data).read(start, count, self.dtype, register)
        }
    }
}
