//! A GPU through the driver API, with the kernels compiled for it.

use std::collections::HashMap;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};

use crate::kernel::{BLOCK_THREADS, Kernel};
use crate::{CudaError, compile, source};

/// A place in a GPU's memory.
pub type Address = u64;

/// Calls the driver. Each use states why the arguments are valid.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        match sys::$function($($argument),*) {
            CUresult::CUDA_SUCCESS => Ok(()),
            status => Err(CudaError::Driver { call: stringify!($function), status: format!("{status:?}") }),
        }
    };
}

static DEVICES: Mutex<Vec<&'static Device>> = Mutex::new(Vec::new());
static COMPILED: AtomicUsize = AtomicUsize::new(0);

/// How many kernels this process has compiled.
pub fn kernels_compiled() -> usize {
    COMPILED.load(Ordering::Relaxed)
}

/// A GPU's primary context, which PyTorch and CuPy use too. It lives as long as the process.
#[derive(Debug)]
pub struct Device {
    ordinal: usize,
    context: sys::CUcontext,
    architecture: u32,
    functions: Mutex<HashMap<Kernel, sys::CUfunction>>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Device {}
// SAFETY: as above.
unsafe impl Sync for Device {}

impl Device {
    /// The GPU with this number.
    pub fn get(ordinal: usize) -> Result<&'static Device, CudaError> {
        let mut devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(device) = devices.iter().find(|device| device.ordinal == ordinal) {
            return Ok(device);
        }
        let (mut handle, mut context, mut major, mut minor) = (0, null_mut(), 0, 0);
        // SAFETY: the library is there, and each call writes one local.
        unsafe {
            if !sys::is_culib_present() {
                return Err(CudaError::NoDriver);
            }
            call!(cuInit(0))?;
            call!(cuDeviceGet(&mut handle, ordinal.try_into().unwrap_or(i32::MAX)))?;
            for (value, attribute) in [
                (&mut major, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                (&mut minor, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
            ] {
                call!(cuDeviceGetAttribute(value, attribute, handle))?;
            }
            call!(cuDevicePrimaryCtxRetain(&mut context, handle))?;
        }
        let architecture = (10 * major + minor) as u32;
        let device =
            Box::leak(Box::new(Device { ordinal, context, architecture, functions: Mutex::default() }));
        devices.push(device);
        Ok(device)
    }

    /// The GPU's number.
    pub fn ordinal(&self) -> usize {
        self.ordinal
    }

    /// Runs `work` with this GPU current, and then restores the caller's.
    fn current<T>(&self, work: impl FnOnce() -> Result<T, CudaError>) -> Result<T, CudaError> {
        // SAFETY: the context is never released.
        unsafe { call!(cuCtxPushCurrent_v2(self.context))? };
        let result = work();
        // SAFETY: this pops what was pushed above.
        let popped = unsafe { call!(cuCtxPopCurrent_v2(&mut null_mut())) };
        result.and_then(|value| popped.map(|()| value))
    }

    /// New memory, for [`Device::free`] to release.
    pub fn allocate(&self, bytes: usize) -> Result<Address, CudaError> {
        let mut address = 0;
        // SAFETY: the call writes one local.
        match self.current(|| unsafe { call!(cuMemAlloc_v2(&mut address, bytes.max(1))) }) {
            Err(CudaError::Driver { status, .. }) if status.ends_with("OUT_OF_MEMORY") => {
                Err(CudaError::OutOfMemory(bytes))
            }
            result => result.map(|()| address),
        }
    }

    /// Releases memory, once the GPU has finished its work.
    ///
    /// # Safety
    /// It came from [`Device::allocate`], and is not used again.
    pub unsafe fn free(&self, address: Address) -> Result<(), CudaError> {
        // SAFETY: the caller's promise.
        self.current(|| unsafe { call!(cuCtxSynchronize()).and(call!(cuMemFree_v2(address))) })
    }

    /// Queues a copy to the GPU. The bytes have been read when this returns.
    ///
    /// # Safety
    /// The target has room, and the stream belongs to this GPU.
    pub unsafe fn upload(&self, bytes: &[u8], target: Address, stream: usize) -> Result<(), CudaError> {
        // SAFETY: the caller's promise. The driver stages pageable memory before it returns.
        self.current(|| unsafe {
            call!(cuMemcpyHtoDAsync_v2(target, bytes.as_ptr().cast(), bytes.len(), stream as _))
        })
    }

    /// Waits for the default stream, and copies from the GPU.
    ///
    /// # Safety
    /// Both places hold that many bytes.
    pub unsafe fn download(&self, source: Address, target: *mut u8, bytes: usize) -> Result<(), CudaError> {
        // SAFETY: the caller's promise.
        self.current(|| unsafe { call!(cuMemcpyDtoH_v2(target.cast(), source, bytes)) })
    }

    /// # Safety
    /// As for [`Device::upload`].
    pub(crate) unsafe fn zero(&self, target: Address, bytes: usize, stream: usize) -> Result<(), CudaError> {
        // SAFETY: the caller's promise.
        self.current(|| unsafe { call!(cuMemsetD8Async(target, 0, bytes, stream as _)) })
    }

    /// Queues a kernel, compiling it if it is new.
    ///
    /// # Safety
    /// `words` are that kernel's `Parameters`, with valid addresses, and the stream belongs to this GPU.
    pub(crate) unsafe fn launch(
        &self,
        kernel: &Kernel,
        blocks: u32,
        words: &[u64],
        stream: usize,
    ) -> Result<(), CudaError> {
        self.current(|| {
            let (function, mut parameters) = (self.function(kernel)?, [words.as_ptr().cast_mut().cast()]);
            let (threads, parameters) = (BLOCK_THREADS as u32, parameters.as_mut_ptr());
            // SAFETY: the caller's promise. The driver copies the parameters before it returns.
            unsafe {
                call!(cuLaunchKernel(
                    function,
                    blocks,
                    1,
                    1,
                    threads,
                    1,
                    1,
                    0,
                    stream as _,
                    parameters,
                    null_mut()
                ))
            }
        })
    }

    fn function(&self, kernel: &Kernel) -> Result<sys::CUfunction, CudaError> {
        let mut functions = self.functions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&function) = functions.get(kernel) {
            return Ok(function);
        }
        let cubin = compile(&source::of_kernel(kernel), self.architecture)?.cubin;
        let (mut module, mut function) = (null_mut(), null_mut());
        // SAFETY: the image is NVRTC's, and the caller has made this GPU current.
        unsafe {
            call!(cuModuleLoadData(&mut module, cubin.as_ptr().cast()))?;
            call!(cuModuleGetFunction(&mut function, module, c"stegun_stage".as_ptr()))?;
        }
        COMPILED.fetch_add(1, Ordering::Relaxed);
        functions.insert(kernel.clone(), function);
        Ok(function)
    }
}
