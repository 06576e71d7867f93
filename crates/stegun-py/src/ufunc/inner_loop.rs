//! The loop that NumPy calls on each run of elements.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::iter::repeat_n;
use std::ops::Range;
use std::slice;

use numpy::npyffi::npy_intp;
use pyo3::PyErr;
use stegun_ops::interrupt::is_interrupted;
use stegun_ops::{Call, DType, JointCall, MAX_PARAMS, MAX_RESULTS, Op, Strided};

use crate::numpy_api::API;
use crate::signals::{until_signalled, with_interpreter};

/// Fewer elements than this are not worth a look at the clock. NumPy buffers short runs into longer ones.
const FEW: usize = 256;

/// One loop of a ufunc: an op, and the dtype that it is applied at.
pub(super) struct Loop {
    pub op: &'static Op,
    pub dtype: DType,
    /// That of the orders.
    pub orders: DType,
}

impl Loop {
    pub fn new(op: &'static Op, dtype: DType) -> Self {
        Loop { op, dtype, orders: DType::F64 }
    }

    fn operand_dtype(&self, param: usize) -> DType {
        if self.op.is_order(param) { self.orders } else { self.op.operand_dtype(param, self.dtype) }
    }

    /// The dtypes of the inputs and then the outputs.
    pub fn dtypes(&self) -> impl Iterator<Item = DType> {
        let inputs = (0..self.op.params.len()).map(|param| self.operand_dtype(param));
        inputs.chain(repeat_n(self.op.result_dtype(self.dtype), self.op.parts.len().max(1)))
    }
}

pub(super) unsafe extern "C" fn inner_loop(
    args: *mut *mut c_char,
    dimensions: *mut npy_intp,
    steps: *mut npy_intp,
    state: *mut c_void,
) {
    // SAFETY: NumPy passes the state that was registered, and a pointer and step for each of its dtypes.
    unsafe {
        let state @ &Loop { op, dtype, .. } = &*state.cast::<Loop>();
        let (arity, shape) = (op.params.len(), [*dimensions as usize]);
        let array = |index: usize, dtype| Strided {
            data: (*args.add(index)).cast(),
            dtype,
            shape: &shape,
            strides: slice::from_raw_parts(steps.add(index), 1),
        };
        let inputs: [_; MAX_PARAMS] =
            std::array::from_fn(|param| array(param.min(arity - 1), state.operand_dtype(param)));
        let inputs = &inputs[..arity];
        let out = |index: usize| array(arity + index, op.result_dtype(dtype));
        if let Some(call) = Call::new(op, dtype) {
            let out = out(0);
            run(inputs, &[out], shape[0], &|range| call.run(inputs, &out, range));
        } else if let Some(call) = JointCall::new(op, dtype) {
            let outs: [_; MAX_RESULTS] = std::array::from_fn(|index| out(index.min(op.parts.len() - 1)));
            let outs = &outs[..op.parts.len()];
            run(inputs, outs, shape[0], &|range| call.run(inputs, outs, range));
        }
        // Formulas compute branches that they then discard, so the flags say nothing about the result.
        if let Some(api) = API.get() {
            (api.clear_floating_point_flags)();
        }
    }
}

/// Has `work` cover the elements: one at a time where their order matters, and otherwise on threads.
fn run(inputs: &[Strided], outs: &[Strided], count: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    thread_local! {
        static HAS_RAISED: Cell<bool> = const { Cell::new(false) };
    }
    // NumPy finishes its outer loop before it looks for an exception.
    if HAS_RAISED.get() && with_interpreter(PyErr::occurred) {
        return;
    }
    let finished = until_signalled(|| {
        if outs.iter().any(|out| inputs.iter().any(|input| feeds_back(input, out, count))) {
            let goes_on = |index: &usize| index % 64 != 63 || !is_interrupted();
            (0..count).take_while(goes_on).for_each(|index| work(index..index + 1));
        } else if count < FEW || !is_interrupted() {
            stegun::split(count, work);
        }
    });
    HAS_RAISED.set(finished.is_err());
    if let Err(signal) = finished {
        with_interpreter(|py| signal.restore(py));
    }
}

/// Whether the order of the elements could matter, as it does in `reduce` and `accumulate`.
fn feeds_back(input: &Strided, out: &Strided, count: usize) -> bool {
    let span = |array: &Strided| {
        let first = array.data.addr();
        let last = first.wrapping_add_signed(array.strides[0] * (count as isize - 1));
        first.min(last)..first.max(last) + array.dtype.size()
    };
    let (read, written, stride) = (span(input), span(out), out.strides[0].unsigned_abs());
    if read.end <= written.start || written.end <= read.start {
        return false;
    }
    if input.strides != out.strides || stride == 0 {
        return true;
    }
    // Columns of one matrix interleave without touching.
    let gap = (read.start as isize - written.start as isize).rem_euclid(stride as isize) as usize;
    input.data != out.data && (gap < out.dtype.size() || gap + input.dtype.size() > stride)
}
