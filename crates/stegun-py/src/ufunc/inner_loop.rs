//! The loop that NumPy calls on each run of elements.

use std::ffi::{c_char, c_void};
use std::slice;

use numpy::npyffi::npy_intp;
use stegun_ops::{Call, DType, MAX_PARAMS, Op, Strided};

use crate::numpy_api::API;

/// One loop of a ufunc: the op of each output, and the dtype that they are applied at.
pub(super) struct Loop {
    pub ops: &'static [&'static Op],
    pub dtype: DType,
}

impl Loop {
    /// The dtypes of the inputs and then the outputs.
    pub fn dtypes(&self) -> impl Iterator<Item = DType> {
        let inputs = (0..self.ops[0].params.len()).map(|param| self.ops[0].operand_dtype(param, self.dtype));
        inputs.chain(self.ops.iter().map(|op| op.result_dtype(self.dtype)))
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
        let Loop { ops, dtype } = *state.cast::<Loop>();
        let (arity, shape) = (ops[0].params.len(), [*dimensions as usize]);
        let array = |index: usize, dtype| Strided {
            data: (*args.add(index)).cast(),
            dtype,
            shape: &shape,
            strides: slice::from_raw_parts(steps.add(index), 1),
        };
        let inputs: [_; MAX_PARAMS] =
            std::array::from_fn(|param| array(param.min(arity - 1), ops[0].operand_dtype(param, dtype)));
        let inputs = &inputs[..arity];
        // An output that is an input comes last, so that the others still see the input.
        for in_place in [false, true] {
            for (index, op) in ops.iter().enumerate() {
                let out = array(arity + index, op.result_dtype(dtype));
                if inputs.iter().any(|input| input.data == out.data) == in_place
                    && let Some(call) = Call::new(op, dtype)
                {
                    run(&call, inputs, &out, shape[0]);
                }
            }
        }
        // Formulas compute branches that they then discard, so the flags say nothing about the result.
        if let Some(api) = API.get() {
            (api.clear_floating_point_flags)();
        }
    }
}

unsafe fn run(call: &Call, inputs: &[Strided], out: &Strided, count: usize) {
    // SAFETY: NumPy's arrays hold `count` elements, and single elements cannot overlap in part.
    unsafe {
        if inputs.iter().any(|input| feeds_back(input, out, count)) {
            (0..count).for_each(|index| call.run(inputs, out, index..index + 1));
        } else {
            stegun::split(count, &|range| call.run(inputs, out, range));
        }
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
