//! Graphs on an NVIDIA GPU, with the CPU's bits for every element-wise result.
//!
//! The driver and NVRTC are loaded at run time, so building needs no toolkit. Work is queued on the default
//! stream, and only [`Array::to_vec`] and dropping an array wait for it.
//!
//! ```no_run
//! use stegun::cuda::Gpu;
//! use stegun::graph::{functions::erfcx, input};
//!
//! let (gpu, x) = (Gpu::new(0)?, input::<f32>("x", &[3])?);
//! let data = gpu.upload(&[0.5f32, 1.5, 30.0])?;
//! let results = gpu.evaluate(&[(&x, &data)], &[erfcx(&x)])?;
//! assert_eq!(results[0].to_vec::<f32>()?[1], stegun::erfcx(1.5f32));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use stegun_cuda::CudaError;
use stegun_cuda::{Address, Device, Queue};
use stegun_graph::plan::{Target, prepare};
use stegun_graph::{bytes_of, c_strides};

use crate::graph::{EvaluateError, Expr, check_data, missing};
use crate::{DType, Element};

const DEFAULT_STREAM: usize = 0;

/// Why work could not be done on a GPU.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Cuda(#[from] CudaError),
    #[error(transparent)]
    Input(#[from] EvaluateError),
    #[error("the array holds {held}, not {asked}")]
    DType { held: DType, asked: DType },
}

/// One GPU.
#[derive(Clone, Copy, Debug)]
pub struct Gpu(&'static Device);

/// Elements in a GPU's memory, in row-major order.
#[derive(Debug)]
pub struct Array {
    device: &'static Device,
    address: Address,
    dtype: DType,
    len: usize,
}

impl Gpu {
    /// The GPU with this number, counting from 0.
    pub fn new(ordinal: usize) -> Result<Gpu, Error> {
        Ok(Gpu(Device::get(ordinal)?))
    }

    fn allocate(self, dtype: DType, len: usize) -> Result<Array, CudaError> {
        Ok(Array { device: self.0, address: self.0.allocate(len * dtype.size())?, dtype, len })
    }

    /// Copies a slice to the GPU.
    pub fn upload<T: Element>(self, data: &[T]) -> Result<Array, Error> {
        let array = self.allocate(T::DTYPE, data.len())?;
        // SAFETY: the array has room for them all.
        unsafe { self.0.upload(bytes_of(data), array.address, DEFAULT_STREAM)? };
        Ok(array)
    }

    /// Computes all the outputs together, given an array on this GPU for each input.
    pub fn evaluate(self, inputs: &[(&Expr, &Array)], outputs: &[Expr]) -> Result<Vec<Array>, Error> {
        for (input, array) in inputs {
            check_data(input, array.dtype, array.len)?;
            if array.device.ordinal() != self.0.ordinal() {
                return Err(CudaError::MixedDevices(self.0.ordinal(), array.device.ordinal()).into());
            }
        }
        let strides = |input: &Expr| c_strides(input.shape(), input.dtype().size());
        let (plan, arguments) = prepare(outputs, strides, &[], Target::Gpu).map_err(EvaluateError::Graph)?;
        let address = |node: &Expr| match inputs.iter().find(|(input, _)| input.id() == node.id()) {
            _ if node.constant_bytes().is_some() => Ok(None),
            Some((_, array)) => Ok(Some(array.address)),
            None => Err(missing(node)),
        };
        let inputs = arguments.inputs.iter().map(address).collect::<Result<Vec<_>, _>>()?;
        let results: Vec<_> = outputs
            .iter()
            .map(|output| self.allocate(output.dtype(), output.size()))
            .collect::<Result<_, _>>()?;
        let outputs: Vec<_> = results.iter().map(|array| array.address).collect();

        let mut allocate =
            |bytes| Ok::<_, Error>(self.allocate(DType::U8, bytes).map(|it| (it.address, it))?);
        let mut queue = Queue { device: self.0, stream: DEFAULT_STREAM, allocate: &mut allocate };
        // SAFETY: the arrays have the right sizes, the outputs are new, and dropping one waits for the GPU.
        unsafe { stegun_cuda::run(&plan, &arguments, &inputs, &outputs, &mut queue)? };
        Ok(results)
    }
}

impl Array {
    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// Waits for the GPU, and copies the elements back.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>, Error> {
        if T::DTYPE != self.dtype {
            return Err(Error::DType { held: self.dtype, asked: T::DTYPE });
        }
        let mut elements = vec![T::default(); self.len];
        // SAFETY: both hold that many valid elements.
        unsafe {
            self.device.download(self.address, elements.as_mut_ptr().cast(), size_of_val(&elements[..]))?
        };
        Ok(elements)
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        // SAFETY: the array owns its memory. A failure here has spoilt the context, so the next call reports it.
        let _ = unsafe { self.device.free(self.address) };
    }
}
