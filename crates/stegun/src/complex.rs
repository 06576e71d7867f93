//! Each function that takes a complex argument, on one `Complex` of `num-complex`.
//!
//! Orders and other parameters stay real. For many numbers, pass slices to [`crate::out`].

use std::slice;

pub use num_complex::Complex;
use stegun_ops::out::{Arg, Out, Tensor, apply, apply_joint};
use stegun_ops::{Element, Op, Pick, for_aliases, ops};

use crate::Float;
use crate::examples::{complex, example};

/// A signature cannot read the table, so the parameters that are named x, y or z are the complex ones.
macro_rules! if_complex {
    (x, [$($then:tt)+], $else:tt) => { $($then)+ };
    (y, [$($then:tt)+], $else:tt) => { $($then)+ };
    (z, [$($then:tt)+], $else:tt) => { $($then)+ };
    ($other:ident, $then:tt, $else:tt) => { $else };
}

macro_rules! parameter_type {
    ($param:ident) => { if_complex!($param, [Complex<T>], T) };
    ($param:ident Order) => { impl Into<f64> };
}

macro_rules! argument {
    ($param:ident) => {
        number(&$param)
    };
    ($param:ident Order) => {
        number::<f64>(&$param.into())
    };
}

macro_rules! define_function {
    ($alias:ident = $name:ident $params:tt) => {
        #[doc(inline)]
        pub use self::$name as $alias;
    };
    (($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) {
        $source:ident: $code:expr, $slopes:tt, { [$routine:expr] $($fields:tt)* }
    }) => {
        $(#[doc = $doc])*
        #[doc = complex!($name)]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($param $($kind)?)),+) -> Complex<T>
        where
            Complex<T>: Element,
        {
            evaluate(&ops::$name::OP, &[$(argument!($param $($kind)?)),+])
        }

        const _: () = assert!(
            takes(ops::$name::COMPLEX, &[$(if_complex!($param, [true], false)),+]),
            concat!(stringify!($name), ": name the complex parameters, and no others, x, y or z"),
        );
        for_aliases!([define_function] $section $name() { $source: $code, $slopes, { [] $($fields)* } });
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident($x:ident) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        #[doc = complex!($name)]
        #[must_use]
        pub fn $name<T: Float>($x: Complex<T>) -> [Complex<T>; [$(stringify!($part)),+].len()]
        where
            Complex<T>: Element,
        {
            evaluate_each(&ops::$name::OP, &[number(&$x)])
        }

        const _: () = assert!($(takes(ops::$part::COMPLEX, &[true]))&&+);
    };
    ($($real:tt)*) => {};
}
stegun_ops::formula_families!(define_function);

/// Whether there is a routine that gives a complex result, and that has just these complex parameters.
const fn takes(pick: Option<Pick>, is_complex: &[bool]) -> bool {
    let Some(Pick { routine, .. }) = pick else { return false };
    let (mut bits, mut param) = (0, 0);
    while param < is_complex.len() {
        (bits, param) = (bits | (is_complex[param] as u8) << param, param + 1);
    }
    routine.gives_complex && routine.complex == bits
}

/// As a tensor, an order that is too large gives NaN and no error.
fn number<T: Element>(value: &T) -> Arg<'_> {
    Tensor::new(slice::from_ref(value), &[]).into()
}

fn evaluate<T: Element>(op: &Op, args: &[Arg]) -> T {
    let mut result = [T::default()];
    apply(op, args, Out::new(&mut result, &[]).promoted_to(T::DTYPE)).expect("the op takes these numbers");
    result[0]
}

fn evaluate_each<T: Element, const M: usize>(op: &Op, args: &[Arg]) -> [T; M] {
    let mut results = [T::default(); M];
    let outs = &mut results.each_mut().map(|result| Out::new(slice::from_mut(result), &[]));
    apply_joint(op, args, outs).expect("the op takes these numbers");
    results
}
