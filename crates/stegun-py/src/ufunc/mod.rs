//! A NumPy ufunc for every op.
//!
//! NumPy keeps pointers to a ufunc's name, loops and types, so those are leaked. Each ufunc is made once.

mod inner_loop;
mod promoter;

use std::ffi::{CString, c_char, c_int, c_void};

use numpy::npyffi::{PY_UFUNC_API, PyUFuncGenericFunction};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use stegun_ops::{DType, Op, Signature};

use crate::table;
use inner_loop::{Loop, inner_loop};

/// SciPy's `airy` is the one ufunc with several outputs, each of them an op.
const AIRY: [&str; 4] = ["airy_ai", "airy_ai_prime", "airy_bi", "airy_bi_prime"];
const AIRY_DOC: &str = "The Airy functions and their derivatives: Ai, Ai', Bi and Bi'.";

/// The ufunc of the op with this name or alias, or of `airy`.
#[pyfunction]
fn ufunc<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static MADE: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let made = MADE.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
    let name = if name == "airy" { name } else { table::find(name)?.name };
    if let Some(ufunc) = made.get_item(name)? {
        return Ok(ufunc);
    }
    let ufunc = if name == "airy" {
        create(py, name, AIRY_DOC, AIRY.into_iter().map(table::find).collect::<PyResult<Vec<_>>>()?.leak())?
    } else {
        let op = table::find(name)?;
        create(py, name, &docstring(op), vec![op].leak())?
    };
    // Another thread may have been first.
    made.call_method1("setdefault", (name, ufunc))
}

fn docstring(op: &Op) -> String {
    let mut doc = format!("{}\n\nThe arguments are ({}).", table::doc(op), op.params.join(", "));
    if !op.aliases.is_empty() {
        doc += &format!(" It is also named {}.", op.aliases.join(", "));
    }
    if op.signature == Signature::Float && op.family != "arithmetic" {
        let [single, double] = op.bounds;
        doc += &format!("\nThe error is at most {single} ULP in float32 and {double} ULP in float64.");
    }
    doc
}

fn create<'py>(
    py: Python<'py>,
    name: &str,
    doc: &str,
    ops: &'static [&'static Op],
) -> PyResult<Bound<'py, PyAny>> {
    let (mut data, mut types) = (Vec::new(), Vec::new());
    // The promoter adds bfloat16 on first sight, since importing `ml_dtypes` is slow.
    for dtype in DType::ALL.into_iter().filter(|dtype| !matches!(dtype, DType::BF16 | DType::C32)) {
        if ops[0].compute_dtype(dtype).is_some() {
            let state = Loop { ops, dtype };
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
            ops[0].params.len() as c_int,
            ops.len() as c_int,
            NO_IDENTITY,
            CString::new(name)?.into_raw(),
            CString::new(doc)?.into_raw(),
            0,
        );
        Bound::from_owned_ptr_or_err(py, pointer)?
    };
    promoter::attach(&ufunc, ops[0].params.len() + ops.len())?;
    ufunc.setattr("__module__", "stegun._ufuncs")?;
    ufunc.setattr("__qualname__", name)?;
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
