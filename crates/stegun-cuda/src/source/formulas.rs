//! Each formula of the op table as a device function, got by running it on symbols.

use stegun_math::{Arguments, ComplexFormula, Formula};
use stegun_ops::{DType, Op};

use super::symbol::Symbol;
use super::type_name;
use super::unit::Unit;

/// Adds the op's function to the unit, and gives its name. `None` if it is an exact op, with no formula.
pub(super) fn define(op: &Op, dtype: DType, unit: &mut Unit) -> Option<String> {
    macro_rules! tracer {
        (analytic $name:ident) => {
            match dtype {
                DType::C64 => complex::<stegun_ops::ops::$name::Complex, false>,
                DType::C128 => complex::<stegun_ops::ops::$name::Complex, true>,
                _ => tracer!(formula $name),
            }
        };
        ($source:ident $name:ident) => {
            match dtype {
                DType::F32 => real::<stegun_ops::ops::$name::Real, false>,
                _ => real::<stegun_ops::ops::$name::Real, true>,
            }
        };
    }
    let mut found: Option<fn() -> String> = None;
    macro_rules! find {
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { $source:ident $($rest:tt)* }) => {
            if op.name == stringify!($name) {
                found = Some(tracer!($source $name));
            }
        };
        // A kernel calls the parts of an op singly.
        ($($several:tt)*) => {};
    }
    stegun_ops::formula_families!(find);

    let (trace, result) = (found?, type_name(dtype));
    let name = format!("{}_{result}", op.name);
    let parameters: Vec<_> =
        (0..op.params.len()).map(|index| type_name(op.operand_dtype(index, dtype))).collect();
    unit.lend(|| Unit::define(&name, &result, &parameters, trace));
    Some(name)
}

struct Parameters(usize);

impl<const DOUBLE: bool> Arguments<Symbol<DOUBLE>> for Parameters {
    fn real(&mut self) -> Symbol<DOUBLE> {
        self.0 += 1;
        Symbol::of(format_args!("a{}", self.0 - 1))
    }

    fn order(&mut self) -> Symbol<true> {
        Arguments::<Symbol<true>>::real(self)
    }
}

fn real<F: Formula<1>, const DOUBLE: bool>() -> String {
    F::eval::<Symbol<DOUBLE>>(&mut Parameters(0))[0].to_string()
}

fn complex<F: ComplexFormula, const DOUBLE: bool>() -> String {
    let [re, im] = F::eval::<Symbol<DOUBLE>>(["re", "im"].map(|part| Symbol::of(format_args!("a0.{part}"))));
    format!("{{{re}, {im}}}")
}
