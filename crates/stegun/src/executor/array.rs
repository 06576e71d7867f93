//! A buffer as one loop sees it.

use stegun_graph::plan::{Access, Plan, Stage};
use stegun_graph::{Shape, Strides};
use stegun_ops::{BLOCK, DType, Operand, Strided, pad};

use super::Memory;
use super::indexed::Table;

/// A longer row would take too much of the cache, and few of its tiles cross its end.
const MAX_UNROLLED_ROW: usize = 4096;

/// The elements of a loop that are in the registers.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub start: usize,
    pub count: usize,
    /// Whether the elements that fill its last block are the same thread's, and still to be computed.
    pub has_room: bool,
}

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
    /// The elements of the whole buffer.
    buffer_len: usize,
    unrolled: Option<Memory>,
}

impl Array {
    pub(super) fn new(plan: &Plan, stage: &Stage, buffer: *mut u8, access: &Access) -> Array {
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
        let data = buffer.wrapping_offset(access.layout.offset);
        let dtype = plan.buffers[access.buffer].value_type.dtype;
        let (size, is_flat) = (dtype.size(), strides[..] == [dtype.size() as isize]);
        let buffer_len = plan.buffers[access.buffer].value_type.size();
        Array { data, dtype, shape, strides, size, is_flat, buffer_len, unrolled: None }
    }

    /// The whole buffer, which starts at `data`, for an access by positions.
    pub(super) fn table(&self, data: *mut u8) -> Table {
        Table { data, dtype: self.dtype, len: self.buffer_len }
    }

    #[inline]
    pub(super) fn at(&self, data: *mut u8) -> Strided<'_> {
        Strided { data, dtype: self.dtype, shape: &self.shape, strides: &self.strides }
    }

    /// If the array is one element or one short row that the loop repeats, lays out enough repeats for any tile to be
    /// read in place.
    ///
    /// # Safety
    /// The array is readable.
    pub(super) unsafe fn unroll(&mut self, tile: usize) {
        let len = match (&self.shape[..], &self.strides[..]) {
            // A gather may have an empty table.
            _ if self.buffer_len == 0 => return,
            (_, [0]) => BLOCK,
            (&[_, width @ ..=MAX_UNROLLED_ROW], [0, _]) => (width + tile).next_multiple_of(BLOCK),
            _ => return,
        };
        if 2 * len <= self.shape.iter().product()
            && let Ok(mut memory) = Memory::new(len * self.size)
        {
            // SAFETY: the array has `len` elements, and the memory has room for them.
            unsafe { self.at(self.data).load(0, len, self.dtype, memory.data()) };
            self.unrolled = Some(memory);
        }
    }

    /// The size of an element, if the loop goes through them one after another.
    pub(super) fn flat_size(&self) -> Option<usize> {
        self.is_flat.then_some(self.size)
    }

    /// Whether a tile that ends with its row is cheaper to read or write than one that crosses into the next.
    pub(super) fn has_rows(&self) -> bool {
        self.shape.len() > 1 && self.unrolled.is_none()
    }

    /// The address of a tile, if its elements are adjacent and can be taken in whole blocks.
    #[inline]
    pub(super) fn in_place(&self, tile: &Tile) -> Option<*mut u8> {
        if self.is_flat {
            return tile.has_room.then(|| self.data.wrapping_add(tile.start * self.size));
        }
        self.at(self.data).in_place(tile.start, tile.count, self.dtype)
    }

    /// # Safety
    /// As for [`Strided::read`], and `register` has a cache line to spare.
    #[inline]
    pub(super) unsafe fn read(&self, tile: &Tile, register: *mut u8) -> Operand {
        let Tile { start, count, .. } = *tile;
        if let Some(rows) = &self.unrolled {
            let first = self.shape.get(1).map(|width| start % width * self.size);
            return Operand {
                data: rows.as_ptr().wrapping_add(first.unwrap_or(0)),
                uniform: first.is_none(),
            };
        }
        if self.is_flat && tile.has_room {
            return Operand { data: self.data.wrapping_add(start * self.size), uniform: false };
        }
        // SAFETY: the caller's promise.
        unsafe {
            if let (&[.., _, width], &[.., 0]) = (&self.shape[..], &self.strides[..]) {
                let (row, is_uniform) = (start / width, start % width + count <= width);
                let (rows, copies) = if is_uniform { (1, BLOCK) } else { (count / width, width) };
                let column = |step: isize| (self.data.offset(row as isize * step).cast_const(), step);
                let has_whole_rows = is_uniform || (row * width, rows * width) == (start, count);
                match (&self.strides[..], self.size) {
                    (&[step, _], 4) if has_whole_rows => repeat::<u32>(column(step), rows, copies, register),
                    (&[step, _], 8) if has_whole_rows => repeat::<u64>(column(step), rows, copies, register),
                    _ => self.at(self.data).load(
                        start,
                        if is_uniform { 1 } else { count },
                        self.dtype,
                        register,
                    ),
                }
                if !is_uniform {
                    pad(self.dtype, register, count);
                }
                return Operand { data: register, uniform: is_uniform };
            }
            self.at(self.data).read(start, count, self.dtype, register)
        }
    }
}

/// Writes `copies` of each of the first `rows` elements of a column, given by its address and stride.
///
/// # Safety
/// The column is readable, and `tile` has room for three more elements than that.
#[inline(always)]
unsafe fn repeat<T: Copy>((column, step): (*const u8, isize), rows: usize, copies: usize, tile: *mut u8) {
    for row in 0..rows {
        // SAFETY: the caller's promise. What spills into the next row is written over.
        unsafe {
            let four = [column.offset(row as isize * step).cast::<T>().read_unaligned(); 4];
            let first = tile.cast::<T>().add(row * copies).cast::<[T; 4]>();
            first.write(four);
            (1..copies.div_ceil(4)).for_each(|index| first.add(index).write(four));
        }
    }
}
