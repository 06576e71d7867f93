//! Where a result goes.

use core::ops::Range;

use super::shape::count;
use super::{Problem, Shape, Tensor};
use crate::{DType, Element};

/// Runs `work` on ranges that cover `0..count` once each, in any order and on any threads.
pub type Splitter = fn(count: usize, work: &(dyn Fn(Range<usize>) + Sync));

/// The caller's output: static, bounded or growable.
pub struct Out<'a> {
    pub(super) tensor: Tensor<'a>,
    pub(super) storage: Storage<'a>,
    pub(super) dtype: Option<DType>,
    pub(super) splitter: Option<Splitter>,
}

pub(super) enum Storage<'a> {
    Static,
    Bounded,
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    Growable(&'a mut (dyn Grow + 'static)),
}

pub(super) trait Grow {
    /// Makes room for this length, and changes no element.
    fn reserve(&mut self, length: usize) -> Option<()>;
    /// Takes this length, or stays as it is if there is no memory.
    fn grow(&mut self, length: usize) -> Option<*mut u8>;
}

#[cfg(feature = "alloc")]
impl<T: Element> Grow for alloc::vec::Vec<T> {
    fn reserve(&mut self, length: usize) -> Option<()> {
        self.try_reserve(length.saturating_sub(self.len())).ok()
    }

    fn grow(&mut self, length: usize) -> Option<*mut u8> {
        Grow::reserve(self, length)?;
        self.resize(length, T::default());
        Some(self.as_mut_ptr().cast())
    }
}

impl<'a> Out<'a> {
    /// A static output in row-major order. The result must have this shape.
    #[inline]
    pub fn new<T: Element>(data: &'a mut [T], shape: &'a [usize]) -> Out<'a> {
        Out::with(Tensor { shape: Some(shape), ..Out::from(data).tensor }, Storage::Static)
    }

    /// A static output, laid out as in [`Tensor::strided`].
    pub fn strided<T: Element>(
        data: &'a mut [T],
        offset: usize,
        shape: &'a [usize],
        strides: &'a [isize],
    ) -> Out<'a> {
        Out::with(Out::from(data).tensor.laid_out(offset, shape, strides), Storage::Static)
    }

    /// An output that takes the result's shape in its first elements, if there are enough.
    #[inline]
    pub fn bounded<T: Element>(data: &'a mut [T]) -> Out<'a> {
        Out { storage: Storage::Bounded, ..data.into() }
    }

    /// An output that takes the result's length, in row-major order.
    #[cfg(feature = "alloc")]
    pub fn growable<T: Element>(data: &'a mut alloc::vec::Vec<T>) -> Out<'a> {
        Out::with(Tensor::over(core::ptr::null(), T::DTYPE, 0), Storage::Growable(data))
    }

    /// A static output in foreign memory, laid out as in [`Tensor::from_raw`].
    ///
    /// # Safety
    /// Every element is writable for `'a`, and nothing but the call's own inputs reads it.
    #[inline]
    pub unsafe fn from_raw(
        data: *mut u8,
        dtype: DType,
        shape: &'a [usize],
        strides: Option<&'a [isize]>,
    ) -> Out<'a> {
        // SAFETY: the caller's promise.
        Out::with(unsafe { Tensor::from_raw(data, dtype, shape, strides) }, Storage::Static)
    }

    /// A bounded output in foreign memory.
    ///
    /// # Safety
    /// As for [`Out::from_raw`], with `capacity` adjacent elements.
    #[inline]
    pub unsafe fn bounded_from_raw(data: *mut u8, dtype: DType, capacity: usize) -> Out<'a> {
        Out::with(Tensor::over(data, dtype, capacity), Storage::Bounded)
    }

    /// Applies the op at this dtype, for a caller that has promotion rules of its own.
    pub fn promoted_to(self, dtype: DType) -> Out<'a> {
        Out { dtype: Some(dtype), ..self }
    }

    /// Shares the work among threads.
    ///
    /// # Safety
    /// `splitter` does as [`Splitter`] says.
    pub unsafe fn split_by(self, splitter: Splitter) -> Out<'a> {
        Out { splitter: Some(splitter), ..self }
    }

    #[inline]
    fn with(tensor: Tensor<'a>, storage: Storage<'a>) -> Out<'a> {
        Out { tensor, storage, dtype: None, splitter: None }
    }

    pub(super) fn is_growable(&self) -> bool {
        matches!(self.storage, Storage::Growable(_))
    }

    /// Gets a growable output the memory for this shape, so that `resize` cannot fail.
    pub(super) fn reserve(&mut self, result: &Shape) -> Result<(), Problem> {
        match &mut self.storage {
            Storage::Growable(storage) => storage.reserve(count(result)?).ok_or(Problem::Allocation(*result)),
            _ => Ok(()),
        }
    }

    /// The tensor that a result of this shape goes into.
    #[inline]
    pub(super) fn resize<'b>(&mut self, result: &'b Shape) -> Result<Tensor<'b>, Problem>
    where
        'a: 'b,
    {
        let (given, capacity) = (self.tensor.shape(), self.tensor.length);
        let memory = match &mut self.storage {
            Storage::Static if given.iter().eq(result.iter()) => return Ok(self.tensor),
            Storage::Static if given.len() > super::MAX_RANK => return Err(Problem::Rank(given.len())),
            Storage::Static => {
                return Err(Problem::ShapeMismatch { given: Shape::truncated(given), result: *result });
            }
            Storage::Bounded if count(result)? <= capacity => self.tensor,
            Storage::Bounded => return Err(Problem::Capacity { result: *result, capacity }),
            Storage::Growable(storage) => {
                let length = count(result)?;
                Tensor::over(
                    storage.grow(length).ok_or(Problem::Allocation(*result))?,
                    self.tensor.dtype,
                    length,
                )
            }
        };
        Ok(Tensor { shape: Some(result), ..memory })
    }
}

/// A static output of one axis.
impl<'a, T: Element> From<&'a mut [T]> for Out<'a> {
    #[inline]
    fn from(data: &'a mut [T]) -> Out<'a> {
        Out::with(Tensor::over(data.as_mut_ptr().cast(), T::DTYPE, data.len()), Storage::Static)
    }
}

/// A static output of one axis.
impl<'a, T: Element, const N: usize> From<&'a mut [T; N]> for Out<'a> {
    fn from(data: &'a mut [T; N]) -> Out<'a> {
        data.as_mut_slice().into()
    }
}

/// A static output of one axis. [`Out::growable`] lets the length change.
#[cfg(feature = "alloc")]
impl<'a, T: Element> From<&'a mut alloc::vec::Vec<T>> for Out<'a> {
    fn from(data: &'a mut alloc::vec::Vec<T>) -> Out<'a> {
        data.as_mut_slice().into()
    }
}
