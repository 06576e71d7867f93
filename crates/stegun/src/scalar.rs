//! Each formula on a single number, with the bits that it has in an array.

use stegun_ops::{BLOCK, Element, Op, Operand, ops};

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

macro_rules! define_function {
    // It has no real result.
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
        $(#[doc = $doc])*
        #[inline]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($($kind)?)),+) -> T {
            $(let $param = block_of!($param $($kind)?);)+
            // SAFETY: each is one block, of `T` or, for an order, of f64.
            unsafe { single(&ops::$name::OP, &[$(uniform(&$param)),+]) }
        }
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        #[inline]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($($kind)?)),+) -> [T; [$(stringify!($part)),+].len()] {
            $(let $param = block_of!($param $($kind)?);)+
            // SAFETY: as above.
            unsafe { several(&ops::$name::OP, &[$(uniform(&$param)),+]) }
        }
    };
}
stegun_ops::formula_families!(define_function);

#[inline]
fn uniform<T>(block: &[T; BLOCK]) -> Operand {
    Operand { data: block.as_ptr().cast(), uniform: true }
}

/// # Safety
/// Each parameter has an operand of one block, in the dtype that it has at `T`.
#[inline]
unsafe fn single<T: Float>(op: &Op, operands: &[Operand]) -> T {
    let kernel = (op.kernel)(T::DTYPE).expect("every formula takes f32 and f64");
    let mut result = [T::default(); BLOCK];
    // SAFETY: the caller's promise.
    unsafe { kernel(operands, result.as_mut_ptr().cast(), 1) };
    result[0]
}

/// # Safety
/// As for [`single`], and the op has `M` parts.
#[inline]
unsafe fn several<T: Float, const M: usize>(op: &Op, operands: &[Operand]) -> [T; M] {
    let Some(kernel) = (op.joint_kernel)(T::DTYPE) else {
        // SAFETY: the caller's promise.
        return std::array::from_fn(|index| unsafe { single(op.parts[index], operands) });
    };
    let mut results = [[T::default(); BLOCK]; M];
    // SAFETY: the caller's promise.
    unsafe { kernel(operands, &results.each_mut().map(|block| block.as_mut_ptr().cast()), 1) };
    results.map(|block| block[0])
}
