//! Each formula on arrays of `ndarray`, into a new array, on threads.
//!
//! An argument is a number or an array. The arrays have one rank, and their axes of length 1 broadcast. To
//! write into an array that exists, or to mix dtypes and ranks, pass arrays to the functions of [`crate::out`].
//!
//! ```
//! use ndarray::array;
//!
//! let x = array![[0.0, 1.0], [2.0, 3.0]];
//! assert_eq!(stegun::array::exp2(&x.t())?, array![[1.0, 4.0], [2.0, 8.0]]);
//! assert_eq!(stegun::array::power(&x, 2.0)?, &x * &x);
//! # Ok::<(), stegun::out::Error>(())
//! ```
#![allow(clippy::result_large_err, reason = "it is the error of the out kernels")]

use ndarray::{Array, ArrayBase, ArrayRef, Data, Dimension};
use stegun_ops::out::{Arg, Error, Out, apply, apply_joint};
use stegun_ops::{Op, export_aliases, ops};

use crate::{Float, threaded};

/// A number of type `T`, or a reference to an array of them with dimension `D`.
pub trait Operand<'a, T, D>: Into<Arg<'a>> {}
impl<D> Operand<'_, f32, D> for f32 {}
impl<D> Operand<'_, f64, D> for f64 {}
impl<'a, T: Float, D: Dimension> Operand<'a, T, D> for &'a ArrayRef<T, D> {}
impl<'a, T: Float, D: Dimension, S: Data<Elem = T>> Operand<'a, T, D> for &'a ArrayBase<S, D> {}

fn collect<T: Float, D: Dimension>(op: &Op, args: &[Arg]) -> Result<Array<T, D>, Error> {
    let mut elements = Vec::new();
    let shape = apply(op, args, growable(&mut elements))?;
    Ok(shaped(elements, &shape))
}

fn collect_each<T: Float, D: Dimension, const M: usize>(
    op: &Op,
    args: &[Arg],
) -> Result<[Array<T, D>; M], Error> {
    let mut results = [const { Vec::new() }; M];
    let shape = apply_joint(op, args, &mut results.each_mut().map(growable))?;
    Ok(results.map(|elements| shaped(elements, &shape)))
}

fn growable<T: Float>(elements: &mut Vec<T>) -> Out<'_> {
    threaded(Out::growable(elements).promoted_to(T::DTYPE))
}

fn shaped<T, D: Dimension>(elements: Vec<T>, shape: &[usize]) -> Array<T, D> {
    let mut dimension = D::zeros(D::NDIM.unwrap_or(shape.len()));
    let mut lengths = shape.iter().rev();
    dimension.slice_mut().iter_mut().rev().for_each(|slot| *slot = lengths.next().copied().unwrap_or(1));
    Array::from_shape_vec(dimension, elements).expect("every array has dimension D")
}

/// A degree or order: a number, or a reference to an array of any real dtype with dimension `D`.
pub trait Order<'a, D>: Into<Arg<'a>> {}
impl<D> Order<'_, D> for i32 {}
impl<D> Order<'_, D> for u32 {}
impl<D> Order<'_, D> for f64 {}
impl<'a, T: crate::Element, D: Dimension> Order<'a, D> for &'a ArrayRef<T, D> {}
impl<'a, T: crate::Element, D: Dimension, S: Data<Elem = T>> Order<'a, D> for &'a ArrayBase<S, D> {}

macro_rules! parameter_type {
    ($life:lifetime) => { impl Operand<$life, T, D> };
    ($life:lifetime Order) => { impl Order<$life, D> };
}

macro_rules! define_function {
    // It has no real result.
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
        $(#[doc = $doc])*
        pub fn $name<'a, T: Float, D: Dimension>(
            $($param: parameter_type!('a $($kind)?)),+
        ) -> Result<Array<T, D>, Error> {
            collect(&ops::$name::OP, &[$($param.into()),+])
        }
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        pub fn $name<'a, T: Float, D: Dimension>(
            $($param: parameter_type!('a $($kind)?)),+
        ) -> Result<[Array<T, D>; [$(stringify!($part)),+].len()], Error> {
            collect_each(&ops::$name::OP, &[$($param.into()),+])
        }
    };
}
stegun_ops::formula_families!(define_function);
stegun_ops::formula_families!(export_aliases);
