//! The op table: the only place where a fact about an op is stated.
//!
//! A family is a macro that hands its entries to another macro, so each crate expands the columns that it
//! needs. Its entries stand in sections, and a section states what they have in common:
//!
//! ```text
//! $crate::section! { $then, normal, Special { scipy: &[NAME], torch: &[NAME] }:
//!     /// Definition, domain and conventions.
//!     erf(x) {
//!         formula: normal::erf,
//!         slopes: [erf_slope(x)],
//!         special: &[(&[0.0], 0.0)],
//!     }
//! }
//! ```
//!
//! A parameter is real unless it is marked `n: Order`. The body starts with how the op is computed:
//!
//! | Body | Meaning |
//! |---|---|
//! | `formula: f, slopes: [..]` | A function over `Lanes` in `stegun_math` |
//! | `routine: r, slopes: [..]` | A routine of a family crate. `r[1]` is its second result. |
//! | `dual: r, slopes: [..]` | The same, with first derivatives from dual numbers. `dual_twice` has the second too. |
//! | `complex: r, slopes: [..]` | A routine whose result is always complex |
//! | `loops: f, slopes: [..]` | A function that picks a kernel by dtype |
//! | `composed: expression` | Other formulas and operators, with literals on the right. The slopes follow. |
//! | `formula: f, results: { a { slopes: [..], .. } b { .. } }` | `f` gives an array, and each result becomes an op |
//! | `parts: [a, b]` | Several results, each an op that has an entry |
//! | `parts: [a, b], joint: f` | The same, and `f` gives their bits for less work |
//!
//! `slopes` has the partial derivative in each parameter that is not an order, written with the table's own ops,
//! operators and float literals. `flat()` says that the op is piecewise constant in a parameter, and `none()`
//! that a derivative is not offered. Beside dual numbers, they are identities that give the higher derivatives.
//!
//! Next may come `complex: r`, the routine for complex arguments. The remaining fields are those of [`Facts`].
//! `check` has the rules that an entry must keep for the crate to build.

mod aliases;
mod any_order;
mod arithmetic;
mod bessel;
mod beta;
mod check;
mod conveniences;
mod define;
mod derived;
mod distributions;
mod elementary;
mod elliptic;
mod entry;
mod gamma;
mod hypergeometric;
mod integrals;
mod logistic;
mod modified_bessel;
mod normal;
mod orthogonal;
mod polynomial;
mod section;

pub use derived::Derived;
pub use entry::{Entry, Facts, Visibility};

use crate::Op;

/// Invokes a macro once for each op of the families that are formulas. `section!` says what it is given.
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
        $crate::any_order_ops!($then);
        $crate::beta_ops!($then);
        $crate::distributions_ops!($then);
        $crate::integrals_ops!($then);
        $crate::elliptic_ops!($then);
        $crate::hypergeometric_ops!($then);
        $crate::orthogonal_ops!($then);
        $crate::conveniences_ops!($then);
    };
}

/// Invokes a macro once for each op.
#[doc(hidden)]
#[macro_export]
macro_rules! families {
    ($then:ident) => {
        $crate::arithmetic_ops!($then);
        $crate::formula_families!($then);
    };
}

/// One module an op, so that a linker keeps only those that a program names.
pub mod ops {
    use super::define::define_op;
    crate::families!(define_op);
}

const COUNT: usize = {
    let mut count = 0;
    macro_rules! count {
        ($($entry:tt)*) => {
            count += 1;
        };
    }
    crate::families!(count);
    count
};

static ENTRIES: [&Entry; COUNT] = {
    let (mut entries, mut count) = ([&ops::add::ENTRY; COUNT], 0);
    macro_rules! list {
        ($section:tt $(#[doc = $doc:literal])* $name:ident $($rest:tt)*) => {
            entries[count] = &ops::$name::ENTRY;
            count += 1;
        };
    }
    crate::families!(list);
    assert!(count == COUNT);
    entries
};

/// Every entry of the table, in its order. Calling this links every op.
#[doc(hidden)]
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().copied()
}

/// Every op that has one result. Calling this links every op.
pub fn all_ops() -> impl Iterator<Item = &'static Op> {
    let stated = entries().map(|entry| entry.op).filter(|op| op.parts.is_empty());
    stated.chain(derived_ops().map(|(_, derived)| &derived.op))
}

/// Every derivative that comes from dual numbers, with the entry of its function.
#[doc(hidden)]
pub fn derived_ops() -> impl Iterator<Item = (&'static Entry, &'static Derived)> {
    entries().flat_map(|entry| entry.derived.iter().map(move |derived| (entry, derived)))
}

/// Every op that has several results, and so has [`Op::parts`]. Calling this links every op.
pub fn joint_ops() -> impl Iterator<Item = &'static Op> {
    entries().map(|entry| entry.op).filter(|op| !op.parts.is_empty())
}

/// The op of one result with this name or alias. Calling this links every op.
pub fn find_op(name: &str) -> Option<&'static Op> {
    all_ops().find(|op| op.is_named(name))
}
