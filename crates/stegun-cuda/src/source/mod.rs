//! The CUDA C++ of a kernel. It holds only op names and numbers, and never a user's text.

mod formulas;
mod symbol;
mod unit;

use std::fmt::Write;

use stegun_graph::plan::Action;
use stegun_ops::DType;

use self::unit::Unit;
use crate::calls::Step;
use crate::kernel::{BLOCK_THREADS, Kernel};

const TYPES: &str = include_str!("../headers/types.cuh");
const EXACT_OPS: &str = include_str!("../headers/exact.cuh");
const LOOP: &str = include_str!("../headers/loop.cuh");
const SCAN: &str = include_str!("../headers/scan.cuh");
const ACCUMULATE: &str = include_str!("../headers/accumulate.cuh");

/// Appends a formatted line to a `String`, which cannot fail.
macro_rules! line {
    ($text:expr, $($format:tt)*) => {{
        let _ = writeln!($text, $($format)*);
    }};
}

pub(crate) fn of_kernel(kernel: &Kernel) -> String {
    let (mut before, mut loads, mut element, mut stores, mut after) = Default::default();
    let [before, loads, element, stores, after]: [&mut String; 5] =
        [&mut before, &mut loads, &mut element, &mut stores, &mut after];
    let mut unit = Unit::default();
    for (position, step) in kernel.instructions.iter().enumerate() {
        let dtype = type_name(step.dtype);
        let value = match &step.action {
            Action::Load(index) => {
                line!(loads, "const auto in{index} = at.load<{dtype}>(p.accesses[{index}]);");
                format!("in{index}.at[i]")
            }
            Action::Scalar(index) => format!("scalar<{dtype}>(p.scalars[{index}])"),
            Action::Cast(operand) => format!("cast<{dtype}>(v{operand})"),
            Action::Gather { load, position } => {
                format!("at_position<{dtype}>(p.accesses[{load}], v{position})")
            }
            Action::Placed(_) => unreachable!("a GPU's plan accumulates in a call"),
            Action::Apply { op, dtype, operands } => {
                let function =
                    formulas::define(op, *dtype, &mut unit).unwrap_or_else(|| format!("op_{}", op.name));
                let operands: Vec<_> = operands.iter().map(|operand| format!("v{operand}")).collect();
                format!("{function}({})", operands.join(", "))
            }
        };
        line!(element, "const {dtype} v{position} = {value};");
    }
    for (index, &(value, reduction)) in kernel.stores.iter().enumerate() {
        let (dtype, access) = (type_name(kernel.instructions[value].dtype), kernel.loads + index);
        if let Some(reduction) = reduction {
            line!(before, "Running<{dtype}, {reduction:?}> out{index};");
            line!(element, "out{index}.take(at, i, v{value});");
            line!(after, "out{index}.store(at, p.accesses[{access}]);");
        } else {
            line!(loads, "Packet<{dtype}> out{index};");
            line!(element, "out{index}.at[i] = v{value};");
            line!(stores, "at.store(p.accesses[{access}], out{index});");
        }
    }

    let Kernel { rank, reduced, scalars, .. } = kernel;
    let (width, accesses, functions) = (kernel.width(), kernel.loads + kernel.stores.len(), unit.definitions);
    let definitions = format!(
        "constexpr int RANK = {rank}, WIDTH = {width}, ACCESSES = {accesses}, SCALARS = {scalars};
constexpr u64 REDUCED = {reduced}ull;
{LOOP}{functions}"
    );
    let body = format!(
        "Cursor at(p);
if (!at.has_work) return;
{before}while (at.advance(p)) {{
{loads}#pragma unroll
for (int i = 0; i < WIDTH; ++i) {{
{element}}}
{stores}}}
{after}"
    );
    whole(&definitions, &body)
}

pub(crate) fn of_step(step: &Step) -> String {
    let scanning = |name, dtype, kind| {
        let dtype = type_name(dtype);
        (SCAN, format!("Sequences<{dtype}>"), format!("{name}<{dtype}, Scan{kind:?}>"))
    };
    let accumulating = |dtype, function| (ACCUMULATE, format!("Terms<{}>", type_name(dtype)), function);
    let (header, parameters, function) = match *step {
        Step::Count => (SCAN, "Integers".into(), "count".into()),
        Step::Summarise(dtype, kind) => scanning("summarise", dtype, kind),
        Step::Scan(dtype, kind) => scanning("scan", dtype, kind),
        Step::Start(dtype, kind) => accumulating(dtype, format!("start<{}, {kind:?}>", type_name(dtype))),
        Step::Outdo(dtype, kind) => accumulating(dtype, format!("outdo<{}, {kind:?}>", type_name(dtype))),
        Step::Measure => accumulating(DType::F64, "measure".into()),
        Step::Add(dtype) => accumulating(dtype, "add".into()),
        Step::Total(dtype) => accumulating(dtype, "total".into()),
    };
    whole(&format!("{header}using Parameters = {parameters};"), &format!("{function}(p);\n"))
}

/// A kernel with this body. The definitions include its `Parameters`.
fn whole(definitions: &str, body: &str) -> String {
    format!(
        "namespace stegun {{
constexpr int THREADS = {BLOCK_THREADS};
{TYPES}{EXACT_OPS}{definitions}
extern \"C\" __global__ void __launch_bounds__(THREADS) stegun_stage(const __grid_constant__ Parameters p) {{
{body}}}
}}
"
    )
}

/// The name that `headers/types.cuh` gives a dtype.
fn type_name(dtype: DType) -> String {
    format!("{dtype:?}").to_lowercase()
}
