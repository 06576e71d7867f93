//! A NumPy ufunc for every op.
//!
//! NumPy keeps pointers to a ufunc's name, loops and types, so those are leaked. Each ufunc is made once.

mod inner_loop;
mod promoter;
mod wide_bounds;

use std::ffi::{CString, c_char, c_int, c_void};

use numpy::npyffi::{PY_UFUNC_API, PyUFuncGenericFunction};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use stegun_ops::{DType, Op, Signature};

use crate::table;
use inner_loop::{Loop, inner_loop};

/// The ufunc of the op with this name or alias.
#[pyfunction]
fn ufunc<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static MADE: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let made = MADE.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
    let op = table::find_any(name)?;
    match made.get_item(op.name)? {
        Some(ufunc) => Ok(ufunc),
        // Another thread may have been first.
        None => made.call_method1("setdefault", (op.name, create(py, op)?)),
    }
}

fn docstring(op: &Op) -> String {
    let mut doc = format!("{}\n\nThe arguments are ({}).", table::doc(op), op.params.join(", "));
    if !op.aliases.is_empty() {
        doc += &format!(" It is also named {}.", op.aliases.join(", "));
    }
    if matches!(op.signature, Signature::Float | Signature::Complex) && op.family != "arithmetic" {
        let [single, double] =
            op.parts.iter().fold(op.bounds, |[a, b], part| [a.max(part.bounds[0]), b.max(part.bounds[1])]);
        doc += &format!("\nThe error is at most {single} ULP in float32 and {double} ULP in float64.");
    }
    doc
}

fn create<'py>(py: Python<'py>, op: &'static Op) -> PyResult<Bound<'py, PyAny>> {
    let (arity, results) = (op.params.len(), op.parts.len().max(1));
    let (mut data, mut types) = (Vec::new(), Vec::new());
    // The promoter adds bfloat16 on first sight, since importing `ml_dtypes` is slow.
    let dtypes = DType::ALL.into_iter().filter(|dtype| !matches!(dtype, DType::BF16 | DType::C32));
    // SciPy's `signature="ld->d"` names a loop.
    let whole = op.order.map(|_| Loop { op, dtype: DType::F64, orders: DType::I64 });
    for state in dtypes.map(|dtype| Loop::new(op, dtype)).chain(whole) {
        if op.compute_dtype(state.dtype).is_some() {
            types.extend(type_numbers(py, &state)?.into_iter().map(|number| number as c_char));
            data.push(Box::into_raw(Box::new(state)).cast::<c_void>());
        }
    }
    let count = data.len();
    let functions: Vec<PyUFuncGenericFunction> = vec![Some(inner_loop); count];
    const NO_IDENTITY: c_int = -1;
    crate::numpy_api::Api::get(py)?;
    // SAFETY: the arrays have `count` loops and are never freed. The result is a new reference or null.
    let ufunc = unsafe {
        let pointer = PY_UFUNC_API.PyUFunc_FromFuncAndData(
            py,
            functions.leak().as_mut_ptr(),
            data.leak().as_mut_ptr(),
            types.leak().as_mut_ptr(),
            count as c_int,
            arity as c_int,
            results as c_int,
            NO_IDENTITY,
            CString::new(op.name)?.into_raw(),
            CString::new(docstring(op))?.into_raw(),
            0,
        );
        Bound::from_owned_ptr_or_err(py, pointer)?
    };
    promoter::attach(&ufunc, arity + results)?;
    if *op == stegun_ops::ops::clamp::OP {
        // SAFETY: it was made just now.
        unsafe { wide_bounds::attach(&ufunc) };
    }
    ufunc.setattr("__module__", "stegun._ufuncs")?;
    ufunc.setattr("__qualname__", op.name)?;
    Ok(ufunc)
}

/// NumPy's descriptor of a dtype. It knows bfloat16 once `ml_dtypes` has been imported.
fn descriptor(py: Python<'_>, dtype: DType) -> PyResult<Bound<'_, PyArrayDescr>> {
    PyArrayDescr::new(py, dtype.name())
}

fn type_numbers(py: Python<'_>, state: &Loop) -> PyResult<Vec<c_int>> {
    state.dtypes().map(|dtype| Ok(descriptor(py, dtype)?.num())).collect()
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(ufunc, module)?)
}
