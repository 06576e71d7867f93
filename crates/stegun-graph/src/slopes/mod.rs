//! The `slopes` column of the op table, as expression templates.

pub(crate) mod complex;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use stegun_ops::{Entry, MAX_PARAMS, Op, derived_ops, ops};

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
    let Known { duals, slopes } = &KNOWN[op.name];
    *slopes[param].get_or_init(|| match *duals {
        _ if op.is_order(param) => None,
        Some((entry, directions)) => from_duals(entry, [directions, &[param]].concat()),
        None => stated(op, param),
    })
}

#[derive(Default)]
struct Known {
    /// For a function that dual numbers differentiate, or one of those derivatives: its entry and directions.
    duals: Option<(&'static Entry, &'static [usize])>,
    slopes: [OnceLock<Option<Term>>; MAX_PARAMS],
}

static KNOWN: LazyLock<FxHashMap<&str, Known>> = LazyLock::new(|| {
    let mut known: FxHashMap<_, _> = stegun_ops::all_ops().map(|op| (op.name, Known::default())).collect();
    for (entry, derived) in derived_ops() {
        for (name, directions) in [(entry.op.name, &[][..]), (derived.op.name, derived.directions)] {
            known.entry(name).or_default().duals = Some((entry, directions));
        }
    }
    known
});

/// The slope as the entry writes it.
fn stated(op: &Op, param: usize) -> Option<Term> {
    static RULES: LazyLock<FxHashMap<&str, Rule>> = LazyLock::new(rules::all);
    match &RULES[op.name] {
        Rule::Slopes(slopes) => slopes[(0..param).filter(|&earlier| !op.is_order(earlier)).count()],
        Rule::Composed(term) => derive(*term, param),
    }
}

/// A derivative in these parameters: the kernel if there is one, and else from the identity of any of them.
fn from_duals(entry: &'static Entry, mut directions: Vec<usize>) -> Option<Term> {
    directions.sort_unstable();
    if let Some(derived) = entry.derived.iter().find(|derived| derived.directions == directions) {
        return Some(Term::Call(
            &derived.op,
            Vec::leak((0..entry.op.params.len()).map(Term::Param).collect()),
        ));
    }
    let has_identity = |&param: &usize| !matches!(stated(entry.op, param), Some(Term::NotOffered));
    let Some(at) = directions.iter().rposition(has_identity) else { return Some(Term::NotOffered) };
    let identity = stated(entry.op, directions.remove(at))?;
    directions.into_iter().try_fold(identity, derive)
}

/// The chain rule.
fn derive(term: Term, param: usize) -> Option<Term> {
    let (op, arguments) = match term {
        Term::Call(op, arguments) => (op, arguments),
        Term::Param(index) if index == param => return Some(Term::Number(1.0)),
        Term::NotOffered => return Some(term),
        Term::Param(_) | Term::Number(_) => return None,
    };
    if let (true, &[mask, a, b]) = (*op == ops::select::OP, arguments) {
        // The branch that is not picked may be NaN.
        let [a, b] = [a, b].map(|branch| derive(branch, param));
        return a.or(b).map(|_| call(op, [mask, a.unwrap_or(0.0.into()), b.unwrap_or(0.0.into())]));
    }
    let share = |(index, &argument)| {
        let (inner, outer) = (derive(argument, param)?, slope(op, index)?.at(arguments));
        Some(match (inner, outer) {
            (Term::Number(1.0), term) | (term, Term::Number(1.0)) => term,
            _ => call(&ops::chain::OP, [inner, outer]),
        })
    };
    arguments.iter().enumerate().filter_map(share).reduce(|sum, share| sum + share)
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

    use super::{FxHashMap, Rule, Term, call, ops};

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

    pub(super) fn all() -> FxHashMap<&'static str, Rule> {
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
        table
    }
}
