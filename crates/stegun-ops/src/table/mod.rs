//! The op table: the only place where a fact about an op is stated.
//!
//! A family is a macro that hands its entries to another macro, so each crate expands the columns that it
//! needs. That macro matches
//!
//! ```text
//! ($family:ident: $(
//!     $(#[doc = $doc:literal])*
//!     $name:ident($($param:ident $(: $order:ident)?),+) {
//!         $source:ident: $code:path,
//!         slopes: [$($slope:expr),* $(,)?],
//!         $($field:ident: $value:expr,)*
//!     }
//! )*)
//! ```
//!
//! `$source` is `formula` (a function over `Lanes` in `stegun_math`), `analytic` (one with a namesake in
//! `stegun_math`'s `complex`) or `loops` (a function that picks a kernel
//! by dtype). `slopes` has the partial derivative in each parameter that is not an `Order`, written with
//! the table's own ops, operators and float literals; an op with no slopes is piecewise constant, and `none()`
//! marks a derivative that is not offered. The remaining fields are those of [`Op`].

mod arithmetic;
mod bessel;
mod elementary;
mod gamma;
mod logistic;
mod modified_bessel;
mod normal;
mod polynomial;

use crate::Op;

/// Invokes a macro once for each family whose ops are formulas.
#[doc(hidden)]
#[macro_export]
macro_rules! formula_families {
    ($then:ident) => {
        $crate::elementary_ops!($then);
        $crate::logistic_ops!($then);
        $crate::normal_ops!($then);
        $crate::modified_bessel_ops!($then);
        $crate::bessel_ops!($then);
        $crate::gamma_ops!($then);
        $crate::polynomial_ops!($then);
    };
}

/// Invokes a macro once for each family.
#[doc(hidden)]
#[macro_export]
macro_rules! families {
    ($then:ident) => {
        $crate::arithmetic_ops!($then);
        $crate::formula_families!($then);
    };
}

macro_rules! define_ops {
    ($family:ident: $(
        $(#[doc = $doc:literal])*
        $name:ident($($param:ident $(: $order:ident)?),+) {
            $source:ident: $code:path,
            slopes: [$($slope:expr),* $(,)?],
            $($field:ident: $value:expr,)*
        }
    )*) => {
        $(
            $(#[doc = $doc])*
            pub mod $name {
                #[allow(unused_imports)]
                use $crate::table::values::*;

                $crate::table::kernel_source!($source, $name, $code, $($param $(: $order)?),+);

                /// The table's entry.
                pub static OP: $crate::Op = $crate::Op {
                    name: stringify!($name),
                    family: stringify!($family),
                    doc: concat!($($doc, "\n"),*),
                    params: &[$(stringify!($param)),+],
                    order: $crate::table::order_position(&[$(concat!($(stringify!($order))?)),+]),
                    kernel,
                    $($field: $value,)*
                    ..$crate::Op::DEFAULT
                };
            }
        )*

        #[doc(hidden)]
        pub mod $family {
            pub(crate) static OPS: &[&$crate::Op] = &[$(&super::$name::OP),*];
        }
    };
}

macro_rules! kernel_source {
    (loops, $name:ident, $code:path, $($params:tt)*) => {
        fn kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            use $crate::loops::*;
            $code(dtype)
        }
    };
    (formula, $name:ident, $code:path, $($params:tt)*) => {
        $crate::formula::kernels!($code, [], $($params)*);
    };
    (analytic, $name:ident, $code:path, $($params:tt)*) => {
        $crate::formula::kernels!($code, [$name], $($params)*);
    };
}
pub(crate) use kernel_source;

/// Short names for the values of entries.
pub(crate) mod values {
    #![allow(dead_code)]
    pub use crate::Signature::{Predicate, Same, Select};
    pub const INF: f64 = f64::INFINITY;
    pub const NAN: f64 = f64::NAN;
    /// The bounds of a one-argument function's derivative.
    pub const SLOPE_BOUNDS: [f64; 2] = [8.0, 8.0];
    /// The bounds of a special function with a parameter, and of its derivatives.
    pub const PARAMETRIC_BOUNDS: [f64; 2] = [2.0, 32.0];
    pub const PARAMETRIC_SLOPE_BOUNDS: [f64; 2] = [8.0, 256.0];
}

pub(crate) const fn order_position(kinds: &[&str]) -> Option<usize> {
    let mut index = 0;
    while index < kinds.len() {
        if !kinds[index].is_empty() {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// One module an op, so that a linker keeps only those that a program names.
pub mod ops {
    crate::families!(define_ops);
}

/// Every op. Calling this links them all.
pub fn all_ops() -> impl Iterator<Item = &'static Op> {
    let mut families: [&[&Op]; 16] = [&[]; 16];
    let mut slots = families.iter_mut();
    macro_rules! list {
        ($family:ident: $($entries:tt)*) => {
            if let Some(slot) = slots.next() {
                *slot = ops::$family::OPS;
            }
        };
    }
    crate::families!(list);
    families.into_iter().flatten().copied()
}

/// The op with this name or alias. Calling this links every op.
pub fn find_op(name: &str) -> Option<&'static Op> {
    all_ops().find(|op| op.name == name || op.aliases.contains(&name))
}
