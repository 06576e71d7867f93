//! The address of C code for an op on single numbers, which numba and SciPy call with no Python in between.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use stegun_ops::{Call, DType, JointCall, MAX_PARAMS, MAX_RESULTS, Op, Strided};

use crate::table;

macro_rules! number {
    ($float:ident) => {
        $float
    };
    ($float:ident Order) => {
        f64
    };
}

macro_rules! address {
    ($float:ident $name:ident($($param:ident $(: $kind:ident)?),+)) => {{
        extern "C" fn entry($($param: number!($float $($kind)?)),+) -> $float {
            stegun::$name($($param),+)
        }
        entry as *const ()
    }};
    ($float:ident $name:ident($($param:ident $(: $kind:ident)?),+) ($($part:ident),+)) => {{
        extern "C" fn entry(
            $($param: number!($float $($kind)?),)+
            results: &mut [std::mem::MaybeUninit<$float>; [$(stringify!($part)),+].len()],
        ) {
            *results = stegun::$name($($param),+).map(std::mem::MaybeUninit::new);
        }
        entry as *const ()
    }};
}

/// The address of a public formula's C function for a float dtype, if it has one.
///
/// An order is a double. Several results go to an array, which is the last argument.
#[pyfunction]
fn scalar_function(name: &str, dtype: &str) -> PyResult<Option<usize>> {
    let (name, dtype) = (table::find_any(name)?.name, table::dtype(dtype)?);
    macro_rules! find {
        (($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
        // It has no real result.
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt $(-> $parts:tt)? { $($body:tt)* }) => {
            if name == stringify!($name) {
                let both = [(DType::F32, address!(f32 $name $params $($parts)?)), (DType::F64, address!(f64 $name $params $($parts)?))];
                return Ok(both.iter().find(|it| it.0 == dtype).map(|it| it.1.expose_provenance()));
            }
        };
    }
    stegun_ops::formula_families!(find);
    Ok(None)
}

extern "C" fn principal_lambertw(x: f64) -> f64 {
    stegun::lambertw(x, 0)
}

/// An op, and the dtype that it is applied at.
struct Typed(&'static Op, DType);

/// Runs a kernel on one element. `places` has the address of each argument, and then of each result.
unsafe extern "C" fn run_kernel(&Typed(op, dtype): &Typed, places: *const *mut u8) {
    let (arity, results) = (op.params.len(), op.parts.len().max(1));
    // SAFETY: the caller gives those places, apart from each other and in the op's dtypes.
    unsafe {
        let number = |at: usize, dtype| Strided { data: *places.add(at), dtype, shape: &[1], strides: &[0] };
        let inputs: [_; MAX_PARAMS] =
            std::array::from_fn(|at| number(at.min(arity - 1), op.operand_dtype(at.min(arity - 1), dtype)));
        let outs: [_; MAX_RESULTS] =
            std::array::from_fn(|at| number(arity + at.min(results - 1), op.result_dtype(dtype)));
        if let Some(call) = Call::new(op, dtype) {
            call.run(&inputs[..arity], &outs[0], 0..1);
        } else if let Some(call) = JointCall::new(op, dtype) {
            call.run(&inputs[..arity], &outs[..results], 0..1);
        }
    }
}

/// For any op and dtype, the first argument of the C function at `RUN_KERNEL`. It is never freed.
#[pyfunction]
fn scalar_kernel(name: &str, dtype: &str) -> PyResult<usize> {
    let (op, dtype) = (table::find_any(name)?, table::dtype(dtype)?);
    op.compute_dtype(dtype).ok_or_else(|| PyTypeError::new_err(format!("{name} does not take {dtype}")))?;
    Ok(Box::into_raw(Box::new(Typed(op, dtype))).expose_provenance())
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("PRINCIPAL_LAMBERTW", (principal_lambertw as *const ()).expose_provenance())?;
    module.add("RUN_KERNEL", (run_kernel as *const ()).expose_provenance())?;
    module.add_function(wrap_pyfunction!(scalar_function, module)?)?;
    module.add_function(wrap_pyfunction!(scalar_kernel, module)?)
}
