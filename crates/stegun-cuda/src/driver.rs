//! A GPU through the driver API, with the kernels compiled for it.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::hash::Hash;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::calls::Step;
use crate::compile::Compiler;
use crate::kernel::{BLOCK_THREADS, Kernel, blocks_for};
use crate::library::{functions, open};
use crate::nvrtc::Version;
use crate::{CudaError, source};

/// A place in a GPU's memory.
pub type Address = u64;

/// A context, a module, a function or a stream.
type Handle = *mut c_void;

functions!(Driver {
    cuInit(c_uint);
    cuDriverGetVersion(*mut c_int);
    cuGetErrorName(c_int, *mut *const c_char);
    cuDeviceGet(*mut c_int, c_int);
    cuDeviceGetAttribute(*mut c_int, c_int, c_int);
    cuDevicePrimaryCtxRetain(*mut Handle, c_int);
    cuCtxPushCurrent_v2(Handle);
    cuCtxPopCurrent_v2(*mut Handle);
    cuCtxSynchronize();
    cuMemAlloc_v2(*mut Address, usize);
    cuMemFree_v2(Address);
    cuMemcpyHtoDAsync_v2(Address, *const c_void, usize, Handle);
    cuMemcpyDtoH_v2(*mut c_void, Address, usize);
    cuMemsetD8Async(Address, u8, usize, Handle);
    cuModuleLoadData(*mut Handle, *const c_void);
    cuModuleGetFunction(*mut Handle, Handle, *const c_char);
    cuLaunchKernel(Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle, *mut Handle, *mut Handle);
});

/// `CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR` and `_MINOR`.
const CAPABILITY: [c_int; 2] = [75, 76];

fn driver() -> Result<&'static Driver, CudaError> {
    static DRIVER: OnceLock<Option<Driver>> = OnceLock::new();
    let name = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
    let path = || std::env::var_os("STEGUN_CUDA_DRIVER").unwrap_or(name.into());
    DRIVER.get_or_init(|| open(path()).and_then(Driver::of).ok()).as_ref().ok_or(CudaError::NoDriver)
}

impl Driver {
    fn checked(&self, call: &'static str, status: c_int) -> Result<(), CudaError> {
        let mut name = std::ptr::null();
        // SAFETY: on success, the name is a static string of the driver's.
        let status = unsafe {
            match status {
                0 => return Ok(()),
                _ if (self.cuGetErrorName)(status, &mut name) == 0 => {
                    CStr::from_ptr(name).to_string_lossy().into()
                }
                _ => format!("status {status}"),
            }
        };
        Err(CudaError::Driver { call, status })
    }
}

/// Calls the driver. Each use states why the arguments are valid.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        driver().and_then(|driver| driver.checked(stringify!($function), (driver.$function)($($argument),*)))
    };
}

/// What a kernel is compiled from, and cached by.
pub(crate) trait Code: Clone + Eq + Hash {
    fn source(&self) -> String;

    fn cache(functions: &mut Functions) -> &mut HashMap<Self, Handle>;
}

/// The kernels that are loaded on one GPU, and the compiler for more.
#[derive(Debug, Default)]
pub(crate) struct Functions {
    compiler: Option<Compiler>,
    loops: HashMap<Kernel, Handle>,
    steps: HashMap<Step, Handle>,
}

impl Code for Kernel {
    fn source(&self) -> String {
        source::of_kernel(self)
    }

    fn cache(functions: &mut Functions) -> &mut HashMap<Self, Handle> {
        &mut functions.loops
    }
}

impl Code for Step {
    fn source(&self) -> String {
        source::of_step(self)
    }

    fn cache(functions: &mut Functions) -> &mut HashMap<Self, Handle> {
        &mut functions.steps
    }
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
    context: Handle,
    architecture: u32,
    driver_version: Version,
    functions: Mutex<Functions>,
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
        let (mut handle, mut context, mut capability, mut version) = (0, null_mut(), [0; 2], 0);
        // SAFETY: each call writes one local.
        unsafe {
            call!(cuInit(0))?;
            call!(cuDriverGetVersion(&mut version))?;
            call!(cuDeviceGet(&mut handle, ordinal.try_into().unwrap_or(i32::MAX)))?;
            for (value, attribute) in capability.iter_mut().zip(CAPABILITY) {
                call!(cuDeviceGetAttribute(value, attribute, handle))?;
            }
            call!(cuDevicePrimaryCtxRetain(&mut context, handle))?;
        }
        let device = Box::leak(Box::new(Device {
            ordinal,
            context,
            architecture: (10 * capability[0] + capability[1]) as u32,
            driver_version: (version as u32 / 1000, version as u32 % 1000 / 10),
            functions: Mutex::default(),
        }));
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
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        self.current(|| unsafe { call!(cuMemsetD8Async(target, 0, bytes, stream as _)) })
    }

    /// Queues a kernel on at least so many threads, compiling it if it is new.
    ///
    /// # Safety
    /// `words` are that kernel's `Parameters`, with valid addresses, and the stream belongs to this GPU.
    pub(crate) unsafe fn launch(
        &self,
        code: &impl Code,
        threads: usize,
        words: &[u64],
        stream: usize,
    ) -> Result<(), CudaError> {
        if threads == 0 {
            return Ok(());
        }
        self.current(|| {
            let (function, mut parameters) = (self.function(code)?, [words.as_ptr().cast_mut().cast()]);
            let (blocks, size, parameters) =
                (blocks_for(threads)?, BLOCK_THREADS as u32, parameters.as_mut_ptr());
            // SAFETY: the caller's promise. The driver copies the parameters before it returns.
            unsafe {
                call!(cuLaunchKernel(
                    function,
                    blocks,
                    1,
                    1,
                    size,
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

    fn function<C: Code>(&self, code: &C) -> Result<Handle, CudaError> {
        let mut functions = self.functions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&function) = C::cache(&mut functions).get(code) {
            return Ok(function);
        }
        let compiler = match &mut functions.compiler {
            Some(compiler) => compiler,
            none => none.insert(Compiler::choose(self.architecture, Some(self.driver_version))?),
        };
        let image = compiler.compile(&code.source())?.image;
        let (mut module, mut function) = (null_mut(), null_mut());
        // SAFETY: the image is NVRTC's, and the caller has made this GPU current.
        unsafe {
            call!(cuModuleLoadData(&mut module, image.as_ptr().cast()))?;
            call!(cuModuleGetFunction(&mut function, module, c"stegun_stage".as_ptr()))?;
        }
        COMPILED.fetch_add(1, Ordering::Relaxed);
        C::cache(&mut functions).insert(code.clone(), function);
        Ok(function)
    }
}
