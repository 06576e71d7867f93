//! Moving a range of a strided array to and from the contiguous tiles that kernels take.

use core::mem::MaybeUninit;

use crate::cast::convert;
use crate::{BLOCK, DType, MAX_PARAMS, Operand};

/// Scratch space for whole blocks. A microcontroller's stack gets the least that holds any one block.
pub(crate) struct Tile(MaybeUninit<[CacheLine; Tile::BYTES / 64]>);

#[repr(align(64))]
struct CacheLine(#[allow(dead_code)] [u8; 64]);

impl Tile {
    pub(crate) const BYTES: usize = if cfg!(target_os = "none") { 256 } else { 2048 };

    #[inline(always)]
    pub(crate) const fn new() -> Tile {
        Tile(MaybeUninit::uninit())
    }

    /// How many elements a tile holds, whichever of these dtypes they have.
    #[inline(always)]
    pub(crate) fn capacity(operands: [DType; MAX_PARAMS], result: DType) -> usize {
        let widest = operands.iter().fold(result.size(), |widest, dtype| widest.max(dtype.size()));
        Tile::BYTES >> widest.trailing_zeros()
    }

    pub(crate) fn data(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// Expands the body with `T` as a plain type of this many bytes.
macro_rules! by_size {
    ($size:expr, $body:expr) => {
        by_size!($size, $body, 1: u8, 2: u16, 4: u32, 8: u64, _: u128)
    };
    ($size:expr, $body:expr, $($bytes:tt: $type:ty),+) => {
        match $size {
            $($bytes => {
                type T = $type;
                $body
            })+
        }
    };
}

/// Copies `count` elements of `size` bytes. Strides are in bytes.
#[inline]
unsafe fn copy(
    size: usize,
    from: *const u8,
    from_stride: isize,
    to: *mut u8,
    to_stride: isize,
    count: usize,
) {
    // SAFETY: the caller's promise that both runs are valid and apart.
    unsafe {
        by_size!(size, {
            if from_stride == 0 && to_stride == size as isize {
                let value = from.cast::<T>().read_unaligned();
                (0..count).for_each(|index| to.cast::<T>().add(index).write_unaligned(value));
            } else if count > BLOCK && from_stride == size as isize && to_stride == from_stride {
                from.copy_to_nonoverlapping(to, count * size);
            } else {
                for index in 0..count as isize {
                    let value = from.offset(index * from_stride).cast::<T>().read_unaligned();
                    to.offset(index * to_stride).cast::<T>().write_unaligned(value);
                }
            }
        })
    }
}

/// Fills the last block of a tile with copies of its last element, which keeps padding off a formula's slow paths.
///
/// # Safety
/// `tile` holds `count` elements of `dtype`, and has room for whole blocks.
#[inline]
pub unsafe fn pad(dtype: DType, tile: *mut u8, count: usize) {
    let (size, missing) = (dtype.size(), count.next_multiple_of(BLOCK) - count);
    if missing > 0 {
        // SAFETY: the caller's promise. `count` is not 0 here.
        unsafe { copy(size, tile.add((count - 1) * size), 0, tile.add(count * size), size as isize, missing) }
    }
}

/// An array in memory that someone else owns, seen as a sequence in row-major order.
///
/// Any rank works, but merging axes first makes rows longer and so faster.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a> {
    /// The element at index zero. It need not be aligned.
    pub data: *mut u8,
    /// The type of the elements.
    pub dtype: DType,
    /// The length of each axis.
    pub shape: &'a [usize],
    /// The step along each axis in bytes: 0 where it is broadcast.
    pub strides: &'a [isize],
}

// SAFETY: only unsafe methods follow the pointer, and their callers answer for races.
unsafe impl Send for Strided<'_> {}
// SAFETY: as above.
unsafe impl Sync for Strided<'_> {}

impl Strided<'_> {
    /// Whether one value serves every position.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.strides.iter().all(|&stride| stride == 0)
    }

    /// The address of elements `start..start + count`, if a kernel can use them in place: they have this
    /// dtype, are adjacent, and make whole blocks.
    #[inline]
    pub fn in_place(&self, start: usize, count: usize, dtype: DType) -> Option<*mut u8> {
        let adjacent = dtype == self.dtype && self.strides.last() == Some(&(dtype.size() as isize));
        if !adjacent || !count.is_multiple_of(BLOCK) {
            return None;
        }
        let (data, available) = self.locate(start);
        (count <= available).then_some(data)
    }

    /// Elements `start..start + count` as a kernel's operand of `dtype`: in place if possible, otherwise cast
    /// and padded into `tile`.
    ///
    /// # Safety
    /// The range is not empty and lies within the array, which is readable. `tile` has room for `count`
    /// elements of `dtype`, rounded up to whole blocks.
    #[inline]
    pub unsafe fn read(&self, start: usize, count: usize, dtype: DType, tile: *mut u8) -> Operand {
        if let Some(data) = self.in_place(start, count, dtype) {
            return Operand { data, uniform: false };
        }
        let uniform = self.is_uniform();
        // SAFETY: the caller's promise.
        unsafe { self.load(start, if uniform { 1 } else { count }, dtype, tile) };
        Operand { data: tile, uniform }
    }

    /// Casts elements `start..start + count` into `tile`, and pads it to whole blocks.
    ///
    /// # Safety
    /// As for [`Strided::read`].
    pub unsafe fn load(&self, start: usize, count: usize, dtype: DType, tile: *mut u8) {
        // SAFETY: the caller's promise. Each piece fits the scratch tile.
        unsafe {
            if dtype == self.dtype {
                return self.gather(start, count, tile);
            }
            let mut scratch = Tile::new();
            for (done, piece) in self.pieces(count) {
                let data = self.in_place(start + done, piece, self.dtype).unwrap_or_else(|| {
                    self.gather(start + done, piece, scratch.data());
                    scratch.data()
                });
                let (input, out) = (Operand { data, uniform: false }, tile.add(done * dtype.size()));
                convert(self.dtype, dtype, input, out, piece.div_ceil(BLOCK));
            }
        }
    }

    /// Casts the first `count` elements of `tile` into elements `start..start + count`.
    ///
    /// # Safety
    /// The range lies within the array, which is writable. `tile` holds whole blocks of `dtype`, apart from it.
    pub unsafe fn store(&self, start: usize, count: usize, dtype: DType, tile: *const u8) {
        // SAFETY: the caller's promise. Each piece fits the scratch tile.
        unsafe {
            if dtype == self.dtype {
                return self.scatter(start, count, tile);
            }
            let mut scratch = Tile::new();
            for (done, piece) in self.pieces(count) {
                let input = Operand { data: tile.add(done * dtype.size()), uniform: false };
                let target = self.in_place(start + done, piece, self.dtype);
                convert(dtype, self.dtype, input, target.unwrap_or(scratch.data()), piece.div_ceil(BLOCK));
                if target.is_none() {
                    self.scatter(start + done, piece, scratch.data());
                }
            }
        }
    }

    /// Offsets and lengths that split `count` elements into scratch tiles.
    fn pieces(&self, count: usize) -> impl Iterator<Item = (usize, usize)> {
        let most = Tile::BYTES / self.dtype.size();
        (0..count).step_by(most).map(move |done| (done, most.min(count - done)))
    }

    unsafe fn gather(&self, start: usize, count: usize, tile: *mut u8) {
        let size = self.dtype.size();
        // SAFETY: the caller's promise.
        unsafe {
            self.for_each_run(start, count, |run, stride, done, length| {
                copy(size, run, stride, tile.add(done * size), size as isize, length)
            });
            pad(self.dtype, tile, count);
        }
    }

    unsafe fn scatter(&self, start: usize, count: usize, tile: *const u8) {
        let size = self.dtype.size();
        // SAFETY: the caller's promise.
        self.for_each_run(start, count, |run, stride, done, length| unsafe {
            copy(size, tile.add(done * size), size as isize, run, stride, length)
        });
    }

    /// Visits each part of a row in the range, with its address, stride, offset in the range and length.
    #[inline(always)]
    pub fn for_each_run(
        &self,
        start: usize,
        count: usize,
        mut visit: impl FnMut(*mut u8, isize, usize, usize),
    ) {
        let stride = self.strides.last().copied().unwrap_or(0);
        let (rows, width, row_stride) = match (self.shape, self.strides) {
            (&[.., rows, width], &[.., row_stride, _]) => (rows.max(1), width.max(1), row_stride),
            _ => return visit(self.locate(start).0, stride, 0, count),
        };
        let mut done = 0;
        while done < count {
            // Short rows would be dominated by the divisions of `locate`, so step through the last two axes.
            let (mut run, mut available) = self.locate(start + done);
            for _ in (start + done) / width % rows..rows {
                let length = available.min(count - done);
                visit(run, stride, done, length);
                done += length;
                if done == count {
                    return;
                }
                let back = ((width - available) as isize).wrapping_mul(stride);
                (run, available) = (run.wrapping_offset(row_stride.wrapping_sub(back)), width);
            }
        }
    }

    /// The address of an element, and how many are left in its row, itself included.
    #[inline]
    fn locate(&self, index: usize) -> (*mut u8, usize) {
        let mut axes = self.shape.iter().zip(self.strides);
        let Some((&outer_length, &outer_stride)) = axes.next() else { return (self.data, 1) };
        let (mut data, mut rest, mut available) = (self.data, index, None);
        for (&length, &stride) in axes.rev() {
            let position = rest % length.max(1);
            rest /= length.max(1);
            available.get_or_insert(length - position);
            data = data.wrapping_offset((position as isize).wrapping_mul(stride));
        }
        let data = data.wrapping_offset((rest as isize).wrapping_mul(outer_stride));
        (data, available.unwrap_or(outer_length.saturating_sub(rest)))
    }
}
