//! Each formula and routine of the op table as a device function, got by running it on symbols.

use stegun_math::routine::{Body, Job, Source, feed};
use stegun_math::{Arguments, Formula};
use stegun_ops::{DType, Op, Pick, derived_ops, ops};

use super::symbol::Symbol;
use super::type_name;
use super::unit::Unit;

/// An op at a dtype. If it is a derivative from dual numbers, `directions` are the parameters.
struct Call {
    op: &'static Op,
    dtype: DType,
    directions: &'static [usize],
}

/// Writes the body of a call's function, and gives what that returns.
type Tracer = fn(&Call) -> String;

/// Adds the op's function to the unit, and gives its name. `None` if it is an exact op, with no formula.
pub(super) fn define(op: &'static Op, dtype: DType, unit: &mut Unit) -> Option<String> {
    let derived = derived_ops().find(|(_, derived)| derived.op == *op);
    let (stated, directions) =
        derived.map_or((op, &[][..]), |(entry, derived)| (entry.op, derived.directions));
    let call = Call { op, dtype, directions };
    let trace = tracer(stated.name, &call)?;
    let name = format!("{}_{}", op.name, type_name(dtype));
    let parameters: Vec<_> =
        (0..op.params.len()).map(|index| type_name(op.operand_dtype(index, dtype))).collect();
    unit.lend(|| Unit::define(&name, &type_name(op.result_dtype(dtype)), &parameters, || trace(&call)));
    Some(name)
}

fn tracer(name: &str, call: &Call) -> Option<Tracer> {
    macro_rules! by_derivatives {
        ($name:ident $($count:literal)+) => {
            match call.directions.len() {
                $($count => Some(|call| routine::<_, $count>(ops::$name::real_body(), ops::$name::REAL, call)),)+
                _ => None,
            }
        };
    }
    macro_rules! real {
        (loops $name:ident) => { None };
        (complex $name:ident) => { None };
        (routine $name:ident) => { by_derivatives!($name 0) };
        (dual $name:ident) => { by_derivatives!($name 0 1) };
        (dual_twice $name:ident) => { by_derivatives!($name 0 1 2) };
        ($source:ident $name:ident) => {
            Some(match call.dtype {
                DType::F32 => formula::<ops::$name::Real, false>,
                _ => formula::<ops::$name::Real, true>,
            })
        };
    }
    macro_rules! complex {
        ($name:ident) => {
            None
        };
        ($name:ident $routine:expr) => {
            Some(|call| routine::<_, 0>(ops::$name::complex_body(), ops::$name::COMPLEX, call))
        };
    }
    macro_rules! find {
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt {
            $source:ident: $code:expr, $slopes:tt, { [$($complex:expr)?] $($fields:tt)* }
        }) => {
            if name == stringify!($name) {
                let tracers: [Option<Tracer>; 2] = [real!($source $name), complex!($name $($complex)?)];
                return tracers[usize::from(call.dtype.is_complex())];
            }
        };
        // A kernel calls the parts of an op singly.
        ($($several:tt)*) => {};
    }
    stegun_ops::families!(find);
    None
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

fn formula<F: Formula<1>, const DOUBLE: bool>(_: &Call) -> String {
    F::eval::<Symbol<DOUBLE>>(&mut Parameters(0))[0].to_string()
}

/// The one element of a device function: the expression of each plane.
struct Element {
    arguments: Vec<String>,
    results: Vec<Symbol<true>>,
}

impl Source<Symbol<true>> for Element {
    fn advance(&mut self) -> bool {
        self.results.is_empty()
    }

    fn read(&mut self, plane: usize) -> Symbol<true> {
        Symbol::of(format_args!("{}", self.arguments[plane]))
    }

    fn write(&mut self, _: usize, lanes: Symbol<true>) {
        self.results.push(lanes);
    }
}

fn routine<B: Body, const DERIVATIVES: usize>(_: B, pick: Option<Pick>, call: &Call) -> String {
    let (element, job) = inputs(call);
    result(&feed::<B, _, _, DERIVATIVES>(element, job), pick.map_or(0, |pick| pick.result), call)
}

fn inputs(&Call { op, dtype, directions }: &Call) -> (Element, Job) {
    let planes = |param| match op.operand_dtype(param, dtype).is_complex() {
        true => vec![format!("a{param}.re"), format!("a{param}.im")],
        false => vec![format!("a{param}")],
    };
    let directions = [0, 1].map(|index| directions.get(index).copied().unwrap_or(usize::MAX));
    let element = Element { arguments: (0..op.params.len()).flat_map(planes).collect(), results: Vec::new() };
    (element, Job { count: 1, uniform: 0, directions })
}

fn result(Element { results, .. }: &Element, index: usize, call: &Call) -> String {
    let dtype = call.op.result_dtype(call.dtype);
    let part = |plane: usize| format!("{}({})", type_name(dtype.real()), results[plane]);
    if dtype.is_complex() { format!("{{{}, {}}}", part(2 * index), part(2 * index + 1)) } else { part(index) }
}
