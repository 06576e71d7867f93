//! The CUDA C++ of a kernel. It holds only op names and numbers, and never a user's text.

mod formulas;
mod symbol;
mod unit;

use std::fmt::Write;

use stegun_graph::plan::Action;

use self::unit::Unit;
use crate::kernel::{BLOCK_THREADS, Kernel};

const TYPES: &str = include_str!("../headers/types.cuh");
const EXACT_OPS: &str = include_str!("../headers/exact.cuh");
const LOOP: &str = include_str!("../headers/loop.cuh");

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
            Action::Gather { .. } | Action::Placed(_) => unreachable!("the plan was checked"),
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
    format!(
        "namespace stegun {{
constexpr int RANK = {rank}, WIDTH = {width}, ACCESSES = {accesses}, SCALARS = {scalars}, THREADS = {BLOCK_THREADS};
constexpr unsigned long long REDUCED = {reduced}ull;
{TYPES}{EXACT_OPS}{LOOP}{functions}
extern \"C\" __global__ void __launch_bounds__(THREADS) stegun_stage(const __grid_constant__ Parameters p) {{
Cursor at(p);
if (!at.has_work) return;
{before}while (at.advance(p)) {{
{loads}#pragma unroll
for (int i = 0; i < WIDTH; ++i) {{
{element}}}
{stores}}}
{after}}}
}}
"
    )
}

/// The name that `headers/types.cuh` gives a dtype.
fn type_name(dtype: stegun_ops::DType) -> String {
    format!("{dtype:?}").to_lowercase()
}
