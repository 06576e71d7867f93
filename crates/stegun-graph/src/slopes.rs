//! The `slopes` column of the op table, as expression templates.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use stegun_ops::{Op, ops};

/// A formula in the parameters of an op.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Term {
    Param(usize),
    Number(f64),
    Call(&'static Op, &'static [Term]),
    NotOffered,
}

/// The partial derivative of `op` in a parameter, or `None` where it is piecewise constant.
pub(crate) fn slope(op: &Op, param: usize) -> Option<Term> {
    static SLOPES: LazyLock<FxHashMap<&str, Vec<Term>>> = LazyLock::new(rules::all);
    if op.order == Some(param) {
        return None;
    }
    let position = param - usize::from(op.order.is_some_and(|order| order < param));
    SLOPES[op.name].get(position).copied()
}

/// Templates are built once and kept for good, which lets a rule use a term twice without cloning it.
fn call<const N: usize>(op: &'static Op, arguments: [Term; N]) -> Term {
    Term::Call(op, Box::leak(Box::new(arguments)))
}

impl From<f64> for Term {
    fn from(number: f64) -> Term {
        Term::Number(number)
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Term>> std::ops::$Trait<T> for Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                call(&ops::$op::OP, [self, other.into()])
            }
        }

        impl std::ops::$Trait<Term> for f64 {
            type Output = Term;
            fn $method(self, other: Term) -> Term {
                call(&ops::$op::OP, [self.into(), other])
            }
        }
    )*};
}
operators!(Add add add, Sub sub subtract, Mul mul multiply, Div div divide);

impl std::ops::Neg for Term {
    type Output = Term;
    fn neg(self) -> Term {
        call(&ops::negative::OP, [self])
    }
}

/// The scope in which the table's rules are read. No rule uses every op, constant or parameter.
#[allow(unused)]
mod rules {
    use core::f64::consts::*;

    use super::{FxHashMap, Term, call, ops};

    fn none() -> Term {
        Term::NotOffered
    }

    macro_rules! define_functions {
        ($family:ident: $($(#[doc = $doc:literal])* $name:ident($($param:ident $(: $order:ident)?),+) $body:tt)*) => {
            $(
                fn $name($($param: impl Into<Term>),+) -> Term {
                    call(&ops::$name::OP, [$($param.into()),+])
                }
            )*
        };
    }
    stegun_ops::families!(define_functions);

    pub(super) fn all() -> FxHashMap<&'static str, Vec<Term>> {
        let mut table = FxHashMap::default();
        macro_rules! insert {
            ($family:ident: $(
                $(#[doc = $doc:literal])*
                $name:ident($($param:ident $(: $order:ident)?),+) {
                    $source:ident: $code:path,
                    slopes: [$($slope:expr),* $(,)?],
                    $($field:ident: $value:expr,)*
                }
            )*) => {$({
                let [$($param),+] = std::array::from_fn(Term::Param);
                table.insert(stringify!($name), vec![$(Term::from($slope)),*]);
            })*};
        }
        stegun_ops::families!(insert);
        table
    }
}
