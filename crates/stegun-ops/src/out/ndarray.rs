//! Arrays of `ndarray`, in any layout, as arguments and outputs.

use ndarray::{ArrayBase, ArrayRef, Data, DataMut, Dimension};

use super::{Out, Tensor};
use crate::Element;

impl<'a, T: Element, D: Dimension> From<&'a ArrayRef<T, D>> for Tensor<'a> {
    fn from(array: &'a ArrayRef<T, D>) -> Tensor<'a> {
        // SAFETY: the elements are borrowed for `'a`.
        unsafe { Tensor::from_raw(array.as_ptr().cast(), T::DTYPE, array.shape(), Some(array.strides())) }
    }
}

impl<'a, T: Element, S: Data<Elem = T>, D: Dimension> From<&'a ArrayBase<S, D>> for Tensor<'a> {
    fn from(array: &'a ArrayBase<S, D>) -> Tensor<'a> {
        Tensor::from(&**array)
    }
}

/// A static output.
impl<'a, T: Element, D: Dimension> From<&'a mut ArrayRef<T, D>> for Out<'a> {
    fn from(array: &'a mut ArrayRef<T, D>) -> Out<'a> {
        // SAFETY: the elements are borrowed exclusively for `'a`.
        unsafe { Out::from_raw(array.as_mut_ptr().cast(), T::DTYPE, array.shape(), Some(array.strides())) }
    }
}

/// A static output.
impl<'a, T: Element, S: DataMut<Elem = T>, D: Dimension> From<&'a mut ArrayBase<S, D>> for Out<'a> {
    fn from(array: &'a mut ArrayBase<S, D>) -> Out<'a> {
        Out::from(&mut **array)
    }
}
