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

/// What an entry says of its op's derivatives.
enum Rule {
    /// One for each parameter that is not an order. `None` is `flat()`.
    Slopes(Vec<Option<Term>>),
    Composed(Term),
}

/// The partial derivative of `op` in a parameter, or `None` where it is piecewise constant.
pub(crate) fn slope(op: &Op, param: usize) -> Option<Term> {
    static SLOPES: LazyLock<FxHashMap<&str, Vec<Option<Term>>>> = LazyLock::new(|| {
        let rules = rules::all();
        let slopes = |op: &Op| (0..op.params.len()).map(|param| rules.slope(op, param)).collect();
        stegun_ops::all_ops().map(|op| (op.name, slopes(op))).collect()
    });
    SLOPES[op.name][param]
}

struct Rules(FxHashMap<&'static str, Rule>);

impl Rules {
    fn slope(&self, op: &Op, param: usize) -> Option<Term> {
        match &self.0[op.name] {
            _ if op.is_order(param) => None,
            Rule::Slopes(slopes) => slopes[(0..param).filter(|&earlier| !op.is_order(earlier)).count()],
            Rule::Composed(term) => self.derive(*term, param),
        }
    }

    /// The chain rule.
    fn derive(&self, term: Term, param: usize) -> Option<Term> {
        let Term::Call(op, arguments) = term else {
            return matches!(term, Term::Param(index) if index == param).then_some(Term::Number(1.0));
        };
        let share = |(index, &argument)| {
            let (inner, outer) = (self.derive(argument, param)?, self.slope(op, index)?.at(arguments));
            Some(match (inner, outer) {
                (Term::Number(1.0), term) | (term, Term::Number(1.0)) => term,
                _ => call(&ops::chain::OP, [inner, outer]),
            })
        };
        arguments.iter().enumerate().filter_map(share).reduce(|sum, share| sum + share)
    }
}

impl Term {
    /// The term with these in place of its parameters.
    fn at(self, arguments: &[Term]) -> Term {
        match self {
            Term::Param(index) => arguments[index],
            Term::Call(op, terms) => {
                Term::Call(op, Vec::leak(terms.iter().map(|term| term.at(arguments)).collect()))
            }
            Term::Number(_) | Term::NotOffered => self,
        }
    }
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

    use super::{FxHashMap, Rule, Rules, Term, call, ops};

    /// An item of `slopes`.
    struct Slope(Option<Term>);

    impl<T: Into<Term>> From<T> for Slope {
        fn from(term: T) -> Slope {
            Slope(Some(term.into()))
        }
    }

    fn flat() -> Slope {
        Slope(None)
    }

    fn none() -> Term {
        Term::NotOffered
    }

    macro_rules! define_function {
        ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
            fn $name($($param: impl Into<Term>),+) -> Term {
                call(&ops::$name::OP, [$($param.into()),+])
            }
        };
        ($($several:tt)*) => {};
    }
    stegun_ops::families!(define_function);

    pub(super) fn all() -> Rules {
        let mut table = FxHashMap::default();
        macro_rules! rule {
            (composed: $term:expr, $($rest:tt)*) => {
                Rule::Composed($term)
            };
            ($source:ident: $code:expr, [$($slope:expr),* $(,)?], $fields:tt) => {
                Rule::Slopes(vec![$(Slope::from($slope).0),*])
            };
        }
        macro_rules! insert {
            ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) { $($body:tt)* }) => {{
                let [$($param),+] = std::array::from_fn(Term::Param);
                table.insert(stringify!($name), rule!($($body)*));
            }};
            ($($several:tt)*) => {};
        }
        stegun_ops::families!(insert);
        Rules(table)
    }
}
