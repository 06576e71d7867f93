//! The op table and the SIMD levels, as Python sees them.

use pyo3::exceptions::{PyImportError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use stegun_ops::{DType, Derived, Entry, SimdLevel, Visibility};

/// One entry of the op table.
#[pyclass(frozen, get_all, module = "stegun._core")]
struct Op {
    name: &'static str,
    aliases: &'static [&'static str],
    family: &'static str,
    params: &'static [&'static str],
    kinds: Vec<&'static str>,
    order: Option<usize>,
    parts: Vec<&'static str>,
    visibility: &'static str,
    numpy: &'static [&'static str],
    scipy: &'static [&'static str],
    torch: &'static [&'static str],
    slope_of: Option<(&'static str, &'static str)>,
    is_routine: bool,
    is_dual: bool,
    declines: bool,
    bounds: (f64, f64),
    special: Vec<(Vec<f64>, f64)>,
    has_real: bool,
    has_complex: bool,
    doc: String,
}

#[pymethods]
impl Op {
    fn __repr__(&self) -> String {
        format!("<op {}({})>", self.name, self.params.join(", "))
    }
}

/// An op's doc comment without the space that follows each `///`.
pub(crate) fn doc(op: &stegun_ops::Op) -> String {
    op.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// The op with this name or alias, of any number of results.
pub(crate) fn find_any(name: &str) -> PyResult<&'static stegun_ops::Op> {
    stegun_ops::joint_ops().find(|op| op.is_named(name)).map_or_else(|| find(name), Ok)
}

/// The op of one result with this name or alias.
pub(crate) fn find(name: &str) -> PyResult<&'static stegun_ops::Op> {
    stegun_ops::find_op(name).ok_or_else(|| PyValueError::new_err(format!("no op is named {name:?}")))
}

/// The dtype that NumPy or PyTorch gives this name.
pub(crate) fn dtype(name: &str) -> PyResult<DType> {
    DType::from_name(name)
        .ok_or_else(|| PyTypeError::new_err(format!("stegun does not support dtype {name}")))
}

/// Every entry of the op table, and then the derivatives that come from dual numbers.
#[pyfunction]
fn ops() -> Vec<Op> {
    let stated = stegun_ops::entries().map(|&Entry { op, facts, .. }| Op {
        visibility: match facts.visibility {
            Visibility::Special => "special",
            Visibility::Graph => "graph",
            Visibility::Internal => "internal",
        },
        numpy: facts.numpy,
        scipy: facts.scipy,
        torch: facts.torch,
        slope_of: facts.slope_of,
        declines: facts.declines,
        ..describe(op)
    });
    let derived = stegun_ops::derived_ops().map(|(entry, Derived { op, directions })| {
        let (&last, earlier) = directions.split_last().unwrap_or((&0, &[]));
        let parent = entry.derived.iter().find(|it| it.directions == earlier).map_or(entry.op, |it| &it.op);
        Op { slope_of: Some((parent.name, op.params[last])), is_dual: true, ..describe(op) }
    });
    stated.chain(derived).collect()
}

fn describe(op: &'static stegun_ops::Op) -> Op {
    Op {
        name: op.name,
        aliases: op.aliases,
        family: op.family,
        params: op.params,
        kinds: (0..op.params.len()).map(|param| kind(op, param)).collect(),
        order: op.order,
        parts: op.parts.iter().map(|part| part.name).collect(),
        visibility: "internal",
        numpy: &[],
        scipy: &[],
        torch: &[],
        slope_of: None,
        is_routine: op.is_routine,
        is_dual: false,
        declines: false,
        bounds: op.bounds.into(),
        special: op.special.iter().map(|&(args, result)| (args.to_vec(), result)).collect(),
        has_real: op.compute_dtype(DType::F64).is_some(),
        has_complex: has_complex(op),
        doc: doc(op),
    }
}

fn has_complex(op: &stegun_ops::Op) -> bool {
    op.compute_dtype(DType::C128).is_some()
}

fn kind(op: &stegun_ops::Op, param: usize) -> &'static str {
    match op.promotes(param) {
        true if has_complex(op) && !op.stays_real(param) => "complex",
        true => "real",
        false if op.is_order(param) => "order",
        false => "condition",
    }
}

/// The SIMD levels that this processor supports, slowest first.
#[pyfunction]
fn simd_levels() -> Vec<&'static str> {
    SimdLevel::supported().map(SimdLevel::name).collect()
}

/// The SIMD level in use.
#[pyfunction]
fn simd_level() -> &'static str {
    SimdLevel::current().name()
}

/// Makes every thread use this SIMD level.
#[pyfunction]
fn set_simd_level(name: &str) -> PyResult<()> {
    supported_level(name).map_err(PyValueError::new_err)?.activate();
    Ok(())
}

fn supported_level(name: &str) -> Result<SimdLevel, String> {
    SimdLevel::supported().find(|level| level.name() == name).ok_or_else(|| {
        format!("{name:?} is not a SIMD level of this processor, which has {}", simd_levels().join(", "))
    })
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    if let Some(name) = std::env::var_os("STEGUN_SIMD").filter(|name| !name.is_empty()) {
        supported_level(&name.to_string_lossy())
            .map_err(|problem| PyImportError::new_err(format!("STEGUN_SIMD: {problem}")))?;
    }
    module.add_class::<Op>()?;
    module.add_function(wrap_pyfunction!(ops, module)?)?;
    module.add_function(wrap_pyfunction!(simd_levels, module)?)?;
    module.add_function(wrap_pyfunction!(simd_level, module)?)?;
    module.add_function(wrap_pyfunction!(set_simd_level, module)?)
}
