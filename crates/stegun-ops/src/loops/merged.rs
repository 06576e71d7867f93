//! Two arithmetic ops in one pass, for a fused loop. Each still rounds by itself.

use core::hint::select_unpredictable;
use core::ops::{Add, Div, Mul, Sub};

use super::{by_dtype, kernel};
use crate::{DType, Kernel, Op};

const ADD: u8 = 0;
const SUBTRACT: u8 = 1;
const MULTIPLY: u8 = 2;
const DIVIDE: u8 = 3;
const CHAIN: u8 = 4;
const SUBTRACT_FROM: u8 = 5;
const DIVIDE_INTO: u8 = 6;
const CHAIN_INTO: u8 = 7;

#[inline(always)]
fn apply<T>(op: u8, a: T, b: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
    T: Copy + Default + PartialEq,
{
    let zero = T::default();
    match op {
        ADD => a + b,
        SUBTRACT => a - b,
        MULTIPLY => a * b,
        DIVIDE => a / b,
        CHAIN => select_unpredictable(a == zero, zero, a * b),
        SUBTRACT_FROM => b - a,
        DIVIDE_INTO => b / a,
        _ => select_unpredictable(b == zero, zero, b * a),
    }
}

/// The kernel of `outer(inner(a, b), c)`, or else of `outer(c, inner(a, b))`, for `+ - * /` and `chain`, on
/// f32 or f64.
#[doc(hidden)]
pub fn merged_kernel(inner: &Op, outer: &Op, inner_is_first: bool, dtype: DType) -> Option<Kernel> {
    let code = |op: &Op, is_in_order: bool| match op.name {
        "add" => Some(ADD),
        "multiply" => Some(MULTIPLY),
        "subtract" => Some(if is_in_order { SUBTRACT } else { SUBTRACT_FROM }),
        "divide" => Some(if is_in_order { DIVIDE } else { DIVIDE_INTO }),
        "chain" => Some(if is_in_order { CHAIN } else { CHAIN_INTO }),
        _ => None,
    };
    let codes = (code(inner, true)?, code(outer, inner_is_first)?);
    macro_rules! pairs {
        ([$($inner:ident)*] $outer:tt) => { $(pairs!($inner $outer);)* };
        ($inner:ident [$($outer:ident)*]) => {$(
            if codes == ($inner, $outer) {
                return by_dtype!(dtype, float => kernel!(simd, |a: T, b: T, c: T| apply($outer, apply($inner, a, b), c)));
            }
        )*};
    }
    pairs!([ADD SUBTRACT MULTIPLY DIVIDE] [ADD SUBTRACT MULTIPLY DIVIDE SUBTRACT_FROM DIVIDE_INTO]);
    pairs!([ADD SUBTRACT MULTIPLY DIVIDE] [CHAIN CHAIN_INTO]);
    pairs!([CHAIN] [ADD SUBTRACT SUBTRACT_FROM MULTIPLY CHAIN]);
    None
}
