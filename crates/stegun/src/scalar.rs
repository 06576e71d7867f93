//! Each formula on a single number, with the bits that it has in an array.

use stegun_ops::{BLOCK, Element, Operand, ops};

/// `f32` or `f64`.
pub trait Float: Element {}
impl Float for f32 {}
impl Float for f64 {}

macro_rules! parameter_type {
    () => { T };
    (Order) => { impl Into<f64> };
}

macro_rules! block_of {
    ($value:ident) => {
        [$value; BLOCK]
    };
    ($value:ident Order) => {
        [Into::<f64>::into($value); BLOCK]
    };
}

macro_rules! define_functions {
    ($family:ident: $($(#[doc = $doc:literal])* $name:ident($($param:ident $(: $order:ident)?),+) $facts:tt)*) => {$(
        $(#[doc = $doc])*
        #[inline]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($($order)?)),+) -> T {
            $(let $param = block_of!($param $($order)?);)+
            let operands = [$(Operand { data: $param.as_ptr().cast(), uniform: true }),+];
            let kernel = (ops::$name::OP.kernel)(T::DTYPE).expect("every formula takes f32 and f64");
            let mut result = [T::default(); BLOCK];
            // SAFETY: each is one block, of `T` or, for an order, of f64.
            unsafe { kernel(&operands, result.as_mut_ptr().cast(), 1) };
            result[0]
        }
    )*};
}
stegun_ops::formula_families!(define_functions);
