//! What a call can run: one op, or a program.

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stegun_graph::plan::Plan;
use stegun_graph::{Program, ScalarBits, Type, c_strides};
use stegun_ops::out::{self, Arg, Out, Tensor};

pub(super) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A row-major array of XLA's.
pub(super) struct Array {
    pub data: *mut u8,
    pub value_type: Type,
}

/// Applies an op at the dtype of its output. Alone, it is faster as an out kernel than as a program.
///
/// # Safety
/// Each array is valid for its type.
pub(super) unsafe fn run_op(name: &str, inputs: &[Array], outputs: &[Array]) -> Outcome {
    let (Some(op), [output]) = (stegun_ops::find_op(name), outputs) else {
        return Err(format!("there is no op {name} with {} results", outputs.len()).into());
    };
    let Type { dtype, shape } = &output.value_type;
    // SAFETY: the caller's promise.
    let (args, target) = unsafe {
        let args = inputs.iter().map(|Array { data, value_type }| {
            Arg::Tensor(Tensor::from_raw(*data, value_type.dtype, &value_type.shape, None))
        });
        (args.collect::<SmallVec<[_; 4]>>(), Out::from_raw(output.data, *dtype, shape, None))
    };
    out::apply(op, &args, stegun::threaded(target.promoted_to(*dtype)))?;
    Ok(())
}

/// # Safety
/// Each array is valid for its type, and the outputs overlap nothing.
pub(super) unsafe fn run_program(bytes: &[u8], inputs: &[Array], outputs: &[Array]) -> Outcome {
    let Prepared { program, scalars, plan } = &*prepared(bytes)?;
    let results = plan.outputs.iter().map(|&buffer| &plan.buffers[buffer].value_type);
    if !inputs.iter().map(|it| &it.value_type).eq(program.inputs())
        || !outputs.iter().map(|it| &it.value_type).eq(results)
    {
        return Err("the buffers do not have the program's types".into());
    }
    let inputs: SmallVec<[_; 8]> = inputs.iter().map(|it| it.data.cast_const()).collect();
    let outputs: SmallVec<[_; 8]> = outputs.iter().map(|it| it.data).collect();
    // SAFETY: the caller's promise, and the plan is for these types in row-major order.
    Ok(unsafe { stegun::executor::run(plan, scalars, &inputs, &outputs, None, || false) }?)
}

struct Prepared {
    program: Program,
    scalars: Vec<ScalarBits>,
    plan: Arc<Plan>,
}

/// The most programs that a thread keeps ready.
const MAX_PREPARED: usize = 256;

/// Reading a program costs more than running it on a few elements, as each step of a sampler does.
fn prepared(bytes: &[u8]) -> Outcome<Rc<Prepared>> {
    thread_local! {
        static READY: RefCell<FxHashMap<Box<[u8]>, Rc<Prepared>>> = RefCell::default();
    }
    READY.with_borrow_mut(|ready| {
        if let Some(found) = ready.get(bytes) {
            return Ok(found.clone());
        }
        let (program, scalars) = Program::from_bytes(bytes)?;
        let strides = program.inputs().iter().map(|it| c_strides(&it.shape, it.dtype.size())).collect();
        let plan = program.plan(&scalars, strides, &[])?;
        let fresh = Rc::new(Prepared { program, scalars, plan });
        if ready.len() == MAX_PREPARED {
            ready.clear();
        }
        ready.insert(bytes.into(), fresh.clone());
        Ok(fresh)
    })
}
