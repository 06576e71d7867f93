//! Views of the caller's inputs.

use core::marker::PhantomData;
use core::ops::Range;
use core::slice;

use super::shape::count;
use super::{MAX_RANK, Out, Problem, Scalar, Shape};
use crate::{Category, DType, Element, Kind};

/// A borrowed input with a run-time dtype. Its layout is checked by the call that uses it.
#[derive(Clone, Copy, Debug)]
pub struct Tensor<'a> {
    /// The element at index zero.
    pub(super) data: *const u8,
    pub(super) dtype: DType,
    /// `None` for one axis of `length` elements.
    pub(super) shape: Option<&'a [usize]>,
    /// In elements. `None` for row-major order.
    pub(super) strides: Option<&'a [isize]>,
    /// How many elements the memory holds in all, and how many of them lie before `data`.
    pub(super) length: usize,
    pub(super) offset: usize,
    pub(super) borrow: PhantomData<&'a [u8]>,
}

/// What checking a tensor's layout found.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub count: usize,
    pub contiguous: bool,
    /// The addresses of its lowest byte, and of the byte after its highest.
    low: usize,
    high: usize,
}

impl Extent {
    pub const EMPTY: Extent = Extent { count: 0, contiguous: true, low: 0, high: 0 };

    pub fn bytes(&self) -> Range<usize> {
        self.low..self.high
    }
}

impl<'a> Tensor<'a> {
    pub(super) const NONE: Tensor<'static> = Tensor::over(core::ptr::null(), DType::Bool, 0);

    /// The first elements of `data`, in row-major order.
    #[inline]
    pub fn new<T: Element>(data: &'a [T], shape: &'a [usize]) -> Tensor<'a> {
        Tensor { shape: Some(shape), ..data.into() }
    }

    /// A view whose element at index zero is `data[offset]`. Strides count elements, and may be 0 or negative.
    #[inline]
    pub fn strided<T: Element>(
        data: &'a [T],
        offset: usize,
        shape: &'a [usize],
        strides: &'a [isize],
    ) -> Tensor<'a> {
        Tensor::from(data).laid_out(offset, shape, strides)
    }

    /// A view of foreign memory. Strides count elements, and `None` means row-major order.
    ///
    /// # Safety
    /// Every element that the shape and strides reach from `data` is readable for `'a`, and nothing but the call's
    /// own `out` writes it. It need not be aligned.
    #[inline]
    pub unsafe fn from_raw(
        data: *const u8,
        dtype: DType,
        shape: &'a [usize],
        strides: Option<&'a [isize]>,
    ) -> Tensor<'a> {
        Tensor {
            shape: Some(shape),
            strides,
            offset: isize::MAX as usize,
            ..Tensor::over(data, dtype, usize::MAX)
        }
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.shape.unwrap_or(slice::from_ref(&self.length))
    }

    #[inline]
    pub(super) const fn over(data: *const u8, dtype: DType, length: usize) -> Tensor<'a> {
        Tensor { data, dtype, shape: None, strides: None, length, offset: 0, borrow: PhantomData }
    }

    #[inline]
    pub(super) fn laid_out(self, offset: usize, shape: &'a [usize], strides: &'a [isize]) -> Tensor<'a> {
        let data = self.data.wrapping_add(offset.wrapping_mul(self.dtype.size()));
        Tensor { data, shape: Some(shape), strides: Some(strides), offset, ..self }
    }

    /// Each axis's length and stride in bytes, last axis first. An axis of one element has stride 0.
    /// They are exact if the extent is valid and not empty.
    pub(super) fn axes(&self) -> impl Iterator<Item = (usize, isize)> {
        let size = self.dtype.size() as isize;
        self.shape().iter().enumerate().rev().scan(1isize, move |dense, (axis, &length)| {
            let stride = self.strides.and_then(|strides| strides.get(axis).copied()).unwrap_or(*dense);
            *dense = dense.wrapping_mul(length as isize);
            Some((length, if length == 1 { 0 } else { stride.wrapping_mul(size) }))
        })
    }

    /// Checks that no size overflows, and that every element lies within the memory.
    #[inline]
    pub(super) fn extent(&self) -> Result<Extent, Problem> {
        let (shape, size) = (self.shape(), self.dtype.size());
        if shape.len() > MAX_RANK {
            return Err(Problem::Rank(shape.len()));
        }
        if let Some(strides) = self.strides.filter(|strides| strides.len() != shape.len()) {
            return Err(Problem::Strides { strides: strides.len(), shape: Shape::truncated(shape) });
        }
        let count = count(shape)?;
        if count == 0 {
            return Ok(Extent::EMPTY);
        }
        if self.data.is_null() {
            return Err(Problem::Null);
        }
        let (mut before, mut after, mut contiguous) = (0usize, count, true);
        if let Some(strides) = self.strides {
            after = 1;
            for (&length, &stride) in shape.iter().zip(strides).rev().filter(|(length, _)| **length > 1) {
                contiguous &= stride as usize == after;
                let side = if stride < 0 { &mut before } else { &mut after };
                *side = side.saturating_add(stride.unsigned_abs().saturating_mul(length - 1));
            }
        }
        if before.saturating_add(after).saturating_mul(size) > isize::MAX as usize {
            return Err(Problem::TooLarge(Shape::truncated(shape)));
        }
        if before > self.offset || after > self.length.saturating_sub(self.offset) {
            return Err(Problem::OutOfBounds { shape: Shape::truncated(shape), length: self.length });
        }
        let address = self.data.addr();
        Ok(Extent {
            count,
            contiguous,
            low: address.saturating_sub(before * size),
            high: address.saturating_add(after * size),
        })
    }
}

impl<'a, T: Element> From<&'a [T]> for Tensor<'a> {
    #[inline]
    fn from(data: &'a [T]) -> Tensor<'a> {
        Tensor::over(data.as_ptr().cast(), T::DTYPE, data.len())
    }
}

impl<'a, T: Element, const N: usize> From<&'a [T; N]> for Tensor<'a> {
    fn from(data: &'a [T; N]) -> Tensor<'a> {
        data.as_slice().into()
    }
}

#[cfg(feature = "alloc")]
impl<'a, T: Element> From<&'a alloc::vec::Vec<T>> for Tensor<'a> {
    fn from(data: &'a alloc::vec::Vec<T>) -> Tensor<'a> {
        data.as_slice().into()
    }
}

/// An argument of an out kernel. Slices, tensors and Rust's numbers convert into it.
#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    /// An array of any rank.
    Tensor(Tensor<'a>),
    /// A plain number.
    Scalar(Scalar),
    /// What a static `out` holds before the call: the way to compute in place.
    Out,
    /// An optional argument that is not given.
    Absent,
}

impl Arg<'_> {
    #[inline]
    pub(super) fn kind(&self, out: &Out) -> Kind {
        match self {
            Arg::Tensor(tensor) => Kind::Tensor(tensor.dtype),
            Arg::Scalar(scalar) => Kind::Scalar(scalar.category()),
            Arg::Out => Kind::Tensor(out.tensor.dtype),
            Arg::Absent => Kind::Scalar(Category::Bool),
        }
    }
}

impl<'a, T: Into<Tensor<'a>>> From<T> for Arg<'a> {
    fn from(tensor: T) -> Arg<'a> {
        Arg::Tensor(tensor.into())
    }
}

impl From<Scalar> for Arg<'_> {
    fn from(scalar: Scalar) -> Self {
        Arg::Scalar(scalar)
    }
}
